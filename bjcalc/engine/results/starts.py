"""Where a round's hands begin, and how often.

Counts are card orders, by [state, column]. They are signed, as the terms of a split are, and
fractional where suits or faces count.
"""

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.splits import most_extra
from bjcalc.engine.play.play import Play
from bjcalc.numeric import Array


def deal_starts(play: Play) -> Array:
    """The round's first two cards."""
    weights, (states, counts, _) = play.masses.weights, play.game.deals
    begun = np.zeros(play.choice.shape, weights.dtype)
    begun[states] = weights.numbers(counts)[:, None]
    return begun


def times_split(play: Play) -> Array:
    """[pair, column]: the card orders in which it is dealt and split."""
    game, (states, counts, _) = play.game, play.game.deals
    times = np.zeros(play.split.limit.shape, play.masses.weights.dtype)
    splitting = play.masses.weights.numbers(counts)[:, None] * (play.choice[states] == SPLIT)
    np.add.at(times, game.place_of_pair[states], splitting)
    return times


def extras_in_use(play: Play) -> range:
    """The numbers of extra pair cards with which any hand starts."""
    return range(most_extra(play.split.limit[times_split(play) != 0].max(initial=0)) + 1)


def split_starts(play: Play, extra: int) -> Array:
    """The split hands of a round that begin with `extra` more pair cards out."""
    game, weights, times = play.game, play.masses.weights, times_split(play)
    terms = np.zeros((len(game.pairs), len(game.starts), len(game.showings)), weights.dtype)
    for limit in range(2, game.hand_limits.max(initial=0) + 1):
        if extra <= most_extra(limit):
            coefficients = weights.numbers(game.split_terms(limit)[..., extra])
            terms += coefficients[..., None] * (times * (play.split.limit == limit))[:, None]
    states, counts, groups = game.splits
    begun = np.zeros(play.choice.shape, weights.dtype)
    by_group = terms.reshape(-1, len(game.showings))
    np.add.at(begun, states, weights.numbers(counts)[:, None] * by_group[groups])
    return begun


def all_starts(play: Play, extra: int) -> Array:
    """Every hand of a round that begins with `extra` more pair cards out."""
    begun = split_starts(play, extra)
    return begun if extra else begun + deal_starts(play)
