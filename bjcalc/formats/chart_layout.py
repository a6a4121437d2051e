"""Finding a chart's cells among a sheet's lines, whichever way it is laid out."""

from collections.abc import Callable, Collection, Iterator
from itertools import dropwhile, takewhile
from operator import not_
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.formats import labels
from bjcalc.formats.labels import Kind
from bjcalc.formats.sheets import Line
from bjcalc.game.cards import RANKS
from bjcalc.game.rows import COLUMNS, Column

_MOST_CODES = 4
"""A row with so few different cells is a chart's, whatever they say. A table of values has more."""
_CORNERS = ("", "hand", "exact cards")


class Heading(NamedTuple):
    column: Column
    cards: int | None = None
    """With no upcard, a column is for hands of this many cards, up to the next column's."""


class Entry(NamedTuple):
    """One row of the chart, as written."""

    place: str
    label: labels.Label
    codes: list[tuple[Heading, str]]
    """Each column, with its cell's text."""


class Block(NamedTuple):
    """The rows under one header or title."""

    section: Kind | None
    entries: list[Entry]


class _Header(NamedTuple):
    corner: str
    ups: list[Heading]
    width: int | None
    """Where the upcards end, if other columns follow them."""


def is_header(ranks: Collection[int], cells: list[str]) -> bool:
    """Whether the cells are a row of upcards or, in a chart on its side, of hands."""
    return _header(cells, ranks) is not None or _is_hands(cells)


def find_blocks(
    lines: list[Line], is_code: Callable[[str], bool], ranks: Collection[int]
) -> list[Block]:
    """A header of upcards names at least `ranks`."""
    if any(_header(line.cells, ranks) for line in lines) and not _on_its_side(lines, ranks):
        placed = [(f"line {line.number}", line.cells) for line in lines]
    else:
        placed = list(_turned(lines))
    blocks, header = [Block(None, [])], None
    for place, cells in placed:
        if " ".join(cells).startswith(labels.POINTS_TITLE):
            break
        if found := _header(cells, ranks):
            header, title = found, labels.section(found.corner)
            if title or blocks[-1].entries:
                blocks.append(Block(title, []))
        elif title := labels.section(" ".join(cells)):
            blocks.append(Block(title, []))
        else:
            beside = labels.section(cells[0])  # a title in a column of its own, left of the labels
            if entry := _entry(place, [beside or cells[0], *cells[1:]], header, is_code):
                blocks += [Block(beside, [])] * bool(beside)
                blocks[-1].entries.append(entry)
    return [block for block in blocks if block.entries]


def _header(cells: list[str], ranks: Collection[int]) -> _Header | None:
    if len(cells) > 64:
        return None
    return _two_card_header(cells) or _no_card_header(cells) or _upcard_header(cells, ranks)


def _two_card_header(cells: list[str]) -> _Header | None:
    count = len(COLUMNS[2])
    columns = list(map(labels.two_cards, cells[-count:])) if len(cells) >= count else []
    if set(columns) != set(COLUMNS[2]):
        return None
    return _Header(" ".join(cells[:-count]), list(map(Heading, columns)), None)


def _no_card_header(cells: list[str]) -> _Header | None:
    corner = list(takewhile(lambda cell: not labels.number_of_cards(cell), cells))
    lengths = list(map(labels.number_of_cards, cells[len(corner) :]))
    title = " ".join(corner)
    if not (lengths and all(lengths) and (labels.section(title) or title.lower() in _CORNERS)):
        return None
    return _Header(title, [Heading(None, cards) for cards in lengths], None)


def _upcard_header(cells: list[str], ranks: Collection[int]) -> _Header | None:
    if len(cells) < len(ranks):
        return None
    ups = [labels.upcard(cell) for cell in cells]
    found = [index for index, up in enumerate(ups) if up]
    if not set(ups).issuperset(ranks) or any(map(labels.cell, cells[found[0] :])):
        return None
    start, stop = found[0], found[-1] + 1
    if len(found) > 13:
        raise InputError("the header names the upcards twice; put the blocks one below the other")
    if len(found) != stop - start:
        return None
    width = stop if stop < len(cells) else None
    return _Header(" ".join(cells[:start]), [Heading(up) for up in ups if up], width)


