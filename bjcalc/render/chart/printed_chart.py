"""What a printed chart says, whatever it is printed on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from bjcalc.errors import unknown
from bjcalc.game.cards import RANKS, UPCARDS, hand_name
from bjcalc.game.charts.chart import Cell
from bjcalc.game.charts.indices import departures
from bjcalc.game.charts.rows import Family
from bjcalc.game.dealer import as_shown, in_print_order, shown_name
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action
from bjcalc.game.seen import telling_cards
from bjcalc.game.shoe import Shoe
from bjcalc.readers.charts.labels import POINTS_TITLE
from bjcalc.render.blocks import INK, Table
from bjcalc.render.chart.index_tags import insurance_index, tags_note
from bjcalc.render.chart.sections import MARK, SPECIAL, PrintedLine, Section, Spot, sections
from bjcalc.render.numerals import decimal, percent, signed
from bjcalc.render.words import handle, named_game, pays_in_words, rules_in_words

if TYPE_CHECKING:
    from bjcalc.analysis.counting.count import CountedPlays
    from bjcalc.analysis.strategy.valued_chart import ChartException, ValuedChart

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "pocket": (74.0, 105.0)}
"""Width and height, in millimetres."""
MOST_EXCEPTIONS = 12
"""How many fit on a page."""

_COLOURS: dict[Action | None, tuple[str, str]] = {
    None: ("#f1f3f5", INK),
    "hit": ("#f1f3f5", INK),
    "stand": ("#f6cd4c", INK),
    "double": ("#56a5dd", INK),
    "triple": ("#2f7fc1", "#ffffff"),
    "quadruple": ("#1b5a9e", "#ffffff"),
    "split": ("#00725a", "#ffffff"),
    "surrender": ("#3a2140", "#ffffff"),
    "rescue": ("#3a2140", "#ffffff"),
}
"""Fill and ink. The fills step down in lightness, so they differ in grey and to every eye."""

_SUBTITLES = {"basic": "Basic strategy", "mimic": "Mimic the dealer", "never-bust": "Never bust"}
_ACROSS = (
    "Your number of cards",
    "Dealer's upcard",
    "Dealer's two cards: a hard total, or an ace and its partner",
)


class PrintedChart(NamedTuple):
    title: str
    subtitle: str
    rules: str
    shorthand: str
    across: str
    """What the columns are."""
    sections: list[Section]
    legend: list[tuple[Cell, str]]
    verdicts: list[str]
    """The edge first; then its cost, and any word on switching and insurance."""
    notes: list[str]
    exceptions: Table | None
    exceptions_note: str
    indices: CountedPlays | None


def parse_paper(paper: str) -> str:
    if str(paper).lower() not in PAPERS:
        raise unknown("paper", paper, PAPERS)
    return paper.lower()


def colours(cell: Cell | None) -> tuple[str, str]:
    return _COLOURS[cell[0] if cell else None]


def printed_chart(
    valued: ValuedChart, name: str = "", indices: CountedPlays | None = None
) -> PrintedChart:
    rules, chart = valued.rules, valued.chart
    name = named_game(rules, name).name or handle(rules).title
    kind = _SUBTITLES.get(valued.strategy, "Strategy chart")
    if valued.true_count is not None:
        kind = "Strategy" if valued.strategy == "basic" else kind
        kind += f" at true count {valued.true_count:+g}"
    absent = [r for r in RANKS if not (rules.deck.faces_of(r) or valued.shoe.count(r))]
    tags = departures(chart, indices.plays) if indices else {}
    cells = {*chart.cells.values(), *(tag.cell for in_cell in tags.values() for tag in in_cell)}
    kind += " with indices" if indices else ""
    return PrintedChart(
        title=name or f"Blackjack: {kind[0].lower()}{kind[1:]}",
        subtitle=kind if name else "",
        rules=rules_in_words(rules),
        shorthand=handle(rules).shorthand,
        across=_ACROSS[rules.dealer_shows],
        sections=[*sections(chart, absent, tags, play_21=rules.play_21), *switch_points(valued)],
        legend=_legend(cells, early=rules.early_surrender),
        verdicts=list(_verdicts(valued, indices)),
        notes=list(_notes(valued)),
        exceptions=exceptions_table(valued, MOST_EXCEPTIONS),
        exceptions_note=_exceptions_note(valued),
        indices=indices,
    )


def switch_points(valued: ValuedChart) -> list[Section]:
    """In Switch, one section: each hand's points, by which the player decides to switch."""
    if valued.switch_table is None:
        return []
    points = {
        hand: by_upcard for hand, by_upcard in valued.switch_table.points.items() if by_upcard
    }
    possible = {shown for by_upcard in points.values() for shown in by_upcard}
    showings = [shown for shown in in_print_order(valued.rules.dealer) if shown in possible]
    hands = sorted(points, key=_hand_order)
    lines = [
        PrintedLine(
            _two_cards(hand), tuple(Spot(str(points[hand].get(s, "-")), None) for s in showings)
        )
        for hand in hands
    ]
    return [Section(POINTS_TITLE, tuple(map(shown_name, showings)), lines)]


