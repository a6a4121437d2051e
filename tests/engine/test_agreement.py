"""The engine against the recursion, and both against dealing every round."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bjcalc import (
    ImpossibleError,
    Rules,
    Shoe,
    dealer_outcomes,
    house_edge,
    solve,
    solve_hand,
    verify_edge,
    verify_hand,
)
from bjcalc.game.cards import parse_card
from bjcalc.game.hand import Hand
from bjcalc.game.shoe import left_after
from tests.brute_force import best_player, every_round, mean, wager
from tests.support import any_rules, close, small_games

SPLITS = st.sampled_from(["cdp1", "cdz"])


def whole_games_agree(game, splits):
    rules, shoe = game
    edge = house_edge(rules, shoe=shoe, splits=splits, exact=True)
    assert isinstance(edge.ev, Fraction)
    assert verify_edge(edge).recursion["ev"] == edge.ev
    assert solve(rules, shoe=shoe, splits=splits).ev == close(float(edge.ev))


@settings(max_examples=12)
@given(small_games(), SPLITS)
def test_whole_games_equal_the_recursion(game, splits):
    whole_games_agree(game, splits)


@pytest.mark.slow
@settings(max_examples=60)
@given(small_games(ranks=7), SPLITS)
def test_many_whole_games_equal_the_recursion(game, splits):
    whole_games_agree(game, splits)


@pytest.mark.slow
@settings(max_examples=100)
@given(small_games(ranks=6), SPLITS, st.booleans(), st.data())
def test_hands_equal_the_recursion(game, splits, after_split, data):
    rules, shoe = game
    held = st.sampled_from([rank for rank in range(1, 11) if shoe.count(rank)])
    cards = data.draw(st.lists(held, min_size=2, max_size=4) | held.map(lambda rank: [rank] * 2))
    up, how = data.draw(held), {"shoe": shoe, "splits": splits}
    try:
        values = solve_hand(rules, cards, up, after_split=after_split, exact=True, **how)
    except ImpossibleError:
        assume(False)
    assert verify_hand(rules, values, **how).recursion == values.ev
    looked_up = solve(rules, **how).hand([cards[0], *cards[:0:-1]], up, after_split=after_split)
    assert looked_up.ev == close({action: float(ev) for action, ev in values.ev.items()})
    assert looked_up.best == values.best


@settings(max_examples=3)
@given(any_rules(), SPLITS)
def test_infinite_shoes_equal_the_recursion(rules, splits):
    whole_games_agree(
        (rules.amend(decks="INF"), Shoe((2, 0, 0, 0, 0, 1, 0, 3, 0, 5), True)), splits
    )


@pytest.mark.parametrize("peek", ["PEEK", "ENHC", "PEEKA", "OBO"])
@pytest.mark.parametrize(
    ("words", "shoe", "pair", "up", "splits"),
    [
        ("SPL3", "1 0 0 0 0 0 0 6 0 9", 8, 10, "cdp1"),
        ("SPL2", "0 0 2 0 0 0 0 5 0 7", 8, 10, "cdz"),
        ("SPL3 RSA", "7 0 0 0 0 2 0 0 0 12", 1, 1, "cdp1"),
        ("SPL2 RSA HSA H17", "4 0 0 0 0 1 0 0 0 10", 1, 6, "cdp1"),
        ("SPL3 NDAS", "2 0 0 0 0 0 2 0 5 8", 9, 1, "cdz"),
        ("SPL1 DAN CHARLIE5", "1 4 0 0 0 0 0 0 0 7", 2, 10, "cdp1"),
    ],
)
def test_splits_equal_dealing_every_round(words, shoe, pair, up, splits, peek):
    rules = Rules.parse(f"{words} {peek}")
    shoe = Shoe.of(rules, shoe)
    dealt = []
    for hands in range(2, rules.max_hands + 1):
        limited = rules.amend(max_hands=hands)
        player = best_player(limited, shoe, splits, always_split=True)
        dealt.append(mean(every_round(limited, shoe, player, first=(pair, up, pair))))
        value = solve_hand(limited, [pair, pair], up, shoe=shoe, splits=splits, exact=True).ev[
            "split"
        ]
        left = shoe.without([pair, pair, up])
        natural = Fraction(left.count(11 - up), left.size) if rules.dealer.peeks((up,)) else 0
        assert value * (1 - natural) - natural == max(dealt)


@pytest.mark.slow
@settings(max_examples=8)
@given(small_games(max_hands=2, ranks=4), SPLITS)
def test_rounds_equal_dealing_every_round(game, splits):
    rules, shoe = game
    rounds = list(every_round(rules, shoe, best_player(rules, shoe, splits)))
    solution = solve(rules, shoe=shoe, splits=splits, exact=True)
    assert solution.ev == mean(rounds)
    assert solution.average_wager == wager(rounds)


@settings(max_examples=10)
@given(small_games(ranks=5))
def test_the_dealers_chances_equal_dealing_every_hand(game):
    rules, shoe = game

    def ends(cards):
        hand, left = Hand.of(cards), left_after(shoe, cards)
        if hand.size > 1 and not rules.dealer.draws(hand.total, hand.soft):
            return Counter(
                {"blackjack" if hand.natural else "bust" if hand.busted else str(hand.total): 1}
            )
        found = Counter()
        for rank in (rank for rank in range(1, 11) if left[rank - 1]):
            for end, chance in ends((*cards, rank)).items():
                found[end] += chance * Fraction(left[rank - 1], sum(left))
        return found

    for up, chances in dealer_outcomes(rules, shoe=shoe, exact=True).upcards.items():
        assert +Counter(chances) == ends((parse_card(up),))


@pytest.mark.slow
@settings(max_examples=40)
@given(
    small_games(max_hands=2, ranks=8),
    st.sampled_from(
        [
            {"das": True},
            {"double": "DOA"},
            {"double_any_cards": True},
            {"hit_split_aces": True},
            {"surrender": "ES"},
        ]
    ),
)
def test_an_added_option_never_lowers_the_ev(game, option):
    rules, shoe = game
    assert solve(rules.amend(**option), shoe=shoe).ev >= solve(rules, shoe=shoe).ev - 1e-12
