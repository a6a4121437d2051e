"""What splitting is worth, once the split hands' choices are made."""

from typing import NamedTuple

import numpy as np

from bjcalc.engine.solve.backward import work_back
from bjcalc.engine.solve.choices import Choices, first_best, pick
from bjcalc.engine.solve.masses import Masses
from bjcalc.game.moves import ACTIONS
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
    for extra, payout in enumerate(
        [policy.payout[states], *_payouts_with_extras(masses, policy.choice)]
    ):
        staked = game.graph.stake[states, None] * masses.contested(masses.rows(states, extra))
        net = weights.numbers(shares)[:, None] * (payout - staked)
        np.add.at(hands[:, :, extra], np.divmod(groups, len(game.starts)), net)
    return hands


def _payouts_with_extras(masses: Masses, choice: Array) -> list[Array]:
    """[start state, column] under the same choices, with each number of extra pair cards out."""
    extras, starts = masses.game.extras[1:], masses.game.splits.state
    if not extras:
        return []
    if not masses.by_loops:
        chosen = np.zeros((len(ACTIONS), len(choice)), bool)  # [action, state]
        split = np.flatnonzero(masses.game.graph.split_from)
        chosen[choice[split].T, split] = True
        return [
            work_back(masses, extra, given=choice, wanted=chosen).payout[starts] for extra in extras
        ]
    from bjcalc.engine.fast.backward_loops import payouts

    rows = np.array([masses.rows(slice(None), extra) for extra in extras])
    by_start = payouts(choice, masses.game.loop_tables, masses.planes, rows, starts)
    return list(np.moveaxis(by_start, -1, 0))


def best_split(masses: Masses, hands: Array, *, extra: int = 0, most: bool = False) -> Splitting:
    """Split to the best allowed number of hands, or to the `most`, beside `extra` more hands."""
    game, weights = masses.game, masses.weights
    allowed = game.hand_limits - extra
    options, legal = {}, {}
    for limit in range(2, allowed.max() + 1):
        terms = weights.numbers(game.split_terms(limit, 1, extra))[..., None]
        options[limit] = (terms * hands[:, :, extra : extra + terms.shape[2]]).sum((1, 2))
        legal[limit] = allowed == limit if most else allowed >= limit
    pair_weight = masses.dealt(masses.rows(game.lone_cards, extra))
    limits = first_best(options, legal, weights.slack(pair_weight))
    return Splitting(limits, pick(options, limits))
