"""What splitting is worth, once the split hands' choices are made."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from bjcalc.blas import one_thread
from bjcalc.engine.kernel.multisets import distinct
from bjcalc.engine.solve.choices import Choices, first_best, pick
from bjcalc.engine.solve.forward import follow, one_of_each_pair
from bjcalc.engine.solve.masses import Masses
from bjcalc.numeric import Array


class Splitting(NamedTuple):
    """By [place in the game's pairs, column]."""

    limit: Array
    """The hands to resplit up to."""
    mass: Array


def split_hands(masses: Masses, policy: Choices) -> Array:
    """The net masses of one split hand, by [pair, start, extra pair cards out, column]."""
    game, weights, (states, shares, groups) = masses.game, masses.weights, masses.game.splits
    shape = (len(game.pairs), len(game.starts), len(game.extras), len(game.showings))
    hands = np.zeros(shape, weights.dtype)
    payouts = [policy.payout, *_payouts_by_loops(masses, policy.choice)]
    for extra, payout in enumerate(payouts):
        staked = game.graph.stake[states, None] * masses.contested(masses.rows(states, extra))
        net = weights.numbers(shares)[:, None] * (payout[states] - staked)
        np.add.at(hands[:, :, extra], np.divmod(groups, len(game.starts)), net)
    if len(payouts) < len(game.extras):  # in numpy, one pass forward does for all the extras
        hands[:, :, 1:] = sum(
            _by_pair(masses, states, times, mass)
            for states, times, mass in _terms(masses, policy.choice)
            if len(states)
        )
    return hands


def _payouts_by_loops(masses: Masses, choice: Array) -> list[Array]:
    """For each number of extra pair cards from one up, if the compiled loops are in use."""
    if not (masses.by_loops and (extras := masses.game.extras[1:])):
        return []
    from bjcalc.engine.fast.backward_loops import payouts

    rows = np.array([masses.rows(slice(None), extra) for extra in extras])
    return list(np.moveaxis(payouts(choice, masses.game.loop_tables, masses.planes, rows), -1, 0))


def _terms(
    masses: Masses, choice: Array
) -> Iterator[tuple[Array, Array, Callable[[Array], Array]]]:
    """With its choices fixed, a hand nets the payouts where it ends, less the stakes it places.

    A term is some states, how often each counts by [start, state, column], and their mass by row.
    """
    game, graph = masses.game, masses.game.graph
    begun = [one_of_each_pair(masses, start) for start in game.starts]
    reached = [follow(masses, choice, hands) for hands in begun]
    met = np.logical_or.reduce([times != 0 for times in reached])

    def taking(action: int, states: Array) -> tuple[Array, Array]:
        taken = met.take(states, 0) & (choice.take(states, 0) == action)
        used = distinct(np.flatnonzero(taken) // taken.shape[1])
        return states[used], np.array([times.take(states[used], 0) for times in reached]) * taken[
            used
        ]

    for action, settlement, ending in game.ends:
        yield *taking(action, ending), partial(masses.payout, settlement=settlement)
    for action in game.kinds.drawing:
        added = game.kinds.added[action, graph.kind]
        states, times = taking(action, np.flatnonzero(added))
        yield states, times * -added[states, None], masses.contested
    states = distinct(game.splits.state)
    stakes = np.array([hands[states] for hands in begun]) * graph.stake[states, None]
    yield states, -stakes, masses.contested


@one_thread()
def _by_pair(masses: Masses, states: Array, times: Array, mass: Callable[[Array], Array]) -> Array:
    """[pair, start, extra - 1, column]: the sum of one term."""
    game = masses.game
    member = np.equal.outer(game.pairs, game.graph.split_from[states]).astype(times.dtype)
    sums = [member @ (times * mass(masses.rows(states, extra))) for extra in game.extras[1:]]
    return np.transpose(sums, (2, 1, 0, 3))


def best_split(masses: Masses, hands: Array, *, extra: int = 0, most: bool = False) -> Splitting:
    """Split to the best allowed number of hands, or to the `most`, beside `extra` more hands."""
    game, weights = masses.game, masses.weights
    allowed = game.hand_limits[:, None] - extra
    options, legal = {}, {}
    for limit in range(2, allowed.max() + 1):
        terms = weights.numbers(game.split_terms(limit, 1, extra))[..., None]
        options[limit] = (terms * hands[:, :, extra : extra + terms.shape[2]]).sum((1, 2))
        legal[limit] = allowed == limit if most else allowed >= limit
    pair_weight = masses.dealt(masses.rows(game.lone_cards, extra))
    limits = first_best(options, legal, weights.slack(pair_weight))
    return Splitting(limits, pick(options, limits))
