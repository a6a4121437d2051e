"""Cards and their notation. A card is its rank: 1 for the ace, up to 10 for tens and faces."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bjcalc.errors import InputError, quote

ACE, TEN = 1, 10
RANKS = tuple(range(ACE, TEN + 1))
UPCARDS = (*RANKS[1:], ACE)
"""The ranks in the order that charts print them."""

Cards = str | Iterable[int | str]
"""Cards as users give them: `"A7"`, `"10, 6"`, `"A♠ J♠"` or `[1, 7]`."""

RANK_OF = {"A": ACE, **{str(rank): rank for rank in RANKS[1:]}, **dict.fromkeys("TJQK", TEN)}
_SUIT_OF = dict(zip("SHDC♠♥♦♣♤♡♢♧", "SHDC" * 3, strict=True))
_CARD = re.compile(f"(10|[2-9ATJQK])([{''.join(_SUIT_OF)}]?)\ufe0f?")
_SEPARATOR = re.compile(r"[\s,;+/|-]+")


def parse_faces(cards: Cards) -> list[tuple[str, str]]:
    """Each card's face (`A`, `2`..`10`, `T`, `J`, `Q`, `K`) and its suit, if it has one."""
    text = cards if isinstance(cards, str) else " ".join(map(str, cards))
    return [face for word in _SEPARATOR.split(text) for face in _faces_in(word)]


@lru_cache(maxsize=1000)
def _faces_in(word: str) -> tuple[tuple[str, str], ...]:
    if word in ("1", "11"):
        return (("A", ""),)
    if _CARD.sub("", word.upper()):
        raise InputError(f"unknown card {quote(word)}; cards are A, 2 to 10, T, J, Q and K")
    return tuple((face, _SUIT_OF.get(suit, "")) for face, suit in _CARD.findall(word.upper()))


def parse_cards(cards: Cards) -> tuple[int, ...]:
    return tuple(RANK_OF[face] for face, _ in parse_faces(cards))


def parse_card(card: int | str) -> int:
    ranks = parse_cards(str(card))
    if len(ranks) != 1:
        raise InputError(f"{quote(card)} is not one card; give one of A, 2 to 10, T, J, Q and K")
    return ranks[0]


def parse_hand(cards: Cards) -> tuple[int, ...]:
    """A player's cards, two or more. A bare total is refused: `16` is never ace, six."""
    if re.fullmatch(r"(?i)\s*(hard|soft|h|s)?\s*([4-9]|1\d|2[01])\s*", str(cards)):
        raise InputError(f"{quote(cards)} is a total; give the cards, such as T6 for 16 or A7")
    ranks = parse_cards(cards)
    if len(ranks) < 2:
        raise InputError(f"a hand has two cards or more, such as T6 or A7, not {quote(cards)}")
    return ranks


def card_name(rank: int) -> str:
    return "A" if rank == ACE else str(rank)


def card_letter(rank: int) -> str:
    """The rank in one character."""
    return "T" if rank == TEN else card_name(rank)


def hand_name(ranks: Iterable[int]) -> str:
    return ",".join(map(card_name, ranks))