def _entry(
    place: str, cells: list[str], header: _Header | None, is_code: Callable[[str], bool]
) -> Entry | None:
    """Cells are counted from the right, so a label may be cut in two (`8,8`) and shift nothing."""
    count = len(header.ups) if header else len(RANKS)
    cells = list(dropwhile(not_, _without_notes(cells, header, is_code) if header else cells))
    if header and _only_surrenders(cells, count):
        raise InputError(
            f"{place}: a separate table of surrenders is not read; "
            "write Rh, Rs or Rp in the chart's own cells"
        )
    label = labels.label(",".join(filter(None, cells[:-count])))
    known = sum(map(is_code, cells))
    few_codes = count > _MOST_CODES and len(set(cells[-count:])) <= _MOST_CODES
    full = label and header and (known >= min(count, 3) or few_codes)
    short = known >= max(len(cells) - 2, 1) and labels.label(cells[0])
    if not (full or short or known >= max(5, 0.75 * len(cells))):
        return None  # a title, a legend, or some other table
    if header is None:
        missing = "" if len(cells) > count else ", and no label naming each row's hand"
        raise InputError(f"{place}: there is no header naming the upcards (2 to 10, A){missing}")
    if label is None:
        raise InputError(
            f"{place}: expected a hand such as 16, A7 or 8,8 and then {count} actions, "
            f"not {quote(' '.join(cells))}"
        )
    return Entry(place, label, list(zip(header.ups, cells[-count:], strict=True)))


def _without_notes(cells: list[str], header: _Header, is_code: Callable[[str], bool]) -> list[str]:
    """Drop what stands right of the chart: under other headings, or beyond an empty column."""
    count = len(header.ups)
    if header.width:
        first = "".join(cells[header.width - count :][:1])
        return cells[: header.width + bool(labels.upcard(first) and not is_code(first))]
    gaps = (
        n for n in range(count + 1, len(cells)) if not cells[n] and all(cells[n - count - 1 : n])
    )
    return cells[: next(gaps, None)]


def _only_surrenders(cells: list[str], count: int) -> bool:
    codes = [labels.cell(cell) for cell in cells[1:] if cell]
    return set(codes) == {("surrender",)} and len(codes) < count and bool(labels.label(cells[0]))


def _is_hands(cells: list[str]) -> bool:
    return len(cells) > 4 and all(
        labels.label(cell) and not labels.cell(cell) for cell in cells[1:]
    )


def _on_its_side(lines: list[Line], ranks: Collection[int]) -> bool:
    """A block of pairs may read either way, so any header of other hands decides."""
    return any(
        _is_hands(line.cells) and not _header(line.cells, ranks) for line in lines
    ) and not any(
        len(line.cells) > len(RANKS)
        and not labels.upcard(line.cells[0])
        and labels.cell(line.cells[-1])
        for line in lines
    )


def _turned(lines: list[Line]) -> Iterator[tuple[str, list[str]]]:
    """A chart with a line for each upcard, as the lines of one with a column for each."""
    index = 0
    while index < len(lines):
        head, body = lines[index], lines[index + 1 : index + 14]
        index += 1
        if not _is_hands(head.cells):
            yield f"line {head.number}", head.cells
            continue
        body = body[
            : next((n for n, line in enumerate(body) if not labels.upcard(line.cells[0])), 13)
        ]
        index += len(body)
        count = max((len(line.cells) for line in body), default=1) - 1
        corner, hands = head.cells[:-count], head.cells[-count:]
        yield f"line {head.number}", [" ".join(corner), *(line.cells[0] for line in body)]
        for column, hand in enumerate(hands, 1):
            cells = ("".join(line.cells[column : column + 1]) for line in body)
            yield f"column {column + 1} below line {head.number}", [hand, *cells]
