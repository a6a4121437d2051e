"""What the tests of sweeps share."""

import csv
import os
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from bjcalc import solve
from tests.support import close

HEADER = "A,2,3,4,5,6,7,8,9,10"
MARK = "SWEEP_UNDER_TEST"


def save_shoes(count):
    shoes = np.random.default_rng(0).multivariate_hypergeometric([32] * 9 + [128], 150, count)
    np.savetxt("shoes.csv", shoes, "%d", ",", header=HEADER, comments="")
    return shoes


def rows(text):
    return list(csv.DictReader(text.splitlines()))


@contextmanager
def running(*arguments, **how):
    mark = uuid.uuid4().hex  # all that it starts inherits this, even once it has ended itself
    marked = {**how.pop("env", os.environ), MARK: mark}
    process = subprocess.Popen([sys.executable, "-m", *arguments], env=marked, **how)
    process.mark = mark
    try:
        yield process
    finally:
        kill(process)


def family(leader):
    """The living processes that it started."""
    return [
        process
        for process in psutil.process_iter(["environ"])
        if (process.info["environ"] or {}).get(MARK) == leader.mark and process.pid != leader.pid
    ]


def kill(process):
    """End a process and its workers, as a power cut would."""
    process.kill()
    for member in family(process):
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


def wait_for(name, lines):
    for _ in range(6000):
        if Path(name).exists() and Path(name).read_bytes().count(b"\n") >= lines:
            return
        time.sleep(0.02)
    pytest.fail(f"{name} never reached {lines} lines")


def is_complete(shoes):
    swept = rows(Path("edges.csv").read_text())
    assert [int(row["line"]) for row in swept] == list(range(2, len(shoes) + 2))
    return all(
        float(swept[n]["ev"]) == close(solve(shoe=shoes[n]).ev) for n in range(0, len(shoes), 10)
    )
