"""Whole tables in memory, as lines of cells: from text, a workbook, or a list of mappings."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from bjcalc.errors import InputError
from bjcalc.readers.files import ENCODING, File, numbered, read_bytes, suffix_of
from bjcalc.readers.tables.separators import (
    IsHeader,
    split_at_spaces,
    splitter_by_cells,
    splitter_by_header,
    trimmed,
)

WORKBOOKS = (".xlsx", ".xlsm")
SAVE_THE_WORKBOOK = "open the workbook in a spreadsheet program, and save it"
MOST_COLUMNS = 64
HEAD_LINES = 200
"""How many of a sheet's lines are searched for its header."""
_MOST_LINES = 300_000
_MOST_LINES_WITHOUT_HEADER = 20_000
_ZIP_SIGNATURE = b"PK\3\4"
_TOTALS = re.compile(r"(?i)(grand |sub)?(totals?|sum|average|avg|mean):?")
_COMMENT = re.compile("#(?!N/A|[A-Z/0]+[!?])")


class Line(NamedTuple):
    number: int
    cells: list[str]
    """Stripped, and without empty ones at the end."""


class Sheet(NamedTuple):
    name: str
    """Its name in a workbook. A text file's is empty."""
    lines: list[Line]
    spaced: bool = False
    """Whether spaces separate its cells, so that an empty cell leaves no trace."""


def read_sheets(file: File, is_header: IsHeader, notes: list[str]) -> list[Sheet]:
    return sheets_in(suffix_of(file), read_bytes(file), is_header, notes)


def sheets_in(
    suffix: str, data: bytes, is_header: IsHeader, notes: list[str], *, formatted: bool = False
) -> list[Sheet]:
    """A workbook's visible sheets, or the one sheet of a text file.

    If `formatted`, a workbook's numbers have the decimals and percent signs of their formats.
    """
    if suffix not in WORKBOOKS and not data.startswith(_ZIP_SIGNATURE):
        return [_text_sheet(data.decode(ENCODING), is_header)]
    from bjcalc.readers.tables.workbook_cells import read_worksheets

    sheets = read_worksheets(data, formatted=formatted)
    notes += [f"the hidden sheet {sheet.name!r} is not read" for sheet in sheets if sheet.hidden]
    return [Sheet(sheet.name, lines_of(sheet.rows)) for sheet in sheets if not sheet.hidden]


def _text_sheet(text: str, is_header: IsHeader) -> Sheet:
    texts = text.splitlines()
    if len(texts) > _MOST_LINES:
        raise InputError(f"over the limit of {_MOST_LINES:,} lines")
    lines = list(numbered(texts))
    split = splitter_by_header(lines[:HEAD_LINES], is_header)
    if not split and len(lines) > _MOST_LINES_WITHOUT_HEADER:
        raise InputError(f"none of its first {HEAD_LINES} lines is a header that bjcalc knows")
    split = split or splitter_by_cells(lines[:HEAD_LINES])
    rows = ((number, cells) for number, _, cells in split(lines))
    return Sheet("", _tidied(rows), spaced=split is split_at_spaces)


def sheet_of(records: Iterable[Mapping[Any, Any]]) -> Sheet:
    """Mappings as lines numbered from 1, below a header of their keys."""
    rows = list(islice(records, _MOST_LINES + 1))
    if len(rows) > _MOST_LINES or not all(isinstance(row, Mapping) for row in rows):
        raise InputError(f"expected a file, or up to {_MOST_LINES:,} mappings, one for each row")
    keys = list(dict.fromkeys(key for row in rows for key in row))[:MOST_COLUMNS]
    table = [keys, *([_as_one_cell(row.get(key)) for key in keys] for row in rows)]
    return Sheet("", _tidied(enumerate(table)))


def _as_one_cell(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value


def lines_of(rows: Iterable[Iterable[object]]) -> list[Line]:
    return _tidied(enumerate(rows, 1))


def _tidied(rows: Iterable[tuple[int, Iterable[object]]]) -> list[Line]:
    """Numbered rows as lines, without the empty rows or the margin."""
    return without_margin([Line(number, cells) for number, row in rows if (cells := trimmed(row))])


def without_margin(lines: list[Line]) -> list[Line]:
    """Drop the empty columns on the left."""
    indents = (next(column for column, cell in enumerate(cells) if cell) for _, cells in lines)
    margin = min(indents, default=0)
    return [Line(number, cells[margin:]) for number, cells in lines]


def is_totals(cells: Iterable[object]) -> bool:
    """Whether a row sums up those above it."""
    first_filled = next(filter(None, cells), "")
    return bool(_TOTALS.fullmatch(str(first_filled)))


def is_comment(text: str) -> bool:
    """Whether it starts with `#`, and is not a spreadsheet's error such as `#N/A` or `#DIV/0!`."""
    return bool(_COMMENT.match(text))


def is_remark(cells: list[str]) -> bool:
    """Whether a line below a header is a comment, a title or a row of totals."""
    filled = [cell for cell in cells if cell]
    return len(filled) < 2 or is_comment(cells[0]) or is_totals(cells)