def _hand_order(hand: Hand) -> tuple[int, bool, int, bool]:
    """Hard totals, soft totals, and then pairs."""
    pair = UPCARDS.index(hand.pair) if hand.pair else -1
    return pair, hand.soft, hand.total, hand.natural


def _two_cards(hand: Hand) -> str:
    if hand.natural:
        return "natural"
    if hand.switched:
        return "switched A,10"
    if hand.pair:
        return hand_name([hand.pair] * 2)
    return f"A,{hand.total - 11}" if hand.soft else str(hand.total)


def _verdicts(valued: ValuedChart, indices: CountedPlays | None) -> Iterator[str]:
    side, table = "House" if valued.ev <= 0 else "Player's", valued.switch_table
    about, places = ("", 4) if valued.true_count is None else ("about ", 2)
    how = "this chart and the best switches" if table else "this chart"
    how += ", not counting" if indices else ""
    yield f"{side} edge with {how}: {about}{percent(abs(valued.ev), places)}"
    cost = decimal(100 * (valued.best_ev - valued.ev), 4)
    yield f"The chart costs {about}{cost} percentage points against best play."
    if table:
        cost = decimal(100 * (valued.ev - table.ev), 4)
        yield "Switch if that raises the sum of your two hands' points."
        yield f"That costs {about}{cost} percentage points against the best switches."
    if valued.rules.dealer_shows == 1:
        yield (indices and insurance_index(indices)) or _insurance(valued)
    if indices:
        yield tags_note(indices)


def _notes(valued: ValuedChart) -> Iterator[str]:
    rules, chart = valued.rules, valued.chart
    families = {Family.of(row.kind) for row in chart.rows}
    if any("split" in cell for cell in chart.cells.values()):
        when = "again" if rules.max_hands > 1 else "here"
        yield f"A pair that cannot be split {when} plays its total."
    if any(family.special for family in families):
        yield f"{MARK} Some cards differ: see {SPECIAL}, where the last row that fits counts."
    if any(family.free for family in families):
        yield "Free rows are for hands on a free bet: after a free split, all but the first."
    if any(family.doubled for family in families):
        yield "A doubled hand with no row stands, if it may."
    if rules.pays:
        yield pays_in_words(rules)
    if valued.shoe != Shoe.of(rules):
        yield f"Shoe, ace to ten: {valued.shoe}."
    if telling_cards(rules, valued.shoe.seen):
        yield f"Seen: {' '.join(map(str, valued.shoe.seen))}."
    if valued.true_count is not None:
        yield (
            f"Approximate. The count ({valued.system}) includes your cards and what the dealer "
            "shows, as an index does. The edge is for a round that starts at that count."
        )


def exception_hand(exception: ChartException) -> str:
    return f"{exception.suit} {hand_name(exception.cards)}".strip()


def exceptions_table(valued: ValuedChart, most: int | None = None) -> Table | None:
    rows = [
        [exception_hand(e), shown_name(as_shown(e.up)), e.best, e.chart, percent(e.gain, 6)]
        for e in (valued.exceptions or ())[:most]
    ]
    return Table(rows, ["hand", "up", "play", "not", "gain a round"], "<><<>") if rows else None


def _exceptions_note(valued: ValuedChart) -> str:
    if valued.exceptions is None:
        return ""
    count, worth = len(valued.exceptions), sum(e.gain for e in valued.exceptions)
    shown = f"the {MOST_EXCEPTIONS} most valuable of " if count > MOST_EXCEPTIONS else ""
    return f"Exceptions by exact cards: {shown}{count:,}, worth {percent(worth)} in all"


def _legend(used: set[Cell], *, early: bool) -> list[tuple[Cell, str]]:
    order = list(_COLOURS)
    cells = sorted(used, key=lambda cell: list(map(order.index, cell)))
    names = {"surrender": "surrender early"} if early else {}
    return [
        (cell, ", else ".join(names.get(a, a) for a in cell).capitalize() or "Play the usual row")
        for cell in cells
    ]


def _insurance(valued: ValuedChart) -> str:
    if valued.insurance is None:
        return "Insurance cannot arise: the shoe has no ace."
    amount = percent(abs(valued.insurance), 1 if valued.true_count is None else 2)
    worth = f"{'gains' if valued.insurance > 0 else 'loses'} {amount}"
    decline = "Never take" if valued.true_count is None else "Decline"
    advice = "Take" if valued.insurance > 0 else decline
    verdict = f"{advice} insurance: it {worth} of its stake."
    if valued.insurance_break_even is None:
        return verdict
    return f"{verdict} It breaks even at a true count of {signed(valued.insurance_break_even, 2)}."
