"""Finding a chart's cells among a sheet's lines, whichever way it is laid out."""

from collections.abc import Callable, Iterator
from itertools import dropwhile
from operator import not_
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.formats import labels
from bjcalc.formats.sheets import Line
from bjcalc.game.cards import RANKS
from bjcalc.game.chart import Kind

_MOST_CODES = 4
"""A row with so few different cells is a chart's, whatever they say. A table of values has more."""


class Entry(NamedTuple):
    """One row of the chart, as written."""

    place: str
    label: labels.Label
    codes: list[tuple[int, str]]
    """Each upcard, with its cell's text."""


class Block(NamedTuple):
    """The rows under one header or title."""

    section: Kind | None
    entries: list[Entry]


class _Header(NamedTuple):
    corner: str
    ups: list[int]
    width: int | None
    """Where the upcards end, if other columns follow them."""


def is_header(cells: list[str]) -> bool:
    """Whether the cells are a row of upcards or, in a chart on its side, of hands."""
    return _header(cells) is not None or _is_hands(cells)


def find_blocks(lines: list[Line], is_code: Callable[[str], bool]) -> list[Block]:
    if any(_header(line.cells) for line in lines) and not _on_its_side(lines):
        placed = [(f"line {line.number}", line.cells) for line in lines]
    else:
        placed = list(_turned(lines))
    blocks, header = [Block(None, [])], None
    for place, cells in placed:
        if found := _header(cells):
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


def _header(cells: list[str]) -> _Header | None:
    if not len(RANKS) <= len(cells) <= 64:
        return None
    ups = [labels.upcard(cell) for cell in cells]
    found = [index for index, up in enumerate(ups) if up]
    if {ups[index] for index in found} != set(RANKS) or any(map(labels.cell, cells[found[0] :])):
        return None
    start, stop = found[0], found[-1] + 1
    if len(found) > 13:
        raise InputError("the header names the upcards twice; put the blocks one below the other")
    if len(found) != stop - start:
        return None
    width = stop if stop < len(cells) else None
    return _Header(" ".join(cells[:start]), [up for up in ups if up], width)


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
    full = label and header and (known >= 3 or len(set(cells[-count:])) <= _MOST_CODES)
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
    return len(cells) > 4 and all(map(labels.label, cells[1:]))


def _on_its_side(lines: list[Line]) -> bool:
    """A block of pairs may read either way, so any header of other hands decides."""
    return any(_is_hands(line.cells) and not _header(line.cells) for line in lines) and not any(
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
