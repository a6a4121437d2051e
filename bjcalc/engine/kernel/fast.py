"""When to use the compiled loops of the extra `fast`. Loading them takes half a second."""

import os
from functools import cache
from importlib import import_module

SECONDS_A_CALL, SECONDS_A_PAIR = 1e-3, 2.5e-10
"""What the kernel takes in numpy: a pair is a row and one of the dealer's hands."""
_REPAYS = 1.0
"""The seconds of work in numpy, done or foreseen, after which they are loaded."""
_seconds = 0.0


def foresee(seconds: float) -> None:
    """Tell of work that is about to be done. It is an estimate, so that runs stay repeatable."""
    global _seconds
    _seconds += seconds


def is_on() -> bool:
    """`BJCALC_FAST` is 0 for never, or 1 for at once."""
    wanted = os.environ.get("BJCALC_FAST")
    return wanted != "0" and (wanted == "1" or _seconds > _REPAYS) and _installed()


@cache
def _installed() -> bool:
    try:
        import_module("numba")
    except ImportError:
        return False
    return True
