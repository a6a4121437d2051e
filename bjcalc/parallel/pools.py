"""Workers on this machine. A pool is one job's own, and changes no setting of its caller's."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from bjcalc.errors import MachineError
from bjcalc.parallel.worker_process import serve_parent
from bjcalc.progress import track

_MOST_HELPERS = 4
"""Each may need as much memory as the job itself."""

Task = Callable[[], Any]


class Pool(NamedTuple):
    workers: int
    start: Callable[[Task], Task]
    """Gives a function that waits for the task's result."""

    def run_all(self, tasks: Iterable[Task], title: str) -> list[Any]:
        """Each task's result, in order."""
        return [wait() for wait in track(list(map(self.start, tasks)), title)]


def cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


def _start_worker(parent: int) -> None:
    gc.set_threshold(50_000)  # compiling a game makes many objects, and little garbage
    serve_parent(parent)


@contextmanager
def processes(count: int) -> Iterator[Pool]:
    """loky's, as the standard library's would run the caller's script again in each worker."""
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(
        count, initializer=_start_worker, initargs=(os.getpid(),), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    try:
        yield Pool(count, lambda task: executor.submit(task).result)
    except BrokenExecutor:
        raise MachineError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def helpers(*, wanted: bool = True) -> Iterator[Pool]:
    """A few workers for one job's independent solves. Starting them takes a second or so.

    If they are not wanted, or there is one core, the caller runs each task as it waits for it.
    """
    count = min(cores(), _MOST_HELPERS) if wanted else 1
    with processes(count) if count > 1 else nullcontext(Pool(1, lambda task: task)) as pool:
        yield pool
