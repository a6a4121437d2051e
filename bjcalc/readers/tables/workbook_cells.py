"""A workbook's sheets as rows of values. Formulas are never evaluated."""

import io
import re
import warnings
from collections import defaultdict
from decimal import Decimal
from typing import Any, NamedTuple
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.worksheet.cell_range import CellRange

from bjcalc.errors import InputError
from bjcalc.readers.files import require_size

_MAX_CELLS = 1_000_000
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*\]')
"""The parts of a number format that do not shape the number: text, padding and colours."""


class Worksheet(NamedTuple):
    name: str
    hidden: bool
    rows: list[tuple[int, list[object]]]
    """The rows that hold a value, with their numbers.

    A merged cell's value fills its whole range. A formula with no saved value is its text.
    """


def read_worksheets(data: bytes, *, formatted: bool, most_bytes: int) -> list[Worksheet]:
    """`most_bytes` limits the workbook's size when it is unpacked."""
    try:
        archive = ZipFile(io.BytesIO(data))
        require_size(sum(part.file_size for part in archive.infolist()), most_bytes)
        sheets_xml = b"".join(archive.read(name) for name in archive.namelist() if "sheet" in name)
        merged_ranges = re.findall(rb'mergeCell\s+ref="([^"]+)"', sheets_xml)
        sizes = (CellRange(reference.decode()).size for reference in merged_ranges)
        _require_cells(sum(size["rows"] * size["columns"] for size in sizes))
        _require_cells(sheets_xml.count(b"<c ") + sheets_xml.count(b":c "))
        has_formulas = re.search(rb"<(\w+:)?f[ >]", sheets_xml)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are of what openpyxl would lose in saving it
            saved = load_workbook(io.BytesIO(data), data_only=True)
            typed = load_workbook(io.BytesIO(data)) if has_formulas else saved
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise InputError(f"not a readable workbook ({error})") from None
    return [
        Worksheet(
            sheet.title,
            sheet.sheet_state != "visible",
            _rows(sheet, typed[sheet.title], formatted=formatted),
        )
        for sheet in saved.worksheets
    ]


def _require_cells(cells: int) -> None:
    if cells > _MAX_CELLS:
        raise InputError(f"over the limit of {_MAX_CELLS:,} cells")


def _rows(saved: Any, typed: Any, *, formatted: bool) -> list[tuple[int, list[object]]]:
    """`saved` is the sheet with its formulas' results, and `typed` with the formulas themselves."""
    rows: dict[int, dict[int, object]] = defaultdict(dict)
    # `iter_rows` would make every cell up to the last one that has so much as a colour.
    for (row, column), cell in saved._cells.items():
        if (value := _value(cell, typed, formatted=formatted)) is not None:
            rows[row][column] = value
    for merged in saved.merged_cells.ranges:
        for row, column in merged.cells:
            rows[row][column] = rows[merged.min_row].get(merged.min_col)
    _require_cells(sum(max(values) for values in rows.values()))
    return [
        (row, [values.get(column + 1) for column in range(max(values))])
        for row, values in sorted(rows.items())
    ]


def _value(cell: Any, typed: Any, *, formatted: bool) -> object:
    if cell.value is None and cell.data_type == "n":
        formula = typed.cell(cell.row, cell.column)
        if formula.data_type == "f":
            return formula.value if isinstance(formula.value, str) else "=..."
    if formatted and type(cell.value) in (int, float):
        return _with_places(cell.value, cell.number_format)
    return cell.value


def _with_places(value: float, number_format: str) -> str:
    """0.04 under 0.000000 is 0.040000. Digits that the format hides are kept, and so are judged."""
    pattern = _LITERALS.sub("", number_format).split(";")[0]
    percent = "%" if "%" in pattern else ""
    number = Decimal(f"{value:.15g}").scaleb(2 if percent else 0)  # a spreadsheet keeps 15 digits
    decimals = re.search(r"\.([0#?]+)([Ee])?", pattern)
    if not decimals or (value % 1 == 0 and not percent):  # a whole number may be a label
        return f"{number}{percent}"
    is_scientific = bool(decimals[2])
    places_shown = len(decimals[1]) - (number.adjusted() if is_scientific else 0)
    places_stored = -int(number.as_tuple().exponent)
    return f"{number:.{max(places_shown, places_stored, 0)}f}{percent}"
