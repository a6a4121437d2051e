"""A strategy played out against a shoe: every action's mass, and the choices made."""

from fractions import Fraction
from functools import cached_property

import numpy as np

from bjcalc.engine.lattice import SPLIT, STAND, SURRENDER, allowed
from bjcalc.engine.multisets import Array
from bjcalc.engine.player import Masses, draw, first_best, pick
from bjcalc.engine.splits import split_hands, split_mass
from bjcalc.engine.weights import Number
from bjcalc.game.cards import RANKS
from bjcalc.game.chart import Chart
from bjcalc.game.hand import ACTIONS, DEALS, DRAWING
from bjcalc.game.rules import Splits

DEAL_ORDERS = np.array([1 if low == high else 2 for low, high in DEALS])[:, None]
"""The orders in which each deal's two cards can come."""


class Play:
    """Play by a chart or, without one, best play with split hands played by `splits`."""

    def __init__(self, masses: Masses, splits: Splits = "cdp1", chart: Chart | None = None) -> None:
        self.masses, self.chart = masses, chart
        if chart:
            self._charted, choice = _chart_choices(masses, chart)
            self.drawing = draw(masses, choice=choice)
        else:
            self.drawing = draw(masses, model=masses.lattice.unsplit if splits == "cdz" else None)
        self._hands = split_hands(masses, self.drawing)
        self.limit, self.split = self._best_split(others=0)
        """[pair card, upcard]: the hands to resplit up to, and the mass of doing so."""
        self.split_doubles: Array | None = None
        """Under `full`, where split hands do not follow `drawing`: the stakes that they add."""
        if splits == "full" and not chart:
            from bjcalc.engine.full_split import full_splits

            self.split, self.split_doubles = full_splits(masses)

    def _best_split(self, others: int) -> tuple[Array, Array]:
        """The best allowed number of hands, or for a chart the most, beside `others` hands."""
        masses, rules = self.masses, self.masses.rules
        limits = range(2, max(rules.max_hands - others, 2) + 1)
        options = [split_mass(self._hands, limit, others=others) for limit in limits]
        allowed = np.array([0, *(rules.hand_limit(pair) - others for pair in RANKS)])
        legal = np.array([allowed >= limit for limit in limits])[..., None]
        pairs = np.flatnonzero((masses.lattice.pair > 0) & (masses.lattice.split_from == 0))
        slack = np.zeros_like(options[0])
        slack[masses.lattice.pair[pairs]] = masses.slack[pairs]
        if self.chart:
            legal[:-1] &= ~legal[1:]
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

    @cached_property
    def all_options(self) -> list[Array]:
        return self.options(np.arange(self.masses.lattice.count))

    def naturals(self, states: Array) -> Array:
        lattice = self.masses.lattice
        two_card_21 = (lattice.size[states] == 2) & (lattice.total[states] == 21)
        natural: Array = two_card_21 & (lattice.split_from[states] == 0)
        return natural

    def choices(self, states: Array) -> Array:
        """[state, upcard]: the action taken."""
        masses = self.masses
        if self.chart:
            return self._charted[states]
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

    @property
    def ev(self) -> Number:
        weights = self.masses.weights
        return weights.ratio(self.by_upcard.sum(), weights.scale[0])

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


def _chart_choices(masses: Masses, chart: Chart) -> tuple[Array, Array]:
    """[state, upcard]: the chart's action, and its action where it cannot split or surrender."""
    hands, index = masses.lattice.hands(longest=max(row.cards for row in chart.rows))
    choices = []
    for hand in hands:
        for up in masses.ups:
            legal = allowed(masses.rules, hand, up)
            first = drawing = chart.action(hand, up, legal)
            if first not in DRAWING:
                drawing = chart.action(hand, up, tuple(a for a in legal if a in DRAWING))
            choices.append((ACTIONS.index(first), ACTIONS.index(drawing)))
    firsts, drawings = np.array(choices, np.int8).T.reshape(2, len(hands), -1).take(index, 1)
    return firsts, drawings
