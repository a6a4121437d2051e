"""A chart's lines in sections, with like totals merged."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bjcalc.game.cards import RANKS, hand_name
from bjcalc.game.charts.chart import covering_row
from bjcalc.game.charts.rows import Family, Row, column_name, row_order
from bjcalc.game.hand import BLACKJACK, highest_choice
from bjcalc.render.chart.cell_lines import DASH, CellPrinter, PrintedLine, Spot, fewest_cards

SPECIAL = "Exact cards"
UNSPLIT_ACES = "12 (no split)"
"""Soft 12 is two aces, which go by the row of pairs whenever they can be split."""


class Section(NamedTuple):
    title: str
    columns: tuple[str, ...]
    lines: list[PrintedLine]
    indent: int = 0
    """Columns to leave empty on its left, so that it lines up with the others."""


def sections(cells: CellPrinter) -> list[Section]:
    """Without the pairs and upcards of ranks that the game lacks."""
    chart, rules, shoe = cells.chart, cells.valued.rules, cells.valued.shoe
    absent = [rank for rank in RANKS if not (rules.deck.faces_of(rank) or shoe.count(rank))]
    rows = [row for row in sorted(chart.rows, key=row_order) if not _pair_of(row, absent)]
    columns = [column for column in chart.columns if column not in absent]
    highest, laid_out = highest_choice(rules.play_21), []
    for title, alike in groupby(rows, _title):
        if columns == [None]:
            laid_out.append(_section_by_cards(cells, title, list(alike), highest))
            continue
        totals = groupby(alike, lambda row: row[:2])
        lines = [list(cells.lines(list(lengths), columns)) for _, lengths in totals]
        names = tuple(map(column_name, columns))
        laid_out.append(Section(title, names, list(_merged(lines, highest))))
    return laid_out


def _pair_of(row: Row, ranks: Sequence[int]) -> bool:
    return Family.of(row.kind).base == "pair" and row.value in ranks


def _title(row: Row) -> str:
    family = Family.of(row.kind)
    if family.special:
        return SPECIAL
    title = "Pairs" if row.kind == "pair" else family._replace(free=False).kind.capitalize()
    return f"{title}, free bet" if family.free else title


def _section_by_cards(cells: CellPrinter, title: str, rows: list[Row], highest: int) -> Section:
    """With no dealer's card to go by, the columns are the player's numbers of cards."""
    fewest, longest = fewest_cards(rows[0]), max(row.cards for row in cells.chart.rows)
    most = 2 if title in ("Pairs", SPECIAL) else max(longest, fewest)
    lengths = range(fewest, most + 1)
    names = [f"{cards} cards" for cards in lengths]
    if longest <= fewest:
        names = ["any cards"]
    elif most > 2:
        names[-1] = f"{most}+ cards"

    def across(row: Row) -> PrintedLine:
        covering = (covering_row(cells.chart, row._replace(cards=cards)) for cards in lengths)
        return PrintedLine("", tuple(cells.spot(longer, None) for longer in covering))

    totals = [[across(row)] for row in rows if row.cards == 2]
    indent = fewest - 2 if longest > 2 else 0
    return Section(title, tuple(names), list(_merged(totals, highest)), indent)


def _merged(totals: list[list[PrintedLine]], highest: int) -> Iterator[PrintedLine]:
    """Neighbouring totals whose lines are all alike become one."""
    runs: list[list[list[PrintedLine]]] = []
    for lines in totals:
        if runs and _follows(runs[-1][-1], lines):
            runs[-1].append(lines)
        else:
            runs.append([lines])
    for run in runs:
        name = _name(_row(run[0]), _row(run[-1]), run[0], highest)
        for index, alike in enumerate(zip(*run, strict=True)):
            columns = zip(*(line.spots for line in alike), strict=True)
            spots = tuple(map(_as_one, columns))
            yield PrintedLine(name + alike[0].label, spots, continues=index > 0)


def _name(first: Row, last: Row, lines: list[PrintedLine], highest: int) -> str:
    """`highest` is the highest total with a choice."""
    family = Family.of(first.kind)
    if family.base == "pair":
        return f"{family.suit} {hand_name([first.value] * 2)}".strip()
    if family.special:
        return str(first)
    if _is_two_aces(first):
        return UNSPLIT_ACES
    stands = all(spot.text == "S" for line in lines for spot in line.spots)
    if stands and last.value >= highest and first.value < BLACKJACK:
        return f"{first.value}+"
    return str(first.value) if first == last else f"{first.value}{DASH}{last.value}"


def _is_two_aces(row: Row) -> bool:
    return Family.of(row.kind).base == "soft" and row.value == 12


def _as_one(spots: Sequence[Spot]) -> Spot:
    """One spot for the cells of all of these, which read the same."""
    return spots[0]._replace(
        places=tuple(place for spot in spots for place in spot.places),
        overrides=tuple(override for spot in spots for override in spot.overrides),
    )


def _row(lines: list[PrintedLine]) -> Row:
    return lines[0].spots[0].places[0][0]._replace(cards=2)


def _follows(before: list[PrintedLine], lines: list[PrintedLine]) -> bool:
    """Whether these lines are for the next total up, and read the same as those before."""

    def shown(total: list[PrintedLine]) -> list[object]:
        return [(line.label, list(map(str, line.spots))) for line in total]

    row = _row(lines)
    in_order = _row(before) == row._replace(value=row.value - 1)
    stands_alone = _title(row) in ("Pairs", SPECIAL) or _is_two_aces(_row(before))
    return in_order and not stands_alone and shown(before) == shown(lines)
