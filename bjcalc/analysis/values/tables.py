"""Every hand of a game, for the reference tables."""

from collections.abc import Mapping
from dataclasses import dataclass

from bjcalc.analysis.strategy.valued import ValuedChart, value_chart
from bjcalc.analysis.values.dealer import DealerOutcomes, dealer_outcomes
from bjcalc.analysis.values.edge import Edge, house_edge
from bjcalc.engine.questions import unsplit_hands
from bjcalc.engine.solve import Solution, solve
from bjcalc.engine.values import HandValues
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import RANKS, UPCARDS
from bjcalc.game.hand import DEALS
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.game.rules import DEFAULT_RULES, Rules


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
        best_play=_best_play(solution),
        edge=house_edge(rules, exact=True),
    )


def _best_play(solution: Solution) -> Mapping[tuple[int, ...], tuple[Action | None, ...]]:
    unsplit = unsplit_hands(solution)
    possible, chooses = unsplit.masses.dealt > 0, (unsplit.legal.sum(0) > 1).any(1)
    plays = {
        hand.ranks: tuple(
            ACTIONS[unsplit.choice[index, up - 1]] if possible[index, up - 1] else None
            for up in UPCARDS
        )
        for index, hand in enumerate(unsplit.hands)
        if chooses[index] and possible[index].any()
    }
    return FrozenDict(sorted(plays.items(), key=lambda item: (len(item[0]), item[0])))
