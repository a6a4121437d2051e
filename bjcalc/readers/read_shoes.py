"""Reading files of shoes, one line at a time."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import RANKS
from bjcalc.game.shoe import MAX_CARDS
from bjcalc.readers.charts import labels
from bjcalc.readers.files import File, naming, numbered, stream_text
from bjcalc.readers.tables.sheets import find_header, trimmed, unbroken
from bjcalc.written import read_whole


class ShoeRow(NamedTuple):
    line: int
    others: list[tuple[str, str]]
    """The heading and the cell of each column that is no rank's."""
    counts: list[int] | InputError
    """Ten, or why it has none."""


def read_shoes(path: File) -> Iterator[ShoeRow]:
    """The header names the ranks in any order. J, Q and K add to the tens."""
    with naming(path):
        lines = unbroken(numbered(stream_text(path)))
        head = list(islice(lines, 50))
        if not (found := find_header([text for _, text in head], _is_header)):
            raise InputError("expected UTF-8 CSV with a header that names the ranks: A,2,...,9,10")
        start, header, split = found
        ranks = [(column, rank) for column, name in enumerate(header) if (rank := _rank(name))]
        others = [(column, name) for column, name in enumerate(header) if not _rank(name)]
        for number, text in chain(head[start + 1 :], lines):
            if (cells := trimmed(written := split(text))) and cells != header:
                counts = _counts(cells + [""] * (len(written) - len(cells)), header, ranks)
                if not (text.startswith("#") and isinstance(counts, InputError)):  # a comment
                    cells += [""] * len(header)
                    yield ShoeRow(number, [(name, cells[at]) for at, name in others], counts)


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
    in_decimals = all(re.search(r"[.,]0+$", cells[column]) for column, _ in ranks)  # as in 32.000
    for column, rank in ranks:
        name, text = f"the count under {header[column]}", cells[column]
        try:
            count = read_whole(name, re.sub(r"[.,]0+$", "", text) if in_decimals else text)
        except InputError as error:
            return error
        if not 0 <= count <= MAX_CARDS:
            return InputError(f"{name} runs from 0 to {MAX_CARDS:,}, unlike {quote(text)}")
        counts[rank - 1] += count
    return counts
