"""The stakes that a strategy places."""

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.play.play import Play
from bjcalc.engine.results.starts import (
    deal_starts,
    extras_in_use,
    split_starts,
    times_split,
)
from bjcalc.numeric import Array, Number


def average_wager(play: Play) -> Number:
    """Every real stake placed in a round, refunded or not, in initial bets."""
    weights, dealt = play.masses.weights, deal_starts(play)
    # The first bet is placed whatever the peek finds. A split counts it again, as its first hand.
    raised = _placed(play, _added(play, dealt) - dealt * (play.choice == SPLIT))
    if play.split_stakes is not None:
        raised += (times_split(play) * play.split_stakes).sum()
    else:
        for extra in extras_in_use(play):
            begun = split_starts(play, extra)
            stakes = begun * play.game.graph.stake[:, None] + _added(play, begun)
            raised += _placed(play, stakes, extra)
    return 1 + weights.ratio(raised, weights.scale[0])


def _added(play: Play, begun: Array) -> Array:
    """[state, column]: the stakes that these hands add there by doubling."""
    added: Array = play.game.kinds.added[play.choice, play.game.graph.kind[:, None]]
    return play.follow(begun) * added


def _placed(play: Play, stakes: Array, extra: int = 0) -> Number:
    states = np.flatnonzero((stakes != 0).any(1))
    return (stakes[states] * play.masses.played(play.masses.rows(states, extra))).sum()
