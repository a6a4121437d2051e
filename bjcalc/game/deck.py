"""The cards in a game's decks, and the chances that follow from their suits and faces.

A shoe counts ranks alone. Which suit or face a card of a given rank has is reckoned here, in the
full decks less the cards whose suit or face was seen. Any other card that has left the shoe is as
likely to have been one suit as another, so it changes none of these chances.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import RANK_OF, RANKS, SUITS, TEN, Card, card_name


class Deck(NamedTuple):
    faces: tuple[str, ...] = tuple(RANK_OF)
    copies: float = 1
    """How many such decks are shuffled together; `math.inf` draws with replacement."""
    by_face: bool = False
    """Whether the game tells ten, jack, queen and king apart."""
    seen: tuple[Card, ...] = ()
    """Cards that are out, with only as much of their suit and face as the game looks at."""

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

    def require_seen(self) -> None:
        """Refuse more cards of a suit or a face than the decks hold."""
        for card in dict.fromkeys(self.seen):
            if min(self._left(card.face), self._left(card.face, card.suit)) < 0:
                raise ImpossibleError(f"that takes more of {card} than the game's decks hold")

    @lru_cache(maxsize=10_000)  # noqa: B019
    def chance(self, rank: int, cards: int, suit: str = "", *, one_face: bool = False) -> Fraction:
        """That so many cards of this rank are all of this suit, or of one face, or both."""
        faces = self.faces_of(rank) if self.by_face and rank == TEN else [card_name(rank)]
        runs = [(face,) * cards for face in faces] if one_face else product(faces, repeat=cards)
        return sum((self._chance_of_run(run, faces, suit) for run in runs), Fraction(0))

    def chance_of_one_more(
        self, rank: int, held: int, suit: str = "", *, one_face: bool = False
    ) -> Fraction:
        """That one more card of this rank has the suit, or the face, of `held` such cards."""
        so_far = self.chance(rank, held, suit, one_face=one_face)
        return so_far and self.chance(rank, held + 1, suit, one_face=one_face) / so_far

    def _chance_of_run(self, run: tuple[str, ...], faces: list[str], suit: str) -> Fraction:
        """Each card draws its face among `faces`, and then its suit within that face."""
        chance, drawn = Fraction(1), Counter[str]()
        for face in run:
            if len(faces) > 1:
                of_rank = sum(map(self._left, faces))
                chance *= self._share(self._left(face), of_rank, drawn[face], drawn.total())
            if suit:
                of_face = sum(self._left(face, each) for each in SUITS)
                chance *= self._share(self._left(face, suit), of_face, drawn[face], drawn[face])
            drawn[face] += 1
        return chance

    def _left(self, face: str, suit: str = "") -> int:
        """The cards of a face, and of a suit if one is named, that have not been seen."""
        faces_like_it = (
            self.faces.count(face) if self.by_face else len(self.faces_of(RANK_OF[face]))
        )
        in_a_deck = faces_like_it * (1 if suit else len(SUITS))
        if self.copies == math.inf:
            return in_a_deck
        seen = sum(card.face == face and suit in ("", card.suit) for card in self.seen)
        return in_a_deck * int(self.copies) - seen

    def _share(self, part: int, whole: int, out_of_part: int, out_of_whole: int) -> Fraction:
        if self.copies != math.inf:
            part, whole = part - out_of_part, whole - out_of_whole
        return Fraction(part, whole) if part > 0 else Fraction(0)
