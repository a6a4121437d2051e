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
"""Cards as users give them: `"A7"`, `"10, 6"`, `"A♠ J♠"`, `"H7"`, `"Ace of Clubs"` or `[1, 7]`."""

RANK_OF = {"A": ACE, **{str(rank): rank for rank in RANKS[1:]}, **dict.fromkeys("JQK", TEN)}
"""The thirteen faces."""
SUITS = ("spades", "hearts", "diamonds", "clubs")

_SUIT_OF = dict(zip("SHDC♠♥♦♣♤♡♢♧", SUITS * 3, strict=True))
_CARD = re.compile(f"(10|[2-9ATJQK])([{''.join(_SUIT_OF)}]?)\ufe0f?")
SUIT_FIRST = f"(?i)([{''.join(_SUIT_OF)}])\ufe0f?(10|[2-9ATJQK])"
"""The pattern of a card such as `H8`."""
_NAMES = "ace two three four five six seven eight nine ten jack queen king spade heart diamond club"
_SIGN_OF = dict(zip(_NAMES.split(), "A23456789TJQK♠♥♦♣", strict=True))
_NAME = f"(?i)({'|'.join(_SIGN_OF)}|of(?!ten))(?:(?<=spade|heart|amond)s|(?<=club)s)?"
_MAY_HAVE_NAMES = re.compile("[A-Za-z]{3}|[Oo][Ff]")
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
    if _MAY_HAVE_NAMES.search(text):
        text = _without_names(text)
    return [card for word in _SEPARATOR.split(text) for card in _faces_in(word)]


def _without_names(text: str) -> str:
    """`King of Hearts` becomes `K♥`, and `Hearts King` becomes `♥K`."""

    def in_signs(word: re.Match[str]) -> str:
        if re.sub(_NAME, "", word[0]):
            return word[0]
        return "".join(_SIGN_OF.get(name.lower(), "") for name in re.findall(_NAME, word[0]))

    signs = re.sub("[A-Za-z]+", in_signs, text).strip()
    if signs.startswith(tuple("♠♥♦♣")):
        return re.sub(r"(?<=[♠♥♦♣])[\s,_:-]+", "", signs)
    return re.sub(r"[\s,_:-]{1,9}(?=[♠♥♦♣])", "", signs)


@lru_cache(maxsize=1000)
def _faces_in(word: str) -> tuple[Card, ...]:
    if word in ("1", "11"):
        return (Card("A"),)
    has_suits_first = not re.sub(SUIT_FIRST, "", word)
    suits_last = re.sub(SUIT_FIRST, r"\2\1", word) if has_suits_first else word
    if _CARD.sub("", suits_last.upper()):
        raise InputError(f"unknown card {quote(word)}; cards are A, 2 to 10, T, J, Q and K")
    written = _CARD.findall(suits_last.upper())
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
