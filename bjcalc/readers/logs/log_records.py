"""A log as records of named fields, whether it is JSON, CSV, a workbook or in memory."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, is_dataclass
from itertools import chain, islice, takewhile, zip_longest
from typing import Any

from bjcalc.errors import InputError, quote
from bjcalc.readers.files import File, is_file, numbered, require_size, stream_text, suffix_of
from bjcalc.readers.tables.sheets import (
    WORKBOOKS,
    IsHeader,
    find_header,
    is_totals,
    read_sheets,
    unbroken,
)

Log = File | Iterable[Any]
"""A file, or rounds as mappings or `Deal`s."""
Record = Mapping[Any, Any]
Records = Iterator[tuple[int, Record | InputError]]
"""Each with its line or, in an array, its place from 1."""

_HEAD = 50
_LARGEST_ARRAY = 100_000_000
_ONE_DOCUMENT = re.compile(r'\s*(\[\s*(\{|$)|\{\s*$|\{\s*"\w+"\s*:\s*\[\s*\{)')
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
        sheets = read_sheets(log, is_header, notes)
        headed = [sheet for sheet in sheets if any(is_header(c) for _, c in sheet.lines[:_HEAD])]
        if not headed:
            raise InputError(_NO_HEADER)
        notes += [
            f"the sheet {s.name!r} is not read" for s in sheets if s.lines and s not in headed
        ]
        return chain.from_iterable(_under_header(iter(s.lines), is_header, notes) for s in headed)
    pieces = stream_text(log)
    start = list(islice(pieces, _HEAD))
    if _ONE_DOCUMENT.match(next(filter(str.strip, start), "")):
        return _listed(_array(chain(start, pieces)))
    lines = ((n, text) for n, text in numbered(chain(start, pieces)) if text.strip(' \t,;"'))
    head = list(islice(lines, _HEAD))
    if any(re.match(r"\s*\{.*\}", text) for _, text in head):
        titles = list(takewhile(lambda line: not re.search('[{}]|":', line[1]), head))
        return ((n, _object(text)) for n, text in _uncommented(chain(head[len(titles) :], lines)))
    if not (header := find_header([text for _, text in unbroken(iter(head))], is_header)):
        raise InputError(_NO_HEADER)
    whole = unbroken(chain(head, lines))
    texts = chain(islice(whole, header.position, header.position + 1), _uncommented(whole))
    return _under_header(
        ((n, [cell.strip() for cell in header.split(t)]) for n, t in texts), is_header, notes
    )


def _uncommented(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    return (line for line in lines if not re.match("#(?!N/A|[A-Z/0]+[!?])|//", line[1]))


def _listed(rounds: Any) -> Records:
    if isinstance(rounds, Mapping) or not isinstance(rounds, Iterable):
        raise InputError(f"expected a file, or a list of rounds, not {quote(rounds)}")
    for number, found in enumerate(rounds, 1):
        record = asdict(found) if is_dataclass(found) and not isinstance(found, type) else found
        named = isinstance(record, Mapping)
        yield number, record if named else InputError(f"not a JSON object: {quote(record)}")


def _array(pieces: Iterable[str]) -> list[Any]:
    """The document, or the one list in it."""
    texts, size = [], 0
    for piece in pieces:
        require_size(size := size + len(piece), _LARGEST_ARRAY)
        texts.append(piece)
    try:
        document = json.loads("".join(texts))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not one JSON array, nor one JSON object a line ({error})") from None
    inside = document.values() if isinstance(document, dict) else [document]
    lists = [
        found
        for found in inside
        if isinstance(found, list) and any(isinstance(item, dict) for item in found)
    ]
    if len(lists) > 1:
        raise InputError("it holds several lists; keep just that of the rounds")
    return lists[0] if lists else [document]


def _object(text: str) -> Record | InputError:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        found = None
    return found if isinstance(found, dict) else InputError(f"not a JSON object: {quote(text)}")


def _under_header(
    lines: Iterator[tuple[int, list[str]]], is_header: IsHeader, notes: list[str]
) -> Records:
    names = next(cells for _, cells in lines if is_header(cells))
    for number, cells in lines:
        if any(cells[len(names) :]):
            yield (
                number,
                InputError(f"{len(cells)} cells under {len(names)} headings; quote any comma"),
            )
        elif is_totals(cells):
            notes.append(f"line {number} is a row of totals, and is not read")
        elif any(cells) and cells != names:
            yield number, dict(zip_longest(names, [cell or None for cell in cells[: len(names)]]))
