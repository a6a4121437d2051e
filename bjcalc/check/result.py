"""Whether a simulator's mean is a bug or noise."""

import math
from dataclasses import dataclass

from bjcalc.analysis.audit.explanations import Explanation, Search, explain
from bjcalc.analysis.risk.round import NO_DEVIATION, whole_rounds
from bjcalc.analysis.strategy.named import Strategy, solve_for, strategy_name
from bjcalc.engine.questions import variance
from bjcalc.engine.solve import chart_of, solve
from bjcalc.errors import InputError
from bjcalc.game.rules import DEFAULT_RULES, Rules, Splits, refuse_full
from bjcalc.game.shoe import Shoe, ShoeLike

ALARM = 3
"""In standard errors. A correct simulator is further off 27 times in 10,000."""


@dataclass(frozen=True, kw_only=True)
class ResultCheck:
    """For independent rounds at one box, each off the top of the shoe."""

    rules: Rules
    shoe: Shoe
    strategy: str
    measured: float
    rounds: int
    expected: float
    standard_error: float
    z: float
    rounds_needed: int | None
    """To make a gap of this size three standard errors; None if there is no gap."""
    slip: str | None
    """If it fails: another unit or sign in which the figure would pass."""
    explanations: tuple[Explanation, ...]
    search: Search | None = None
    """How `explanations` were found, and how likely a chance fit is."""

    @property
    def agrees(self) -> bool:
        return abs(self.z) <= ALARM


def check_result(
    ev: float,
    rounds: float,
    rules: Rules = DEFAULT_RULES,
    *,
    strategy: Strategy = "optimal",
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
) -> ResultCheck:
    """`ev` is the mean net a round, in initial bets. Under other rules, a chart is held fixed."""
    if not abs(ev) <= 8:
        raise InputError(f"the mean is the net a round in bets, such as -0.0041, not {ev:g}")
    rounds, shoe = whole_rounds(rounds), Shoe.of(rules, shoe)
    splits = refuse_full(splits, NO_DEVIATION)
    solved = solve_for(rules, shoe, strategy, splits)
    sd, gap = math.sqrt(variance(solved)), ev - solved.ev
    error = max(sd / math.sqrt(rounds), 1e-12)

    def measure(other: Rules, dealt: Shoe) -> dict[str, float]:
        return {"ev": solve(other, shoe=dealt, splits=splits, chart=chart_of(solved)).ev}

    off = abs(gap) > ALARM * error
    slips = {
        "the house's edge: the player's mean has the other sign": -ev,
        "a percentage: write it with %": ev / 100,
        "the house's edge in percent: write it with a minus and %": -ev / 100,
        "an RTP: the mean is that less 1": ev - 1,
    }
    passing = (slip for slip, mean in slips.items() if abs(mean - solved.ev) <= ALARM * error)
    search = explain(rules, shoe, measure, ev, ALARM * error) if off else None
    return ResultCheck(
        rules=rules,
        shoe=shoe,
        strategy=strategy_name(strategy),
        measured=ev,
        rounds=rounds,
        expected=solved.ev,
        standard_error=error,
        z=gap / error,
        rounds_needed=math.ceil((ALARM * sd / gap) ** 2) if abs(gap) > 1e-12 else None,
        slip=next(passing, None) if off else None,
        explanations=search.explanations if search else (),
        search=search,
    )
