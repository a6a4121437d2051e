"""Standing, hitting and doubling: a backward pass for values, a forward pass for frequencies.

Arrays here are [state, upcard]. A *mass* is a value times the weight of the cards that are out.
A *payout* is the mass that comes back to a hand whose first bet is already counted as lost. A
bust pays out nothing, so a hit's payout is the plain sum of its children's.
"""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from bjcalc.engine.dealer import DealerMasses, dealer_masses
from bjcalc.engine.lattice import DOUBLE, HIT, STAND, Lattice, legal_actions
from bjcalc.engine.multisets import Array, distinct
from bjcalc.engine.removals import TOTALS
from bjcalc.engine.weights import Weights
from bjcalc.game.hand import natural_hole
from bjcalc.game.rules import Rules

_PLANE = np.clip(np.arange(24) - TOTALS[0], 0, len(TOTALS))
"""By total: where `at_least` holds the dealer's reaching it. The last plane is all zero."""


class Standing(NamedTuple):
    dealt: Array
    """The weight of the player's cards and the upcard."""
    live: Array
    """The part of it in which the dealer has no natural."""
    stake: Array
    """The part in which this hand's bets are at risk. In the rest, the box loses one bet."""
    payout: Array


def standing(
    dealer: DealerMasses, rules: Rules, ups: tuple[int, ...], rows: Array, score: Array
) -> Standing:
    """What hands of these scores get by standing, with the cards of these rows out.

    Two bets come back, less one if the dealer reaches the score and another if he passes it.
    """
    dealt, live = dealer.dealt.take(rows, 0), dealer.live.take(rows, 0)
    at_least, payout = dealer.at_least.reshape(-1, len(ups)), 2 * live
    for total in (score, score + 1):
        plane = _PLANE.take(total)
        payout -= at_least.take(plane * len(dealer.live) + rows, 0)
    takes_all = [rules.natural_takes_all(up) and bool(natural_hole(up)) for up in ups]
    return Standing(
        dealt, live, np.where(takes_all, dealt, live) if any(takes_all) else live, payout
    )


class Masses:
    """All that follows from the rules and the shoe, whatever the strategy."""

    def __init__(
        self, rules: Rules, weights: Weights, lattice: Lattice, ups: tuple[int, ...]
    ) -> None:
        self.rules, self.weights, self.lattice, self.ups = rules, weights, lattice, ups
        self.legal = legal_actions(lattice, rules, ups)
        self._dealer = dealer_masses(weights, rules, lattice.removals, ups)
        self._deeper: dict[int, Masses] = {}
        self._fill(extra=0)

    def _fill(self, extra: int) -> None:
        self.dealt, self.live, self.stake, self.stand = self.standing(slice(None), extra)
        self.slack = self.weights.slack(self.dealt)
        doubles = np.flatnonzero(self.legal[DOUBLE, :, 0])
        drawn = _with_bust(self.stand).take(self.lattice.children[doubles].T, 0).sum(0)
        self.double = np.zeros_like(self.stand)
        self.double[doubles] = 2 * drawn - self.stake[doubles]

    def with_extra(self, extra: int) -> "Masses":
        """The same with `extra` more pair cards out beside each split hand."""
        if extra and extra not in self._deeper:
            deeper = self._deeper[extra] = copy(self)
            deeper._deeper = {}
            deeper._fill(extra)
        return self._deeper.get(extra, self)

    def standing(self, states: Array | slice, extra: int) -> Standing:
        """These states' masses with `extra` more pair cards out."""
        rows, score = self.lattice.removals.row[extra, states], self.lattice.score[states]
        return standing(self._dealer, self.rules, self.ups, rows, score)


class Drawing(NamedTuple):
    """How each hand is played once splitting and surrender are set aside."""

    choice: Array
    """Stand, hit or double."""
    hit: Array
    """The payout of a hit, and of playing on by `choice`."""
    payout: Array


def draw(masses: Masses, *, choice: Array | None = None, model: Array | None = None) -> Drawing:
    """Work back from 21, following `choice` or else choosing the best action.

    With `model`, each state chooses by the payouts of another state of the same hard total.
    """
    hit, payout = np.empty_like(masses.stand), _with_bust(masses.stand)
    chosen = np.zeros(hit.shape, np.int8) if choice is None else choice
    options = (masses.stand, hit, masses.double)
    for states, children in reversed(masses.lattice.levels):
        payout.take(children, 0).sum(0, out=hit[states])
        if choice is None:
            seen = states if model is None else model[states]
            chosen[states] = first_best(
                [option[seen] for option in options], masses.legal[:, states], masses.slack[seen]
            )
        payout[states] = pick([option[states] for option in options], chosen[states])
    return Drawing(chosen, hit, payout[:-1])


def first_best(options: Sequence[Array], legal: Array, slack: Array) -> Array:
    """The index of the best legal option. A later one must be ahead by more than `slack`."""
    choice, best = np.zeros(slack.shape, np.int8), options[0]
    found = legal[0]
    for index in range(1, len(options)):
        if legal[index].any():
            wins = legal[index] & ((options[index] > best + slack) | ~found)
            choice = np.maximum(choice, wins * np.int8(index))
            best, found = np.where(wins, options[index], best), found | wins
    return choice


def pick(options: Sequence[Array], choice: Array) -> Array:
    picked = options[0]
    for index in range(1, choice.max() + 1):
        picked = np.where(choice == index, options[index], picked)
    return picked


class Traffic(NamedTuple):
    """The number of card orders that lead to each state."""

    decides: Array
    """It has a choice to make."""
    stands: Array
    """It ends there, with one bet."""
    doubles: Array
    """It doubles there."""
    doubled: Array
    """It ends there, with two bets."""


def follow(lattice: Lattice, choice: Array, starts: Array) -> Traffic:
    """Work forward from `starts`, the number of hands that begin in each state."""
    decides, hits = starts.astype(np.int32), _with_bust(np.zeros(starts.shape, np.int32))
    hitting = choice == HIT
    for states, _ in lattice.levels:
        decides[states] += hits.take(lattice.parents[:, states], 0).sum(0, dtype=np.int32)
        hits[states] = decides[states] * hitting[states]
    doubles, doubled = decides * (choice == DOUBLE), np.zeros_like(hits)
    doubling = rows_in_use(doubles)
    for children in lattice.children[doubling].T:
        doubled[children] += doubles[doubling]
    return Traffic(decides, decides * (choice == STAND), doubles, doubled[:-1])


def rows_in_use(counts: Array) -> Array:
    """The states that have a count other than zero."""
    return distinct(np.flatnonzero(counts != 0) // counts[0].size)


def _with_bust(array: Array) -> Array:
    """The array with one more row, of zeros, for busted hands."""
    return np.concatenate([array, np.zeros_like(array[:1])])
