"""A chart's cells as they are printed: in sections, with like rows merged."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from bjcalc.game.cards import hand_name
from bjcalc.game.charts.chart import Cell, Chart, code
from bjcalc.game.charts.indices import Departure, Departures
from bjcalc.game.charts.rows import Column, Family, Row, column_name, example_of, row_order
from bjcalc.game.hand import BLACKJACK, highest_choice
from bjcalc.render.chart.index_tags import tag

DASH = "\N{EN DASH}"
MARK = "*"
"""On a cell that certain cards or suits override."""
SPECIAL = "Exact cards"
HEADER_LINES = 1.3
_MID_SECTION = 1.25
"""How much taller a page may get, rather than break a section."""


class Spot(NamedTuple):
    """One printed cell."""

    text: str
    cell: Cell | None
    """None in a table of figures."""
    places: tuple[tuple[Row, Column], ...] = ()
    """The row and column of each of the chart's cells that it stands for."""
    indices: tuple[Departure, ...] = ()

    def __str__(self) -> str:
        return with_tags(self.text, self.indices)


class PrintedLine(NamedTuple):
    label: str
    spots: tuple[Spot, ...]
    continues: bool = False
    """Whether it has the total of the line above, with more cards."""


class Section(NamedTuple):
    title: str
    columns: tuple[str, ...]
    lines: list[PrintedLine]
    indent: int = 0
    """Columns to leave empty on its left, so that it lines up with the others."""


def with_tags(text: str, indices: Sequence[Departure]) -> str:
    """`Rh(H<0,Rs4+)`: a cell and its indices, as one word."""
    return f"{text}({','.join(map(tag, indices))})" if indices else text


def cards_label(chart: Chart, row: Row, dash: str = DASH) -> str:
    """` (3-4 cards)`, up to the total's next row; nothing where the total has one row."""
    lengths = sorted(other.cards for other in chart.rows if other[:2] == row[:2])
    if lengths == [2]:
        return ""
    fewest = max(row.cards, _fewest_cards(row))
    most = next((cards - 1 for cards in lengths if cards > row.cards), None)
    span = f"{fewest}+" if most is None else fewest if most <= fewest else f"{fewest}{dash}{most}"
    return f" ({span} cards)"


def row_label(chart: Chart, row: Row, dash: str) -> str:
    return f"{row._replace(cards=2)}{cards_label(chart, row, dash)}"


def sections(
    chart: Chart, absent: Sequence[int], indices: Departures, *, play_21: bool
) -> list[Section]:
    """Without the pairs and upcards of `absent` ranks."""
    rows = [row for row in sorted(chart.rows, key=row_order) if not _pair_of(row, absent)]
    columns = [column for column in chart.columns if column not in absent]
    printer = _Printer(chart, columns, indices, highest=highest_choice(play_21))
    return [printer.section(title, list(alike)) for title, alike in groupby(rows, _title)]


def _pair_of(row: Row, ranks: Sequence[int]) -> bool:
    return Family.of(row.kind).base == "pair" and row.value in ranks


def _title(row: Row) -> str:
    if Family.of(row.kind).special:
        return SPECIAL
    return "Pairs" if row.kind == "pair" else row.kind.capitalize()


def _fewest_cards(row: Row) -> int:
    return 3 if Family.of(row.kind).doubled else 2


def _overridden_cells(chart: Chart) -> Iterator[tuple[Row, Column]]:
    """The cells of ordinary rows that a row for exact cards overrides."""
    for (row, column), cell in chart.cells.items():
        if cell and Family.of(row.kind).special:
            ordinary = [r for r in chart.rows_for(example_of(row)) if _title(r) != SPECIAL]
            if ordinary:
                yield ordinary[0], column


