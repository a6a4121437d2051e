"""Files that earlier releases wrote open whole."""

import json
import shlex
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

from bjcalc import (
    Rules,
    best_chart,
    check_rounds,
    read_chart,
    read_game,
    read_side_bet,
    solve,
)
from tests.support import close

STORED = Path(__file__).with_name("stored")
CHARLIE = "6D H17 DAS CHARLIE5"


def test_a_rules_file():
    game = read_game(STORED / "rules-1.toml")
    assert (game.rules, game.name) == (Rules(), "Blackjack Surrender")
    assert (game.stated_rtp, game.open) == (Decimal("0.9959"), ("das", "double_any_cards"))


@pytest.mark.parametrize("path", sorted(STORED.glob("chart-*")), ids=lambda path: path.name)
def test_charts(path):
    assert read_chart(path).chart == best_chart()


@pytest.mark.parametrize("path", sorted(STORED.glob("charlie-*")), ids=lambda path: path.name)
def test_charts_with_rows_for_more_cards(path):
    rules = Rules.parse(CHARLIE)
    reading = read_chart(path, rules=rules)
    stated = json.loads((STORED / "charlie-1.json").read_text())["ev"]
    assert (solve(rules, chart=reading.chart).ev, reading.assumptions) == (close(stated), ())


@pytest.mark.parametrize("copies", [1, 5])
@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("rounds-1", ""),
        ("rounds-rare-1", "1D H17 DAS SPL3 RSA HSA ES ENHC DAN CHARLIE7 6:5"),
        ("rounds-plain-1", "INF S17 ND SPL0 NS ENHC 1:1"),
        ("rounds-switch-2", "switch"),
    ],
)
def test_stacked_deals_pass_however_often_and_in_any_order(name, rules, copies):
    path = STORED / f"{name}.jsonl"
    rounds = list(map(json.loads, path.read_text().splitlines())) * copies
    Random(0).shuffle(rounds)
    result = check_rounds(path if copies == 1 else rounds, Rules.parse(rules))
    assert (result.agrees, result.left_out) == (True, {"stacked": len(rounds)})


@pytest.mark.parametrize(
    ("name", "job"),
    [
        (
            "sweep-grid-1",
            "--shoe '3 0 2 0 3 3 0 4 0 14' --vary double --vary max_hands --vary peek",
        ),
        (
            "sweep-shoes-1",
            f"--shoes {shlex.quote(str(STORED / 'shoes-1.csv'))} -r '{CHARLIE}' "
            f"--strategy {shlex.quote(str(STORED / 'charlie-1.csv'))}",
        ),
    ],
    ids=["rules", "shoes"],
)
def test_a_sweep_resumes_to_the_same_file(cli, name, job):
    whole = (STORED / f"{name}.csv").read_text().splitlines(keepends=True)
    Path("edges.csv").write_text("".join(whole[:-1]) + whole[-1][:9])
    assert f"1 row to edges.csv, after the {len(whole) - 2}" in (
        cli(f"sweep {job} --jobs 1 -o edges.csv").err
    )
    *kept, last = Path("edges.csv").read_text().splitlines(keepends=True)
    assert kept == whole[:-1]
    assert float(last.split(",")[-3]) == close(whole[-1].split(",")[-3])


def test_a_sweep_without_the_inputs_other_columns_resumes_in_its_own(cli):
    whole = (STORED / "sweep-ids-1.csv").read_text().splitlines(keepends=True)
    Path("edges.csv").write_text("".join(whole[:-1]))
    cli(f"sweep --shoes {shlex.quote(str(STORED / 'shoes-ids-1.csv'))} -o edges.csv")
    *kept, last = Path("edges.csv").read_text().splitlines(keepends=True)
    assert (kept, last.split(",")[:-3]) == (whole[:-1], whole[-1].split(",")[:-3])


def test_a_variants_rules_file():
    assert solve(read_game(STORED / "rules-2.toml").rules).ev == close(-0.01014341, 1e-8)


@pytest.mark.parametrize("path", sorted(STORED.glob("spanish-*")), ids=lambda path: path.name)
def test_a_variants_charts(path):
    stored = json.loads((STORED / "spanish-2.json").read_text())
    rules = Rules.parse(stored["rules"])
    assert solve(rules, chart=read_chart(path, rules=rules).chart).ev == close(stored["ev"])


def test_a_chart_with_indices():
    rules = Rules.parse("6D DAS LS")
    assert read_chart(STORED / "with-indices-1.csv", rules=rules).chart == best_chart(rules)


def test_a_side_bet():
    assert read_side_bet(STORED / "side-bet-1.toml") == read_side_bet("lucky-ladies")


def test_a_sweep_with_its_ids_resumes(cli):
    header, first, *_ = stored = (STORED / "sweep-ids-2.csv").read_text().splitlines(keepends=True)
    Path("out.csv").write_text(header + first)
    assert "after the 1 it had" in cli(f"sweep --shoes {STORED}/shoes-ids-1.csv -o out.csv").err
    assert len(Path("out.csv").read_text().splitlines()) == len(stored)
