"""A progress bar on stderr, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from typing import TYPE_CHECKING

from bjcalc.cli.streams import show_notes
from bjcalc.progress import listening

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.7
"""Seconds before a bar appears."""


class _Bar:
    """Shows the outermost task that is running. A timer opens it, as one step may take long."""

    def __init__(self) -> None:
        self.due = time.monotonic() + _PATIENCE
        self.task = ""
        self.steps: tuple[int, int | None] = (0, None)
        self.timer: Timer | None = None
        self.display: Progress | None = None

    def __call__(self, task: str, done: int, total: int | None) -> None:
        self.task = self.task or task
        if task != self.task:
            return
        self.steps = done, total
        if done == total:
            self.close()
        elif self.display:
            self.display.update(self.display.task_ids[0], completed=done)
        elif not self.timer:
            self.timer = Timer(max(self.due - time.monotonic(), 0.1), self.open)
            self.timer.start()

    def open(self) -> None:
        from rich.console import Console
        from rich.progress import Progress, TimeElapsedColumn

        show_notes()
        display = Progress(
            *Progress.get_default_columns()[:3],
            TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        display.add_task(self.task, completed=self.steps[0], total=self.steps[1])
        display.start()
        self.display = display

    def close(self) -> None:
        if self.timer:
            self.timer.cancel()
            self.timer.join()
        if self.display:
            self.display.stop()
        self.task, self.timer, self.display = "", None, None


@contextmanager
def progress_bar() -> Iterator[None]:
    bar = _Bar()
    try:
        with listening(bar if sys.stderr.isatty() else None):
            yield
    finally:
        bar.close()
