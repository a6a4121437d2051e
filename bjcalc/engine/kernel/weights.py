"""The chance that given cards come off the top of the shoe, in floats or in integers.

docs/method.md defines these weights, under "Masses".
"""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np

from bjcalc.engine.kernel.multisets import LOW_RANKS
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import TIE, Array, Number

_DEEPEST = 72
"""More cards than two split hands, their pair cards and the dealer can hold."""

_LOG_OF_ZERO = -1e4


class Weights:
    """A multiset's weight is the chance that its cards come off the top in one given order:

        weight(w) = product over ranks of draws[rank, w[rank]], times scale[size of w]

    `draws` holds falling factorials of the counts, or powers for an infinite shoe. In floats,
    `scale` divides by the same for the whole shoe. When exact, it brings every weight to one
    integer denominator, `scale[0]`.
    """

    def __init__(
        self, shoe: Shoe, *, exact: bool = False, mix: Sequence[float] = (), depth: int = _DEEPEST
    ) -> None:
        """`mix` replaces the counts by expected ones, which need not be whole but sum the same.

        Exact weights are for up to `depth` cards, as more would make all their integers longer.
        """
        self.shoe, self.exact = shoe, exact
        self._counts = np.array(mix or shoe.counts, float if mix else np.int32)
        self.dtype: np.dtype[Any] = np.dtype(object if exact else float)
        depth = depth if exact else _DEEPEST
        taken = np.arange(-1, depth) * (not shoe.infinite)
        left = np.maximum(np.array([*(mix or shoe.counts), shoe.size])[:, None] - taken, 0)
        left[:, 0] = 1
        ways = left.astype(self.dtype).cumprod(1)
        self.draws, orders = ways[:-1], ways[-1]
        possible = orders[: depth + 1 if shoe.infinite else shoe.size + 1]
        self.scale = np.zeros(len(orders), self.dtype)
        self.scale[: len(possible)] = possible[-1] // possible if exact else 1 / possible

    @property
    def factors(self) -> tuple[Array, Array]:
        """Those of the low ranks, and then the scale; and those of the high ranks."""
        return np.concatenate([self.draws[:LOW_RANKS], self.scale[None]]), self.draws[LOW_RANKS:]

    def orders(self, counts: Array) -> Array:
        """The ways to draw each multiset in one given order: its weight before scaling."""
        orders: Array = self.draws[np.arange(10), counts].prod(-1)
        return orders

    def of(self, cards: Sequence[int]) -> Number:
        """The weight of a few cards."""
        ways = prod(self.draws[rank - 1, cards.count(rank)] for rank in set(cards))
        return ways * self.scale[len(cards)]

    def left(self, counts: Array) -> Array:
        """The shoe's counts once each multiset is out; both are [rank - 1, multiset]."""
        shoe = self._counts[:, None]
        if self.shoe.infinite:
            return np.broadcast_to(shoe, counts.shape)
        left: Array = np.maximum(shoe - counts, 0)
        return left

    def numbers(self, fractions: Array) -> Array:
        """A small table of exact factors, in the kind of number that is being worked in."""
        return fractions.astype(self.dtype)

    def ratio(self, mass: Number, weight: Number) -> Number:
        """A mass as a value: divided by the weight of what is known."""
        return Fraction(mass) / Fraction(weight) if self.exact else float(mass / weight)

    def value(self, mass: Number) -> Number:
        """The same where nothing is known."""
        return self.ratio(mass, self.scale[0])

    def slack(self, weight: Array) -> Array:
        """How far a later action's mass must be ahead to win."""
        return np.zeros_like(weight) if self.exact else weight * TIE


def weights_by_shoe(sets: Array, shoes: Array, *, infinite: bool) -> Array:
    """[shoe, set], for few sets of cards on many shoes. Both are counts by [..., rank - 1].

    The logarithm of a falling factorial is a sum, so one matrix product gives them all.
    """

    def log_falling(held: Array, drawn: Array, if_lacking: float) -> Array:
        rank, before = np.nonzero(np.arange(drawn.max()) < drawn.max(0)[:, None])
        left = held[:, rank] if infinite else held[:, rank] - before
        logs = np.where(left > 0, np.log(np.maximum(left, 1)), if_lacking)
        return logs @ (drawn[:, rank] > before).T

    ways = log_falling(shoes, sets, _LOG_OF_ZERO)
    all_ways = log_falling(shoes.sum(1, keepdims=True), sets.sum(1, keepdims=True), 0)
    return np.exp(ways - all_ways)  # type: ignore[no-any-return]
