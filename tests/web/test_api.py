import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Timer
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

import psutil
import pytest

from bjcalc.cli.web.workers import Worker
from tests.support import close, reference


def get(address, **headers):
    try:
        response = urlopen(Request(address, headers=headers))
    except HTTPError as refusal:
        response = refusal
    with response:
        return response.status, json.load(response), response.headers


@pytest.mark.parametrize(
    ("asked", "line"),
    [
        ("ev?hand=A7&up=9&rules=6D+H17+DAS", "ev --hand A7 --up 9 --rules '6D H17 DAS'"),
        ("ev?hand=83&up=6&after_split&das=false", "ev --hand 83 --up 6 --after-split --no-das"),
        ("dealer?up=A&after-peek=1&exact=true", "dealer --up A --after-peek --exact"),
        (
            "edge?h17=true&seen=5+5&strategy=basic&verify=no",
            "edge --h17 --seen '5 5' --strategy basic",
        ),
        ("chart?decks=1&true_count=-1", "chart --decks 1 --true-count -1"),
    ],
)
def test_an_answer_is_its_commands_json(site, cli, asked, line):
    status, data, headers = get(f"{site}/api/{asked}")
    assert (status, data) == (200, cli(f"{line} --json").json)
    assert unquote(headers["Bjcalc-Command"]) == f"bjcalc {line}"


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("ev?hand=TT5&up=9", "busted"),
        ("ev?up=9", "--hand"),
        ("ev?hand=A7&up=9&up=8", "twice"),
        ("ev?hnad=A7", "did you mean hand"),
        ("ev?hand=--help&up=9", "unknown card"),
        ("edge?h17=maybe", "true or false"),
        ("edge?rules=secret.toml", "cannot name a file"),
        ("edge?rules=secret", "unknown"),
        ("edge?strategy=./secret", "cannot name a file"),
        ("chart?indices=secret.csv", "cannot name a file"),
        ("chart?o=chart.csv", "names none"),
        ("edge?exact=true", "command line"),
        ("edge?splits=FULL", "command line"),
        ("edge?penetration=75%25", "command line"),
        ("ev?hand=A7&up=9&verify", "command line"),
        pytest.param("edge?seen=" + "5+" * 5000, "over the limit", id="long"),
    ],
)
def test_bad_input(site, asked, cause):
    status, data, _ = get(f"{site}/api/{asked}")
    assert (status, list(data)) == (400, ["error"])
    assert cause in data["error"]


def test_strangers_are_refused(site):
    assert get(f"{site}/api/edge", Host="example.com")[0] == 400
    assert get(f"{site}/", Host="example.com")[0] == 400
    assert get(f"{site}/api/edge", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert get(f"{site}/api/sweep")[0] == 404


def test_a_port_that_is_taken(site, cli):
    assert cli(f"serve --no-browser --port {site.split(':')[-1]}").refused("is taken")
    assert cli("serve --no-browser --port 70000").refused("does not exist")


@contextmanager
def new_worker(patience):
    worker = Worker(patience)
    try:
        yield worker
    finally:
        worker.stop()


def hits(worker):
    return '"best": "hit"' in worker.ask("ev", [("hand", "A7"), ("up", "9")], lambda: False).body


def test_long_work_is_stopped_and_the_next_request_is_answered():
    with new_worker(0.01) as worker:
        assert worker.ask("edge", [("rules", "switch")], lambda: False).status == 400
        worker.patience = 60
        assert hits(worker)


def test_a_worker_that_died_while_idle_costs_no_request():
    with new_worker(60) as worker:
        assert hits(worker)
        worker.process.kill()
        worker.process.join()
        assert hits(worker)


@pytest.mark.slow
def test_waiting_is_not_work():
    with new_worker(1) as worker:
        assert hits(worker)
        process = psutil.Process(worker.process.pid)
        process.suspend()
        Timer(1.5, process.resume).start()
        assert hits(worker)


def test_a_client_may_close_its_sending_side(site):
    with socket.create_connection(("127.0.0.1", urlsplit(site).port)) as client:
        client.sendall(b"GET /api/ev?hand=A7&up=9 HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
        client.shutdown(socket.SHUT_WR)
        assert client.makefile("rb").readline().split()[1] == b"200"


def test_a_worker_never_compiles(monkeypatch, tmp_path):
    """On a cold cache that would outlast a request, and be begun again by the next worker."""
    monkeypatch.setenv("BJCALC_FAST", "1")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "compiled"))
    with new_worker(60) as worker:
        assert worker.ask("edge", [], lambda: False).status == 200
    assert not (tmp_path / "compiled").exists()


@pytest.mark.slow
def test_a_thousand_requests_eight_at_a_time(site):
    def right(row):
        data = get(f"{site}/api/ev?hand={row['card1']},{row['card2']}&up={row['up']}")[1]
        given = {action: float(row[action]) for action in data["ev"] if row.get(action)}
        return given and given == close({action: data["ev"][action] for action in given})

    with ThreadPoolExecutor(8) as pool:
        rows = (reference("default_game_hands") * 2)[:1000]
        assert sum(map(bool, pool.map(right, rows))) == 1000
