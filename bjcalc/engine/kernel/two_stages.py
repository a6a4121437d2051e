"""The dealer kernel's sums with the fewest multiplications, for where each one counts.

    plane[row, column] = sum over the dealer's hands of orderings x low factor x high factor

First, the hands that share a plane, a column and a high part are summed to one *term*, once for
each low part of a block's rows. Then each row sums its terms, times their high factors.
"""

from typing import NamedTuple

import numpy as np

from bjcalc.engine.kernel.multisets import LOW_RANKS, Factored
from bjcalc.engine.kernel.removals import Layout
from bjcalc.engine.kernel.weights import Weights
from bjcalc.numeric import Array
from bjcalc.progress import track


class DealerTerms(NamedTuple):
    """The dealer's hands, in order of plane, column and high part."""

    shapes: Array
    """[shape, low rank and then the number of all cards]"""
    highs: Array
    """[high part, high rank]"""
    shape: Array
    orderings: Array
    """By hand."""
    first_hand: Array
    high: Array
    """By term. The first has one more entry, for the end."""
    first_term: Array
    """By plane and column, flattened, with one more for the end."""

    @staticmethod
    def of(keys: Array, orderings: Array, group: Array, groups: int) -> "DealerTerms":
        """`group` is each hand's plane and column, flattened."""
        parts = Factored(keys)
        order = np.lexsort((parts.high, group))
        sized = np.column_stack([parts.lows[parts.low, :LOW_RANKS], parts.size])
        shapes, shape = np.unique(sized[order], axis=0, return_inverse=True)
        high, group = parts.high[order], group[order]
        firsts = np.flatnonzero(np.diff(group * len(parts.highs) + high, prepend=-1))
        first_term = np.searchsorted(group[firsts], np.arange(groups + 1))
        tables = (shapes, parts.highs[:, LOW_RANKS:], shape, orderings[order])
        tables += (np.append(firsts, len(keys)), high[firsts], first_term)  # type: ignore[assignment]
        return DealerTerms(*(np.ascontiguousarray(table, np.uint32) for table in tables))


def fill_planes(planes: Array, weights: Weights, terms: DealerTerms, rows: Layout) -> None:
    columns = planes.shape[-1]
    low_factors, high_factors = weights.factors
    for block in track(range(len(rows.spans)), "Dealer's hands"):
        lows, highs = (
            slice(*ends[block : block + 2]) for ends in (rows.first_low, rows.first_high)
        )
        low = joint(low_factors, terms.shapes, rows.lows[lows])
        high = joint(high_factors, terms.highs, rows.highs[highs])
        for plane, (start, stop, low_count, _) in enumerate(rows.spans[block, : len(planes)]):
            first_terms = terms.first_term[plane * columns : (plane + 1) * columns + 1].astype(int)
            used_columns = np.flatnonzero(np.diff(first_terms))
            if start == stop or not len(used_columns):
                continue
            first_hands = terms.first_hand[first_terms[0] : first_terms[-1] + 1].astype(int)
            hands = slice(first_hands[0], first_hands[-1])
            orderings = terms.orderings[hands, None].astype(object)
            by_hand = low[terms.shape[hands], :low_count] * orderings  # [hand, low part]
            by_term = np.add.reduceat(by_hand, first_hands[:-1] - first_hands[0])
            by_term = by_term[:, rows.low[start:stop]]  # [term, row]
            by_term *= high[terms.high[first_terms[0] : first_terms[-1]]][:, rows.high[start:stop]]
            by_column = np.add.reduceat(by_term, first_terms[used_columns] - first_terms[0])
            planes[plane][start:stop, used_columns] = by_column.T


def joint(factors: Array, theirs: Array, ours: Array) -> Array:
    """[theirs, ours]: the product of each factor, at the sum of the two's counts."""
    product = np.ones((len(theirs), len(ours)), factors.dtype)
    for factor, their_counts, our_counts in zip(factors, theirs.T, ours.T, strict=True):
        by_their_count = factor[np.arange(their_counts.max(initial=0) + 1)[:, None] + our_counts]
        product *= by_their_count.take(their_counts, 0)
    return product
