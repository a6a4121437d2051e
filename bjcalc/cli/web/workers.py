"""Answers are worked out in processes of their own, so that one which takes long can be stopped."""

import multiprocessing
import os
from collections.abc import Callable
from importlib import import_module
from multiprocessing.connection import Connection
from threading import Lock

import psutil

from bjcalc.cli.web.answers import Answer, Query, answer
from bjcalc.parallel.worker_process import serve_parent
from bjcalc.readers.files import refuse_files

_SECONDS_BETWEEN_LOOKS = 0.05
_LOADED_LATE = ("bjcalc.render.chart.chart_layout", "bjcalc.render.backends.pdf")
"""The slow imports that an answer may need."""


class Worker:
    """Takes one request at a time, for up to `patience` seconds of processor time."""

    def __init__(self, patience: float, *, prints: bool = False) -> None:
        self.patience, self._preloads = patience, _LOADED_LATE if prints else ()
        self._turn = Lock()
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, workers_end = context.Pipe()
        self.process = context.Process(
            target=_work, args=(workers_end, os.getpid(), self._preloads)
        )
        self.process.start()
        self._has_loaded = False
        workers_end.close()

    def ask(self, name: str, query: Query, given_up: Callable[[], bool]) -> Answer:
        with self._turn:
            if given_up():
                return Answer.refusal("nobody waits for this answer")
            if not self.process.is_alive():
                self._restart()
            try:
                if answered := self._answer_in_time(name, query):
                    return answered
                cause = f"that takes over {self.patience:g} seconds; use the command line"
                failure = Answer.refusal(cause)
            except (EOFError, OSError, psutil.Error):
                failure = Answer.refusal("bjcalc failed; its terminal may say why", 500)
            self._restart()
            return failure

    def _answer_in_time(self, name: str, query: Query) -> Answer | None:
        self._has_loaded = self._has_loaded or self._pipe.recv()
        limit = self._seconds_worked() + self.patience
        self._pipe.send((name, query))
        while not self._pipe.poll(_SECONDS_BETWEEN_LOOKS):
            if self._seconds_worked() > limit:
                return None
        answered: Answer = self._pipe.recv()
        return answered

    def _seconds_worked(self) -> float:
        times = psutil.Process(self.process.pid).cpu_times()
        return times.user + times.system

    def _restart(self) -> None:
        self.stop()
        self._start()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self._pipe.close()


def _work(pipe: Connection, parent: int, preloads: tuple[str, ...]) -> None:
    serve_parent(parent)
    refuse_files()
    os.environ["BJCALC_FAST"] = "0"  # compiling on a cold cache would outlast a request's time
    for module in preloads:
        import_module(module)
    try:
        pipe.send(True)
        while True:
            pipe.send(answer(*pipe.recv()))
    except (EOFError, BrokenPipeError):
        return
