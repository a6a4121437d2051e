"""A workbook's sheets as rows of values. Formulas are never evaluated."""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from bjcalc.errors import InputError
from bjcalc.formats.files import require_size

_MAX_CELLS = 1_000_000


class Page(NamedTuple):
    name: str
    hidden: bool
    rows: list[list[object]]
    """A merged cell's value stands in all its places. A formula with none saved stands as text."""


def pages(data: bytes) -> list[Page]:
    try:
        archive = ZipFile(io.BytesIO(data))
        require_size(sum(part.file_size for part in archive.infolist()))
        parts = b"".join(archive.read(name) for name in archive.namelist() if "sheet" in name)
        merged = re.findall(rb'mergeCell\s+ref="([^"]+)"', parts)
        sizes = (CellRange(found.decode()).size for found in merged)
        _require_cells(sum(size["rows"] * size["columns"] for size in sizes))
        saved = load_workbook(io.BytesIO(data), data_only=True)
        typed = load_workbook(io.BytesIO(data)) if re.search(rb"<(\w+:)?f[ >]", parts) else saved
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(f"not a readable workbook ({error})") from None
    _require_cells(sum(sheet.max_row * sheet.max_column for sheet in saved.worksheets))
    return [
        Page(sheet.title, sheet.sheet_state != "visible", _rows(sheet, typed[sheet.title]))
        for sheet in saved.worksheets
    ]


def _require_cells(cells: int) -> None:
    if cells > _MAX_CELLS:
        raise InputError(f"over the limit of {_MAX_CELLS:,} cells")


def _rows(saved: Any, typed: Any) -> list[list[object]]:
    rows = [list(_values(row, typed)) for row in saved.iter_rows()]
    for merged in saved.merged_cells.ranges:
        for row, column in merged.cells:
            rows[row - 1][column - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return rows


def _values(row: Any, typed: Any) -> Iterator[object]:
    for cell in row:
        formula = typed.cell(cell.row, cell.column)
        if cell.value is None and cell.data_type == "n" and formula.data_type == "f":
            yield formula.value if isinstance(formula.value, str) else "=..."
        else:
            yield cell.value
