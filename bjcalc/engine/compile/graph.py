"""Every hand that can arise, as the rows of arrays, with an edge for each card that it can draw."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.kinds import BUST, SPLIT, Kinds
from bjcalc.engine.kernel.multisets import PIPS, UNIT, distinct, key_of, runs
from bjcalc.errors import InputError
from bjcalc.game.cards import RANKS
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.numeric import Array

MAX_SITUATIONS = 10_000_000
"""States times columns. Each takes about 100 bytes."""


class Edges(NamedTuple):
    """Where one drawing action leads from some states. Busts lead one past the last state."""

    children: Array
    """[slot, state]"""
    share: Array | None
    """[slot, state]: a place in the kinds' `shares`; None if all are 1."""
    added: Array
    """The real stake that each state adds."""

    def of(self, states: slice, bust: int) -> "Edges":
        """For a run of the states, without the slots in which they all bust."""
        used = (self.children[:, states] != bust).any(1)
        share = None if self.share is None else self.share[used, states]
        shared = share is not None and share.any()
        return Edges(self.children[used, states], share if shared else None, self.added[states])


class Level(NamedTuple):
    """States whose children all lie in later levels."""

    states: slice
    legal: dict[int, Array]
    """[state, column], for each action that any of them may take, but for splitting."""
    draws: dict[int, Edges]


class Graph:
    """A *state* is a kind of hand, its multiset of cards, and its pair card if it was split."""

    def __init__(self, kinds: Kinds, roots: Sequence[Hand]) -> None:
        self.kinds, self._multisets = kinds, _multisets()
        self._state_of: dict[Hand, int] = {}
        self._shape = (len(kinds.hands), len(RANKS) + 1, len(self._multisets.keys))
        self._codes = self._grow(np.array([self._code(root) for root in roots]))
        kind, split_from, cards = np.unravel_index(self._codes, self._shape)
        size, hard = self._multisets.size[cards], self._multisets.pips[cards]
        # Hands of one or two cards have the most moves, so each of these sizes is one level.
        level = np.where(size <= 2, size, hard)
        order = np.argsort(level.astype(np.int8), kind="stable")
        self.count = len(order)
        self._state = np.empty_like(order)
        self._state[order] = np.arange(self.count)
        self.kind, self.split_from, self._cards = kind[order], split_from[order], cards[order]
        self.keys, self.size = self._multisets.keys[self._cards], size[order]
        self.stake = kinds.stake[self.kind]
        self.pair = np.array([hand.pair for hand in kinds.hands])[self.kind]
        draws = {action: self.edges(action) for action in kinds.drawing}
        self.levels = [self._level(run, draws) for run in runs(level) if run.start < run.stop]

    def find(self, hand: Hand) -> int:
        if hand not in self._state_of:
            self._state_of[hand] = int(self._states(np.array(self._code(hand))))
        return self._state_of[hand]

    @cached_property
    def children(self) -> Array:
        """[place in the kinds' `drawing`, state, slot]"""
        by_action = [self.edges(action).children.T for action in self.kinds.drawing]
        return np.array(by_action, np.uint32).reshape(-1, self.count, self.kinds.children.shape[-1])

    def cards_out(self, extra: int) -> Array:
        """Each state's cards and, after a split, the other pair card and `extra` more."""
        out: Array = self.keys + (1 + extra) * np.append(0, UNIT)[self.split_from]
        return out

    @cached_property
    def unsplit(self) -> Array:
        """The state that holds the same cards and stakes without a split."""
        twins = np.array([self.kinds.index(unsplit_twin(hand)) for hand in self.kinds.hands])
        return self._states(np.ravel_multi_index((twins[self.kind], 0, self._cards), self._shape))

    def _code(self, hand: Hand) -> int:
        cards = np.searchsorted(self._multisets.keys, key_of(hand.ranks))
        parts = (self.kinds.index(hand), hand.split_from, cards)
        return int(np.ravel_multi_index(parts, self._shape))

    def _states(self, codes: Array) -> Array:
        states: Array = self._state[np.searchsorted(self._codes, codes)]
        return states

    def _drawn(self, codes: Array, action: int) -> tuple[Array, Array]:
        """Whether each [state, slot] is an edge, and the codes to which those lead."""
        kind, split_from, cards = np.unravel_index(codes, self._shape)
        children = self.kinds.children[action].take(kind, 0)
        edges = children != BUST
        state, slot = np.nonzero(edges)
        grown = self._multisets.with_card[cards[state], slot % len(RANKS)]
        return edges, np.ravel_multi_index((children[edges], split_from[state], grown), self._shape)

    def _grow(self, roots: Array) -> Array:
        """The codes of all states, in order. They are found card by card."""
        root_sizes = self._multisets.size[roots % self._shape[-1]]
        by_size: list[Array] = []
        grown: list[Array] = []
        for size in range(root_sizes.min(), BLACKJACK + 1):
            by_size.append(distinct(np.concatenate([roots[root_sizes == size], *grown])))
            if sum(map(len, by_size)) * self.kinds.legal.shape[-1] > MAX_SITUATIONS:
                raise InputError(
                    f"these rules tell apart over {MAX_SITUATIONS:,} situations, which is the "
                    "limit; allow fewer doubles, or pay fewer suited hands"
                )
            if size >= root_sizes.max() and not len(by_size[-1]):
                break
            grown = [self._drawn(by_size[-1], action)[1] for action in self.kinds.drawing]
        return np.sort(np.concatenate(by_size))

    def edges(self, action: int) -> Edges:
        """From every state."""
        codes = np.ravel_multi_index((self.kind, self.split_from, self._cards), self._shape)
        edges, grown = self._drawn(codes, action)
        children = np.full(edges.shape, self.count)
        children[edges] = self._states(grown)
        share = (
            self.kinds.share[action].take(self.kind, 0).T if self.kinds.shares[1:].size else None
        )
        return Edges(children.T, share, self.kinds.added[action, self.kind])

    def _level(self, states: slice, draws: dict[int, Edges]) -> Level:
        by_action = self.kinds.legal.take(self.kind[states], 1)
        actions = [a for a in np.flatnonzero(by_action.any((1, 2))).tolist() if a != SPLIT]
        return Level(
            states,
            {action: by_action[action].copy() for action in actions},
            {action: draws[action].of(states, self.count) for action in actions if action in draws},
        )


def unsplit_twin(hand: Hand) -> Hand:
    """The hand whose play a split hand copies under `cdz`.

    The kind of a split hand does not say whether two tens are unlike, so neither does its twin.
    """
    return hand._replace(split_from=0, unlike=False) if hand.split_from else hand


class _Multisets(NamedTuple):
    """Every multiset of at most 21 pips, in order of key."""

    keys: Array
    pips: Array
    size: Array
    with_card: Array
    """[multiset, rank - 1]: the multiset with one more card, where that fits."""


@cache
def _multisets() -> _Multisets:
    keys = pips = size = np.zeros(1, np.int64)
    for rank in PIPS:
        copies = np.arange(BLACKJACK // rank + 1)[:, None]
        fits = pips + copies * rank <= BLACKJACK
        keys, pips = (keys + copies * UNIT[rank - 1])[fits], (pips + copies * rank)[fits]
        size = (size + copies)[fits]
    return _Multisets(keys, pips, size, np.searchsorted(keys, keys[:, None] + UNIT))
