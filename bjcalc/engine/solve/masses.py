"""What follows from the game and the shoe, whatever the strategy.

Arrays are [state, column]. A *payout* is the mass that comes back to a hand whose real stake is
already counted as lost. A bust pays out nothing, so a hit's payout is the sum of its children's.
"""

from copy import copy

import numpy as np

from bjcalc.engine.compile.compiled_game import CompiledGame
from bjcalc.engine.compile.payoffs import Payoffs
from bjcalc.engine.fast import loading as fast
from bjcalc.engine.kernel.dealer_masses import DEALT, LIVE, dealer_masses
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.kernel.weights import Weights
from bjcalc.numeric import Array

States = Array | slice


class RowMasses:
    """The masses of any sets of removed cards, by [row, column]."""

    def __init__(self, payoffs: Payoffs, weights: Weights, removals: Removals) -> None:
        self._payoffs, self._weights = payoffs, weights
        self.planes = dealer_masses(weights, payoffs.dealer, removals)

    def dealt(self, rows: Array) -> Array:
        """The weight of the cards that the player sees."""
        dealt: Array = self.planes[DEALT].take(rows, 0)
        return dealt

    def live(self, rows: Array) -> Array:
        """The part of it in which the dealer has no natural."""
        live: Array = self.planes[LIVE].take(rows, 0)
        return live

    def contested(self, rows: Array) -> Array:
        """The part in which the hand's own stake is settled. In the rest, its box is as one."""
        if not self._payoffs.any_by_hand:
            return self.live(rows)
        return np.where(self._payoffs.by_hand, self.dealt(rows), self.live(rows))

    def played(self, rows: Array) -> Array:
        """The part in which the hand gets to act."""
        return np.where(self._payoffs.peeked, self.live(rows), self.dealt(rows))

    def payout(self, rows: Array, settlement: int) -> Array:
        planes, factors = self._payoffs.terms[settlement]
        terms = self.planes[planes].take(rows, 1)
        terms *= self._weights.numbers(factors)
        payout: Array = terms.sum(0)
        return payout


class Masses(RowMasses):
    """The same for a game's states."""

    def __init__(self, game: CompiledGame, weights: Weights) -> None:
        super().__init__(game.payoffs, weights, game.removals)
        self.game, self.weights = game, weights
        self.by_loops = not weights.exact and fast.is_on()
        self.shares = weights.numbers(game.kinds.shares)
        self.other, self._rows = game.others[0], game.removals.row[0]

    def beside(self, other: tuple[int, ...]) -> "Masses":
        """The same, with the cards of this other hand out too."""
        masses, other = copy(self), tuple(sorted(other))
        masses.other, masses._rows = other, self.game.removals.row[self.game.others.index(other)]
        return masses

    def rows(self, states: States, extra: int = 0) -> Array:
        """With `extra` more pair cards out beside each split hand."""
        rows: Array = self._rows[extra][states]
        return rows
