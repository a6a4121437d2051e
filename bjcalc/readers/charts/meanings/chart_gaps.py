"""The rows and columns that a chart may leave out."""

from collections.abc import Collection

from bjcalc.errors import InputError
from bjcalc.game.cards import UPCARDS
from bjcalc.game.charts.chart import Cell, Cells, Chart
from bjcalc.game.charts.rows import COLUMNS, ROWS, Row, column_name
from bjcalc.game.rules.rule_values import listed

_CORE = {"hard": range(12, 17), "soft": range(13, 19)}
"""The totals that every chart must give. Beyond its last rows, low totals hit and high stand."""


def whole_chart(cells: Cells, ranks: Collection[int], assumptions: list[str]) -> Chart:
    """`ranks` are those that the decks hold."""
    rows, given = dict.fromkeys(row for row, _ in cells), {column for _, column in cells}
    columns = next((columns for columns in COLUMNS if given <= set(columns)), None)
    if columns is None:
        raise InputError("its headers are for different games; give each the same columns")
    needed = [up for up in columns if up in given or columns != UPCARDS or up in ranks]
    for row, up in ((row, up) for row in rows for up in needed if (row, up) not in cells):
        if row.cards == 2 and not (row.kind == "hard" and row.value < min(_CORE["hard"]) - 4):
            raise InputError(f"there is no cell for {row} against {column_name(up)}")
        if row.cards == 2:
            assumptions.append("no cell for some hard totals below 8: hit")
            cells = {**cells, (row, up): ("hit",)}
    missing = _missing_rows(rows, ranks, assumptions)
    cells = {**cells, **{(row, up): cell for row, cell in missing.items() for up in needed}}
    if absent := [up for up in UPCARDS if up in columns and up not in needed]:
        like = max(up for up in UPCARDS if up in given)
        cells |= {(row, up): cells[row, like] for row, own in cells if own == like for up in absent}
        names = listed(map(column_name, absent))
        assumptions.append(f"no column for {names}, which the decks lack: as {column_name(like)}")
    return Chart(cells)


def _missing_rows(
    given: Collection[Row], ranks: Collection[int], assumptions: list[str]
) -> dict[Row, Cell]:
    filled: dict[Row, Cell] = {}
    has_pairs = any(row.kind == "pair" for row in given)
    for row in (row for row in ROWS if row not in given):
        totals = [*_CORE.get(row.kind, ()), *(r.value for r in given if r.kind == row.kind)]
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
