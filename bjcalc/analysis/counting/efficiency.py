"""Playing efficiency: the share of perfect play's gain that a count can take.

This is Griffin's measure. The choices are those on hard 10 to 16, each choice's lead is taken as
linear in the cards and normally distributed, and 20 cards of a single deck are left.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from bjcalc.engine.results.tally import unsplit_hands
from bjcalc.engine.solution import Solution
from bjcalc.game.moves import ACTIONS
from bjcalc.numeric import Array, ratio_or_zero

_LEFT, _DECK = 20, 52
_STAND, _HIT, _DOUBLE = map(ACTIONS.index, ("stand", "hit", "double"))


class Leads(NamedTuple):
    """By hard total and what shows, flattened."""

    lead: Array
    """How far standing, or on 10 and 11 doubling, is ahead of hitting."""
    chance: Array


def leads(solved: Solution) -> Leads:
    deals, masses, chances = unsplit_hands(solved, longest=2), [], []
    for total in range(10, 17):
        rival = _STAND if total > 11 else _DOUBLE
        of_total = np.array(
            [hand.total == total and not (hand.soft or hand.pair) for hand in deals.hands]
        )
        orders = deals.orders * (of_total[:, None] & deals.legal[rival] & deals.legal[_HIT])
        masses.append(((deals.masses.actions[rival] - deals.masses.actions[_HIT]) * orders).sum(0))
        chances.append((deals.masses.played * orders).sum(0))
    return Leads(ratio_or_zero(np.ravel(masses), np.ravel(chances)), np.ravel(chances))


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

    effects, balanced = (np.array(less_a_card) - lead) * (sum(cards) - 1), np.array(tags)[:, None]
    effects, balanced = effects - mean(effects), balanced - mean(balanced)
    # A lead's standard deviation with those cards left: all of it, and the part that the tags see.
    sampling = math.sqrt((_DECK - _LEFT) / (_LEFT * (_DECK - 1)))
    perfect = sampling * np.sqrt(mean(effects**2))
    counted = sampling * abs(mean(effects * balanced)) / np.sqrt(mean(balanced**2))
    gains = [chance @ list(map(_gain, abs(lead), spread)) for spread in (counted, perfect)]
    return float(gains[0] / gains[1]) if gains[1] > 0 else 0.0


def _gain(lead: float, spread: float) -> float:
    """The mean of what reversing a choice gains, whenever its lead has turned."""
    if spread < 1e-12:
        return 0.0
    z, normal = lead / spread, NormalDist()
    return spread * (normal.pdf(z) - z * (1 - normal.cdf(z)))
