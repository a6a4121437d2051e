"""A round's second moments and, with at most one split, its whole distribution."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bjcalc.engine.play.play import Play
from bjcalc.engine.play.switch import SwitchPlay
from bjcalc.engine.results.final_hands import box_hands, settling, split_pairings
from bjcalc.engine.results.joint import chances, joint_chances
from bjcalc.engine.results.switching import mean_product
from bjcalc.numeric import Array
from bjcalc.progress import track

_ROUNDING = 1e-14
"""Chances are signed sums, so an impossible result comes out near zero, not at it."""
_NET_DIGITS = 12
"""Sums of payoffs such as 6:5 are one result, however they round."""


class Spread(NamedTuple):
    variance: float
    distribution: dict[float, float] | None
    """Each net result's chance; None with resplits, and in Switch."""


def spread(play: Play | SwitchPlay) -> Spread:
    """The square of a box's net is the sum of its hands' squares and of their pairs' products."""
    square = 0.0
    distribution: dict[float, float] = defaultdict(float)

    def record(net: Array, chance: Array) -> None:
        results, place = np.unique(net, return_inverse=True)
        for result, total in zip(results, np.bincount(place.ravel(), chance.ravel()), strict=True):
            same = (known for known in distribution if round(known - result, _NET_DIGITS) == 0)
            distribution[next(same, float(result) + 0.0)] += float(total)

    whole, unsplit = box_hands(play.plans), box_hands(play.plans, with_splits=False)
    for column, (box, single) in enumerate(zip(whole, unsplit, strict=True)):
        net, settles = settling(play.game, column)
        square += (chances(play.masses, column, box) * net**2).sum()
        record(net, chances(play.masses, column, single) * settles)
    for column, products in track(split_pairings(play.plans).items(), "Split hands"):
        net, settles = settling(play.game, column)
        joint = joint_chances(play.masses, column, products)
        square += 2 * (joint * net[:, None] * net).sum()
        record(net[:, None] + net, joint * settles[:, None] * settles)
    if isinstance(play, SwitchPlay):  # the square of the mean of two hands
        return Spread(max((float(square) + mean_product(play)) / 2 - play.ev**2, 0), None)
    possible = {net: p for net, p in sorted(distribution.items()) if p > _ROUNDING}
    resplits = play.game.hand_limits.max(initial=0) > 2
    return Spread(max(float(square) - play.ev**2, 0), None if resplits else possible)


def covariance(play: Play | SwitchPlay) -> float:
    """Between two boxes that each play by their own cards against one dealer's hand."""
    product = 0.0
    for column, box in enumerate(track(box_hands(play.plans), "Two boxes")):
        net, _ = settling(play.game, column)
        product += (joint_chances(play.masses, column, [(box, box)]) * net[:, None] * net).sum()
    return float(product - play.ev**2)
