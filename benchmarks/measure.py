"""Stopwatches. Rivals take turns and the best time of each counts, so that noise hits all alike."""

import os
import re
import shlex
import subprocess
import sys
import time


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_of(turns, *rivals):
    """The best time of each function."""
    times = [[seconds(rival) for rival in rivals] for _ in range(turns)]
    return [min(column) for column in zip(*times, strict=True)]


def python(*arguments, executable=sys.executable, **settings):
    """`-P` keeps the working folder's bjcalc from hiding the installed one."""
    line, environment = [executable, "-P", *arguments], os.environ | settings
    return subprocess.run(line, check=True, capture_output=True, text=True, env=environment)


def command(line, executable=sys.executable):
    return lambda: python("-m", "bjcalc", *shlex.split(line), executable=executable)


def each_call(setup, executable=sys.executable, *, fast=False):
    """The best time, in a new process, of the function `work` that `setup` defines."""
    script = f"import timeit, bjcalc; {setup}; print(min(timeit.repeat(work, number=1, repeat=5)))"
    return float(python("-c", script, executable=executable, BJCALC_FAST=str(int(fast))).stdout)


def process(line, executable=sys.executable):
    """The seconds and the peak megabytes of one bjcalc command."""
    watcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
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
