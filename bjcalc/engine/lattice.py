"""Every hand that can arise, as rows of arrays. No shoe changes these tables."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bjcalc.engine.multisets import PIPS, UNIT, Array, counts_of, key_of, totals_of
from bjcalc.engine.removals import Removals
from bjcalc.game.cards import ACE, RANKS
from bjcalc.game.hand import ACTIONS, DEALS, Action, Hand
from bjcalc.game.rules import Rules

STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(ACTIONS))

LOWEST_SCORE, CHARLIE_SCORE = 16, 22
"""A standing hand's score is its total, with all below 17 alike and a Charlie above 21."""


def score_of(total: Array, size: Array, charlie: int | None) -> Array:
    return np.where(size >= (charlie or np.inf), CHARLIE_SCORE, np.maximum(total, LOWEST_SCORE))


class Family(NamedTuple):
    """The unbusted hands that grow from `root`."""

    root: tuple[int, ...]
    split_from: int = 0
    max_draws: int = 21


class Level(NamedTuple):
    """The states of one hard total. A state's children all lie in later levels."""

    states: slice
    children: Array
    """[rank - 1, state], for the ranks that do not bust."""


class Lattice:
    """One state for each hand of some families, in order of hard total.

    The index one past the last state stands for any busted hand.
    """

    def __init__(self, families: Iterable[Family], charlie: int | None, extras: int) -> None:
        keys, split_from, children = _grow(tuple(families))
        counts = counts_of(keys)
        order = np.argsort(counts @ PIPS, kind="stable")
        self.count = len(order)
        self.keys, self.split_from, counts = keys[order], split_from[order], counts[order]
        self.children = np.append(np.argsort(order), self.count)[children[order]]
        """[state, rank - 1]"""
        pair_cards = np.arange(1, extras + 2)[:, None] * np.append(0, UNIT)[self.split_from]
        self.out = self.keys + pair_cards
        """[extra, state]: the hand and, after a split, the other pair card and `extra` more."""
        self.size = counts.sum(1)
        self.total, self.soft = totals_of(counts)
        self.pair = np.where((self.size == 2) & (counts.max(1) == 2), counts.argmax(1) + 1, 0)
        self.charlie = charlie
        self._hands: dict[int, tuple[list[Hand], Array]] = {}
        self.score = score_of(self.total, self.size, charlie)
        self.removals = Removals(self.out, self.score)
        starts = np.searchsorted(counts @ PIPS, np.arange(23)).tolist()
        self.levels = [
            Level(slice(a, b), np.ascontiguousarray(self.children[a:b, : 21 - hard].T))
            for hard, (a, b) in enumerate(pairwise(starts))
            if a < b
        ]

    def find(self, cards: Iterable[int], split_from: int = 0) -> int:
        return self._states[key_of(cards), split_from]

    @cached_property
    def _states(self) -> dict[tuple[int, int], int]:
        names = zip(self.keys.tolist(), self.split_from.tolist(), strict=True)
        return {name: state for state, name in enumerate(names)}

    @cached_property
    def deals(self) -> Array:
        """The state of each of `DEALS`."""
        dealt = np.flatnonzero((self.size == 2) & (self.split_from == 0))
        state = dict(zip(self.keys[dealt].tolist(), dealt.tolist(), strict=True))
        return np.array([state[key_of(deal)] for deal in DEALS])

    @cached_property
    def unsplit(self) -> Array:
        """The state that holds the same cards without a split."""
        states = np.flatnonzero(self.split_from == 0)
        states = states[np.argsort(self.keys[states])]
        found: Array = states[np.searchsorted(self.keys[states], self.keys)]
        return found

    @cached_property
    def parents(self) -> Array:
        """[n, state]: the states one card short of it, padded with the busted index."""
        parents = np.full((self.count + 1, 10), self.count)
        parents[self.children, np.arange(10)] = np.arange(self.count)[:, None]
        parents = np.sort(parents[:-1])
        return np.ascontiguousarray(parents[:, (parents < self.count).any(0)].T)

    def hands(self, longest: int = 3) -> tuple[list[Hand], Array]:
        """The few hands that rules and charts can tell apart, and which one each state is.

        Sizes stop at `longest`, or at a Charlie. Split cards are told apart only as aces or not.
        """
        longest = max(longest, self.charlie or 3)
        if longest not in self._hands:
            split_from = np.where(self.pair, self.split_from, np.minimum(self.split_from, 2))
            size = np.minimum(self.size, longest)
            fields = np.array([self.total, self.soft, size, self.pair, split_from])
            _, first, index = np.unique(32 ** np.arange(5) @ fields, True, True)
            hands = [Hand(t, bool(soft), *rest) for t, soft, *rest in fields.T[first].tolist()]
            self._hands[longest] = hands, index
        return self._hands[longest]


def lattice_for(rules: Rules, cards: tuple[int, ...] = (), split_from: int = 0) -> Lattice:
    """The lattice for a whole game, or the smaller one that values just these cards."""
    splittable = rules.max_hands > 1
    if not cards:
        root, pairs = cards, RANKS if splittable else ()
    elif splittable and Hand.of(cards).pair:
        root, pairs = cards[:1], cards[:1]
    else:
        root, pairs = cards, (split_from,) if split_from else ()
    families = [Family(root)] + [
        Family(root or (pair,), pair, 21 if pair != ACE or rules.hit_split_aces else 1)
        for pair in pairs
    ]
    return _lattice(tuple(families), rules.charlie, max(2 * rules.max_hands - 4, 0))


_lattice = lru_cache(maxsize=4)(Lattice)


def allowed(rules: Rules, hand: Hand, up: int) -> tuple[Action, ...]:
    """A lone card can only draw, and a split hand is one of two."""
    return rules.legal_actions(hand, up, 1 + bool(hand.split_from)) if hand.size > 1 else ("hit",)


@lru_cache(maxsize=4)
def legal_actions(lattice: Lattice, rules: Rules, ups: tuple[int, ...]) -> Array:
    """[action, state, upcard]"""
    hands, index = lattice.hands()
    lists = [allowed(rules, hand, up) for hand in hands for up in ups]
    legal = np.array([[action in actions for actions in lists] for action in ACTIONS])
    return legal.reshape(len(ACTIONS), len(hands), len(ups)).take(index, axis=1)


@cache
def _draws() -> tuple[Array, Array, Array, Array]:
    """Every multiset of at most 21 pips: its key, pips, size, and index with one more card."""
    keys = pips = np.zeros(1, np.int64)
    for rank in RANKS:
        copies = np.arange(21 // rank + 1)[:, None]
        fits = pips + copies * rank <= 21
        keys, pips = (keys + copies * UNIT[rank - 1])[fits], (pips + copies * rank)[fits]
    grown = np.searchsorted(keys, keys[:, None] + UNIT)
    return keys, pips, counts_of(keys).sum(1), np.where(pips[:, None] + PIPS <= 21, grown, -1)


def _grow(families: tuple[Family, ...]) -> list[Array]:
    """The families' keys, pair cards and children, one family after another; -1 is a bust."""
    keys, pips, size, children = _draws()
    grown, start = [], 0
    for root, split_from, max_draws in families:
        members = np.flatnonzero((pips <= 21 - sum(root)) & (size <= max_draws))
        state = np.full(len(keys) + 1, -1)
        state[members] = start + np.arange(len(members))
        start += len(members)
        pair = np.full(len(members), split_from)
        grown.append((keys[members] + key_of(root), pair, state[children[members]]))
    return [np.concatenate(column) for column in zip(*grown, strict=True)]
