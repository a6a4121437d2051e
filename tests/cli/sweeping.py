"""What the tests of sweeps share."""

import csv
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from bjcalc import solve
from tests.support import close

HEADER = "A,2,3,4,5,6,7,8,9,10"


def save_shoes(count):
    shoes = np.random.default_rng(0).multivariate_hypergeometric([32] * 9 + [128], 150, count)
    np.savetxt("shoes.csv", shoes, "%d", ",", header=HEADER, comments="")
    return shoes


def rows(text):
    return list(csv.DictReader(text.splitlines()))


@contextmanager
def running(*arguments, **how):
    process = subprocess.Popen([sys.executable, "-m", *arguments], **how)
    try:
        yield process
    finally:
        kill(process)


def kill(process):
    """End a process and its workers, as a power cut would."""
    if process.poll() is None:
        leader = psutil.Process(process.pid)
        for member in [leader, *leader.children(recursive=True)]:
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
