"""Reading files of shoes, one line at a time."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from bjcalc.errors import InputError, quote
from bjcalc.formats import labels
from bjcalc.formats.files import File, naming, numbered, stream_text
from bjcalc.formats.sheets import find_header, trimmed, unbroken
from bjcalc.game.cards import RANKS

_COUNT = re.compile(r"\s*([0-9]{1,9})(\.0*|,0)?\s*")


def read_shoes(path: File) -> Iterator[tuple[int, list[int] | InputError]]:
    """Each line's number, with its ten counts or with why it has none.

    The header names the ranks in any order. J, Q and K add to the tens; other columns are ignored.
    """
    with naming(path):
        lines = unbroken(numbered(stream_text(path)))
        head = list(islice(lines, 50))
        if not (found := find_header([text for _, text in head], _is_header)):
            raise InputError("expected UTF-8 CSV with a header that names the ranks: A,2,...,9,10")
        start, header, split = found
        ranks = [(column, rank) for column, name in enumerate(header) if (rank := _rank(name))]
        for number, text in chain(head[start + 1 :], lines):
            if (cells := trimmed(written := split(text))) and cells != header:
                counts = _counts(cells + [""] * (len(written) - len(cells)), header, ranks)
                if not (text.startswith("#") and isinstance(counts, InputError)):  # a comment
                    yield number, counts


def _rank(name: str) -> int | None:
    return None if name.upper() == "TC" else labels.upcard(name)  # the true count, not a club


def _is_header(cells: list[str]) -> bool:
    ranks = [rank for rank in map(_rank, cells[:64]) if rank]
    return set(ranks) == set(RANKS) and len(ranks) in (10, 13) and ranks.count(10) in (1, 4)


def _counts(
    cells: list[str], header: list[str], ranks: list[tuple[int, int]]
) -> list[int] | InputError:
    if len(cells) < len(header) or any(cells[len(header) :]):
        return InputError(f"the row has {len(cells)} cells under {len(header)} headings")
    counts = [0] * len(RANKS)
    for column, rank in ranks:
        if not (count := _COUNT.fullmatch(cells[column])):
            return InputError(
                f"the count {quote(cells[column])} under {header[column]} is no whole number"
            )
        counts[rank - 1] += int(count[1])
    return counts
