"""What a program can lean on: names, arguments, flags and the commands' JSON.

`python -m tests.release.surface > FILE`, run under a release, records that release's.
"""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import shlex
import sys
from pathlib import Path

import bjcalc
from bjcalc.cli.app import run

STORED = Path(__file__).with_name("stored")
COMMANDS = [
    *("ev", "dealer", "edge", "chart", "audit", "risk", "side", "deals", "count", "sweep"),
    *("rules", "tables", "check chart", "check evs", "check rounds", "check result"),
]
SMALL = "--shoe '3 0 2 0 3 3 0 4 0 14'"
REPORTS = [
    "ev --hand A7 --up 9",
    "ev --hand 88 --up A -r '2D H17 DAS ES RSA' --exact --verify",
    "ev --hand 83 --up T --after-split -r '1D DAS OBO' --splits cdz --seen '5 K'",
    "ev --hand ATT --up 6 --after-split --hsa",
    "dealer --up A --after-peek --exact",
    f"edge {SMALL} --exact --verify -r 'PEEKA DAN SPL2'",
    f"edge {SMALL} --splits full",
    "edge --strategy never-bust -r european",
    "edge --decks 2 --penetration 70 --samples 100 --seed 3",
    f"chart {SMALL} --exceptions",
    "chart --true-count 4 --system zen",
    "audit",
    f"audit {SMALL} --rtp 99.123",
    f"risk {SMALL} --rounds 100 --bankroll 20",
    "risk --shoe '4 0 0 0 4 4 0 4 4 20' --boxes 2 --strategy mimic",
    "side --jackpot 2000 --bet 10 --exact",
    "count --decks 2",
    "rules -r 'european 8D ES10'",
    "check chart {stored}/chart-1.csv --h17",
    "check evs {stored}/two-card-hands-1.csv",
    "check rounds {stored}/rounds-1.jsonl",
    f"check result {SMALL} --ev 0.5 --rounds 1e9",
]


def printed(line):
    words = [word.replace("{stored}", str(STORED)) for word in shlex.split(line)]
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        run(words)
    return out.getvalue()


def flags(command):
    return sorted(set(re.findall(r"(?<![\w-])--?[a-z2][\w-]*", printed(f"{command} --help"))))


def report(line):
    return json.loads(printed(f"{line} --json"))


def arguments(function):
    """Each parameter's name, its kind, and whether it may be left out."""
    return [
        f"{p.name} {p.kind.name} {'required' if p.default is p.empty else 'optional'}"
        for p in inspect.signature(function).parameters.values()
        if not p.name.startswith("_")
    ]


def members(thing):
    """A function's arguments, or a class's own public attributes with those of its methods."""
    if not inspect.isclass(thing):
        return {"()": arguments(thing)}
    if issubclass(thing, Exception):
        return {base.__name__: None for base in thing.__mro__}
    fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
    found = {"()": arguments(thing)} | {field.name: None for field in fields}
    for name in dir(thing):
        member = getattr(thing, name)
        found[name] = arguments(member) if inspect.isfunction(member) else None
    return {name: found[name] for name in found if not name.startswith("_")}


if __name__ == "__main__":
    surface = {
        "names": {name: members(getattr(bjcalc, name)) for name in bjcalc.__all__},
        "flags": {command: flags(command) for command in COMMANDS},
        "reports": {line: report(line) for line in REPORTS},
    }
    parts = (
        f"{json.dumps(part)}: {{\n"
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(item)}" for key, item in items.items())
        + "\n}"
        for part, items in surface.items()
    )
    sys.stdout.write("{" + ",\n".join(parts) + "}\n")
