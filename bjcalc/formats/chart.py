"""Reading charts: bjcalc's own, and other people's as they are."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from bjcalc.errors import AmbiguousError, InputError, quote, require_format
from bjcalc.formats import labels
from bjcalc.formats.chart_layout import Block, find_blocks, is_header
from bjcalc.formats.files import FileName, naming, read_text
from bjcalc.formats.labels import Kind
from bjcalc.formats.sheets import Line, Sheet, read_sheets
from bjcalc.game.cards import ACE, RANKS, UPCARDS
from bjcalc.game.chart import Cell, Cells, Chart, code, covering
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.rows import COLUMNS, ROWS, Column, Family, Row, column_name, example_of, total_rows
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.spec.values import listed

FORMAT = 2
_MARK = "*\\"
"""What marks a cell that a row for exact cards overrides, with Markdown's escape."""
_INDICES = re.compile(r"(?<=.)\((?:[A-Z][a-z]*(?:\\?<|&lt;)?-?[\d.]+\+?,?){1,9}\)$")
"""Those that follow a cell's code, as in `Rh(H<0,Rs4+)`."""
_CORE = {"hard": range(12, 17), "soft": range(13, 19)}
"""The totals that every chart must give. Beyond its last rows, low totals hit and high stand."""


@dataclass(frozen=True, kw_only=True)
class ChartReading:
    chart: Chart
    assumptions: tuple[str, ...]
    """Whatever the files left unsaid, and how it was filled in."""


class _Written(NamedTuple):
    row: Row
    up: Column
    text: str
    place: str
    most_cards: int | None

    def __str__(self) -> str:
        return f"{self.place}, {self.row} against {column_name(self.up)}"


def format_of(chart: Chart) -> int:
    """The first format that can hold it."""
    classic = chart.columns == UPCARDS and all(row._replace(cards=2) in ROWS for row in chart.rows)
    return (
        1
        if classic and not any({"triple", "quadruple"} & {*c} for c in chart.cells.values())
        else 2
    )


def read_chart(
    *paths: FileName, rules: Rules = DEFAULT_RULES, codes: Mapping[str, str] | None = None
) -> ChartReading:
    """Read one chart from one file or several. `codes` explains private ones: `{"B": "Ds"}`."""
    reader = _Reader(rules, codes or {})
    written: list[_Written] = []
    for path in paths:
        with naming(path):
            written += reader.cells_in(path, one_of_several=len(paths) > 1)
    cells = reader.decode(written)
    with naming(", ".join(map(str, paths))):
        chart = reader.whole(cells)
    return ChartReading(chart=chart, assumptions=tuple(dict.fromkeys(reader.assumptions)))


def _sheets(path: FileName, ranks: list[int]) -> list[Sheet]:
    suffix = Path(path).suffix.lower()
    if suffix in (".pdf", ".png", ".svg"):
        raise InputError("a picture cannot be read back; use the chart as CSV, JSON or Markdown")
    if suffix not in (".json", ".html"):
        return read_sheets(path, partial(is_header, ranks))
    text = read_text(path)
    embedded = re.search(r'(?s)<script type="application/json" id="chart">(.*?)</script>', text)
    try:
        data = json.loads(embedded[1] if embedded else text)
        rows = [["", *next(iter(data["chart"].values()))]]
        rows += [[hand, *(line[up] for up in rows[0][1:])] for hand, line in data["chart"].items()]
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration, RecursionError):
        raise InputError("not a chart that bjcalc wrote") from None
    require_format(data, FORMAT)
    return [Sheet("", [Line(n, list(map(str, row))) for n, row in enumerate(rows)])]


