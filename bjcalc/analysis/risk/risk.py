"""More than the mean: deviation, distribution, several boxes, long sessions and ruin."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bjcalc.analysis.risk.net_grid import sum_of_boxes
from bjcalc.analysis.risk.round_outcomes import Outcomes, outcomes
from bjcalc.analysis.risk.session import Ruin, Session, Walk
from bjcalc.analysis.strategy.strategies import Strategy, solve_for, strategy_name
from bjcalc.arguments import public
from bjcalc.engine.results.moments import covariance, variance
from bjcalc.errors import InputError, quote
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, Splits, refuse_full
from bjcalc.game.running_out import require_enough
from bjcalc.game.shoe import Shoe, ShoeLike

MAX_BOXES, MAX_ROUNDS = 7, 10**15
NO_DEVIATION = "give a mean, but no standard deviation"


@dataclass(frozen=True, kw_only=True)
class Risk:
    """How far results swing: one round of all boxes together, with no insurance taken.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        strategy: The strategy: `optimal`, `basic`, `mimic`, `never-bust`, or `chart` for a given
            one.
        splits: How split hands are played: `cdp1` or `cdz`.
        boxes: The number of boxes played against one dealer's hand.
        ev: The round's mean net, in initial bets of one box.
        sd: Its standard deviation, likewise.
        box_variance: The variance of one box, in initial bets squared.
        covariance: The covariance of two boxes; None for one box.
        distribution: The chance of each net result; None for several boxes or Switch.
        session: The result of many rounds, if `rounds` was given.
        ruin: The chance of losing a bankroll, if one was given.
        approximated: The chance of the resplit rounds whose place in `distribution` is not exact.
    """

    rules: Rules
    shoe: Shoe
    strategy: str
    splits: Splits
    boxes: int
    ev: float
    sd: float
    box_variance: float
    covariance: float | None
    distribution: Mapping[float, float] | None
    session: Session | None
    ruin: Ruin | None
    approximated: float


@public
def risk(
    rules: Rules = DEFAULT_RULES,
    *,
    strategy: Strategy = "optimal",
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    boxes: int = 1,
    rounds: float | None = None,
    bankroll: float | None = None,
) -> Risk:
    """The standard deviation and the distribution of a round's net, and of a session's.

    Each box is played by its own cards, against one dealer's hand.
    """
    shoe, splits = Shoe.of(rules, shoe), refuse_full(splits, NO_DEVIATION)
    if boxes not in range(1, MAX_BOXES + 1):
        raise InputError(f"boxes run from 1 to {MAX_BOXES}, not {quote(boxes)}")
    rounds = None if rounds is None else whole_rounds(rounds)
    require_bankroll(bankroll)
    if bankroll and not rounds:
        raise InputError("a bankroll needs a number of rounds")
    if rules.switch and boxes > 1:
        raise InputError("Switch is valued for one player's two hands, not for several boxes")
    require_enough(shoe, rules, boxes)

    solved = solve_for(rules, shoe, strategy, splits)
    one_hand = boxes == 1 and not rules.switch
    box = outcomes(solved) if one_hand or rounds else None
    box_variance = box.variance if box else variance(solved)
    between = covariance(solved) if boxes > 1 else None
    ev = boxes * solved.ev
    sd = math.sqrt(max(boxes * box_variance + boxes * (boxes - 1) * (between or 0), 0))
    distribution, approximated = (
        (box.distribution, box.approximated) if box and one_hand else (None, 0.0)
    )
    walk = _walk(box, boxes, rules.hands_dealt, ev, sd) if box and rounds else None
    return Risk(
        rules=rules,
        shoe=shoe,
        strategy=strategy_name(strategy),
        splits=splits,
        boxes=boxes,
        ev=ev,
        sd=sd,
        box_variance=box_variance,
        covariance=between,
        distribution=distribution,
        approximated=approximated,
        session=walk.session(rounds, boxes) if walk and rounds else None,
        ruin=walk.ruin(bankroll, rounds) if walk and rounds and bankroll else None,
    )


def _walk(box: Outcomes, boxes: int, hands_dealt: int, ev: float, sd: float) -> Walk:
    """In Switch, a round's net is the mean of its two hands'."""
    if boxes == hands_dealt == 1:
        return Walk(ev, sd, box.distribution, exact=not box.approximated)
    summed = sum_of_boxes(
        box.by_dealer, boxes * hands_dealt, hands_dealt * ev, (hands_dealt * sd) ** 2
    )
    return Walk(ev, sd, {net / hands_dealt: chance for net, chance in summed.items()}, exact=False)


def whole_rounds(rounds: float) -> int:
    if not (1 <= rounds <= MAX_ROUNDS and rounds == int(rounds)):
        raise InputError(f"rounds must be a whole number from 1 to 1e15, not {rounds:g}")
    return int(rounds)


def require_bankroll(bankroll: float | None) -> None:
    if bankroll is not None and not 0 < bankroll < MAX_ROUNDS:
        raise InputError(f"a bankroll is a positive number of bets below 1e15, not {bankroll:g}")
