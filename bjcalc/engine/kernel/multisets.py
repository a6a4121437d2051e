"""Multisets of cards, packed into integers so that adding keys joins the cards."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from bjcalc.numeric import Array

BITS = 6
"""A rank's count takes this many bits of a key: two whole hands of aces fit."""
PIPS = np.arange(1, 11)
UNIT = 1 << (BITS * np.arange(10, dtype=np.int64))
"""The key of one card, by rank - 1."""

MOST_CARDS = 13
"""The dealer's longest hand: seven aces, a five, four aces and one more."""
LOW_RANKS = 3
"""Ace to three are the low ranks. Thousands of multisets share a few hundred low and high parts."""


def key_of(cards: Iterable[int]) -> int:
    return sum(1 << (BITS * (card - 1)) for card in cards)


def counts_of(keys: Array) -> Array:
    """The cards of each rank, on a new last axis."""
    counts: Array = (keys[..., None] >> (BITS * np.arange(10))) & ((1 << BITS) - 1)
    return counts


def count_of(keys: Array, rank: int) -> Array:
    return (keys >> (BITS * (rank - 1))) & ((1 << BITS) - 1)


def cards_of(keys: Array) -> list[tuple[int, ...]]:
    counts = counts_of(keys)
    cards = iter(np.repeat(np.tile(PIPS, len(keys)), counts.ravel()).tolist())
    return [tuple(islice(cards, size)) for size in counts.sum(1).tolist()]


def distinct(keys: Array) -> Array:
    """The keys in order, each once. Several times quicker than `np.unique`, which hashes."""
    keys = np.sort(keys, axis=None)
    return np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])


def runs(labels: Array, count: int = 0) -> list[slice]:
    """Where 0, 1, 2, ... lie in sorted labels."""
    ends = np.cumsum([0, *np.bincount(labels, minlength=count)]).tolist()
    return list(map(slice, ends, ends[1:]))


class Factored:
    """A list of multisets, each as one of a few low parts plus one of a few high parts."""

    def __init__(self, keys: Array) -> None:
        low = keys & (UNIT[LOW_RANKS] - 1)
        lows, self.low = np.unique(low, return_inverse=True)
        highs, self.high = np.unique(keys - low, return_inverse=True)
        self.lows, self.highs = counts_of(lows), counts_of(highs)
        self.size = self.lows.sum(1)[self.low] + self.highs.sum(1)[self.high]


class Unions:
    """Gives a cell to each union of a multiset from one list with a multiset from another.

    Equal unions get the same cell, in a grid of high parts by low parts. So millions of unions can
    be counted or summed without sorting them.
    """

    def __init__(self, first: Factored, second: Factored) -> None:
        self._first, self._second = first, second
        self._lows, self._low = _sums_of_parts(first.lows, second.lows)
        self._highs, high = _sums_of_parts(first.highs, second.highs)
        self._row_start = high * len(self._lows)
        self.size = len(self._lows) * len(self._highs)

    def cells(self, firsts: Array | slice, seconds: Array | slice) -> Array:
        """[entry of the first list, entry of the second]"""
        first, second = self._first, self._second
        cells: Array = self._low[first.low[firsts]].take(second.low[seconds], 1)
        cells += self._row_start[first.high[firsts]].take(second.high[seconds], 1)
        return cells

    def keys(self, cells: Array) -> Array:
        """Cells in order give keys in order."""
        high, low = np.divmod(cells, len(self._lows))
        keys: Array = self._highs[high] + self._lows[low]
        return keys


def _sums_of_parts(first: Array, second: Array) -> tuple[Array, Array]:
    """The keys of all sums of two parts, and which of them each is, by [first, second]."""
    keys, which = np.unique(np.add.outer(first @ UNIT, second @ UNIT), return_inverse=True)
    return keys, which.reshape(len(first), len(second))
