"""A chart with all that is printed beside it: its edge, its cells' values and its exceptions."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bjcalc.analysis.side.insurance import insurance_ev
from bjcalc.analysis.strategy.named import Strategy, chart_for, strategy_name
from bjcalc.analysis.strategy.search import improved_chart
from bjcalc.engine.questions import tallied, unsplit_hands
from bjcalc.engine.solve import Solution, replay, solve_mix
from bjcalc.errors import InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import ACE, RANKS, TEN
from bjcalc.game.chart import Chart, Row, own_row
from bjcalc.game.counting import System, SystemLike
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import TIE


@dataclass(frozen=True, kw_only=True)
class CellValues:
    """Averages over some of a cell's hands, each weighted by how often it arises."""

    first_two_cards: bool
    """Whether they are the hands as dealt, or those after a hit or a split."""
    played: Action
    ev: Mapping[Action, float]
    """Per initial bet, playing on by the chart; given no natural where the dealer peeks, unless
    early surrender has to be weighed before that."""


@dataclass(frozen=True, kw_only=True)
class ChartException:
    """An unsplit hand whose exact cards call for another play than the chart's."""

    cards: tuple[int, ...]
    up: int
    chart: Action
    best: Action
    gain: float
    """The EV a round that the better play is worth, at the rate that the chart meets the hand."""


@dataclass(frozen=True, kw_only=True)
class ValuedChart:
    rules: Rules
    shoe: Shoe
    strategy: str
    true_count: float | None
    """If there is one, every figure is approximate: for the mix of cards expected at that count."""
    system: str
    chart: Chart
    ev: float
    """A round's value when this chart is played."""
    insurance: Fraction | None
    """Insurance's value per unit staked, with only the ace out; None if the shoe has no ace."""
    values: Mapping[tuple[Row, int], tuple[CellValues, ...]]
    """By row and upcard, for the cells that this shoe can deal."""
    exceptions: tuple[ChartException, ...] | None
    """Most valuable first, if they were asked for."""


def value_chart(
    rules: Rules = DEFAULT_RULES,
    *,
    strategy: Strategy = "basic",
    shoe: ShoeLike = None,
    exceptions: bool = False,
    true_count: float | None = None,
    system: SystemLike = "hi-lo",
) -> ValuedChart:
    """With `true_count`, for the mix of cards that is expected at that count before the deal."""
    shoe, counter = Shoe.of(rules, shoe), System.of(system)
    mix = () if true_count is None else counter.counts_at(true_count, shoe, rules.deck)
    best, basic = solve_mix(rules, shoe, mix), strategy_name(strategy) == "basic"
    chart = improved_chart(best) if basic else chart_for(rules, shoe, strategy)
    ten = Fraction((mix or shoe.counts)[TEN - 1]) / (shoe.size - (not shoe.infinite))
    if chart is None:
        raise InputError("optimal play fits no chart; ask for basic, with its exceptions")
    played = replay(best, chart)
    return ValuedChart(
        rules=rules,
        shoe=shoe,
        strategy=strategy_name(strategy),
        true_count=true_count,
        system=counter.name,
        chart=chart,
        ev=played.ev,
        insurance=insurance_ev(ten) if shoe.count(ACE) else None,
        values=_cell_values(played, chart),
        exceptions=_exceptions(played, best) if exceptions else None,
    )


def _cell_values(
    played: Solution, chart: Chart
) -> Mapping[tuple[Row, int], tuple[CellValues, ...]]:
    rules, counted = played.rules, tallied(played)
    groups = defaultdict(list)
    for index, hand in enumerate(counted.hands):
        groups[chart.covering(own_row(hand)), hand.as_dealt].append(index)
    values = defaultdict(list)
    for (row, dealt), members in sorted(groups.items(), reverse=True):
        for column, up in enumerate(RANKS):
            met = counted.reached.dealt[members, column].sum() > 1e-15
            sums = counted.reached if met else counted.possible
            masses, peeked, weight, after_peek = (s[..., members, column].sum(-1) for s in sums)
            legal = counted.legal[:, members, column].all(1)
            actions = tuple(ACTIONS[action] for action in np.flatnonzero(legal))
            if not (rules.early_surrender and "surrender" in actions):
                masses, weight = masses - peeked, after_peek
            if weight > 0:
                ev = {a: float(masses[ACTIONS.index(a)] / weight) for a in actions}
                action = chart.action(counted.hands[members[0]], up, actions)
                found = CellValues(first_two_cards=dealt, played=action, ev=FrozenDict(ev))
                values[row, up].append(found)
    return FrozenDict({cell: tuple(found) for cell, found in values.items()})


def _exceptions(played: Solution, best: Solution) -> tuple[ChartException, ...]:
    charted, optimal = unsplit_hands(played), unsplit_hands(best)
    best_mass, chart_mass = (
        np.take_along_axis(optimal.masses.actions, hands.choice[None], 0)[0]
        for hands in (optimal, charted)
    )
    lead = best_mass - chart_mass
    gain = np.where(lead > TIE * optimal.masses.dealt, lead * charted.orders, 0)
    found = (
        ChartException(
            cards=charted.hands[hand].ranks[::-1],
            up=RANKS[column],
            chart=ACTIONS[charted.choice[hand, column]],
            best=ACTIONS[optimal.choice[hand, column]],
            gain=float(gain[hand, column]),
        )
        for hand, column in np.argwhere(gain > 0)
    )
    return tuple(sorted(found, key=lambda exception: -exception.gain))
