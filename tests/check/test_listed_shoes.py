"""Logs in which each round lists its shoe, and what a verdict says was not tested."""

import json
from pathlib import Path

import pytest

from bjcalc import check_rounds
from tests.check.small_engine import Engine
from tests.support import ROOT

DEALS = list(map(json.loads, (ROOT / "tables/deals.jsonl").read_text().splitlines()))


def listing_shoes(rounds, rescues):
    for logged in Engine().log(rounds, seed=1, rescues=rescues):
        player, dealer = logged["player"].split(), logged["dealer"].split()
        cards = [player[0], dealer[0], player[1], dealer[1], *player[2:], *dealer[2:]]
        yield {**logged, "shoe": " ".join(cards)}


@pytest.mark.parametrize("rounds", [200, pytest.param(3000, marks=pytest.mark.slow)])
def test_a_dealer_who_never_busts_fails(rounds):
    result = check_rounds(listing_shoes(rounds, rescues=1))
    (busts,) = (found for found in result.frequencies if found.event == "dealer bust")
    assert (result.agrees, result.faults, result.untested) == (False, (), ())
    assert (busts.observed, busts.alarm) == (0, True)


def test_an_honest_log_is_tested_as_if_it_listed_none():
    log = list(listing_shoes(1000, rescues=0))
    result = check_rounds(log)
    assert (result.agrees, result.untested) == (True, ())
    assert result.frequencies == check_rounds({**line, "shoe": None} for line in log).frequencies


def test_one_round_over_and_over_fails():
    assert not check_rounds([DEALS[0]] * 200).fair


@pytest.mark.parametrize("rescues", [0, 1])
def test_deals_among_rounds_dealt_by_chance(rescues):
    log = list(listing_shoes(1000, rescues))
    result = check_rounds([*log[:330], *DEALS, *log[330:]])
    assert (result.faults, result.fair) == ((), not rescues)
    assert len(DEALS) <= result.left_out["stacked"] <= len(DEALS) + 200


def test_an_engines_replay_of_the_deals_passes():
    def replay(deal):
        shoe = f"{deal['shoe']} 2 3 4"
        cards, actions = shoe.split()[::-1], deal["actions"].split()[::-1]
        logged, _ = Engine().play(
            lambda _: cards.pop(), lambda *_: actions.pop(), deal["insurance"]
        )
        return {**logged, "shoe": shoe}

    result = check_rounds(map(replay, DEALS[::-1] * 3))
    assert (result.agrees, result.left_out) == (True, {"stacked": 3 * len(DEALS)})


STANDS = {"player": "T 9", "dealer": "T 8", "actions": "stand", "net": 1}


@pytest.mark.parametrize(
    ("rounds", "untested"),
    [
        (DEALS, "the fairness of the cards (stacked)"),
        ([STANDS, DEALS[0]], "the cards of 1 of the rounds (stacked)"),
        ([{**STANDS, "actions": None}], "the actions (none are logged)"),
        ([{**STANDS, "net": "win"}], "the amounts paid (results are in words)"),
    ],
)
def test_the_verdict_names_what_was_not_tested(cli, rounds, untested):
    Path("log.jsonl").write_text("\n".join(map(json.dumps, rounds)))
    (verdict,) = (line for line in cli("check rounds log.jsonl").out.splitlines() if "Pass" in line)
    assert verdict.endswith(f"Not tested: {untested}.")
    assert cli("check rounds log.jsonl --json").json["untested"] == [untested]
