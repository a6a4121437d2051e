"""The engine's matrices are small, so more BLAS threads only get in each other's way."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

_lock = Lock()
_inside = 0
_limit: Any = None


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """The host's own setting is back once the last of its threads has left. Also a decorator."""
    global _inside, _limit
    if os.environ.get("OPENBLAS_NUM_THREADS") == "1":  # as the command sets it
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
