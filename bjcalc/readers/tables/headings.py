"""Which field a column's heading names. Each kind of table lists its fields in a `Headings`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from bjcalc.readers.tables.sheets import MOST_COLUMNS

_BOUND_OR_MARGIN = re.compile(r"[<>≤≥±]|\+/?-")


@lru_cache(maxsize=5000)
def heading_key(heading: object) -> str:
    """The form in which headings are compared: `Dealer's Up-Card` is `dealersupcard`."""
    return re.sub(r"[\W_]", "", str(heading).lower())


class Headings:
    """The fields of one kind of table, each with a pattern for the keys of its headings."""

    def __init__(self, **patterns: str) -> None:
        self._patterns = {field: re.compile(pattern) for field, pattern in patterns.items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self._patterns)

    def names(self, field: str, key: str) -> bool:
        """Whether a heading with this key may name the field."""
        return bool(self._patterns[field].fullmatch(key))

    def keys_for(self, field: str, keys: Iterable[str]) -> list[str]:
        return [key for key in keys if self.names(field, key)]

    def field_of(self, heading: str) -> str:
        """The first field that the heading names, or "" if it names none."""
        if _BOUND_OR_MARGIN.search(heading):  # `EV ±` is not the EV, and `TC <` is not the index
            return ""
        key = heading_key(heading)
        return next((field for field in self if self.names(field, key)), "")

    def fields_of(self, header: Sequence[str]) -> list[str]:
        """The field of each column."""
        return [self.field_of(heading) for heading in header[:MOST_COLUMNS]]
