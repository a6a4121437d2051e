"""Playing efficiency: the share of perfect play's gain that a count can take.

This is Griffin's measure. The choices are those on hard 10 to 16, each choice's lead is taken as
linear in the cards and normally distributed, and 20 cards of a single deck are left.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from bjcalc.engine.results.tally import unsplit_hands
from bjcalc.engine.solution import Solution
from bjcalc.game.moves import ACTIONS
from bjcalc.numeric import Array

_LEFT, _DECK = 20, 52
_STAND, _HIT, _DOUBLE = map(ACTIONS.index, ("stand", "hit", "double"))


def leads(solved: Solution) -> tuple[Array, Array]:
    """By total and what shows, flattened: standing's or doubling's lead on a hit; its chance."""
    deals, found, chances = unsplit_hands(solved, longest=2), [], []
    for total in range(10, 17):
        other = _STAND if total > 11 else _DOUBLE
        own = np.array([h.total == total and not (h.soft or h.pair) for h in deals.hands])
        orders = deals.orders * (own[:, None] & deals.legal[other] & deals.legal[_HIT])
        lead = ((deals.masses.actions[other] - deals.masses.actions[_HIT]) * orders).sum(0)
        chances.append((deals.masses.played * orders).sum(0))
        found.append(lead / np.where(chances[-1] > 0, chances[-1], 1))
    return np.ravel(found), np.ravel(chances)


def playing_efficiency(
    lead: Array,
    chance: Array,
    less_a_card: Sequence[Array],
    tags: Sequence[float],
    cards: Sequence[int],
) -> float:
    """The last three are by rank: the leads with one card out, its tag, and how many there are."""

    def mean(by_rank: Array) -> Array:
        return np.asarray(np.average(by_rank, axis=0, weights=cards))

    effects, own = (np.array(less_a_card) - lead) * (sum(cards) - 1), np.array(tags)[:, None]
    effects, own = effects - mean(effects), own - mean(own)
    left = math.sqrt((_DECK - _LEFT) / (_LEFT * (_DECK - 1)))
    perfect = left * np.sqrt(mean(effects**2))
    counted = left * abs(mean(effects * own)) / np.sqrt(mean(own**2))
    gains = [chance @ list(map(_gain, abs(lead), spread)) for spread in (counted, perfect)]
    return float(gains[0] / gains[1]) if gains[1] > 0 else 0.0


def _gain(lead: float, spread: float) -> float:
    """The mean of what reversing a choice gains, whenever its lead has turned."""
    if spread < 1e-12:
        return 0.0
    z, normal = lead / spread, NormalDist()
    return spread * (normal.pdf(z) - z * (1 - normal.cdf(z)))
