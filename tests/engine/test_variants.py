"""Variants against outside figures, and random mixes of their keys against independent methods."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bjcalc import (
    ImpossibleError,
    Rules,
    Shoe,
    dealer_outcomes,
    house_edge,
    risk,
    solve,
    solve_hand,
    verify_edge,
    verify_hand,
)
from tests.brute_force import best_player, every_round, mean, net, wager
from tests.mixes import mixed_games
from tests.support import close, reference, variant

SPLITS = st.sampled_from(["cdp1", "cdz"])
solved = cache(lambda name: solve(variant(name)))


@pytest.mark.parametrize("row", reference("variant_games"), ids=lambda row: row["game"])
def test_games_and_their_hands(row):
    solution = solved(row["game"])
    assert solution.ev == close(row["ev"])
    for hand in (r for r in reference("variant_hands") if r["game"] == row["game"]):
        cards, up = [card + hand["suit"][:1] for card in hand["hand"]], hand["dealer"] or None
        for values in (solution.hand(cards, up), solve_hand(solution.rules, cards, up)):
            assert values.ev[hand["action"]] == close(hand["ev"]), hand


def test_spanish_21_under_cdz():
    # Published in chriswaters78/MGPs-BJ-CA, "CDZ- and suits.md".
    assert solve(variant("spanish-21"), splits="cdz").ev == close(-0.00776829, 5e-9)


def equals_the_recursion(rules, shoe, splits):
    edge = house_edge(rules, shoe=shoe, splits=splits, exact=True)
    assert verify_edge(edge).recursion["ev"] == edge.ev
    assert solve(rules, shoe=shoe, splits=splits).ev == close(float(edge.ev))
    return edge


def all_three_agree(rules, shoe, splits):
    edge = equals_the_recursion(rules, shoe, splits)
    rounds = list(every_round(rules, shoe, best_player(rules, shoe, splits)))
    assert (edge.ev, edge.average_wager) == (mean(rounds), wager(rounds))
    return rounds


@pytest.mark.slow
@settings(max_examples=25)
@given(mixed_games(copies=3, lowest=3), SPLITS)
def test_mixes_equal_the_recursion(game, splits):
    equals_the_recursion(*game, splits)


@pytest.mark.slow
@settings(max_examples=15)
@given(mixed_games(ranks=5, copies=3, lowest=4, max_hands=6), SPLITS)
def test_larger_mixes_equal_the_recursion(game, splits):
    equals_the_recursion(*game, splits)


@pytest.mark.slow
@settings(max_examples=5)
@given(mixed_games(ranks=3, lowest=4), SPLITS)
def test_mixes_on_infinite_shoes_equal_the_recursion(game, splits):
    rules, shoe = game
    equals_the_recursion(rules.amend(decks="INF"), Shoe(shoe.counts, infinite=True), splits)


@pytest.mark.slow
@settings(max_examples=20)
@given(mixed_games(ranks=3, copies=3, lowest=4, max_hands=2, suits=False), SPLITS)
def test_mixes_equal_dealing_every_round(game, splits):
    rounds = all_three_agree(*game, splits)
    found, dealt = risk(game[0], shoe=game[1], splits=splits), Counter()
    for chance, outcome in rounds:
        dealt[round(outcome.net, 9)] += float(chance)
    assert {round(result, 9): p for result, p in found.distribution.items()} == close(dict(dealt))


def splits_by_suit(rules, shoe, splits):
    solved, choices = solve(rules, shoe=shoe, splits=splits), defaultdict(set)
    for card, up, (a, b) in product("A6789T", rules.dealer.showings, ("ss", "hh", "sh")):
        with suppress(ImpossibleError):
            choices[card, up].add(solved.hand(card + a + card + b, up).best == "split")
    return any(len(own) > 1 for own in choices.values())


@pytest.mark.slow
@settings(max_examples=12)
@given(mixed_games(ranks=2, copies=3, lowest=6, max_hands=2), SPLITS)
def test_mixes_equal_dealing_real_suits(game, splits):
    """A split is valued over all suits of the pair, which is true only if all of them split."""
    assume(not splits_by_suit(*game, splits))
    all_three_agree(*game, splits)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "shoe"),
    [
        ('SPL3 RSA free_split="A 8" free_double="9-11" ENHC', "2 0 0 0 0 0 0 4 0 11"),
        ('SPL2 free_split=10 pairs=rank remove="10 J" OBBO', "1 0 0 0 0 1 0 0 0 11"),
        ('SPL5 NS free_split=9 pays=[{dealer_total=22,pays="push"}]', "0 0 0 1 0 0 0 0 7 13"),
    ],
)
def test_free_resplits_equal_dealing_every_round(words, shoe):
    rules = Rules.parse(words)
    shoe = Shoe.of(rules, shoe)
    rounds = all_three_agree(rules, shoe, "cdp1")
    assert max(len(outcome.bets) for _, outcome in rounds) > 2
    variance = sum(p * net(outcome) ** 2 for p, outcome in rounds) - mean(rounds) ** 2
    assert risk(rules, shoe=shoe).box_variance == close(float(variance))


def test_suited_sevens_equal_dealing_real_suits():
    rules = Rules.parse("spanish-21 3D SPL1")
    all_three_agree(rules, Shoe.of(rules, "0 0 0 0 0 0 4 0 0 5"), "cdp1")


@pytest.mark.slow
@settings(max_examples=80)
@given(mixed_games(ranks=5), SPLITS, st.data())
def test_hands_equal_the_recursion(game, splits, data):
    rules, shoe = game
    held = st.sampled_from([rank for rank in range(1, 11) if shoe.count(rank)])
    ranks = data.draw(st.lists(held, min_size=2, max_size=3) | held.map(lambda rank: [rank] * 2))
    suit = data.draw(st.sampled_from(["", "s", "h"]))
    cards = [data.draw(st.sampled_from(rules.deck.faces_of(rank))) + suit for rank in ranks]
    up = [data.draw(held) for _ in range(rules.dealer_shows)]
    state = {"after_split": data.draw(st.booleans())}
    state["free"] = state["after_split"] and bool(rules.free_split) and data.draw(st.booleans())
    state["doubled"] = len(cards) > 2 and data.draw(st.booleans())
    how = {"shoe": shoe, "splits": splits}
    try:
        values = solve_hand(rules, cards, up, exact=True, **state, **how)
    except ImpossibleError:
        assume(False)
    assert verify_hand(rules, values, **how).recursion == values.ev
    looked_up = solve(rules, **how).hand(cards, up, **state)
    assert looked_up.ev == close({action: float(ev) for action, ev in values.ev.items()})


@pytest.mark.slow
@settings(max_examples=8)
@given(mixed_games(ranks=3, lowest=4, max_hands=2))
def test_full_splits_are_never_worse_and_gain_nothing_from_an_infinite_shoe(game):
    rules, shoe = game
    assert solve(rules, shoe=shoe, splits="full").ev >= solve(rules, shoe=shoe).ev - 1e-12
    endless = Shoe(shoe.counts, infinite=True)
    full, usual = (solve(rules, shoe=endless, splits=splits) for splits in ("full", "cdp1"))
    assert full.ev == close(usual.ev)


def test_the_dealer_by_hand():
    """Under a six lie 6, 10, 10, 10. A ten and then the six, or the six and a ten, make 22."""
    shoe = "0 0 0 0 0 2 0 0 0 3"
    dealer = dealer_outcomes(variant("free-bet"), up=6, shoe=shoe)
    assert dealer.upcards["6"]["bust"] == 1
    assert dealer.paid_apart["6"] == close({"22": 3 / 4 * 1 / 3 + 1 / 4})
    stops = dealer_outcomes(Rules(dealer_max_cards=2), up=6, shoe=shoe).upcards["6"]
    assert (stops["12"], stops["16"], stops["bust"]) == close((1 / 4, 3 / 4, 0))
    hidden = dealer_outcomes(Rules(dealer_shows=0), shoe=shoe).upcards["none"]
    assert (hidden["20"], hidden["bust"]) == close((3 / 5 * 2 / 4, 0.7))


def test_a_split_hand_of_unlike_tens_plays_as_any_twenty():
    rules = Rules.parse("2D SPL2 pairs=rank")
    alike = dict(solve(rules).hand("KK", 6, after_split=True).ev)
    del alike["split"]
    assert solve(rules).hand("KQ", 6, after_split=True).ev == close(alike)
    assert solve_hand(rules, "KQ", 6, after_split=True).ev == close(alike)
