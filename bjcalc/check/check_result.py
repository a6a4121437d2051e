"""Whether a simulator's mean is a bug or noise."""

import math
from contextlib import suppress
from dataclasses import dataclass

from bjcalc.analysis.audit.explanations import Search, explain
from bjcalc.analysis.counting.cut_card import CutCardEdge, cut_card_edge
from bjcalc.analysis.risk.risk import NO_DEVIATION, whole_rounds
from bjcalc.analysis.strategy.strategies import Strategy, solve_for, strategy_name
from bjcalc.arguments import public
from bjcalc.engine.results.moments import variance
from bjcalc.engine.solution import Solution, solve
from bjcalc.errors import InputError
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, Splits, refuse_full
from bjcalc.game.shoe import Shoe, ShoeLike

ALARM = 3
"""In standard errors. A correct simulator is further off 27 times in 10,000."""
_USUAL_DEPTHS = ("75%", "50%")
_CUT_CARD_AT_MOST = 0.2
"""A bound on a cut card's cost per round, times the cards in the shoe. It is usually 0.07."""


@dataclass(frozen=True, kw_only=True)
class Suspect:
    """Another way to play or to deal the same game, under which the figure would pass."""

    strategy: str
    penetration: int | None
    """The cards in front of a cut card; None for a fresh shoe each round."""
    ev: float


@dataclass(frozen=True, kw_only=True)
class ResultCheck:
    """A simulator's mean result at one box, held against the exact EV.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        strategy: The strategy: `optimal`, `basic`, `mimic`, `never-bust`, or `chart` for a given
            one.
        measured: The simulator's mean net, in initial bets.
        rounds: The number of rounds simulated.
        expected: The EV that it should come near, in initial bets.
        standard_error: The standard error of the gap between the two, in initial bets.
        z: That gap, in standard errors.
        rounds_needed: The rounds that would make such a gap three standard errors; None if there is
            no gap.
        slip: If it fails, another unit or sign in which the figure would pass.
        search: If it fails, the changes of the rules that would fit.
        cut_card: With a penetration, the sampled edge at the cut card.
        suspects: If it fails, other ways to play or deal the same game under which it would pass.
    """

    rules: Rules
    shoe: Shoe
    strategy: str
    measured: float
    rounds: int
    expected: float
    standard_error: float
    z: float
    rounds_needed: int | None
    slip: str | None
    search: Search | None
    cut_card: CutCardEdge | None
    suspects: tuple[Suspect, ...]

    @property
    def agrees(self) -> bool:
        """Whether the gap is small enough to be noise."""
        return abs(self.z) <= ALARM


@public
def check_result(
    ev: float,
    rounds: float,
    rules: Rules = DEFAULT_RULES,
    *,
    strategy: Strategy | None = None,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    penetration: str | float | None = None,
) -> ResultCheck:
    """Whether a simulator's mean result differs from the exact EV by more than noise.

    `ev` is the mean net a round, in initial bets. Under other rules, a chart is held fixed.

    The strategy is best play unless given or, with a `penetration`, basic strategy.
    """
    if not abs(ev) <= 8:
        raise InputError(f"the mean is the net a round in bets, such as -0.0041, not {ev:g}")
    rounds, shoe = whole_rounds(rounds), Shoe.of(rules, shoe)
    splits = refuse_full(splits, NO_DEVIATION)
    strategy = strategy or ("optimal" if penetration is None else "basic")
    cut = None
    if penetration is not None:
        cut = cut_card_edge(rules, penetration=penetration, strategy=strategy, shoe=shoe)
    solved = solve_for(rules, shoe, strategy, splits)
    cut_card_effect = cut.change if cut else 0
    sd, expected = math.sqrt(variance(solved)), solved.ev + cut_card_effect
    gap, noise = ev - expected, max(sd / math.sqrt(rounds), 1e-12)
    error = math.hypot(noise, cut.standard_error if cut else 0)

    def measure(other: Rules, dealt: Shoe) -> dict[str, float]:
        return {
            "ev": solve(other, shoe=dealt, splits=splits, chart=solved.chart).ev + cut_card_effect
        }

    fails = abs(gap) > ALARM * error
    suspects = _suspects(solved, strategy, ev, noise, dealt_down=bool(cut)) if fails else ()
    search = explain(rules, shoe, measure, ev, ALARM * error) if fails and not suspects else None
    return ResultCheck(
        rules=rules,
        shoe=shoe,
        strategy=strategy_name(strategy),
        measured=ev,
        rounds=rounds,
        expected=expected,
        standard_error=error,
        z=gap / error,
        rounds_needed=math.ceil((ALARM * sd / gap) ** 2) if abs(gap) > 1e-12 else None,
        slip=_slip(ev, expected, ALARM * error) if fails else None,
        search=search,
        cut_card=cut,
        suspects=suspects,
    )


def _slip(ev: float, expected: float, margin: float) -> str | None:
    """Another unit or sign in which the figure would be within `margin` of what is expected."""
    means = {
        "the house's edge: the player's mean has the other sign": -ev,
        "a percentage: write it with %": ev / 100,
        "the house's edge in percent: write it with a minus and %": -ev / 100,
        "an RTP: the mean is that less 1": ev - 1,
    }
    return next((slip for slip, mean in means.items() if abs(mean - expected) <= margin), None)


def _suspects(
    solved: Solution, strategy: Strategy, ev: float, noise: float, *, dealt_down: bool
) -> tuple[Suspect, ...]:
    """The usual strategies that give this figure: from a fresh shoe, or else with a cut card."""
    rules, shoe, name = solved.rules, solved.shoe, strategy_name(strategy)
    solutions = {
        usual: solve_for(rules, shoe, usual, solved.splits) for usual in ("basic", "optimal")
    }
    solutions[name] = solved
    from_a_fresh_shoe = tuple(
        Suspect(strategy=played, penetration=None, ev=solution.ev)
        for played, solution in solutions.items()
        if abs(solution.ev - ev) <= ALARM * noise
    )
    if from_a_fresh_shoe or dealt_down:
        return from_a_fresh_shoe
    name = "basic" if name == "optimal" else name
    return _with_a_cut_card(solutions[name], name, ev, noise)


def _with_a_cut_card(solved: Solution, name: str, ev: float, noise: float) -> tuple[Suspect, ...]:
    """The strategy at the first usual penetration that the shoe allows, if that gives `ev`."""
    rules, shoe = solved.rules, solved.shoe
    if not 0 < solved.ev - ev < _CUT_CARD_AT_MOST / shoe.size + ALARM * noise:
        return ()
    for depth in _USUAL_DEPTHS:
        with suppress(InputError):  # the shoe may be infinite, or too short for that depth
            cut = cut_card_edge(rules, penetration=depth, strategy=solved.chart or name, shoe=shoe)
            if abs(cut.ev - ev) <= ALARM * math.hypot(noise, cut.standard_error):
                return (Suspect(strategy=name, penetration=cut.penetration, ev=cut.ev),)
            break
    return ()
