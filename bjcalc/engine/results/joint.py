"""The chances of final hands with each of the dealer's outcomes: one hand's, or two together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bjcalc.engine.kernel.dealer_masses import dealer_masses, outcome_masses
from bjcalc.engine.kernel.multisets import Factored, Unions
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.results.final_hands import FinalHands
from bjcalc.engine.solve.masses import Masses
from bjcalc.numeric import Array

Product = tuple[FinalHands, FinalHands]
"""Every hand of the first beside every hand of the second."""

_PAIRS_AT_ONCE = 40_000


class _Strip(NamedTuple):
    """Some of the first hands beside some of the second, as runs of all the products' hands."""

    firsts: slice
    seconds: slice
    times: int


def chances(masses: Masses, column: int, hands: FinalHands) -> Array:
    """[settlement, outcome], with this column's own chance as a factor."""
    return hands.ways.T @ outcomes_of(masses, column, hands.keys)


def joint_chances(masses: Masses, column: int, products: Sequence[Product]) -> Array:
    """[first's settlement, second's settlement, outcome], summed over the products.

    The dealer's chances depend only on the cards that two hands use up together, and far fewer
    such unions exist than pairs. The result is made symmetric, so that where a product's two sides
    are alike, half of its pairs stand for the rest.
    """
    first, second = (
        FinalHands(*map(np.concatenate, zip(*side, strict=True)))
        for side in zip(*products, strict=True)
    )
    unions, strips = Unions(Factored(first.keys), Factored(second.keys)), list(_strips(products))
    arises = np.zeros(unions.size, bool)
    for firsts, seconds, _ in strips:
        arises[unions.cells(firsts, seconds)] = True
    cells = np.flatnonzero(arises)
    outcomes = outcomes_of(masses, column, unions.keys(cells))  # [union, outcome]
    union_at = np.empty(unions.size, np.int32)
    union_at[cells] = np.arange(len(cells))

    settlements = first.ways.shape[1]
    used = np.flatnonzero(first.ways.any(0))
    first_ways, joint = first.ways[:, used], np.zeros((settlements, settlements, outcomes.shape[1]))
    for firsts, seconds, times in strips:
        pairs = outcomes.take(union_at.take(unions.cells(firsts, seconds)), 0)
        over_firsts = np.tensordot(first_ways[firsts].T, pairs, 1)  # [settlement, second, outcome]
        joint[used] += times * (second.ways[seconds].T @ over_firsts)
    symmetric: Array = (joint + joint.transpose(1, 0, 2)) / 2
    return symmetric


def mean_product(masses: Masses, column: int, products: Sequence[Product], net: Array) -> float:
    """The mass of one hand's net times the other's. `net` is [settlement, outcome]."""
    by_outcome = [(first.paid(net), second.paid(net)) for first, second in products]
    return same_outcome(joint_chances(masses, column, by_outcome))


def same_outcome(joint: Array) -> float:
    """Where each hand has its net by outcome in place of its settlements, all three must agree."""
    return float(np.einsum("ooo", joint))


def _strips(products: Sequence[Product]) -> Iterator[_Strip]:
    first_start = second_start = 0
    for first, second in products:
        first_end, second_end = first_start + len(first.keys), second_start + len(second.keys)
        alike = all(map(np.array_equal, first, second))
        step = max(_PAIRS_AT_ONCE // max(len(second.keys), 1), 32)
        for start in range(0, len(first.keys), step):
            firsts = slice(first_start + start, min(first_start + start + step, first_end))
            if alike:  # the pairs within the strip, and twice those beyond it
                beyond = min(second_start + start + step, second_end)
                yield _Strip(firsts, slice(second_start + start, beyond), 1)
                yield _Strip(firsts, slice(beyond, second_end), 2)
            else:
                yield _Strip(firsts, slice(second_start, second_end), 1)
        first_start, second_start = first_end, second_end


def outcomes_of(masses: Masses, column: int, keys: Array) -> Array:
    """[set, outcome]"""
    dealer = masses.game.payoffs.dealer.in_columns((column,))
    removals = Removals(keys, needs=len(dealer.by_outcome))
    planes = dealer_masses(masses.weights, dealer, removals)
    return outcome_masses(planes)[:, 0].take(removals.row, 0)
