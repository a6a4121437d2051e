"""Every hand of a game, for the reference tables."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from bjcalc.analysis.strategy.valued_chart import ValuedChart, value_chart
from bjcalc.analysis.values.dealer_outcomes import DealerOutcomes, dealer_outcomes
from bjcalc.analysis.values.edge import Edge, house_edge
from bjcalc.arguments import public
from bjcalc.engine.hand_values import HandValues
from bjcalc.engine.results.tally import unsplit_hands
from bjcalc.engine.solution import Solution, solve
from bjcalc.errors import ImpossibleError
from bjcalc.frozen import FrozenDict
from bjcalc.game.dealer import in_print_order
from bjcalc.game.hand import DEALS
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules


@dataclass(frozen=True, kw_only=True)
class ReferenceTables:
    """A game's reference figures, on its full shoe and under best play.

    Attributes:
        chart: Basic strategy.
        dealer: How the dealer ends: before the peek and, if there is one, after it.
        two_card_hands: The EVs of every two-card hand against all that the dealer can show.
        best_play: For each unsplit, undoubled hand, the best action in each of the chart's columns;
            None where it cannot arise.
        edge: The return, in true fractions.
    """

    chart: ValuedChart
    dealer: tuple[DealerOutcomes, ...]
    two_card_hands: tuple[HandValues, ...]
    best_play: Mapping[tuple[int, ...], tuple[Action | None, ...]]
    edge: Edge


@public
def reference_tables(rules: Rules = DEFAULT_RULES) -> ReferenceTables:
    """The figures that `bjcalc tables` writes, for other programs to test against."""
    solution = solve(rules)
    peeks = (False, True) if any(map(rules.dealer.peeks, rules.dealer.showings)) else (False,)
    return ReferenceTables(
        chart=value_chart(rules),
        dealer=tuple(dealer_outcomes(rules, after_peek=after) for after in peeks),
        two_card_hands=tuple(_two_card_hands(solution)),
        best_play=_best_play(solution),
        edge=house_edge(rules, exact=True),
    )


def _two_card_hands(solution: Solution) -> Iterator[HandValues]:
    for shown, cards in product(in_print_order(solution.rules.dealer), DEALS):
        with suppress(ImpossibleError):
            yield solution.hand(cards, shown)


def _best_play(solution: Solution) -> Mapping[tuple[int, ...], tuple[Action | None, ...]]:
    unsplit = unsplit_hands(solution)
    possible, chooses = unsplit.masses.played > 0, (unsplit.legal.sum(0) > 1).any(1)
    columns = list(map(solution.rules.dealer.showings.index, in_print_order(solution.rules.dealer)))
    plays = {
        hand.ranks: tuple(
            ACTIONS[unsplit.choice[index, column]] if possible[index, column] else None
            for column in columns
        )
        for index, hand in enumerate(unsplit.hands)
        if not (hand.doubles or hand.suit or hand.unlike or hand.switched)
        and chooses[index]
        and possible[index].any()
    }
    return FrozenDict(sorted(plays.items(), key=lambda item: (len(item[0]), item[0])))
