"""Tables as people save them: delimited text, Markdown and workbooks, as rows of cells."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from bjcalc.errors import InputError
from bjcalc.formats.files import FileName, read_bytes, read_text, require_line, require_size

_MAX_CELLS = 2_000_000
_WORD = re.compile(r'"[^"]*"|\S+(?: cards\b\)?)?')
"""Spaces part cells, but for those in quotes and that of `3 cards`."""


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


def read_sheets(path: FileName, is_header: Callable[[list[str]], bool]) -> list[Sheet]:
    """Text is cut at whichever separator makes a line pass `is_header`, or else the most cells."""
    if Path(path).suffix.lower() in (".xlsx", ".xlsm"):
        return _workbook(read_bytes(path))
    texts = read_text(path).splitlines()
    for number, text in enumerate(texts, 1):
        require_line(number, text)
    head = texts[:200]
    if found := find_header(head, is_header):
        split = found.split
    else:
        split = max(_SPLITTERS, key=lambda split: sum(len(split(text)) for text in head))
    return [Sheet("", _lines(map(split, texts)), split is _spaced)]


def find_header(texts: list[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    """The first line that passes `is_header` when cut at some separator."""
    for position, text in enumerate(texts):
        for split in _SPLITTERS:
            if is_header(cells := trimmed(split(text))):
                return Header(position, cells, split)
    return None


def trimmed(cells: Iterable[object]) -> list[str]:
    texts = ["" if cell is None else " ".join(str(cell).split()) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _delimited(delimiter: str) -> Callable[[str], list[str]]:
    return lambda text: next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])


def _markdown(text: str) -> list[str]:
    ruled = re.fullmatch(r"[\s|:+=-]*", text)
    return [] if ruled else _delimited("|")(re.sub(r"\*\*|`", "", text).strip().removeprefix("|"))


def _spaced(text: str) -> list[str]:
    return [cell.strip('"') for cell in _WORD.findall(re.sub(r",\s+", ",", text))]


_SPLITTERS = (_delimited("\t"), _delimited(";"), _markdown, _delimited(","), _spaced)


def _lines(rows: Iterable[Iterable[object]]) -> list[Line]:
    """Without the empty rows, and the empty columns on the left."""
    lines = [Line(n, cells) for n, cells in enumerate(map(trimmed, rows), 1) if cells]
    margin = min((list(map(bool, line.cells)).index(True) for line in lines), default=0)
    return [Line(number, cells[margin:]) for number, cells in lines]


def _workbook(data: bytes) -> list[Sheet]:
    """Formulas are never evaluated: a cell gives the value that was saved with it."""
    from zipfile import ZipFile

    from openpyxl import load_workbook

    try:
        require_size(sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()))
        sheets, cells = [], 0
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = []
            for row in sheet.values:
                if (cells := cells + len(row) + 1) > _MAX_CELLS:
                    raise InputError(f"over the limit of {_MAX_CELLS:,} cells")
                rows.append(row)
            sheets.append(Sheet(sheet.title, _lines(rows)))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(f"not a readable workbook ({error})") from None
    return sheets
