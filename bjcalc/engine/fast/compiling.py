"""How loops are compiled. The compiled code is kept on disk, and no fault there stops an answer."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from numba import njit

P = ParamSpec("P")
R = TypeVar("R")

_njit: Any = partial(njit, error_model="numpy", fastmath={"reassoc", "contract"})
"""Sums may be taken in any order, so that the processor can take several terms at once."""


def compiled(loop: Callable[P, R]) -> Callable[P, R]:
    """For a loop that only other loops call. It is stored as part of them."""
    inner: Callable[P, R] = _njit(no_cpython_wrapper=True)(loop)
    return inner


def entry_point(loop: Callable[P, R]) -> Callable[P, R]:
    """For a loop that Python calls."""
    cached: Any = _njit(cache=True, nogil=True)(loop)
    in_use: Callable[P, R] = cached
    uncached: Callable[P, R] = _njit(nogil=True)(loop)

    @wraps(loop)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        nonlocal in_use
        try:
            return in_use(*args, **kwargs)
        except MemoryError:
            raise
        except Exception:  # a damaged file in the cache may raise anything, as may a full disk
            with suppress(Exception):
                cached.recompile()  # which empties the cache, so that the next run fills it anew
            in_use = uncached
        return in_use(*args, **kwargs)

    return call
