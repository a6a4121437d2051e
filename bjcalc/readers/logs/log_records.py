"""A log as records of named fields, whether it is JSON, CSV, a workbook or in memory."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, is_dataclass
from functools import partial
from itertools import chain, dropwhile, islice, zip_longest
from typing import Any

from bjcalc.errors import InputError, quote
from bjcalc.readers.files import File, is_file, numbered, require_size, stream_text, suffix_of
from bjcalc.readers.logs.log_headings import header_refusal, is_header
from bjcalc.readers.tables.headings import Headings, likely_header
from bjcalc.readers.tables.json_tables import flattened, is_json_lines, load_json, record_lists
from bjcalc.readers.tables.separators import (
    HEADER_WITHIN,
    TextLine,
    header_and_rows,
    splitter_by_cells,
    trimmed,
)
from bjcalc.readers.tables.sheets import (
    EMPTY,
    WORKBOOKS,
    Sheet,
    header_of_longest,
    is_comment,
    is_totals,
    read_sheets,
    refuse_sheet,
    sheet_advice,
)

Log = File | Iterable[Any]
"""A file, or rounds as mappings or `Deal`s."""
Record = Mapping[Any, Any]
Records = Iterator[tuple[int, Record | InputError]]
"""Each with its line or, in an array, its position from 1."""

_LARGEST_ARRAY = 100_000_000
_JSON_START = re.compile(r"\s*(\[\s*(\{|$)|\{)")


def read_records(log: Any, headings: Headings, notes: list[str], sheet: str | None) -> Records:
    if (suffix := suffix_of(log)) in WORKBOOKS:
        sheets = read_sheets(log, partial(is_header, headings), notes, sheet)
        return _in_workbook(sheets, headings, notes)
    refuse_sheet(sheet)
    if suffix == ".npy":
        raise InputError("an array does not name its fields; save the log as JSON or CSV")
    return _in_text(stream_text(log), headings, notes) if is_file(log) else _listed(log)


def _in_workbook(sheets: list[Sheet], headings: Headings, notes: list[str]) -> Records:
    tables, unread = [], []
    for sheet in sheets:
        lines = iter(sheet.lines)
        head = (cells for _, cells in islice(lines, HEADER_WITHIN))
        if header := next((cells for cells in head if is_header(headings, cells)), None):
            tables.append(_under_header(header, lines, notes))
        elif sheet.lines:
            unread.append(sheet)
    if not tables:
        longest = max(unread, key=lambda sheet: len(sheet.lines), default=Sheet("", []))
        rows = [cells for _, cells in longest.lines[:HEADER_WITHIN]]
        refusal = _table_refusal(headings, header_of_longest([longest]), rows)
        raise InputError(f"{refusal}{sheet_advice(sheets, longest)}")
    notes += [f"the sheet {sheet.name!r} is not read" for sheet in unread]
    return chain.from_iterable(tables)


def _table_refusal(headings: Headings, header: list[str], rows: list[list[str]]) -> InputError:
    body = [cells for cells in rows if len(cells) == len(header) and cells != header]
    return header_refusal(headings, [dict(zip(header, cells, strict=True)) for cells in body])


def _in_text(texts: Iterator[str], headings: Headings, notes: list[str]) -> Records:
    """The first lines tell one JSON document from an object on each line, and from a table."""
    first_texts = list(islice(texts, HEADER_WITHIN))
    texts = chain(first_texts, texts)
    lines = ((number, text) for number, text in numbered(texts) if text.strip(' \t,;"'))
    if is_json_lines(first_texts):
        return _object_on_each_line(
            dropwhile(lambda line: not re.search('[{}]|":', line[1]), lines)
        )
    if _JSON_START.match(next(filter(str.strip, first_texts), "")):
        return _listed(_rounds_in_document(texts, headings))
    head = list(islice(lines, HEADER_WITHIN))
    if not (table := header_and_rows(chain(head, lines), partial(is_header, headings))):
        first_rows = [trimmed(cells) for _, _, cells in splitter_by_cells(head)(head)]
        raise _table_refusal(headings, likely_header(first_rows), first_rows)
    header, rows = table
    stripped_rows = (
        (number, [cell.strip() for cell in cells])
        for number, text, cells in rows
        if not _is_log_comment(text)
    )
    return _under_header([heading.strip() for heading in header], stripped_rows, notes)


def _is_log_comment(text: str) -> bool:
    return is_comment(text) or text.startswith("//")


def _listed(rounds: Any) -> Records:
    if isinstance(rounds, Mapping) or not isinstance(rounds, Iterable):
        raise InputError(f"expected a file, or a list of rounds, not {quote(rounds)}")
    for number, item in enumerate(rounds, 1):
        record = asdict(item) if is_dataclass(item) and not isinstance(item, type) else item
        yield number, flattened(record) if isinstance(record, Mapping) else _not_an_object(record)


def _rounds_in_document(texts: Iterable[str], headings: Headings) -> list[Any]:
    """The document's one list of rounds, or else the document as a single round."""
    pieces, size = [], 0
    for text in texts:
        size += len(text)
        require_size(size, _LARGEST_ARRAY)
        pieces.append(text)
    document = load_json("".join(pieces), refusal="not one JSON array, nor one JSON object a line")

    def is_round(item: object) -> bool:
        return isinstance(item, dict) and is_header(headings, list(flattened(item)))

    lists = record_lists(document)
    of_rounds = [items for items in lists if any(map(is_round, items[:HEADER_WITHIN]))]
    if of_rounds or is_round(document):
        lists = of_rounds
    if len(lists) > 1:
        raise InputError("it holds several lists; keep just that of the rounds")
    return lists[0] if lists else [document]


def _object_on_each_line(lines: Iterable[TextLine]) -> Records:
    for number, text in lines:
        try:
            record = load_json(text)
        except InputError:
            record = None
        if isinstance(record, dict):
            yield number, flattened(record) if text.count("{") > 1 else record
        elif not _is_log_comment(text):
            yield number, _not_an_object(text)


def _not_an_object(item: object) -> InputError:
    return InputError(f"not a JSON object: {quote(item)}")


def _under_header(
    header: list[str], rows: Iterable[tuple[int, list[str]]], notes: list[str]
) -> Records:
    width = len(header)
    for number, cells in rows:
        if any(cells[width:]):
            yield number, InputError(f"{len(cells)} cells under {width} headings; quote any comma")
        elif is_totals(cells):
            notes.append(f"line {number} is a row of totals, and is not read")
        elif any(cells) and cells != header:
            values = [None if cell in EMPTY else cell for cell in cells[:width]]
            yield number, dict(zip_longest(header, values))
