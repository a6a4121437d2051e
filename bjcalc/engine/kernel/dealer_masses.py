"""The dealer kernel: how the dealer ends, for many sets of removed cards at once."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from bjcalc.blas import one_thread
from bjcalc.engine.fast import loading as fast
from bjcalc.engine.kernel import two_stages
from bjcalc.engine.kernel.multisets import LOW_RANKS, MOST_CARDS, Factored, counts_of, key_of, runs
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.kernel.two_stages import DealerTerms, joint
from bjcalc.engine.kernel.weights import Weights
from bjcalc.game.cards import RANKS
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array
from bjcalc.progress import track

DEALT, LIVE, MADE = range(3)
"""The planes of the kernel's result, each by [row of the removals, column]:

DEALT     the weight of the row's cards and then the column's
LIVE      the part of that in which the dealer has no natural
MADE + n  the part in which the dealer has outcome n

The last outcome has no plane. It is the remainder of LIVE.
"""
_FEW_HIGHS = 12
"""Up to this many high parts, fetching the low factors costs more than multiplying them."""


class ShownCards(NamedTuple):
    shown: tuple[int, ...]
    orders: int
    """In how many orders those cards can come."""
    natural_holes: tuple[tuple[int, ...], ...]


class OutcomeHands:
    """The entries of `DealerHands` that have one outcome."""

    def __init__(self, entries: slice, shape: Array, column: Array, columns: int) -> None:
        self.entries, self.shape, self._column = entries, shape, column
        self.by_column = runs(column, columns)

    @cached_property
    def distinct_shapes(self) -> tuple[Array, Array]:
        """Those shapes, and each entry's cell in a table of them by column."""
        shapes, which = np.unique(self.shape, return_inverse=True)
        return shapes, which * len(self.by_column) + self._column


class DealerHands:
    """The multisets with which the dealer ends, but for naturals and the remainder.

    There is one entry for each multiset and column that it can start from, in order of outcome
    and then of column.
    """

    def __init__(
        self,
        columns: Sequence[ShownCards],
        keys: Array,
        orderings: Array,
        outcome: Array,
        made: int,
    ) -> None:
        """`orderings` is [multiset, column]. Outcomes below `made` get a plane."""
        self.columns, self._given = columns, (keys, orderings, outcome, made)
        hand, column = np.nonzero(orderings * (outcome < made)[:, None])
        order = np.lexsort((column, outcome[hand]))
        hand, column = hand[order], column[order]
        self.keys, self.orderings = keys[hand], orderings[hand, column]
        self._group = outcome[hand] * len(columns) + column
        self.parts = Factored(self.keys)
        shape_codes = self.parts.size * len(self.parts.lows) + self.parts.low
        shapes, shape = np.unique(shape_codes, return_inverse=True)
        self.shape_size, self.shape_low = np.divmod(shapes, max(len(self.parts.lows), 1))
        """An entry's shape is its low part and its size."""
        self.by_outcome = [
            OutcomeHands(entries, shape[entries], column[entries], len(columns))
            for entries in runs(outcome[hand], made)
        ]
        self.in_columns = lru_cache(maxsize=None)(self._in_columns)
        self.within = lru_cache(maxsize=4)(self._within)

    @cached_property
    def terms(self) -> DealerTerms:
        """The same hands, after those that give the planes DEALT and LIVE."""
        starts, count = [], len(self.columns)
        for column, (shown, orders, holes) in enumerate(self.columns):
            hidden = product(RANKS, repeat=len(holes[0]) if holes else 0)
            starts.append((key_of(shown), orders, DEALT * count + column))
            starts += [
                (key_of(shown + h), orders, LIVE * count + column) for h in hidden if h not in holes
            ]
        made = np.array([self.keys, self.orderings, MADE * count + self._group], np.int64)
        keys, orderings, group = np.hstack([np.array(starts).T, made])
        return DealerTerms.of(keys, orderings, group, (MADE + len(self.by_outcome)) * count)

    def _in_columns(self, kept: tuple[int, ...]) -> "DealerHands":
        keys, orderings, outcome, made = self._given
        columns = [self.columns[column] for column in kept]
        return DealerHands(columns, keys, orderings[:, kept], outcome, made)

    def _within(self, shoe: Shoe) -> "DealerHands":
        """Just the hands that this shoe can deal."""
        keys, orderings, outcome, made = self._given
        most = np.array(shoe.counts) * (MOST_CARDS if shoe.infinite else 1)
        fit = (counts_of(keys) <= most).all(1)
        return DealerHands(self.columns, keys[fit], orderings[fit], outcome[fit], made)


def dealer_masses(weights: Weights, dealer: DealerHands, removals: Removals) -> Array:
    """[plane, row, column]"""
    shape = (MADE + len(dealer.by_outcome), len(removals.keys), len(dealer.columns))
    planes = np.zeros(shape, weights.dtype)
    fast.foresee(pairs=len(removals.keys) * len(dealer.keys))
    if weights.exact:  # where it pays to leave out the hands of weight zero
        two_stages.fill_planes(planes, weights, dealer.within(weights.shoe).terms, removals.layout)
    elif fast.is_on():
        from bjcalc.engine.fast.kernel_loops import fill_planes

        fill_planes(planes, *weights.factors, dealer.terms, removals.layout)
    else:
        _fill_dealt(planes, weights, dealer.columns, removals)
        _fill_made(planes[MADE:], weights, dealer, removals)
    return planes


