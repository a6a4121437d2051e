"""`check engine` on real processes: the manual's adapters, and ones that break."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bjcalc import Rules
from tests.support import ROOT

EXAMPLES = ROOT / "docs/examples"
PYTHON = shlex.quote(sys.executable)
STARTS_A_CHILD = """
import os, subprocess, sys, time
sleep = [sys.executable, "-c", "import time; time.sleep(600)"]
child = subprocess.Popen(sleep, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
open("pids", "w").write(f"{os.getpid()} {child.pid}")
sys.stdin.readline()
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("sys.exit(7)", "exited with 7"),
        ("time.sleep(600)", "gave no answer within 2 s"),
        ("print('Welcome!', flush=True); time.sleep(600)", "'Welcome!', not JSON"),
        ("print('{}')", "has no player"),
    ],
)
def test_a_broken_adapter_gets_one_line_and_is_ended(cli, ending, cause):
    Path("adapter.py").write_text(STARTS_A_CHILD + ending)
    timeout = 2 if "within" in cause else 60
    ran = cli(f"check engine --timeout {timeout} -- {PYTHON} adapter.py")
    assert ran.refused(cause) and '{"shoe": "' in ran.err
    time.sleep(0.2)
    assert not any(map(is_running, Path("pids").read_text().split()))


def test_a_command_that_cannot_start(cli):
    assert cli("check engine -- 'node adapter.js'").refused("give the command's words apart")


@pytest.mark.slow
def test_blackjack21_sets_no_limit_on_resplits(cli):
    adapter = f"--rounds 2000 -- {PYTHON} {EXAMPLES}/adapter_blackjack21.py"
    ran = cli(f"check engine -r '8D S17 DAS SPL3 LS' --json {adapter}")
    assert (ran.status, ran.json["manner"]["insurance"]) == (1, False)
    (shown,) = ran.json["shortest"]
    assert shown["right"] == {"error": "split is not allowed"}
    assert shown["message"].startswith("split on 8,8")
    assert Rules.parse(ran.json["fits_better"]).max_hands > 4


@pytest.mark.slow
def test_the_pytest_example():
    line = [sys.executable, "-m", "pytest", "-c", os.devnull, "-p", "no:cacheprovider"]
    ran = subprocess.run([*line, "test_my_engine.py"], cwd=EXAMPLES, capture_output=True, text=True)
    assert "1 passed" in ran.stdout


@pytest.mark.slow
def test_the_javascript_example(cli):
    if not (shutil.which("node") and (EXAMPLES / "node_modules").exists()):
        pytest.skip("needs node, and `npm install` in docs/examples")
    ran = cli(f"check engine --rounds 2000 --json -- node {EXAMPLES}/adapter.js")
    assert (ran.status, ran.json["manner"]["order"]) == (0, "PPDD")
    assert ran.json["manner"]["waiting_hand_first"]
