"""A strategy played out against a shoe: every action's mass, and the choices made."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from bjcalc.engine.lattice import SPLIT, STAND, SURRENDER
from bjcalc.engine.multisets import Array
from bjcalc.engine.player import Masses, draw, first_best, pick
from bjcalc.engine.splits import split_hands, split_mass
from bjcalc.game.cards import RANKS
from bjcalc.game.hand import DEALS
from bjcalc.game.rules import Splits

DEAL_ORDERS = np.array([1 if low == high else 2 for low, high in DEALS])[:, None]
"""The orders in which each deal's two cards can come."""


class Play:
    """Best play, with split hands played by the convention `splits`."""

    def __init__(self, masses: Masses, splits: Splits = "cdp1") -> None:
        self.masses = masses
        self.drawing = draw(masses, model=masses.lattice.unsplit if splits == "cdz" else None)
        self._hands = split_hands(masses, self.drawing)
        self.limit, self.split = self._best_split(others=0)
        """[pair card, upcard]: the hands to resplit up to, and the mass of doing so."""

    def _best_split(self, others: int) -> tuple[Array, Array]:
        """The best allowed number of hands, when the box has `others` hands beside this pair."""
        masses, rules = self.masses, self.masses.rules
        limits = range(2, max(rules.max_hands - others, 2) + 1)
        options = [split_mass(self._hands, limit, others=others) for limit in limits]
        allowed = np.array([0, *(rules.hand_limit(pair) - others for pair in RANKS)])
        legal = np.array([allowed >= limit for limit in limits])[..., None]
        pairs = np.flatnonzero((masses.lattice.pair > 0) & (masses.lattice.split_from == 0))
        slack = np.zeros_like(options[0])
        slack[masses.lattice.pair[pairs]] = masses.slack[pairs]
        choice = first_best(options, legal, slack)
        return choice + 2, pick(options, choice)

    @cached_property
    def _resplit(self) -> Array:
        return self._best_split(others=1)[1]

    def options(self, states: Array) -> list[Array]:
        """Each action's mass by [state, upcard], before the peek; meaningless where illegal."""
        masses, lattice, rules = self.masses, self.masses.lattice, self.masses.rules
        dealt, live = masses.dealt[states], masses.live[states]
        split = self.split[lattice.pair[states]]
        if (again := lattice.split_from[states] > 0).any():
            split[again] = self._resplit[lattice.pair[states[again]]]
        half = masses.weights.number(Fraction(1, 2))
        options = [
            masses.stand[states] - dealt,
            self.drawing.hit[states] - dealt,
            masses.double[states] - dealt,
            split - (dealt - masses.stake[states]),
            -half * dealt if rules.early_surrender else half * live - dealt,
        ]
        natural = self.naturals(states)
        options[STAND][natural] = masses.weights.number(rules.natural_pays) * live[natural]
        return options

    def naturals(self, states: Array) -> Array:
        lattice = self.masses.lattice
        two_card_21 = (lattice.size[states] == 2) & (lattice.total[states] == 21)
        natural: Array = two_card_21 & (lattice.split_from[states] == 0)
        return natural

    def choices(self, states: Array) -> Array:
        """[state, upcard]: the action taken."""
        masses = self.masses
        return first_best(self.options(states), masses.legal[:, states], masses.slack[states])

    @cached_property
    def opening(self) -> Array:
        """[deal, upcard]: the first action of the round."""
        return self.choices(self.masses.lattice.deals)

    @cached_property
    def by_upcard(self) -> Array:
        """The mass of all rounds with each upcard."""
        deals = pick(self.options(self.masses.lattice.deals), self.opening)
        total: Array = (deals * DEAL_ORDERS.astype(deals.dtype)).sum(0)
        return total

    @cached_property
    def played(self) -> Array:
        """[deal, upcard]: whether it stays one hand that stands, hits or doubles."""
        natural = self.naturals(self.masses.lattice.deals)[:, None]
        played: Array = (self.opening != SPLIT) & (self.opening != SURRENDER) & ~natural
        return played

    @cached_property
    def split_limits(self) -> Array:
        """[pair card, upcard]: the hands that it is split up to, or 0 if it is not split."""
        pairs = [DEALS.index((rank, rank)) for rank in RANKS]
        limits = np.zeros_like(self.limit)
        limits[1:] = np.where(self.opening[pairs] == SPLIT, self.limit[1:], 0)
        return limits
