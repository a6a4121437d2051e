"""Every multiset with which the dealer can end."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from bjcalc.engine.kernel.dealer_masses import DealerHands, ShownCards
from bjcalc.engine.kernel.multisets import PIPS, UNIT, counts_of, key_of
from bjcalc.game.dealer import HIGHEST_TOTAL, Dealer, Ending, Shown, natural_holes
from bjcalc.game.hand import BLACKJACK, orders
from bjcalc.numeric import Array


class DealerFinals:
    """The dealer's final multisets, naturals apart, and how each ends.

    Hands of `longest` cards or more count as one length.
    """

    def __init__(self, dealer: Dealer, showings: tuple[Shown, ...], longest: int) -> None:
        self.columns = [
            ShownCards(shown, orders(shown), natural_holes(shown)) for shown in showings
        ]
        self.keys, self.orderings, total, cards = _play_out(dealer, self.columns)
        codes = total * (longest + 1) + np.minimum(cards, longest)
        ends, self.ending = np.unique(codes, return_inverse=True)
        self.endings = [Ending(*divmod(code, longest + 1)) for code in ends.tolist()]
        self.work = np.bincount(self.ending, np.count_nonzero(self.orderings, axis=1))
        """By ending: the kernel's entries for it."""
        self.sorted_into = lru_cache(maxsize=16)(self._sorted_into)

    def commonest(self, outcome_of: Sequence[int]) -> int:
        """The outcome that it saves most work to leave as the remainder."""
        return int(np.bincount(np.array(outcome_of, int), self.work, minlength=1).argmax())

    def _sorted_into(self, outcome_of: tuple[int, ...]) -> DealerHands:
        """The kernel's table, given each ending's outcome. The last outcome is the remainder."""
        outcome = np.array(outcome_of, int)[self.ending]
        made = max(outcome_of, default=0)
        return DealerHands(self.columns, self.keys, self.orderings, outcome, made)


dealer_finals = lru_cache(maxsize=64)(DealerFinals)


def _play_out(dealer: Dealer, columns: Sequence[ShownCards]) -> list[Array]:
    """Each final multiset's key, its orderings by column, its total and its number of cards."""
    keys = np.array([key_of(column.shown) for column in columns])
    orderings = np.diag([column.orders for column in columns])
    finished, cards = [], len(columns[0].shown)
    while len(keys):
        total, soft = _totals(counts_of(keys))
        draws_on = [
            [dealer.draws(hand_total, is_soft, cards) for hand_total in range(HIGHEST_TOTAL + 1)]
            for is_soft in (False, True)
        ]
        drawing = np.array(draws_on)[soft.astype(int), total]
        natural = (total == BLACKJACK) & (cards == 2)
        ends = ~drawing & ~natural
        finished.append((keys[ends], orderings[ends], total[ends], np.full(ends.sum(), cards)))

        keys, child = np.unique((keys[drawing, None] + UNIT).ravel(), return_inverse=True)
        parents = np.repeat(orderings[drawing], len(UNIT), axis=0)
        orderings, cards = np.zeros((len(keys), len(columns)), int), cards + 1
        np.add.at(orderings, child, parents)
    return [np.concatenate(part) for part in zip(*finished, strict=True)]


def _totals(counts: Array) -> tuple[Array, Array]:
    """Each multiset's best total, and whether it is soft."""
    hard = counts @ PIPS
    soft = (counts[:, 0] > 0) & (hard + 10 <= BLACKJACK)
    return hard + 10 * soft, soft
