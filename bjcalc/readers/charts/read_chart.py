"""Reading charts: bjcalc's own, and other people's as they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from bjcalc.arguments import public
from bjcalc.errors import AmbiguousError, InputError, quote
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import ACE, RANKS
from bjcalc.game.charts.chart import Cell, Cells, Chart, code, covering
from bjcalc.game.charts.rows import ROWS, Column, Family, Row, column_name, example_of, total_rows
from bjcalc.game.hand import highest_choice
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import LabelledCell, Wanted
from bjcalc.readers.charts.layouts.cell_rows import CELL_HEADINGS
from bjcalc.readers.charts.layouts.sources import Source, labelled_cells
from bjcalc.readers.charts.meanings.chart_gaps import whole_chart
from bjcalc.readers.charts.meanings.codes import Codes
from bjcalc.readers.charts.meanings.hand_labels import with_rows
from bjcalc.readers.files import ROW_AS_JSON, name_of, naming
from bjcalc.readers.tables.headings import ColumnNames

_Key = tuple[Row, Column]
_FREE_CODES = ("FD", "FP")


@dataclass(frozen=True, kw_only=True)
class ChartReading:
    """A chart that was read from files.

    Attributes:
        chart: The chart.
        assumptions: Whatever the files left unsaid, and how it was filled in.
        guesses: What bjcalc guessed in reading them, each with the cells that depend on it.
    """

    chart: Chart
    assumptions: tuple[str, ...]
    guesses: Mapping[str, frozenset[_Key]] = field(default_factory=FrozenDict, compare=False)


class _Written(NamedTuple):
    """A cell whose row and column are known, and whose text is not yet decoded."""

    row: Row
    up: Column
    text: str
    where: str
    most_cards: int | None
    surrenders: bool
    """Whether it is from a table of surrenders, and leaves the rest of the play to another cell."""
    guesses: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.where}, {self.row} against {column_name(self.up)}"


@public
def read_chart(
    *paths: Source,
    rules: Rules = DEFAULT_RULES,
    codes: Mapping[str, str] | None = None,
    columns: ColumnNames | None = None,
    sheet: str | None = None,
) -> ChartReading:
    """Read one chart from one file or several. `codes` explains private ones: `{"B": "Ds"}`.

    `columns` gives the headings of a table with a row for each cell: `{"upcard": "shown"}`.
    """
    reader = _Reader(rules, codes or {})
    wanted = Wanted(
        values=False,
        play=reader.codes.play,
        ranks=reader.ranks,
        dealer_shows=rules.dealer_shows,
        headings=CELL_HEADINGS.with_columns(columns),
        sheet=sheet,
    )
    cells: list[LabelledCell] = []
    for path in paths:
        with naming(path):
            cells += reader.cells_in(path, wanted, one_of_several=len(paths) > 1)
    written = list(reader.written(cells))
    decoded = reader.decode(written)
    with naming(", ".join(map(name_of, paths))):
        chart = whole_chart(decoded, reader.ranks, reader.assumptions)
    return ChartReading(
        chart=chart,
        assumptions=tuple(dict.fromkeys(reader.assumptions)),
        guesses=_cells_by_guess(entry for entry in written if (entry.row, entry.up) in decoded),
    )


def _cells_by_guess(written: Iterable[_Written]) -> Mapping[str, frozenset[_Key]]:
    cells = defaultdict(set)
    for entry in written:
        for guess in entry.guesses:
            cells[guess].add((entry.row, entry.up))
    return FrozenDict({guess: frozenset(keys) for guess, keys in cells.items()})


class _Reader:
    """The stages from files to a chart's cells: `cells_in`, then `written`, then `decode`."""

    def __init__(self, rules: Rules, codes: Mapping[str, str]) -> None:
        self.rules = rules
        self.ranks = [rank for rank in RANKS if rules.deck.faces_of(rank)]
        self.totals = total_rows(highest=highest_choice(rules.play_21))
        self.assumptions: list[str] = []
        self.codes = Codes(codes, self.assumptions)

    def cells_in(
        self, source: Source, wanted: Wanted, *, one_of_several: bool
    ) -> Iterator[LabelledCell]:
        cells = labelled_cells(source, wanted, self.assumptions, one_of_several=one_of_several)
        if not (plays := self.codes.plays(cells)):
            raise InputError(
                "no chart found: it needs hands, upcards and an action for each pair. Free text "
                f"is not read; use a grid, or rows such as {ROW_AS_JSON}"
            )
        name = name_of(source)
        for cell in plays:
            yield cell._replace(where=f"{name}, {cell.where}", block=f"{name} {cell.block}")

    def written(self, cells: list[LabelledCell]) -> Iterator[_Written]:
        shows_two = any(labels.two_cards(cell.up) and not labels.upcard(cell.up) for cell in cells)
        for cell, label, rows in with_rows(cells, self.assumptions):
            cards = labels.number_of_cards(cell.up)
            up = labels.two_cards(cell.up) if shows_two else labels.upcard(cell.up)
            needs_no_upcard = not cell.up and self.rules.dealer_shows == 0
            if not (up or cards or needs_no_upcard):
                raise InputError(f"{cell.where}: unknown upcard {quote(cell.up)}")
            text, hits_from = self.codes.unfolded(cell.text)
            plays = {max(label.cards, cards or 2): text}
            if hits_from:
                if not min(plays) < hits_from <= (label.most_cards or hits_from):
                    cause = f"hits from {hits_from} cards, which its row {quote(cell.hand)} lacks"
                    raise InputError(f"{cell.where}: {quote(cell.text)} {cause}")
                plays[hits_from] = "hit"
                self.assumptions.append("a code such as S4 is a hit with that many cards or more")
            for row, (fewest, play) in product(rows, plays.items()):
                yield _Written(
                    row=_from_its_shortest(row._replace(cards=max(row.cards, fewest))),
                    up=up,
                    text=play,
                    where=cell.where,
                    most_cards=label.most_cards,
                    surrenders=bool(cell.action),
                    guesses=cell.guesses,
                )

    def decode(self, written: list[_Written]) -> Cells:
        spellings = {entry.text for entry in written if not entry.surrenders}
        cells = {
            entry: self.checked_play(entry, spellings) for entry in written if not entry.surrenders
        }
        all_plays = set(cells.values())
        # Aces and eights are split without DAS too, so there `Ph` can only mean split, else hit.
        ph_is_plain = any(
            entry.row in (Row("pair", ACE), Row("pair", 8)) and _is_split_else(cell)
            for entry, cell in cells.items()
        )
        chart: dict[_Key, Cell] = {}
        first: dict[_Key, _Written] = {}
        for entry, cell in cells.items():
            if not self.has_choice(entry.row):
                continue  # 21, or a total that no two cards make
            is_private = entry.text in self.codes.private
            if _is_split_else(cell) and not ph_is_plain and not is_private:
                cell = self.split_if_das(entry, cell)
            cell, key = self.with_fallback(entry, cell, all_plays), (entry.row, entry.up)
            earlier = first.setdefault(key, entry)
            if chart.setdefault(key, cell) != cell:
                raise AmbiguousError(
                    f"{entry}: {quote(entry.text)} here, but {quote(earlier.text)} at "
                    f"{earlier.where}; title each block hard, soft or pairs, and give a cell once "
                    "(--column kind=NAME names a column of kinds, and --sheet NAME picks a sheet)"
                )
        chart |= self.with_surrenders(chart, [entry for entry in written if entry.surrenders])
        return _without_repeats({**chart, **_after_ranges(chart, first)})

    def with_surrenders(self, chart: Cells, table: list[_Written]) -> Iterator[tuple[_Key, Cell]]:
        """The chart's cells that a separate table of surrenders changes."""
        for entry in table:
            is_yes = self.codes.surrenders(entry.text)
            if is_yes is None or (is_yes and (entry.row, entry.up) not in chart):
                cause = "is neither yes nor no" if is_yes is None else "has no play to fall back on"
                raise InputError(f"{entry}: among surrenders, {quote(entry.text)} {cause}")
            if is_yes:
                self.assumptions.append("its surrenders come first, and hold for the rows named")
                rest = (action for action in chart[entry.row, entry.up] if action != "surrender")
                yield (entry.row, entry.up), ("surrender", *rest)

    def has_choice(self, row: Row) -> bool:
        """Whether the player ever has a decision to make in this row."""
        family = Family.of(row.kind)
        plain = Row(family.base, row.value)
        return bool(family.ranks) or plain in ROWS or plain in self.totals

    def checked_play(self, entry: _Written, spellings: set[str]) -> Cell:
        text, family = entry.text, Family.of(entry.row.kind)
        try:
            cell = self.codes.require_play(text, spellings)
        except InputError as error:
            raise type(error)(f"{entry}: {error}") from None
        has_free_plays = self.rules.free_double or self.rules.free_split
        if text.startswith(_FREE_CODES) and text not in self.codes.private and not has_free_plays:
            self.assumptions.append(
                "its free doubles and splits are paid for, as this game has none; "
                "give the chart's own game with --rules"
            )
        if family.base == "pair" and entry.row.value not in RANKS:
            raise InputError(f"{entry}: name all pairs by their card, or all by their total")
        for_pairs = "split" in cell or not (cell or family.special)
        if family.base != "pair" and for_pairs and self.has_choice(entry.row):
            raise InputError(f"{entry}: {quote(text)} belongs in a row of pairs")
        if family.doubled and "surrender" in cell:
            return (*cell[: cell.index("surrender")], "rescue")
        if cell == ("double", "surrender"):
            raise InputError(f"{entry}: {quote(text)} belongs in a row of doubled hands")
        return cell

    def split_if_das(self, entry: _Written, cell: Cell) -> Cell:
        if self.rules.das:
            return cell
        self.assumptions.append(
            f"{entry.text} splits only with DAS, so not here "
            f"(--code {entry.text}={code(cell)} makes it split, else {cell[1]})"
        )
        return cell[1:]

    def with_fallback(self, entry: _Written, cell: Cell, all_plays: set[Cell]) -> Cell:
        """A bare double or surrender, with what is played when it is not allowed."""
        family, hand = Family.of(entry.row.kind), example_of(entry.row)
        if family.base == "pair":
            if cell != ("surrender",) or hand.pair != 8:
                return cell
            self.assumptions.append(f"a bare {entry.text} on 8,8 is surrender, else split")
            return (*cell, "split")
        if not cell or cell[-1] in ("hit", "stand", "rescue"):
            return cell
        if family.doubled:
            return (*cell, "stand")
        is_high = hand.total >= (18 if hand.soft else 17)
        spells_out_stand = (*cell, "stand") in all_plays  # beside `Ds`, a bare `D` means `Dh`
        stands = is_high and not spells_out_stand
        scope = " on hard 17 or soft 18 and up" if stands else ""
        otherwise: Cell = ("stand",) if stands else ("hit",)
        self.assumptions.append(f"a bare {entry.text}{scope} is {cell[0]}, else {otherwise[0]}")
        return (*cell, *otherwise)


