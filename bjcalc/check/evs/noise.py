"""Telling the sampling noise of a simulated table from a fault."""

import math
from dataclasses import replace
from itertools import pairwise
from statistics import NormalDist, median
from typing import NamedTuple

from bjcalc.check.evs.comparison import Mismatch, mismatches_in
from bjcalc.readers.charts.read_evs import StatedValue

_FEWEST_VALUES = 15
_LARGEST_NOISE = 0.1
_OUTLIER = 5
"""In standard deviations."""
_MEDIAN_ERROR = NormalDist().inv_cdf(0.75)
"""Of normal noise, in standard deviations. Unlike a mean, a median is not moved by outliers."""


class Noise(NamedTuple):
    standard_deviation: float
    """Of a value, as a share of the bet."""
    tolerance: float
    """Five times that, rounded up to one digit. A value that is further off is an outlier."""

    def allowed_in(self, value: StatedValue) -> StatedValue:
        return replace(value, precision=max(value.precision, self.tolerance))


def noise_in(compared: list[Mismatch]) -> Noise | None:
    """The values' noise, if many are a little off, and high or low as if by chance.

    Noise changes its sign between about half of an action's neighbouring values. Other rules, or
    a bug, move neighbours the same way.
    """
    if len(compared) < _FEWEST_VALUES or 3 * len(mismatches_in(compared)) < len(compared):
        return None
    by_action = sorted(compared, key=lambda pair: pair.stated.action or "")
    are_high = [pair.stated.value > pair.expected for pair in by_action]
    sign_changes = sum(1 for one, following in pairwise(are_high) if one != following)
    deviation = median(pair.error for pair in compared) / _MEDIAN_ERROR
    usual_precision = median(pair.stated.precision for pair in compared)
    if 3 * sign_changes < len(compared) or not usual_precision < deviation < _LARGEST_NOISE:
        return None
    places = -math.floor(math.log10(_OUTLIER * deviation))
    return Noise(deviation, math.ceil(_OUTLIER * deviation * 10**places) / 10**places)
