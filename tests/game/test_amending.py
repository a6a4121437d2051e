import sys

import pytest

from bjcalc import Game, InputError, Rules


@pytest.mark.parametrize("peek", ["PEEK", "PEEKA", "ENHC", "OBO", "OBBO"])
def test_another_peek_replaces_all_of_obbo(peek):
    assert Rules.parse("6D OBBO").amend(peek=peek) == Rules.parse(f"6D {peek}")


def test_obbo_outlasts_other_changes():
    assert Rules.parse("6D OBBO").amend(decks=2) == Rules.parse("2D OBBO")


def test_obbo_is_stored_as_two_rules_and_written_as_one():
    rules = Rules(peek="ENHC", doubles_returned=True)
    assert rules == Rules(peek="OBBO")
    assert (rules.word("peek").text, rules.word_as_written("peek").text) == ("ENHC", "OBBO")
    assert str(rules) == "8D S17 DOA DAS SPL1 NRSA NHSA LS OBBO 3:2"
    assert rules.amend(doubles_returned=False) == Rules(peek="ENHC")
    assert rules.amend(peek="PEEKA", doubles_returned=True).doubles_returned


def test_obbo_refuses_to_lose_one_of_its_parts():
    with pytest.raises(InputError, match="OBBO and doubles_returned=false conflict"):
        Rules.parse("OBBO doubles_returned=false")


def test_an_open_peek_is_first_read_as_given(cli):
    readings = cli("audit -r 'INF SPL0 OBBO' --open peek --rtp 99 --json").json["readings"]
    assert "OBBO" in readings[0]["rules"]
    assert any("ENHC" in reading["rules"] for reading in readings)


def test_a_rule_is_the_same_in_any_spelling():
    assert "max_hands" not in Game.parse("6D").amend({"Max-Hands": 2}).assumed
    with pytest.raises(InputError, match="would have no effect"):
        Rules.parse("spanish-21").amend(**{"natural-pays": "6:5"})


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="there, TOML lets a row span lines")
def test_a_row_over_several_lines_is_named_as_the_cause():
    with pytest.raises(InputError, match=r"keep each \{ ... \} on one line"):
        Game.from_toml('pays = [\n  { total = 21,\n    pays = "2:1" },\n]')
