"""The kinds of number that bjcalc works in."""

from typing import Any

from numpy.typing import NDArray

Number = Any
"""A float or, in exact work, a `Fraction`. The caller's `exact` decides which."""
Array = NDArray[Any]

TIE = 1e-12
"""In floats, a later action wins only by more than this, so that rounding breaks no tie."""
