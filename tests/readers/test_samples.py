"""One file of each kind that other programs write, each with a planted error.

They were made from bjcalc's values at commit dd2c20e. expected.csv says what must be found.
"""

import csv
import shutil

import pytest

from tests.support import ROOT, close

FOLDER = ROOT / "tests" / "samples"
SAMPLES = list(csv.DictReader((FOLDER / "expected.csv").read_text().splitlines()))


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["command"].split()[2])
def test_the_planted_error_is_found(cli, sample):
    _, kind, name, *_ = sample["command"].split()
    shutil.copy(FOLDER / name, name)
    ran = cli(f"{sample['command']} --json")
    if sample["wrong"].startswith("no pass"):
        assert ran.refused("the 40 formulas under 'double' have no saved values")
    elif kind == "chart":
        assert ran.json["ev"] == close(sample["ev"])
        assert (
            "; ".join(f"{m['hand']} v {m['up']}" for m in ran.json["mistakes"]) == sample["wrong"]
        )
    elif kind == "evs":
        found = ("{hand} v {up} {action}".format(**m) for m in ran.json["mismatches"])
        assert "; ".join(found) == sample["wrong"]
    else:
        assert [f"line {fault['line']}" for fault in ran.json["faults"]] == [sample["wrong"]]
