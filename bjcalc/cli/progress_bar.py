"""A progress bar on stderr, for work that turns out to be long."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Lock, Timer
from typing import TYPE_CHECKING

from bjcalc.cli.streams import show_notes
from bjcalc.progress import listening

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 0.7
"""Seconds before a bar appears."""
_NO_TASK = "Working"


class _Bar:
    """Shows the outermost task that is running, or else that work goes on.

    A timer opens it, as one step may take long.
    """

    def __init__(self) -> None:
        self._task, self._done = _NO_TASK, 0
        self._total: int | None = None
        self._display: Progress | None = None
        self._lock = Lock()
        self._timer = Timer(_PATIENCE, self._open)
        self._timer.start()

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if self._task not in (task, _NO_TASK):
            return
        with self._lock:
            self._task, self._done, self._total = (
                (_NO_TASK, 0, None) if done == total else (task, done, total)
            )
            if self._display:
                self._show(self._display)

    def _show(self, display: "Progress") -> None:
        for shown in display.tasks:
            if shown.description == self._task:
                display.update(shown.id, completed=self._done)
                return
            display.remove_task(shown.id)
        display.add_task(self._task, completed=self._done, total=self._total)

    def _open(self) -> None:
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
        with self._lock:
            self._show(display)
            display.start()
            self._display = display

    def close(self) -> None:
        self._timer.cancel()
        self._timer.join()
        if self._display:
            self._display.stop()


@contextmanager
def progress_bar(*, wanted: bool) -> Iterator[None]:
    if not (wanted and sys.stderr.isatty()):
        yield
        return
    with closing(_Bar()) as bar, listening(bar):
        yield
