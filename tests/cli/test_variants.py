"""Variants at the command line."""

import pytest

from bjcalc import Rules, preset_names
from tests.support import close, reference


def test_suits_count_where_the_game_pays_for_them(cli):
    spades, mixed = (
        cli(f"ev --rules spanish-21 --hand {hand} --up 3 --json").json for hand in ("7s8s", "78")
    )
    # Of 285 cards, 24 are sixes. A quarter of those are spades, which pay 3:1 and not 3:2.
    assert spades["ev"]["hit"] - mixed["ev"]["hit"] == close(24 / 285 / 4 * 1.5)
    assert (spades["suit"], mixed["suit"]) == ("spades", "")
    assert cli("ev --hand As7s --up 9").out == cli("ev --hand A7 --up 9").out


def test_people_see_a_name_and_words_and_programs_the_whole_string(cli):
    shown = cli("edge --rules 'free-bet 2D'").out
    assert "Rules: free-bet 2D" in shown
    assert "free doubles on hard 9 to 11" in " ".join(shown.split())
    assert "pays=" not in shown
    data = cli("edge --rules free-bet --json").json
    assert Rules.parse(data["rules"]) == Rules.parse("free-bet")
    assert data["ev"] == close(
        next(r for r in reference("variant_games") if "free" in r["game"])["ev"]
    )


@pytest.mark.parametrize(
    ("line", "actions"),
    [
        ("-r double-exposure --hand T6 --up T5", "stand hit"),
        ("-r pontoon --hand T4", "hit double"),
        ("-r spanish-21 --hand 562 --up T --doubled", "stand rescue"),
        ("-r free-bet --hand 83 --up 6 --after-split --free", "stand hit double"),
        ("-r power --hand 65 --up 6", "stand hit double triple quadruple"),
    ],
)
def test_hands_verify(cli, line, actions):
    data = cli(f"ev {line} --verify --json").json
    assert (" ".join(data["ev"]), data["verify"]["agrees"]) == (actions, True)


def test_a_rescue_costs_half_of_a_doubled_stake(cli):
    assert cli("ev -r spanish-21 --hand 562 --up T --doubled --json").json["ev"]["rescue"] == -1


@pytest.mark.parametrize("name", preset_names())
def test_every_preset_has_a_dealer_and_words(cli, name):
    for chances in cli(f"dealer -r {name} --json").json["upcards"].values():
        assert sum(chances.values()) == close(1)
    assert "dealer" in cli(f"rules -r {name}").out


def test_rules_says_each_row_of_pays(cli):
    said = " ".join(cli("rules -r spanish-21").out.split())
    assert "pays 3:1 6-7-8, in spades, not doubled" in said
    assert "no 10s (the faces stay)" in said


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ev --hand T6", "say what the dealer shows"),
        ("ev -r pontoon --hand T6 --up 5", "shows no card"),
        ("ev -r double-exposure --hand T6 --up 5", "two cards"),
        ("ev -r double-exposure --hand T6 --up AK", "shows a natural"),
        ("ev -r power --hand 96 --up 5", "rank 9"),
        ("ev -r 'spanish-21 1D' --hand 7s7s --up 5", "in spades"),
        ("ev -r european --hand T62 --up 5 --doubled", "cannot have doubled"),
        ("ev -r free-bet --hand 83 --up 5 --free", "--after-split"),
        ("ev -r free-bet --hand T3 --up 5 --free --after-split", "free_split"),
        ("edge -r 'spanish-21 6:5'", "row 1 of pays"),
        ("edge -r 'spanish-21 ND'", "rescue"),
    ],
)
def test_refusals(cli, line, cause):
    assert cli(line).refused(cause)


@pytest.mark.parametrize(
    ("words", "note"),
    [
        ("ND double_to=3", "double_to=3 has no effect without doubling"),
        ("doubles_returned=true", "as in ENHC"),
        ('SPL0 pays=[{split=true,pays="2:1"}]', "row 1: it has no effect"),
    ],
)
def test_what_has_no_effect_gets_a_note(cli, words, note):
    assert note in cli(f"rules -r '{words}'").err
    assert not any(cli(f"rules -r {name}").err for name in preset_names())


@pytest.mark.parametrize(
    "line", ["chart", "edge --strategy mimic", "audit --rtp 99", "count", "deals", "side"]
)
def test_no_command_gives_a_classic_answer_for_a_variant(cli, line):
    assert cli(f"{line} -r free-bet").refused("free_double")
