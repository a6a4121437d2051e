"""Grids: a line for each hand, and a column for each thing that the dealer shows.

This is what all grids share: headers, titles and blocks. `chart_grids` and `value_grids` say what
counts as a row in a chart and in a table of EVs.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bjcalc.errors import InputError
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.charts.labelled import LabelledCell, Wanted
from bjcalc.readers.charts.labels import Kind
from bjcalc.readers.charts.layouts.upcard_headers import (
    GridLine,
    UpcardHeader,
    header_of,
    strips,
    upright,
)
from bjcalc.readers.tables.sheets import Line, Sheet

_MOST_CELLS = 200_000
_FEWEST_REPEATS = 3
"""This many repeated totals show that an untitled block is really several."""
_MOST_GAPS = 5
"""With more gaps than this, blank lines are only spacing, and do not separate blocks."""

Entries = list[tuple[str, str]]
"""A row's cells, as (upcard, text)."""


class GridRow(NamedTuple):
    line: GridLine
    hand: str
    action: str
    """The one action that the row is about, if any."""
    entries: Entries


class GridBlock(NamedTuple):
    """The rows under one title."""

    kind: Kind | None
    title: str
    rows: list[GridRow]


class GridScanner(ABC):
    """Goes down one grid, and sorts its lines into headers, titles and rows."""

    def __init__(self, wanted: Wanted, name: str, notes: list[str], *, spaced: bool) -> None:
        self.wanted, self.notes, self.spaced = wanted, notes, spaced
        self.blocks = [GridBlock(None, name, [])]
        self.header: UpcardHeader | None = None

    @abstractmethod
    def row(self, line: GridLine) -> GridRow | None:
        """The line as a hand's row, if it is one."""

    @abstractmethod
    def guesses(self, block: GridBlock) -> tuple[str, ...]:
        """What was guessed in reading the block."""

    @abstractmethod
    def next_title(self, text: str, kind: Kind | None, *, in_header: bool) -> str | None:
        """The title of the block that `text` starts below some rows. None if it starts none."""

    def merged_title(self, text: str, kind: Kind | None, *, in_header: bool) -> str:
        """The current block's title, when `text` follows it before any row."""
        if in_header and not announces_rows(text, kind):
            return self.blocks[-1].title
        return text

    def ends_a_label(self, text: str) -> bool:
        """Whether a row's first entry is really the end of its label, as in an unquoted `8,8`."""
        return False

    def scan(self, lines: list[Line]) -> None:
        for line in upright(lines, self.wanted.ranks):
            if " ".join(line.cells).startswith(labels.POINTS_TITLE):
                break
            self._read(line)

    def _read(self, line: GridLine) -> None:
        first, whole_text = line.cells[0], " ".join(line.cells)
        about_surrender = any(map(labels.names_surrenders, (self.blocks[-1].title, first)))
        may_omit_upcards = about_surrender and not row_labels.label(first)
        if header := header_of(line.cells, () if may_omit_upcards else self.wanted.ranks):
            self.header = header
            self._take_title(header.corner, in_header=True)
        elif labels.section(whole_text):
            self._take_title(whole_text)
        elif row := self.row(_with_plain_side_title(line)):
            side_kind = labels.section(first)
            if side_kind and side_kind != self.blocks[-1].kind:
                self._take_title(first)
            self.blocks[-1].rows.append(row)
        else:
            self.read_other(line)

    def read_other(self, line: GridLine) -> None:
        """A line that is neither a header nor a row may be a title, unless it is a lone label."""
        if len(line.cells) > 1 or not row_labels.label(line.cells[0]):
            distinct_cells = dict.fromkeys(filter(None, line.cells))  # a merged cell repeats
            self._take_title(" ".join(distinct_cells))

    def _take_title(self, text: str, *, in_header: bool = False) -> None:
        current = self.blocks[-1]
        kind = labels.section(labels.without_actions(text)) or labels.section(text)
        if not current.rows:
            merged = self.merged_title(text, kind, in_header=in_header)
            self.blocks[-1] = GridBlock(kind or current.kind, merged.strip(), [])
        elif (title := self.next_title(text, kind, in_header=in_header)) is not None:
            self.blocks.append(GridBlock(kind, title, []))

    def hand_and_entries(self, cells: list[str], *, may_end_blank: bool) -> tuple[str, Entries]:
        """Entries count from the right, so a label that is cut in two (`8,8`) shifts nothing."""
        assert self.header
        ups, start = self.header.ups, self.header.start
        if may_end_blank and start > 0 and not self.spaced:
            cells = cells + [""] * (start + len(ups) - len(cells))
        cells = self.without_notes(cells)
        hand = ",".join(filter(None, cells[: -len(ups)]))
        return hand, list(zip(ups, cells[-len(ups) :], strict=False))

    def without_notes(self, cells: list[str]) -> list[str]:
        """Drop what stands right of the grid: under other headings, or beyond an empty column."""
        if not self.header:
            return cells
        start, width = self.header.start, len(self.header.ups)
        if not self.header.ends_the_line:
            if start < len(cells) and self.ends_a_label(cells[start]):
                start += 1
            return cells[: start + width]
        for column in range(width + 1, len(cells)):
            follows_a_full_row = all(cells[column - width - 1 : column])
            if follows_a_full_row and not cells[column]:
                return cells[:column]
        return cells


