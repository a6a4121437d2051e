"""Speed and memory, as ratios measured side by side in one run. See docs/speed.md."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for every rival alike

import argparse
import compileall
from pathlib import Path

import bjcalc
from benchmarks import jobs, release

PARTS = {part.__name__: part for part in (*jobs.PARTS, *release.PARTS)}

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
