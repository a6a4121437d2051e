"""Answers are worked out in processes of their own, so that one which takes long can be stopped."""

import multiprocessing
import os
from collections.abc import Callable
from multiprocessing.connection import Connection
from threading import Lock

from bjcalc.cli.web.answers import Answer, Query, answer
from bjcalc.parallel.worker_process import serve_parent
from bjcalc.readers.files import refuse_files

PATIENCE = 8
"""The seconds that an answer may take."""


class Worker:
    """Takes one request at a time."""

    def __init__(self) -> None:
        self._turn = Lock()
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, workers_end = context.Pipe()
        self._process = context.Process(target=_work, args=(workers_end, os.getpid()), daemon=True)
        self._process.start()
        workers_end.close()

    def ask(self, name: str, query: Query, given_up: Callable[[], bool]) -> Answer:
        with self._turn:
            if given_up():
                return Answer.refusal("nobody waits for this answer")
            try:
                self._pipe.send((name, query))
                if self._pipe.poll(PATIENCE):
                    return self._pipe.recv()  # type: ignore[no-any-return]
                failure = Answer.refusal(
                    f"that takes over {PATIENCE} seconds; use the command line"
                )
            except (EOFError, OSError):
                failure = Answer.refusal("bjcalc failed; its terminal may say why", 500)
            self.stop()
            self._start()
            return failure

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _work(pipe: Connection, parent: int) -> None:
    serve_parent(parent)
    refuse_files()
    os.environ["BJCALC_FAST"] = "0"  # compiling on a cold cache would outlast a request's time
    try:
        while True:
            pipe.send(answer(*pipe.recv()))
    except (EOFError, BrokenPipeError):
        return
