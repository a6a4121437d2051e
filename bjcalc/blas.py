"""The engine's matrices are small, so more BLAS threads only get in each other's way."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

_lock = Lock()
_inside = 0
_limit: Any = None
_started_with_one = False


def start_with_one_thread() -> None:
    """For a process of bjcalc's own. BLAS reads this setting only once, when numpy loads it."""
    global _started_with_one
    if "numpy" not in sys.modules:
        _started_with_one = os.environ.setdefault("OPENBLAS_NUM_THREADS", "1") == "1"


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """The host's own setting is back once the last of its threads has left. Also a decorator."""
    global _inside, _limit
    if _started_with_one:
        yield
        return
    with _lock:
        _limit = _limit if _inside else _pools().limit(limits=1)
        _inside += 1
    try:
        yield
    finally:
        with _lock:
            _inside -= 1
            if not _inside:
                _limit.restore_original_limits()
