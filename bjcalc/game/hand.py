"""A hand, reduced to what the rules look at, and the actions that can be taken on it."""

from collections.abc import Iterable
from functools import cache, reduce
from typing import Literal, NamedTuple, get_args

from bjcalc.game.cards import ACE, RANKS, card_name

Action = Literal["stand", "hit", "double", "split", "surrender"]
ACTIONS: tuple[Action, ...] = get_args(Action)
"""Every action, in the order that breaks ties."""
DRAWING = ACTIONS[:3]
"""The actions that play a hand on as it is."""


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False
    """Whether an ace counts 11 in the total."""
    size: int = 0
    pair: int = 0
    """The rank of its cards, if it is two of equal value."""
    split_from: int = 0
    """The pair card, if the hand comes from a split."""

    @classmethod
    def of(cls, cards: Iterable[int], *, split_from: int = 0) -> "Hand":
        return reduce(cls.add, cards, cls(split_from=split_from))

    @cache  # noqa: B019 (there are a few thousand hands in all)
    def add(self, card: int) -> "Hand":
        hard = self.hard + card
        soft = (self.soft or card == ACE) and hard <= 11
        pair = card if self.size == 1 and card == self.hard else 0
        return Hand(hard + 10 * soft, soft, self.size + 1, pair, self.split_from)

    @property
    def hard(self) -> int:
        """The total with every ace as 1."""
        return self.total - 10 * self.soft

    @property
    def busted(self) -> bool:
        return self.total > 21

    @property
    def natural(self) -> bool:
        return self.total == 21 and self.size == 2 and not self.split_from

    def __str__(self) -> str:
        if self.natural:
            return "a natural"
        if self.pair:
            return f"a pair of {card_name(self.pair)}s"
        return f"{'soft' if self.soft else 'hard'} {self.total}"


DEALS = tuple((low, high) for low in RANKS for high in RANKS[low - 1 :])
"""The 55 two-card hands."""


def natural_hole(up: int) -> int:
    """The hole card that gives the dealer a natural, or 0 if there is none."""
    return {1: 10, 10: 1}.get(up, 0)
