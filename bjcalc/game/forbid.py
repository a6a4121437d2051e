"""Moves that a table forbids, though its other rules allow them."""

from collections.abc import Iterable
from typing import NamedTuple

from bjcalc.game.cards import ACE, RANKS
from bjcalc.game.dealer import Shown
from bjcalc.game.hand import Hand
from bjcalc.game.pays import Pay, Paytable


class Forbid(NamedTuple):
    """The action is not on offer where every condition that is not None holds."""

    action: str
    when: Pay
    """The conditions that it shares with a row of `pays`."""
    soft: bool | None = None
    split_of: int | None = None

    def fits_hand(self, hand: Hand) -> bool:
        own_hold = self.soft in (None, hand.soft) and self.split_of in (None, hand.split_from)
        return own_hold and self.when.fits_hand(hand)

    def fits(self, hand: Hand, shown: Shown) -> bool:
        return (not self.when.dealer_up or shown == (self.when.dealer_up,)) and self.fits_hand(hand)


class Forbidden:
    """A game's rows of `forbid`, and what they can tell apart."""

    def __init__(self, rows: Iterable[Forbid]) -> None:
        self.rows = tuple(rows)
        conditions = Paytable(row.when for row in self.rows)
        self.longest, self.ranks_count = conditions.longest, conditions.ranks_count
        self.showings = {(row.when.dealer_up,) for row in self.rows if row.when.dealer_up}
        named = {0, ACE, *(row.split_of for row in self.rows)}
        alike = [rank for rank in RANKS if rank not in named]
        self.stand_in_pairs = [rank if rank in named else alike[0] for rank in (0, *RANKS)]
        """By the card that a hand was split from. One serves for all that no rule singles out."""

    def actions(self, hand: Hand, shown: Shown) -> set[str]:
        return {row.action for row in self.rows if row.fits(hand, shown)}
