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
from bjcalc.numeric import TIE, Array, Number, ordered_draws

_DEEPEST = 72
"""More cards than two split hands, their pair cards and the dealer can hold."""

_LOG_OF_ZERO = -1e4


class Weights:
    """A multiset's weight is the chance that its cards come off the top in one given order:

        weight(w) = product over ranks of draws[rank, w[rank]], times scale[size of w]

    `draws[rank, k]` counts the ways to draw k cards of a rank in order. In floats, `scale[k]` is
    one over the same for the whole shoe. When exact, it brings every weight to one integer
    denominator, `scale[0]`.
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
        counts_and_size = np.array([*(mix or shoe.counts), shoe.size], self.dtype)
        ways = ordered_draws(counts_and_size, depth, infinite=shoe.infinite).T
        self.draws, from_whole_shoe = np.ascontiguousarray(ways[:-1]), ways[-1]
        possible = from_whole_shoe[from_whole_shoe != 0]
        self.scale = np.zeros(depth + 1, self.dtype)
        self.scale[: len(possible)] = possible[-1] // possible if exact else 1 / possible

    @property
    def factors(self) -> tuple[Array, Array]:
        """`draws` of the low ranks with `scale` as one more row; and `draws` of the high ranks."""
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
        """A mass as an EV: divided by the weight of the cards that are known."""
        return Fraction(mass) / Fraction(weight) if self.exact else float(mass / weight)

    def value(self, mass: Number) -> Number:
        """A mass as an EV, where no card is known."""
        return self.ratio(mass, self.scale[0])

    def slack(self, weight: Array) -> Array:
        """How far a later action's mass must be ahead to win."""
        return np.zeros_like(weight) if self.exact else weight * TIE


def weights_by_shoe(sets: Array, shoes: Array, *, infinite: bool) -> Array:
    """[shoe, set], for few sets of cards on many shoes. Both are counts by [..., rank - 1].

    A weight is a product over the ranks. Its logarithm is a sum, so one matrix product gives all.
    """
    # Columns: each rank with each number of its cards, and then each number of any cards.
    drawn = np.column_stack([sets, sets.sum(1)])
    available = np.column_stack([shoes, shoes.sum(1)]).astype(float)
    kind, copies = np.nonzero(np.arange(1, drawn.max() + 1) <= drawn.max(0)[:, None])
    ways = ordered_draws(available, drawn.max(), infinite=infinite)[copies + 1, :, kind].T
    is_any = kind == sets.shape[1]
    logs = np.log(np.maximum(ways, 1)) * np.where(is_any, -1, 1)
    logs[(ways == 0) & ~is_any] = _LOG_OF_ZERO
    weights: Array = logs @ (drawn[:, kind] == copies + 1).T.astype(float)
    np.exp(weights, out=weights)
    return weights
