"""A par sheet: all that a game's designer or tester states about it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import NormalDist

from bjcalc.analysis.risk.risk import NO_DEVIATION
from bjcalc.analysis.risk.round_outcomes import Outcome, outcomes
from bjcalc.analysis.side_bets.against_an_ace import insurance_bet
from bjcalc.analysis.side_bets.pricing import SideBet
from bjcalc.analysis.side_bets.side_bets import Amount, BetLike, SideBets, definitions, side_bets
from bjcalc.analysis.strategy.strategies import NAMES, chart_for
from bjcalc.analysis.strategy.valued_chart import ValuedChart, value_chart
from bjcalc.analysis.values.dealer_outcomes import DealerOutcomes, dealer_outcomes
from bjcalc.analysis.values.edge import Edge, edge_of
from bjcalc.arguments import public
from bjcalc.engine.results.actions import action_rates, extremes
from bjcalc.engine.solution import solve, under_strategy
from bjcalc.errors import ImpossibleError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import Cards
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, Splits, refuse_full
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.game.side_bets.definition import SideBetDefinition

VOLATILITY_DEVIATIONS = 1.645
"""The trade's volatility index is the half-width of a 90% interval."""
ROUNDS = tuple(10**power for power in range(3, 9))
LEVELS = (0.90, 0.95, 0.99)


@dataclass(frozen=True, kw_only=True)
class RtpInterval:
    """Where the RTP measured over some rounds falls. Approximate, by a normal distribution.

    Attributes:
        rounds: The number of rounds.
        level: The chance that it falls in the interval.
        low: The interval's lower end, as an RTP per initial bet.
        high: Its upper end.
    """

    rounds: int
    level: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class ParSheet:
    """A game's par sheet: one box off the top of the shoe, with no insurance taken.

    Whatever names no strategy is for best play. In Switch, the outcomes, the distribution and the
    actions are those of one of the two hands.

    Attributes:
        game: The game.
        shoe: The shoe that the rounds start from.
        splits: How split hands are played: `cdp1` or `cdz`.
        edges: The return under each strategy, by its name.
        outcomes: The ways that a round can end.
        actions: How many times a round takes each action, on average. A forced stand does not
            count.
        distribution: The chance of each net result, in initial bets.
        approximated: The chance of the resplit rounds whose place in `distribution` is not exact.
        sd: A round's standard deviation, in initial bets.
        most_staked: The most that any play can stake in a round, in initial bets of one hand.
        most_won: The most that any play can win, likewise.
        most_lost: The most that any play can lose, likewise.
        dealer: How the dealer's hand ends.
        chart: Basic strategy.
        side: The side bets' figures; None if none was named.
        side_bets: The definitions of those bets.
        jackpot: The jackpot's size as it was given, or None.
        insurance: Insurance with only the dealer's ace out; None if the game has none.
    """

    game: Game
    shoe: Shoe
    splits: Splits
    edges: Mapping[str, Edge]
    outcomes: tuple[Outcome, ...]
    actions: Mapping[str, float]
    distribution: Mapping[float, float]
    approximated: float
    sd: float
    most_staked: float
    most_won: float
    most_lost: float
    dealer: DealerOutcomes
    chart: ValuedChart
    side: SideBets | None
    side_bets: tuple[SideBetDefinition, ...]
    jackpot: Amount | None
    insurance: SideBet | None

    @property
    def ev(self) -> float:
        """Best play's EV, in initial bets."""
        return float(self.edges["optimal"].ev)

    @property
    def hit_frequency(self) -> float:
        """The chance of a net win."""
        return sum(chance for net, chance in self.distribution.items() if net > 0)

    @property
    def volatility_index(self) -> float:
        """1.645 standard deviations, in initial bets."""
        return VOLATILITY_DEVIATIONS * self.sd

    @property
    def intervals(self) -> tuple[RtpInterval, ...]:
        """Where a measured RTP falls, for 1,000 to 100 million rounds."""
        rtp = 1 + self.ev
        return tuple(
            RtpInterval(rounds=rounds, level=level, low=rtp - half, high=rtp + half)
            for rounds in ROUNDS
            for level in LEVELS
            for half in [NormalDist().inv_cdf((1 + level) / 2) * self.sd / math.sqrt(rounds)]
        )


@public
def par_sheet(
    game: Game | Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    seen: Cards = (),
    splits: Splits = "cdp1",
    side: Iterable[BetLike] = (),
    jackpot: Amount | None = None,
) -> ParSheet:
    """A game's returns, outcomes, volatility, chart and side bets.

    `seen`, `side` and `jackpot` are as `side_bets` has them.
    """
    game = Game(rules=game) if isinstance(game, Rules) else game
    rules, splits = game.rules, refuse_full(splits, NO_DEVIATION)
    shoe, bets = Shoe.of(rules, shoe).without(seen), tuple(definitions(side).values())
    priced = side_bets(rules, bets=bets, shoe=shoe, jackpot=jackpot) if bets else None
    chart, best = value_chart(rules, shoe=shoe), solve(rules, shoe=shoe, splits=splits)
    charts = {
        name: chart.chart if name == "basic" else chart_for(rules, shoe, name) for name in NAMES
    }
    round_ends, most = outcomes(best), extremes(best)
    return ParSheet(
        game=game,
        shoe=shoe,
        splits=splits,
        edges=FrozenDict(
            {
                name: edge_of(under_strategy(best, its_chart) if its_chart else best, name)
                for name, its_chart in charts.items()
            }
        ),
        outcomes=round_ends.events,
        actions=FrozenDict({name: rate for name, rate in action_rates(best).items() if rate > 0}),
        distribution=round_ends.distribution,
        approximated=round_ends.approximated,
        sd=math.sqrt(round_ends.variance),
        most_staked=rules.hands_dealt * most.stake,
        most_won=rules.hands_dealt * most.win,
        most_lost=rules.hands_dealt * most.stake,
        dealer=dealer_outcomes(rules, shoe=shoe),
        chart=chart,
        side=priced,
        side_bets=bets,
        jackpot=jackpot,
        insurance=_insurance(rules, shoe),
    )


def _insurance(rules: Rules, shoe: Shoe) -> SideBet | None:
    try:
        return insurance_bet(rules, shoe, formulas=False)
    except ImpossibleError:
        return None
