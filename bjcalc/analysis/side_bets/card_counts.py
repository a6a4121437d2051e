"""The shoe as counts of the 52 cards, for bets that depend on suits and faces."""

import numpy as np

from bjcalc.analysis.side_bets.cases import CARDS, VALUE_OF
from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import RANKS, TEN, Card
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe, before_seen
from bjcalc.game.side_bets.definition import SideBetDefinition
from bjcalc.numeric import Array


def one_deck(rules: Rules) -> Array:
    return np.array([card.face in rules.deck.faces for card in CARDS], int)


def card_counts(bet: SideBetDefinition, rules: Rules, shoe: Shoe) -> Array:
    """The shoe's 52 counts. Among cards that the bet treats alike, only the sum is right."""
    if before_seen(shoe) == Shoe.of(rules):
        return _full_less_seen(bet, rules, shoe)
    if bet.sees_suits or bet.sees_faces:
        raise ImpossibleError(
            f"it depends on {_looks_at(bet)}, and this shoe is given only by ranks"
        )
    counts = np.zeros(len(CARDS), int)
    first_card_of_rank = np.searchsorted(VALUE_OF, RANKS)
    counts[first_card_of_rank] = shoe.counts
    return counts


def _looks_at(bet: SideBetDefinition) -> str:
    return "suits" if bet.sees_suits else "faces"


def _full_less_seen(bet: SideBetDefinition, rules: Rules, shoe: Shoe) -> Array:
    counts = one_deck(rules) * (1 if shoe.infinite else int(rules.decks))
    for card in sorted(shoe.seen, key=lambda card: not card.suit):
        may_be_any_ten = card.face == str(TEN)
        if not card.suit and (bet.sees_suits or (bet.sees_faces and may_be_any_ten)):
            raise ImpossibleError(
                f'it depends on {_looks_at(bet)}, so give those of the cards seen, as in "Qh 7s"'
            )
        alike = np.where([_alike(bet, card, other) for other in CARDS], counts, 0)
        if not alike.any():
            raise ImpossibleError(f"the shoe has too few of {card} for the cards seen")
        counts[alike.argmax()] -= 1
    return counts


def _alike(bet: SideBetDefinition, card: Card, other: Card) -> bool:
    same_face = card.face == other.face if bet.sees_faces else card.rank == other.rank
    return same_face and (card.suit == other.suit or not bet.sees_suits)
