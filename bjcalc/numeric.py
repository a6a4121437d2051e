"""The kinds of number that bjcalc works in, and the arithmetic that all its parts share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Number = Any
"""A float or, in exact work, a `Fraction`. The caller's `exact` decides which."""
Array = NDArray[Any]

TIE = 1e-12
"""In floats, a later action wins only by more than this, so that rounding breaks no tie."""


def ordered_draws(cards: Array, most: int, *, infinite: bool) -> Array:
    """[k, ...]: the ways to draw k of so many `cards` in order, for k from 0 to `most`.

    That is the falling factorial n (n - 1) ... with k factors, or n ** k for an infinite shoe.
    """
    taken = np.zeros(most, int) if infinite else np.arange(most)
    left = np.maximum(cards - taken.reshape(-1, *[1] * cards.ndim), 0)
    return np.concatenate([np.ones_like(cards)[None], left]).cumprod(0)


def ratio_or_zero(part: Array, whole: Array) -> Array:
    """`part / whole`, where the part is zero wherever the whole is."""
    ratio: Array = part / np.where(whole > 0, whole, 1)
    return ratio


def keep_freed_memory() -> None:
    """glibc hands freed memory back after each solve, and fetching it again is slow.

    Once it has freed one block of this size, it keeps twice that. No page is touched.
    """
    bytes(30 * 2**20)
