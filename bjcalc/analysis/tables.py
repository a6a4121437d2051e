"""Every hand of a game, for the reference tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bjcalc.analysis.chart import ValuedChart, value_chart
from bjcalc.analysis.dealer import DealerOutcomes, dealer_outcomes
from bjcalc.analysis.edge import Edge, house_edge
from bjcalc.engine.multisets import cards_of
from bjcalc.engine.play import Play
from bjcalc.engine.situation import HandValues
from bjcalc.engine.solve import game_masses, solve
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import RANKS, UPCARDS
from bjcalc.game.hand import ACTIONS, DEALS, Action
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe


@dataclass(frozen=True, kw_only=True)
class ReferenceTables:
    """A game on its full shoe, under best play."""

    chart: ValuedChart
    dealer: tuple[DealerOutcomes, ...]
    """Before the peek and, if there is one, after it."""
    two_card_hands: tuple[HandValues, ...]
    best_play: Mapping[tuple[int, ...], tuple[Action | None, ...]]
    """For each unsplit hand with a choice, by upcard from 2 to ace; None if it cannot arise."""
    edge: Edge
    """In fractions."""


def reference_tables(rules: Rules = DEFAULT_RULES) -> ReferenceTables:
    solution = solve(rules)
    peeks = (False, True) if any(map(rules.peeks, RANKS)) else (False,)
    return ReferenceTables(
        chart=value_chart(rules),
        dealer=tuple(dealer_outcomes(rules, after_peek=after) for after in peeks),
        two_card_hands=tuple(solution.hand(deal, up) for up in UPCARDS for deal in DEALS),
        best_play=_best_play(rules),
        edge=house_edge(rules, exact=True),
    )


def _best_play(rules: Rules) -> Mapping[tuple[int, ...], tuple[Action | None, ...]]:
    masses = game_masses(rules, Shoe.of(rules))
    lattice, possible = masses.lattice, masses.dealt > 0
    chooses = masses.legal[:, :, 0].sum(0) > 1
    states = np.flatnonzero((lattice.split_from == 0) & chooses & possible.any(1))
    plays = {
        cards_of(lattice.keys[state]): tuple(
            ACTIONS[choices[up - 1]] if possible[state, up - 1] else None for up in UPCARDS
        )
        for state, choices in zip(states, Play(masses).choices(states), strict=True)
    }
    return FrozenDict(sorted(plays.items(), key=lambda item: (len(item[0]), item[0])))
