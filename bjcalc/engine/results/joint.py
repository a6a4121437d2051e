"""The chances of final hands with each of the dealer's outcomes: one hand's, or two together."""

from collections.abc import Iterator, Sequence
from functools import cached_property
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

_PAIRS_AT_ONCE, _SETS_AT_ONCE = 40_000, 150_000


class _Strip(NamedTuple):
    """Some of the first hands beside some of the second, as runs of all the products' hands."""

    firsts: slice
    seconds: slice
    times: int


def chances(masses: Masses, column: int, groups: Sequence[FinalHands]) -> list[Array]:
    """For each group, [settlement, outcome], with this column's own chance as a factor."""
    outcomes = outcomes_of(masses, column, np.concatenate([hands.keys for hands in groups]))
    by_group = np.split(outcomes, np.cumsum([len(hands.keys) for hands in groups[:-1]], dtype=int))
    return [
        hands.ways.T @ its_outcomes for hands, its_outcomes in zip(groups, by_group, strict=True)
    ]


def joint_chances(masses: Masses, column: int, first: FinalHands, second: FinalHands) -> Array:
    """[first's settlement, second's settlement, outcome].

    It is made symmetric, so that where the two are alike, half of their pairs stand for the rest.
    """
    pairs = _Pairs(masses, column, [(first, second)])
    first_used, second_used = np.flatnonzero(first.ways.any(0)), np.flatnonzero(second.ways.any(0))
    first_ways, second_ways = first.ways[:, first_used], second.ways[:, second_used]
    outcomes = pairs.outcomes()
    used = np.zeros((len(first_used), len(second_used), outcomes.shape[1]))
    for strip in pairs.strips:
        by_pair = outcomes.take(pairs.unions_in(strip), 0)  # [first, second, outcome]
        over_firsts = np.tensordot(first_ways[strip.firsts].T, by_pair, 1)
        used += strip.times * (second_ways[strip.seconds].T @ over_firsts)
    joint = np.zeros((first.ways.shape[1], second.ways.shape[1], used.shape[-1]))
    joint[np.ix_(first_used, second_used)] = used
    symmetric: Array = (joint + joint.transpose(1, 0, 2)) / 2
    return symmetric


def mean_product(masses: Masses, column: int, products: Sequence[Product]) -> float:
    """The mass of one hand's net times the other's, over products of hands that are `paid`."""
    pairs, total = _Pairs(masses, column, products), 0.0
    first_nets, second_nets = pairs.first.ways.T.copy(), pairs.second.ways.T.copy()
    paying = np.flatnonzero(first_nets.any(1) & second_nets.any(1))
    by_outcome = pairs.outcomes().T[paying]
    for strip in pairs.strips:
        unions = pairs.unions_in(strip)
        for outcome, chance in zip(paying, by_outcome, strict=True):
            against = first_nets[outcome, strip.firsts] @ chance.take(unions, mode="wrap")
            total += strip.times * float(against @ second_nets[outcome, strip.seconds])
    return total


class _Pairs:
    """Every pair of hands in some products, and the dealer's chances beside each.

    Those depend only on the cards that two hands use up together, and far fewer such unions exist
    than pairs.
    """

    def __init__(self, masses: Masses, column: int, products: Sequence[Product]) -> None:
        self.first, self.second = (
            FinalHands(*map(np.concatenate, zip(*side, strict=True)))
            for side in zip(*products, strict=True)
        )
        self.strips = list(_strips(products))
        self._unions = Unions(Factored(self.first.keys), Factored(self.second.keys))
        arises = np.zeros(self._unions.size, bool)
        for strip in self.strips:
            arises[self._unions.cells(strip.firsts, strip.seconds)] = True
        self._masses, self._column, self._cells = masses, column, np.flatnonzero(arises)

    def outcomes(self) -> Array:
        """[union, outcome]"""
        return outcomes_of(self._masses, self._column, self._unions.keys(self._cells))

    @cached_property
    def _union_at(self) -> Array:
        """By cell. It is large, so it is made only once the kernel's work is done."""
        union_at = np.empty(self._unions.size, np.int32)
        union_at[self._cells] = np.arange(len(self._cells))
        return union_at

    def unions_in(self, strip: _Strip) -> Array:
        """[first hand, second hand]: their row of `outcomes`."""
        cells = self._unions.cells(strip.firsts, strip.seconds)
        return self._union_at.take(cells, mode="wrap").astype(np.intp)


def _strips(products: Sequence[Product]) -> Iterator[_Strip]:
    first_start = second_start = 0
    for first, second in products:
        first_end, second_end = first_start + len(first.keys), second_start + len(second.keys)
        alike = all(map(np.array_equal, first, second))
        step = max(_PAIRS_AT_ONCE // max(len(second.keys), 1), 16)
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
    outcomes = np.empty((len(keys), masses.game.payoffs.net.shape[-1]))
    for start in range(0, len(keys), _SETS_AT_ONCE):
        sets = slice(start, start + _SETS_AT_ONCE)
        removals = Removals(keys[sets], needs=len(dealer.by_outcome))
        planes = dealer_masses(masses.weights, dealer, removals)
        outcomes[sets] = outcome_masses(planes)[:, 0].take(removals.row, 0)
    return outcomes
