"""When the machine fails: one line, a status of its own, and nothing left running."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from bjcalc.readers.files import to_stdout
from tests.cli.sweeping import family, is_complete, kill, rows, running, save_shoes, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and limits")
SWEEP = ("bjcalc", "sweep", "--shoes", "shoes.csv", "-o", "edges.csv")
LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def failure_of(process):
    (line,) = process.communicate(timeout=120)[1].splitlines()
    assert process.returncode == 3
    assert line.endswith("kept in edges.csv: run the same command again to resume")
    return line


@pytest.mark.slow
def test_a_killed_worker(cli):
    save_shoes(5000)
    with running(*SWEEP, "--jobs", "2", stderr=subprocess.PIPE, text=True) as sweep:
        wait_for("edges.csv", 3)
        worker = next(one for one in family(sweep) if "LokyProcess" in " ".join(one.cmdline()))
        worker.kill()
        assert "a worker process was killed" in failure_of(sweep)


@pytest.mark.slow
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_workers_end_with_their_sweep(cli, sent, status):
    save_shoes(5000)
    with running(*SWEEP, "--jobs", "2", stderr=subprocess.DEVNULL) as sweep:
        wait_for("edges.csv", 3)
        assert len(family(sweep)) >= 2
        sweep.send_signal(sent)
        assert sweep.wait() == status
        for _ in range(300):
            time.sleep(0.1 * bool(family(sweep)))
        assert family(sweep) == []


def test_an_output_that_cannot_grow(cli):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    shoes = save_shoes(12)
    with running(*SWEEP, "--jobs", "1", stderr=subprocess.PIPE, text=True, preexec_fn=limit) as run:
        assert "edges.csv: File too large" in failure_of(run)
    assert "after the" in cli("sweep --shoes shoes.csv -o edges.csv --jobs 1").err
    assert is_complete(shoes)
    assert sorted(os.listdir()) == ["edges.csv", "shoes.csv"]


def test_a_fault_of_our_own_is_no_disagreement():
    broken = "import bjcalc.cli.app as a, bjcalc.__main__ as m; a.run = lambda _: 1 / 0; m.main()"
    ran = subprocess.run([sys.executable, "-c", broken], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (4, 1)
    assert "ZeroDivisionError" in ran.stderr


def test_a_closed_pipe_as_windows_reports_it():
    with pytest.raises(BrokenPipeError), to_stdout():
        raise OSError(errno.EINVAL, "Invalid argument")


@contextmanager
def cluster(count, **how):
    """Gives its address, its scheduler, and its workers of one thread each."""
    from distributed import Client

    with ExitStack() as stack:
        scheduler = stack.enter_context(
            running("dask", "scheduler", "--port", "0", "--scheduler-file", "at.json", *LOCAL)
        )
        wait_for("at.json", 5)
        address = json.loads(Path("at.json").read_text())["address"]
        line = ("dask", "worker", address, "--nthreads", "1", "--no-nanny", *LOCAL)
        workers = [stack.enter_context(running(*line, **how)) for _ in range(count)]
        with Client(address) as client:
            client.wait_for_workers(count, timeout=60)
        yield address, scheduler, workers


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker(cli):
    shoes = save_shoes(600)
    with cluster(2) as (address, _, workers), running(*SWEEP, "--scheduler", address) as sweep:
        wait_for("edges.csv", 30)
        kill(workers[0])
        assert len(rows(Path("edges.csv").read_text())) < len(shoes)
        assert sweep.wait(timeout=300) == 0
    assert is_complete(shoes)


@pytest.mark.slow
@pytest.mark.parametrize("lost", ["scheduler", "worker"])
def test_a_cluster_that_is_lost(cli, lost):
    save_shoes(5000)
    with (
        cluster(1) as (address, scheduler, (worker,)),
        running(*SWEEP, "--scheduler", address, stderr=subprocess.PIPE, text=True) as sweep,
    ):
        wait_for("edges.csv", 3)
        kill(scheduler if lost == "scheduler" else worker)
        assert "lost the Dask cluster" in failure_of(sweep)


@pytest.mark.slow
def test_a_worker_of_another_version(cli):
    Path("other/bjcalc").mkdir(parents=True)
    Path("other/bjcalc/__init__.py").write_text("__version__ = '0.0.7'")
    with cluster(1, cwd="other") as (address, _, _):
        ran = cli(f"sweep --vary das -o edges.csv --scheduler {address}")
    assert ran.refused("version of bjcalc is 0.0.7")
    assert not Path("edges.csv").exists()
