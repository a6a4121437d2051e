"""A round's second moments and, with at most one split, its whole distribution."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bjcalc.engine.endings import box_endings, chances, joint_chances, settlement, split_pairings
from bjcalc.engine.multisets import Array
from bjcalc.engine.play import Play
from bjcalc.progress import track

_ROUNDING = 1e-14
"""Chances are signed sums, so an impossible result comes out near zero, not at it."""


class Spread(NamedTuple):
    variance: float
    distribution: dict[float, float] | None
    """Each net result's chance; None if the rules allow resplits."""


def spread(play: Play) -> Spread:
    """The square of a box's net is the sum of its hands' squares and of their pairs' products."""
    rules, ups = play.masses.rules, play.masses.ups
    square = 0.0
    distribution: dict[float, float] = defaultdict(float)

    def record(net: Array, chance: Array) -> None:
        results, place = np.unique(net, return_inverse=True)
        for result, total in zip(results, np.bincount(place.ravel(), chance.ravel()), strict=True):
            distribution[float(result) + 0.0] += float(total)

    whole, unsplit = box_endings(play), box_endings(play, with_splits=False)
    for up, box, single in zip(ups, whole, unsplit, strict=True):
        net, settles = settlement(rules, up)
        square += (chances(play, up, box) * net**2).sum()
        record(net, chances(play, up, single) * settles)
    for up, first, second in track(list(split_pairings(play)), "Split hands"):
        net, settles = settlement(rules, up)
        joint = joint_chances(play, up, first, second)
        square += 2 * (joint * net[:, None] * net).sum()
        record(net[:, None] + net, joint * settles[:, None] * settles)
    possible = {net: p for net, p in sorted(distribution.items()) if p > _ROUNDING}
    return Spread(max(float(square) - play.ev**2, 0), possible if rules.max_hands <= 2 else None)


def covariance(play: Play) -> float:
    """Between two boxes that each play by their own cards against one dealer's hand."""
    product = 0.0
    for up, box in track(list(zip(play.masses.ups, box_endings(play), strict=True)), "Two boxes"):
        net, _ = settlement(play.masses.rules, up)
        product += (joint_chances(play, up, box, box) * net[:, None] * net).sum()
    return float(product - play.ev**2)
