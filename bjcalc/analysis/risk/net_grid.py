"""A round's net result on an even grid, where sums of rounds and of boxes are convolutions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np

from bjcalc.numeric import Array

COARSE_STEP = Fraction(1, 10)
"""In bets. It serves where the payouts need a grid that is too fine to work on."""
_NEGLIGIBLE = 1e-15
_NEWTON_STEPS = 8


class NetGrid(NamedTuple):
    """The net `step * (lowest + n)` has the chance `chances[n]`."""

    step: Fraction
    lowest: int
    chances: Array

    @staticmethod
    def of(distribution: Mapping[float, float], step: Fraction) -> "NetGrid":
        """A net between two points is shared between them, in the way that keeps the mean."""
        points = np.round(np.array(list(distribution)) / float(step), 6)
        below, chances = np.floor(points).astype(int), np.array(list(distribution.values()))
        above_share, lowest = points - below, int(below.min())
        grid = np.zeros(math.ceil(points.max()) - lowest + 2)
        np.add.at(grid, below - lowest, chances * (1 - above_share))
        np.add.at(grid, below - lowest + 1, chances * above_share)
        return NetGrid(step, lowest, grid[:-1] / grid.sum())


def exact_step(nets: Iterable[float]) -> Fraction:
    """The largest step, up to one bet, whose grid holds every net."""
    denominators = (Fraction(net).limit_denominator(10**9).denominator for net in nets)
    return Fraction(1, math.lcm(*denominators))


def sum_of_boxes(
    by_dealer: Sequence[Mapping[float, float]], boxes: int, mean: float, variance: float
) -> dict[float, float]:
    """The distribution of several boxes' summed nets. It is approximate.

    Boxes depend on each other mostly through the dealer's hand, so they are taken as independent
    given that. They also draw from one shoe, which is allowed for by bringing the result to its
    exact `mean` and `variance`.
    """
    parts = [{net: p for net, p in part.items() if p > _NEGLIGIBLE} for part in by_dealer]
    step = exact_step({net for part in parts for net in part})
    step = step if step >= COARSE_STEP / 2 else COARSE_STEP
    summed: dict[int, float] = {}
    for part in filter(None, parts):
        box = NetGrid.of(part, step)
        chances = sum(part.values()) * reduce(np.convolve, [box.chances] * boxes)
        for point, chance in enumerate(chances.tolist(), boxes * box.lowest):
            summed[point] = summed.get(point, 0) + chance
    kept = {float(point * step): p for point, p in summed.items() if p > _NEGLIGIBLE}
    tilted = _tilted(np.array(list(kept)), np.array(list(kept.values())), mean, variance)
    return dict(zip(kept, tilted.tolist(), strict=True))


def _tilted(nets: Array, chances: Array, mean: float, variance: float) -> Array:
    """The nearest distribution with this mean and variance, by Newton's method.

    Each chance is multiplied by exp(a * distance from the mean + b * its absolute value).
    """
    distance = nets - mean
    errors = np.array([distance, distance**2 - variance])  # [moment, net]: each should average 0
    levers = np.array([distance, abs(distance)])
    for _ in range(_NEWTON_STEPS):
        chances = chances / chances.sum()
        slopes = (errors * chances) @ (levers - (levers @ chances)[:, None]).T
        change = np.linalg.lstsq(slopes, -errors @ chances, rcond=1e-9)[0]
        chances = chances * np.exp(change @ levers)
    normalised: Array = chances / chances.sum()
    return normalised
