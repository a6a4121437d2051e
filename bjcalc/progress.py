"""Long computations say how far they are; a caller may listen."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int | None], None]
"""Called with the task's name, the steps done and, if it is known, the number of steps."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the progress of everything computed in this block to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track(steps: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
    """Iterate over `steps`, reporting each to the listener."""
    listener = _listener.get()
    if listener is None:
        yield from steps
        return
    if isinstance(steps, Sized):
        total = len(steps)
    done = 0
    try:
        for step in steps:
            listener(task, done, total)
            yield step
            done += 1
    finally:
        listener(task, done, done)
