"""The dealer: what shows, when a natural is found, when to draw, and how the hand ends."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bjcalc.game.cards import ACE, RANKS, TEN, UPCARDS, hand_name
from bjcalc.game.hand import BLACKJACK, DEALS, Hand, lowest_total

Shown = tuple[int, ...]
"""The dealer's cards that the player sees: none, one or two, from low to high."""
Up = int | tuple[int, ...] | None
"""The same as users meet it: an upcard's rank, two ranks, or None."""

STANDS_ON = 17
HIGHEST_TOTAL = STANDS_ON - 1 + TEN


def as_up(shown: Shown) -> Up:
    return shown[0] if len(shown) == 1 else shown or None


def as_shown(up: Up) -> Shown:
    return (up,) if isinstance(up, int) else tuple(sorted(up or ()))


def shown_name(shown: Shown) -> str:
    return hand_name(shown) or "none"


@cache
def natural_holes(shown: Shown) -> tuple[tuple[int, ...], ...]:
    """Each run of hidden cards that makes a natural with these."""
    naturals = ((ACE, TEN), (TEN, ACE))
    return tuple(cards[len(shown) :] for cards in naturals if cards[: len(shown)] == shown)


class Ending(NamedTuple):
    """How the dealer finishes."""

    total: int
    cards: int
    up: int = 0
    """The card that showed, if just one did."""

    @staticmethod
    def of(total: int, cards: int, shown: Shown) -> "Ending":
        return Ending(total, cards, shown[0] if len(shown) == 1 else 0)

    @staticmethod
    def natural_under(shown: Shown) -> "Ending":
        return Ending.of(BLACKJACK, 2, shown)

    @property
    def natural(self) -> bool:
        return self.total == BLACKJACK and self.cards == 2

    @property
    def busted(self) -> bool:
        return self.total > BLACKJACK


def outcome_name(ending: Ending) -> str:
    return "blackjack" if ending.natural else "bust" if ending.busted else str(ending.total)


class Dealer(NamedTuple):
    """The rules that the dealer follows."""

    hits_soft_17: bool
    max_cards: int | None
    shows: int
    peek: str

    @property
    def showings(self) -> tuple[Shown, ...]:
        """All that the player may see."""
        return (((),), tuple((rank,) for rank in RANKS), DEALS)[self.shows]

    def shown(self, cards: Sequence[int]) -> Shown:
        """What the player sees of the dealer's cards."""
        return tuple(sorted(cards[: self.shows]))

    @property
    def outcomes(self) -> tuple[str, ...]:
        """The names of the ways to end."""
        lowest = lowest_total(self.max_cards) if self.max_cards else STANDS_ON
        return (*map(str, range(min(lowest, STANDS_ON), BLACKJACK + 1)), "blackjack", "bust")

    def draws(self, total: int, soft: bool, cards: int = 0) -> bool:
        if self.max_cards and cards >= self.max_cards:
            return False
        return total < STANDS_ON or (total == STANDS_ON and soft and self.hits_soft_17)

    def draws_to(self, hand: Hand) -> bool:
        return self.draws(hand.total, hand.soft, hand.size)

    def peeks(self, shown: Shown) -> bool:
        """Whether there may be a natural, and it would end the round before the player acts."""
        looks = self.shows != 1 or self.peek == "PEEK" or (self.peek == "PEEKA" and ACE in shown)
        return looks and bool(natural_holes(shown))

    def may_show_natural(self, shown: Shown) -> bool:
        """Whether a natural may still turn up after the player has acted."""
        return bool(natural_holes(shown)) and not self.peeks(shown)

    def settles_natural_by_box(self, shown: Shown) -> bool:
        """Whether a natural meets only the box's first two cards, whatever is played after them."""
        return self.peeks(shown) or (self.shows == 1 and self.peek == "OBO")

    def endings(self, shown: Shown, longest: int) -> list[Ending]:
        """The ways to end without a natural. A hand of `longest` cards stands for longer ones."""
        most_cards = min(self.max_cards or longest, longest)
        ends = [
            (total, cards)
            for cards in range(2, most_cards + 1)
            for total in range(STANDS_ON, (HIGHEST_TOTAL if cards > 2 else BLACKJACK - 1) + 1)
        ]
        if self.max_cards:
            ends += [(total, most_cards) for total in range(4, STANDS_ON)]
        return [Ending.of(total, cards, shown) for total, cards in ends]


def in_print_order(dealer: Dealer) -> list[Shown]:
    """All that the dealer may show, with aces last."""
    return sorted(
        dealer.showings, key=lambda shown: sorted(map(UPCARDS.index, shown), reverse=True)
    )
