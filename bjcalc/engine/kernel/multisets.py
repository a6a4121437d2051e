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
