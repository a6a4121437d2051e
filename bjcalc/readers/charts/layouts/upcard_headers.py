"""Finding a grid by its header of upcards, even if it is on its side or beside other grids."""

from collections.abc import Collection, Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from bjcalc.game.cards import RANKS, TEN
from bjcalc.game.charts.rows import COLUMNS
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.tables.headings import MOST_COLUMNS
from bjcalc.readers.tables.separators import trimmed
from bjcalc.readers.tables.sheets import HEAD_LINES, Line, without_margin

_CORNERS = ("", "hand", "exact cards")
_MOST_UPCARDS = 13
"""With the tens named by their faces."""


class UpcardHeader(NamedTuple):
    corner: str
    """The text left of the upcards."""
    ups: list[str]
    start: int
    """The column of the first upcard."""
    ends_the_line: bool = True


class GridLine(NamedTuple):
    """A line of a sheet or, where the grid is on its side, a column."""

    where: str
    """As a message names it."""
    number: int
    cells: list[str]


def header_of(cells: list[str], ranks: Collection[int]) -> UpcardHeader | None:
    """The cells as a header of two cards, of hand lengths, or of upcards that include `ranks`."""
    if len(cells) > MOST_COLUMNS:
        return None
    return _two_card_header(cells) or _no_card_header(cells) or _upcard_header(cells, ranks)


def is_header(ranks: Collection[int], cells: list[str]) -> bool:
    """Whether the cells are a row of upcards or, in a chart on its side, of hands."""
    return bool(header_of(cells, ranks) or _upcard_runs(cells, ranks) or _is_hands(cells))


def upcards_in(cells: list[str]) -> set[int]:
    """The upcards, however few, of a header that has nothing else but words in its corner."""
    header = _upcard_header(cells, ())
    if not (header and header.ends_the_line) or row_labels.names_a_hand(header.corner):
        return set()
    return set(filter(None, map(labels.upcard, header.ups)))


def upcards_of_grid(lines: list[Line]) -> set[int]:
    """All ten, unless the grid's header, across the top or down the side, has only some."""
    head = lines[:HEAD_LINES]
    as_written = [line.cells for line in head]
    turned = [line.cells for line in upright(head, RANKS)]
    if any(header_of(cells, RANKS) or _upcard_runs(cells, RANKS) for cells in turned):
        return set(RANKS)
    return next(filter(None, map(upcards_in, as_written + turned)), set(RANKS))


def _two_card_header(cells: list[str]) -> UpcardHeader | None:
    start = len(cells) - len(COLUMNS[2])
    if start < 0 or set(map(labels.two_cards, cells[start:])) != set(COLUMNS[2]):
        return None
    return UpcardHeader(" ".join(cells[:start]), cells[start:], start)


def _no_card_header(cells: list[str]) -> UpcardHeader | None:
    """Where the dealer shows no card, the columns are for the player's number of cards."""
    corner = list(takewhile(lambda cell: not labels.number_of_cards(cell), cells))
    title, lengths = " ".join(corner), cells[len(corner) :]
    if not (lengths and all(map(labels.number_of_cards, lengths))):
        return None
    is_corner = labels.section(title) or title.lower() in _CORNERS
    return UpcardHeader(title, lengths, len(corner)) if is_corner else None


def _upcard_header(cells: list[str], ranks: Collection[int]) -> UpcardHeader | None:
    runs = _upcard_runs(cells, ranks)
    if len(runs) != 1 or any(map(labels.play, cells[runs[0].start :])):
        return None
    start, stop = runs[0].start, runs[0].stop
    corner = " ".join(cells[:start])
    return UpcardHeader(corner, cells[start:stop], start, ends_the_line=stop == len(cells))


def _upcard_runs(cells: list[str], ranks: Collection[int]) -> list[range]:
    """The stretches of cells that name each upcard once, or the tens by their faces."""
    if not len(ranks) <= len(cells) <= 4 * MOST_COLUMNS:
        return []
    runs = []
    upcards = enumerate(map(labels.upcard, cells))
    for are_upcards, run in groupby(upcards, key=lambda pair: pair[1] is not None):
        columns, ups = zip(*run, strict=True)
        non_tens = [up for up in ups if up != TEN]
        names_each_once = set(ups) >= set(ranks) and len(set(non_tens)) == len(non_tens)
        if are_upcards and names_each_once and 1 < len(ups) <= _MOST_UPCARDS:
            runs.append(range(columns[0], columns[-1] + 1))
    return runs


def strips(lines: list[Line], ranks: Collection[int]) -> list[list[Line]]:
    """Tables that stand side by side, each on its own."""
    without_plays = (line for line in lines if not any(map(labels.play, line.cells)))
    runs = max((_upcard_runs(line.cells, ranks) for line in without_plays), key=len, default=[])
    cuts = [run.stop for run in runs[:-1]]
    if runs:  # whatever stands left of the first grid ends at an empty column
        used = {column for line in lines for column, cell in enumerate(line.cells) if cell}
        empty_on_the_left = [column for column in range(runs[0].start - 1) if column not in used]
        cuts += empty_on_the_left[-1:]
    parts = (
        [Line(number, part) for number, cells in lines if (part := trimmed(cells[start:stop]))]
        for start, stop in pairwise([0, *sorted(cuts), None])
    )
    return [without_margin(part) for part in parts if part]


def upright(lines: list[Line], ranks: Collection[int]) -> Iterator[GridLine]:
    """The lines, with any grid that has a line for each upcard transposed."""
    has_header = any(header_of(line.cells, ranks) for line in lines)
    may_transpose = not has_header or _on_its_side(lines, ranks)
    index = 0
    while index < len(lines):
        line = lines[index]
        index += 1
        if may_transpose and _is_hands(line.cells):
            following = lines[index : index + _MOST_UPCARDS]
            body = list(takewhile(lambda below: labels.upcard(below.cells[0]), following))
            index += len(body)
            yield from _transposed(line, body)
        else:
            yield GridLine(f"line {line.number}", line.number, line.cells)


def _transposed(head: Line, body: list[Line]) -> Iterator[GridLine]:
    """`head` names the hands, and each line of `body` starts with an upcard."""
    width = max((len(line.cells) for line in body), default=1) - 1
    corner, hands = head.cells[:-width], head.cells[-width:]
    header = [" ".join(corner), *(line.cells[0] for line in body)]
    yield GridLine(f"line {head.number}", head.number, header)
    for column, hand in enumerate(hands, 1):
        cells = (line.cells[column] if column < len(line.cells) else "" for line in body)
        yield GridLine(f"column {column + 1} below line {head.number}", head.number, [hand, *cells])


def _is_hands(cells: list[str]) -> bool:
    """Whether the cells after the first are labels of hands, and mostly different ones."""
    hands = cells[1:]
    if not 4 <= len(hands) <= MOST_COLUMNS or len(set(hands)) < 0.6 * len(hands):
        return False
    return all(row_labels.label(cell) and not labels.play(cell) for cell in hands)


def _on_its_side(lines: list[Line], ranks: Collection[int]) -> bool:
    """A block of pairs may read either way, so any header of other hands decides."""
    if not any(_is_hands(cells) and not header_of(cells, ranks) for _, cells in lines):
        return False
    long_rows = (cells for _, cells in lines if len(cells) > len(RANKS))
    has_upright_row = any(labels.play(row[-1]) and not labels.upcard(row[0]) for row in long_rows)
    return not has_upright_row
