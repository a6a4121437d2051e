"""What a printed chart says, whatever it is printed on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from bjcalc.errors import unknown
from bjcalc.game.cards import ACE, UPCARDS, hand_name
from bjcalc.game.charts.chart import Cell, code
from bjcalc.game.charts.indices import departures
from bjcalc.game.charts.rows import Family, Row
from bjcalc.game.dealer import as_shown, in_print_order, shown_name
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action
from bjcalc.game.seen import telling_cards
from bjcalc.game.shoe import Shoe
from bjcalc.readers.charts.labels import POINTS_TITLE
from bjcalc.render.blocks import INK, Table
from bjcalc.render.chart.cell_lines import FREE, MARK, CellPrinter, PrintedLine, Spot
from bjcalc.render.chart.index_tags import insurance_index, tags_note
from bjcalc.render.chart.sections import SPECIAL, UNSPLIT_ACES, Section, sections
from bjcalc.render.numerals import decimal, percent, signed
from bjcalc.render.words import handle, named_game, pays_in_words, rules_in_words

if TYPE_CHECKING:
    from bjcalc.analysis.counting.counted_plays import CountedPlays
    from bjcalc.analysis.strategy.valued_chart import ChartException, ValuedChart

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "pocket": (74.0, 105.0)}
"""Width and height, in millimetres."""
MOST_EXCEPTIONS = 12
"""How many fit on a page."""
FOLDING = "A number in a cell counts your cards: S4 is stand, but hit with 4 cards or more."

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
    aces_may_stay_whole: bool
    """Whether two aces are ever played by the row for soft 12."""
    legend: list[tuple[Spot, str]]
    key: list[str]
    """What else a reader needs, to follow the chart."""
    advice: list[str]
    """On switching, insurance and indices."""
    verdicts: list[str]
    """The edge first, and then what the chart costs."""
    notes: list[str]
    exceptions: Table | None
    exceptions_note: str
    indices: CountedPlays | None
    bets: tuple[tuple[Spot, str], ...] = ()
    """On a counter's card: each bet, and the counts that it is for."""
    bets_title: str = ""

    @property
    def drawn_sections(self) -> list[Section]:
        """Text reads back as the whole chart, but a picture can do without a row that is moot."""
        moot = None if self.aces_may_stay_whole else UNSPLIT_ACES
        return [
            section._replace(lines=[line for line in section.lines if line.label != moot])
            for section in self.sections
        ]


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
    tags = departures(chart, indices.plays) if indices else {}
    printed = sections(CellPrinter(valued, tags))
    spots = [spot for section in printed for line in section.lines for spot in line.spots]
    kind += " with indices" if indices else ""
    return PrintedChart(
        title=name or f"Blackjack: {kind[0].lower()}{kind[1:]}",
        subtitle=kind if name else "",
        rules=rules_in_words(rules),
        shorthand=handle(rules).shorthand,
        across=_ACROSS[rules.dealer_shows],
        sections=[*printed, *switch_points(valued)],
        aces_may_stay_whole=_aces_may_stay_whole(valued),
        legend=_legend(spots, early=rules.early_surrender),
        key=list(_key(valued, spots)),
        advice=list(_advice(valued, indices)),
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
        yield f"The points cost {about}{cost} percentage points against the best switches."


def _advice(valued: ValuedChart, indices: CountedPlays | None) -> Iterator[str]:
    if valued.switch_table:
        yield "Switch if that raises the sum of your two hands' points."
    if valued.rules.dealer_shows == 1:
        yield (indices and insurance_index(indices)) or _insurance(valued)
    if indices:
        yield tags_note(indices)


def _key(valued: ValuedChart, spots: list[Spot]) -> Iterator[str]:
    families = {Family.of(row.kind) for row in valued.chart.rows}
    if any(spot.hits_from for spot in spots):
        yield FOLDING
    if any(family.special for family in families):
        yield f"{MARK} Some cards differ: see {SPECIAL}, where the last row that fits counts."
    if any(family.free for family in families):
        yield "After a free split, every hand but the first is on a free bet."
    if any(family.doubled for family in families):
        yield "A doubled hand with no row stands, if it may."
    if valued.shoe != Shoe.of(valued.rules):
        yield f"Shoe, ace to ten: {valued.shoe}."
    if telling_cards(valued.rules, valued.shoe.seen):
        yield f"Seen: {' '.join(map(str, valued.shoe.seen))}."
    if valued.true_count is not None:
        yield (
            f"Approximate. The count ({valued.system}) includes your cards and what the dealer "
            "shows, as an index does. The edge is for a round that starts at that count."
        )


def _notes(valued: ValuedChart) -> Iterator[str]:
    if any("split" in cell for cell in valued.chart.cells.values()):
        when = "again" if valued.rules.max_hands > 1 else "here"
        yield f"A pair that cannot be split {when} plays its total. Only then are two aces soft 12."
    if valued.rules.pays:
        yield pays_in_words(valued.rules)


def _aces_may_stay_whole(valued: ValuedChart) -> bool:
    rules = valued.rules
    settles = {"hit", "stand", *(["split"] if rules.max_hands > 1 else [])}
    undecided = any(not settles & {*cell} for cell in valued.chart.line(Row("pair", ACE)))
    return undecided or (rules.hit_split_aces and rules.max_hands > 1)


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


def _legend(spots: list[Spot], *, early: bool) -> list[tuple[Spot, str]]:
    used = {spot.code: spot.cell or () for spot in spots}
    used |= {code(index.cell): index.cell for spot in spots for index in spot.indices}
    order, names = list(_COLOURS), {"surrender": "surrender early"} if early else {}

    def meaning(letters: str) -> str:
        plays = ", else ".join(names.get(action, action) for action in used[letters])
        plays = f"free {plays}" if letters.startswith(FREE) else plays
        return plays.capitalize() or "Play the usual row"

    in_order = sorted(used, key=lambda letters: (list(map(order.index, used[letters])), letters))
    return [(Spot(letters, used[letters]), meaning(letters)) for letters in in_order]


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
