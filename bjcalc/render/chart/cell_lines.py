"""A chart's cells as they are printed: each one's code, and a total's lines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bjcalc.game.charts.chart import Cell, Chart, code, rows_consulted
from bjcalc.game.charts.indices import Departure, Departures
from bjcalc.game.charts.rows import Column, Family, Row, example_of
from bjcalc.game.moves import Draw, Split, moves
from bjcalc.render.chart.index_tags import tag

if TYPE_CHECKING:
    from bjcalc.analysis.strategy.valued_chart import ValuedChart

DASH = "\N{EN DASH}"
MARK, FREE = "*", "F"
"""After the code of a cell that certain cards or suits override; before that of a free play."""
_HIT: Cell = ("hit",)
_MOST_CARDS_IN_A_CODE = 9
"""Longer hands keep their own rows, as `S17` would read as the dealer's rule."""


class Spot(NamedTuple):
    """One printed cell."""

    code: str
    cell: Cell | None
    """None in a table of figures."""
    places: tuple[tuple[Row, Column], ...] = ()
    """The row and column of each of the chart's cells that it stands for."""
    indices: tuple[Departure, ...] = ()
    hits_from: int | None = None
    """The number of cards from which the hand hits instead."""
    overrides: tuple[tuple[Row, Cell], ...] = ()
    """The rows for exact cards that play otherwise."""

    @property
    def text(self) -> str:
        """`S`, `FDh`, or `S4*`."""
        return f"{self.code}{self.hits_from or ''}{MARK if self.overrides else ''}"

    def __str__(self) -> str:
        return with_tags(self.text, self.indices)


class PrintedLine(NamedTuple):
    label: str
    spots: tuple[Spot, ...]
    continues: bool = False
    """Whether it has the total of the line above, with more cards."""


def with_tags(text: str, indices: Sequence[Departure]) -> str:
    """`Rh(H<0,Rs4+)`: a cell and its indices, as one word."""
    return f"{text}({','.join(map(tag, indices))})" if indices else text


def fewest_cards(row: Row) -> int:
    return 3 if Family.of(row.kind).doubled else 2


def cards_label(chart: Chart, first: Row, last: Row, dash: str = DASH) -> str:
    """` (3-4 cards)` for some of a total's rows; nothing for all of them."""
    longer = [row.cards for row in chart.rows if row[:2] == last[:2] and row.cards > last.cards]
    if first.cards == 2 and not longer:
        return ""
    fewest = max(first.cards, fewest_cards(first))
    if not longer:
        return f" ({fewest}+ cards)"
    most = min(longer) - 1
    return f" ({fewest} cards)" if most <= fewest else f" ({fewest}{dash}{most} cards)"


def row_label(chart: Chart, row: Row, dash: str) -> str:
    return f"{row._replace(cards=2)}{cards_label(chart, row, row, dash)}"


class CellPrinter:
    def __init__(self, valued: ValuedChart, indices: Departures) -> None:
        self.valued, self.chart, self.indices = valued, valued.chart, indices
        self.overrides = _overrides(valued.chart)

    def spot(self, row: Row, column: Column) -> Spot:
        place, cell = (row, column), self.chart.cells[row, column]
        return Spot(
            code=self.code(row, column),
            cell=cell,
            places=(place,),
            indices=self.indices.get(place, ()),
            overrides=tuple(self.overrides.get(place, ())),
        )

    def code(self, row: Row, column: Column) -> str:
        cell = self.chart.cells[row, column]
        is_first_raise = cell and not Family.of(row.kind).doubled
        move = is_first_raise and moves(self.valued.rules, example_of(row), ()).get(cell[0])
        return f"{FREE if isinstance(move, Draw | Split) and move.free else ''}{code(cell)}"

    def lines(self, rows: list[Row], columns: Sequence[Column]) -> Iterator[PrintedLine]:
        """A total's rows, by rising number of cards, in as few lines as codes like `S4` allow."""
        while rows:
            for count in range(len(rows), 0, -1):
                spots = [self._folded(rows[:count], column) for column in columns]
                if None not in spots:
                    break
            label = cards_label(self.chart, rows[0], rows[count - 1])
            yield PrintedLine(label, tuple(filter(None, spots)))
            rows = rows[count:]

    def _folded(self, rows: list[Row], column: Column) -> Spot | None:
        """One spot for these rows, if they play as the first does, until they all hit."""
        first, *longer = spots = [self.spot(row, column) for row in rows]
        changed = [row for row in rows if not self._plays_as(row, column, first.cell or ())]
        hitting = rows[rows.index(changed[0]) :] if changed else []
        if any(spot.indices or spot.overrides for spot in longer):
            return None
        if hitting and hitting[0].cards > _MOST_CARDS_IN_A_CODE:
            return None
        if not all(self._plays_as(row, column, _HIT) for row in hitting):
            return None
        places = tuple(spot.places[0] for spot in spots)
        return first._replace(places=places, hits_from=changed[0].cards if changed else None)

    def _plays_as(self, row: Row, column: Column, other: Cell) -> bool:
        """`Rh` and `H` are the same play for hands that may not surrender."""
        own = self.chart.cells[row, column]
        choices = [values.ev for values in self.valued.values.get((row, column), ())]
        if own == other or not choices:
            return own == other
        return all(
            [action for action in own if action in legal][:1]
            == [action for action in other if action in legal][:1]
            for legal in choices
        )


def _overrides(chart: Chart) -> dict[tuple[Row, Column], list[tuple[Row, Cell]]]:
    """For the cells of ordinary rows, the rows for exact cards that override them."""
    overrides = defaultdict(list)
    for (row, column), cell in chart.cells.items():
        if cell and Family.of(row.kind).special:
            ordinary = [
                r for r in rows_consulted(chart, example_of(row)) if not Family.of(r.kind).special
            ]
            if ordinary:
                overrides[ordinary[0], column].append((row, cell))
    return overrides
