"""The rows and columns that a chart may leave out."""

from collections.abc import Collection
from itertools import product

from bjcalc.errors import InputError
from bjcalc.game.cards import UPCARDS
from bjcalc.game.charts.chart import Cell, Cells, Chart, covering
from bjcalc.game.charts.rows import COLUMNS, ROWS, Row, column_name
from bjcalc.game.rules.rule_values import listed

_CORE = {"hard": range(12, 17), "soft": range(13, 19)}
"""The totals that every chart must give. Beyond its last rows, low totals hit and high stand."""
_ALWAYS_HIT_BELOW = 8


def whole_chart(cells: Cells, ranks: Collection[int], assumptions: list[str]) -> Chart:
    """The chart, with its gaps filled in. `ranks` are those that the decks hold."""
    rows = dict.fromkeys(row for row, _ in cells)
    written_ups = {up for _, up in cells}
    columns = next((columns for columns in COLUMNS if written_ups <= set(columns)), None)
    if columns is None:
        raise InputError("its headers are for different games; give each the same columns")
    absent = [up for up in UPCARDS if columns == UPCARDS and up not in (*written_ups, *ranks)]
    needed = [up for up in columns if up not in absent]
    filled = dict(cells)
    for row, up in product(rows, needed):
        if row.cards == 2 and (row, up) not in cells:
            if row.kind != "hard" or row.value >= _ALWAYS_HIT_BELOW:
                raise InputError(f"there is no cell for {row} against {column_name(up)}")
            assumptions.append(f"no cell for some hard totals below {_ALWAYS_HIT_BELOW}: hit")
            filled[row, up] = ("hit",)
        elif (shorter := (covering(cells, row, up), up)) in cells:
            filled[row, up] = cells[shorter]  # a code such as S4 makes a row in one column alone
    for row, cell in _missing_rows(rows, ranks, assumptions).items():
        filled |= {(row, up): cell for up in needed}
    if absent:
        model = max(up for up in UPCARDS if up in written_ups)
        model_cells = {row: cell for (row, up), cell in filled.items() if up == model}
        filled |= {(row, up): cell for row, cell in model_cells.items() for up in absent}
        names = listed(map(column_name, absent))
        assumptions.append(f"no column for {names}, which the decks lack: as {column_name(model)}")
    return Chart(filled)


def _missing_rows(
    written: Collection[Row], ranks: Collection[int], assumptions: list[str]
) -> dict[Row, Cell]:
    has_pairs = any(row.kind == "pair" for row in written)
    filled: dict[Row, Cell] = {}
    for row in (row for row in ROWS if row not in written):
        totals = [other.value for other in written if other.kind == row.kind]
        totals += _CORE.get(row.kind, ())
        if row.kind == "pair" and (not has_pairs or row.value in (5, 10) or row.value not in ranks):
            filled[row] = ()
        elif row.kind != "pair" and not min(totals) <= row.value <= max(totals):
            filled[row] = ("hit",) if row.value < min(totals) else ("stand",)
        else:
            raise InputError(f"there is no row for {row}")
    for cell in dict.fromkeys(filled.values()):
        rows = ", ".join(str(row) for row in filled if filled[row] == cell)
        assumptions.append(f"no row for {rows}: {cell[0] if cell else 'played by total'}")
    return filled
