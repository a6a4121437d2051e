"""Sets of removed cards, laid out for the dealer kernel. No shoe changes this layout."""

from typing import NamedTuple

import numpy as np

from bjcalc.engine.multisets import Array, Factored, runs

TOTALS = (17, 18, 19, 20, 21)
"""The totals on which the dealer stands."""
_COMMON = 24
"""High parts with more rows than this get a block of their own, so that grids stay well filled."""


class Needs(NamedTuple):
    """The part of a block that needs one of the dealer's totals."""

    rows: slice
    low_count: int
    high_count: int
    places: Array
    """Where each row lies in the grid of the block's first high parts by its first low parts."""


class Block(NamedTuple):
    """Sets whose high parts have the same number of cards."""

    lows: Array
    highs: Array
    sizes: Array
    """The cards in a set, by its low part."""
    needs: list[Needs]


class Removals:
    """One row for each distinct set among `keys`.

    A key may come with the lowest dealer total that matters to it. Lower ones are not computed.
    """

    def __init__(self, keys: Array, lowest: Array | int = TOTALS[0]) -> None:
        distinct, row = np.unique(keys.ravel(), return_inverse=True)
        needs = np.full(len(distinct), TOTALS[-1])
        np.minimum.at(needs, row, np.broadcast_to(lowest, keys.shape).ravel())
        parts = Factored(distinct)
        common = np.bincount(parts.high) > _COMMON
        block = (parts.highs.sum(1) * 2 + common)[parts.high]
        order = np.argsort((block * 32 + needs).astype(np.int16), kind="stable")
        self.keys, self.size, self._needs = distinct[order], parts.size[order], needs[order]
        self.lows, self.low = parts.lows, parts.low[order]
        self.highs, self.high = parts.highs, parts.high[order]
        counts = self.lows.astype(np.int8)[self.low] + self.highs.astype(np.int8)[self.high]
        self.counts = np.ascontiguousarray(counts.T)
        """[rank - 1, row]"""
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        self.row = place[row].reshape(keys.shape)
        """The row of each key given."""
        self.blocks = [self._block(rows) for rows in runs(block) if rows.start < rows.stop]

    def _block(self, rows: slice) -> Block:
        """Rows are in order of need, so each total takes the first rows and the first parts."""
        lows, low = _in_order_of_use(self.low[rows])
        highs, high = _in_order_of_use(self.high[rows])
        needs = []
        for count in np.searchsorted(self._needs[rows], TOTALS, side="right").tolist():
            low_count, high_count = (int(part[:count].max(initial=-1)) + 1 for part in (low, high))
            places = high[:count] * low_count + low[:count]
            needs.append(
                Needs(slice(rows.start, rows.start + count), low_count, high_count, places)
            )
        return Block(lows, highs, self.lows[lows].sum(1) + self.highs[highs[0]].sum(), needs)


def _in_order_of_use(parts: Array) -> tuple[Array, Array]:
    """The distinct parts in order of first use, and each entry's place among them."""
    first = np.full(parts.max() + 1, len(parts))
    np.minimum.at(first, parts, np.arange(len(parts)))
    order = np.argsort(first)
    return order[: (first < len(parts)).sum()], np.argsort(order)[parts]
