"""Work in batches on all cores or on a Dask cluster, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from bjcalc.errors import InputError
from bjcalc.parallel.cluster import cluster
from bjcalc.parallel.pools import cores, processes
from bjcalc.progress import listening

T = TypeVar("T")
R = TypeVar("R")

_BATCHES_AHEAD = 8
"""For each worker, how many batches may be under way or waiting to be written."""


def in_batches(
    work: Callable[[list[T]], list[R]],
    items: Iterable[T],
    size: int,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[R, None, None]:
    """Yield each item's result once all earlier ones are in. Closing it ends the workers."""
    if jobs is not None and not 1 <= jobs <= 1024:
        raise InputError(f"jobs run from 1 to 1024, not {jobs}")
    rest = iter(items)
    batches = iter(lambda: list(islice(rest, size)), [])
    return _results((partial(_quietly, work, batch) for batch in batches), jobs, scheduler)


def _results(
    tasks: Iterator[Callable[[], list[R]]], jobs: int | None, scheduler: str | None
) -> Generator[R, None, None]:
    first = list(islice(tasks, jobs or cores()))
    if len(first) < 2 and not scheduler:
        for task in chain(first, tasks):
            yield from task()
        return
    with cluster(scheduler) if scheduler else processes(len(first)) as pool:
        waiting: deque[Callable[[], list[R]]] = deque()
        for task in chain(first, tasks):
            waiting.append(pool.start(task))
            if len(waiting) > _BATCHES_AHEAD * pool.workers:
                yield from waiting.popleft()()
        while waiting:
            yield from waiting.popleft()()


def _quietly(work: Callable[[list[T]], list[R]], batch: list[T]) -> list[R]:
    with listening(None):
        return work(batch)
