"""Workers on a Dask cluster."""

import pickle
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any

from bjcalc.errors import InputError, MachineError, quote
from bjcalc.parallel.pools import Pool, Task

_PATIENCE = 5
"""Seconds to wait for a scheduler, and then for its first worker."""
_PATIENCE_LATER = 30
"""Seconds to wait for a worker to join, once all have left."""


@contextmanager
def cluster(address: str) -> Iterator[Pool]:
    # A nested function travels by value, so it runs whichever bjcalc a worker has, or none.
    def run(task: bytes, wanted: str) -> tuple[str, Any]:
        try:
            version = import_module("bjcalc").__version__
        except ImportError:
            version = "none"
        return version, pickle.loads(task)() if version == wanted else None

    def start(task: Task) -> Task:
        with _watching(address):
            return partial(result, client.submit(run, pickle.dumps(task), ours, pure=False))

    def result(future: Any) -> Any:
        with _watching(address):
            theirs, value = _awaited(client, future)
        if theirs != ours:
            raise InputError(
                f"a Dask worker's version of bjcalc is {theirs}, and this one is {ours}; "
                "install the same on every worker"
            )
        return value

    ours = import_module("bjcalc").__version__
    client = _client(address)
    try:
        with _watching(address):
            threads = sum(client.nthreads().values())
        yield Pool(max(threads, 1), start)
    finally:
        with suppress(TimeoutError):
            client.close(_PATIENCE)


@contextmanager
def _watching(address: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Dask has many kinds, and no base class for them
        cause = str(error) if isinstance(error, MachineError) else type(error).__name__
        raise MachineError(f"lost the Dask cluster at {quote(address)} ({cause})") from error


def _awaited(client: Any, future: Any) -> Any:
    """Dask alone would wait for ever on a cluster that has no workers left."""
    idle = 0
    while idle < _PATIENCE_LATER:
        with suppress(TimeoutError):
            return future.result(timeout=1)
        idle = 0 if client.nthreads() else idle + 1
    raise MachineError("it has no workers left")


def _client(address: str) -> Any:
    import asyncio

    try:
        dask: Any = import_module("distributed")
    except ImportError:
        raise InputError("a scheduler needs Dask: install bjcalc's extra `cluster`") from None

    async def greet() -> None:
        """A client would wait for ever on a port that opens but is no scheduler's."""
        (await asyncio.wait_for(dask.comm.connect(address, _PATIENCE), _PATIENCE)).abort()

    try:
        with ThreadPoolExecutor(1) as thread:  # the caller's may have an event loop running
            thread.submit(asyncio.run, greet()).result()
        client = dask.Client(address, timeout=_PATIENCE, set_as_default=False)
    except Exception:  # whatever listens there may answer anything
        raise InputError(f"cannot reach a Dask scheduler at {quote(address)}") from None
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        client.close()
        raise InputError(f"the Dask scheduler at {quote(address)} has no workers") from None
    return client
