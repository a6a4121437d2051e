"""A round's second moments and, with at most one split, its whole distribution."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bjcalc.engine.play.play import Play
from bjcalc.engine.results.final_hands import (
    box_hands,
    chances,
    joint_chances,
    settling,
    split_pairings,
)
from bjcalc.numeric import Array
from bjcalc.progress import track

_ROUNDING = 1e-14
"""Chances are signed sums, so an impossible result comes out near zero, not at it."""
_NET_DIGITS = 12
"""Sums of payoffs such as 6:5 are one result, however they round."""


class Spread(NamedTuple):
    variance: float
    distribution: dict[float, float] | None
    """Each net result's chance; None if the rules allow resplits."""


def spread(play: Play) -> Spread:
    """The square of a box's net is the sum of its hands' squares and of their pairs' products."""
    square = 0.0
    distribution: dict[float, float] = defaultdict(float)

    def record(net: Array, chance: Array) -> None:
        results, place = np.unique(net, return_inverse=True)
        for result, total in zip(results, np.bincount(place.ravel(), chance.ravel()), strict=True):
            same = (known for known in distribution if round(known - result, _NET_DIGITS) == 0)
            distribution[next(same, float(result) + 0.0)] += float(total)

    whole, unsplit = box_hands(play), box_hands(play, with_splits=False)
    for column, (box, single) in enumerate(zip(whole, unsplit, strict=True)):
        net, settles = settling(play, column)
        square += (chances(play, column, box) * net**2).sum()
        record(net, chances(play, column, single) * settles)
    for column, first, second in track(list(split_pairings(play)), "Split hands"):
        net, settles = settling(play, column)
        joint = joint_chances(play, column, first, second)
        square += 2 * (joint * net[:, None] * net).sum()
        record(net[:, None] + net, joint * settles[:, None] * settles)
    possible = {net: p for net, p in sorted(distribution.items()) if p > _ROUNDING}
    resplits = play.game.hand_limits.max(initial=0) > 2
    return Spread(max(float(square) - play.ev**2, 0), None if resplits else possible)


def covariance(play: Play) -> float:
    """Between two boxes that each play by their own cards against one dealer's hand."""
    product = 0.0
    for column, box in enumerate(track(box_hands(play), "Two boxes")):
        net, _ = settling(play, column)
        product += (joint_chances(play, column, box, box) * net[:, None] * net).sum()
    return float(product - play.ev**2)
