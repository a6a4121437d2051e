"""The stakes that a strategy places."""

import numpy as np

from bjcalc.engine.multisets import Array
from bjcalc.engine.play import DEAL_ORDERS, Play
from bjcalc.engine.player import follow, rows_in_use
from bjcalc.engine.splits import MOST_EXTRA, split_starts, split_terms
from bjcalc.engine.weights import Number


def starts(play: Play, extra: int) -> Array:
    """[state, upcard]: the hands of a round that start there with `extra` more pair cards out.

    The counts are signed, as the split terms are. Naturals and surrenders start no hand.
    """
    lattice = play.masses.lattice
    begun = np.zeros(play.drawing.choice.shape, np.int32)
    if extra == 0:
        begun[lattice.deals] = DEAL_ORDERS * play.played
    terms = np.array(
        [split_terms(limit) if limit > 1 else 0 * split_terms(2) for limit in range(5)]
    )
    for kind, states in enumerate(split_starts(lattice)):
        begun[states] = terms[play.split_limits[lattice.split_from[states]], kind, extra]
    return begun


def extra_cards(play: Play) -> range:
    """The numbers of extra pair cards with which any hand starts."""
    return range(min(max(2 * int(play.split_limits.max()) - 4, 0), MOST_EXTRA) + 1)


def average_wager(play: Play) -> Number:
    """Every stake placed in a round, refunded or not, in initial bets."""
    masses, lattice, weights = play.masses, play.masses.lattice, play.masses.weights
    peeked = [masses.rules.peeks(up) for up in masses.ups]
    raised = 0
    for extra in extra_cards(play):
        begun = starts(play, extra)
        doubles = follow(lattice, play.drawing.choice, begun).doubles
        if play.split_doubles is not None:
            doubles[lattice.split_from > 0] = 0
            raised += play.split_doubles[play.split_limits > 0].sum()
        stakes = begun + doubles
        if extra == 0:  # the first bet is counted apart, as it is placed whatever the peek finds
            splits = play.split_limits[lattice.pair[lattice.deals]] > 0
            stakes[lattice.deals] -= DEAL_ORDERS * play.played + splits
        states = rows_in_use(stakes)
        dealt, live, _, _ = masses.standing(states, extra)
        raised += (stakes[states].astype(weights.dtype) * np.where(peeked, live, dealt)).sum()
    return 1 + weights.ratio(raised, weights.scale[0])
