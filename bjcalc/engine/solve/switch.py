"""Blackjack Switch: the ordinary game, played beside each of 55 other hands.

Both ways to pair four cards leave the same cards out, so their masses compare as they are.
EVs are per initial bet, which is half the round's.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bjcalc.engine.solve.masses import Masses
from bjcalc.engine.solve.plan import Plan
from bjcalc.engine.solve.play import Play
from bjcalc.game.cards import ACE, RANKS, TEN
from bjcalc.game.charts.chart import Chart
from bjcalc.game.hand import DEALS, orders
from bjcalc.game.rules.rules import Splits
from bjcalc.numeric import Array, Number
from bjcalc.progress import track


class Pairing(NamedTuple):
    """For every order of four cards, the two hands as places among the game's deals."""

    first: Array
    second: Array


CARDS_OF = np.array([*range(len(DEALS)), DEALS.index((ACE, TEN))])
"""Each deal's place in `DEALS`. The game's last deal is the ace and ten that a switch makes."""
_DEAL = np.array([[DEALS.index((min(a, b), max(a, b))) for b in RANKS] for a in RANKS])
_MADE = np.where(CARDS_OF[-1] == _DEAL, len(DEALS), _DEAL)
_A1, _A2, _B1, _B2 = np.indices((len(RANKS),) * 4).reshape(4, -1)
KEPT, SWITCHED = (
    Pairing(_DEAL[_A1, _A2], _DEAL[_B1, _B2]),
    Pairing(_MADE[_A1, _B2], _MADE[_B1, _A2]),
)


class SwitchPlay:
    """The hands follow a chart or best play, and are switched wherever that is worth more."""

    def __init__(self, masses: Masses, splits: Splits = "cdp1", chart: Chart | None = None) -> None:
        self.masses, self.game, self.chart = masses, masses.game, chart
        self.beside = lru_cache(maxsize=None)(
            lambda other: Play(masses.beside(other), splits, chart)
        )
        states, self._plans = self.game.deals.state, []
        played, peeked, weights = [], [], []
        for other in track(DEALS, "Beside each other hand"):
            play = Play(masses.beside(other), splits, chart)
            peeked.append(play.box_masses(states)[0])
            played.append(play.opening_masses - peeked[-1])
            weights.append(play.masses.played(play.masses.rows(states)))
            self._plans.append(play.plans[0])
        self.played = np.array(played)
        """[other hand, deal, column]: the mass of playing that deal, after any peek."""
        self.weight = np.array(weights)
        """The same for its weight."""
        self.dealt = np.outer(list(map(orders, DEALS)), self.game.deals.ways).astype(int)[..., None]
        self._peeked = (self.dealt * np.array(peeked)).sum((0, 1))
        slack = masses.weights.slack(self.weight[CARDS_OF[KEPT.second], KEPT.first])
        self.switches = self._both(SWITCHED) > self._both(KEPT) + slack
        """[order of four cards, column]"""
        self.by_column = self.column_masses(self.switches)

    def _both(self, hands: Pairing) -> Array:
        first, second = hands
        both: Array = self.played[CARDS_OF[second], first] + self.played[CARDS_OF[first], second]
        return both

    def pairs(self, switches: Array) -> Array:
        """[first hand's deal, second hand's deal, column]: the card orders that are played so."""
        counts = np.zeros((len(CARDS_OF), len(CARDS_OF), switches.shape[1]), int)
        np.add.at(counts, KEPT, ~switches)
        np.add.at(counts, SWITCHED, switches)
        return counts

    def _first_hands(self, switches: Array) -> Array:
        """[other hand, deal, column]. The hands are alike by symmetry, so one stands for both."""
        counts = np.zeros(self.played.shape, int)
        np.add.at(counts, CARDS_OF, self.pairs(switches).transpose(1, 0, 2))
        return counts

    def column_masses(self, switches: Array) -> Array:
        """The mass of all rounds in each column, with these switches."""
        masses: Array = (self._first_hands(switches) * self.played).sum((0, 1)) + self._peeked
        return masses

    @cached_property
    def plans(self) -> list[Plan]:
        dtype, played = self.masses.weights.dtype, self._first_hands(self.switches)
        dealt = np.broadcast_to(self.dealt, played.shape)
        return [
            plan._replace(dealt=dealt[other].astype(dtype), played=played[other].astype(dtype))
            for other, plan in enumerate(self._plans)
        ]

    @property
    def ev(self) -> Number:
        return self.masses.weights.value(self.by_column.sum())
