"""A hand: all that the rules can see of it."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import NamedTuple

from bjcalc.game.cards import ACE, RANKS, card_name

BLACKJACK = 21
"""The highest total that does not bust."""


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False
    """Whether an ace counts 11 in the total."""
    size: int = 0
    pair: int = 0
    """The rank of its cards, if it is two of equal value."""
    split_from: int = 0
    """The pair card, if the hand comes from a split."""
    stake: int = 1
    """The player's own money on it, in initial bets."""
    free: int = 0
    """The house's money on it, which wins like the player's and loses nothing."""
    doubles: int = 0
    """How often it has doubled."""
    suit: str = ""
    """The suit of all its cards; empty if they are mixed or not known."""
    ranks: tuple[int, ...] = ()
    """Its cards from low to high; empty once they are forgotten."""
    unlike: bool = False
    """Whether it is two tens of different faces, such as K,Q, where those are no pair."""
    switched: bool = False
    """Whether it is an ace and a ten that a switch brought together, where that is no natural."""

    @classmethod
    def of(cls, cards: Iterable[int], *, split_from: int = 0) -> "Hand":
        return reduce(cls.add, cards, cls(split_from=split_from))

    @lru_cache(maxsize=100_000)  # noqa: B019
    def add(self, rank: int, suit: str = "") -> "Hand":
        hard = self.hard + rank
        soft = (self.soft or rank == ACE) and hard + 10 <= BLACKJACK
        return Hand(
            total=hard + 10 if soft else hard,
            soft=soft,
            size=self.size + 1,
            pair=rank if self.size == 1 and rank == self.hard else 0,
            split_from=self.split_from,
            stake=self.stake,
            free=self.free,
            doubles=self.doubles,
            suit=suit if self.size == 0 or suit == self.suit else "",
            ranks=tuple(sorted((*self.ranks, rank))) if len(self.ranks) == self.size else (),
        )

    @property
    def hard(self) -> int:
        """The total with every ace as 1."""
        return self.total - 10 if self.soft else self.total

    @property
    def busted(self) -> bool:
        return self.total > BLACKJACK

    @property
    def as_dealt(self) -> bool:
        """Whether it is the round's first two cards."""
        return self.size == 2 and not self.split_from

    @property
    def natural(self) -> bool:
        return self.total == BLACKJACK and self.as_dealt and not self.switched

    def __str__(self) -> str:
        if self.natural:
            return "a blackjack"
        if self.pair and not self.unlike:
            return f"a pair of {card_name(self.pair)}s"
        return f"{'soft' if self.soft else 'hard'} {self.total}"


DEALS = tuple((low, high) for low in RANKS for high in RANKS[low - 1 :])
"""The 55 two-card hands."""


def highest_choice(play_21: bool) -> int:
    """The highest total on which a hand may still draw."""
    return BLACKJACK if play_21 else BLACKJACK - 1


def lowest_total(cards: int) -> int:
    """The lowest total of so many cards: all twos, or with aces once those must count 1."""
    return min(2 * cards, max(12, cards))


def orders(cards: tuple[int, ...]) -> int:
    """The orders in which up to two cards can come."""
    return max(len(set(cards)), 1)
