"""`two_stages` as plain loops, for numba to compile."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from bjcalc.engine.fast.compiling import compiled, entry_point
from bjcalc.engine.fast.vectors import WIDTH, add_scaled, load, multiply, store, zeros
from bjcalc.numeric import Array

if TYPE_CHECKING:
    from bjcalc.engine.kernel.removals import Layout
    from bjcalc.engine.kernel.two_stages import DealerTerms

_STRIP = 4 * WIDTH
"""The low parts that are taken at once, so that their tables stay in the processor's cache."""
_HIGHS_AT_ONCE = 4
_NO_ROW = 2**32 - 1


@entry_point
def fill_planes(
    planes: Array, low_factors: Array, high_factors: Array, terms: DealerTerms, rows: Layout
) -> None:
    columns = planes.shape[2]
    most_highs = np.diff(rows.first_high).max() + WIDTH
    low = np.zeros((len(terms.shapes), _STRIP))  # [dealer's shape, low part]
    high = np.zeros((len(terms.highs), most_highs))  # [dealer's high part, high part]
    sums = np.empty((np.diff(terms.first_term).max(), _STRIP))  # [term, low part]
    grids = np.empty((columns, most_highs, _STRIP))
    highs_needed, next_row = np.empty(_STRIP // WIDTH, np.intp), np.empty_like(rows.low)

    for block in range(len(rows.spans)):
        lows = rows.lows[rows.first_low[block] : rows.first_low[block + 1]]
        _joint(
            high_factors,
            terms.highs,
            rows.highs[rows.first_high[block] : rows.first_high[block + 1]],
            high,
        )
        for strip, first_row in enumerate(_rows_by_strip(rows, block, next_row)):
            _joint(low_factors, terms.shapes, lows[strip * _STRIP : (strip + 1) * _STRIP], low)
            for plane in range(min(len(planes), rows.spans.shape[1])):
                # The neediest rows come first, so a plane wants those before its `stop`.
                stop = rows.spans[block, plane, 1]
                if first_row >= stop:
                    break
                highs_needed[:], row = 0, first_row
                while row < stop:
                    vector = rows.low[row] % _STRIP // WIDTH
                    highs_needed[vector] = max(highs_needed[vector], rows.high[row] + 1)
                    row = next_row[row]
                for column in range(columns):
                    first, end = terms.first_term[
                        plane * columns + column : plane * columns + column + 2
                    ]
                    _sum_hands(low, terms, first, end, sums)
                    _sum_terms(sums, high, terms.high[first:end], highs_needed, grids[column])
                row = first_row
                while row < stop:
                    for column in range(columns):
                        planes[plane, row, column] = grids[
                            column, rows.high[row], rows.low[row] % _STRIP
                        ]
                    row = next_row[row]


@compiled
def _rows_by_strip(rows: Layout, block: int, next_row: Array) -> Array:
    """The first row of each strip. It fills `next_row` with the one that follows each there."""
    start, stop, lows, _ = rows.spans[block, 0]
    first_rows = np.full((lows + _STRIP - 1) // _STRIP, _NO_ROW, np.uint32)
    for row in range(stop - 1, start - 1, -1):
        strip = rows.low[row] // _STRIP
        next_row[row], first_rows[strip] = first_rows[strip], row
    return first_rows


@compiled
def _sum_hands(low: Array, terms: DealerTerms, first: int, end: int, sums: Array) -> None:
    """The first stage: for each term, its hands' orderings times their low factors."""
    for term in range(first, end):
        a = b = c = d = zeros()
        for hand in range(terms.first_hand[term], terms.first_hand[term + 1]):
            orderings, at = float(terms.orderings[hand]), terms.shape[hand] * _STRIP
            a = add_scaled(a, orderings, load(low, at))
            b = add_scaled(b, orderings, load(low, at + WIDTH))
            c = add_scaled(c, orderings, load(low, at + 2 * WIDTH))
            d = add_scaled(d, orderings, load(low, at + 3 * WIDTH))
        _store_four(sums, (term - first) * _STRIP, WIDTH, a, b, c, d)


@compiled
def _sum_terms(
    sums: Array, high: Array, term_highs: Array, highs_needed: Array, grid: Array
) -> None:
    """The second stage: grid[high part, low part], in tiles of four high parts by one vector."""
    for vector in range(len(highs_needed)):
        for line in range(0, highs_needed[vector], _HIGHS_AT_ONCE):
            a = b = c = d = zeros()
            top = np.uint32(line)
            for term in range(len(term_highs)):
                lows, part = load(sums, term * _STRIP + vector * WIDTH), term_highs[term]
                a = add_scaled(a, high[part, top], lows)
                b = add_scaled(b, high[part, top + 1], lows)
                c = add_scaled(c, high[part, top + 2], lows)
                d = add_scaled(d, high[part, top + 3], lows)
            _store_four(grid, line * _STRIP + vector * WIDTH, _STRIP, a, b, c, d)


@compiled
def _store_four(array: Array, at: int, step: int, a: Any, b: Any, c: Any, d: Any) -> None:
    store(array, at, a)
    store(array, at + step, b)
    store(array, at + 2 * step, c)
    store(array, at + 3 * step, d)


@compiled
def _joint(factors: Array, theirs: Array, ours: Array, product: Array) -> None:
    """product[theirs, ours]: that of each factor, at the sum of the two's counts."""
    width = (len(ours) + WIDTH - 1) // WIDTH * WIDTH
    counts = theirs.max() + 1
    beside = np.zeros((len(factors), counts, width))  # [factor, their count, ours]
    for factor in range(len(factors)):
        for count in range(counts):
            for part in range(len(ours)):
                beside[factor, count, part] = factors[factor, count + ours[part, factor]]
    for other in range(len(theirs)):
        for part in range(0, width, WIDTH):
            vector = load(beside, theirs[other, 0] * width + part)
            for factor in range(1, len(factors)):
                vector = multiply(
                    vector, load(beside, (factor * counts + theirs[other, factor]) * width + part)
                )
            store(product, other * product.shape[1] + part, vector)
