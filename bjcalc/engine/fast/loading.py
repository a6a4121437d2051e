"""When to use the compiled loops of the extra `fast`. Loading them takes half a second."""

import os
from functools import cache
from importlib import import_module

_SECONDS_A_CALL, _SECONDS_A_PAIR = 1e-3, 2.5e-10
"""What the kernel takes in numpy: a pair is a row and one of the dealer's hands."""
_MOST_A_CALL = 0.1
"""A few large calls spend most of their time elsewhere, and are short of memory already."""
_REPAYS = 1.0
"""The seconds of work in numpy, done or foreseen, after which they are loaded."""
_seconds = 0.0


def foresee(*, calls: int = 1, pairs: int = 0) -> None:
    """Tell of calls of the kernel that are to come. No clock is read, so runs stay repeatable."""
    global _seconds
    _seconds += calls * min(_SECONDS_A_CALL + _SECONDS_A_PAIR * pairs, _MOST_A_CALL)


def is_on() -> bool:
    """`BJCALC_FAST` is 0 for never, or 1 for at once."""
    wanted = os.environ.get("BJCALC_FAST")
    return wanted != "0" and (wanted == "1" or _seconds > _REPAYS) and _installed()


@cache
def _installed() -> bool:
    try:
        import_module("numba").njit(cache=True)(foresee)
    except Exception:  # it is absent, or broken, or has nowhere to keep compiled code
        return False
    return True
