"""The exact distribution of three or more split hands, where the shoe is small enough.

In a small shoe the hands depend on each other so much that building their sum from pairs is off by
up to 1e-3. But such a shoe deals few sets of cards, so all the hands can be multiplied out.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from bjcalc.engine.kernel.multisets import count_of, distinct
from bjcalc.engine.results.final_hands import FinalHands
from bjcalc.engine.results.joint import outcomes_of
from bjcalc.engine.solve.masses import Masses
from bjcalc.game.cards import RANKS
from bjcalc.numeric import Array

_WORK_AT_LEAST, _WORK_A_CHANCE, _WORK_AT_MOST = 2e5, 4e9, 6e7
"""The products of sets that one split may take. A likelier split may take more."""


class _TooMuchWork(Exception):
    pass


class _HandsTogether(NamedTuple):
    """Some hands against one outcome: their cards, their net and their card orders."""

    keys: Array
    nets: Array
    ways: Array

    def beside(self, other: "_HandsTogether") -> "_HandsTogether":
        keys, nets = np.add.outer(self.keys, other.keys), np.add.outer(self.nets, other.nets)
        return _HandsTogether(keys.ravel(), nets.ravel(), np.outer(self.ways, other.ways).ravel())

    def collected(self, counts: Sequence[int]) -> "_HandsTogether":
        """Like entries added together, without those that the shoe cannot deal."""
        fits = np.all([count_of(self.keys, rank) <= counts[rank - 1] for rank in RANKS], axis=0)
        keys, key = np.unique(self.keys[fits], return_inverse=True)
        nets, net = np.unique(self.nets[fits], return_inverse=True)
        ways = np.bincount(key * len(nets) + net, self.ways[fits])
        key, net = np.divmod(np.flatnonzero(ways), max(len(nets), 1))
        return _HandsTogether(keys[key], nets[net], ways[ways != 0])


def multiplied_out(
    masses: Masses,
    column: int,
    by_start: list[FinalHands],
    nets: Array,
    products: Mapping[tuple[int, ...], float],
    outcomes: list[int],
    chance: float,
) -> list[dict[int, float]] | None:
    """For each outcome, the chances by net; None if that is too much work for its `chance`.

    `nets` is [settlement, outcome], and `products` has the signed count of each run of starts.
    """
    work_left = min(_WORK_AT_LEAST + _WORK_A_CHANCE * chance, _WORK_AT_MOST)

    @cache
    def together(starts: tuple[int, ...], outcome: int) -> _HandsTogether:
        nonlocal work_left
        if len(starts) == 1:
            final = by_start[starts[0]]
            sets, settlements = np.nonzero(final.ways)
            ways = final.ways[sets, settlements]
            hands = _HandsTogether(final.keys[sets], nets[settlements, outcome], ways)
        else:
            last, earlier = together(starts[-1:], outcome), together(starts[:-1], outcome)
            work_left -= len(last.keys) * len(earlier.keys)
            if work_left < 0:
                raise _TooMuchWork
            hands = last.beside(earlier)
        return hands.collected(masses.weights.shoe.counts)

    longest_first = sorted(products, key=len, reverse=True)
    try:
        all_keys = [
            together(starts, outcome).keys for outcome in outcomes for starts in longest_first
        ]
    except _TooMuchWork:
        return None
    keys = distinct(np.concatenate([[0], *all_keys]))
    dealer_masses = outcomes_of(masses, column, keys)
    by_outcome: list[dict[int, float]] = [defaultdict(float) for _ in outcomes]
    for by_net, outcome in zip(by_outcome, outcomes, strict=True):
        for starts, count in products.items():
            hands = together(starts, outcome)
            chances = count * hands.ways * dealer_masses[np.searchsorted(keys, hands.keys), outcome]
            for net in distinct(hands.nets).tolist():
                by_net[net] += float(chances[hands.nets == net].sum())
    return by_outcome
