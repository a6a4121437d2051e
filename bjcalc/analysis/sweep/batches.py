"""Work in batches on all cores or on a Dask cluster, in order and in bounded memory."""

import asyncio
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any, TypeVar

from bjcalc.errors import InputError, quote
from bjcalc.progress import listening

T = TypeVar("T")
R = TypeVar("R")

_BATCHES_AHEAD = 48
"""For each worker, how many batches may be under way or waiting to be written."""
_PATIENCE = 5
"""Seconds to wait for a scheduler, and then for its first worker."""


def in_batches(
    work: Callable[[list[T]], list[R]],
    items: Iterable[T],
    size: int,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[R]:
    """Yield each item's result as soon as all earlier ones are in."""
    from joblib import Parallel, delayed, effective_n_jobs

    if jobs is not None and not 1 <= jobs <= 1024:
        raise InputError(f"jobs run from 1 to 1024, not {jobs}")
    # A reader may stop early, as `head` does, and joblib's advice on that is not for our users.
    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")
    with _backend(scheduler), Parallel(jobs or -1, return_as="generator", batch_size=1) as parallel:
        batches, ahead = _chunks(items, size), _BATCHES_AHEAD * effective_n_jobs(jobs or -1)
        for window in _chunks(batches, ahead):
            for results in parallel(delayed(_quietly)(work, batch) for batch in window):
                yield from results


def _chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def _quietly(work: Callable[[list[T]], list[R]], batch: list[T]) -> list[R]:
    with listening(None):
        return work(batch)


@contextmanager
def _backend(scheduler: str | None) -> Iterator[None]:
    from joblib import parallel_config

    with ExitStack() as stack:
        if scheduler is None:
            # Workers that each start many BLAS threads only get in each other's way.
            stack.enter_context(parallel_config("loky", inner_max_num_threads=1))
        else:
            stack.enter_context(_client(scheduler))
            stack.enter_context(parallel_config("dask"))
        yield


def _client(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: install bjcalc's extra `cluster`") from None
    dask: Any = distributed

    async def greet() -> None:
        """A client would wait for ever on a port that opens but is no scheduler's."""
        (await asyncio.wait_for(dask.comm.connect(address, _PATIENCE), _PATIENCE)).abort()

    try:
        with ThreadPoolExecutor(1) as thread:  # the caller's may have an event loop running
            thread.submit(asyncio.run, greet()).result()
        client = dask.Client(address, timeout=_PATIENCE)
    except Exception:  # whatever listens there may answer anything
        raise InputError(f"cannot reach a Dask scheduler at {quote(address)}") from None
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        client.close()
        raise InputError(f"the Dask scheduler at {quote(address)} has no workers") from None
    return client