def outcome_masses(planes: Array) -> Array:
    """[row, column, outcome], with the remainder and then the natural as the last two."""
    remainder = planes[LIVE] - planes[MADE:].sum(0)
    outcomes = np.stack([*planes[MADE:], remainder, planes[DEALT] - planes[LIVE]], axis=-1)
    rounded_up: Array = np.maximum(outcomes, 0)
    return rounded_up


def _fill_dealt(
    planes: Array, weights: Weights, columns: Sequence[ShownCards], removals: Removals
) -> None:
    """Both planes come from integer counts, so what is impossible is exactly 0."""
    shoe, size, left = weights.shoe, removals.size, weights.left(removals.counts)
    step = 0 if shoe.infinite else 1

    def ways(cards: tuple[int, ...]) -> Array | int:
        """To draw these cards next, in this order."""
        product: Array | int = 1
        for drawn, rank in enumerate(cards):
            product = product * (left[rank - 1] - step * cards[:drawn].count(rank))
        return product

    lows, highs = weights.orders(removals.lows), weights.orders(removals.highs)
    row_cards = lows[removals.low] * highs[removals.high]
    weight_with = [row_cards * weights.scale[size + more] for more in range(3)]
    for column, (shown, orders, _) in enumerate(columns):
        planes[DEALT, :, column] = orders * ways(shown) * weight_with[len(shown)]
    planes[LIVE] = planes[DEALT]
    for column, (shown, orders, holes) in enumerate(columns):
        if holes:
            any_hole = ways(shown)
            for drawn in range(len(shown), 2):
                any_hole = any_hole * (shoe.size - step * (size + drawn))
            no_natural = any_hole - sum(ways(shown + hole) for hole in holes)
            planes[LIVE, :, column] = orders * no_natural * weight_with[2]


@one_thread()
def _fill_made(made: Array, weights: Weights, dealer: DealerHands, removals: Removals) -> None:
    """made[outcome, row, column] = sum over the dealer's hands of orderings x weight(row + hand).

    The weight is a factor for the low ranks, times one for the high ranks, times a scale that
    depends on the number of cards. In a block, where all high parts have one size, the scale can
    join the low factor. The sum over hands is then one matrix product, of high parts by low parts.
    That has four times the multiplications of `two_stages`, but BLAS does them sooner.
    """
    low_ranks, high_ranks = slice(LOW_RANKS), slice(LOW_RANKS, None)
    lows = joint(
        weights.draws[low_ranks], dealer.parts.lows[:, low_ranks], removals.lows[:, low_ranks]
    )
    highs = joint(
        weights.draws[high_ranks], dealer.parts.highs[:, high_ranks], removals.highs[:, high_ranks]
    )
    orderings = dealer.orderings.astype(weights.dtype)[:, None]
    dealer_sizes = np.arange(MOST_CARDS + 1)[:, None]
    for block in track(removals.blocks, "Dealer's hands"):
        low = lows.take(block.lows, 1).take(dealer.shape_low, 0)  # [dealer's shape, low part]
        low *= weights.scale[dealer_sizes + block.sizes].take(dealer.shape_size, 0)
        high = highs.take(block.highs, 1)  # [dealer's high part, high part]
        for plane, grid, hands in zip(made, block.grids, dealer.by_outcome, strict=False):
            weighted = high[:, : grid.high_count].take(dealer.parts.high[hands.entries], 0)
            weighted *= orderings[hands.entries]
            at_once = grid.high_count <= _FEW_HIGHS and len(hands.by_column) > 1
            product = _all_columns_at_once if at_once else _column_by_column
            by_column = product(weighted, np.ascontiguousarray(low[:, : grid.low_count]), hands)
            plane[grid.rows] = by_column.reshape(len(hands.by_column), -1).take(grid.cells, 1).T


def _column_by_column(weighted: Array, low: Array, hands: OutcomeHands) -> Array:
    """[column, high part, low part], from [hand, high part] and [shape, low part]."""
    grids = np.empty((len(hands.by_column), weighted.shape[1], low.shape[1]))
    for grid, run in zip(grids, hands.by_column, strict=True):
        np.dot(weighted[run].T, low.take(hands.shape[run], 0), out=grid)
    return grids


def _all_columns_at_once(weighted: Array, low: Array, hands: OutcomeHands) -> Array:
    """The same in one product. It has twice the multiplications, but fetches each shape once."""
    shapes, cell = hands.distinct_shapes
    columns, highs = len(hands.by_column), weighted.shape[1]
    cells = cell[:, None] * highs + np.arange(highs)
    by_shape = np.bincount(cells.ravel(), weighted.ravel(), len(shapes) * columns * highs)
    grids: Array = by_shape.reshape(len(shapes), columns * highs).T @ low.take(shapes, 0)
    return grids
