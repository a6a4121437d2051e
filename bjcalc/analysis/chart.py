"""A chart with all that is printed beside it: its edge, its cells' values and its exceptions."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bjcalc.analysis.cells import DEALT, LIVE, decisions, own_row, tally
from bjcalc.analysis.insurance import insurance_ev
from bjcalc.analysis.strategy import Strategy, play_for, strategy_name
from bjcalc.engine.multisets import cards_of
from bjcalc.engine.play import Play
from bjcalc.engine.player import pick
from bjcalc.errors import InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import ACE, RANKS, TEN
from bjcalc.game.chart import Chart, Row
from bjcalc.game.counting import System, SystemLike
from bjcalc.game.hand import ACTIONS, DRAWING, Action
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike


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
    mix = () if true_count is None else counter.counts_at(true_count, shoe)
    play = play_for(rules, shoe, strategy, mix=mix)
    ten = Fraction((mix or shoe.counts)[TEN - 1]) / (shoe.size - (not shoe.infinite))
    if (chart := play.chart) is None:
        raise InputError("optimal play fits no chart; ask for basic, with its exceptions")
    return ValuedChart(
        rules=rules,
        shoe=shoe,
        strategy=strategy_name(strategy),
        true_count=true_count,
        system=counter.name,
        chart=chart,
        ev=play.ev,
        insurance=insurance_ev(ten) if shoe.count(ACE) else None,
        values=_cell_values(play, chart),
        exceptions=_exceptions(play) if exceptions else None,
    )


def _cell_values(play: Play, chart: Chart) -> Mapping[tuple[Row, int], tuple[CellValues, ...]]:
    rules, counted = play.masses.rules, tally(play)
    groups = defaultdict(list)
    for index, hand in enumerate(counted.hands):
        if counted.legal[: len(DRAWING), index, 0].sum() > 1:
            dealt = hand.size == 2 and not hand.split_from
            groups[chart.covering(own_row(hand)), dealt].append(index)
    values = defaultdict(list)
    for (row, dealt), members in sorted(groups.items(), reverse=True):
        reached, possible = (sums[:, members].sum(1).T.tolist() for sums in counted[2:])
        for up in RANKS:
            legal = counted.legal[:, members, up - 1].all(1).reshape(-1)
            mass = reached[up - 1] if reached[up - 1][DEALT] > 1e-15 else possible[up - 1]
            actions = tuple(action for action, may in zip(ACTIONS, legal, strict=True) if may)
            early = rules.early_surrender and "surrender" in actions
            weight = mass[LIVE if rules.peeks(up) and not early else DEALT]
            if weight > 0:
                ev = {a: (mass[ACTIONS.index(a)] + mass[DEALT] - weight) / weight for a in actions}
                played = chart.action(counted.hands[members[0]], up, actions)
                found = CellValues(first_two_cards=dealt, played=played, ev=FrozenDict(ev))
                values[row, up].append(found)
    return FrozenDict({cell: tuple(found) for cell, found in values.items()})


def _exceptions(play: Play) -> tuple[ChartException, ...]:
    lattice, optimal = play.masses.lattice, Play(play.masses)
    states = np.flatnonzero((lattice.split_from == 0) & (lattice.size >= 2))
    options, charted, best = optimal.options(states), play.choices(states), optimal.choices(states)
    lead = pick(options, best) - pick(options, charted)
    gain = np.where(lead > play.masses.slack[states], lead * decisions(play)[states], 0)
    found = (
        ChartException(
            cards=cards_of(lattice.keys[states[row]])[::-1],
            up=RANKS[column],
            chart=ACTIONS[charted[row, column]],
            best=ACTIONS[best[row, column]],
            gain=float(gain[row, column]),
        )
        for row, column in np.argwhere(gain > 0)
    )
    return tuple(sorted(found, key=lambda exception: -exception.gain))