def _with_plain_side_title(line: GridLine) -> GridLine:
    """A title left of the labels, such as `Soft totals`, becomes the label's first word: `soft`."""
    kind = labels.section(line.cells[0])
    return line._replace(cells=[kind, *line.cells[1:]]) if kind else line


def announces_rows(title: str, kind: Kind | None) -> bool:
    """Whether a title says which rows follow: a kind of hand, or surrenders."""
    return bool(kind) or labels.names_surrenders(title)


def grid_cells(
    scanner_type: type[GridScanner], sheet: Sheet, name: str, wanted: Wanted, notes: list[str]
) -> Iterator[LabelledCell]:
    """`name` is the sheet's or the file's, where that may say what its rows are."""
    if sum(len(line.cells) for line in sheet.lines) > _MOST_CELLS:
        raise InputError(f"over the limit of {_MOST_CELLS:,} cells for a grid")
    for strip, lines in enumerate(strips(sheet.lines, wanted.ranks)):
        scanner = scanner_type(wanted, name, notes, spaced=sheet.spaced)
        scanner.scan(lines)
        blocks = (part for block in scanner.blocks if block.rows for part in _untitled_parts(block))
        for number, block in enumerate(blocks):
            kind, guesses = block.kind or labels.section_in_name(name), scanner.guesses(block)
            for row in block.rows:
                for up, text in row.entries:
                    yield LabelledCell(
                        where=row.line.where,
                        line=row.line.number,
                        block=f"{name} {strip} {number}",
                        kind=kind,
                        hand=row.hand,
                        up=up,
                        action=row.action,
                        text=text,
                        title=block.title,
                        guesses=guesses,
                    )


def _untitled_parts(block: GridBlock) -> list[GridBlock]:
    """Where bare totals repeat, a block is several without titles.

    It is cut at a blank line, where the totals turn back, and where they give way to other labels.
    """
    if block.kind or _repeated_totals(block.rows) < _FEWEST_REPEATS:
        return [block]
    numbers = pairwise(row.line.number for row in block.rows)
    after_gap = {index for index, (above, below) in enumerate(numbers, 1) if below > above + 1}
    if len(after_gap) > _MOST_GAPS:
        after_gap = set()
    parts: list[list[GridRow]] = [[]]
    run: list[int] = []  # the bare totals of the last part
    for index, row in enumerate(block.rows):
        total = _bare_total(row.hand)
        if index in after_gap or _ends_the_run(run, total):
            parts.append([])
            run = []
        parts[-1].append(row)
        if total:
            run.append(total)
    return [block._replace(rows=rows) for rows in parts]


def _repeated_totals(rows: list[GridRow]) -> int:
    labelled = ((row_labels.label(row.hand), row.action) for row in rows)
    bare = [(label, action) for label, action in labelled if label and not label.kind]
    return len(bare) - len(set(bare))


def _bare_total(hand: str) -> int | None:
    """The first total of a label that does not say hard, soft or pair."""
    label = row_labels.label(hand)
    return label.values[0] if label and label.values and not label.kind else None


def _ends_the_run(run: list[int], total: int | None) -> bool:
    if not total:
        return bool(run)
    if len(run) < 2:
        return False
    direction, step = run[1] - run[0], total - run[-1]
    return direction * step <= 0
