"""The test of a log's cards: honest tables of every kind pass, and rigged ones do not."""

import json
from pathlib import Path

import numpy as np
import pytest

from bjcalc import Rules, check_rounds
from bjcalc.engine.results.dealer_chances import dealer_totals
from tests.check.small_engine import total
from tests.check.small_table import GAME, saying, table_log
from tests.support import close

DOWN = {"decks": 1, "cut": [36]}
HONEST = {
    "six seats": ({"seats": [6]}, [], {}, "every round"),
    "six seats, numbered": ({"seats": [6]}, ["seat"], {}, "every round"),
    "some seats, by round": ({"seats": range(1, 8)}, ["round"], {}, "every round"),
    "some seats, unmarked": ({"seats": range(1, 5)}, [], {}, "every round"),
    "one seat, in numbered rounds": ({}, ["round", "seat", "shoe_id"], {}, "every round"),
    "shoes by id": (DOWN, ["shoe_id"], {}, "marked"),
    "shuffles flagged": (DOWN, ["shuffled"], {}, "marked"),
    "cards left": ({**DOWN, "burn": 1}, ["cards_left"], {}, "marked"),
    "ten counts": (DOWN, ["shoe"], {}, "counted"),
    "a cut card": ({**DOWN, "cut": [37], "burn": 1}, [], {"penetration": "70%"}, "at the cut card"),
    "a cut card that moves": ({**DOWN, "cut": range(26, 37)}, [], {"penetration": 31}, "unplaced"),
    "seats and shoes": ({"decks": 2, "seats": [3], "cut": [70]}, ["shoe_id"], {}, "marked"),
}


def checked(kind, rounds, seed, false_alarms=0.001, **more):
    table, marks, options, _ = HONEST[kind]
    rules = Rules.parse(f"{table.get('decks', 6)}D {GAME}")
    log = saying(table_log(rounds, seed, **table, **more), *marks)
    return check_rounds(log, rules, false_alarms=false_alarms, **options)


def redraws(occasions, totals, share):
    return lambda occasion, cards, chance: (
        occasion in occasions and total(cards) in totals and chance.random() < share
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", HONEST)
def test_an_honest_table_passes(kind):
    result = checked(kind, 2500, seed=1)
    assert (result.faults, result.fair, result.left_out) == ((), True, {})
    assert result.shuffles == HONEST[kind][3]
    assert ("seats" in kind) == any("share the dealer" in note for note in result.assumptions)
    tested = any(frequency.event == "dealer bust" for frequency in result.frequencies)
    assert tested == (kind != "some seats, unmarked")


@pytest.mark.slow
@pytest.mark.parametrize("kind", HONEST)
def test_false_alarms_over_many_seeds(kind):
    """No z may scatter more widely than chance allows, even at a rate of 1 in 20."""
    results = [checked(kind, 1000, seed, false_alarms=0.05) for seed in range(20)]
    assert sum(not result.fair for result in results) <= 2
    z = np.array([[own.z for own in (*r.frequencies, *r.worths)] for r in results])
    assert 0.7 < np.sqrt(np.mean(z**2)) < 1.12


@pytest.mark.slow
def test_one_deck_dealt_down_for_long():
    log, rules = list(table_log(150_000, 2, **DOWN)), Rules.parse(f"1D {GAME}")
    followed = check_rounds(saying(log), rules, penetration="70%")
    assert (followed.shuffles, followed.agrees) == ("at the cut card", True)
    unplaced = check_rounds(saying(log), rules, penetration="50%")
    assert (unplaced.shuffles, unplaced.agrees) == ("unplaced", True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", ["six seats", "shoes by id", "a cut card", "a cut card that moves"]
)
def test_doubles_that_are_drawn_again_raise_the_alarm(kind):
    result = checked(
        kind, 4000 if "seats" in kind else 15_000, 3, rig=redraws(["double"], (20, 21), 0.5)
    )
    (doubles,) = (worth for worth in result.worths if worth.cards == "the cards of doubles")
    assert (result.faults, result.agrees, doubles.alarm, doubles.luck < 0) == (
        (),
        False,
        True,
        True,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("occasion", "totals", "cards"),
    [
        ("hit", range(17, 22), "the player's draws"),
        ("deal", (20, 21), "the first cards"),
        ("dealer", range(22, 27), "the dealer's results"),
    ],
)
def test_each_stage_of_a_round_is_watched(occasion, totals, cards):
    result = checked("six seats", 3000, 4, rig=redraws([occasion], totals, 0.5))
    assert cards in [worth.cards for worth in result.worths if worth.alarm and worth.z < 0]


@pytest.mark.slow
def test_a_rig_that_waits_for_large_bets():
    small = saying(table_log(8000, 5))
    large = saying(table_log(3000, 6, rig=redraws(["dealer"], range(22, 27), 1)))
    log = [*small, *({**line, "bet": 50, "net": 50 * line["net"]} for line in large)]
    result = check_rounds(log, Rules.parse(f"6D {GAME}"))
    worst = min(result.worths, key=lambda worth: worth.z)
    assert (worst.cards, worst.alarm) == ("all cards, by the bet", True)
    assert (result.faults, result.agrees) == ((), False)


def test_ids_that_mark_no_shuffle_are_not_followed():
    log = ({**line, "shoe": n // 50} for n, line in enumerate(saying(table_log(2500, 7))))
    result = check_rounds(log, Rules.parse(f"6D {GAME}"))
    assert (result.agrees, result.shuffles) == (True, "every round")
    assert "do not fit a shoe" in result.assumptions[0]


def test_a_card_that_a_marked_shoe_no_longer_holds(cli):
    aces = {"player": "A A", "dealer": "A K", "net": -1, "shoe": "b"}
    lines = [aces, aces, {**aces, "player": "T 9"}, {"event": "shuffle"}, aces]
    Path("log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    data = cli("check rounds log.jsonl --decks 1 --json").json
    assert [(f["line"], f["kind"]) for f in data["faults"]] == [(2, "impossible_card")]
    assert (data["left_out"], data["mean_net"]) == ({"from an unknown shoe": 2}, -1)
    out = cli("check rounds log.jsonl --decks 1").out
    assert "Rounds left out: 2 from an unknown shoe" in out
    assert "The mean net is -100.000%" in out


@pytest.mark.parametrize("infinite", [False, True])
def test_the_dealers_chances_by_hand(infinite):
    # A ten shows, over an ace, two sixes and three tens. The ace is not the hole card.
    left = np.array([[1.0, 0, 0, 0, 0, 2, 0, 0, 0, 3]])
    (chances,) = dealer_totals(Rules().dealer, (10,), left, infinite=infinite)
    after_a_six = np.array([1, 2, 3]) / 6 if infinite else np.array([1, 1, 3]) / 5
    assert chances[[20, 17, 22, 26]] == close([3 / 5, *(2 / 5 * after_a_six)])
