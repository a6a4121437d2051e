"""Seen cards keep their suits and faces."""

import pickle

import pytest

import bjcalc
from bjcalc import Rules, Shoe, house_edge, solve, solve_hand, verify_edge, verify_hand
from tests.brute_force import best_player, every_round, mean
from tests.support import close, variant

SPANISH = variant("spanish-21")
ALL_SIXES_OF_SPADES = Shoe.of(SPANISH).without("6s " * 6)


def test_a_bonus_that_the_seen_cards_rule_out_is_not_counted(cli):
    """With no six of spades left, 7,8 of spades is worth what a mixed 7,8 is."""
    suited = cli("ev -r spanish-21 --hand 7s8s --up 2 --seen '6s 6s 6s 6s 6s 6s' --json").json
    mixed = cli("ev -r spanish-21 --hand 7s8h --up 2 --seen '6 6 6 6 6 6' --json").json
    assert suited["ev"] == close(mixed["ev"])
    assert suited["best"] == "stand"


def test_the_share_of_a_suit_follows_the_seen_cards():
    """A suited six adds half a bet to a mixed 6-7-8, and is one of 281 cards when six are seen."""

    def bonus(seen, up="2"):
        shoe = Shoe.of(SPANISH).without(seen)
        return [
            game.hand("7h8h", up).ev["hit"] - game.hand("7h8c", up).ev["hit"]
            for game in [solve(SPANISH, shoe=shoe)]
        ] + [
            solve_hand(SPANISH, "7h8h", up, shoe=shoe).ev["hit"]
            - solve_hand(SPANISH, "7h8c", up, shoe=shoe).ev["hit"]
        ]

    assert bonus("6s 6s 6d 6h") == close([0.5 * 5 / 281] * 2)
    assert bonus("6 6 6 6") == close([0.5 * (20 / 4) / 281] * 2)
    assert bonus("6h 6h 6 6") == close([0.5 * (20 * 4 / 22) / 281] * 2)
    assert bonus("2 2 2 2", up="6h") == close([0.5 * 5 / 281] * 2)
    assert bonus("2 2 2 2", up="6c") == close([0.5 * 6 / 281] * 2)


def test_the_diamond_natural_goes_with_its_ace(cli):
    """It pays one bet more, unless the dealer has a natural too, which is paid alike."""
    edge = {
        card: cli(f"edge -r super-fun-21 --seen {card} --json").json["ev"]
        for card in ("Ad", "As", "A")
    }
    diamond_natural = 2 * (1 / 51) * (4 / 50)
    assert edge["As"] - edge["Ad"] == close(diamond_natural)
    assert edge["A"] == close((edge["Ad"] + 3 * edge["As"]) / 4)


@pytest.mark.parametrize(
    ("words", "counts", "seen"),
    [
        ("spanish-21 2D SPL0", "0 0 0 0 0 4 3 2 0 3", "6s 7h 6s"),
        ("super-fun-21 SPL0", "3 0 0 0 0 0 0 0 0 8", "Kd Ah"),
        ("1D SPL2 NS pairs=rank", "0 0 0 0 0 2 0 0 0 15", "K K Q"),
    ],
)
def test_games_equal_dealing_the_real_cards_left(words, counts, seen):
    rules = Rules.parse(words)
    shoe = Shoe.of(rules, counts).without(seen)
    edge = house_edge(rules, shoe=shoe, exact=True)
    assert edge.ev == mean(every_round(rules, shoe, best_player(rules, shoe)))
    assert verify_edge(edge).agrees
    assert edge.ev != house_edge(rules, shoe=shoe.counts, exact=True).ev


def test_a_hand_is_verified_with_the_same_suits():
    shoe = Shoe.of(SPANISH, "0 0 0 0 0 6 3 3 0 4").without("6s 6s")
    values = solve_hand(SPANISH, "7s8s", "6s", shoe=shoe, exact=True)
    assert verify_hand(SPANISH, values, shoe=shoe).agrees


@pytest.mark.parametrize(
    "line",
    [
        "edge -r super-fun-21 --seen 'Ad Ad'",
        "ev -r super-fun-21 --hand AdKh --up 5 --seen Ad",
        "ev -r super-fun-21 --hand AdKh --up Ad",
        "edge -r '1D pairs=rank' --seen 'K K K K K'",
    ],
)
def test_a_card_too_many_is_refused(cli, line):
    assert cli(line).refused("than the game's decks hold")


def test_a_sweep_and_an_audit_keep_the_suits(cli):
    game = "-r 'super-fun-21 SPL0' --seen Ad"
    ev = cli(f"edge {game} --json").json["ev"]
    assert cli(f"sweep {game} --vary soft17=H17 --json").json["rows"][0]["ev"] == close(ev)
    assert cli(f"audit {game} --rtp 98% --json").json["computed"] == close(1 + ev)


@pytest.mark.parametrize("exact", ["", "--exact"])
def test_a_split_of_given_suits_says_that_it_is_approximate(cli, exact):
    def split_lines(game):
        lines = cli(f"ev {game} --up 6 {exact} --shoe '0 0 0 0 0 6 4 4 0 12'").out.splitlines()
        return [line for line in lines if line.strip().startswith("split ") and "-" not in line[:9]]

    said = [line for line in split_lines("-r spanish-21 --hand 7s7s") if "aces" not in line]
    assert len(said) == 1 + bool(exact)
    assert all("approximate" in line for line in said)
    for game in ("-r spanish-21 --hand 77", "-r spanish-21 --hand KsKs", "--hand 7s7s"):
        assert "approximate" not in "".join(split_lines(game))


def test_an_edge_says_so_where_a_pair_splits_in_some_suits_only():
    rules = Rules.parse(
        '6D pays=[{ranks="8 8",suit="spades",pays="5:1"},{ranks="8 3",suit="same",pays="2:1"}]'
    )
    assert house_edge(rules).approximate
    assert not house_edge(SPANISH).approximate


def test_results_can_be_pickled():
    solved = solve(SPANISH, shoe=ALL_SIXES_OF_SPADES)
    copy = pickle.loads(pickle.dumps(solved))
    assert copy == solved
    assert copy.hand("7s8s", 2) == solved.hand("7s8s", 2)
    charted = solve(chart=bjcalc.best_chart(), shoe="0 0 0 0 4 4 0 0 0 8", exact=True)
    assert pickle.loads(pickle.dumps(charted)).average_wager == charted.average_wager


def test_a_suited_ten_is_refused_where_faces_count_and_the_tens_are_out():
    with pytest.raises(bjcalc.InputError, match="has no 10s; write J, Q or K"):
        solve_hand(SPANISH.amend(pairs="rank"), "6s 10s", 5)
