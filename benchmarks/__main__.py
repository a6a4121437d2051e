import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import compileall
import json
import re
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import numpy as np

import bjcalc
from benchmarks.measure import (
    best_of,
    command,
    fastest_call,
    peer_seconds,
    process,
    python,
    seconds,
    show,
)
from tests.check.small_engine import Engine

GAMES = {"one split": bjcalc.Rules(), "resplits to four": bjcalc.Rules(max_hands=4)}


def solves(options):
    """Only tables that no shoe changes are kept between solves."""
    ours = [partial(bjcalc.solve, rules) for rules in GAMES.values()]
    turns = [
        [best_of(9, *ours), *(peer_seconds(line) for _, line in options.peer)] for _ in range(5)
    ]
    for game, name in enumerate(GAMES):
        own, *peers = (min(times[game] for times in side) for side in zip(*turns, strict=True))
        show(f"whole solve, {name}", f"{own * 1000:.1f} ms")
        for (peer, _), time in zip(options.peer, peers, strict=True):
            show(f"  {peer}", f"{time * 1000:.1f} ms: bjcalc is {time / own:.2f}x as fast")


def variants(_):
    for name in bjcalc.preset_names():
        if (rules := bjcalc.preset(name).rules).variant_rules:
            classic, own = best_of(5, bjcalc.solve, partial(bjcalc.solve, rules))
            elapsed, peak = process(f"edge --rules {name}")
            solve = f"{own * 1000:.0f} ms: {own / classic:.1f} default solves"
            show(name, f"{solve}; edge takes {elapsed:.1f} s, {peak:.0f} MB")


def switch(_):
    rules = bjcalc.preset("switch").rules
    plain = rules.amend(switch=False)
    solve, edge = best_of(3, partial(bjcalc.solve, plain), partial(bjcalc.house_edge, rules))
    show("Switch's edge", f"{edge:.1f} s: {edge / solve:.0f} solves without switching")


def release(options):
    """This code against another release of it, each in its own process, taking turns."""
    if not options.release:
        return
    sides = (sys.executable, options.release)
    for name, rules in GAMES.items():
        solve = f"rules = bjcalc.Rules.parse('{rules}'); work = lambda: bjcalc.solve(rules)"
        against(
            f"whole solve, {name}", [[fastest_call(s, solve) for s in sides] for _ in range(15)]
        )
    for line in ("ev --hand A7 --up 9", "edge", "chart"):
        against(line, [[seconds(command(line, side)) for side in sides] for _ in range(31)])


def against(what, turns):
    """The median of the turns' ratios, which holds while the machine's speed drifts."""
    ratio, own = median(own / theirs for own, theirs in turns), median(own for own, _ in turns)
    show(what, f"{own * 1000:.1f} ms: {ratio:.2f} of that release's time")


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
        show(f"  {line}", f"{time / bare:.2f}x that, {process(line)[1]:.0f} MB")
    show("edge --max-hands 4", f"{process('edge --max-hands 4')[1]:.0f} MB")


def charts(_):
    for name, rules in GAMES.items():
        solve, chart = best_of(9, partial(bjcalc.solve, rules), partial(bjcalc.best_chart, rules))
        show(f"best chart, {name}", f"{chart * 1000:.0f} ms: {chart / solve:.1f} solves")


def risks(options):
    (time,) = best_of(3, bjcalc.risk)
    show("a round's distribution", f"{time:.2f} s")
    in_peer_solves(options, time)
    show("risk --boxes 3", "{:.1f} s, {:.0f} MB".format(*process("risk --boxes 3")))


def reports(_):
    counting = "--penetration 75% --spread 1-12 --indices i18+fab4 --bankroll 1000"
    for name, more in {"par": "", "count": counting}.items():
        show(name, "{:.1f} s, {:.0f} MB".format(*process(f"{name} -r '6D H17 DAS LS' {more}")))


def web(_):
    line = [sys.executable, "-m", "bjcalc", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        address = re.search(r"http\S+", server.stdout.readline())[0] + "api/ev?hand=A7&up=9"
        call = partial(bjcalc.solve_hand, bjcalc.Rules(), "A7", "9")
        own, asked = best_of(200, call, lambda: urlopen(address).read())
        server.terminate()
    show(
        "a warm ev request", f"{asked * 1000:.1f} ms; the library's call takes {own * 1000:.1f} ms"
    )


def in_peer_solves(options, time):
    for peer, line in options.peer:
        show(f"  in solves by {peer}", f"{time / min(peer_seconds(line)[0] for _ in range(2)):.3g}")


def logs(_):
    with TemporaryDirectory() as folder:
        for count in (100_000, 1_000_000):
            path = Path(folder, "rounds.jsonl")
            with path.open("w") as file:
                file.writelines(json.dumps(r) + "\n" for r in Engine().log(count, seed=1))
            elapsed, peak = process(f"check rounds {shlex.quote(str(path))}")
            show(f"check rounds, {count:,}", f"{elapsed:.1f} s, {peak:.0f} MB")


def shoes(options):
    rules, chart = bjcalc.Rules(), bjcalc.best_chart()
    show("compiling a chart", f"{seconds(partial(bjcalc.CompiledChart, rules, chart)):.1f} s")
    (time,) = best_of(5, partial(bjcalc.CompiledChart(rules, chart).ev, random_shoes(2000)))
    show("a compiled chart, on 200 shoes", f"{time * 100:.0f} ms")
    in_peer_solves(options, time / 10)
    show("edge --penetration 75%", "{:.1f} s, {:.0f} MB".format(*process("edge --penetration 75%")))


def sweeps(_):
    with TemporaryDirectory() as folder:

        def sweep(count, more):
            source, results = Path(folder, "shoes.csv"), Path(folder, "edges.csv")
            np.savetxt(
                source, random_shoes(count), "%d", ",", header="A,2,3,4,5,6,7,8,9,10", comments=""
            )
            results.unlink(missing_ok=True)
            return process(shlex.join(["sweep", "--shoes", str(source), "-o", str(results), *more]))

        turns = [[sweep(3000, ["--jobs", jobs])[0] for jobs in "12"] for _ in range(2)]
        one, two = map(min, zip(*turns, strict=True))
        show(
            "best play on 3,000 shoes", f"{one:.1f} s on one core, {one / two:.2f}x as fast on two"
        )
        for count in (100_000, 1_000_000):
            show(
                f"a chart on {count:,} shoes",
                "{:.1f} s, {:.0f} MB".format(*sweep(count, ["--strategy", "basic"])),
            )


def full(_):
    show("edge --splits full", "{:.1f} s, {:.0f} MB".format(*process("edge --splits full")))


def random_shoes(count):
    full = bjcalc.Shoe.of(bjcalc.Rules()).counts
    return np.random.default_rng(0).multivariate_hypergeometric(full, 208, count)


PARTS = {
    part.__name__: part
    for part in (
        solves,
        variants,
        switch,
        release,
        exact,
        commands,
        charts,
        risks,
        reports,
        web,
        logs,
        shoes,
        sweeps,
        full,
    )
}

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument(
    "--peer",
    nargs=2,
    action="append",
    default=[],
    metavar=("NAME", "COMMAND"),
    help="a program that prints its time for the default game, then with resplits, as `12.3 ms`",
)
parser.add_argument("--exact-peer", metavar="COMMAND", help="the same for the exact fraction")
parser.add_argument(
    "--release", metavar="PYTHON", help="a Python that has another bjcalc installed"
)
arguments = parser.parse_args()
compileall.compile_dir(Path(bjcalc.__file__).parent, quiet=1)
for part in arguments.parts or PARTS:
    PARTS[part](arguments)
