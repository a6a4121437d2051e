"""The forward pass: how many card orders lead to each state, once the choices are made."""

import numpy as np

from bjcalc.engine.solve.masses import Masses
from bjcalc.numeric import Array


def follow(masses: Masses, choice: Array, begun: Array) -> Array:
    """[state, column]: the hands that get there, given those that begin in each state."""
    columns = begun.shape[1]
    reached = np.concatenate([begun, np.zeros_like(begun[:1])])  # the last row is for busts
    for states, _, draws in masses.game.graph.levels:
        here, chosen = reached[states].ravel(), choice[states].ravel()
        for action, (children, share, _) in draws.items():
            drawing = np.flatnonzero((chosen == action) & (here != 0))
            state, column = np.divmod(drawing, columns)
            targets = children.take(state, 1) * columns + column
            counts = np.tile(here[drawing], len(children))
            if share is not None:
                counts *= masses.shares[share.take(state, 1).ravel()]
            np.add.at(reached.ravel(), targets.ravel(), counts)
    return reached[:-1]


def one_of_each_pair(masses: Masses, start: int) -> Array:
    """[state, column]: one split hand of every pair, begun in this way."""
    game, (states, shares, groups) = masses.game, masses.game.splits
    begun = np.zeros((game.graph.count, len(game.showings)), masses.weights.dtype)
    own = groups % len(game.starts) == start
    begun[states[own]] = masses.weights.numbers(shares[own, None])
    return begun
