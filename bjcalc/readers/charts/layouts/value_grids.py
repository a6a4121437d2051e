"""The grid of a table of EVs: rows of numbers, under titles that name their action."""

import re

from bjcalc.errors import quote
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.charts.labelled import Wanted, is_number
from bjcalc.readers.charts.labels import Kind
from bjcalc.readers.charts.layouts.grids import GridBlock, GridRow, GridScanner
from bjcalc.readers.charts.layouts.upcard_headers import GridLine
from bjcalc.readers.tables.sheets import Line, is_totals

_NOT_EVS = re.compile(r"(?i)probab|chance|frequen|outcome|\bcounts?\b|visits")
"""In the title of a grid of other numbers."""


class ValueGridScanner(GridScanner):
    def __init__(self, wanted: Wanted, name: str, notes: list[str], *, spaced: bool) -> None:
        super().__init__(wanted, name, notes, spaced=spaced)
        self._unread: list[GridLine] = []

    def scan(self, lines: list[Line]) -> None:
        super().scan(lines)
        if self.header and self._unread:
            first, *others = self._unread
            more = f" and {len(others):,} more" if others else ""
            self.notes.append(f"not read: {first.where}{more}")

    def row(self, line: GridLine) -> GridRow | None:
        title = self.blocks[-1].title
        if not self.header or is_totals(line.cells) or _NOT_EVS.search(title):
            return None
        label, entries = self.hand_and_entries(line.cells, may_end_blank=True)
        actions = labels.actions_in(label) or labels.actions_in(title)
        hand = labels.without_actions(label).strip(" ,")
        has_values = any(is_number(text) or text.startswith("=") for _, text in entries)
        if not has_values or not row_labels.names_a_hand(hand) or len(actions) > 1:
            return None
        return GridRow(line, hand, actions[0] if actions else "", entries)

    def read_other(self, line: GridLine) -> None:
        numbers = [cell for cell in line.cells if is_number(cell)]
        if len(numbers) > 1:
            self._unread.append(line)
        else:
            super().read_other(line)

    def merged_title(self, text: str, kind: Kind | None, *, in_header: bool) -> str:
        """Successive titles add up, but one that names an action drops an earlier block's."""
        if len(self.blocks) > 1 and _says_whose_values(text):
            return super().merged_title(text, kind, in_header=in_header)
        return f"{self.blocks[-1].title} {text}"

    def next_title(self, text: str, kind: Kind | None, *, in_header: bool) -> str | None:
        """A header, or a title such as `Soft totals`, keeps the action of the block above."""
        if (in_header or kind) and not _says_whose_values(text):
            return f"{self.blocks[-1].title} {text}"
        return text

    def guesses(self, block: GridBlock) -> tuple[str, ...]:
        """`Double` names an action, but `Double deck` only seems to."""
        actions, rest = labels.actions_in(block.title), labels.without_actions(block.title)
        other_words = re.sub(r"(?i)\b(hard|soft|pairs?|hands?|totals?)\b|\W", "", rest)
        if len(actions) != 1 or not other_words:
            return ()
        return (
            f"it took {quote(block.title)} for values of {actions[0]} (to name them, make the "
            "title just an action such as Hit, or else Best)",
        )


def _says_whose_values(title: str) -> bool:
    return bool(labels.actions_in(title)) or labels.names_the_best(title)
