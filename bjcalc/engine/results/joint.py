"""The chances of final hands with each of the dealer's outcomes: one hand's, or two together."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from bjcalc.engine.kernel.dealer_masses import dealer_masses, outcome_masses
from bjcalc.engine.kernel.multisets import distinct
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.results.final_hands import FinalHands
from bjcalc.engine.solve.masses import Masses
from bjcalc.numeric import Array

Product = tuple[FinalHands, FinalHands]
"""Every hand of the first beside every hand of the second."""

_PAIRS_AT_ONCE = 100_000
_STRIPS_AT_ONCE = 50


def chances(masses: Masses, column: int, hands: FinalHands) -> Array:
    """[settlement, outcome], with this column's own chance as a factor."""
    return hands.ways.T @ outcomes_of(masses, column, hands.keys)


def joint_chances(masses: Masses, column: int, products: Sequence[Product]) -> Array:
    """[first's settlement, second's settlement, outcome], summed over the products.

    The dealer's chances depend only on the cards that two hands use up together, and far fewer
    such unions exist than pairs. The result is made symmetric, so that where a product's two sides
    are alike, half of its pairs stand for the rest.
    """
    unions, strips = np.zeros(1, np.int64), _strips(products)
    while batch := list(islice(strips, _STRIPS_AT_ONCE)):
        found = (distinct(first.keys[:, None] + second.keys) for first, second in batch)
        unions = distinct(np.concatenate([unions, *found]))
    outcomes = outcomes_of(masses, column, unions)

    settlements = products[0][0].ways.shape[1]
    joint = np.zeros((settlements, settlements, outcomes.shape[1]))
    for first, second in _strips(products):
        pairs = outcomes.take(np.searchsorted(unions, first.keys[:, None] + second.keys), 0)
        used = np.flatnonzero(second.ways.any(0))
        joint[:, used] += np.tensordot(first.ways.T, second.ways[:, used].T @ pairs, 1)
    symmetric: Array = (joint + joint.transpose(1, 0, 2)) / 2
    return symmetric


def _strips(products: Sequence[Product]) -> Iterator[Product]:
    for first, second in products:
        alike = all(map(np.array_equal, first, second))
        step = max(_PAIRS_AT_ONCE // max(len(second.keys), 1), 1)
        for start in range(0, len(first.keys), step):
            strip = first.part(slice(start, start + step))
            if alike:
                yield strip, strip
                yield strip.times(2), second.part(slice(start + step, None))
            else:
                yield strip, second


def outcomes_of(masses: Masses, column: int, keys: Array) -> Array:
    """[set, outcome]"""
    dealer = masses.game.payoffs.dealer.in_columns((column,))
    removals = Removals(keys, needs=len(dealer.by_outcome))
    planes = dealer_masses(masses.weights, dealer, removals)
    return outcome_masses(planes)[:, 0].take(removals.row, 0)
