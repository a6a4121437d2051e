"""A progress bar on stderr, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bjcalc.progress import listening

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.7
"""Seconds before a bar appears."""


class _Bar:
    """Shows the outermost task that is running."""

    def __init__(self) -> None:
        self.started, self.task = time.monotonic(), ""
        self.display: Progress | None = None

    def __call__(self, task: str, done: int, total: int | None) -> None:
        self.task = self.task or task
        if task != self.task:
            return
        if done == total:
            self.close()
        elif self.display:
            self.display.update(self.display.task_ids[0], completed=done)
        elif time.monotonic() - self.started > _PATIENCE:
            self.open(done, total)

    def open(self, done: int, total: int | None) -> None:
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        self.display = Progress(
            *Progress.get_default_columns()[:3],
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self.display.add_task(self.task, total=total, completed=done)
        self.display.start()

    def close(self) -> None:
        if self.display:
            self.display.stop()
        self.display, self.task = None, ""


@contextmanager
def progress_bar() -> Iterator[None]:
    bar = _Bar()
    try:
        with listening(bar if sys.stderr.isatty() else None):
            yield
    finally:
        bar.close()
