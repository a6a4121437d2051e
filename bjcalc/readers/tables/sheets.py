"""Tables as people save them: delimited text, Markdown and workbooks, as rows of cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from bjcalc.errors import InputError
from bjcalc.readers.files import ENCODING, File, numbered, read_bytes, suffix_of

WORKBOOKS = (".xlsx", ".xlsm")
UNSAVED = "open the workbook in a spreadsheet program, and save it"
_HEAD, _MOST_LINES, _MOST_UNHEADED = 200, 300_000, 20_000
_BREAKS_IN_A_CELL = 10
_WORD = re.compile(r'"[^"]*"|\S+(?: cards\b\)?)?')
"""Spaces part cells, but for those in quotes and that of `3 cards`."""
_OPEN_QUOTE = re.compile(r'(?:^|[,;\t]) *"(?:[^"]|"")*$')
_TOTALS = re.compile(r"(?i)(grand |sub)?(totals?|sum|average|avg|mean):?")

IsHeader = Callable[[list[str]], bool]


class Line(NamedTuple):
    number: int
    cells: list[str]
    """Stripped, and without empty ones at the end."""


class Sheet(NamedTuple):
    name: str
    """A workbook's name for it, or nothing for a text file."""
    lines: list[Line]
    spaced: bool = False
    """Whether spaces part its cells, so that an empty cell leaves no trace."""


class Header(NamedTuple):
    position: int
    cells: list[str]
    split: Callable[[str], list[str]]
    """The way of cutting lines that found it."""


def read_sheets(file: File, is_header: IsHeader, notes: list[str]) -> list[Sheet]:
    return sheets_in(suffix_of(file), read_bytes(file), is_header, notes)


def sheets_in(
    suffix: str, data: bytes, is_header: IsHeader, notes: list[str], *, formatted: bool = False
) -> list[Sheet]:
    """Text is cut at whichever separator makes a line pass `is_header`, or else the most cells.

    If `formatted`, a workbook's numbers come with the places and percent signs of their formats.
    """
    if suffix in WORKBOOKS or data.startswith(b"PK\3\4"):
        from bjcalc.readers.tables.workbook_cells import pages

        found = pages(data, formatted=formatted)
        notes += [f"the hidden sheet {page.name!r} is not read" for page in found if page.hidden]
        return [Sheet(page.name, lines_of(page.rows)) for page in found if not page.hidden]
    texts = data.decode(ENCODING).splitlines()
    if len(texts) > _MOST_LINES:
        raise InputError(f"over the limit of {_MOST_LINES:,} lines")
    whole = list(unbroken(numbered(texts)))
    head = [text for _, text in whole[:_HEAD]]
    if header := find_header(head, is_header):
        split = header.split
    elif len(whole) > _MOST_UNHEADED:
        raise InputError(f"none of its first {_HEAD} lines is a header that bjcalc knows")
    else:
        split = max(_SPLITTERS, key=lambda split: sum(len(split(text)) for text in head))
    return [Sheet("", _tidied((n, split(text)) for n, text in whole), split is _spaced)]


def find_header(texts: list[str], is_header: IsHeader) -> Header | None:
    """The first line that passes `is_header` when cut at some separator."""
    for position, text in enumerate(texts):
        for split in _SPLITTERS:
            if is_header(cells := trimmed(split(text))):
                return Header(position, cells, split)
    return None


def unbroken(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Lines that a break within a quoted cell has parted, as one."""
    waiting: list[tuple[int, str]] = []
    while line := (waiting.pop(0) if waiting else next(lines, None)):
        number, text = line
        if text.count('"') % 2 and _OPEN_QUOTE.search(text):
            waiting += islice(lines, _BREAKS_IN_A_CELL - len(waiting))
            closing = (n for n, (_, more) in enumerate(waiting, 1) if more.count('"') % 2)
            joined = next(closing, 0)
            text = " ".join([text, *(more for _, more in waiting[:joined])])
            del waiting[:joined]
        yield number, text


def is_totals(cells: Iterable[object]) -> bool:
    """Whether a row sums up those above it."""
    return bool(_TOTALS.fullmatch(str(next(filter(None, cells), ""))))


def trimmed(cells: Iterable[object]) -> list[str]:
    texts = ["" if cell is None else " ".join(str(cell).split()) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def lines_of(rows: Iterable[Iterable[object]]) -> list[Line]:
    return _tidied(enumerate(rows, 1))


def sheet_of(records: Iterable[Mapping[Any, Any]]) -> Sheet:
    """Mappings as lines numbered from 1, below a header of their keys."""
    rows = list(islice(records, _MOST_LINES + 1))
    if len(rows) > _MOST_LINES or not all(isinstance(row, Mapping) for row in rows):
        raise InputError(f"expected a file, or up to {_MOST_LINES:,} mappings, one for each row")
    keys = list(dict.fromkeys(key for row in rows for key in row))[:64]
    table = [keys, *([_flat(row.get(key)) for key in keys] for row in rows)]
    return Sheet("", _tidied(enumerate(table)))


def _flat(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value


def _delimited(delimiter: str) -> Callable[[str], list[str]]:
    def split(text: str) -> list[str]:
        try:
            return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error as error:
            raise InputError(f"not readable as CSV ({error})") from None

    return split


def _markdown(text: str) -> list[str]:
    ruled = re.fullmatch(r"[\s|:+=-]*", text)
    return [] if ruled else _delimited("|")(re.sub(r"\*\*|`", "", text).strip().removeprefix("|"))


def _spaced(text: str) -> list[str]:
    return [cell.strip('"') for cell in _WORD.findall(re.sub(r",\s+", ",", text))]


_SPLITTERS = (_delimited("\t"), _delimited(";"), _markdown, _delimited(","), _spaced)


def _tidied(rows: Iterable[tuple[int, Iterable[object]]]) -> list[Line]:
    """Without the empty rows, and the empty columns on the left."""
    return without_margin([Line(number, cells) for number, row in rows if (cells := trimmed(row))])


def without_margin(lines: list[Line]) -> list[Line]:
    margin = min((list(map(bool, line.cells)).index(True) for line in lines), default=0)
    return [Line(number, cells[margin:]) for number, cells in lines]
