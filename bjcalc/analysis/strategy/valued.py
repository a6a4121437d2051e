"""A chart with all that is printed beside it: its edge, its cells' values and its exceptions."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bjcalc.analysis.side.insurance import insurance_ev
from bjcalc.analysis.strategy.cell_values import CellValues, cell_values
from bjcalc.analysis.strategy.named import Strategy, chart_for, strategy_name
from bjcalc.analysis.strategy.search import improved_chart
from bjcalc.arguments import public
from bjcalc.engine.questions import SwitchTable, switch_table, unsplit_hands
from bjcalc.engine.solve import Solution, solve_mix, under_strategy, without_switch
from bjcalc.errors import InputError
from bjcalc.game.cards import ACE, TEN
from bjcalc.game.chart import Chart
from bjcalc.game.counting import System, SystemLike
from bjcalc.game.dealer import Up, as_up
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.game.rows import Column, Row, suit_name
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import TIE


@dataclass(frozen=True, kw_only=True)
class ChartException:
    """An unsplit, undoubled hand whose exact cards call for another play than the chart's."""

    cards: tuple[int, ...]
    up: Up
    chart: Action
    best: Action
    gain: float
    """The EV a round that the better play is worth, at the rate that the chart meets the hand."""
    suit: str = ""
    """Where the game pays for it: a suit, or `suited` for any that it does not name."""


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
    """Insurance's value per unit staked, with only the ace out; None if it cannot arise."""
    values: Mapping[tuple[Row, Column], tuple[CellValues, ...]]
    """By row and upcard, for the cells that this shoe can deal."""
    exceptions: tuple[ChartException, ...] | None
    """Most valuable first, if they were asked for."""
    best_ev: float | None = None
    """A round's value under best play."""
    switch_table: SwitchTable | None = None
    """In Switch. `ev` is for the best switches, and this has its own."""
    insurance_count: float | None = None
    """What `true_count` becomes once the dealer's ace is seen. Insurance's index goes by that."""


@public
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
    played = under_strategy(best, chart)
    return ValuedChart(
        rules=rules,
        shoe=shoe,
        strategy=strategy_name(strategy),
        true_count=true_count,
        system=counter.name,
        chart=chart,
        ev=played.ev,
        insurance=insurance_ev(ten) if shoe.count(ACE) and rules.dealer_shows == 1 else None,
        values=cell_values(without_switch(played), chart),
        exceptions=_exceptions(played, best) if exceptions else None,
        best_ev=best.ev,
        switch_table=switch_table(played),
        insurance_count=None if true_count is None else _with_ace(true_count, counter, rules, shoe),
    )


def _with_ace(true_count: float, system: System, rules: Rules, shoe: Shoe) -> float:
    running = true_count * shoe.size / rules.deck.size + system.balanced(shoe)[ACE - 1]
    return running * rules.deck.size / (shoe.size - 1)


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
            up=as_up(best.rules.dealer.showings[column]),
            chart=ACTIONS[charted.choice[hand, column]],
            best=ACTIONS[optimal.choice[hand, column]],
            gain=float(gain[hand, column]),
            suit=suit_name(charted.hands[hand].suit, best.rules.paytable),
        )
        for hand, column in np.argwhere(gain > 0)
        if not charted.hands[hand].doubles
    )
    return tuple(sorted(found, key=lambda exception: -exception.gain))
