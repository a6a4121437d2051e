"""What the benchmarks work on. It is seeded, so every run and every release gets the same."""

import json
import shlex
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import bjcalc
from benchmarks.measure import process
from tests.check.small_engine import Engine

GAMES = {"one split": bjcalc.Rules(), "resplits to four": bjcalc.Rules(max_hands=4)}
SLOWEST = ("par -r free-bet", "risk -r switch", "count -r switch")
WAITS = (
    "edge --penetration 75% --samples 7000",
    "count -r '6D H17 DAS LS' --spread 1-12 --indices i18+fab4",
    "par -r '6D H17 DAS'",
    "risk --boxes 3",
    "deals",
    "audit --rtp 99.1234",
    "audit -r '6D H17 DAS' --rtp 99.1234",
    *SLOWEST,
)
"""The audits fail, and so try the neighbouring games."""
_FOLDER = TemporaryDirectory()


def random_shoes(count):
    """The default game's, half dealt."""
    full = bjcalc.Shoe.of(bjcalc.Rules()).counts
    return np.random.default_rng(0).multivariate_hypergeometric(full, 208, count)


def random_decisions(count):
    """Hands of two cards that are no natural, their upcards, and a shoe for each."""
    deals = np.random.default_rng(0).choice(list("A23456789TTTT"), (2 * count, 3)).tolist()
    deals = [deal for deal in deals if sorted(deal[:2]) != ["A", "T"]][:count]
    return [a + b for a, b, _ in deals], [up for *_, up in deals], random_shoes(count).tolist()


def sweep(count, options, executable=sys.executable):
    shoes, results = Path(_FOLDER.name, "shoes.csv"), Path(_FOLDER.name, "edges.csv")
    np.savetxt(shoes, random_shoes(count), "%d", ",", header="A,2,3,4,5,6,7,8,9,10", comments="")
    results.unlink(missing_ok=True)
    files = shlex.join(["--shoes", str(shoes), "-o", str(results)])
    return process(f"sweep {files} {options}", executable)


def log_check(count, executable=sys.executable):
    return process(shlex.join(["check", "rounds", str(_log(count))]), executable)


@cache
def _log(count):
    path = Path(_FOLDER.name, f"{count}.jsonl")
    with path.open("w") as file:
        file.writelines(json.dumps(played) + "\n" for played in Engine().log(count, seed=1))
    return path
