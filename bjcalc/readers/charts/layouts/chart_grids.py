"""The grid of a strategy chart: rows of plays, and rows that say only where to surrender."""

import re
from collections import Counter
from itertools import dropwhile

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import RANKS, UPCARDS, card_name
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.charts.labelled import is_number
from bjcalc.readers.charts.labels import Kind
from bjcalc.readers.charts.layouts.grids import (
    Entries,
    GridBlock,
    GridRow,
    GridScanner,
    announces_rows,
)
from bjcalc.readers.charts.layouts.upcard_headers import GridLine, UpcardHeader, header_of, upright
from bjcalc.readers.tables.sheets import Line

_MOST_CODES = 4
"""A labelled row with so few different cells is a chart's, even if its codes are unknown."""
_SURRENDER_PREFIX = re.compile(r"(?i)(?:surrender|surr?|[ru])[\s,_:-]*(?=[\dhpsa])")
"""As in the label `Surrender 16`."""
_BUST_CARDS = range(2, 7)
_COLUMN_ORDERS = (UPCARDS, RANKS, UPCARDS[::-1], RANKS[::-1])


class ChartGridScanner(GridScanner):
    _header_guesses: tuple[str, ...] = ()

    def scan(self, lines: list[Line]) -> None:
        ranks = self.wanted.ranks
        if not any(header_of(line.cells, ranks) for line in upright(lines, ranks)):
            self._assume_header(lines)
        super().scan(lines)

    def _assume_header(self, lines: list[Line]) -> None:
        """A stiff hand stands against just 2 to 6, so its row shows the order of the columns."""
        votes: Counter[tuple[int, ...]] = Counter()
        for line in lines:
            plays = list(map(self.wanted.play, line.cells[-len(RANKS) :]))
            if len(line.cells) > len(RANKS) and None not in plays:
                stands = [play == ("stand",) for play in plays]
                for order in _COLUMN_ORDERS:
                    if stands == [up in _BUST_CARDS for up in order]:
                        votes[order] += 1
        if not votes:
            return
        [(order, _)] = votes.most_common(1)
        self.header = UpcardHeader(corner="", ups=list(map(card_name, order)), start=1)
        ups = ", ".join(self.header.ups)
        self.notes.append(f"there is no header, so the columns are {ups}")
        self._header_guesses = (
            f"it took the columns for {ups} (to name them, add a row of upcards)",
        )

    def guesses(self, block: GridBlock) -> tuple[str, ...]:
        return self._header_guesses

    def next_title(self, text: str, kind: Kind | None, *, in_header: bool) -> str | None:
        return text if in_header or announces_rows(text, kind) else None

    def ends_a_label(self, text: str) -> bool:
        return bool(labels.upcard(text)) and self.wanted.play(text) is None

    def row(self, line: GridLine) -> GridRow | None:
        return self._surrender_row(line) or self._play_row(line)

    def _surrender_row(self, line: GridLine) -> GridRow | None:
        """A row that says only where to surrender, and leaves the play to another row."""
        if not self.header:
            return None
        hand, entries = self.hand_and_entries(line.cells, may_end_blank=True)
        if prefix := _SURRENDER_PREFIX.match(hand):
            hand = hand[prefix.end() :]
        if not row_labels.label(hand):
            return None
        entries = [(up, text or "-") for up, text in entries]
        announced = bool(prefix) or labels.names_surrenders(self.blocks[-1].title)
        if self._is_yes_or_no(entries, announced=announced):
            answers = [(up, "R" if self.wanted.play(text) else "-") for up, text in entries]
            return GridRow(line, hand, "surrender", answers)
        if prefix and all(self.wanted.play(text) is not None for _, text in entries):
            return GridRow(line, hand, "surrender", entries)
        return None

    def _is_yes_or_no(self, entries: Entries, *, announced: bool) -> bool:
        """Whether each entry is a surrender or a blank. If `announced`, `Y` is a surrender too."""
        if any(text.lower() == "p" for _, text in entries):
            return False
        plays = {self.wanted.play(text) for _, text in entries}
        if announced:
            return plays <= {(), ("surrender",), ("split",)}  # `Y` reads as a split, as for pairs
        return plays == {(), ("surrender",)}

    def _play_row(self, line: GridLine) -> GridRow | None:
        hand, entries = (
            self.hand_and_entries(line.cells, may_end_blank=False) if self.header else ("", [])
        )
        cells = list(dropwhile(lambda cell: not cell, self.without_notes(line.cells)))
        width = len(self.header.ups if self.header else RANKS)
        if self._is_legend(cells) or not self._looks_like_plays(cells, hand, entries, width):
            return None  # a title, a legend, or some other table
        if not self.header:
            missing = "" if len(cells) > width else ", and no label naming each row's hand"
            raise InputError(
                f"{line.where}: there is no header naming the upcards (2 to 10, A){missing}"
            )
        if not (row_labels.label(hand) or row_labels.bust_total(hand)):
            raise InputError(
                f"{line.where}: expected a hand such as 16, A7 or 8,8 and then {width} actions, "
                f"not {quote(' '.join(cells))}"
            )
        return GridRow(line, hand, "", entries)

    def _is_legend(self, cells: list[str]) -> bool:
        """Whether it gives a code and then its meaning, which a merged cell repeats."""
        if len(set(cells[1:])) != 1 or row_labels.label(cells[0]):
            return False
        code, meaning = cells[:2]
        is_private_code = code.isalpha() and len(code) <= 2 < len(meaning)
        return is_private_code or self.wanted.play(code) is not None

    def _looks_like_plays(self, cells: list[str], hand: str, entries: Entries, width: int) -> bool:
        """Whether a line is meant as a chart's row, even a faulty one that must be refused."""
        texts = {text for _, text in entries}
        if any(is_number(text) and not text.isdecimal() for text in texts):
            return False  # whole numbers may be codes, but these are values
        plays = [cell for cell in cells if self.wanted.play(cell) is not None]
        in_private_codes = len(texts) <= _MOST_CODES < width
        is_whole = row_labels.label(hand) and (len(plays) >= min(width, 3) or in_private_codes)
        has_wrong_length = len(plays) >= max(len(cells) - 2, 1) and row_labels.label(cells[0])
        is_mostly_plays = len(plays) >= max(5, 0.75 * len(cells))
        return bool(is_whole or has_wrong_length or is_mostly_plays)
