"""Sums of luck, and when they are too large to be luck.

Each card has an exact chance given those before it. So what it brings, less what it was expected to
bring, sums to a martingale however the player chose. A bet against that sum (a mixture of Bennett's
exponential supermartingales) reaches odds of 1/a with chance at most a, by Ville's inequality.
docs/logs.md says what is summed.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bjcalc.numeric import Array

_STAKES = np.outer([-1, 1], 2 ** np.arange(2, -13, -0.5)).ravel()
"""Bets of many sizes, that the sum will be too low or too high."""


class Steps(NamedTuple):
    """Random steps, each for a stake of 1. Every field is [step]."""

    observed: Array
    mean: Array
    variance: Array
    bound: Array
    """The furthest that it could have been from its mean."""

    @staticmethod
    def of(values: Array, chances: Array, outcomes: Array) -> "Steps":
        """`values` and `chances` are [step, outcome]. `outcomes` is [step]: the one that came."""
        mean = np.vecdot(values, chances)
        from_mean = np.where(chances > 0, abs(values - mean[:, None]), 0)
        observed = values[np.arange(len(outcomes)), outcomes]
        return Steps(observed, mean, np.vecdot(from_mean**2, chances), from_mean.max(1))


@dataclass
class Luck:
    """A running sum over random steps, beside its mean and variance under fair dealing."""

    observed: float = 0.0
    expected: float = 0.0
    variance: float = 0.0
    steps: int = 0
    bound: float = 0.0
    """The furthest that one step could have been from its mean."""

    def add_steps(self, steps: Steps, stakes: Array | float = 1.0) -> None:
        """`stakes` is what is bet on each step."""
        self.observed += float((steps.observed * stakes).sum())
        self.expected += float((steps.mean * stakes).sum())
        self.variance += float((steps.variance * stakes**2).sum())
        self.steps += len(steps.observed)
        self.bound = max(self.bound, float((steps.bound * stakes).max(initial=0)))

    def add_events(self, times: float, chances: Array) -> None:
        """Add an event that happened `times` times, and had `chances` [step] of happening."""
        self.observed += float(times)
        self.expected += float(chances.sum())
        self.variance += float(chances @ (1 - chances))
        self.steps += len(chances)
        self.bound = 1

    @property
    def z(self) -> float:
        return (self.observed - self.expected) / self.variance**0.5  # type: ignore[no-any-return]

    def alarms(self, rate: float, allowance: float = 0) -> bool:
        """Whether the sum is too far from its mean, at a false-alarm rate of at most `rate`.

        `allowance` is a drift to ignore, in standard deviations. A stake s multiplies the bettor's
        wealth by exp(s x - v (e^|s| - 1 - |s|)), where x is the excess and v the variance, both in
        units of `bound`. The alarm goes by the mean wealth over all stakes.
        """
        excess = np.sign(self.z) * max(abs(self.z) - allowance, 0) * self.variance**0.5
        penalty = np.exp(abs(_STAKES)) - 1 - abs(_STAKES)
        log_wealth = excess / self.bound * _STAKES - self.variance / self.bound**2 * penalty
        log_mean_wealth = np.logaddexp.reduce(log_wealth) - np.log(len(_STAKES))
        return bool(log_mean_wealth > -np.log(rate))
