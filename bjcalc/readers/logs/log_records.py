"""A log as records of named fields, whether it is JSON, CSV, a workbook or in memory."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, is_dataclass
from itertools import chain, dropwhile, islice, zip_longest
from typing import Any

from bjcalc.errors import InputError, quote
from bjcalc.readers.files import File, is_file, numbered, require_size, stream_text, suffix_of
from bjcalc.readers.tables.json_tables import load_json, record_lists
from bjcalc.readers.tables.separators import HEADER_WITHIN, IsHeader, TextLine, header_and_rows
from bjcalc.readers.tables.sheets import WORKBOOKS, is_comment, is_totals, read_sheets

Log = File | Iterable[Any]
"""A file, or rounds as mappings or `Deal`s."""
Record = Mapping[Any, Any]
Records = Iterator[tuple[int, Record | InputError]]
"""Each with its line or, in an array, its position from 1."""

_LARGEST_ARRAY = 100_000_000
_ONE_DOCUMENT = re.compile(r'\s*(\[\s*(\{|$)|\{\s*$|\{\s*"\w+"\s*:\s*\[\s*\{)')
"""How a JSON document starts, unlike a file with one round's object on each line."""
_NO_HEADER = (
    "expected JSON objects, or a table with a header that names player, dealer, actions and net; "
    "for other names, give --column player=c1,c2 and the like"
)


def read_records(log: Any, is_header: IsHeader, notes: list[str]) -> Records:
    if not is_file(log):
        return _listed(log)
    if (suffix := suffix_of(log)) == ".npy":
        raise InputError("an array does not name its fields; save the log as JSON or CSV")
    if suffix in WORKBOOKS:
        return _in_workbook(log, is_header, notes)
    return _in_text(stream_text(log), is_header, notes)


def _in_workbook(log: File, is_header: IsHeader, notes: list[str]) -> Records:
    tables, unread = [], []
    for sheet in read_sheets(log, is_header, notes):
        lines = iter(sheet.lines)
        headers = (cells for _, cells in islice(lines, HEADER_WITHIN) if is_header(cells))
        if header := next(headers, None):
            tables.append(_under_header(header, lines, notes))
        elif sheet.lines:
            unread.append(sheet.name)
    if not tables:
        raise InputError(_NO_HEADER)
    notes += [f"the sheet {name!r} is not read" for name in unread]
    return chain.from_iterable(tables)


def _in_text(texts: Iterator[str], is_header: IsHeader, notes: list[str]) -> Records:
    """The first lines tell one JSON document from an object on each line, and from a table."""
    first_texts = list(islice(texts, HEADER_WITHIN))
    texts = chain(first_texts, texts)
    if _ONE_DOCUMENT.match(next(filter(str.strip, first_texts), "")):
        return _listed(_rounds_in_document(texts))
    lines = ((number, text) for number, text in numbered(texts) if text.strip(' \t,;"'))
    head = list(islice(lines, HEADER_WITHIN))
    if any(re.match(r"\s*\{.*\}", text) for _, text in head):
        below_titles = dropwhile(lambda line: not re.search('[{}]|":', line[1]), head)
        return _object_on_each_line(chain(below_titles, lines))
    if not (table := header_and_rows(chain(head, lines), is_header)):
        raise InputError(_NO_HEADER)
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
        yield number, record if isinstance(record, Mapping) else _not_an_object(record)


def _rounds_in_document(texts: Iterable[str]) -> list[Any]:
    """The document's one list of objects, or else the document as a single round."""
    pieces, size = [], 0
    for text in texts:
        size += len(text)
        require_size(size, _LARGEST_ARRAY)
        pieces.append(text)
    document = load_json("".join(pieces), refusal="not one JSON array, nor one JSON object a line")
    lists = record_lists(document)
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
            yield number, record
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
            yield number, dict(zip_longest(header, [cell or None for cell in cells[:width]]))
