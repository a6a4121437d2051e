"""A strategy's choices, and the forward pass: how many card orders lead to each hand.

Counts of card orders are by [state, column]. They are signed, as the terms of a split are, and
fractional where suits or faces count.
"""

from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.split_terms import most_extra
from bjcalc.engine.solve.masses import Masses
from bjcalc.numeric import Array


class Plan(NamedTuple):
    """How one box is played, beside the other cards that `masses` has out."""

    masses: Masses
    choice: Array
    """[state, column]: the action taken. Only the first two cards ever split here."""
    limit: Array
    """[pair, column]: the hands that a split goes up to."""
    dealt: Array
    """[deal, column]: the card orders in which those two cards are dealt."""
    played: Array
    """The same for the two cards that are played. Only a switch makes them differ."""
    split_stakes: Array | None = None
    """Under `full`, where split hands do not follow `choice`: the mass of all their stakes."""

    def follow(self, begun: Array) -> Array:
        """The hands that reach each state, given those that begin in each."""
        columns = begun.shape[1]
        reached = np.concatenate([begun, np.zeros_like(begun[:1])])  # the last row is for busts
        for states, _, draws in self.masses.game.graph.levels:
            here, chosen = reached[states].ravel(), self.choice[states].ravel()
            for action, (children, share, _) in draws.items():
                # Each hand that draws passes its count on to every child, in the same column.
                drawing = np.flatnonzero((chosen == action) & (here != 0))
                state, column = np.divmod(drawing, columns)
                targets = children.take(state, 1) * columns + column
                counts = np.tile(here[drawing], len(children))
                if share is not None:
                    counts *= self.masses.shares[share.take(state, 1).ravel()]
                np.add.at(reached.ravel(), targets.ravel(), counts)
        return reached[:-1]

    def deals_begun(self) -> Array:
        """The round's first two cards."""
        begun = np.zeros(self.choice.shape, self.played.dtype)
        np.add.at(begun, self.masses.game.deals.state, self.played)
        return begun

    def split_hands_begun(self, extra: int) -> Array:
        """The split hands of a round that begin with `extra` more pair cards out."""
        game, weights, times_split = self.masses.game, self.masses.weights, self.times_split()
        columns = self.choice.shape[1]
        by_start = np.zeros((len(game.pairs), len(game.starts), columns), weights.dtype)
        for limit in range(2, game.hand_limits.max(initial=0) + 1):
            if extra <= most_extra(limit):
                coefficients = weights.numbers(game.split_terms(limit)[..., extra])
                by_start += coefficients[..., None] * (times_split * (self.limit == limit))[:, None]
        states, shares, groups = game.splits
        by_state = weights.numbers(shares)[:, None] * by_start.reshape(-1, columns)[groups]
        begun = np.zeros(self.choice.shape, weights.dtype)
        np.add.at(begun, states, by_state)
        return begun

    def all_begun(self, extra: int) -> Array:
        """Every hand of a round that begins with `extra` more pair cards out."""
        begun = self.split_hands_begun(extra)
        return begun if extra else begun + self.deals_begun()

    def one_of_each_pair(self, start: int) -> Array:
        """One split hand of every pair, begun in this way."""
        game, weights = self.masses.game, self.masses.weights
        states, shares, groups = game.splits
        starts_so = groups % len(game.starts) == start
        begun = np.zeros(self.choice.shape, weights.dtype)
        begun[states[starts_so]] = weights.numbers(shares[starts_so, None])
        return begun

    def times_split(self) -> Array:
        """[pair, column]: the card orders in which it is dealt and split."""
        game, times = self.masses.game, np.zeros(self.limit.shape, self.played.dtype)
        states = game.deals.state
        np.add.at(times, game.pair_index[states], self.played * (self.choice[states] == SPLIT))
        return times

    def extras_in_use(self) -> range:
        """The numbers of extra pair cards with which any hand starts."""
        return range(most_extra(self.limit[self.times_split() != 0].max(initial=0)) + 1)
