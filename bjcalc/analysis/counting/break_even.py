"""The true counts at which the best play of two cards changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.side_bets.insurance import insurance_ev
from bjcalc.analysis.strategy.candidate_cells import column_members
from bjcalc.engine.results.tally import unsplit_hands
from bjcalc.engine.solution import Solution
from bjcalc.game.cards import ACE
from bjcalc.game.charts.indices import INSURANCE, IndexPlay
from bjcalc.game.charts.rows import COLUMNS, Column, Row, own_row, row_order
from bjcalc.game.count_systems import System
from bjcalc.game.moves import ACTIONS
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import ratio_or_zero


@dataclass(frozen=True, kw_only=True)
class Index:
    """A count at which the play of a hand changes.

    Attributes:
        hand: The chart's row, or `insurance`.
        up: What the dealer shows.
        true_count: The break-even true count, with the hand's own cards counted. Approximate.
        below: The play below that count.
        action: The play at or above it.
        gain: What it adds to a round, in smallest bets. Sampled, and 0 if too small to tell from
            noise.
        count: If shoes were dealt, the best whole count to act from, as the player rounds it; else
            None.
    """

    hand: str
    up: Column
    true_count: float
    below: str
    action: str
    gain: float
    count: int | None = None


class _TwoCardCell(NamedTuple):
    row: Row
    up: Column
    on_surrender: bool
    """Whether it is the choice to surrender, which is weighed on its own."""


class _Options(NamedTuple):
    masses: dict[str, float]
    """Each action's EV, times the chance of the hand."""
    tags_seen: float
    """What the hand's cards and the upcard add to the running count, on average."""


TwoCardChoices = dict[_TwoCardCell, _Options]


def two_card_choices(best: Solution, system: System, before_deal: float) -> TwoCardChoices:
    """`best` is best play on the mix of cards expected at the true count `before_deal`."""
    rules, deals, tags = best.rules, unsplit_hands(best, longest=2), system.balanced(best.shoe)
    in_column, showings = column_members(rules), rules.dealer.showings
    hand_tags = [sum(tags[rank - 1] for rank in hand.ranks) for hand in deals.hands]
    shown_tags = [sum(tags[rank - 1] for rank in shown) for shown in showings]
    dealt = deals.masses.dealt * deals.orders * (deals.masses.played != 0)  # [hand, what shows]

    own_rows = [own_row(hand, rules.paytable) for hand in deals.hands]
    rows = sorted(set(own_rows), key=row_order)
    in_row = np.array([[row == hands_row for hands_row in own_rows] for row in rows], float)
    masses = in_row @ (deals.masses.actions * deals.orders) @ in_column  # [action, row, column]
    legal = in_row @ ~deals.legal[..., in_column.argmax(0)] == 0  # for every hand of the row
    tags_seen = ratio_or_zero(
        in_row @ (dealt * np.add.outer(hand_tags, shown_tags)) @ in_column,
        in_row @ dealt @ in_column,
    )

    choices: TwoCardChoices = {}
    for row_number, column_number in np.ndindex(tags_seen.shape):
        cell = (slice(None), row_number, column_number)
        row, up = rows[row_number], COLUMNS[rules.dealer_shows][column_number]
        plays: dict[str, float] = dict(
            compress(zip(ACTIONS, masses[cell].tolist(), strict=True), legal[cell])
        )
        seen = float(tags_seen[row_number, column_number])
        if (surrender := plays.pop("surrender", None)) is not None:
            either = {"play": max(plays.values()), "surrender": surrender}
            choices[_TwoCardCell(row, up, on_surrender=True)] = _Options(either, seen)
        choices[_TwoCardCell(row, up, on_surrender=False)] = _Options(plays, seen)
    return choices | _insurance(rules, best.shoe, system, before_deal)


def _insurance(rules: Rules, shoe: Shoe, system: System, before_deal: float) -> TwoCardChoices:
    if rules.dealer_shows != 1 or not shoe.count(ACE):
        return {}
    ace_tag = system.balanced(shoe)[ACE - 1]
    true_count = (before_deal * shoe.size + ace_tag * rules.deck.size) / (shoe.size - 1)
    ev = insurance_ev(system.ten_under_ace(true_count, shoe, rules.deck))
    decision = _TwoCardCell(INSURANCE, ACE, on_surrender=False)
    return {decision: _Options({"decline": 0, "insure": ev}, ace_tag)}


def break_even_plays(
    rules: Rules, shoe: Shoe, true_counts: Sequence[float], choices: Sequence[TwoCardChoices]
) -> Iterator[IndexPlay]:
    """Wherever the best action differs between neighbouring counts, interpolate to where they tie.

    That count is before the deal. The play's count has the cards on the table in it too.
    """
    deck_size = rules.deck.size
    for decision, options in choices[0].items():
        actions = list(options.masses)
        masses = np.array([list(at_count[decision].masses.values()) for at_count in choices])
        best = masses.argmax(1)
        for step in np.flatnonzero(np.diff(best)).tolist():
            around = slice(step, step + 2)
            lead = masses[around, best[step + 1]] - masses[around, best[step]]
            before_deal = np.interp(0, lead, true_counts[around])
            cards_seen = 1 if decision.row == INSURANCE else 2 + rules.dealer_shows
            running = before_deal * shoe.size / deck_size + choices[step][decision].tags_seen
            true_count = float(running * deck_size / (shoe.size - cards_seen))
            above, below = actions[best[step + 1]], actions[best[step]]
            yield IndexPlay(decision.row, decision.up, above, true_count, below)
