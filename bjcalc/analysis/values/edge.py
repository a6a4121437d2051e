"""The house edge and the return to player."""

from collections.abc import Mapping
from dataclasses import dataclass

from bjcalc.analysis.strategy.strategies import Strategy, chart_for, strategy_name
from bjcalc.arguments import public
from bjcalc.engine.solution import Solution, solve
from bjcalc.game.charts.chart import Chart
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, Splits
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import Number


@dataclass(frozen=True, kw_only=True)
class Edge:
    """The exact return of one round off the top of the shoe, with no insurance taken.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        strategy: One of the strategies' names, or `chart` for a chart that was given.
        chart: The chart that is played; None for best play.
        splits: How split hands are played: `cdp1`, `cdz` or `full`.
        ev: The player's EV, in initial bets.
        average_wager: The mean of all real stakes placed, refunded or not, in initial bets.
        by_upcard: The EV given each upcard, before any peek, in initial bets.
        approximate: Whether a pair is split in some suits only, which makes the figures
            approximate.
    """

    rules: Rules
    shoe: Shoe
    strategy: str
    chart: Chart | None
    splits: Splits
    ev: Number
    average_wager: Number
    by_upcard: Mapping[str, Number]
    approximate: bool

    @property
    def house_edge(self) -> Number:
        """What the house keeps, as a fraction of the initial bet."""
        return -self.ev

    @property
    def rtp(self) -> Number:
        """The return to player per initial bet: 1 + `ev`."""
        return 1 + self.ev

    @property
    def rtp_total_wagered(self) -> Number:
        """The return per unit of all stakes, doubles and splits included."""
        return 1 + self.ev / self.average_wager


@public
def house_edge(
    rules: Rules = DEFAULT_RULES,
    *,
    strategy: Strategy = "optimal",
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    exact: bool = False,
) -> Edge:
    """The exact EV, house edge and RTP of a round off the top of the shoe, under a strategy."""
    shoe = Shoe.of(rules, shoe)
    chart = chart_for(rules, shoe, strategy)
    solution = solve(rules, shoe=shoe, splits=splits, chart=chart, exact=exact)
    return edge_of(solution, strategy_name(strategy))


def edge_of(solution: Solution, strategy: str) -> Edge:
    return Edge(
        rules=solution.rules,
        shoe=solution.shoe,
        strategy=strategy,
        chart=solution.chart,
        splits=solution.splits,
        ev=solution.ev,
        average_wager=solution.average_wager,
        by_upcard=solution.by_upcard,
        approximate=solution.approximate,
    )
