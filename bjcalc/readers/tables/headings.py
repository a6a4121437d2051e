"""Which field a column's heading names. Each kind of table lists its fields in a `Headings`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache

from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.rules.rule_values import listed

ColumnNames = Mapping[str, str | Sequence[str]]
"""For any field, the table's columns that hold it: `{"player": "c1,c2"}`."""

MOST_COLUMNS = 64
MOST_HEADINGS_SHOWN = 30
_BOUND_OR_MARGIN = re.compile(r"[<>≤≥±]|\+/?-")
_FIRST_STEP = re.compile(r"(?i)(?!dealer|side|insur)[^.]*\w\.(?=[^\W\d])")
"""Of a path into nested JSON, unless it changes the sense of the rest, as in `dealer.cards`."""
_PROSE = frozenset(
    ("the", "that", "its", "is", "and", "on", "with", "has", "had", "\N{MIDDLE DOT}")
)
"""Words that show a line to be no header. The dot parts the rules above a printed chart."""
_NUMBER_OR_CARD = re.compile(r"\W*[\d.]+\W*|\W*\w\w?[♠♥♦♣].*")


@lru_cache(maxsize=5000)
def heading_key(heading: object) -> str:
    """The form in which headings are compared: `Dealer's Up-Card` is `dealersupcard`."""
    return re.sub(r"[\W_]", "", str(heading).lower())


class Headings:
    """The fields of one kind of table, each with a pattern for the keys of its headings."""

    def __init__(self, **patterns: str) -> None:
        self._patterns = {field: re.compile(pattern) for field, pattern in patterns.items()}
        self.named: dict[str, list[str]] = {}
        """The headings that the user gave for some fields. They replace those fields' patterns."""

    def __iter__(self) -> Iterator[str]:
        return iter(self._patterns)

    def with_columns(self, columns: ColumnNames | None) -> "Headings":
        fields = {heading_key(field): field for field in self}
        chosen = copy(self)
        chosen.named = {}
        for field, names in (columns or {}).items():
            if heading_key(field) not in fields:
                raise unknown("field", field, list(self))
            headings = names.split(",") if isinstance(names, str) else names
            chosen.named[fields[heading_key(field)]] = list(filter(None, headings))
        return chosen

    def field_of(self, heading: str) -> str:
        """The first field that the heading names, or "" if it names none.

        A path such as `data.player` that names none is tried without its first step.
        """
        key = heading_key(heading)
        for field, names in self.named.items():
            if key in map(heading_key, names):
                return field
        if _BOUND_OR_MARGIN.search(heading):  # `EV ±` is not the EV, and `TC <` is not the index
            return ""
        for field, pattern in self._patterns.items():
            if key and pattern.fullmatch(key):
                return "" if field in self.named else field
        step = _FIRST_STEP.match(heading[:200])
        return self.field_of(heading[step.end() : 200]) if step else ""

    def fields_of(self, header: Sequence[str]) -> list[str]:
        """The field of each column."""
        return [self.field_of(heading) for heading in header[:MOST_COLUMNS]]

    def require_named(self, header: Sequence[str]) -> None:
        """Refuse a header that lacks a column which the user named."""
        keys = set(map(heading_key, header))
        for name in (name for names in self.named.values() for name in names):
            if heading_key(name) not in keys:
                raise unknown("column", name, filter(None, header[:MOST_COLUMNS]))

    def lacking(self, header: Sequence[str], fields: Sequence[str], remark: str = "") -> InputError:
        """The refusal of a header that names no column for these fields."""
        self.require_named(header)
        found = listed(map(quote, filter(None, header[:MOST_HEADINGS_SHOWN])))
        flags = " ".join(column_option(field, ["NAME"]) for field in fields)
        return InputError(
            f"its headings are {found}, and none is known as the {listed(fields, 'or')}; "
            f"add {flags}, with a heading for NAME{remark}"
        )


def column_option(field: str, headings: Sequence[str]) -> str:
    """The option that names these columns. Spaces and marks, which a shell minds, become `_`."""
    names = (re.sub(r"[^\w.]+", "_", heading).strip("_") for heading in headings)
    return f"--column {field}={','.join(names)}"


def is_sentence(cells: Sequence[str]) -> bool:
    return not _PROSE.isdisjoint(cells)


def may_be_headings(cells: Sequence[str]) -> bool:
    """Whether a line could be a header: it is no sentence, and has no number or card in it."""
    return not is_sentence(cells) and not any(map(_NUMBER_OR_CARD.fullmatch, cells))


def likely_header(rows: Iterable[list[str]]) -> list[str]:
    """The header of a table whose headings are not known. Empty if the rows make no table.

    Most of a table's rows are as wide as its header, and do not begin as the header does.
    """
    rows = [cells for cells in rows if any(cells)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    for width, count in widths.most_common(1):
        header, *body = (cells for cells in rows if len(cells) == width)
        first_word = header[0].split()[:1]
        recurs = first_word and any(cells[0].split()[:1] == first_word for cells in body)
        if body and 2 * count > len(rows) and may_be_headings(header) and not recurs:
            return header
    return []
