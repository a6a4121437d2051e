"""The door's other half: what else may be asked of a solution, and of the dealer."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np

from bjcalc.engine.compile.dealer import dealer_finals
from bjcalc.engine.kernel.dealer import MOST_CARDS, dealer_masses, outcome_masses
from bjcalc.engine.kernel.multisets import key_of
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.kernel.weights import Weights
from bjcalc.engine.results import moments, tally
from bjcalc.engine.results.moments import Spread
from bjcalc.engine.results.polynomial import Polynomial
from bjcalc.engine.results.tally import Sums, Tally, Unsplit
from bjcalc.engine.solve import Solution
from bjcalc.game.dealer import Ending
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array

__all__ = ["Polynomial", "Spread", "Sums", "Tally", "Unsplit"]

Label = TypeVar("Label", bound=Hashable)


def spread(solved: Solution) -> Spread:
    return moments.spread(solved._play)


def covariance(solved: Solution) -> float:
    """Between two boxes that each play by their own cards against one dealer's hand."""
    return moments.covariance(solved._play)


def polynomial(solved: Solution) -> Polynomial:
    """The EV of these same choices on any shoe."""
    return Polynomial(solved._play)


def tallied(solved: Solution, longest: int = 3) -> Tally:
    """By kind of hand, with sizes told apart as far as the rules do, or up to `longest`."""
    return tally.tally(solved._play, longest)


def unsplit_hands(solved: Solution, longest: int = BLACKJACK) -> Unsplit:
    return tally.unsplit(solved._play, longest)


def dealer_weights(
    rules: Rules,
    shoe: Shoe,
    label: Callable[[Ending], Label],
    out: Sequence[Sequence[int]] = ((),),
    *,
    exact: bool = False,
) -> dict[Label, Array]:
    """For each label of the dealer's endings, its weight by [set of cards `out`, what shows].

    Weights are in proportion to chances, and are integers when exact.
    """
    finals = dealer_finals(rules.dealer, rules.dealer.showings, rules.paytable.dealer_longest)
    labels = list(map(label, finals.endings))
    remainder = labels[finals.commonest(list(map(labels.index, labels)))]
    outcomes = sorted(dict.fromkeys(labels), key=lambda found: found == remainder)
    dealer = finals.sorted_into(tuple(map(outcomes.index, labels)))
    removals = Removals(np.array(list(map(key_of, out))), needs=len(dealer.by_outcome))
    weights = Weights(shoe, exact=exact, depth=int(removals.size.max()) + MOST_CARDS)
    masses = outcome_masses(dealer_masses(weights, dealer, removals))[removals.row]
    named = [*outcomes, label(Ending.natural_under(()))]
    return {name: masses[..., np.array([n == name for n in named])].sum(-1) for name in named}
