"""Grids: a line for each hand, and a column for each thing that the dealer shows."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise
from operator import not_
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import RANKS
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import Labelled, Wanted, is_number
from bjcalc.readers.charts.labels import Kind
from bjcalc.readers.charts.layouts.upcard_headers import (
    UpcardHeader,
    assumed_header,
    header_of,
    strips,
    upright,
)
from bjcalc.readers.tables.sheets import Line, Sheet, is_totals

_MOST_CELLS = 200_000
_MOST_CODES = 4
"""A row with so few different cells is a chart's, whatever they say."""
_SURRENDER_ROW = re.compile(r"(?i)(?:surrender|surr?|[ru])[\s,_:-]*(?=[\dhpsa])")
_NO_VALUES = re.compile(r"(?i)probab|chance|frequen|outcome|\bcounts?\b|visits")


class _GridRow(NamedTuple):
    place: str
    line: int
    hand: str
    action: str
    cells: list[tuple[str, str]]
    """Each with its column's heading."""


class _GridBlock(NamedTuple):
    kind: Kind | None
    title: str
    rows: list[_GridRow]


def grid_cells(sheet: Sheet, name: str, wanted: Wanted, notes: list[str]) -> Iterator[Labelled]:
    """`name` is the sheet's or the file's, where that may say what its rows are."""
    if sum(len(line.cells) for line in sheet.lines) > _MOST_CELLS:
        raise InputError(f"over the limit of {_MOST_CELLS:,} cells for a grid")
    for side, lines in enumerate(strips(sheet.lines, wanted.ranks)):
        scanner = _Scanner(wanted, name, notes, spaced=sheet.spaced)
        found = scanner.blocks(lines)
        for number, block in enumerate(part for whole in found for part in _restarts(whole)):
            kind, key = block.kind or labels.section_in_name(name), f"{name} {side} {number}"
            guesses = scanner.guesses + (_title_guesses(block.title) if wanted.values else ())
            for place, line, hand, action, cells in block.rows:
                for up, text in cells:
                    cell = Labelled(place, line, key, kind, hand, up, action, text, block.title)
                    yield cell._replace(guesses=guesses)


def _title_guesses(title: str) -> tuple[str, ...]:
    """`Double` names an action, but `Double deck` only seems to."""
    actions, rest = labels.actions_in(title), labels.without_actions(title)
    other_words = re.sub(r"(?i)\b(hard|soft|pairs?|hands?|totals?)\b|\W", "", rest)
    if len(actions) != 1 or not other_words:
        return ()
    return (
        f"it took {quote(title)} for values of {actions[0]} (to name them, make the title just "
        "an action such as Hit, or else Best)",
    )


