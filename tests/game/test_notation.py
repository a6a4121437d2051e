import math
import pickle
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bjcalc import Game, InputError, Rules, preset, preset_names
from bjcalc.game.cards import parse_card, parse_hand
from tests.mixes import mixed_rules
from tests.support import any_rules


@pytest.mark.parametrize(
    ("spellings", "cards"),
    [
        (["A7", "a,7", "A 7", "1 7", [1, 7], ["A", "7"]], (1, 7)),
        (["T6", "10,6", "106", "k6", "10h 6d"], (10, 6)),
        (["KQ", "1010"], (10, 10)),
        (["22"], (2, 2)),
        (["AsJs", "A♠ J♠", "A♠️J♠️"], (1, 10)),
    ],
)
def test_hands(spellings, cards):
    assert {tuple(card.rank for card in parse_hand(text)) for text in spellings} == {cards}


@pytest.mark.parametrize("total", ["16", "11", "20", "21", "9", "hard 16", 17])
def test_a_bare_total_is_refused(total):
    with pytest.raises(InputError, match="is a total"):
        parse_hand(total)


def test_the_ace_as_an_upcard():
    assert {parse_card(up) for up in ("A", "a", "1", "11", 1, 11)} == {1}


@given(any_rules())
def test_shorthand_round_trips_in_any_order_and_case(rules):
    assert Rules.parse(str(rules)) == rules
    assert Rules.parse("/".join(str(rules).lower().split()[::-1])) == rules


@pytest.mark.slow
@given(st.integers(0, 10**6))
def test_any_variant_has_one_string_that_reads_back(seed):
    rules = mixed_rules(Random(seed))
    assert Rules.parse(str(rules)) == pickle.loads(pickle.dumps(rules)) == rules


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ("OBBO", {"peek": "ENHC", "doubles_returned": True}),
        ("D8", {"double": "8-11"}),
        ("D11", {"double": "11-11"}),
        ("SPL7", {"max_hands": 8}),
        ("DA2 DS", {"double": "DOA", "das": True}),
        ('rescue=true, remove = "9 10"', {"rescue": True, "remove": ["10", "9"]}),
    ],
)
def test_players_shorthand(words, fields):
    assert Rules.parse(words) == Rules(**fields)


def test_a_preset_is_amended_like_any_game():
    assert Rules.parse("spanish-21 8D S17") == preset("spanish-21").rules.amend(
        decks=8, soft17="S17"
    )
    assert str(Rules.parse("6D H17 rescue=true")).endswith("NS PEEK 3:2 rescue=true")


def test_what_shorthand_amends():
    assert str(Rules()) == "8D S17 DOA DAS SPL1 NRSA NHSA LS PEEK 3:2"
    assert Rules.parse("") == preset("blackjack-surrender").rules == Rules()
    assert Rules.parse("H17") == Rules(soft17="H17")
    assert Rules.parse("progressive, 6d") == Rules(decks=6, surrender="NS")
    assert str(Rules.parse("6D H17 DAS")) == "6D H17 DOA DAS SPL3 NRSA NHSA NS PEEK 3:2"
    assert Rules.parse("SP3") == Rules.parse("SPL2") == Rules(max_hands=3)


def test_fields_take_words_and_plain_values():
    rules = Rules(decks="inf", das="NDAS", surrender="none", natural_pays=1.2, charlie=False)
    assert (rules.decks, rules.das, rules.surrender) == (math.inf, False, "NS")
    assert (rules.natural_pays, rules.charlie) == (Fraction(6, 5), None)


@pytest.mark.parametrize(
    "field", [{"decks": 0}, {"decks": 2.5}, {"decks": True}, {"max_hands": 9}, {"das": "H17"}]
)
def test_rules_are_checked_when_built(field):
    with pytest.raises(InputError):
        Rules(**field)


def test_presets_spell_out_every_rule():
    assert all(not preset(name).assumed for name in preset_names())


def test_setting_a_rule_settles_it():
    assert Game.parse("NDAS").open == ("double_any_cards",)


@pytest.mark.parametrize(
    ("free", "words"),
    [
        ("A 8", "aces and 8s"),
        ("A 2 3 4 5 6 7 8 9", "all pairs but 10s"),
        ("A 2 3 6 7 8 9", "all pairs but 4s, 5s and 10s"),
        ("A 2 3 4 5 6 7 8 9 10", "all pairs"),
    ],
)
def test_free_splits_in_words(cli, free, words):
    said = " ".join(cli(f"""rules -r '6D free_split="{free}"'""").out.split())
    assert f"free splits of {words}" in said.lower()
