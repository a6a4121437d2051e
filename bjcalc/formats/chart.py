"""Reading charts: bjcalc's own, and other people's as they are."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bjcalc.errors import AmbiguousError, InputError, quote, require_format
from bjcalc.formats import labels
from bjcalc.formats.chart_layout import Block, find_blocks, is_header
from bjcalc.formats.files import FileName, naming, read_text
from bjcalc.formats.sheets import Line, Sheet, read_sheets
from bjcalc.game.cards import ACE, RANKS, card_name
from bjcalc.game.chart import ROWS, Cell, Chart, Kind, Row, code
from bjcalc.game.rules import DEFAULT_RULES, Rules

FORMAT = 1
_CORE = {"hard": range(12, 17), "soft": range(13, 19)}
"""The totals that every chart must give. Beyond its last rows, low totals hit and high stand."""


@dataclass(frozen=True, kw_only=True)
class ChartReading:
    chart: Chart
    assumptions: tuple[str, ...]
    """Whatever the files left unsaid, and how it was filled in."""


class _Written(NamedTuple):
    row: Row
    up: int
    text: str
    place: str

    def __str__(self) -> str:
        return f"{self.place}, {self.row} against {card_name(self.up)}"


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
        chart = Chart(
            dict([*cells.items(), *reader.missing_rows({row for row, _ in cells}).items()])
        )
    return ChartReading(chart=chart, assumptions=tuple(dict.fromkeys(reader.assumptions)))


def _sheets(path: FileName) -> list[Sheet]:
    suffix = Path(path).suffix.lower()
    if suffix in (".pdf", ".png", ".svg"):
        raise InputError("a picture cannot be read back; use the chart as CSV, JSON or Markdown")
    if suffix not in (".json", ".html"):
        return read_sheets(path, is_header)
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
        self.assumptions: list[str] = []
        self.codes: dict[str, Cell] = {}
        for private, meaning in codes.items():
            if (cell := labels.cell(meaning)) is None:
                raise InputError(f"{private}={meaning} names no action; write one such as B=Ds")
            self.codes[private] = cell

    def cell(self, text: str) -> Cell | None:
        cell = self.codes.get(text, labels.cell(text))
        return self.codes.get(text.swapcase()) if cell is None else cell

    def cells_in(self, path: FileName, *, one_of_several: bool) -> Iterator[_Written]:
        sheets = [
            (sheet.name, blocks)
            for sheet in _sheets(path)
            if (blocks := find_blocks(sheet.lines, lambda text: self.cell(text) is not None))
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
                    for row in entry.label.rows(kind):
                        yield from (_Written(row, up, text, place) for up, text in entry.codes)

    def kind_by_range(self, block: Block) -> Kind | None:
        """A block with no title and bare numbers: pairs run up to 11, and soft totals from 12."""
        values = [v for entry in block.entries if not entry.label.kind for v in entry.label.values]
        if len(values) < 6:
            return None
        kind: Kind = "pair" if max(values) <= 11 else "soft" if min(values) >= 12 else "hard"
        self.assumptions.append(f"the untitled block from {block.entries[0].place} is {kind} rows")
        return kind

    def decode(self, written: list[_Written]) -> dict[tuple[Row, int], Cell]:
        spellings = {entry.text for entry in written} - set(self.codes)
        cells = {}
        for entry in written:
            cells[entry] = self.known_cell(entry, spellings)
        said = set(cells.values())
        plain_fallback = any(
            entry.row in (Row("pair", ACE), Row("pair", 8)) and _splits_or(cell)
            for entry, cell in cells.items()
        )
        chart: dict[tuple[Row, int], Cell] = {}
        first: dict[tuple[Row, int], _Written] = {}
        for entry, cell in cells.items():
            if entry.row._replace(cards=2) not in ROWS:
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
        return chart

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
        if entry.row.kind == "pair" and entry.row.value not in RANKS:
            raise InputError(f"{entry}: name a pair by its card, as 8 or 8,8, not by its total")
        if entry.row.kind != "pair" and (not cell or "split" in cell) and entry.row in ROWS:
            raise InputError(f"{entry}: {quote(text)} belongs in a row of pairs")
        return cell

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
        kind, value, _ = entry.row
        if kind == "pair":
            if cell != ("surrender",) or value != 8:
                return cell
            self.assumptions.append(f"a bare {entry.text} on 8,8 is surrender, else split")
            return (*cell, "split")
        if cell[-1] in ("hit", "stand"):
            return cell
        high = value >= (18 if kind == "soft" else 17)
        stands = high and (*cell, "stand") not in said
        where = " on hard 17 or soft 18 and up" if stands else ""
        otherwise: Cell = ("stand",) if stands else ("hit",)
        self.assumptions.append(f"a bare {entry.text}{where} is {cell[0]}, else {otherwise[0]}")
        return (*cell, *otherwise)

    def missing_rows(self, given: set[Row]) -> dict[tuple[Row, int], Cell]:
        filled: dict[Row, Cell] = {}
        has_pairs = any(row.kind == "pair" for row in given)
        for row in (row for row in ROWS if row not in given):
            totals = [*_CORE.get(row.kind, ()), *(r.value for r in given if r.kind == row.kind)]
            if row.kind == "pair" and (not has_pairs or row.value in (5, 10)):
                filled[row] = ()
            elif row.kind != "pair" and not min(totals) <= row.value <= max(totals):
                filled[row] = ("hit",) if row.value < min(totals) else ("stand",)
            else:
                raise InputError(f"there is no row for {row}")
        for cell in dict.fromkeys(filled.values()):
            rows = ", ".join(str(row) for row in filled if filled[row] == cell)
            self.assumptions.append(f"no row for {rows}: {cell[0] if cell else 'played by total'}")
        return {(row, up): cell for row, cell in filled.items() for up in RANKS}


def _splits_or(cell: Cell) -> bool:
    """Whether it is like `Ph`, which some charts use for splitting only with DAS."""
    return cell[:1] == ("split",) and len(cell) > 1
