"""`two_stages` as plain loops, for numba to compile."""

import numpy as np
from numba import njit

from bjcalc.engine.kernel.removals import Layout
from bjcalc.engine.kernel.two_stages import Terms
from bjcalc.numeric import Array

compiled = njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
"""Sums may be taken in any order, so that the processor can take several terms at once."""


@compiled
def fill_planes(
    planes: Array, low_factors: Array, high_factors: Array, terms: Terms, rows: Layout
) -> None:
    columns = planes.shape[2]
    for block in range(len(rows.spans)):
        lows = rows.lows[rows.first_low[block] : rows.first_low[block + 1]]
        highs = rows.highs[rows.first_high[block] : rows.first_high[block + 1]]
        low, high = (
            _joint(low_factors, terms.shapes, lows),
            _joint(high_factors, highs, terms.highs),
        )
        line = np.empty(len(lows))
        by_low, by_high = np.empty((len(lows), len(terms.highs))), np.empty(high.shape)
        for group in range(min(len(planes), rows.spans.shape[1]) * columns):
            plane, column = divmod(group, columns)
            start, stop, low_count, high_count = rows.spans[block, plane]
            first, count = (
                terms.first_term[group],
                terms.first_term[group + 1] - terms.first_term[group],
            )
            for n in range(count if start < stop else 0):
                _sum_hands(line, low_count, low, terms, first + n)
                for part in range(low_count):
                    by_low[part, n] = line[part]
                for part in range(high_count):
                    by_high[part, n] = high[part, terms.high[first + n]]
            for row in range(start, stop):
                own_low, own_high, total = rows.low[row], rows.high[row], 0.0
                for n in range(count):
                    total += by_low[own_low, n] * by_high[own_high, n]
                planes[plane, row, column] = total


@njit(inline="always")
def _sum_hands(line: Array, width: int, low: Array, terms: Terms, term: int) -> None:
    for part in range(width):
        line[part] = 0
    for hand in range(terms.first_hand[term], terms.first_hand[term + 1]):
        orderings, shape = terms.orderings[hand], terms.shape[hand]
        for part in range(width):
            line[part] += orderings * low[shape, part]


@compiled
def _joint(factors: Array, theirs: Array, ours: Array) -> Array:
    product = np.ones((len(theirs), len(ours)))
    for factor in range(len(factors)):
        beside = np.empty((theirs[:, factor].max() + 1, len(ours)))
        for held in range(len(beside)):
            for own in range(len(ours)):
                beside[held, own] = factors[factor, held + ours[own, factor]]
        for other in range(len(theirs)):
            held = theirs[other, factor]
            for own in range(len(ours)):
                product[other, own] *= beside[held, own]
    return product
