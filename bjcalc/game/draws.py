"""What a hand becomes when it gets a card, whose suit or face may matter.

Where only the card's rank is known, several hands can come of it, each with its share of the
chance. The player goes by the suits of the hand being played, and by no other card's.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from bjcalc.game.cards import SUITS, TEN, Card
from bjcalc.game.hand import Hand
from bjcalc.game.pays import Ratio
from bjcalc.game.spec.registry import Spec

Shares = dict[Hand, Ratio]

_NOT_ACES = 2
"""Stands for the pair card of any split but that of aces."""


def kind_of(rules: Spec, hand: Hand) -> Hand:
    """The hand without what can no longer matter to its moves or its pay."""
    table = rules.paytable
    suit = table.suit_that_counts(hand)
    return hand._replace(
        size=min(hand.size, table.longest),
        split_from=min(hand.split_from, _NOT_ACES),
        unlike=hand.unlike and not hand.split_from,  # the chance of a resplit is weighed apart
        suit=suit,
        ranks=hand.ranks if suit or table.ranks_count(hand) else (),
    )


def with_cards(rules: Spec, hand: Hand, *cards: Card) -> Hand:
    """The hand with these very cards, whose suits and faces it keeps only where they count."""
    for card in cards:
        hand = hand.add(card.rank, card.suit)
    if hand.suit and not rules.paytable.suit_that_counts(hand):
        hand = hand._replace(suit="")
    if rules.pairs == "rank" and hand.pair and cards[0].face != cards[-1].face:
        hand = hand._replace(unlike=True)
    return hand


def as_switched(rules: Spec, hand: Hand) -> Hand:
    """Two cards that a switch brought together."""
    return hand._replace(switched=True) if hand.natural and not rules.switched_natural else hand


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
