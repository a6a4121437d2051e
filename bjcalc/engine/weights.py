"""The chance that given cards come off the top of the shoe, in floats or in integers."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np

from bjcalc.engine.multisets import Array
from bjcalc.game.shoe import Shoe

Number = Any
"""A float or, in exact work, a `Fraction`. The caller's `exact` decides which."""

TIE = 1e-12
"""In floats, a later action wins only by more than this, so that rounding breaks no tie."""

_DEEPEST = 72
"""More cards than two split hands, their pair cards and the dealer can hold."""
_DEEPEST_BOX = 42
"""The same for one hand. Exact weights stop here, as depth makes the integers longer."""


class Weights:
    """A multiset's weight is the chance that its cards come off the top in one given order:

        weight(w) = product over ranks of draws[rank, w[rank]], times scale[size of w]

    `draws` holds falling factorials of the counts, or powers for an infinite shoe. In floats,
    `scale` divides by the same for the whole shoe. When exact, it brings every weight to one
    integer denominator, `scale[0]`.
    """

    def __init__(self, shoe: Shoe, *, exact: bool = False, mix: Sequence[float] = ()) -> None:
        """`mix` replaces the counts by expected ones, which need not be whole but sum the same."""
        self.shoe, self.exact = shoe, exact
        self._counts = np.array(mix or shoe.counts, float if mix else np.int16)
        self.dtype: np.dtype[Any] = np.dtype(object if exact else float)
        self.draws = np.array([self._ordered_draws(n) for n in self._counts.tolist()], self.dtype)
        orders = self._ordered_draws(shoe.size)
        if exact:
            denominator = max(orders[:_DEEPEST_BOX])
            scale = [denominator // n if n else 0 for n in orders[:_DEEPEST_BOX]]
            self.scale = np.array(scale, object)
        else:
            self.scale = np.array([1 / n if n else 0.0 for n in orders])

    def _ordered_draws(self, cards: int) -> list[int]:
        left = (cards if self.shoe.infinite else max(cards - n, 0) for n in range(_DEEPEST))
        return list(accumulate(left, mul, initial=1))

    def orders(self, counts: Array) -> Array:
        """The ways to draw each multiset in one given order: its weight before scaling."""
        orders: Array = self.draws[np.arange(10), counts].prod(-1)
        return orders

    def left(self, counts: Array) -> Array:
        """The shoe's counts once each multiset is out; both are [rank - 1, multiset]."""
        shoe = self._counts[:, None]
        if self.shoe.infinite:
            return np.broadcast_to(shoe, counts.shape)
        left: Array = np.maximum(shoe - counts, 0)
        return left

    def number(self, value: Fraction) -> Number:
        return value if self.exact else float(value)

    def ratio(self, mass: Number, weight: Number) -> Number:
        """A mass as a value: divided by the weight of what is known."""
        return Fraction(mass) / Fraction(weight) if self.exact else float(mass / weight)

    def slack(self, weight: Array) -> Array:
        """How far a later action's mass must be ahead to win."""
        return np.zeros_like(weight) if self.exact else weight * TIE
