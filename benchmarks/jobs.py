"""The time and memory of each job that users wait for."""

import os
import re
import statistics
import subprocess
import sys
from functools import partial
from time import perf_counter
from unittest.mock import patch
from urllib.request import urlopen

import bjcalc
from benchmarks.inputs import GAMES, WAITS, log_check, random_shoes, sweep
from benchmarks.measure import (
    best_of,
    caller,
    command,
    peer_seconds,
    process,
    python,
    seconds,
    show,
)

in_numpy = patch.dict(os.environ, BJCALC_FAST="0")
"""Or else numba would be loaded partway through."""


def solves(options):
    """Only tables that no shoe changes are kept between solves."""
    for game, (name, rules) in enumerate(GAMES.items()):
        work = f"rules = bjcalc.Rules.parse('{rules}'); work = lambda: bjcalc.solve(rules)"
        with caller(work) as plain, caller(work, fast=True) as fast:
            turns = [
                [min(side() for _ in range(7)) for side in (plain, fast)]
                + [peer_seconds(line)[game] for _, line in options.peer]
                for _ in range(9)
            ]
        plain, fast, *peers = map(min, zip(*turns, strict=True))
        show(f"whole solve, {name}", f"{plain * 1000:.1f} ms; with numba {fast * 1000:.1f} ms")
        for (peer, _), time in zip(options.peer, peers, strict=True):
            ratios = f"{time / plain:.1f}x as fast, and {time / fast:.1f}x with numba"
            show(f"  {peer}", f"{time * 1000:.1f} ms: bjcalc is {ratios}")


@in_numpy
def variants(_):
    for name in bjcalc.preset_names():
        if (rules := bjcalc.preset(name).rules).variant_rules:
            classic, own = best_of(5, bjcalc.solve, partial(bjcalc.solve, rules))
            elapsed, peak = process(f"edge --rules {name}")
            solve = f"{own * 1000:.0f} ms: {own / classic:.1f} default solves"
            show(name, f"{solve}; edge takes {elapsed:.1f} s, {peak:.0f} MB")


@in_numpy
def switch(_):
    rules = bjcalc.preset("switch").rules
    plain = rules.amend(switch=False)
    solve, edge = best_of(3, partial(bjcalc.solve, plain), partial(bjcalc.house_edge, rules))
    show("Switch's edge", f"{edge:.1f} s: {edge / solve:.0f} solves without switching")


def exact(options):
    elapsed, peak = process("edge --exact")
    show("edge --exact", f"{elapsed:.1f} s, {peak:.0f} MB")
    if options.exact_peer:
        (time,) = peer_seconds(options.exact_peer)
        show("  peer", f"{time:.1f} s: bjcalc is {time / elapsed:.2f}x as fast")


def commands(_):
    lines = ["ev --hand A7 --up 9", "edge", "chart", "side lucky-ladies", "side buster"]
    bare, *times = best_of(15, lambda: python("-c", "import numpy, typer"), *map(command, lines))
    show("import numpy, typer", f"{bare * 1000:.0f} ms")
    for line, time in zip(lines, times, strict=True):
        show(
            f"  {line}", f"{time * 1000:.0f} ms: {time / bare:.2f}x that, {process(line)[1]:.0f} MB"
        )
    for line in ("edge --max-hands 4", "edge --splits full"):
        show(line, "{:.1f} s, {:.0f} MB".format(*process(line)))


@in_numpy
def charts(_):
    for name, rules in GAMES.items():
        solve, chart = best_of(9, partial(bjcalc.solve, rules), partial(bjcalc.best_chart, rules))
        show(f"best chart, {name}", f"{chart * 1000:.0f} ms: {chart / solve:.1f} solves")


def waits(_):
    for line in WAITS:
        show(line, "{:.1f} s, {:.0f} MB".format(*process(line)))


