"""An adapter as a process, which takes a line of JSON for each round and answers with one."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from math import inf
from threading import Event, Thread
from time import monotonic
from typing import Any
from uuid import uuid4

import psutil

from bjcalc.check.engines.exchanges import BrokenEngine, Engine
from bjcalc.errors import InputError, quote

_LONGEST_ANSWER = 100_000
_SECONDS_TO_EXIT, _SECONDS_BETWEEN_LOOKS = 1.0, 0.05
# Whatever the adapter starts inherits this variable, and so is found even after the adapter exits.
_RUN_VARIABLE = "BJCALC_ADAPTER_RUN"


@contextmanager
def running(command: Sequence[str], timeout: float) -> Iterator[Engine]:
    """Start the command. On leaving, end it and every process that it started."""
    if not timeout > 0:
        raise InputError(f"the timeout must be above 0 seconds, not {timeout:g}")
    adapter = _AdapterProcess(command, timeout)
    try:
        yield adapter.play
    finally:
        adapter.stop()


class _AdapterProcess:
    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._run = uuid4().hex
        environment = os.environ | {_RUN_VARIABLE: self._run}
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
        except OSError as error:
            advice = "; give the command's words apart, without quotes" if " " in command[0] else ""
            raise InputError(f"cannot run {quote(command[0])}: {error.strerror}{advice}") from None
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        self._timeout, self._deadline = timeout, inf
        self._timed_out, self._stopped = Event(), Event()
        Thread(target=self._watch, daemon=True).start()

    def play(self, request: Mapping[str, Any]) -> Any:
        self._deadline = monotonic() + self._timeout
        with suppress(OSError):  # it has gone, which reading shows too
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
        line = self._answers.readline(_LONGEST_ANSWER)
        self._deadline = inf
        if self._timed_out.is_set():
            raise BrokenEngine(
                f"gave no answer within {self._timeout:g} s (it must flush each line; "
                "--timeout allows longer)"
            )
        if not line:
            status = self._exit_status()
            raise BrokenEngine("closed its output" if status is None else f"exited with {status}")
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            text = quote(line.decode(errors="replace").strip())
            raise BrokenEngine(f"answered {text}, not JSON (other output goes to stderr)") from None

    def stop(self) -> None:
        self._stopped.set()
        try:
            with suppress(OSError):
                self._requests.close()
            self._exit_status()
        finally:
            self._kill()
            self._process.wait()
            self._answers.close()

    def _watch(self) -> None:
        """Killing an adapter that is overdue ends the wait for its answer."""
        while not self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
            if monotonic() > self._deadline:
                self._timed_out.set()
                self._kill()
                return

    def _exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_EXIT)
        return self._process.returncode

    def _kill(self) -> None:
        """End the adapter, and then each process that it started."""
        self._process.kill()
        for pid in psutil.pids():
            with suppress(psutil.Error):  # it has gone, or is another user's
                process = psutil.Process(pid)
                if process.environ().get(_RUN_VARIABLE) == self._run:
                    process.kill()
