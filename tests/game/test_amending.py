import pytest

from bjcalc import Game, InputError, Rules


@pytest.mark.parametrize("peek", ["PEEK", "PEEKA", "ENHC", "OBO", "OBBO"])
def test_another_peek_replaces_all_of_obbo(peek):
    assert Rules.parse("6D OBBO").amend(peek=peek) == Rules.parse(f"6D {peek}")


def test_obbo_outlasts_other_changes():
    assert Rules.parse("6D OBBO").amend(decks=2) == Rules.parse("2D OBBO")


def test_an_open_peek_is_first_read_as_given(cli):
    readings = cli("audit -r 'INF SPL0 OBBO' --open peek --rtp 99 --json").json["readings"]
    assert "OBBO" in readings[0]["rules"]
    assert any("ENHC" in reading["rules"] for reading in readings)


def test_a_rule_is_the_same_in_any_spelling():
    assert "max_hands" not in Game.parse("6D").amend({"Max-Hands": 2}).assumed
    with pytest.raises(InputError, match="would have no effect"):
        Rules.parse("spanish-21").amend(**{"natural-pays": "6:5"})
