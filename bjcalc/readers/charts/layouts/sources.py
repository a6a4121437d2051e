"""Telling whether a source is a table, JSON or an array, and reading its cells accordingly."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from bjcalc.errors import InputError, require_format
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import LabelledCell, Wanted, is_number
from bjcalc.readers.charts.layouts.cell_rows import columns_of, record_cells
from bjcalc.readers.charts.layouts.chart_grids import ChartGridScanner
from bjcalc.readers.charts.layouts.grids import grid_cells
from bjcalc.readers.charts.layouts.trees import tree_cells
from bjcalc.readers.charts.layouts.upcard_headers import is_header
from bjcalc.readers.charts.layouts.value_grids import ValueGridScanner
from bjcalc.readers.charts.meanings.hand_labels import without_busts
from bjcalc.readers.files import ENCODING, File, is_file, name_of, read_bytes, suffix_of
from bjcalc.readers.tables.json_tables import load_json, record_lists
from bjcalc.readers.tables.sheets import HEAD_LINES, Sheet, sheet_of, sheets_in

CHART_FORMAT = 2
Source = File | Mapping[Any, Any] | Iterable[Mapping[str, Any]]
"""A file; a mapping, as JSON would give it; or rows as mappings."""

_CHART_IN_PAGE = re.compile(rb'(?s)<script type="application/json" id="chart">(.*?)</script>')
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*[\[{\]])')


def labelled_cells(
    source: Any, wanted: Wanted, notes: list[str], *, one_of_several: bool = False
) -> list[LabelledCell]:
    """All the source's cells. Whatever is assumed or skipped is added to `notes`."""
    return without_busts(_all_cells(source, wanted, notes, one_of_several=one_of_several), notes)


def _all_cells(
    source: Any, wanted: Wanted, notes: list[str], *, one_of_several: bool
) -> list[LabelledCell]:
    if not is_file(source):
        return list(_in_tree(source, wanted, notes))
    suffix, data = suffix_of(source), read_bytes(source)
    if suffix == ".npy" or data.startswith(b"\x93NUMPY"):
        return list(_in_tree(_array(data), wanted, notes))
    if suffix == ".html" and not _CHART_IN_PAGE.search(data):
        raise InputError("of web pages, only bjcalc's own charts are read; save its table as CSV")
    if suffix in (".json", ".jsonl", ".html") or _JSON_START.match(data):
        return list(_in_tree(_json(data), wanted, notes))

    def is_any_header(cells: list[str]) -> bool:
        return bool(columns_of(cells, wanted)) or is_header(wanted.ranks, cells)

    sheets = sheets_in(suffix, data, is_any_header, notes, formatted=wanted.values)
    file_name = Path(name_of(source)).stem if one_of_several else ""
    return list(_in_sheets(sheets, file_name, wanted, notes))


def _in_sheets(
    sheets: list[Sheet], file_name: str, wanted: Wanted, notes: list[str]
) -> Iterator[LabelledCell]:
    for sheet in sheets:
        name_is_a_title = len(sheets) > 1 or (wanted.values and labels.action(sheet.name))
        cells = list(_in_sheet(sheet, sheet.name if name_is_a_title else file_name, wanted, notes))
        if not sheet.name:
            yield from cells
        elif cells:
            yield from (cell._replace(where=f"{sheet.name}, {cell.where}") for cell in cells)
        elif any(is_number(text) for line in sheet.lines for text in line.cells):
            notes.append(f"the sheet {sheet.name!r} is not read")


def _in_sheet(sheet: Sheet, name: str, wanted: Wanted, notes: list[str]) -> Iterator[LabelledCell]:
    """The first header decides. A list of hands below a chart's grid is only a remark on it."""
    for line in sheet.lines[:HEAD_LINES]:
        if columns_of(line.cells, wanted):
            return record_cells(sheet, wanted, notes)
        if not wanted.values and is_header(wanted.ranks, line.cells):
            break
    return _in_grids(sheet, name, wanted, notes)


def _in_grids(sheet: Sheet, name: str, wanted: Wanted, notes: list[str]) -> Iterator[LabelledCell]:
    scanner_type = ValueGridScanner if wanted.values else ChartGridScanner
    return grid_cells(scanner_type, sheet, name, wanted, notes)


def _in_tree(tree: Any, wanted: Wanted, notes: list[str]) -> Iterator[LabelledCell]:
    if isinstance(tree, Mapping) and {"format", "chart"} <= tree.keys():
        require_format(tree, CHART_FORMAT)
        tree = tree["chart"]
    if not isinstance(tree, Mapping | np.ndarray | list):
        tree = list(tree) if isinstance(tree, Iterable) else []
    for records in record_lists(tree):
        if isinstance(records[0], Mapping):
            yield from _in_sheet(sheet_of(records), "", wanted, notes)
    cells, grid = tree_cells(tree, notes)
    yield from cells
    yield from _in_grids(grid, "", wanted, notes)


def _json(data: bytes) -> Any:
    """One document, or one on each line."""
    embedded = _CHART_IN_PAGE.search(data)
    text = (embedded[1] if embedded else data).decode(ENCODING)
    has_object_on_each_line = re.match(r"\s*\{.*\}\s*\n\s*\{", text)
    if has_object_on_each_line:
        return [load_json(line, keep_digits=True) for line in text.splitlines() if line.strip()]
    return load_json(text, keep_digits=True)


def _array(data: bytes) -> Any:
    if re.search(rb"'descr':\s*'\|O", data[:200]):
        raise InputError("it holds pickled objects, which can run code; save numbers, or JSON")
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"not a readable NumPy array ({error})") from None
    return array if array.ndim > 2 and array.dtype.kind in "biuf" else array.tolist()
