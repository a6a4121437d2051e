"""A chart with all that is printed beside it: its edge, its cells' values and its exceptions."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bjcalc.analysis.side_bets.insurance import insurance, insurance_ev
from bjcalc.analysis.strategy.at_count import AtDecision
from bjcalc.analysis.strategy.best_chart import chart_from, improved_chart
from bjcalc.analysis.strategy.cell_values import CellValues, cell_values
from bjcalc.analysis.strategy.strategies import Strategy, chart_for, strategy_name
from bjcalc.arguments import public
from bjcalc.engine.results.switching import SwitchTable, switch_table
from bjcalc.engine.results.tally import Unsplit, tallied, unsplit_hands
from bjcalc.engine.solution import Solution, solve_mix, under_strategy, without_switch
from bjcalc.errors import InputError
from bjcalc.game.cards import ACE
from bjcalc.game.charts.chart import Chart
from bjcalc.game.charts.rows import Column, Row, suit_name
from bjcalc.game.count_systems import System, SystemLike
from bjcalc.game.dealer import Up, as_up
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import TIE


@dataclass(frozen=True, kw_only=True)
class ChartException:
    """A hand whose exact cards call for another play than the chart's. It is unsplit and undoubled.

    Attributes:
        cards: The hand's ranks, with the ace as 1.
        up: What the dealer shows.
        chart: The chart's action.
        best: The better action.
        gain: What the better action adds to the EV of a round, in initial bets.
        suit: The hand's suit where the game pays for it, or `suited` for any one suit; else empty.
    """

    cards: tuple[int, ...]
    up: Up
    chart: Action
    best: Action
    gain: float
    suit: str


@dataclass(frozen=True, kw_only=True)
class ValuedChart:
    """A chart with its EVs.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        strategy: The strategy: `basic`, `mimic`, `never-bust`, or `chart` for a given one.
        true_count: The true count at each decision, or None for the whole shoe. With one, every
            figure is approximate.
        system: The counting system that `true_count` is in.
        chart: The chart.
        ev: A round's EV under the chart, in initial bets. With `true_count`, the round starts at
            that count.
        insurance: Insurance's EV per unit staked, with only the ace out; None if it cannot arise.
        values: By row and column, each action's EV in the cells that the shoe can deal.
        exceptions: If they were asked for, the hands that call for another play, the most valuable
            first.
        best_ev: A round's EV under best play, in initial bets.
        switch_table: In Switch, each hand's points and the EV of switching by them. `ev` assumes
            the best switches.
        insurance_count: The true count that `insurance` is for, with the dealer's ace counted.
        insurance_break_even: With `true_count`, the count at which insurance breaks even, if there
            is one.
    """

    rules: Rules
    shoe: Shoe
    strategy: str
    true_count: float | None
    system: str
    chart: Chart
    ev: float
    insurance: Fraction | None
    values: Mapping[tuple[Row, Column], tuple[CellValues, ...]]
    exceptions: tuple[ChartException, ...] | None
    best_ev: float
    switch_table: SwitchTable | None
    insurance_count: float | None
    insurance_break_even: float | None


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
    """Basic strategy or another chart, with its EV and the EVs in its cells.

    `true_count` is the count at each decision, with the hand and the upcard counted.
    """
    shoe, count_system = Shoe.of(rules, shoe), System.of(system)
    mix = () if true_count is None else count_system.counts_at(true_count, shoe, rules.deck)
    best = solve_mix(rules, shoe, mix)
    at_count = None if true_count is None else AtDecision(best, count_system, true_count)
    if strategy_name(strategy) != "basic":
        chart = chart_for(rules, shoe, strategy)
    else:
        chart = chart_from(rules, at_count.tallied()) if at_count else improved_chart(best)
    if chart is None:
        raise InputError("optimal play fits no chart; ask for basic, with its exceptions")
    played, most_cards = under_strategy(best, chart), max(row.cards for row in chart.rows)
    alone = without_switch(played)
    tally = at_count.tallied(chart, most_cards) if at_count else tallied(alone, most_cards)
    listed = None
    if exceptions and at_count:
        listed = _exceptions(alone, at_count.unsplit_hands())
    elif exceptions:
        listed = _exceptions(played, unsplit_hands(best))
    insured, break_even = _insurance(rules, shoe, count_system, true_count)
    return ValuedChart(
        rules=rules,
        shoe=shoe,
        strategy=strategy_name(strategy),
        true_count=true_count,
        system=count_system.name,
        chart=chart,
        ev=played.ev,
        insurance=insured,
        values=cell_values(rules, chart, tally),
        exceptions=listed,
        best_ev=best.ev,
        switch_table=switch_table(played),
        insurance_count=true_count,
        insurance_break_even=break_even,
    )


def _insurance(
    rules: Rules, shoe: Shoe, system: System, true_count: float | None
) -> tuple[Fraction | None, float | None]:
    """Insurance's EV per unit staked and, given a true count, its break-even count."""
    if not shoe.count(ACE) or rules.dealer_shows != 1:
        return None, None
    if true_count is None:
        return insurance(shoe).ev, None
    ev, at_zero, at_one = (
        insurance_ev(system.ten_under_ace(count, shoe, rules.deck)) for count in (true_count, 0, 1)
    )
    slope = at_one - at_zero
    return Fraction(ev), -at_zero / slope if abs(slope) > TIE else None


def _suit_in_words(suit: str, played: Solution) -> str:
    """A suit with seen cards plays unlike the others, so it goes by its own name."""
    is_seen = any(card.suit == suit for card in played.shoe.seen)
    return suit if is_seen else suit_name(suit, played.rules.paytable)


def _exceptions(played: Solution, optimal: Unsplit) -> tuple[ChartException, ...]:
    """Where best play differs from the chart, and what each difference gains a round.

    Arrays are [hand, upcard]. A mass is an EV times the chance of one order of the hand's cards,
    so the gain is the lead in mass times the number of orders in which the chart reaches the hand.
    """
    charted, rules = unsplit_hands(played), played.rules
    best_mass, chart_mass = (
        np.take_along_axis(optimal.masses.actions, hands.choice[None], 0)[0]
        for hands in (optimal, charted)
    )
    lead = best_mass - chart_mass
    gain = np.where(lead > TIE * optimal.masses.dealt, lead * charted.orders, 0)
    exceptions = (
        ChartException(
            cards=charted.hands[hand].ranks[::-1],
            up=as_up(rules.dealer.showings[column]),
            chart=ACTIONS[charted.choice[hand, column]],
            best=ACTIONS[optimal.choice[hand, column]],
            gain=float(gain[hand, column]),
            suit=_suit_in_words(charted.hands[hand].suit, played),
        )
        for hand, column in np.argwhere(gain > 0)
        if not charted.hands[hand].doubles
    )
    return tuple(sorted(exceptions, key=lambda exception: -exception.gain))
