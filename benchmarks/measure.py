"""Stopwatches. Rivals take turns and the best time of each counts, so that noise hits all alike."""

import os
import re
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from subprocess import PIPE


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(turns, *rivals):
    """The best time of each function."""
    times = [[seconds(rival) for rival in rivals] for _ in range(turns)]
    return [min(column) for column in zip(*times, strict=True)]


def python(*arguments, executable=sys.executable):
    """`-P` keeps the working folder's bjcalc from hiding the installed one."""
    line = [executable, "-P", *arguments]
    return subprocess.run(line, check=True, capture_output=True, text=True)


def command(line, executable=sys.executable):
    return lambda: python("-m", "bjcalc", *shlex.split(line), executable=executable)


@contextmanager
def caller(setup, executable=sys.executable, *, fast=False):
    """A function that times one call of `work`, which `setup` defines in a process of its own."""
    script = f"import sys, timeit, bjcalc; {setup}; work()\n"
    script += "for _ in sys.stdin: print(timeit.timeit(work, number=1), flush=True)"
    line = [executable, "-P", "-c", script]
    environment = os.environ | {"BJCALC_FAST": str(int(fast))}
    with subprocess.Popen(line, stdin=PIPE, stdout=PIPE, text=True, env=environment) as child:

        def timed():
            print(file=child.stdin, flush=True)
            return float(child.stdout.readline())

        timed()
        yield timed


def process(line, executable=sys.executable):
    """The seconds and the peak megabytes of one bjcalc command, which may find a fault."""
    watcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "assert subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode in (0, 1);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    ran = python("-c", watcher, executable, "-P", "-m", "bjcalc", *shlex.split(line))
    elapsed, peak = ran.stdout.split()
    return float(elapsed), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def peer_seconds(line):
    """The times that another program prints as `12.3 ms`."""
    printed = subprocess.run(shlex.split(line), check=True, capture_output=True, text=True).stdout
    return [float(ms) / 1000 for ms in re.findall(r"([\d.]+) ms\b", printed)]


def show(what, result):
    print(f"{what:<44} {result}", flush=True)
