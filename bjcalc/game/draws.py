"""What a hand becomes when it gets a card, whose suit or face may matter.

Where only the card's rank is known, several hands can come of it, each with its share of the
chance. The player goes by the suits of the hand being played, and of the cards seen before it.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from bjcalc.game.cards import SUITS, TEN, Card
from bjcalc.game.hand import Hand
from bjcalc.game.pays import Ratio
from bjcalc.game.rules.rules import Rules

Shares = dict[Hand, Ratio]


@lru_cache(maxsize=50_000)
def kind_of(rules: Rules, hand: Hand) -> Hand:
    """The hand without what can no longer matter to its moves or its pay."""
    table, forbidden = rules.paytable, rules.forbidden
    suit = _suit_that_counts(rules, hand)
    return hand._replace(
        size=min(hand.size, max(table.longest, forbidden.longest)),
        split_from=forbidden.stand_in_pairs[hand.split_from],
        unlike=hand.unlike and not hand.split_from,  # the chance of a resplit is weighed apart
        suit=suit,
        ranks=hand.ranks if suit or table.ranks_count(hand) or forbidden.ranks_count(hand) else (),
    )


def with_cards(rules: Rules, hand: Hand, *cards: Card) -> Hand:
    """The hand with these very cards, whose suits and faces it keeps only where they count."""
    for card in cards:
        hand = hand.add(card.rank, card.suit)
    if hand.suit and not rules.paytable.suit_counts(hand):
        hand = hand._replace(suit="")
    if rules.pairs == "rank" and hand.pair and cards[0].face != cards[-1].face:
        hand = hand._replace(unlike=True)
    return hand


def as_switched(rules: Rules, hand: Hand) -> Hand:
    """Two cards that a switch brought together."""
    return hand._replace(switched=True) if hand.natural and not rules.switched_natural else hand


def draws(rules: Rules, hand: Hand, rank: int) -> Shares:
    if hand.size == 0 and rules.paytable.sees_suits:
        by_suit = ((hand.add(rank, suit), rules.deck.chance(rank, 1, suit)) for suit in SUITS)
        return _merged(rules, by_suit)
    if not hand.suit:
        return {hand.add(rank): 1}
    suited = rules.deck.chance_of_one_more(rank, hand.ranks.count(rank), hand.suit)
    return _merged(rules, [(hand.add(rank), 1 - suited), (hand.add(rank, hand.suit), suited)])


def two_cards(rules: Rules, empty: Hand, first: int, second: int) -> Shares:
    """The hand with cards of these two ranks, whatever their faces."""
    return _merged(
        rules,
        (
            (hand, share * part)
            for lone, share in draws(rules, empty, first).items()
            for hand, part in draws(rules, lone, second).items()
        ),
    )


def deals(rules: Rules, first: int, second: int) -> Shares:
    """The round's first two cards. Where pairs go by rank, two tens may be unlike."""
    if rules.pairs == "value" or (first, second) != (TEN, TEN):
        return two_cards(rules, Hand(), first, second)
    # By suit, or "" for mixed: the chance of two such tens, and that they are alike too.
    chances = {suit: rules.deck.chance(TEN, 2, suit) for suit in ("", *SUITS)}
    alike = {suit: rules.deck.chance(TEN, 2, suit, one_face=True) for suit in ("", *SUITS)}
    for by_suit in (chances, alike):
        by_suit[""] -= sum(by_suit[suit] for suit in SUITS)
    hands = []
    for suit in (*SUITS, ""):
        hand = Hand().add(TEN, suit).add(TEN, suit)
        hands += [(hand, alike[suit]), (hand._replace(unlike=True), chances[suit] - alike[suit])]
    return _merged(rules, hands)


def pairs_again(rules: Rules, pair: int, held: int) -> Ratio:
    """The chance that one more card of this rank pairs with `held` pair cards."""
    if rules.pairs == "rank" and pair == TEN:
        return rules.deck.chance_of_one_more(TEN, held, one_face=True)
    return 1


def split_depends_on_cards(rules: Rules, pair: int, *, suits_given: bool) -> bool:
    """Whether a split's value depends on the pair's own suits or face.

    It is taken over all of them, so for one particular pair it is then approximate.
    """
    uneven_faces = rules.deck.by_face and any(card.rank == TEN for card in rules.deck.seen)
    resplits_by_face = pair == TEN and rules.max_hands > 2 and uneven_faces
    return resplits_by_face or (suits_given and rules.paytable.pays_split_by_suit(pair))


def _suit_that_counts(rules: Rules, hand: Hand) -> str:
    return rules.stand_in_suits[hand.suit] if rules.paytable.suit_counts(hand) else ""


def _merged(rules: Rules, hands: Iterable[tuple[Hand, Ratio]]) -> Shares:
    """A hand without suits is taken as mixed, so that stays even if seen cards rule it out."""
    shares: Shares = defaultdict(int)
    for hand, share in hands:
        if share or (rules.deck.seen and not hand.suit):
            shares[hand._replace(suit=_suit_that_counts(rules, hand))] += share
    return dict(shares)
