"""The orders in which engines take a round's cards from the shoe."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from bjcalc.check.logs.logged_player import Drawn
from bjcalc.errors import InputError, quote

T = TypeVar("T")
DEAL_ORDERS = ("PDPD", "PPDD", "DPDP", "DDPP", "PDP", "PPD", "DPP")
"""P is the player, and D the dealer. Where one D is missing, the hole card follows the player's."""


class Order(NamedTuple):
    deal: str = DEAL_ORDERS[0]
    splits_together: bool = False
    """Whether both split hands get their second card at once."""

    @staticmethod
    def read(text: str, *, splits_together: bool) -> "Order":
        deal = re.sub(r"LAYER|EALER|\W", "", text.upper())
        if deal not in DEAL_ORDERS:
            raise InputError(
                f"the order of the deal is one of {', '.join(DEAL_ORDERS)}, not {quote(text)}"
            )
        return Order(deal, splits_together)

    def shoe(self, player: Sequence[T], dealer: Sequence[T], draws: Sequence[Drawn]) -> list[T]:
        """A round's cards as they leave the shoe. In Switch, the other hand follows the deal."""
        sides = {"P": iter(player), "D": iter(dealer)}
        cards = [next(sides[side]) for side in self.deal]
        dealt_to_other_hand = len(player) - len(draws) - 2
        cards += [next(sides["P"]) for _ in range(dealt_to_other_hand)]
        drawn = list(sides["P"])
        indices = _together(draws) if self.splits_together else range(len(drawn))
        return [*cards, *(drawn[index] for index in indices), *sides["D"]]


ORDERS = [Order(deal, together) for together in (False, True) for deal in DEAL_ORDERS]


def _together(draws: Sequence[Drawn]) -> Iterator[int]:
    """The indices of the draws in shoe order, if both split hands get a second card at once.

    Each split keeps the next slot for the hand that waits, and that hand's second card fills it.
    """
    slots: list[list[int]] = []
    kept_slots: list[list[int]] = []
    for index, (_, turn, split) in enumerate(draws):
        if split:
            kept_slots.append([])
            slots += [[index], kept_slots[-1]]
        elif turn.hand.size == 2:
            kept_slots.pop().append(index)
        else:
            slots.append([index])
    return (index for slot in slots for index in slot)
