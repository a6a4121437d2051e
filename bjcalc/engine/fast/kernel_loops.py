"""`two_stages` as plain loops, for numba to compile."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numba import njit

from bjcalc.numeric import Array

if TYPE_CHECKING:
    from bjcalc.engine.kernel.removals import Layout
    from bjcalc.engine.kernel.two_stages import DealerTerms

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
"""Sums may be taken in any order, so that the processor can take several terms at once."""


@compiled
def fill_planes(
    planes: Array, low_factors: Array, high_factors: Array, terms: DealerTerms, rows: Layout
) -> None:
    columns = planes.shape[2]
    for block in range(len(rows.spans)):
        lows = rows.lows[rows.first_low[block] : rows.first_low[block + 1]]
        highs = rows.highs[rows.first_high[block] : rows.first_high[block + 1]]
        low = _joint(low_factors, terms.shapes, lows)
        high = _joint(high_factors, terms.highs, highs)
        for group in range(min(len(planes), rows.spans.shape[1]) * columns):
            plane, column = divmod(group, columns)
            start, stop, low_count, high_count = rows.spans[block, plane]
            if start < stop:
                grid = _grid(low, _in_vectors(low_count), high, high_count, terms, group)
                for row in range(start, stop):
                    planes[plane, row, column] = grid[rows.high[row], rows.low[row]]


@compiled
def _grid(low: Array, lows: int, high: Array, highs: int, terms: DealerTerms, group: int) -> Array:
    """[high part, low part]: the sum of a group's terms. Four at a time, to spare the memory."""
    grid, sums, times = np.zeros((highs, lows)), np.empty((4, lows)), np.zeros((4, highs))
    end = terms.first_term[group + 1]
    for first in range(terms.first_term[group], end, 4):
        sums.fill(0)
        for n in range(min(4, end - first)):
            for hand in range(terms.first_hand[first + n], terms.first_hand[first + n + 1]):
                orderings, shape = float(terms.orderings[hand]), terms.shape[hand]
                for part in range(lows):
                    sums[n, part] += orderings * low[shape, part]
            for line in range(highs):
                times[n, line] = high[terms.high[first + n], line]
        for line in range(highs):
            a, b, c, d = times[0, line], times[1, line], times[2, line], times[3, line]
            for part in range(lows):
                grid[line, part] += (
                    a * sums[0, part] + b * sums[1, part] + c * sums[2, part] + d * sums[3, part]
                )
    return grid


@compiled
def _joint(factors: Array, theirs: Array, ours: Array) -> Array:
    width = _in_vectors(len(ours))
    beside = np.zeros((len(factors), theirs.max() + 1, width))
    for factor in range(len(factors)):
        for held in range(theirs[:, factor].max() + 1):
            for own in range(len(ours)):
                beside[factor, held, own] = factors[factor, held + ours[own, factor]]
    product = np.empty((len(theirs), width))
    for other in range(len(theirs)):
        product[other] = 1
        for factor in range(len(factors)):
            held = theirs[other, factor]
            for own in range(width):
                product[other, own] *= beside[factor, held, own]
    return product


@compiled
def _in_vectors(count: int) -> int:
    """Rounded up to whole vectors of the processor, as a loop's leftovers cost more than those."""
    return (count + 7) // 8 * 8
