"""A program written against release 0.1.0 keeps working."""

import json
import pickle

import pytest

import bjcalc
from tests.release import surface
from tests.support import close

RELEASED = json.loads((surface.STORED / "surface-0.1.0.json").read_text())
CORRECTED = {
    # These rounds' actions are scripted, and the release counted them as a player's mistakes.
    "check rounds {stored}/rounds-1.jsonl": {"misplay_cost": 0, "misplays": []},
    # Insurance goes by the count with the ace seen. Zen's tags then have a mean of 1/415 and a mean
    # square of 1023/415, and the chance of a ten is its regression on the mean of -4/52.
    "chart --true-count 4 --system zen": {
        "insurance_ev": 384 / 415 * (1 + 831 * (4 / 52 + 1 / 415) / (1023 - 1 / 415)) - 1
    },
    # Indices whose gain may be noise are left out. The others have a test of their own.
    "count --decks 2": {"indices": {}},
}


def accepts(arguments, released):
    """Whether every call that was valid still is."""

    def positional(parameters):
        return [p.split()[0] for p in parameters if "POSITIONAL" in p]

    kept = all(p in arguments or p.replace("required", "optional") in arguments for p in released)
    in_order = positional(arguments)[: len(positional(released))] == positional(released)
    return kept and in_order and all(p in released for p in arguments if p.endswith("required"))


@pytest.mark.parametrize("name", RELEASED["names"])
def test_names_and_arguments(name):
    assert name in bjcalc.__all__
    members = surface.members(getattr(bjcalc, name))
    for member, released in RELEASED["names"][name].items():
        assert member in members
        assert released is None or accepts(members[member], released), member


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert set(RELEASED["flags"][command]) <= set(surface.flags(command))


def assert_holds(found, released, place):
    """Keys may have been added. Nothing else may differ by more than rounding."""
    if isinstance(released, dict):
        for key, item in released.items():
            assert_holds(found[key], item, f"{place}.{key}")
    elif isinstance(released, list):
        assert len(found) == len(released), place
        for index, item in enumerate(released):
            assert_holds(found[index], item, f"{place}[{index}]")
    elif isinstance(released, float):
        assert found == pytest.approx(released, rel=1e-9, abs=1e-12), place
    else:
        assert found == released, place


def timed(line):
    searches = line.startswith(("audit", "check result")) or "--verify" in line
    return pytest.param(line, marks=[pytest.mark.slow] if searches else [])


@pytest.mark.parametrize("line", list(map(timed, RELEASED["reports"])))
def test_json(line):
    released = RELEASED["reports"][line] | CORRECTED.get(line, {})
    assert_holds(surface.report(line), released, "report")


@pytest.mark.slow
def test_break_even_counts():
    def by_play(report):
        return {(i["hand"], i["up"], i["action"]): i["true_count"] for i in report["indices"]}

    line = "count --decks 2"
    counts, released = by_play(surface.report(line)), by_play(RELEASED["reports"][line])
    # With the ace out, 79 of 103 cards have a tag, and 32 of the 39 high ones are tens.
    assert counts.pop(("insurance", "A", "insure")) == close(52 * (78 / 96 - 79 / 103), 0.01)
    assert len(counts) > 100
    assert counts == pytest.approx({play: released[play] for play in counts})


def test_a_program():
    rules = bjcalc.Rules.parse("6D H17 DAS").amend(surrender="late", double="9-11")
    assert (rules.double, rules.surrender, rules.charlie, rules.decks) == ("D9", "LS", None, 6)
    assert " ".join(word.text for word in rules.words) == f"{rules} NDAN NOCHARLIE"
    assert pickle.loads(pickle.dumps(rules)) == rules
    assert (rules.peeks(10), rules.peeks(9), rules.natural_takes_all(10)) == (True, False, False)
    assert (rules.hand_limit(1), rules.hand_limit(8), rules.dealer_draws(17, True)) == (2, 4, True)

    situation = bjcalc.solve_hand(rules, [8, 8], 10).situation
    assert (situation.cards, situation.up, situation.after_split) == ((8, 8), 10, False)
    assert (situation.hand.total, situation.hand.pair, situation.out) == (16, 8, (8, 8, 10))
    legal = rules.legal_actions(situation.hand, 10)
    assert legal == situation.legal_actions(rules) == ("stand", "hit", "split", "surrender")

    def cell(row, _up):
        kind, value, _cards = row
        return () if kind == "pair" else ("hit",) if value < 17 else ("stand",)

    chart = bjcalc.Chart.of(cell)
    assert chart.action(situation.hand, 10, legal) == "hit"
    mimic = bjcalc.house_edge(rules.amend(soft17="S17"), strategy="mimic")
    assert bjcalc.solve(mimic.rules, chart=chart).ev == close(mimic.ev)
