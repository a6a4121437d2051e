"""Telling whether a source is a table, JSON or an array, and reading its cells accordingly."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from bjcalc.errors import AmbiguousError, InputError, quote, require_format
from bjcalc.game.cards import UPCARDS, card_name
from bjcalc.game.rules.rule_values import listed
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.charts.labelled import LabelledCell, Wanted, is_number
from bjcalc.readers.charts.layouts.cell_rows import columns_of, header_refusal, record_cells
from bjcalc.readers.charts.layouts.chart_grids import ChartGridScanner
from bjcalc.readers.charts.layouts.grids import grid_cells
from bjcalc.readers.charts.layouts.trees import tree_cells
from bjcalc.readers.charts.layouts.upcard_headers import is_header, upcards_in, upcards_of_grid
from bjcalc.readers.charts.layouts.value_grids import ValueGridScanner
from bjcalc.readers.charts.meanings.hand_labels import without_busts
from bjcalc.readers.files import ENCODING, File, is_file, name_of, read_bytes, suffix_of
from bjcalc.readers.tables.json_tables import is_json_lines, load_json, record_lists
from bjcalc.readers.tables.sheets import (
    HEAD_LINES,
    Sheet,
    header_of_longest,
    refuse_sheet,
    sheet_advice,
    sheet_of,
    sheets_in,
)

CHART_FORMAT = 2
Source = File | Mapping[Any, Any] | Iterable[Mapping[str, Any]]
"""A file; a mapping, as JSON would give it; or rows as mappings."""

_MOSTLY = 0.8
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
        return _in_tree(source, wanted, notes)
    suffix, data = suffix_of(source), read_bytes(source)
    if suffix == ".npy" or data.startswith(b"\x93NUMPY"):
        return _in_tree(_array(data), wanted, notes)
    if suffix == ".html" and not _CHART_IN_PAGE.search(data):
        raise InputError("of web pages, only bjcalc's own charts are read; save its table as CSV")
    if suffix in (".json", ".jsonl", ".html") or _JSON_START.match(data):
        return _in_tree(_json(data), wanted, notes)

    def is_any_header(cells: list[str]) -> bool:
        has_some_upcards = wanted.values and upcards_in(cells)
        return bool(columns_of(cells, wanted) or is_header(wanted.ranks, cells) or has_some_upcards)

    sheets = sheets_in(suffix, data, is_any_header, notes, wanted.sheet, formatted=wanted.values)
    file_name = Path(name_of(source)).stem if one_of_several else ""
    cells = _in_sheets(sheets, file_name, wanted, notes)
    if not cells:
        _refuse_headings(sheets, wanted)
    return cells


def _in_sheets(
    sheets: list[Sheet], file_name: str, wanted: Wanted, notes: list[str]
) -> list[LabelledCell]:
    tables = []
    for sheet in sheets:
        name_is_a_title = len(sheets) > 1 or (wanted.values and labels.action(sheet.name))
        title = sheet.name if name_is_a_title else file_name
        try:
            cells = list(_in_sheet(sheet, title, wanted, notes))
        except InputError as error:
            if len(sheets) == 1:
                raise
            other = next(other for other in sheets if other is not sheet)
            raise type(error)(f"{sheet.name}, {error}{sheet_advice(sheets, other)}") from None
        if cells:
            tables.append((sheet, cells))
        elif sheet.name and any(is_number(text) for line in sheet.lines for text in line.cells):
            notes.append(f"the sheet {sheet.name!r} is not read")
    for (first, cells), (second, others) in combinations(tables, 2):
        if _are_rivals(cells, others):
            raise AmbiguousError(
                f"{quote(first.name)} and {quote(second.name)} differ on the same hands"
                + sheet_advice(sheets, first)
            )
    return [
        cell._replace(where=f"{sheet.name}, {cell.where}") if sheet.name else cell
        for sheet, cells in tables
        for cell in cells
    ]


def _are_rivals(*tables: list[LabelledCell]) -> bool:
    """Whether two sheets are versions of one table, and not its parts.

    Bare totals may be hard on one sheet and soft on the other, so those must match more fully.
    """
    first, second = (
        {(cell.kind, cell.hand, cell.up, cell.action): cell.text for cell in cells}
        for cells in tables
    )
    shared = first.keys() & second.keys()
    differ = any(first[key] != second[key] for key in shared)
    smaller, larger = sorted((len(first), len(second)))
    names_kinds = any(kind or _names_its_kind(hand) for kind, hand, _, _ in shared)
    return differ and len(shared) > _MOSTLY * (smaller if names_kinds else larger)


def _names_its_kind(hand: str) -> bool:
    label = row_labels.label(hand)
    return bool(label and label.kind)


def _refuse_headings(sheets: list[Sheet], wanted: Wanted) -> None:
    """Where no cell was found, say what the header lacks, if there is a header."""
    header = header_of_longest(sheets)
    if header and (refusal := header_refusal(header, wanted)):
        longest = max(sheets, key=lambda sheet: len(sheet.lines))
        raise InputError(f"{refusal}{sheet_advice(sheets, longest) if longest.name else ''}")
    if wanted.headings.named and not header:
        raise InputError(
            "--column is for a table with a header, and a row for each hand and upcard"
        )


def _in_sheet(sheet: Sheet, name: str, wanted: Wanted, notes: list[str]) -> Iterator[LabelledCell]:
    """The first header decides. A list of hands below a chart's grid is only a remark on it."""
    for line in sheet.lines[:HEAD_LINES]:
        if columns_of(line.cells, wanted):
            return record_cells(sheet, wanted, notes)
        if not wanted.values and is_header(wanted.ranks, line.cells):
            break
    return iter(()) if wanted.headings.named else _in_grids(sheet, name, wanted, notes)


