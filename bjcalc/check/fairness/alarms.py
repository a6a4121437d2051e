"""Sums of luck, and when they are too large to be luck.

Each card has an exact chance given those before it. So what it brings, less what it was expected to
bring, sums to a martingale however the player chose. A bet against that sum (a mixture of Bennett's
exponential supermartingales) reaches odds of 1/a with chance at most a, by Ville's inequality.
docs/logs.md says what is summed.
"""

from dataclasses import dataclass

import numpy as np

from bjcalc.numeric import Array

_STAKES = np.outer([-1, 1], 2 ** np.arange(2, -13, -0.5)).ravel()


@dataclass
class Luck:
    observed: float = 0.0
    expected: float = 0.0
    variance: float = 0.0
    steps: int = 0
    bound: float = 0.0
    """The furthest that one step could have been from its mean."""

    def add(self, values: Array, chances: Array, came: Array) -> None:
        """`values` and `chances` are by [step, what may come]."""
        mean = (values * chances).sum(1, keepdims=True)
        off = (values - mean) * (chances > 0)
        self.observed += float(values[np.arange(len(came)), came].sum())
        self.expected += float(mean.sum())
        self.variance += float((off**2 * chances).sum())
        self.steps += len(came)
        self.bound = max(self.bound, float(abs(off).max(initial=0)))

    def count(self, times: float, chances: Array) -> None:
        """For an event that had these chances, and happened so many times."""
        self.observed += float(times)
        self.expected += float(chances.sum())
        self.variance += float(chances @ (1 - chances))
        self.steps += len(chances)
        self.bound = 1

    @property
    def z(self) -> float:
        return (self.observed - self.expected) / self.variance**0.5  # type: ignore[no-any-return]

    def alarms(self, rate: float, allowance: float = 0) -> bool:
        """At most `rate` of honest logs do. `allowance` is a drift to forgive, in deviations."""
        excess = np.sign(self.z) * max(abs(self.z) - allowance, 0) * self.variance**0.5
        growth = np.exp(abs(_STAKES)) - 1 - abs(_STAKES)
        bets = excess / self.bound * _STAKES - self.variance / self.bound**2 * growth
        return bool(np.logaddexp.reduce(bets) - np.log(len(_STAKES)) > -np.log(rate))
