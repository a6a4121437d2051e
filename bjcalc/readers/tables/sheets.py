"""Whole tables in memory, as lines of cells: from text, a workbook, or a list of mappings."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.rules.rule_values import listed
from bjcalc.readers.files import ENCODING, MAX_BYTES, File, numbered, read_bytes, suffix_of
from bjcalc.readers.tables.headings import MOST_COLUMNS, likely_header
from bjcalc.readers.tables.json_tables import flattened
from bjcalc.readers.tables.separators import (
    IsHeader,
    split_at_spaces,
    splitter_by_cells,
    splitter_by_header,
    trimmed,
)

WORKBOOKS = (".xlsx", ".xlsm")
SAVE_THE_WORKBOOK = "open the workbook in a spreadsheet program, and save it"
EMPTY = frozenset(("", "NA", "N/A", "n/a", "<NA>", "NULL", "null"))
"""The ways that programs write an empty cell."""
HEAD_LINES = 200
"""How many of a sheet's lines are searched for its header."""
_MOST_LINES = 300_000
_MOST_LINES_WITHOUT_HEADER = 20_000
_LARGEST_UNPACKED = 100_000_000
"""For a workbook of rounds or shoes, which may be far longer than a chart."""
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


def read_sheets(
    file: File, is_header: IsHeader, notes: list[str], sheet: str | None
) -> list[Sheet]:
    suffix, data = suffix_of(file), read_bytes(file)
    return sheets_in(suffix, data, is_header, notes, sheet, most_bytes=_LARGEST_UNPACKED)


def sheets_in(
    suffix: str,
    data: bytes,
    is_header: IsHeader,
    notes: list[str],
    sheet: str | None,
    *,
    formatted: bool = False,
    most_bytes: int = MAX_BYTES,
) -> list[Sheet]:
    """The sheets that `sheet` names, or else a workbook's visible ones. A text file is one sheet.

    If `formatted`, a workbook's numbers have the decimals and percent signs of their formats.
    """
    if not is_workbook(suffix, data):
        refuse_sheet(sheet)
        return [_text_sheet(data.decode(ENCODING), is_header)]
    from bjcalc.readers.tables.workbook_cells import read_worksheets

    sheets = read_worksheets(data, formatted=formatted, most_bytes=most_bytes)
    if sheet:
        names = _chosen(sheet, [each.name for each in sheets])
    else:
        names = [each.name for each in sheets if not each.hidden]
        notes += [f"the hidden sheet {each.name!r} is not read" for each in sheets if each.hidden]
    return [Sheet(each.name, _tidied(each.rows)) for each in sheets if each.name in names]


def is_workbook(suffix: str, data: bytes) -> bool:
    return suffix in WORKBOOKS or data.startswith(_ZIP_SIGNATURE)


def refuse_sheet(sheet: str | None) -> None:
    """For a source that is no workbook."""
    if sheet:
        raise InputError(f"it is no workbook, so it has no sheet {quote(sheet)}; leave out --sheet")


def _chosen(choice: str, names: list[str]) -> list[str]:
    """The names in `Final` or `Hard,Soft,Pairs`, as the workbook spells them."""
    name_of = {name.strip().lower(): name for name in names}
    parts = [choice] if choice.strip().lower() in name_of else choice.split(",")
    for part in parts:
        if part.strip().lower() not in name_of:
            raise unknown("sheet", part, names)
    return [name_of[part.strip().lower()] for part in parts]


def sheet_advice(sheets: Sequence[Sheet], example: Sheet) -> str:
    """The end of a refusal that choosing among several sheets may settle."""
    if len(sheets) < 2:
        return ""
    names = listed(quote(sheet.name) for sheet in sheets)
    return f'. Its sheets are {names}; to read only one, add --sheet "{example.name}" or the like'


def header_of_longest(sheets: Iterable[Sheet]) -> list[str]:
    """The likely header of the longest table, where no header is known. Empty if there is none."""
    longest_first = sorted(sheets, key=lambda sheet: len(sheet.lines), reverse=True)
    heads = ([cells for _, cells in sheet.lines[:HEAD_LINES]] for sheet in longest_first)
    return next(filter(None, map(likely_header, heads)), [])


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
    rows = list(map(flattened, rows))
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
