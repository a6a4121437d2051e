"""A strategy played out against a shoe: every action's mass, and the choices made."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.payoffs import NATURAL
from bjcalc.engine.compile.split_terms import FREE_LONE, FREE_PAIRED
from bjcalc.engine.kernel.dealer_masses import LIVE
from bjcalc.engine.solve.backward import work_back
from bjcalc.engine.solve.choices import first_best, pick
from bjcalc.engine.solve.masses import Masses, States
from bjcalc.engine.solve.plan import Plan
from bjcalc.engine.solve.splitting import Splitting, best_split, split_hands
from bjcalc.game.rules.rules import Splits
from bjcalc.numeric import Array, Number

if TYPE_CHECKING:
    from bjcalc.game.charts.chart import Chart


class Play:
    """Play by a chart or, without one, best play with split hands played by `splits`."""

    def __init__(
        self, masses: Masses, splits: Splits = "cdp1", chart: "Chart | None" = None
    ) -> None:
        self.masses, self.game, self.chart = masses, masses.game, chart
        self.splits, self._looked_up = splits, dict[int, list[list[Number]]]()
        self.full = splits == "full" and not chart
        if chart:
            from bjcalc.engine.solve.chart_choices import chart_choices

            self._charted, choice = chart_choices(self.game, chart)
            self.policy = work_back(masses, given=choice)
        else:
            twins = self.game.graph.unsplit if splits == "cdz" else None
            self.policy = work_back(masses, models=twins)

        no_splits = np.zeros((1, len(self.game.showings)), int)
        self.split = Splitting(no_splits, no_splits)
        self._split_stakes: Array | None = None
        if self.game.pairs:
            self._hands = split_hands(masses, self.policy)
            self.split = best_split(masses, self._hands, most=bool(chart))
        if self.game.pairs and self.full:
            from bjcalc.engine.solve.full_split import full_splits

            mass, self._split_stakes = full_splits(masses)
            self.split = self.split._replace(mass=mass)

    def hand_masses(self, states: States, extra: int = 0) -> Array:
        """[action, state, column]: net masses, but for a natural that takes the box as one."""
        masses, game = self.masses, self.game
        policy = work_back(masses, extra, given=self.policy.choice) if extra else self.policy
        staked = game.graph.stake[states, None] * masses.contested(masses.rows(states, extra))
        offered = game.kinds.offered[:, game.graph.kind[states], None]
        offered[SPLIT] = False
        net: Array = np.where(offered, policy.options[:, states], 0) - staked
        net[SPLIT] = self.split.mass[game.pair_index[states]]
        return net

    def state_masses(self, state: int) -> list[list[Number]]:
        """By column: the state's DEALT and LIVE, and then each action's `hand_masses`."""
        if state not in self._looked_up:
            alone = slice(state, state + 1)
            weights = self.masses.planes[: LIVE + 1, self.masses.rows(alone)]
            self._looked_up[state] = np.concatenate([weights, self.hand_masses(alone)])[
                :, 0
            ].T.tolist()
        return self._looked_up[state]

    def box_masses(self, states: States, extra: int = 0) -> Array:
        """[action, state, column]: what a natural that takes the box as one adds to those."""
        masses, payoffs = self.masses, self.game.payoffs
        rows = masses.rows(states, extra)
        nets = masses.weights.numbers(payoffs.net[..., NATURAL])
        by_action = nets.take(payoffs.box[:, self.game.graph.kind[states]], 0)
        box: Array = by_action * (masses.dealt(rows) - masses.contested(rows))
        return box

    def resplit_mass(self, state: int) -> Array:
        """By column: the hands that one of two split hands becomes, while the other stays one."""
        keeps_real_bet = self.game.graph.stake[state] > 0
        hands = self._hands if keeps_real_bet else self._hands[:, [FREE_LONE, FREE_PAIRED] * 2]
        resplit = best_split(self.masses, hands, extra=1, most=bool(self.chart))
        mass: Array = resplit.mass[self.game.pair_index[state]]
        return mass

    @cached_property
    def _opening(self) -> tuple[Array, Array]:
        """[deal, column]: the round's first action, and its mass."""
        masses, states = self.masses, self.game.deals.state
        legal = self.game.kinds.legal[:, self.game.graph.kind[states]]
        by_action = self.hand_masses(states) + self.box_masses(states)
        options = {a: by_action[a] for a in np.flatnonzero(legal.any((1, 2))).tolist()}
        if self.chart:
            choice = self._charted[states]
        else:
            slack = masses.weights.slack(masses.dealt(masses.rows(states)))
            choice = first_best(options, dict(enumerate(legal)), slack)
        return choice, pick(options, choice)

    @property
    def opening_masses(self) -> Array:
        return self._opening[1]

    @cached_property
    def plans(self) -> list[Plan]:
        """The one way in which the box is played."""
        choice, deals = self.policy.choice.copy(), self.game.deals
        choice[deals.state] = self._opening[0]
        ways = self.masses.weights.numbers(deals.ways)[:, None].repeat(choice.shape[1], axis=1)
        return [Plan(self.masses, choice, self.split.limit, ways, ways, self._split_stakes)]

    @cached_property
    def by_column(self) -> Array:
        """The mass of all rounds in each column."""
        ways = self.masses.weights.numbers(self.game.deals.ways)
        total: Array = (ways[:, None] * self.opening_masses).sum(0)
        return total

    @property
    def ev(self) -> Number:
        return self.masses.weights.value(self.by_column.sum())

    def splits_by_suit(self) -> bool:
        """Whether a pair whose split depends on its suits is split in some suits and not others."""
        game, deals = self.game, self.game.deals
        splits = self._opening[0] == SPLIT
        may_split = game.kinds.legal[SPLIT, game.graph.kind[deals.state]].any(1) & (deals.ways > 0)
        for pair in filter(game.rules.paytable.pays_split_by_suit, game.pairs):
            by_suit = splits[may_split & (game.graph.pair[deals.state] == pair)]
            if (by_suit.any(0) & ~by_suit.all(0)).any():
                return True
        return False

    def beside(self, other: tuple[int, ...]) -> "Play":
        """The play with another hand's cards out. Only Switch has one, so here it is the same."""
        return self
