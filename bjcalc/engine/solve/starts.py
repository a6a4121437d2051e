"""Where a round's hands begin, and how often.

Counts are card orders, by [state, column]. They are signed, as the terms of a split are, and
fractional where suits or faces count.
"""

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.split_terms import most_extra
from bjcalc.engine.solve.plan import Plan
from bjcalc.numeric import Array


def deal_starts(plan: Plan) -> Array:
    """The round's first two cards."""
    begun = np.zeros(plan.choice.shape, plan.played.dtype)
    np.add.at(begun, plan.masses.game.deals.state, plan.played)
    return begun


def times_split(plan: Plan) -> Array:
    """[pair, column]: the card orders in which it is dealt and split."""
    game, times = plan.masses.game, np.zeros(plan.limit.shape, plan.played.dtype)
    states = game.deals.state
    np.add.at(times, game.place_of_pair[states], plan.played * (plan.choice[states] == SPLIT))
    return times


def extras_in_use(plan: Plan) -> range:
    """The numbers of extra pair cards with which any hand starts."""
    return range(most_extra(plan.limit[times_split(plan) != 0].max(initial=0)) + 1)


def split_hands_begun(plan: Plan, extra: int) -> Array:
    """The split hands of a round that begin with `extra` more pair cards out."""
    game, weights, times = plan.masses.game, plan.masses.weights, times_split(plan)
    columns = plan.choice.shape[1]
    terms = np.zeros((len(game.pairs), len(game.starts), columns), weights.dtype)
    for limit in range(2, game.hand_limits.max(initial=0) + 1):
        if extra <= most_extra(limit):
            coefficients = weights.numbers(game.split_terms(limit)[..., extra])
            terms += coefficients[..., None] * (times * (plan.limit == limit))[:, None]
    states, shares, groups = game.splits
    begun = np.zeros(plan.choice.shape, weights.dtype)
    np.add.at(begun, states, weights.numbers(shares)[:, None] * terms.reshape(-1, columns)[groups])
    return begun


def all_starts(plan: Plan, extra: int) -> Array:
    """Every hand of a round that begins with `extra` more pair cards out."""
    begun = split_hands_begun(plan, extra)
    return begun if extra else begun + deal_starts(plan)
