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
    """One round off the top of the shoe, per initial bet, with no insurance taken."""

    rules: Rules
    shoe: Shoe
    strategy: str
    """One of the strategies' names, or `chart` for a chart that was given."""
    chart: Chart | None
    """The chart that is played; None for best play."""
    splits: Splits
    ev: Number
    average_wager: Number
    """Every stake placed, refunded or not."""
    by_upcard: Mapping[str, Number]
    """The round's value given each upcard, before any peek."""
    approximate: bool
    """Whether a pair is split in some suits only. A split is valued over all suits of its pair."""

    @property
    def house_edge(self) -> Number:
        return -self.ev

    @property
    def rtp(self) -> Number:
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
