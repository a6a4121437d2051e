"""A game to deal shoes through: its hands as a chart sees them, and what each action is worth."""

from collections.abc import Sequence

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.dealing.array_dealer import Choose, Dealt, Turns, deal_shoes
from bjcalc.engine.dealing.lookup_tables import LookupTables
from bjcalc.engine.kernel.multisets import counts_of
from bjcalc.engine.solution import Solution
from bjcalc.engine.solve.chart_choices import chart_choices, sized_kinds
from bjcalc.engine.solve.switch import SwitchPlay
from bjcalc.game.charts.chart import Chart
from bjcalc.numeric import Array, ratio_or_zero


class ChartedGame:
    """A game under a chart. A turn's `state` is a number that only this class can read."""

    def __init__(self, played: Solution, chart: Chart) -> None:
        play, game = played._play, played._play.game
        self.rules, self.shoe, self.chart, self._game = played.rules, played.shoe, chart, game
        self.switches = play.switches if isinstance(play, SwitchPlay) else None
        """In Switch, whether to: by [order of the four cards, what shows]."""
        self._tables, self._graph = LookupTables(played.rules, game), game.graph
        sized, self.hand_of = sized_kinds(game, max(row.cards for row in chart.rows))
        self.hands = [hand for _, hand in sized]
        """Those that a chart can tell apart. `hand_of` gives each state's place among them."""
        self.legal = [game.kinds.legal_names[kind] for kind, _ in sized]
        """[hand][what shows]"""
        self.cards_out = counts_of(game.graph.cards_out(0))
        """[state, rank - 1]: its cards and, after a split, the other pair card."""
        self._chart = self.choices([chart])[:, 0]

    def deal(
        self, shoes: Array, cut: int, random: np.random.Generator, choose: Choose | None = None
    ) -> Dealt:
        """By the chart, unless `choose` makes the choices."""
        choose = choose or (lambda _shoe, _depth, turns: self.charted(turns))
        return deal_shoes(self._tables, self.switches, shoes, cut, choose, random)

    def choices(self, charts: Sequence[Chart]) -> Array:
        """[whether it may split, chart, state, what shows]: the action that each chart takes."""
        return np.stack([chart_choices(self._game, chart)[::-1] for chart in charts], axis=1)

    def charted(self, turns: Turns) -> Array:
        """The actions that the chart's values assume: a pair that was split is always resplit."""
        resplits = turns.may_split & (self._graph.split_from[turns.state] > 0)
        charted = self._chart[turns.may_split.astype(int), turns.state, turns.column]
        return np.where(resplits, SPLIT, charted)

    def valued_as(self, turns: Turns) -> Array:
        """The states whose values serve for these turns: for a resplit, the first split's."""
        return np.where(turns.may_split, self._graph.unsplit[turns.state], turns.state)


def action_evs(played: Solution) -> Array:
    """[state, what shows, action], playing on as the solution does.

    The first two cards' are before any peek, and the others' after it.
    """
    play, states = played._play.beside(()), slice(None)
    masses, rows, graph = play.masses, play.masses.rows(states), play.game.graph
    as_dealt = (graph.size == 2) & (graph.split_from == 0)
    weight = np.where(as_dealt[:, None], masses.dealt(rows), masses.played(rows))
    mass, deals = play.hand_masses(states), np.flatnonzero(as_dealt)
    mass[:, deals] += play.box_masses(deals)
    return np.moveaxis(ratio_or_zero(mass, weight), 0, -1).astype(np.float32)


def ev_with_switches(played: Solution, switches: Array | None) -> float:
    """A round's EV where, in Switch, the cards are switched as another solution would."""
    play = played._play
    if switches is None or not isinstance(play, SwitchPlay):
        return float(played.ev)
    return float(play.masses.weights.value(play.column_masses(switches).sum()))
