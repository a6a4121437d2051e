"""Telling what shape a source has, and so which way to its cells."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from bjcalc.errors import InputError, require_format
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import Labelled, Wanted, is_number
from bjcalc.readers.charts.layouts.cell_rows import record_cells, roles_of
from bjcalc.readers.charts.layouts.grids import grid_cells
from bjcalc.readers.charts.layouts.trees import tree_cells
from bjcalc.readers.charts.layouts.upcard_headers import is_header
from bjcalc.readers.charts.meanings.hand_labels import without_busts
from bjcalc.readers.files import ENCODING, File, is_file, name_of, read_bytes, suffix_of
from bjcalc.readers.tables.sheets import Sheet, sheet_of, sheets_in

CHART_FORMAT = 2
Source = File | Mapping[Any, Any] | Iterable[Mapping[str, Any]]
"""A file; a mapping, as JSON would give it; or rows as mappings."""

_EMBEDDED = re.compile(rb'(?s)<script type="application/json" id="chart">(.*?)</script>')
_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_HEAD = 200


def labelled_cells(
    source: Any, wanted: Wanted, notes: list[str], *, one_of_several: bool = False
) -> list[Labelled]:
    """`notes` gains whatever was assumed or passed over."""
    return without_busts(_all_cells(source, wanted, notes, one_of_several=one_of_several), notes)


def _all_cells(
    source: Any, wanted: Wanted, notes: list[str], *, one_of_several: bool
) -> list[Labelled]:
    if not is_file(source):
        return list(_in_tree(source, wanted, notes))
    suffix, data = suffix_of(source), read_bytes(source)
    if suffix == ".npy" or data.startswith(b"\x93NUMPY"):
        return list(_in_tree(_array(data), wanted, notes))
    if suffix == ".html" and not _EMBEDDED.search(data):
        raise InputError("of web pages, only bjcalc's own charts are read; save its table as CSV")
    if suffix in (".json", ".jsonl", ".html") or _JSON.match(data):
        return list(_in_tree(_json(data), wanted, notes))

    def heads(cells: list[str]) -> bool:
        return bool(cells and roles_of(cells, wanted)) or is_header(wanted.ranks, cells)

    stem = Path(name_of(source)).stem if one_of_several else ""
    sheets = sheets_in(suffix, data, heads, notes, formatted=wanted.values)
    cells: list[Labelled] = []
    for sheet in sheets:
        name_tells = len(sheets) > 1 or (wanted.values and labels.action(sheet.name))
        found = list(_in_sheet(sheet, sheet.name if name_tells else stem, wanted, notes))
        if not found and any(is_number(cell) for line in sheet.lines for cell in line.cells):
            notes += [f"the sheet {sheet.name!r} is not read"] if sheet.name else []
        cells += (c._replace(place=f"{sheet.name}, {c.place}") if sheet.name else c for c in found)
    return cells


def _in_sheet(sheet: Sheet, name: str, wanted: Wanted, notes: list[str]) -> Iterator[Labelled]:
    """A list of hands that follows a chart's grid is a remark on it, such as its exceptions."""
    for line in sheet.lines[:_HEAD]:
        if roles_of(line.cells, wanted):
            return record_cells(sheet, wanted, notes)
        if not wanted.values and is_header(wanted.ranks, line.cells):
            break
    return grid_cells(sheet, name, wanted, notes)


def _in_tree(tree: Any, wanted: Wanted, notes: list[str]) -> Iterator[Labelled]:
    if isinstance(tree, Mapping) and {"format", "chart"} <= tree.keys():
        require_format(tree, CHART_FORMAT)
        tree = tree["chart"]
    if not isinstance(tree, Mapping | np.ndarray | list):
        tree = list(tree) if isinstance(tree, Iterable) else []
    for branch in tree.values() if isinstance(tree, Mapping) else [tree]:
        if isinstance(branch, list) and branch and isinstance(branch[0], Mapping):
            yield from _in_sheet(sheet_of(branch), "", wanted, notes)
    cells, grid = tree_cells(tree, notes)
    yield from cells
    yield from grid_cells(grid, "", wanted, notes)


def _json(data: bytes) -> Any:
    """One document, or one on each line."""
    embedded = _EMBEDDED.search(data)
    text = (embedded[1] if embedded else data).decode(ENCODING)
    try:
        if re.match(r"\s*\{.*\}\s*\n\s*\{", text):
            return [json.loads(line, parse_float=str) for line in text.splitlines() if line.strip()]
        return json.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({error})") from None


def _array(data: bytes) -> Any:
    if re.search(rb"'descr':\s*'\|O", data[:200]):
        raise InputError("it holds pickled objects, which can run code; save numbers, or JSON")
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"not a readable NumPy array ({error})") from None
    return array if array.ndim > 2 and array.dtype.kind in "biuf" else array.tolist()
