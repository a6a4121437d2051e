"""The door's other half: what else may be asked of a solution, and of the dealer."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import numpy as np

from bjcalc.blas import one_thread
from bjcalc.engine.compile.dealer_finals import dealer_finals
from bjcalc.engine.kernel.dealer_masses import dealer_masses, outcome_masses
from bjcalc.engine.kernel.multisets import MOST_CARDS, counts_of, key_of
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.kernel.weights import Weights, weights_by_shoe
from bjcalc.engine.results import moments, switching, tally
from bjcalc.engine.results import round_endings as round_ends
from bjcalc.engine.results.polynomial import Polynomial
from bjcalc.engine.results.round_endings import ROUNDING, Extremes, OneHand, Rounds
from bjcalc.engine.results.switching import SwitchTable
from bjcalc.engine.results.tally import Sums, Tally, Unsplit
from bjcalc.engine.solution import Solution
from bjcalc.engine.solve.switch import SwitchPlay
from bjcalc.game.cards import ACE, RANKS, TEN
from bjcalc.game.dealer import HIGHEST_TOTAL, Dealer, Ending, Shown
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array

__all__ = [
    "ROUNDING",
    "Extremes",
    "OneHand",
    "Polynomial",
    "Rounds",
    "Sums",
    "SwitchTable",
    "Tally",
    "Unsplit",
]

Label = TypeVar("Label", bound=Hashable)


@one_thread()
def variance(solved: Solution) -> float:
    return moments.variance(solved._play)


@one_thread()
def rounds(solved: Solution) -> Rounds:
    return round_ends.rounds(solved._play.plans)


def action_rates(solved: Solution) -> dict[str, float]:
    play = solved._play
    rates = dict[str, float](round_ends.action_rates(play.plans).items())
    if isinstance(play, SwitchPlay):
        rates["switch"] = switching.switch_rate(play)
    return rates


def extremes(solved: Solution) -> Extremes:
    return round_ends.extremes(solved._play.plans[0])


@one_thread()
def covariance(solved: Solution) -> float:
    """Between two boxes that each play by their own cards against one dealer's hand."""
    return moments.covariance(solved._play)


def polynomial(solved: Solution) -> Polynomial:
    """The EV of these same choices on any shoe."""
    return Polynomial(solved._play.plans)


@one_thread()
def tallied(solved: Solution, longest: int = 3) -> Tally:
    """By kind of hand, with sizes told apart as far as the rules do, or up to `longest`.

    In Switch, this and `unsplit_hands` are for one hand on its own, as it is dealt.
    """
    return tally.tally(solved._play.beside(()), longest)


def unsplit_hands(solved: Solution, longest: int = BLACKJACK) -> Unsplit:
    return tally.unsplit(solved._play.beside(()), longest)


def switch_table(solved: Solution) -> SwitchTable | None:
    play = solved._play
    return switching.switch_table(play) if isinstance(play, SwitchPlay) else None


def switches(solved: Solution) -> Array:
    """Whether to switch, by each of the four cards' rank - 1, and then by what the dealer shows."""
    assert isinstance(solved._play, SwitchPlay)
    return solved._play.switches.reshape((len(RANKS),) * 4 + (-1,))


def dealer_hands(dealer: Dealer) -> tuple[Array, Array]:
    """Every final hand: its cards by [hand, rank - 1], and its orderings by [hand, upcard - 1]."""
    finals = dealer_finals(dealer, tuple((rank,) for rank in RANKS), 3)
    natural = counts_of(np.array([key_of([ACE, TEN])]))
    return np.vstack([counts_of(finals.keys), natural]), np.vstack([finals.orderings, natural])


@one_thread()
def dealer_totals(dealer: Dealer, shown: Shown, left: Array, *, infinite: bool) -> Array:
    """Given no natural, the chances by [shoe, total]. `left` is [shoe, rank - 1], less `shown`."""
    finals = dealer_finals(dealer, (shown,), 2)
    weights = weights_by_shoe(counts_of(finals.keys - key_of(shown)), left, infinite=infinite)
    totals = np.array([ending.total for ending in finals.endings])[finals.ending]
    found = weights @ (np.eye(HIGHEST_TOTAL + 1)[totals] * finals.orderings)
    return found / np.maximum(found.sum(1, keepdims=True), np.finfo(float).tiny)  # type: ignore[no-any-return]


def dealer_weights(
    rules: Rules,
    shoe: Shoe,
    label: Callable[[Ending], Label],
    *,
    exact: bool = False,
) -> dict[Label, Array]:
    """For each label of the dealer's endings, its weight by what shows.

    Weights are in proportion to chances, and are integers when exact.
    """
    finals = dealer_finals(rules.dealer, rules.dealer.showings, rules.paytable.dealer_longest)
    labels = list(map(label, finals.endings))
    remainder = labels[finals.commonest(list(map(labels.index, labels)))]
    outcomes = sorted(dict.fromkeys(labels), key=lambda found: found == remainder)
    dealer = finals.sorted_into(tuple(map(outcomes.index, labels)))
    removals = Removals(np.array([key_of(())]), needs=len(dealer.by_outcome))
    weights = Weights(shoe, exact=exact, depth=MOST_CARDS)
    masses = outcome_masses(dealer_masses(weights, dealer, removals))[removals.row[0]]
    named = [*outcomes, label(Ending.natural_under(()))]
    return {name: masses[..., np.array([n == name for n in named])].sum(-1) for name in named}
