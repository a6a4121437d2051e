"""The line of a grid that names what the dealer shows, and grids that are turned or lack one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from bjcalc.game.cards import RANKS, UPCARDS, card_name
from bjcalc.game.charts.chart import Cell
from bjcalc.game.charts.rows import COLUMNS
from bjcalc.readers.charts import labels
from bjcalc.readers.tables.sheets import Line, trimmed, without_margin

_CORNERS = ("", "hand", "exact cards")
_WIDEST = 64
_STIFF_UPCARDS = range(2, 7)
_ORDERS = (UPCARDS, RANKS, UPCARDS[::-1], RANKS[::-1])


class UpcardHeader(NamedTuple):
    corner: str
    ups: list[str]
    start: int
    """Where they start."""
    last: bool = True
    """Whether no other columns follow them."""


class Placed(NamedTuple):
    place: str
    number: int
    cells: list[str]


def header_of(cells: list[str], ranks: Collection[int]) -> UpcardHeader | None:
    """A header of upcards names at least `ranks`."""
    if len(cells) > _WIDEST:
        return None
    return _two_card_header(cells) or _no_card_header(cells) or _upcard_header(cells, ranks)


def is_header(ranks: Collection[int], cells: list[str]) -> bool:
    """Whether the cells are a row of upcards or, in a chart on its side, of hands."""
    return bool(header_of(cells, ranks) or _runs(cells, ranks) or _is_hands(cells))


def _two_card_header(cells: list[str]) -> UpcardHeader | None:
    start = len(cells) - len(COLUMNS[2])
    if start < 0 or set(map(labels.two_cards, cells[start:])) != set(COLUMNS[2]):
        return None
    return UpcardHeader(" ".join(cells[:start]), cells[start:], start)


def _no_card_header(cells: list[str]) -> UpcardHeader | None:
    corner = list(takewhile(lambda cell: not labels.number_of_cards(cell), cells))
    title, lengths = " ".join(corner), cells[len(corner) :]
    if not (lengths and all(map(labels.number_of_cards, lengths))):
        return None
    known = labels.section(title) or title.lower() in _CORNERS
    return UpcardHeader(title, lengths, len(corner)) if known else None


def _upcard_header(cells: list[str], ranks: Collection[int]) -> UpcardHeader | None:
    runs = _runs(cells, ranks)
    if len(runs) != 1 or any(map(labels.cell, cells[runs[0].start :])):
        return None
    start, stop = runs[0].start, runs[0].stop
    return UpcardHeader(" ".join(cells[:start]), cells[start:stop], start, stop == len(cells))


def _runs(cells: list[str], ranks: Collection[int]) -> list[range]:
    """The stretches of cells that name each upcard once, or the tens by their faces."""
    if not len(ranks) <= len(cells) <= 4 * _WIDEST:
        return []
    runs = []
    for named, run in groupby(enumerate(map(labels.upcard, cells)), lambda found: bool(found[1])):
        places, ups = zip(*run, strict=True)
        others = [up for up in ups if up != RANKS[-1]]
        if named and set(ups) >= set(ranks) and len({*others}) == len(others) and len(ups) <= 13:
            runs.append(range(places[0], places[-1] + 1))
    return [run for run in runs if len(run) > 1]


def strips(lines: list[Line], ranks: Collection[int]) -> list[list[Line]]:
    """Tables that stand side by side, each on its own."""
    headed = (_runs(line.cells, ranks) for line in lines if not any(map(labels.cell, line.cells)))
    runs = max(headed, key=len, default=[])
    cuts = [run.stop for run in runs[:-1]]
    if runs:  # other things on the left end at an empty column
        used = {column for line in lines for column, cell in enumerate(line.cells) if cell}
        cuts += [column for column in range(runs[0].start - 1) if column not in used][-1:]
    parts = (
        [Line(n, own) for n, cells in lines if (own := trimmed(cells[start:stop]))]
        for start, stop in pairwise([0, *sorted(cuts), None])
    )
    return [without_margin(part) for part in parts if part]


def assumed_header(lines: list[Line], play: Callable[[str], Cell | None]) -> UpcardHeader | None:
    """For labelled rows of ten plays. A stiff hand stands against just 2 to 6: that shows where."""
    orders: Counter[tuple[int, ...]] = Counter()
    for line in lines:
        plays = list(map(play, line.cells[-len(RANKS) :]))
        if len(line.cells) > len(RANKS) and None not in plays:
            stands = [cell == ("stand",) for cell in plays]
            orders.update(o for o in _ORDERS if stands == [up in _STIFF_UPCARDS for up in o])
    if not orders:
        return None
    return UpcardHeader("", list(map(card_name, orders.most_common(1)[0][0])), 1)


def upright(lines: list[Line], ranks: Collection[int]) -> Iterator[Placed]:
    """A grid with a line for each upcard becomes one with a column for each."""
    headed = any(header_of(line.cells, ranks) for line in lines)
    turns, index = not headed or _on_its_side(lines, ranks), 0
    while index < len(lines):
        head, body = lines[index], lines[index + 1 : index + 14]
        index += 1
        if not (turns and _is_hands(head.cells)):
            yield Placed(f"line {head.number}", *head)
            continue
        body = list(takewhile(lambda line: labels.upcard(line.cells[0]), body))
        index += len(body)
        count = max((len(line.cells) for line in body), default=1) - 1
        corner, hands = head.cells[:-count], head.cells[-count:]
        ups = [" ".join(corner), *(line.cells[0] for line in body)]
        yield Placed(f"line {head.number}", head.number, ups)
        for column, hand in enumerate(hands, 1):
            cells = ("".join(line.cells[column : column + 1]) for line in body)
            yield Placed(
                f"column {column + 1} below line {head.number}", head.number, [hand, *cells]
            )


def _is_hands(cells: list[str]) -> bool:
    hands = cells[1:]
    if not 4 <= len(hands) <= _WIDEST or len(set(hands)) < 0.6 * len(hands):
        return False
    return all(labels.label(cell) and not labels.cell(cell) for cell in hands)


def _on_its_side(lines: list[Line], ranks: Collection[int]) -> bool:
    """A block of pairs may read either way, so any header of other hands decides."""
    if not any(_is_hands(cells) and not header_of(cells, ranks) for _, cells in lines):
        return False
    long_rows = (cells for _, cells in lines if len(cells) > len(RANKS))
    return not any(labels.cell(row[-1]) and not labels.upcard(row[0]) for row in long_rows)
