"""The ways in which honest engines differ: how they deal, and whether they offer insurance."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bjcalc.check.logs.logged_player import Drawn
from bjcalc.errors import InputError, quote

T = TypeVar("T")
_USUAL_ORDERS = ("PDPD", "PPDD", "DPDP", "DDPP", "PDP", "PPD", "DPP")
_RARE_ORDERS = ("PHPD", "PPHD", "HPDP", "HDPP", "PDPK", "PPDK", "DPPK")
ONE_HAND_ORDERS = (*_USUAL_ORDERS, *_RARE_ORDERS)
SWITCH_ORDERS = (
    *ONE_HAND_ORDERS,
    *(order.replace("P", "PO") for order in ONE_HAND_ORDERS),
    *(order.replace("PP", "PPOO") for order in ONE_HAND_ORDERS if "PP" in order),
)


@dataclass(frozen=True, kw_only=True)
class Manner:
    """How an engine deals.

    Attributes:
        order: Who gets the first cards, in letters such as `PDPD`. docs/engines.md lists the
            letters.
        splits_together: Whether both split hands get their second card at once.
        waiting_hand_first: Whether the split hand that is played later then gets its card first.
        resplits_last: Whether the new hand of a resplit is played last, and not next.
        insurance: Whether insurance is offered.
    """

    order: str = "PDPD"
    splits_together: bool = False
    waiting_hand_first: bool = False
    resplits_last: bool = False
    insurance: bool = True


def read_order(text: str) -> str:
    order = re.sub(r"LAYER|EALER|\W", "", text.upper())
    if order not in SWITCH_ORDERS:
        raise InputError(
            f"the order of the deal is one of {', '.join(ONE_HAND_ORDERS)}, not {quote(text)}"
        )
    return order


def manners(orders: Sequence[str]) -> list[Manner]:
    """Every manner of dealing with one of these orders, the commonest first."""
    return [
        Manner(
            order=order,
            splits_together=together,
            waiting_hand_first=waiting_first,
            resplits_last=last,
        )
        for last in (False, True)
        for together, waiting_first in ((False, False), (True, False), (True, True))
        for order in orders
    ]


def deals_hole_last(manner: Manner) -> bool:
    """Whether the player acts before the dealer has a hole card, whatever the upcard."""
    return len(re.findall("[DHK]", manner.order)) == 1


def in_shoe_order(
    manner: Manner, player: Sequence[T], dealer: Sequence[T], draws: Sequence[Drawn], *, peeks: bool
) -> list[T]:
    """A round's cards as they leave the shoe, from the cards as a log lists them."""
    first_draw = len(player) - len(draws)
    if manner.resplits_last and first_draw == 2:  # Switch has no suits or faces to keep apart
        player = _with_pair_cards_queued(player, draws)
    order = manner.order.replace("K", "D" if peeks else "")
    hole_first = 1 if "H" in order else 0
    sides = {
        "P": iter(player[:2]),
        "O": iter(player[2:first_draw]),
        "H": iter(dealer[1 : 1 + hole_first]),
        "D": iter([dealer[0], *dealer[1 + hole_first :]]),
    }
    dealt = [card for side in order if (card := next(sides[side], None)) is not None]
    drawn = player[first_draw:]
    if manner.splits_together:
        drawn = [drawn[index] for index in _together(draws, manner)]
    return [*dealt, *sides["O"], *drawn, *sides["D"]]


def _together(draws: Sequence[Drawn], manner: Manner) -> Iterator[int]:
    """The indices of the draws in shoe order, if both split hands get a second card at once.

    Each split keeps the next slot for the hand that waits, and that hand's second card fills it.
    """
    slots: list[list[int]] = []
    kept_slots: list[list[int]] = []
    for index, (_, turn, split) in enumerate(draws):
        if split:
            kept_slots.append([])
            both = [[index], kept_slots[-1]]
            slots += reversed(both) if manner.waiting_hand_first else both
        elif turn.hand.size == 2:
            kept_slots.pop(0 if manner.resplits_last else -1).append(index)
        else:
            slots.append([index])
    return (index for slot in slots for index in slot)


def _with_pair_cards_queued(player: Sequence[T], draws: Sequence[Drawn]) -> list[T]:
    """Exchange the pair cards that are set aside, so that every hand keeps its suit and face.

    In a log, the card that was set aside last starts the next hand. Here the first one does.
    """
    cards, stack, queue = list(player), list[int](), list[int]()
    for position, (_, turn, split) in enumerate(draws, 2):
        if split:
            stack.append(position - 1)
            queue.append(position - 1)
        elif turn.hand.size == 2:
            cards[queue.pop(0)] = player[stack.pop()]
    return cards