def _from_its_shortest(row: Row) -> Row:
    """No doubled hand has fewer than three cards, so that row is the total's first."""
    return row._replace(cards=2) if Family.of(row.kind).doubled and row.cards == 3 else row


def _after_ranges(chart: Cells, first: Mapping[_Key, _Written]) -> Cells:
    """Where a range such as `3-4 cards` ends with no row to follow, an earlier open row resumes."""
    open_rows = {key: cell for key, cell in chart.items() if first[key].most_cards is None}
    resumed = {}
    for (row, up), entry in first.items():
        if not entry.most_cards:
            continue
        after = row._replace(cards=entry.most_cards + 1)
        if (after, up) not in chart:
            if (earlier := (covering(open_rows, row, up), up)) not in open_rows:
                raise InputError(f"{entry.where}: there is no row for {after}")
            resumed[after, up] = open_rows[earlier]
    return resumed


def _without_repeats(chart: Cells) -> Cells:
    """With no upcard, each total is written for every number of cards. Keep only the changes."""

    def repeats_the_shorter_row(row: Row, up: Column) -> bool:
        if up or row.cards == 2:
            return False
        shorter = covering(chart, row._replace(cards=row.cards - 1), up)
        return chart.get((shorter, up)) == chart[row, up]

    return {key: cell for key, cell in chart.items() if not repeats_the_shorter_row(*key)}


def _is_split_else(cell: Cell) -> bool:
    """Whether it is like `Ph`, which some charts use for splitting only with DAS."""
    return cell[:1] == ("split",) and len(cell) > 1
