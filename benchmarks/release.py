"""This code against another release of it, each in its own process, taking turns."""

import sys
from functools import partial
from statistics import median

from benchmarks.inputs import (
    GAMES,
    SLOWEST,
    WAITS,
    log_check,
    random_decisions,
    random_shoes,
    sweep,
)
from benchmarks.measure import caller, command, process, seconds, show

_SHOES, _DECISIONS, _SWEPT = 5, 100, 2000


def release_calls(options):
    if not options.release:
        return
    for name, rules in GAMES.items():
        given = f"rules, shoes = bjcalc.Rules.parse('{rules}'), {random_shoes(_SHOES).tolist()}"
        work = f"{given}; work = lambda: [bjcalc.solve(rules, shoe=shoe).ev for shoe in shoes]"
        _calls(f"solve, {name}", _SHOES, work, options.release)
    given = f"rules = bjcalc.Rules(); hands, ups, shoes = {random_decisions(_DECISIONS)}"
    each = "[bjcalc.solve_hand(rules, h, up, shoe=s) for h, up, s in zip(hands, ups, shoes)]"
    singly = f"{given}; work = lambda: {each}"
    together = f"{given}; work = lambda: bjcalc.solve_hands(rules, hands, ups, shoes=shoes)"
    _calls("solve_hand", _DECISIONS, singly, options.release)
    _calls("solve_hands", _DECISIONS, together, options.release)


def release_commands(options):
    if not options.release:
        return
    sides = (sys.executable, options.release)
    for line in ("ev --hand A7 --up 9", "edge", "chart"):
        _against(line, [[seconds(command(line, side)) for side in sides] for _ in range(31)])
    jobs = {line: partial(process, line) for line in ("edge --exact", "edge --splits full")}
    jobs[f"sweep of {_SWEPT:,} shoes, on one core"] = partial(sweep, _SWEPT, "--jobs 1")
    for name, job in jobs.items():
        _against(name, [[job(side)[0] for side in sides] for _ in range(3)])


def release_waits(options):
    """The jobs that users wait for, each as a whole process."""
    if not options.release:
        return
    jobs = {line: partial(process, line) for line in WAITS}
    jobs["check rounds, 100,000"] = partial(log_check, 100_000)
    for name, job in jobs.items():
        turns = 1 if name in SLOWEST else 3
        runs = [(job(sys.executable), job(options.release)) for _ in range(turns)]
        _against(name, [(own, theirs) for (own, _), (theirs, _) in runs])
        show("  its memory", f"{runs[0][0][1]:.0f} MB, against {runs[0][1][1]:.0f}")


def _calls(what, count, work, release):
    for name, fast in ((what, False), ("  with numba", True)):
        with caller(work, fast=fast) as ours, caller(work, release, fast=fast) as theirs:
            _against(name, [(ours() / count, theirs() / count) for _ in range(41)])


def _against(what, turns):
    """The median of the turns' ratios, which holds while the machine's speed drifts."""
    ratio, own = median(theirs / own for own, theirs in turns), median(own for own, _ in turns)
    show(what, f"{own * 1000:,.2f} ms: {ratio:.2f}x as fast as that release")


PARTS = (release_calls, release_commands, release_waits)