class _Scanner:
    def __init__(self, wanted: Wanted, name: str, notes: list[str], *, spaced: bool) -> None:
        self.wanted, self.notes, self.spaced = wanted, notes, spaced
        self.found = [_GridBlock(None, name, [])]
        self.header: UpcardHeader | None = None
        self.unread: list[str] = []
        self.guesses: tuple[str, ...] = ()

    def blocks(self, lines: list[Line]) -> list[_GridBlock]:
        placed = list(upright(lines, self.wanted.ranks))
        headed = any(header_of(line.cells, self.wanted.ranks) for line in placed)
        if not (headed or self.wanted.values) and (
            header := assumed_header(lines, self.wanted.play)
        ):
            self.header = header
            ups = ", ".join(header.ups)
            self.notes.append(f"there is no header, so the columns are {ups}")
            self.guesses = (f"it took the columns for {ups} (to name them, add a row of upcards)",)
        for place, number, cells in placed:
            if " ".join(cells).startswith(labels.POINTS_TITLE):
                break
            self.read(place, number, cells)
        if self.header and self.unread:
            more = f" and {len(self.unread) - 1:,} more" if len(self.unread) > 1 else ""
            self.notes.append(f"not read: {self.unread[0]}{more}")
        return [block for block in self.found if block.rows]

    def read(self, place: str, number: int, cells: list[str]) -> None:
        surrenders = labels.names_surrenders(self.found[-1].title) or labels.names_surrenders(
            cells[0]
        )
        some_upcards = surrenders and not labels.label(cells[0])
        if header := header_of(cells, () if some_upcards else self.wanted.ranks):
            self.header = header
            self.begin(header.corner, always=True)
        elif labels.section(" ".join(cells)):
            self.begin(" ".join(cells))
        elif row := self.row(place, number, cells):
            if (beside := labels.section(cells[0])) and beside != self.found[-1].kind:
                self.begin(cells[0])  # a title in a column of its own, left of the labels
            self.found[-1].rows.append(row)
        elif self.wanted.values and sum(map(is_number, cells)) > 1:
            self.unread.append(place)
        elif len(cells) > 1 or not labels.label(cells[0]):
            self.begin(" ".join(dict.fromkeys(filter(None, cells))))

    def begin(self, text: str, *, always: bool = False) -> None:
        """Titles in a row add up. In a table of values, one that names no action keeps the last."""
        last = self.found[-1]
        kind = labels.section(labels.without_actions(text)) or labels.section(text)
        telling = kind or labels.names_surrenders(text)
        names_values = labels.actions_in(text) or labels.names_the_best(text)
        if not last.rows:
            joined = self.wanted.values and not (len(self.found) > 1 and names_values)
            title = (
                f"{last.title} {text}" if joined else text if telling or not always else last.title
            )
            self.found[-1] = _GridBlock(kind or last.kind, title.strip(), [])
        elif always or telling or self.wanted.values:
            keeps = self.wanted.values and not names_values and (always or kind)
            self.found.append(_GridBlock(kind, f"{last.title} {text}" if keeps else text, []))

    def row(self, place: str, number: int, cells: list[str]) -> _GridRow | None:
        if labels.section(cells[0]):
            cells = [labels.section(cells[0]) or "", *cells[1:]]
        if self.wanted.values:
            return self.values(place, number, cells)
        return self.surrenders(place, number, cells) or self.plays(place, number, cells)

    def parts(self, cells: list[str], *, sparse: bool) -> tuple[str, list[tuple[str, str]]]:
        """Cells count from the right, so a label that is cut in two (`8,8`) shifts nothing."""
        assert self.header
        ups, start = self.header.ups, self.header.start
        if sparse and start and not self.spaced:
            cells = cells + [""] * (start + len(ups) - len(cells))
        cells = _without_notes(cells, self.header, self.wanted)
        hand = ",".join(filter(None, cells[: -len(ups)]))
        return hand, list(zip(ups, cells[-len(ups) :], strict=False))

    def values(self, place: str, number: int, cells: list[str]) -> _GridRow | None:
        if not self.header or is_totals(cells) or _NO_VALUES.search(self.found[-1].title):
            return None
        hand, found = self.parts(cells, sparse=True)
        actions = labels.actions_in(hand) or labels.actions_in(self.found[-1].title)
        hand = labels.without_actions(hand).strip(" ,")
        entries = any(is_number(text) or text.startswith("=") for _, text in found)
        if not (entries and labels.names_a_hand(hand) and len(actions) < 2):
            return None
        return _GridRow(place, number, hand, "".join(actions), found)

    def surrenders(self, place: str, number: int, cells: list[str]) -> _GridRow | None:
        """A row that says only where to surrender, and leaves the play to another."""
        if not self.header:
            return None
        hand, found = self.parts(cells, sparse=True)
        marked = _SURRENDER_ROW.match(hand)
        hand = hand[marked.end() if marked else 0 :]
        plays = [self.wanted.play(t or "-") for _, t in found]
        said = marked or labels.names_surrenders(self.found[-1].title)
        yes = [("surrender",), ("split",)] if said else [("surrender",)]  # `Y`, as in rows of pairs
        only = all(play == () or play in yes for play in plays) and (
            said or (any(plays) and () in plays)
        )
        if only and labels.label(hand) and not any(text.lower() == "p" for _, text in found):
            texts = ((up, "R" if play else "-") for (up, _), play in zip(found, plays, strict=True))
            return _GridRow(place, number, hand, "surrender", list(texts))
        if marked and labels.label(hand) and None not in plays:
            return _GridRow(
                place, number, hand, "surrender", [(up, text or "-") for up, text in found]
            )
        return None

    def plays(self, place: str, number: int, cells: list[str]) -> _GridRow | None:
        header, count = self.header, len(self.header.ups if self.header else RANKS)
        hand, found = self.parts(cells, sparse=False) if header else ("", [])
        cells = list(
            dropwhile(not_, _without_notes(cells, header, self.wanted) if header else cells)
        )
        known, texts = sum(self.wanted.play(c) is not None for c in cells), {t for _, t in found}
        figures = any(is_number(text) and not text.isdecimal() for text in texts)
        coded = count > _MOST_CODES and not figures and (len(texts) <= _MOST_CODES)
        full = labels.label(hand) and (known >= min(count, 3) or coded)
        short = known >= max(len(cells) - 2, 1) and labels.label(cells[0])
        if figures or not (full or short or known >= max(5, 0.75 * len(cells))):
            return None  # a title, a legend, or some other table
        if header is None:
            missing = "" if len(cells) > count else ", and no label naming each row's hand"
            raise InputError(
                f"{place}: there is no header naming the upcards (2 to 10, A){missing}"
            )
        if not (labels.label(hand) or labels.bust_total(hand)):
            raise InputError(
                f"{place}: expected a hand such as 16, A7 or 8,8 and then {count} actions, "
                f"not {quote(' '.join(cells))}"
            )
        return _GridRow(place, number, hand, "", found)


def _without_notes(cells: list[str], header: UpcardHeader, wanted: Wanted) -> list[str]:
    """Drop what stands right of the grid: under other headings, or beyond an empty column."""
    count = len(header.ups)
    if not header.last:
        first = "".join(cells[header.start :][:1])
        cut_label = labels.upcard(first) and not wanted.values and wanted.play(first) is None
        return cells[: header.start + count + bool(cut_label)]
    gaps = (
        n for n in range(count + 1, len(cells)) if not cells[n] and all(cells[n - count - 1 : n])
    )
    return cells[: next(gaps, None)]


def _restarts(block: _GridBlock) -> list[_GridBlock]:
    """Where bare totals come twice, a block is several with no titles: cut it where they turn."""
    read = [labels.label(row.hand) for row in block.rows]
    firsts = [label.values[0] if label and label.values and not label.kind else 0 for label in read]
    bare = [
        (label, row.action)
        for label, row in zip(read, block.rows, strict=True)
        if label and not label.kind
    ]
    if block.kind or len(bare) - len(set(bare)) < 3:
        return [block]
    gaps = {n for n, (a, b) in enumerate(pairwise(block.rows), 1) if b.line > a.line + 1}
    parts: list[list[int]] = [[0]]
    for n, first in enumerate(firsts[1:], 1):
        run = [firsts[earlier] for earlier in parts[-1] if firsts[earlier]]
        turns = first and len(run) > 1 and (first - run[-1]) * (run[1] - run[0]) <= 0
        if turns or (n in gaps and len(gaps) < 6) or (run and not first):
            parts.append([])
        parts[-1].append(n)
    return [block._replace(rows=[block.rows[n] for n in part]) for part in parts]