class _Printer:
    """Lays out a chart's rows as sections. `highest` is the highest total with a choice."""

    def __init__(
        self, chart: Chart, columns: Sequence[Column], indices: Departures, highest: int
    ) -> None:
        self.chart, self.columns, self.indices, self.highest = chart, columns, indices, highest
        self.longest = max(row.cards for row in chart.rows)
        self.marked = set(_overridden_cells(chart))

    def section(self, title: str, rows: list[Row]) -> Section:
        if self.columns == [None]:
            return self._section_by_cards(title, rows)
        totals = [self._by_length(list(total)) for _, total in groupby(rows, lambda row: row[:2])]
        return Section(title, tuple(map(column_name, self.columns)), list(self._merged(totals)))

    def _section_by_cards(self, title: str, rows: list[Row]) -> Section:
        """With no dealer's card to go by, the columns are the player's numbers of cards."""
        fewest = _fewest_cards(rows[0])
        most = 2 if title in ("Pairs", SPECIAL) else max(self.longest, fewest)
        lengths = range(fewest, most + 1)
        names = [f"{cards} cards" for cards in lengths]
        if self.longest <= fewest:
            names = ["any cards"]
        elif most > 2:
            names[-1] = f"{most}+ cards"
        totals = [self._across(row, lengths) for row in rows if row.cards == 2]
        indent = fewest - 2 if self.longest > 2 else 0
        return Section(title, tuple(names), list(self._merged(totals)), indent)

    def _spot(self, row: Row, column: Column) -> Spot:
        cell = self.chart.cells[row, column]
        mark = MARK if (row, column) in self.marked else ""
        return Spot(code(cell) + mark, cell, ((row, column),), self.indices.get((row, column), ()))

    def _by_length(self, rows: list[Row]) -> list[PrintedLine]:
        return [
            PrintedLine(
                cards_label(self.chart, row), tuple(self._spot(row, c) for c in self.columns)
            )
            for row in rows
        ]

    def _across(self, row: Row, lengths: range) -> list[PrintedLine]:
        rows = (self.chart.covering(row._replace(cards=cards)) for cards in lengths)
        return [PrintedLine("", tuple(self._spot(covering, None) for covering in rows))]

    def _merged(self, totals: list[list[PrintedLine]]) -> Iterator[PrintedLine]:
        """Neighbouring totals whose lines are all alike become one."""
        runs: list[list[list[PrintedLine]]] = []
        for lines in totals:
            if runs and _follows(runs[-1][-1], lines):
                runs[-1].append(lines)
            else:
                runs.append([lines])
        for run in runs:
            name = self._name(_row(run[0]), _row(run[-1]), run[0])
            for index, alike in enumerate(zip(*run, strict=True)):
                columns = zip(*(line.spots for line in alike), strict=True)
                spots = tuple(map(_as_one, columns))
                yield PrintedLine(name + alike[0].label, spots, continues=index > 0)

    def _name(self, first: Row, last: Row, lines: list[PrintedLine]) -> str:
        family = Family.of(first.kind)
        if family.base == "pair":
            return f"{family.suit} {hand_name([first.value] * 2)}".strip()
        if family.special:
            return str(first)
        stands = all(spot.cell == ("stand",) for line in lines for spot in line.spots)
        if stands and last.value >= self.highest and first.value < BLACKJACK:
            return f"{first.value}+"
        return str(first.value) if first == last else f"{first.value}{DASH}{last.value}"


def _as_one(spots: Sequence[Spot]) -> Spot:
    """One spot for the cells of all of these, which read the same."""
    return spots[0]._replace(places=tuple(cell for spot in spots for cell in spot.places))


def _row(lines: list[PrintedLine]) -> Row:
    return lines[0].spots[0].places[0][0]._replace(cards=2)


def _follows(before: list[PrintedLine], lines: list[PrintedLine]) -> bool:
    """Whether these lines are for the next total up, and read the same as those before."""

    def shown(total: list[PrintedLine]) -> list[object]:
        return [(line.label, list(map(str, line.spots))) for line in total]

    row = _row(lines)
    in_order = _row(before) == row._replace(value=row.value - 1)
    return in_order and _title(row) not in ("Pairs", SPECIAL) and shown(before) == shown(lines)


def height(panel: Sequence[Section]) -> float:
    """A panel's height, in lines."""
    return sum(len(section.lines) + HEADER_LINES for section in panel)


def panels(whole: Sequence[Section], count: int) -> list[list[Section]]:
    """The sections side by side in panels of about equal height. A total's lines stay together."""
    lines = [(section, line) for section in whole for line in section.lines]

    def cut(at: Sequence[int]) -> list[list[Section]]:
        return [
            [
                section._replace(lines=[line for _, line in entries])
                for section, entries in groupby(lines[start:stop], lambda entry: entry[0])
            ]
            for start, stop in pairwise([0, *at, len(lines)])
        ]

    def cost(at: Sequence[int]) -> float:
        breaks = len([start for start in at if lines[start][0] is lines[start - 1][0]])
        return max(map(height, cut(at))) * _MID_SECTION**breaks

    starts = [start for start in range(1, len(lines)) if not lines[start][1].continues]
    return cut(min(combinations(starts, count - 1), key=cost))
