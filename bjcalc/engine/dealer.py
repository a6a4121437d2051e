"""The dealer kernel: how the dealer ends, for many sets of removed cards at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjcalc.engine.multisets import LOW_RANKS, UNIT, Array, Factored, counts_of, runs, totals_of
from bjcalc.engine.removals import TOTALS, Removals
from bjcalc.engine.weights import Weights
from bjcalc.game.hand import natural_hole
from bjcalc.game.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.progress import track

OUTCOMES = (*map(str, TOTALS), "blackjack", "bust")
NATURAL, BUST = OUTCOMES.index("blackjack"), OUTCOMES.index("bust")


class DealerHands:
    """The multisets with which the dealer makes 17 to 21, naturals apart.

    There is one entry for each multiset and upcard that it can start with, in order of total
    and then of upcard.
    """

    def __init__(self, keys: Array, orderings: Array, totals: Array) -> None:
        hand, up = np.nonzero(orderings)
        order = np.lexsort((up, totals[hand]))
        hand, up = hand[order], up[order]
        self.keys, self.orderings = keys[hand], orderings[hand, up]
        self.parts = Factored(self.keys)
        shapes, shape = np.unique(self.parts.low * 16 + self.parts.size, return_inverse=True)
        self.shape_low, self.shape_size = np.divmod(shapes, 16)
        """An entry's shape is its low part and its size."""
        self.by_total = []
        """The entries of each total, and for each upcard its run of those and their shapes."""
        for entries in runs(totals[hand] - TOTALS[0], len(TOTALS)):
            groups = [(run, shape[entries][run]) for run in runs(up[entries], orderings.shape[1])]
            self.by_total.append((entries, groups))


@lru_cache(maxsize=64)
def dealer_hands(soft17: str, ups: tuple[int, ...], within: Shoe | None = None) -> DealerHands:
    """The dealer's hands for any shoe, or just those that the shoe `within` can deal."""
    rules = Rules().amend(soft17=soft17)
    draws = np.array([[rules.dealer_draws(t, soft) for soft in (False, True)] for t in range(27)])
    keys, orderings = UNIT[np.array(ups) - 1], np.eye(len(ups), dtype=np.int64)
    finished = []
    while len(keys):
        keys, child = np.unique((keys[:, None] + UNIT).ravel(), return_inverse=True)
        parents, orderings = np.repeat(orderings, 10, axis=0), np.zeros((len(keys), len(ups)), int)
        np.add.at(orderings, child, parents)
        counts = counts_of(keys)
        total, soft = totals_of(counts)
        drawing = draws[total, soft.astype(int)]
        made = ~drawing & (total <= 21) & ~((total == 21) & (counts.sum(1) == 2))
        if within and not within.infinite:
            made &= (counts <= within.counts).all(1)
        finished.append((keys[made], orderings[made], total[made]))
        keys, orderings = keys[drawing], orderings[drawing]
    return DealerHands(*map(np.concatenate, zip(*finished, strict=True)))


class DealerMasses(NamedTuple):
    """Masses by [row of the removals, upcard]: those cards come out, and then the upcard."""

    dealt: Array
    live: Array
    """The part of `dealt` in which the dealer has no natural."""
    at_least: Array
    """[total - 17, row, upcard]: the part in which the dealer makes from that total to 21."""

    def outcomes(self) -> Array:
        """[row, upcard, outcome]. Bust is the remainder, which rounding may take below zero."""
        made = self.at_least[:-1] - self.at_least[1:]
        outcomes = np.stack([*made, self.dealt - self.live, self.live - self.at_least[0]], axis=-1)
        return np.maximum(outcomes, 0)  # type: ignore[no-any-return]


def dealer_masses(
    weights: Weights, rules: Rules, removals: Removals, ups: tuple[int, ...]
) -> DealerMasses:
    # Long integers are slow enough that it pays to leave out the hands of weight zero.
    hands = dealer_hands(rules.soft17, ups, weights.shoe if weights.exact else None)
    made = _made_totals(weights, hands, removals, len(ups))
    for outcome in reversed(range(len(TOTALS) - 1)):
        made[outcome] += made[outcome + 1]
    return DealerMasses(*_dealt_masses(weights, removals, ups), made)


def _dealt_masses(
    weights: Weights, removals: Removals, ups: tuple[int, ...]
) -> tuple[Array, Array]:
    """`dealt` and `live`. Both come from integer counts, so what is impossible is exactly 0."""
    shoe, size, left = weights.shoe, removals.size, weights.left(removals.counts)
    own = (
        weights.orders(removals.lows)[removals.low] * weights.orders(removals.highs)[removals.high]
    )
    dealt = left.take(np.array(ups) - 1, 0).T * (own * weights.scale[size + 1])[:, None]
    dealt = np.ascontiguousarray(dealt)
    live = dealt.copy()
    for column, up in enumerate(ups):
        if hole := natural_hole(up):
            safe = (shoe.size if shoe.infinite else shoe.size - size - 1) - left[hole - 1]
            live[:, column] = own * left[up - 1] * safe * weights.scale[size + 2]
    return dealt, live


def _made_totals(weights: Weights, dealer: DealerHands, removals: Removals, ups: int) -> Array:
    """made[total, row, up] = sum over the dealer's hands of orderings x weight(row + hand).

    The weight is a factor for the low ranks, times one for the high ranks, times a scale that
    depends on the number of cards. In a block, where all high parts have one size, the scale can
    join the low factor. The sum over hands is then one matrix product, of high parts by low parts.
    """
    lows = _joint_orders(weights, dealer.parts.lows, removals.lows, range(LOW_RANKS))
    highs = _joint_orders(weights, dealer.parts.highs, removals.highs, range(LOW_RANKS, 10))
    orderings = dealer.orderings.astype(weights.dtype)[:, None]
    made = np.zeros((len(TOTALS) + 1, len(removals.keys), ups), weights.dtype)
    for block in track(removals.blocks, "Dealer's hands"):
        low = lows.take(block.lows, 1).take(dealer.shape_low, 0)  # [dealer's shape, low part]
        low *= weights.scale[np.arange(16)[:, None] + block.sizes].take(dealer.shape_size, 0)
        high = highs.take(block.highs, 1)  # [dealer's high part, high part]
        for outcome, (rows, low_count, high_count, places) in enumerate(block.needs):
            entries, groups = dealer.by_total[outcome]
            weighted = high[dealer.parts.high[entries], :high_count]
            weighted *= orderings[entries]
            grids = np.empty((ups, high_count, low_count), weights.dtype)
            for grid, (hands, shapes) in zip(grids, groups, strict=True):
                np.matmul(weighted[hands].T, low[shapes, :low_count], out=grid)
            made[outcome, rows] = grids.reshape(ups, -1).take(places, 1).T
    return made


def _joint_orders(weights: Weights, rows: Array, columns: Array, ranks: range) -> Array:
    """[row, column]: the ways to draw the cards of these ranks in both multisets."""
    orders = np.ones((len(rows), len(columns)), weights.dtype)
    for rank in ranks:
        held = np.arange(rows[:, rank].max(initial=0) + 1)[:, None]
        orders *= weights.draws[rank][held + columns[:, rank]].take(rows[:, rank], 0)
    return orders
