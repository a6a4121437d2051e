"""The part of a chart's EV that is linear in the shares of the cards left."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bjcalc.game.cards import RANKS
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array


class LinearPart(NamedTuple):
    top: float
    """The EV off the top of the full shoe."""
    effects: Array
    """By rank - 1: the effect of removing one card, times the cards left. They average zero."""

    @staticmethod
    def of(shoe: Shoe, chart_ev: Callable[[Array], Array]) -> "LinearPart":
        """`chart_ev` values rows of ten counts."""
        full = np.array(shoe.counts)
        top, *less_a_card = chart_ev(np.vstack([full, np.maximum(full - np.eye(len(RANKS)), 0)]))
        effects = (shoe.size - 1) * (np.array(less_a_card) - top)
        return LinearPart(top, effects - effects @ full / shoe.size)

    def change(self, left: Array) -> Array:
        """What the cards gone do to the EV, for each row of the counts `left`.

        The effects of the whole shoe sum to zero, so those of the cards gone are minus the rest's.
        """
        change: Array = -(left @ self.effects) / np.maximum(left.sum(1), 1)
        return change
