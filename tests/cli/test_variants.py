"""Variants at the command line."""

import csv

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
        ("ev -r double-exposure --hand T6 --up AK", "shows a blackjack"),
        ("ev -r power --hand 96 --up 5", "rank 9"),
        ("ev -r 'spanish-21 1D' --hand 7s7s --up 5", "more of 7s"),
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


@pytest.mark.slow
def test_decks_that_lack_a_rank_are_counted_without_it(cli):
    data = cli("count -r power --json").json
    assert "9" not in data["removal"]
    less_a_five = cli("edge -r power --seen 5 --json").json["ev"]
    assert data["removal"]["5"] == close(less_a_five - cli("edge -r power --json").json["ev"])
    assert all(index["up"] != "9" and index["hand"] != "pair 9" for index in data["indices"])


def test_an_audit_and_a_sweep_know_the_keys(cli):
    assert cli("audit -r power").status == 0
    explained = cli("audit -r 'power SPL1 double_to=3' --rtp 98.80 --open double_to --json").json
    assert [r["words"] for r in explained["readings"] if r["agrees"]] == [["double_to=4"]]
    rows = list(
        csv.DictReader(cli("sweep -r power --vary double_to=2,4 --jobs 1").out.splitlines())
    )
    assert float(rows[1]["ev"]) == close(-0.012008439861637)
    assert Rules.parse(rows[0]["rules"]) == Rules.parse("power double_to=2")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["power", "pontoon"])
def test_a_variants_tables_pass_its_own_checks(cli, name):
    assert cli(f"tables -r {name} --out t").status == 0
    for check in ("chart t/chart.csv", "evs t/two_card_hands.csv", "rounds t/deals.jsonl"):
        assert cli(f"check {check} -r {name}").status == 0, check


def test_side_bets_follow_the_game(cli):
    assert set(cli("side -r pontoon --json").json["refused"]) == {"insurance", "even_money"}
    # Spanish 21 pays a natural 3:2 whatever the dealer has, so even money gives up a half.
    assert cli("side -r spanish-21 --json").json["bets"]["even_money"]["ev"] == -0.5


@pytest.mark.slow
@pytest.mark.parametrize("name", preset_names())
def test_risk_has_the_mean_of_edge(cli, name):
    game = f"-r '{name} SPL1' --json"
    assert cli(f"risk {game}").json["ev"] == close(cli(f"edge {game}").json["ev"])
