"""Sets of removed cards, laid out for the dealer kernel. No shoe changes this layout."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from bjcalc.engine.kernel.multisets import LOW_RANKS, Factored, distinct, runs
from bjcalc.numeric import Array

_COMMON = 24
"""High parts with more rows than this get a block of their own, so that grids stay well filled."""


class OutcomeGrid(NamedTuple):
    """The rows of a block that need one outcome, among its first high parts by its first lows."""

    rows: slice
    low_count: int
    high_count: int
    cells: Array
    """Where each row lies in the grid."""


class RowBlock(NamedTuple):
    """Sets whose high parts have the same number of cards."""

    rows: slice
    lows: Array
    highs: Array
    """Its parts, among all the removals' parts."""
    low: Array
    high: Array
    """By row: its parts among those."""
    sizes: Array
    """The cards in a set, by its low part."""
    grids: list[OutcomeGrid]
    """By outcome, as far as any row needs."""


class Layout(NamedTuple):
    """All the blocks in a few flat tables."""

    lows: Array
    """[low part, low rank and then the number of all cards], block after block."""
    highs: Array
    first_low: Array
    first_high: Array
    """By block, with one more for the end."""
    low: Array
    high: Array
    """By row: its parts' places in its block."""
    spans: Array
    """[block, plane of the kernel]: the rows' start and stop, and the lows and highs they use."""


class Removals:
    """One row for each distinct set among `keys`.

    Each key comes with how many of the dealer's first outcomes it `needs`. No more are computed.
    """

    def __init__(self, keys: Array, needs: Array | int) -> None:
        sets, row = distinct(keys), np.arange(keys.size)
        if not np.array_equal(sets, keys.ravel()):
            row = np.searchsorted(sets, keys.ravel())
        most_needed = np.zeros(len(sets), np.int8)
        np.maximum.at(most_needed, row, np.broadcast_to(np.int8(needs), keys.shape).ravel())
        parts = Factored(sets)
        common = np.bincount(parts.high) > _COMMON
        block = (parts.highs.sum(1) * 2 + common)[parts.high]
        order = np.lexsort((-most_needed, block.astype(np.int16)))
        self.keys, self.size, self._needs = sets[order], parts.size[order], most_needed[order]
        self.lows, self.low = parts.lows, parts.low[order]
        self.highs, self.high = parts.highs, parts.high[order]
        counts = self.lows.astype(np.int8)[self.low] + self.highs.astype(np.int8)[self.high]
        self.counts = np.ascontiguousarray(counts.T)
        """[rank - 1, row]"""
        row_of_set = np.empty(len(order), np.uint32)
        row_of_set[order] = np.arange(len(order))
        self.row = row_of_set[row].reshape(keys.shape)
        """The row of each key given."""
        self.blocks = [self._block(rows) for rows in runs(block) if rows.start < rows.stop]

    @cached_property
    def layout(self) -> Layout:
        lows, highs = [], []
        spans = np.zeros((len(self.blocks), 2 + max(len(b.grids) for b in self.blocks), 4), int)
        for block_spans, block in zip(spans, self.blocks, strict=True):
            lows.append(np.column_stack([self.lows[block.lows, :LOW_RANKS], block.sizes]))
            highs.append(self.highs[block.highs, LOW_RANKS:])
            block_spans[:2] = block.rows.start, block.rows.stop, len(block.lows), len(block.highs)
            for span, (rows, low_count, high_count, _) in zip(
                block_spans[2:], block.grids, strict=False
            ):
                span[:] = rows.start, rows.stop, low_count, high_count
        firsts = (np.cumsum([0, *map(len, parts)]) for parts in (lows, highs))
        tables = (
            *map(np.concatenate, (lows, highs)),
            *firsts,
            np.concatenate([block.low for block in self.blocks]),
            np.concatenate([block.high for block in self.blocks]),
            spans,
        )
        return Layout(*(table.astype(np.uint32) for table in tables))

    def _block(self, rows: slice) -> RowBlock:
        """The neediest rows come first, so each outcome takes the first rows and first parts."""
        lows, low = _in_order_of_use(self.low[rows])
        highs, high = _in_order_of_use(self.high[rows])
        needs, grids = self._needs[rows], list[OutcomeGrid]()
        for outcome in range(needs[0]):
            count = np.count_nonzero(needs > outcome)
            if grids and grids[-1].rows.stop == rows.start + count:
                grids.append(grids[-1])
                continue
            low_count, high_count = int(low[:count].max()) + 1, int(high[:count].max()) + 1
            cells = high[:count] * low_count + low[:count]
            grids.append(
                OutcomeGrid(slice(rows.start, rows.start + count), low_count, high_count, cells)
            )
        sizes = self.lows[lows].sum(1) + self.highs[highs[0]].sum()
        return RowBlock(rows, lows, highs, low, high, sizes, grids)


def _in_order_of_use(parts: Array) -> tuple[Array, Array]:
    """The distinct parts in order of first use, and which of them each entry is."""
    first_use = np.full(parts.max() + 1, len(parts))
    np.minimum.at(first_use, parts, np.arange(len(parts)))
    used = np.flatnonzero(first_use < len(parts))
    in_order = used[np.argsort(first_use[used])]
    number = np.empty(len(first_use), int)
    number[in_order] = np.arange(len(in_order))
    return in_order, number[parts]
