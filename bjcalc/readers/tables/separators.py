"""Cutting text into cells, at whichever separator gives it a header."""

import csv
import heapq
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, repeat

from bjcalc.errors import InputError
from bjcalc.readers.tables.headings import likely_header

TextLine = tuple[int, str]
"""A line's number and text."""
TextRow = tuple[int, str, list[str]]
"""The number and text of a row's first line, and the row's cells."""
Splitter = Callable[[Iterable[TextLine]], Iterator[TextRow]]
IsHeader = Callable[[list[str]], bool]

HEADER_WITHIN = 50
"""How many lines of a streamed file are searched for its header."""
_MOST_LINES_IN_A_ROW = 11
_SPACED_CELL = re.compile(r'"[^"]*"|\S+(?: cards\b\)?)?')
"""Spaces separate cells, except inside quotes and in `3 cards`."""


def header_and_rows(
    lines: Iterator[TextLine], is_header: IsHeader
) -> tuple[list[str], Iterator[TextRow]] | None:
    """A table's header, and a stream of the rows below it. None if it has no header."""
    head = list(islice(lines, HEADER_WITHIN))
    if not (split := splitter_by_header(head, is_header)):
        return None
    rows = split(chain(head, lines))
    return next(((cells, rows) for _, _, cells in rows if is_header(trimmed(cells))), None)


def splitter_by_header(head: Sequence[TextLine], is_header: IsHeader) -> Splitter | None:
    """The splitter under which a header comes soonest."""
    trials = [zip(split(head), repeat(split)) for split in _SPLITTERS]
    in_line_order = heapq.merge(*trials, key=lambda trial: trial[0][0])
    return next(
        (split for (_, _, cells), split in in_line_order if is_header(trimmed(cells))), None
    )


def splitter_by_cells(head: Sequence[TextLine]) -> Splitter:
    """The first splitter that makes a table of the lines, or else that with the most cells."""
    for split in _SPLITTERS:
        if likely_header(trimmed(cells) for _, _, cells in split(head)):
            return split
    return max(_SPLITTERS, key=lambda split: sum(len(cells) for _, _, cells in split(head)))


def trimmed(cells: Iterable[object]) -> list[str]:
    """The cells as text with single spaces, without the empty ones at the end."""
    texts = ["" if cell is None else " ".join(str(cell).split()) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def split_at_spaces(lines: Iterable[TextLine]) -> Iterator[TextRow]:
    for number, text in lines:
        cells = _SPACED_CELL.findall(re.sub(r",\s+", ",", text))
        yield number, text, [cell.strip('"') for cell in cells]


def _split_at(
    delimiter: str, lines: Iterable[TextLine], unmarked: Callable[[str], str] = str
) -> Iterator[TextRow]:
    """CSV's rows. `unmarked` takes any markup off a line first."""
    row_lines: list[TextLine] = []

    def texts() -> Iterator[str]:
        for line in lines:
            row_lines.append(line)
            yield unmarked(line[1]) + "\n"
            if len(row_lines) > _MOST_LINES_IN_A_ROW:
                yield '"\n'  # close the quote, so that the row ends

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            number, text = row_lines[0]
            if len(row_lines) == 1:
                yield number, text, cells
            elif _has_stray_quote(row_lines):  # which must not swallow the rows below it
                for line in row_lines:
                    yield from _split_at(delimiter, [line], unmarked)
            else:
                yield number, text, [cell.replace("\n", " ") for cell in cells]
            row_lines.clear()
    except csv.Error as error:
        raise InputError(f"not readable as CSV ({error})") from None


def _has_stray_quote(row_lines: list[TextLine]) -> bool:
    quotes = sum(text.count('"') for _, text in row_lines)
    return quotes % 2 == 1 or len(row_lines) > _MOST_LINES_IN_A_ROW


def _without_markdown(text: str) -> str:
    is_ruled_line = re.fullmatch(r"[\s|:+=-]*", text)
    return "" if is_ruled_line else re.sub(r"\*\*|`", "", text).strip().removeprefix("|")


_SPLITTERS: tuple[Splitter, ...] = (
    partial(_split_at, "\t"),
    partial(_split_at, ";"),
    partial(_split_at, "|", unmarked=_without_markdown),
    partial(_split_at, ","),
    split_at_spaces,
)
