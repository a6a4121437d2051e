"""Reading files of shoes, one line at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import RANKS
from bjcalc.game.shoe import MAX_CARDS
from bjcalc.readers.charts import labels
from bjcalc.readers.files import File, naming, numbered, stream_text
from bjcalc.readers.tables.separators import header_and_rows, trimmed
from bjcalc.readers.tables.sheets import MOST_COLUMNS, is_comment
from bjcalc.written import read_whole

_ZERO_DECIMALS = re.compile(r"[.,]0+$")


class ShoeRow(NamedTuple):
    line: int
    others: list[tuple[str, str]]
    """The heading and the cell of each column that is not a rank's count."""
    counts: list[int] | InputError
    """The ten counts, aces first, or why they cannot be read."""


def read_shoes(path: File) -> Iterator[ShoeRow]:
    """The header names the ranks in any order. J, Q and K add to the tens."""
    with naming(path):
        if not (table := header_and_rows(numbered(stream_text(path)), _is_header)):
            raise InputError("expected UTF-8 CSV with a header that names the ranks: A,2,...,9,10")
        header, rows = trimmed(table[0]), table[1]
        ranks = [(column, rank) for column, name in enumerate(header) if (rank := _rank(name))]
        others = [(column, name) for column, name in enumerate(header) if not _rank(name)]
        for number, text, untrimmed in rows:
            cells = trimmed(untrimmed)
            if not cells or cells == header:
                continue
            counts = _counts(_padded(cells, len(untrimmed)), header, ranks)
            if is_comment(text) and isinstance(counts, InputError):  # an id may start with #
                continue
            cells = _padded(cells, len(header))
            yield ShoeRow(number, [(name, cells[column]) for column, name in others], counts)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _rank(heading: str) -> int | None:
    is_true_count = heading.upper() == "TC"  # and not the ten of clubs
    return None if is_true_count else labels.upcard(heading)


def _is_header(cells: list[str]) -> bool:
    """Whether it names each rank once, with the tens as one column or as four."""
    ranks = [rank for rank in map(_rank, cells[:MOST_COLUMNS]) if rank]
    return set(ranks) == set(RANKS) and len(ranks) in (10, 13) and ranks.count(10) in (1, 4)


def _counts(
    cells: list[str], header: list[str], ranks: list[tuple[int, int]]
) -> list[int] | InputError:
    if len(cells) < len(header) or any(cells[len(header) :]):
        return InputError(f"the row has {len(cells)} cells under {len(header)} headings")
    counts = [0] * len(RANKS)
    in_decimals = all(_ZERO_DECIMALS.search(cells[column]) for column, _ in ranks)  # as in 32.000
    for column, rank in ranks:
        name, text = f"the count under {header[column]}", cells[column]
        try:
            count = read_whole(name, _ZERO_DECIMALS.sub("", text) if in_decimals else text)
        except InputError as error:
            return error
        if not 0 <= count <= MAX_CARDS:
            return InputError(f"{name} runs from 0 to {MAX_CARDS:,}, unlike {quote(text)}")
        counts[rank - 1] += count
    return counts
