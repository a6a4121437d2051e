"""Rounds from a stacked shoe, and single rounds asked about from Python."""

from dataclasses import asdict, replace
from functools import cache
from random import Random

import pytest

from bjcalc import (
    ImpossibleError,
    Rules,
    Shoe,
    check_rounds,
    deals,
    legal_actions,
    preset_names,
    settle,
)
from bjcalc.check.deals.deals import _shortest_by_edge_case
from bjcalc.check.deals.odd_rounds import OddRound
from bjcalc.check.deals.scripted_rounds import Script
from bjcalc.check.logs.manners import Manner, in_shoe_order, read_order
from bjcalc.check.logs.replay import replay
from bjcalc.game.cards import parse_faces
from tests.support import ROOT

RULES = Rules()
dealt = cache(deals)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tries"),
    [("", 4000), *((name, 40_000) for name in preset_names())],
)
def test_the_search_reaches_every_case_that_chance_does(name, tries):
    rules, random = Rules.parse(name), Random(21)
    shoe = Shoe.of(rules)
    rounds = (OddRound(rules, shoe, random, Script(switch=None)) for _ in range(tries))
    by_chance = {case for played in rounds for case in played.edge_cases}
    assert by_chance - _shortest_by_edge_case(rules).keys() == set()


@pytest.mark.slow
@pytest.mark.parametrize("name", preset_names())
def test_each_presets_deals_pass_and_are_seen_to_be_stacked(name):
    rules = Rules.parse(name)
    twice = dealt(rules) * 2  # a short log would count as stacked anyway
    result = check_rounds(twice, rules)
    assert (result.faults, result.left_out) == ((), {"stacked": len(twice)})


def test_a_round_is_held_to_its_shoe():
    wrong = {"shoe": "A A A 9", "player": "T T", "dealer": "T 9", "actions": "stand", "net": 1}
    result = check_rounds([wrong, {**wrong, "shoe": "T T T 9 5"}, {**wrong, "shoe": "T T 9 T"}])
    assert [(fault.line, fault.kind) for fault in result.faults] == [(1, "wrong_cards")]


@pytest.mark.slow
def test_stacked_rounds_are_neither_tested_nor_misplays_even_if_faulty():
    short = {
        "shoe": "T T 2 9",
        "player": "T 2 9 9",
        "dealer": "T 9",
        "actions": "hit hit",
        "net": 1,
    }
    result = check_rounds([*dealt(RULES), *[short] * 40])
    assert (result.frequencies, result.misplays) == ((), ())
    assert result.left_out == {"stacked": len(dealt(RULES)) + 40}


@pytest.mark.parametrize(
    ("order", "together", "shoe"),
    [
        ("PDPD", False, "8 6 8 T 8 2 9 3 4 5"),
        ("player, player, dealer, dealer", False, "8 8 6 T 8 2 9 3 4 5"),
        ("DPDP", True, "6 8 T 8 8 4 2 3 9 5"),
        ("PDP", False, "8 6 8 8 2 9 3 4 T 5"),
    ],
)
def test_orders_of_dealing(order, together, shoe):
    """Three hands: 8,2,9 and 8,3 come of the first eight, and 8,4 of the second."""
    player, actions = parse_faces("8 8 8 2 9 3 4"), ("split", "split", "hit", "stand", "stand")
    draws = replay(Rules(max_hands=3), tuple(player), (6, 10, 5), actions).draws
    manner, faces = Manner(order=read_order(order), splits_together=together), "8882934"
    assert " ".join(in_shoe_order(manner, faces, "6T5", draws, peeks=False)) == shoe


@pytest.mark.slow
def test_deals_in_another_order_are_the_same_rounds(cli):
    assert cli("deals --order PDDP").refused("one of PDPD")
    cli("deals --order ppdd --splits-together -o own.jsonl")
    ran = cli(f"check rounds own.jsonl --against {ROOT}/tables/deals.jsonl --json")
    assert (ran.status, ran.json["rounds"]) == (0, len(dealt(RULES)))
    with open("own.jsonl") as file:
        assert all(
            f'"shoe": "{deal.player[:3]}' in line
            for deal, line in zip(dealt(RULES), file, strict=True)
        )


@pytest.mark.parametrize("keeps_shoe", [True, False])
def test_deals_that_are_missing_or_played_otherwise(keeps_shoe):
    script = dealt(RULES)
    place = next(n for n, deal in enumerate(script) if deal.actions == "surrender")
    otherwise = replace(script[place], actions="stand")
    log = [asdict(otherwise if n == place else deal) for n, deal in enumerate(script[:-1])][::-1]
    log = [line | {"shoe": line["shoe"] if keeps_shoe else None} for line in log]
    result = check_rounds(log, against=script)
    found = {f.kind: f for f in result.faults if f.kind in ("missing_deal", "played_otherwise")}
    assert (found["missing_deal"].line, result.fault_counts["missing_deal"]) == (len(script), 1)
    assert f"deal {place + 1} is" in found["played_otherwise"].message
    assert result.frequencies == ()


@pytest.mark.parametrize(
    ("player", "dealer", "actions", "net"),
    [
        ("A A T 8", "9 T", "hit hit stand", 1),
        ([1, 10], [6, 5], [], 1.5),
        ("8 8 5 K T", "8 K", "split hit stand", -1),
        ([[8, 3, 9], [8, 10]], "6 T 5", ["split", "double", "stand"], -3),
    ],
)
def test_settle(player, dealer, actions, net):
    assert settle(RULES, player, dealer, actions).net == net


def test_settle_refuses_what_the_rules_forbid():
    assert settle(RULES, "T 9", "A K", insurance=True).net == 0
    with pytest.raises(ImpossibleError, match="must draw on 15"):
        settle(RULES, "T 3", "6 9", "stand")
    with pytest.raises(ImpossibleError, match="split on 6,6,A"):
        legal_actions(RULES, "6 6 A", "5", "hit split")
    with pytest.raises(ImpossibleError, match=r"double on 8,4,2 \(14\) after a split"):
        legal_actions(RULES, "8 8 T 4 2", "5", "split stand hit double")
    with pytest.raises(ImpossibleError, match="split on 5,6,2 "):
        legal_actions(Rules.parse("switch"), "T 6 5 9 2", "9", "switch stand hit split")


@pytest.mark.parametrize(
    ("game", "player", "dealer", "actions", "legal"),
    [
        ("", "8 8", "T", "", "stand hit double split surrender"),
        ("", "8 8 3 9 T", "T", "split", "stand hit double"),
        ("", "5 3 2", "6", "hit", "stand hit"),
        ("", "T 6", "6", "stand", ""),
        ("", "T 6 9", "6", "hit", ""),
        ("", "T 6", "A K", "", ""),
        ("switch", "T 6 5 T", "9", "", "keep switch"),
    ],
)
def test_legal_actions(game, player, dealer, actions, legal):
    assert legal_actions(Rules.parse(game), player, dealer, actions) == tuple(legal.split())
