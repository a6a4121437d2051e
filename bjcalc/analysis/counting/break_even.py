"""A full-size shoe with the mix of cards expected at each true count: where plays change."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.side_bets.insurance import insurance_ev
from bjcalc.analysis.strategy.candidate_cells import column_members
from bjcalc.engine.results.tally import unsplit_hands
from bjcalc.engine.solution import Solution, solve_mix, under_strategy
from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import ACE
from bjcalc.game.charts.chart import Chart
from bjcalc.game.charts.indices import INSURANCE
from bjcalc.game.charts.rows import COLUMNS, Column, Row, own_row, row_order
from bjcalc.game.count_systems import System
from bjcalc.game.moves import ACTIONS
from bjcalc.game.round import INSURANCE_STAKE
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array
from bjcalc.progress import track

PENETRATION = 0.75
"""How deep the shoe is taken to be dealt, for how often each count arises."""
_STEPS, _KEPT_EVERY = range(-10, 11), 4


@dataclass(frozen=True, kw_only=True)
class CountEdge:
    true_count: float
    basic: float
    """The player's EV with the chart that is played: by default, the full shoe's best."""
    optimal: float
    """The same with best play for that count."""


@dataclass(frozen=True, kw_only=True)
class Index:
    """A true count, with the hand's own cards counted, at which a two-card play changes."""

    hand: str
    """A chart's row, or `insurance`."""
    up: Column
    true_count: float
    below: str
    action: str
    """The play at or above the index."""
    gain: float
    """The EV a round that knowing it is worth, in smallest bets: under the bets given, or flat."""
    count: int | None = None
    """Where shoes were dealt: the best count to act from, as the player counts and rounds it."""


class Mixes(NamedTuple):
    edges: tuple[CountEdge, ...]
    indices: list[tuple[Index, Row]]
    """Most valuable first, each with its row."""


def by_mix(
    rules: Rules,
    shoe: Shoe,
    system: System,
    chart: Chart,
    keep: Callable[[float, Solution, Solution], None],
) -> Mixes:
    """`keep` is shown the chart's play and best play at a few of the counts."""
    step = system.step(shoe)
    edges, choices = [], []
    for steps in track(_STEPS, "True counts"):
        with suppress(ImpossibleError):
            mix = system.counts_at(step * steps, shoe, rules.deck)
            best = solve_mix(rules, shoe, mix)
            played = under_strategy(best, chart)
            edges.append(CountEdge(true_count=step * steps, basic=played.ev, optimal=best.ev))
            choices.append(
                _choices(best, system.balanced(shoe))
                | _insurance(rules, shoe, system, step * steps)
            )
            if steps % _KEPT_EVERY == 0:
                keep(step * steps, played, best)
    counts = np.array([edge.true_count for edge in edges])
    frequency = _frequencies(counts, step, system, shoe, rules.deck.size)
    indices = _indices(counts, frequency, choices, shoe, rules)
    return Mixes(tuple(edges), sorted(indices, key=lambda found: -found[0].gain))


@dataclass(frozen=True)
class _Choice:
    masses: dict[str, float]
    seen: float
    """What the hand's cards and the upcard add to the running count, on average."""


_Choices = dict[tuple[Row, Column, bool], _Choice]
"""By hand, upcard and whether it is the choice to surrender, which is weighed on its own."""


def _choices(best: Solution, tags: list[float]) -> _Choices:
    rules, deals = best.rules, unsplit_hands(best, longest=2)
    in_column, showings = column_members(rules), rules.dealer.showings
    dealt = deals.masses.dealt * deals.orders * (deals.masses.played != 0)
    held = [sum(tags[rank - 1] for rank in hand.ranks) for hand in deals.hands]
    seen = np.add.outer(held, [sum(tags[rank - 1] for rank in shown) for shown in showings])
    options = (deals.masses.actions * deals.orders) @ in_column
    weights, running = dealt @ in_column, (dealt * seen) @ in_column
    members: dict[Row, list[int]] = defaultdict(list)
    for index, hand in enumerate(deals.hands):
        members[own_row(hand, rules.paytable)].append(index)

    choices: _Choices = {}
    for row in sorted(members, key=row_order):
        for place, column in enumerate(COLUMNS[rules.dealer_shows]):
            hands, shown = members[row], in_column[:, place].argmax()
            mean_seen = running[hands, place].sum() / max(weights[hands, place].sum(), 1e-300)
            legal = np.flatnonzero(deals.legal[:, hands, shown].all(1))
            plays: dict[str, float] = {ACTIONS[a]: options[a, hands, place].sum() for a in legal}
            if (surrender := plays.pop("surrender", None)) is not None:
                either = {"play": max(plays.values()), "surrender": surrender}
                choices[row, column, True] = _Choice(either, mean_seen)
            choices[row, column, False] = _Choice(plays, mean_seen)
    return choices


def _insurance(rules: Rules, shoe: Shoe, system: System, before_deal: float) -> _Choices:
    if rules.dealer_shows != 1 or not shoe.count(ACE):
        return {}
    ace = system.balanced(shoe)[ACE - 1]
    true_count = (before_deal * shoe.size + ace * rules.deck.size) / (shoe.size - 1)
    ace_up = system.counts_at(before_deal, shoe, rules.deck)[ACE - 1] / shoe.size
    ev = insurance_ev(system.ten_under_ace(true_count, shoe, rules.deck))
    masses = {"decline": 0, "insure": INSURANCE_STAKE * ace_up * ev}
    return {(INSURANCE, ACE, False): _Choice(masses, ace)}


def _frequencies(counts: Array, step: float, system: System, shoe: Shoe, deck_size: int) -> Array:
    """How often each count arises, as a mixture of normal distributions over the depths dealt."""
    depths = (np.arange(20) + 0.5) / 20 * PENETRATION
    spreads = deck_size * system.spread(shoe) * np.sqrt(depths / (1 - depths) / (shoe.size - 1))
    bounds = [-math.inf, *(counts[1:] - step / 2), math.inf]
    return np.diff([np.mean([NormalDist(0, s).cdf(bound) for s in spreads]) for bound in bounds])


def _indices(
    counts: Array, frequency: Array, choices: list[_Choices], shoe: Shoe, rules: Rules
) -> Iterator[tuple[Index, Row]]:
    """Wherever the best action differs between neighbouring counts, interpolate to the tie."""
    deck_size = rules.deck.size
    for key in choices[0]:
        row, up, _ = key
        actions = list(choices[0][key].masses)
        masses = np.array([list(choice[key].masses.values()) for choice in choices])
        best = masses.argmax(1)
        for at in np.flatnonzero(np.diff(best)):
            lead = masses[:, best[at + 1]] - masses[:, best[at]]
            tie = np.interp(0, lead[at : at + 2], counts[at : at + 2])
            cards = 1 if row == INSURANCE else 2 + rules.dealer_shows
            running = tie * shoe.size / deck_size + choices[at][key].seen
            beyond = counts > tie if tie > 0 else counts < tie  # away from the count of 0
            departures = np.maximum(lead if tie > 0 else -lead, 0) * beyond
            index = Index(
                hand=INSURANCE.kind if row == INSURANCE else str(row),
                up=up,
                true_count=float(running * deck_size / (shoe.size - cards)),
                below=actions[best[at]],
                action=actions[best[at + 1]],
                gain=float(frequency @ departures),
            )
            yield index, row
