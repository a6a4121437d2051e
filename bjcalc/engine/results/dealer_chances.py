"""How the dealer's hand ends, with no player's hand in play."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import numpy as np

from bjcalc.blas import one_thread
from bjcalc.engine.compile.dealer_finals import dealer_finals
from bjcalc.engine.kernel.dealer_masses import dealer_masses, outcome_masses
from bjcalc.engine.kernel.multisets import MOST_CARDS, counts_of, key_of
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.kernel.weights import Weights, weights_by_shoe
from bjcalc.game.cards import ACE, RANKS, TEN
from bjcalc.game.dealer import HIGHEST_TOTAL, Dealer, Ending, Shown
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array, ratio_or_zero

Label = TypeVar("Label", bound=Hashable)


def dealer_hands(dealer: Dealer) -> tuple[Array, Array]:
    """Every final hand: its cards by [hand, rank - 1], and its orderings by [hand, upcard - 1]."""
    finals = dealer_finals(dealer, tuple((rank,) for rank in RANKS), 3)
    natural = counts_of(np.array([key_of([ACE, TEN])]))
    return np.vstack([counts_of(finals.keys), natural]), np.vstack([finals.orderings, natural])


@one_thread()
def dealer_totals(dealer: Dealer, shown: Shown, left: Array, *, infinite: bool) -> Array:
    """Given no natural, the chances by [shoe, total]. `left` is [shoe, rank - 1], less `shown`."""
    finals = dealer_finals(dealer, (shown,), 2)
    as_bytes = np.ascontiguousarray(left).view(f"V{left.itemsize * len(RANKS)}").ravel()
    _, firsts, alike = np.unique(as_bytes, return_index=True, return_inverse=True)
    draws = counts_of(finals.keys - key_of(shown))
    weights = weights_by_shoe(draws, left[firsts], infinite=infinite)  # each distinct shoe once
    totals = np.array([ending.total for ending in finals.endings])[finals.ending]
    by_total = weights @ (np.eye(HIGHEST_TOTAL + 1)[totals] * finals.orderings)
    return ratio_or_zero(by_total, by_total.sum(1, keepdims=True))[alike]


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
    outcomes = [*(name for name in dict.fromkeys(labels) if name != remainder), remainder]
    dealer = finals.sorted_into(tuple(map(outcomes.index, labels)))
    removals = Removals(np.array([key_of(())]), needs=len(dealer.by_outcome))
    weights = Weights(shoe, exact=exact, depth=MOST_CARDS)
    masses = outcome_masses(dealer_masses(weights, dealer, removals))[removals.row[0]]
    named = [*outcomes, label(Ending.natural_under(()))]
    return {name: masses[..., np.array([n == name for n in named])].sum(-1) for name in named}
