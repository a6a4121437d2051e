"""The orders in which engines take a round's cards from the shoe."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from bjcalc.check.logs.replay import Drawn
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
        cards += [next(sides["P"]) for _ in range(len(player) - len(draws) - 2)]
        drawn = list(sides["P"])
        places = _together(draws) if self.splits_together else range(len(drawn))
        return [*cards, *(drawn[place] for place in places), *sides["D"]]


ORDERS = [Order(deal, together) for together in (False, True) for deal in DEAL_ORDERS]


def _together(draws: Sequence[Drawn]) -> Iterator[int]:
    """Each split sets a card aside for the hand that waits."""
    places: list[list[int]] = []
    waiting: list[list[int]] = []
    for place, (_, hand, split) in enumerate(draws):
        if split:
            waiting.append([])
            places += [[place], waiting[-1]]
        elif hand.size == 2:
            waiting.pop().append(place)
        else:
            places.append([place])
    return (place for own in places for place in own)
