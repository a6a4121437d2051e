"""What a hand becomes when it gets a card of a known rank, whose suit or face may matter.

Each function gives the hands that can come of it, each with its share of the chance. The player
goes by the suits of the hand being played, and by no other card's.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from bjcalc.game.cards import SUITS, TEN
from bjcalc.game.hand import Hand
from bjcalc.game.pays import Ratio
from bjcalc.game.spec.registry import Spec

Shares = dict[Hand, Ratio]


def draws(rules: Spec, hand: Hand, rank: int) -> Shares:
    if hand.size == 0 and rules.paytable.sees_suits:
        return _merged(rules, ((hand.add(rank, suit), Fraction(1, len(SUITS))) for suit in SUITS))
    if not hand.suit:
        return {hand.add(rank): 1}
    suited = rules.deck.same_suit(rank, hand.ranks.count(rank))
    return _merged(rules, [(hand.add(rank), 1 - suited), (hand.add(rank, hand.suit), suited)])


def two_cards(rules: Spec, empty: Hand, first: int, second: int) -> Shares:
    """The hand with cards of these two ranks, whatever their faces."""
    return _merged(
        rules,
        (
            (hand, share * part)
            for lone, share in draws(rules, empty, first).items()
            for hand, part in draws(rules, lone, second).items()
        ),
    )


def deals(rules: Spec, first: int, second: int) -> Shares:
    """The round's first two cards. Where pairs go by rank, two tens may be unlike."""
    if rules.pairs == "value" or (first, second) != (TEN, TEN):
        return two_cards(rules, Hand(), first, second)
    suited = rules.deck.same_suit(TEN, held=1)
    hands = []
    for suit in SUITS:
        lone = Hand().add(TEN, suit)
        for hand, share, alike in (
            (lone.add(TEN, suit), suited, rules.deck.same_face(held=1, suits=1)),
            (lone.add(TEN), 1 - suited, rules.deck.same_face(held=0)),
        ):
            hands.append((hand, share * alike / len(SUITS)))
            hands.append((hand._replace(unlike=True), share * (1 - alike) / len(SUITS)))
    return _merged(rules, hands)


def pairs_again(rules: Spec, pair: int, held: int) -> Ratio:
    """The chance that one more card of this rank pairs with `held` pair cards."""
    return rules.deck.same_face(held) if rules.pairs == "rank" and pair == TEN else 1


def _merged(rules: Spec, hands: Iterable[tuple[Hand, Ratio]]) -> Shares:
    shares: Shares = defaultdict(int)
    for hand, share in hands:
        if share:
            shares[hand._replace(suit=rules.paytable.suit_that_counts(hand))] += share
    return dict(shares)
