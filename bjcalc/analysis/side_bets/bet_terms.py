"""A side bet's lines as polynomials in the cards of the shoe.

A term is a run of draws, each from some *group* of the 52 cards, of which some are already taken.
Its chance is the product of the cards left in each group, over the same for the whole shoe.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import perm
from typing import Any, NamedTuple

import numpy as np

from bjcalc.analysis.side_bets.cases import NO_ROW
from bjcalc.game.side_bets.definition import SideRow
from bjcalc.numeric import Array

NO_DRAW = -1
"""Pads a term that is shorter than the longest. As an index, it picks an appended factor of 1."""
_PRODUCTS_AT_ONCE = 200_000


class BetTerms(NamedTuple):
    rows: Sequence[SideRow]
    groups: Array
    """[group, card]: whether it belongs."""
    drawn: Array
    """[draw, term]: the group."""
    taken: Array
    """[draw, term]: the group's cards that earlier draws have taken."""
    ways: Array
    """[term]: its number of orderings. A negative one subtracts cases from another term."""
    row: Array
    """[term]: the row that pays it."""

    @property
    def sizes(self) -> Array:
        """[term]: its number of draws."""
        return (self.drawn != NO_DRAW).sum(0)  # type: ignore[no-any-return]

    def chances(self, shoe: Array, *, infinite: bool) -> list[Fraction]:
        """Each row's exact chance, given the shoe's 52 counts."""
        left = np.append(self.groups @ shoe, 1)[self.drawn] - (0 if infinite else self.taken)
        size, sizes = int(shoe.sum()), self.sizes
        wide = len(self.drawn) > 4  # too many draws for 64 bits
        weights = self.ways * left.astype(object if wide else np.int64).prod(0)
        sums = np.zeros((len(self.rows), len(self.drawn) + 1), weights.dtype)
        np.add.at(sums, (self.row, sizes), weights)
        orders = [size**n if infinite else perm(size, n) for n in range(sums.shape[1])]
        return [
            sum((Fraction(int(w), n) for w, n in zip(row, orders, strict=True) if w), Fraction(0))
            for row in sums
        ]

    def values(self, shoes: Array, nets: Sequence[Fraction]) -> Array:
        """The bet's value in floats, for each of many finite shoes of 52 counts."""
        gains, sizes = (np.array(nets, float) + 1)[self.row] * self.ways, self.sizes
        by_size = (sizes == np.arange(len(self.drawn) + 1)[:, None]) * gains  # [size, term]
        step, values = max(_PRODUCTS_AT_ONCE // max(len(gains), 1), 1), []
        for start in range(0, len(shoes), step):
            batch = shoes[start : start + step].T.astype(float)
            counts = np.concatenate([self.groups @ batch, np.ones_like(batch[:1])])
            weights = np.ones((len(gains), batch.shape[1]))
            for drawn, taken in zip(self.drawn, self.taken, strict=True):
                weights *= counts[drawn] - taken[:, None]
            left = np.maximum(batch.sum(0) - np.arange(len(self.drawn))[:, None], 1)
            orders = np.cumprod([np.ones_like(left[0]), *left], axis=0)
            values.append((by_size @ weights / orders).sum(0) - 1)
        return np.concatenate(values)

    def formulas(self, deck: Array, decks: Any) -> list[Any]:
        """Each row's chance as a formula in the symbol `decks`. Like terms are added first."""
        per_deck = np.append(self.groups @ deck, 0)[self.drawn]
        shapes = np.concatenate([self.row[None], self.sizes[None], per_deck, self.taken]).T
        distinct_shapes, shape_of = np.unique(shapes, axis=0, return_inverse=True)
        chances = [0 * decks] * len(self.rows)
        for (row, size, *draws), ways in zip(
            distinct_shapes.tolist(), np.bincount(shape_of.ravel(), self.ways), strict=True
        ):
            chance = int(ways) + 0 * decks
            for n in range(size):
                chance *= (draws[n] * decks - draws[len(per_deck) + n]) / (
                    int(deck.sum()) * decks - n
                )
            chances[row] += chance
        return chances


def paid_terms(terms: BetTerms) -> BetTerms:
    """Drop the terms that no row pays: their chance is whatever the rows leave."""
    kept = (terms.row != NO_ROW) & (terms.ways != 0)
    return BetTerms(*terms[:2], *(np.ascontiguousarray(part[..., kept]) for part in terms[2:]))