class _Reader:
    def __init__(self, rules: Rules, codes: Mapping[str, str]) -> None:
        self.rules = rules
        self.ranks = [rank for rank in RANKS if rules.deck.faces_of(rank)]
        self.totals = total_rows(highest=BLACKJACK if rules.play_21 else BLACKJACK - 1)
        self.assumptions: list[str] = []
        self.codes: dict[str, Cell] = {}
        for private, meaning in codes.items():
            if (cell := labels.cell(meaning)) is None:
                raise InputError(f"{private}={meaning} names no action; write one such as B=Ds")
            self.codes[private] = cell

    def cell(self, text: str) -> Cell | None:
        cell = self.codes.get(text, labels.cell(text))
        return self.codes.get(text.swapcase()) if cell is None else cell

    def is_code(self, text: str) -> bool:
        return self.cell(_INDICES.sub("", text).rstrip(_MARK) or text) is not None

    def cells_in(self, path: FileName, *, one_of_several: bool) -> Iterator[_Written]:
        sheets = [
            (sheet.name, blocks)
            for sheet in _sheets(path, self.ranks)
            if (blocks := find_blocks(sheet.lines, self.is_code, self.ranks))
        ]
        if not sheets:
            raise InputError("no chart found: it needs a header of upcards, and rows of actions")
        for name, blocks in sheets:
            title = name if len(sheets) > 1 else Path(path).stem if one_of_several else ""
            in_parts = one_of_several or len(sheets) > 1 or len(blocks) > 1
            for block in blocks:
                kind = block.section or labels.section_in_name(title)
                kind = kind or (self.kind_by_range(block) if in_parts else None)
                for entry in block.entries:
                    place = ", ".join(filter(None, (str(path), name, entry.place)))
                    for row, (heading, text) in product(entry.label.rows(kind), entry.codes):
                        row = row._replace(cards=max(row.cards, heading.cards or 2))
                        yield _Written(row, heading.column, text, place, entry.label.most_cards)

    def kind_by_range(self, block: Block) -> Kind | None:
        """A block with no title and bare numbers: pairs run up to 11, and soft totals from 12."""
        values = [v for entry in block.entries if not entry.label.kind for v in entry.label.values]
        if len(values) < 6:
            return None
        kind: Kind = "pair" if max(values) <= 11 else "soft" if min(values) >= 12 else "hard"
        self.assumptions.append(f"the untitled block from {block.entries[0].place} is {kind} rows")
        return kind

    def decode(self, written: list[_Written]) -> Cells:
        if any(_INDICES.search(entry.text) for entry in written):
            self.assumptions.append("the indices in brackets are left out")
            written = [entry._replace(text=_INDICES.sub("", entry.text)) for entry in written]
        if any(Family.of(entry.row.kind).special for entry in written):
            written = [entry._replace(text=entry.text.rstrip(_MARK)) for entry in written]
        written = [entry._replace(row=_from_its_shortest(entry.row)) for entry in written]
        spellings = {entry.text for entry in written} - set(self.codes)
        cells = {}
        for entry in written:
            cells[entry] = self.known_cell(entry, spellings)
        said = set(cells.values())
        plain_fallback = any(
            entry.row in (Row("pair", ACE), Row("pair", 8)) and _splits_or(cell)
            for entry, cell in cells.items()
        )
        chart: dict[tuple[Row, Column], Cell] = {}
        first: dict[tuple[Row, Column], _Written] = {}
        for entry, cell in cells.items():
            if not self.has_choice(entry.row):
                continue  # 21, or a total that no two cards make
            if _splits_or(cell) and not plain_fallback and entry.text not in self.codes:
                cell = self.split_if_das(entry, cell)
            cell, key = self.completed(entry, cell, said), (entry.row, entry.up)
            earlier = first.setdefault(key, entry)
            if chart.setdefault(key, cell) != cell:
                raise AmbiguousError(
                    f"{entry}: {quote(entry.text)} here, but {quote(earlier.text)} at "
                    f"{earlier.place}; title each block hard, soft or pairs, and give a cell once"
                )
        return _without_repeats({**chart, **_after_ranges(chart, first)})

    def has_choice(self, row: Row) -> bool:
        family = Family.of(row.kind)
        plain = Row(family.base, row.value)
        return bool(family.ranks) or plain in ROWS or plain in self.totals

    def known_cell(self, entry: _Written, spellings: set[str]) -> Cell:
        text, cell = entry.text, self.cell(entry.text)
        if not text:
            raise InputError(f"{entry}: the cell is empty")
        if cell is None:
            raise AmbiguousError(
                f"{entry}: unknown action {quote(text)}; "
                f"say what it means, as in --code {text[:20]}=Ds"
            )
        if len(text) == 1 and text.islower() and {text, text.upper()} <= spellings:
            raise AmbiguousError(
                f"{entry}: the chart has both {text} and {text.upper()}; say what {text} means, "
                f"as in --code {text}=R{text} or --code {text}={text.upper()}"
            )
        family = Family.of(entry.row.kind)
        if family.base == "pair" and entry.row.value not in RANKS:
            raise InputError(f"{entry}: name a pair by its card, as 8 or 8,8, not by its total")
        for_pairs = "split" in cell or not (cell or family.special)
        if family.base != "pair" and for_pairs and self.has_choice(entry.row):
            raise InputError(f"{entry}: {quote(text)} belongs in a row of pairs")
        if family.doubled and "surrender" in cell:
            return (*cell[: cell.index("surrender")], "rescue")
        if cell == ("double", "surrender"):
            raise InputError(f"{entry}: {quote(text)} belongs in a row of doubled hands")
        return cell

    def whole(self, cells: Cells) -> Chart:
        """The chart, with the rows and columns that it may leave out."""
        given = {column for _, column in cells}
        if not any(given <= set(columns) for columns in COLUMNS):
            raise InputError("its headers are for different games; give each the same columns")
        cells = {**cells, **self.missing_rows({row for row, _ in cells}, given)}
        if absent := [up for up in UPCARDS if up not in given and given <= set(UPCARDS)]:
            like = max(up for up in UPCARDS if up in given)
            cells |= {
                (row, up): cells[row, like]
                for row, column in cells
                if column == like
                for up in absent
            }
            names = listed(map(column_name, absent))
            self.assumptions.append(
                f"no column for {names}, which the decks lack: as {column_name(like)}"
            )
        return Chart(cells)

    def split_if_das(self, entry: _Written, cell: Cell) -> Cell:
        if self.rules.das:
            return cell
        self.assumptions.append(
            f"{entry.text} splits only with DAS, so not here "
            f"(--code {entry.text}={code(cell)} makes it split, else {cell[1]})"
        )
        return cell[1:]

    def completed(self, entry: _Written, cell: Cell, said: set[Cell]) -> Cell:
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
        high = hand.total >= (18 if hand.soft else 17)
        stands = high and (*cell, "stand") not in said
        where = " on hard 17 or soft 18 and up" if stands else ""
        otherwise: Cell = ("stand",) if stands else ("hit",)
        self.assumptions.append(f"a bare {entry.text}{where} is {cell[0]}, else {otherwise[0]}")
        return (*cell, *otherwise)

    def missing_rows(self, given: set[Row], columns: set[Column]) -> dict[tuple[Row, Column], Cell]:
        filled: dict[Row, Cell] = {}
        has_pairs = any(row.kind == "pair" for row in given)
        for row in (row for row in ROWS if row not in given):
            totals = [*_CORE.get(row.kind, ()), *(r.value for r in given if r.kind == row.kind)]
            if row.kind == "pair" and (
                not has_pairs or row.value in (5, 10) or row.value not in self.ranks
            ):
                filled[row] = ()
            elif row.kind != "pair" and not min(totals) <= row.value <= max(totals):
                filled[row] = ("hit",) if row.value < min(totals) else ("stand",)
            else:
                raise InputError(f"there is no row for {row}")
        for cell in dict.fromkeys(filled.values()):
            rows = ", ".join(str(row) for row in filled if filled[row] == cell)
            self.assumptions.append(f"no row for {rows}: {cell[0] if cell else 'played by total'}")
        return {(row, up): cell for row, cell in filled.items() for up in columns}