def _in_grids(sheet: Sheet, name: str, wanted: Wanted, notes: list[str]) -> Iterator[LabelledCell]:
    """A chart needs every upcard, but a table of values may leave some out."""
    if not wanted.values:
        return grid_cells(ChartGridScanner, sheet, name, wanted, notes)
    if not (ranks := upcards_of_grid(sheet.lines)).issuperset(wanted.ranks):
        left_out = (card_name(up) for up in UPCARDS if up not in ranks)
        notes.append(f"it leaves out the upcards {listed(left_out)}")
        wanted = wanted._replace(ranks=ranks)
    return grid_cells(ValueGridScanner, sheet, name, wanted, notes)


def _in_tree(tree: Any, wanted: Wanted, notes: list[str]) -> list[LabelledCell]:
    refuse_sheet(wanted.sheet)
    if isinstance(tree, Mapping) and {"format", "chart"} <= tree.keys():
        require_format(tree, CHART_FORMAT)
        tree = tree["chart"]
    if not isinstance(tree, Mapping | np.ndarray | list):
        tree = list(tree) if isinstance(tree, Iterable) else []
    sheets = [sheet_of(rows) for rows in record_lists(tree) if isinstance(rows[0], Mapping)]
    cells = [cell for sheet in sheets for cell in _in_sheet(sheet, "", wanted, notes)]
    if not wanted.headings.named:
        leaves, grid = tree_cells(tree, notes)
        cells += [*leaves, *_in_grids(grid, "", wanted, notes)]
    if not cells:
        _refuse_headings(sheets, wanted)
    return cells


def _json(data: bytes) -> Any:
    """One document, or one on each line."""
    embedded = _CHART_IN_PAGE.search(data)
    text = (embedded[1] if embedded else data).decode(ENCODING)
    if is_json_lines((lines := text.splitlines())[:HEAD_LINES]):
        return [load_json(line, keep_digits=True) for line in lines if line.strip()]
    return load_json(text, keep_digits=True)


def _array(data: bytes) -> Any:
    if re.search(rb"'descr':\s*'\|O", data[:200]):
        raise InputError("it holds pickled objects, which can run code; save numbers, or JSON")
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(f"not a readable NumPy array ({error})") from None
    return array if array.ndim > 2 and array.dtype.kind in "biuf" else array.tolist()
