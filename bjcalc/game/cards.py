"""Cards and their notation. A card is its rank: 1 for the ace, up to 10 for tens and faces."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from bjcalc.errors import InputError, quote

ACE, TEN = 1, 10
RANKS = tuple(range(ACE, TEN + 1))
UPCARDS = (*RANKS[1:], ACE)
"""The ranks in the order that charts print them."""

Cards = str | Iterable[int | str]
"""Cards as users give them: `"A7"`, `"10, 6"`, `"A♠ J♠"` or `[1, 7]`."""

RANK_OF = {"A": ACE, **{str(rank): rank for rank in RANKS[1:]}, **dict.fromkeys("JQK", TEN)}
"""The thirteen faces."""
SUITS = ("spades", "hearts", "diamonds", "clubs")

_SUIT_OF = dict(zip("SHDC♠♥♦♣♤♡♢♧", SUITS * 3, strict=True))
_CARD = re.compile(f"(10|[2-9ATJQK])([{''.join(_SUIT_OF)}]?)\ufe0f?")
_SEPARATOR = re.compile(r"[\s,;+/|-]+")


class Card(NamedTuple):
    """A card as it is written, for the few rules that look beyond its rank."""

    face: str
    suit: str = ""
    """Empty where it is not known."""

    @property
    def rank(self) -> int:
        return RANK_OF[self.face]

    def __str__(self) -> str:
        return self.face + self.suit[:1]


def parse_faces(cards: Cards) -> list[Card]:
    text = cards if isinstance(cards, str) else " ".join(map(str, cards))
    return [card for word in _SEPARATOR.split(text) for card in _faces_in(word)]


@lru_cache(maxsize=1000)
def _faces_in(word: str) -> tuple[Card, ...]:
    if word in ("1", "11"):
        return (Card("A"),)
    if _CARD.sub("", word.upper()):
        raise InputError(f"unknown card {quote(word)}; cards are A, 2 to 10, T, J, Q and K")
    written = _CARD.findall(word.upper())
    return tuple(Card(face.replace("T", "10"), _SUIT_OF.get(suit, "")) for face, suit in written)


def parse_cards(cards: Cards) -> tuple[int, ...]:
    return tuple(card.rank for card in parse_faces(cards))


def parse_card(card: int | str) -> int:
    ranks = parse_cards(str(card))
    if len(ranks) != 1:
        raise InputError(f"{quote(card)} is not one card; give one of A, 2 to 10, T, J, Q and K")
    return ranks[0]


def parse_hand(cards: Cards) -> list[Card]:
    """A hand's cards, two or more. A bare total is refused: `16` is never ace, six."""
    if re.fullmatch(r"(?i)\s*(hard|soft|h|s)?\s*([4-9]|1\d|2[01])\s*", str(cards)):
        raise InputError(f"{quote(cards)} is a total; give the cards, such as T6 for 16 or A7")
    hand = parse_faces(cards)
    if len(hand) < 2:
        raise InputError(f"a hand has two cards or more, such as T6 or A7, not {quote(cards)}")
    return hand


def card_name(rank: int) -> str:
    return "A" if rank == ACE else str(rank)


def card_letter(rank: int) -> str:
    """The rank in one character."""
    return "T" if rank == TEN else card_name(rank)


def hand_name(ranks: Iterable[int]) -> str:
    return ",".join(map(card_name, ranks))


PLAIN_CARDS = {rank: Card(card_name(rank)) for rank in RANKS}
"""A card of each rank, with no suit."""
