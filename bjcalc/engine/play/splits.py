"""What splitting is worth, once the split hands' choices are made."""

from typing import NamedTuple

import numpy as np

from bjcalc.engine.play.backward import Policy, first_best, pick
from bjcalc.engine.play.forward import follow, one_of_each_pair
from bjcalc.engine.play.masses import Masses
from bjcalc.numeric import Array


class Splitting(NamedTuple):
    """By [place in the game's pairs, column]."""

    limit: Array
    """The hands to resplit up to."""
    mass: Array


def split_hands(masses: Masses, policy: Policy) -> Array:
    """The net masses of one split hand, by [pair, start, extra pair cards out, column]."""
    game, weights, (states, shares, groups) = masses.game, masses.weights, masses.game.splits
    shape = (len(game.pairs), len(game.starts), len(game.extras), len(game.showings))
    hands = np.zeros(shape, weights.dtype)
    staked = game.graph.stake[states, None] * masses.contested(masses.rows(states))
    net = weights.numbers(shares)[:, None] * (policy.payout[states] - staked)
    np.add.at(hands[:, :, 0], np.divmod(groups, len(game.starts)), net)
    for start in game.starts if len(game.extras) > 1 else ():
        _add_extra_cards(hands[:, start], masses, policy.choice, one_of_each_pair(masses, start))
    return hands


def _add_extra_cards(hands: Array, masses: Masses, choice: Array, begun: Array) -> None:
    """The choices are fixed by now, so a hand's mass is a sum over the states that it reaches."""
    game, graph = masses.game, masses.game.graph
    reached = follow(masses, choice, begun)
    spots = np.flatnonzero(reached != 0)
    state, column = np.divmod(spots, len(game.showings))
    action, kind, times = choice.take(spots), graph.kind[state], reached.take(spots)
    staked = times * game.kinds.added[action, kind] + begun.take(spots) * graph.stake[state]
    net = masses.net_at(game.payoffs.ends[action, kind], column, times, staked)
    pair = np.searchsorted(game.pairs, graph.split_from[state])
    for extra in game.extras[1:]:
        np.add.at(hands[:, extra], (pair, column), net(masses.rows(state, extra)))


def best_split(masses: Masses, hands: Array, *, others: int = 0, most: bool = False) -> Splitting:
    """Split to the best allowed number of hands, or to the `most`, beside `others` more hands."""
    game, weights = masses.game, masses.weights
    allowed = game.hand_limits[:, None] - others
    options, legal = {}, {}
    for limit in range(2, allowed.max() + 1):
        terms = weights.numbers(game.split_terms(limit, 1, others))[..., None]
        options[limit] = (terms * hands[:, :, others : others + terms.shape[2]]).sum((1, 2))
        legal[limit] = allowed == limit if most else allowed >= limit
    pair_weight = masses.dealt(masses.rows(game.lone_cards, others))
    limits = first_best(options, legal, weights.slack(pair_weight))
    return Splitting(limits, pick(options, limits))
