"""The cards in a deck, and the chances that follow from its suits and faces.

Shoes count ranks alone. Which suit or face a card of a given rank has is always reckoned in the
rules' full decks.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from bjcalc.game.cards import RANK_OF, RANKS, SUITS, TEN, Card


class Deck(NamedTuple):
    faces: tuple[str, ...] = tuple(RANK_OF)
    copies: float = 1
    """How many such decks are shuffled together; `math.inf` draws with replacement."""

    def faces_of(self, rank: int) -> list[str]:
        return [face for face in self.faces if RANK_OF[face] == rank]

    def cards_of(self, rank: int) -> list[Card]:
        return [Card(face, suit) for suit in SUITS for face in self.faces_of(rank)]

    @property
    def counts(self) -> tuple[int, ...]:
        """One deck's cards of each rank, ace to ten."""
        return tuple(len(SUITS) * len(self.faces_of(rank)) for rank in RANKS)

    @property
    def size(self) -> int:
        return len(SUITS) * len(self.faces)

    def same_suit(self, rank: int, held: int) -> Fraction:
        """The chance that a card of this rank has the suit of a hand that holds `held` of them."""
        return self._share(len(self.faces_of(rank)), len(SUITS), held)

    def same_face(self, held: int, *, suits: int = len(SUITS)) -> Fraction:
        """The chance that a ten, from that many suits, has the face of `held` like tens."""
        return self._share(suits, max(len(self.faces_of(TEN)), 1), held)

    def _share(self, in_a_deck: int, groups: int, held: int) -> Fraction:
        """The share of one of some equal groups of cards, once `held` are out of that one."""
        if self.copies == math.inf or groups == 1:
            return Fraction(1, groups)
        group = in_a_deck * int(self.copies)
        return Fraction(group - held, group * groups - held) if group > held else Fraction(0)