def preset_memory(_):
    """No preset's job should take over 1 GB."""
    for job in ("count", "risk", "par", "edge --penetration 50%"):
        names = [
            name for name in bjcalc.preset_names() if job in ("risk", "par") or name != "gymnasium"
        ]
        peaks = {name: process(f"{job} --rules {name}")[1] for name in names}
        largest = max(peaks, key=peaks.get)
        show(f"{job}, the largest preset", f"{largest}: {peaks[largest]:.0f} MB")


def _step_seconds(site):
    """The time of each step of a round with a split, 30 rounds into a shoe."""
    past_rounds = "p10 p9 u7 stand u10 next p5 p4 u6 hit p2 hit p8 stand u3 uA next " * 15
    steps = past_rounds.split()
    seconds = []
    for step in ("8", "8", "6", "split", "3", "double", "10", "5", "stand", "10", "9", "next"):
        steps.append(step)
        start = perf_counter()
        urlopen(f"{site}page/follow?steps={'+'.join(steps)}").read()
        seconds.append(perf_counter() - start)
    return seconds


def web(_):
    line = [sys.executable, "-m", "bjcalc", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        site = re.search(r"http\S+", server.stdout.readline())[0]
        address = f"{site}api/ev?hand=A7&up=9"
        call = partial(bjcalc.solve_hand, bjcalc.Rules(), "A7", "9")
        own, asked = best_of(200, call, lambda: urlopen(address).read())
        steps = [_step_seconds(site) for _ in range(2)][-1]
        server.terminate()
    middle, slowest = statistics.median(steps) * 1000, max(steps) * 1000
    show("a warm step at the table", f"{middle:.1f} ms; the slowest takes {slowest:.1f} ms")
    show(
        "a warm ev request", f"{asked * 1000:.1f} ms; the library's call takes {own * 1000:.1f} ms"
    )


def side_bets(_):
    for name in bjcalc.side_bet_names():
        show(f"side {name}", "{:.1f} s, {:.0f} MB".format(*process(f"side {name}")))


def logs(_):
    for count in (100_000, 1_000_000):
        show(f"check rounds, {count:,}", "{:.1f} s, {:.0f} MB".format(*log_check(count)))


def engine(_):
    """The default run in a fresh process, less the time that the engine itself takes."""
    script = """
import time
start = time.perf_counter()
import bjcalc
from tests.check.stacked_engine import Classic
classic, in_engine = Classic(), 0
def play(request):
    global in_engine
    in_engine -= time.perf_counter()
    answer = classic(request)
    in_engine += time.perf_counter()
    return answer
assert bjcalc.check_engine(play).agrees
print(time.perf_counter() - start - in_engine)
"""
    own = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(3))
    show("check engine, bjcalc's own share", f"{own:.1f} s")


def shoes(_):
    rules, chart = bjcalc.Rules(), bjcalc.best_chart()
    show("compiling a chart", f"{seconds(partial(bjcalc.CompiledChart, rules, chart)):.1f} s")
    (time,) = best_of(5, partial(bjcalc.CompiledChart(rules, chart).ev, random_shoes(2000)))
    show("a compiled chart", f"{2000 / time:,.0f} shoes a second")


def sweeps(_):
    turns = [[sweep(3000, f"--jobs {jobs}")[0] for jobs in (1, 2)] for _ in range(2)]
    one, two = map(min, zip(*turns, strict=True))
    show("best play on 3,000 shoes", f"{one:.1f} s on one core, {one / two:.2f}x as fast on two")
    for count in (100_000, 1_000_000):
        elapsed, peak = sweep(count, "--strategy basic")
        show(f"a chart on {count:,} shoes", f"{elapsed:.1f} s, {peak:.0f} MB")


PARTS = (
    solves,
    variants,
    switch,
    exact,
    commands,
    charts,
    waits,
    preset_memory,
    web,
    side_bets,
    logs,
    engine,
    shoes,
    sweeps,
)
