"""The chances that the test of a log's cards goes by, against those worked out on a tiny shoe."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

from bjcalc import Rules, check_rounds

SHOE = Counter({1: 3, 3: 2, 5: 3, 6: 3, 8: 4, 10: 14})


def expected_counts(game, player, dealer, actions, net):
    log = [{"player": player, "dealer": dealer, "actions": actions, "bet": 1, "net": net}]
    shoe = " ".join(str(SHOE[rank]) for rank in range(1, 11))
    result = check_rounds(log, Rules.parse(f"S17 SPL0 {game}"), shoe=shoe)
    assert (result.faults, result.left_out) == ((), {})
    return {frequency.event: frequency.expected for frequency in result.frequencies}


def unseen(*cards):
    return list((SHOE - Counter(cards)).elements())


def shares(outcomes):
    return {outcome: Fraction(n, len(outcomes)) for outcome, n in Counter(outcomes).items()}


def total(ranks):
    return sum(ranks) + 10 if 1 in ranks and sum(ranks) <= 11 else sum(ranks)


def dealer_results(hand, player):
    if total(hand) >= 17:
        return Counter({"bust" if total(hand) > 21 else total(hand): Fraction(1)})
    results = Counter()
    for card, chance in shares(unseen(*hand, *player)).items():
        for result, then in dealer_results([*hand, card], player).items():
            results[result] += chance * then
    return results


def worked_out(player, dealer, peeks):
    """For a round without a natural: each event's chances, summed over where it could come."""
    up, expected = dealer[0], Counter()

    def is_natural(hole):
        return {up, hole} == {1, 10}

    def add(side, cards):
        for rank, chance in shares(cards).items():
            expected[f"{side} card {'A' if rank == 1 else rank}"] += chance

    add("dealer", unseen())
    for count in range(len(player)):
        ways = permutations(unseen(up, *player[:count]), 2)
        add("player", [card for hole, card in ways if not (peeks and is_natural(hole))])
    when_the_hole_shows = unseen(up) if peeks else unseen(up, *player)
    expected["dealer blackjack"] = shares(list(map(is_natural, when_the_hole_shows))).get(True, 0)
    holes = [hole for hole in unseen(up, *player) if not is_natural(hole)]
    add("dealer", holes)
    for count in range(2, len(dealer)):
        add("dealer", unseen(*player, *dealer[:count]))
    for hole, chance in shares(holes).items():
        for result, then in dealer_results([up, hole], player).items():
            expected[f"dealer {result}"] += chance * then
    return {event: float(chance) for event, chance in expected.items() if chance}


def test_a_peek_that_finds_no_ace_leaves_more_aces_for_the_player():
    # The ten is out and the hole card is no ace, so 3 of 27 cards are aces, and then 3 of 26.
    peeked = expected_counts("PEEK", [10, 8], [10, 10], "stand", -1)
    assert peeked["player card A"] == pytest.approx(3 / 27 + 3 / 26, abs=1e-12)
    not_peeked = expected_counts("ENHC", [10, 8], [10, 10], "stand", -1)
    assert not_peeked["player card A"] == pytest.approx(3 / 28 + 3 / 27, abs=1e-12)


@pytest.mark.parametrize("game", ["PEEK", "ENHC"])
@pytest.mark.parametrize(
    ("player", "dealer", "actions", "net"),
    [
        ([1, 3, 5], [10, 6, 8], "hit stand", 1),
        ([10, 3, 6], [1, 5, 10, 5], "hit stand", -1),
        ([5, 6, 10], [6, 10, 3], "double", 2),
    ],
)
def test_each_card_has_its_chance_given_all_that_is_known(game, player, dealer, actions, net):
    expected = worked_out(player, dealer, peeks=game == "PEEK")
    assert expected_counts(game, player, dealer, actions, net) == pytest.approx(expected, abs=1e-12)
