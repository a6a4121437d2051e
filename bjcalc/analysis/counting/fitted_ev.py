"""A chart's EV on any cards left, fitted to the shoes that were solved. It is approximate.

The exact EV is a sum over small sets of cards, each times the chance of drawing it. The fit keeps
that form. It has each rank's share of the cards left, and the mean product of the balanced tags of
two, three and four different cards left, which follow the EV's curve along the count. Curves in
other directions are left out: they average about zero at any count.
"""

from collections.abc import Sequence

import numpy as np

from bjcalc.analysis.counting.solved_shoes import SolvedShoes
from bjcalc.game.count_systems import System
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array, ordered_draws

_EXACT_WEIGHT = 1000
"""The fit all but passes through the full shoe and its removals, so their effects stay exact."""

ShoeEv = tuple[Sequence[float], float]
"""Ten counts, and the chart's EV on them."""


class FittedEv:
    def __init__(
        self, shoe: Shoe, system: System, exact: Sequence[ShoeEv], others: Sequence[ShoeEv]
    ) -> None:
        tags = np.array(system.balanced(shoe)) / system.spread(shoe)
        self._tag_powers = tags[:, None] ** np.arange(1, 5)
        """[rank - 1, power - 1]"""
        counts, evs = map(np.array, zip(*exact, *others, strict=True))
        weights = np.repeat([_EXACT_WEIGHT, 1], [len(exact), len(others)])
        weighted = self._features(counts) * weights[:, None]
        self._coefficients = np.linalg.lstsq(weighted, evs * weights, rcond=1e-10)[0]

    def __call__(self, counts: Array) -> Array:
        """The EV of each row of ten counts."""
        evs: Array = self._features(counts) @ self._coefficients
        return evs

    def _features(self, counts: Array) -> Array:
        """[shoe, feature]"""
        size = counts.sum(1, dtype=float)
        # Newton's identities: sums over ordered draws of different cards, from sums of powers.
        p1, p2, p3, p4 = (counts @ self._tag_powers).T
        square = p1 * p1
        of_two = square - p2
        of_three = p1 * (square - 3 * p2) + 2 * p3
        of_four = square * (square - 6 * p2) + 3 * p2 * p2 + 8 * p1 * p3 - 6 * p4
        draws = ordered_draws(size, 4, infinite=False)
        mean_products = np.array([of_two, of_three, of_four]) / draws[2:]
        return np.column_stack([counts / size[:, None], *mean_products])


def fitted_ev(shoe: Shoe, system: System, solved: SolvedShoes) -> FittedEv:
    exact = [(less.counts, less.dealt_ev) for less in solved.removals]
    exact += [(mix.counts, mix.dealt_ev) for mix in solved.mixes if mix.true_count == 0]
    return FittedEv(shoe, system, exact, [(mix.counts, mix.dealt_ev) for mix in solved.mixes])
