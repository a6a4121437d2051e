"""Reading files of shoes, one line at a time."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import RANK_OF, RANKS, SUIT_FIRST, TEN, card_name
from bjcalc.game.shoe import MAX_CARDS
from bjcalc.readers.charts import labels
from bjcalc.readers.files import File, naming, numbered, stream_text, suffix_of
from bjcalc.readers.tables.headings import MOST_COLUMNS, ColumnNames, Headings
from bjcalc.readers.tables.separators import (
    HEADER_WITHIN,
    TextRow,
    splitter_by_cells,
    splitter_by_header,
    trimmed,
)
from bjcalc.readers.tables.sheets import (
    WORKBOOKS,
    is_comment,
    read_sheets,
    refuse_sheet,
    sheet_advice,
)
from bjcalc.written import read_whole

_FACES = Headings(**{face: face.lower() for face in RANK_OF})
_ZERO_DECIMALS = re.compile(r"[.,]0+$")


class ShoeRow(NamedTuple):
    line: int
    others: list[tuple[str, str]]
    """The heading and the cell of each column that is not a rank's count."""
    counts: list[int] | InputError
    """The ten counts, aces first, or why they cannot be read."""


def read_shoes(
    path: File, columns: ColumnNames | None = None, sheet: str | None = None
) -> Iterator[ShoeRow]:
    """The header names the ranks in any order. J, Q and K add to the tens."""
    faces = _FACES.with_columns(columns)
    with naming(path):
        rows = _rows(path, faces, sheet)
        header = _header(rows, faces)
        rank_of = {name: _rank(faces, name) for name in header}
        ranks = [(column, rank) for column, name in enumerate(header) if (rank := rank_of[name])]
        others = [(column, name) for column, name in enumerate(header) if not rank_of[name]]
        for number, text, untrimmed in rows:
            cells = trimmed(untrimmed)
            if not cells or cells == header:
                continue
            counts = _counts(_padded(cells, len(untrimmed)), header, ranks)
            if is_comment(text) and isinstance(counts, InputError):  # an id may start with #
                continue
            cells = _padded(cells, len(header))
            yield ShoeRow(number, [(name, cells[column]) for column, name in others], counts)


def _rows(path: File, faces: Headings, sheet: str | None) -> Iterator[TextRow]:
    is_header = partial(_is_header, faces)
    if suffix_of(path) in WORKBOOKS:
        sheets = [table for table in read_sheets(path, is_header, [], sheet) if table.lines]
        if len(sheets) > 1:
            raise InputError(f"shoes are read from one sheet{sheet_advice(sheets, sheets[0])}")
        lines = [line for table in sheets for line in table.lines]
        width = max((len(cells) for _, cells in lines), default=0)
        return ((number, cells[0], _padded(cells, width)) for number, cells in lines)
    refuse_sheet(sheet)
    texts = numbered(stream_text(path))
    head = list(islice(texts, HEADER_WITHIN))
    split = splitter_by_header(head, is_header) or splitter_by_cells(head)
    return split(chain(head, texts))


def _header(rows: Iterator[TextRow], faces: Headings) -> list[str]:
    """Take the rows up to the header, and return that."""
    head = []
    for _, _, untrimmed in islice(rows, HEADER_WITHIN):
        head.append(cells := trimmed(untrimmed))
        if _is_header(faces, cells):
            faces.require_named(cells)
            return cells
    widest = max(head, key=len, default=[])
    given = {_rank(faces, heading) for heading in widest}
    lacking = [card_name(rank) for rank in RANKS if rank not in given]
    has_counts = any(sum(map(str.isdecimal, cells)) >= len(RANKS) for cells in head)
    if lacking and has_counts and not all(map(str.isdecimal, widest)):
        raise faces.lacking(widest, lacking)
    raise InputError("expected UTF-8 CSV with a header that names the ranks: A,2,...,9,10")


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _rank(faces: Headings, heading: str) -> int | None:
    if (face := faces.field_of(heading)) in faces.named:
        return RANK_OF[face]
    is_abbreviation = heading.upper() == "TC" or re.fullmatch(SUIT_FIRST, heading)  # and no card
    rank = None if is_abbreviation else labels.upcard(heading)
    is_replaced = rank != TEN and rank in map(RANK_OF.get, faces.named)
    return None if is_replaced else rank


def _is_header(faces: Headings, cells: list[str]) -> bool:
    """Whether it names each rank once, with the tens as one column or as four."""
    ranks = [rank for cell in cells[:MOST_COLUMNS] if (rank := _rank(faces, cell))]
    return set(ranks) == set(RANKS) and len(ranks) in (10, 13) and ranks.count(10) in (1, 4)


def _counts(
    cells: list[str], header: list[str], ranks: list[tuple[int, int]]
) -> list[int] | InputError:
    if len(cells) < len(header) or any(cells[len(header) :]):
        return InputError(f"the row has {len(cells)} cells under {len(header)} headings")
    counts = [0] * len(RANKS)
    in_decimals = all(_ZERO_DECIMALS.search(cells[column]) for column, _ in ranks)  # as in 32.000
    for column, rank in ranks:
        name, text = f"the count under {header[column]}", cells[column]
        try:
            count = read_whole(name, _ZERO_DECIMALS.sub("", text) if in_decimals else text)
        except InputError as error:
            return error
        if not 0 <= count <= MAX_CARDS:
            return InputError(f"{name} runs from 0 to {MAX_CARDS:,}, unlike {quote(text)}")
        counts[rank - 1] += count
    return counts
