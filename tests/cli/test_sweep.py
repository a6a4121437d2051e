import csv
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import pytest

from bjcalc import Rules, best_chart, solve
from tests.support import ROOT, close, reference

HEADER = "A,2,3,4,5,6,7,8,9,10"


def save_shoes(count):
    shoes = np.random.default_rng(0).multivariate_hypergeometric([32] * 9 + [128], 150, count)
    np.savetxt("shoes.csv", shoes, "%d", ",", header=HEADER, comments="")
    return shoes


def rows(text):
    return list(csv.DictReader(text.splitlines()))


@contextmanager
def running(*arguments):
    process = subprocess.Popen([sys.executable, "-m", *arguments], start_new_session=True)
    try:
        yield process
    finally:
        kill(process)


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def wait_for(name, lines):
    for _ in range(6000):
        if Path(name).exists() and Path(name).read_bytes().count(b"\n") >= lines:
            return
        time.sleep(0.02)
    pytest.fail(f"{name} never reached {lines} lines")


def is_complete(shoes):
    swept = rows(Path("edges.csv").read_text())
    assert [int(row["line"]) for row in swept] == list(range(2, len(shoes) + 2))
    return all(
        float(swept[n]["ev"]) == close(solve(shoe=shoes[n]).ev) for n in range(0, len(shoes), 10)
    )


def test_a_grid_of_rules(cli):
    swept = rows(cli("sweep --no-das --vary double=DOA,D9 --vary soft17 --jobs 2").out)
    published = {
        Rules.parse(r["rules"]): r["house_edge_percent"] for r in reference("published_edges")
    }
    assert [row["double"] + row["soft17"] for row in swept] == [
        "DOAS17",
        "DOAH17",
        "D9S17",
        "D9H17",
    ]
    for row in swept:
        assert -100 * float(row["ev"]) == close(published[Rules.parse(row["rules"])], 2e-5)


def test_bad_rows_are_reported_and_the_rest_goes_on(cli):
    lines = [
        "My shoes",
        "id;K;Q;J;10;9;8;7;6;5;4;3;2;a",
        "x;20;20;20;10;16;13;17;15;10;12;14;9;20",
        "",
    ]
    lines += ["y;1;2", "z;=1;0;0;0;9;9;9;9;9;9;9;9;9", "w;0;0;0;1;1;1;0;0;0;0;0;0;0", lines[2]]
    Path("shoes.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    ran = cli("sweep --shoes shoes.csv --strategy basic --jobs 1")
    first, short, formula, few, last = rows(ran.out)
    expected = solve(shoe="20 9 14 12 10 15 17 13 16 70", chart=best_chart()).ev
    assert float(first["ev"]) == float(last["ev"]) == close(expected)
    assert (short["line"], short["ev"], "3 cells" in short["error"]) == ("5", "", True)
    assert formula["error"].startswith("the count '=1' under K")
    assert "run out" in few["error"]
    assert "3 rows could not be valued" in ran.err


def test_other_columns_shift_nothing(cli):
    full = "32,32,32,32,32,32,32,32,32,128"
    lines = [f"id,{HEADER},TC", "# a comment", f"#1,{full},0", f"2,{full},", f"3,{full[3:]},20"]
    Path("shoes.csv").write_text("\n".join(lines))
    *sound, short = rows(cli("sweep --shoes shoes.csv --jobs 1").out)
    assert [float(row["ev"]) for row in sound] == close([-0.004099625668806] * 2)
    assert short["error"] == "the row has 11 cells under 12 headings"


def test_a_grid_names_a_shoe_that_was_given(cli):
    swept = rows(cli("sweep --vary das --seen '5 5' --jobs 1").out)
    assert [(row["5"], row["10"]) for row in swept] == [("30", "128")] * 2


@pytest.mark.parametrize("edit", [lambda a, _, c: a + c, lambda a, b, c: a + b + c + "My note"])
def test_an_edited_file_is_not_resumed(cli, edit):
    cli("sweep --vary das -o edges.csv --jobs 1")
    edited = edit(*Path("edges.csv").read_text().splitlines(keepends=True))
    Path("edges.csv").write_text(edited)
    assert cli("sweep --vary das -o edges.csv --jobs 1").refused("an edit")
    assert Path("edges.csv").read_text() == edited


def test_a_killed_run_resumes(cli):
    shoes = save_shoes(60)
    with running("bjcalc", "sweep", "--shoes", "shoes.csv", "-o", "edges.csv", "--jobs", "1"):
        wait_for("edges.csv", 6)
        assert cli("sweep --shoes shoes.csv -o edges.csv").refused("another sweep")
    Path("edges.csv").write_bytes(Path("edges.csv").read_bytes()[:-30])
    assert "after the" in cli("sweep --shoes shoes.csv -o edges.csv --jobs 1").err
    assert is_complete(shoes)
    assert "wrote 0 rows" in cli("sweep --shoes shoes.csv -o edges.csv --jobs 1").err


def test_other_results_stay_whole(cli):
    save_shoes(2)
    cli("sweep --shoes shoes.csv -o edges.csv --jobs 1")
    before = Path("edges.csv").read_text()
    assert cli("sweep --shoes shoes.csv -o edges.csv --h17").refused("other rules")
    assert cli("sweep --shoes shoes.csv -o shoes.csv").refused("something other")
    save_shoes(3)
    assert cli("sweep --shoes shoes.csv -o edges.csv").refused("or input")
    assert Path("edges.csv").read_text() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "--vary"),
        ("--vary deck=1", "did you mean decks"),
        ("--vary decks=1,200", "1 to 100"),
        ("--vary das --vary das", "twice"),
        ("--vary das --jobs 0", "jobs"),
        ("--vary rsa", "resplit_aces"),
        ("--vary decks=1,2 --seen 5", "decks cannot vary"),
        ("--shoes none.csv --seen 5", "no --shoe or --seen"),
        ("--shoes none.csv", "No such file"),
        (f"--shoes {ROOT / 'LICENSE'}", "names the ranks"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(f"sweep {line} -o edges.csv").refused(cause)
    assert not Path("edges.csv").exists()


@pytest.mark.slow
@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_is_not_there(cli, listens):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert cli(f"sweep --vary das --scheduler {address}").refused("cannot reach")


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker(cli):
    shoes = save_shoes(600)
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        stack.enter_context(
            running("dask", "scheduler", "--port", "0", "--scheduler-file", "at.json", *local)
        )
        wait_for("at.json", 5)
        address = json.loads(Path("at.json").read_text())["address"]
        workers = [
            stack.enter_context(
                running("dask", "worker", address, "--nthreads", "1", "--no-nanny", *local)
            )
            for _ in range(2)
        ]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        sweep = stack.enter_context(
            running(
                "bjcalc", "sweep", "--shoes", "shoes.csv", "-o", "edges.csv", "--scheduler", address
            )
        )
        wait_for("edges.csv", 30)
        kill(workers[0])
        assert len(rows(Path("edges.csv").read_text())) < len(shoes)
        assert sweep.wait(timeout=300) == 0
    assert is_complete(shoes)
