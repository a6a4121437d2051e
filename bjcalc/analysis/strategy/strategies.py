"""The strategies that have a name."""

from bjcalc.engine.solution import Solution, solve, under_strategy
from bjcalc.errors import unknown
from bjcalc.game.charts.chart import Chart, mimic_chart
from bjcalc.game.rules.rules import Rules, Splits
from bjcalc.game.shoe import Shoe

Strategy = str | Chart
"""A chart, or one of `NAMES`."""
NAMES = ("optimal", "basic", "mimic", "never-bust")
_SEARCHED = ("basic", "never-bust")


def strategy_name(strategy: Strategy) -> str:
    if isinstance(strategy, Chart):
        return "chart"
    if str(strategy).lower() not in NAMES:
        advice = "use optimal (best play), basic, mimic, never-bust or a chart"
        raise unknown("strategy", strategy, NAMES, advice)
    return strategy.lower()


def chart_for(rules: Rules, shoe: Shoe, strategy: Strategy) -> Chart | None:
    """The chart that a strategy plays; None for best play, which follows no chart."""
    name = strategy_name(strategy)
    if name == "optimal":
        return None
    if name in _SEARCHED:
        best = solve(rules.amend(switch=False), shoe=shoe)
        return _searched(best, never_bust=name == "never-bust")
    return strategy if isinstance(strategy, Chart) else mimic_chart(rules)


def solve_for(rules: Rules, shoe: Shoe, strategy: Strategy, splits: Splits = "cdp1") -> Solution:
    """A strategy played out in floats."""
    if strategy_name(strategy) == "basic" and not rules.switch:
        best = solve(rules, shoe=shoe)
        return under_strategy(best, _searched(best), splits)
    return solve(rules, shoe=shoe, splits=splits, chart=chart_for(rules, shoe, strategy))


def _searched(best: Solution, *, never_bust: bool = False) -> Chart:
    from bjcalc.analysis.strategy.best_chart import (
        improved_chart,  # which `bjcalc edge` need not load
    )

    return improved_chart(best, never_bust=never_bust)