def _from_its_shortest(row: Row) -> Row:
    """No doubled hand has fewer than three cards, so that row is the total's first."""
    return row._replace(cards=2) if Family.of(row.kind).doubled and row.cards == 3 else row


def _after_ranges(chart: Cells, first: Mapping[tuple[Row, Column], _Written]) -> Cells:
    """Where a range such as `3-4 cards` ends with no row to follow, an earlier open row resumes."""
    open_rows = {key: cell for key, cell in chart.items() if first[key].most_cards is None}
    resumed = {}
    for (row, up), entry in first.items():
        if (
            entry.most_cards
            and (after := row._replace(cards=entry.most_cards + 1), up) not in chart
        ):
            if (earlier := (covering(open_rows, row, up), up)) not in open_rows:
                raise InputError(f"{entry.place}: there is no row for {after}")
            resumed[after, up] = open_rows[earlier]
    return resumed


def _without_repeats(chart: Cells) -> Cells:
    """With no upcard, each total is written out for every number of cards."""
    return {
        (row, up): cell
        for (row, up), cell in chart.items()
        if up
        or row.cards == 2
        or chart.get((covering(chart, row._replace(cards=row.cards - 1), up), up)) != cell
    }


def _splits_or(cell: Cell) -> bool:
    """Whether it is like `Ph`, which some charts use for splitting only with DAS."""
    return cell[:1] == ("split",) and len(cell) > 1
