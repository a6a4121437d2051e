"""Workers on this machine. A pool is one sweep's own, and changes no setting of its caller's."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from bjcalc.errors import MachineError
from bjcalc.parallel.worker_process import keep_freed_memory, serve_parent

Task = Callable[[], Any]


class Pool(NamedTuple):
    workers: int
    start: Callable[[Task], Task]
    """Gives a function that waits for the task's result."""


def cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


@contextmanager
def processes(count: int) -> Iterator[Pool]:
    """loky's, as the standard library's would run the caller's script again in each worker."""
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(
        count, initializer=_begin, initargs=(os.getpid(),), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    try:
        yield Pool(count, lambda task: executor.submit(task).result)
    except BrokenExecutor:
        raise MachineError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        executor.shutdown(kill_workers=True)


def _begin(parent: int) -> None:
    serve_parent(parent)
    keep_freed_memory()
