"""A compiled game: all that the later stages know of the rules."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache, partial
from itertools import accumulate
from math import prod
from operator import mul
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.graph import Graph, unsplit_twin
from bjcalc.engine.compile.kinds import Kinds, exact_array
from bjcalc.engine.compile.loop_tables import LoopTables
from bjcalc.engine.compile.payoffs import PLAYS_ON, Payoffs
from bjcalc.engine.compile.split_terms import (
    FREE_LONE,
    LONE,
    is_paired,
    most_extra,
    split_products,
    split_starts,
    split_terms,
    starts_of,
)
from bjcalc.engine.kernel.multisets import MOST_CARDS, key_of
from bjcalc.engine.kernel.removals import Removals
from bjcalc.game.cards import ACE, RANKS, TEN, Card
from bjcalc.game.dealer import Shown
from bjcalc.game.draws import Shares, as_switched, deals, pairs_again
from bjcalc.game.hand import DEALS, Hand, orders
from bjcalc.game.moves import hand_limit, seen_by_moves
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.seen import with_seen
from bjcalc.game.situation import Situation
from bjcalc.numeric import Array, keep_freed_memory


class StartStates(NamedTuple):
    """States in which hands begin."""

    state: Array
    ways: Array
    """The card orders that begin there, each with its share of suits and faces."""
    group: Array
    """Which of the given sets of hands it belongs to."""


class Ends(NamedTuple):
    """The states that one action ends with one settlement."""

    action: int
    settlement: int
    states: Array


class CompiledGame:
    """The tables that value the hands of `dealt`, and the splits of `pairs`.

    They are valued with each of `others` out of the shoe too: in Switch, the other hand.
    `sights` is what the moves see in each column, and `against` says what shows there.
    """

    showings: tuple[Shown, ...]
    payoffs: Payoffs
    ends: list[Ends]
    removals: Removals
    """Its `row` is [other, extra, state]."""
    depth: int

    def __init__(
        self,
        rules: Rules,
        sights: tuple[Shown, ...],
        dealt: Sequence[Shares],
        pairs: Sequence[int],
        others: Sequence[tuple[int, ...]],
    ) -> None:
        self.rules, self.sights = rules, sights
        self.pairs, self.others = list(pairs), list(others)
        split = [shares for pair in pairs for shares in split_starts(rules, pair)]
        roots = [hand for shares in (*dealt, *split) for hand in shares]
        roots += [unsplit_twin(hand) for hand in roots if hand.split_from]
        self.kinds = Kinds(rules, roots, sights)
        self.graph = Graph(self.kinds, list(dict.fromkeys(roots)))

        self.deals = self._starts(dealt)
        self.starts = starts_of(rules)
        self.later_start = FREE_LONE if rules.free_split else LONE
        """How each split hand but the first starts."""
        self.splits = self._starts(split)
        """Its groups are [place in `pairs`, start], flattened."""
        _, firsts = np.unique(self.splits.group // len(self.starts), return_index=True)
        self.lone_cards = self.splits.state[firsts]
        """For each of `pairs`, a state in which just the pair is out."""
        self.pair_index = np.searchsorted(self.pairs[:-1], self.graph.pair)
        """By state: its pair's place in `pairs`. Meaningless where it may not split."""
        limits = [hand_limit(rules, pair, sight) for pair in pairs for sight in sights]
        self.hand_limits = np.array(limits, int).reshape(len(pairs), len(sights))
        """[place in `pairs`, column]"""
        self.extras = range(most_extra(self.hand_limits.max(initial=0)) + 1)
        """The numbers of extra pair cards with which a split hand may be played."""
        # Caches of methods would refer to the game, which could then not be freed at once.
        self.split_terms = cache(partial(_split_terms_by_pair, rules, self.pairs))
        self._removals = cache(partial(_removals_for, self.graph, self.others, self.extras))

    def against(self, showings: tuple[Shown, ...]) -> "CompiledGame":
        """The game with its payoffs. Those of one hand share all the rest between upcards."""
        game, payoffs = copy(self), Payoffs(self.rules, self.kinds, showings)
        game.showings, game.payoffs = showings, payoffs
        settlements = payoffs.ends[:, self.graph.kind]
        game.ends = [
            Ends(action, settlement, np.flatnonzero(settlements[action] == settlement))
            for action, by_kind in enumerate(payoffs.ends.tolist())
            for settlement in set(by_kind) - {PLAYS_ON}
        ]
        needs = np.where(payoffs.ends == PLAYS_ON, 0, payoffs.needs[payoffs.ends]).max(0)
        game.removals = self._removals(tuple(needs.tolist()))
        game.depth = int(game.removals.size.max()) + MOST_CARDS
        return game

    @cached_property
    def loop_tables(self) -> LoopTables:
        return LoopTables.of(self.graph, self.payoffs)

    def payoffs_in(self, columns: Iterable[int]) -> Payoffs:
        """The payoffs of just some columns, for work that is too large to do in all at once."""
        return Payoffs(self.rules, self.kinds, tuple(self.showings[column] for column in columns))

    def split_products(self, limit: int, pair_index: int) -> list[tuple[tuple[int, ...], float]]:
        """`split_products` for one of `pairs`, with the shares of like tens."""
        products = []
        for starts, count in split_products(limit, self.starts).items():
            held = range(2, len(starts) + sum(map(is_paired, starts)))
            share = prod(pairs_again(self.rules, self.pairs[pair_index], n) for n in held)
            products.append((starts, float(count * share)))
        return products

    def _starts(self, groups: Sequence[Shares]) -> StartStates:
        return StartStates(
            np.array([self.graph.find(hand) for shares in groups for hand in shares], int),
            exact_array(share for shares in groups for share in shares.values()),
            np.repeat(np.arange(len(groups)), np.array(list(map(len, groups)), int)),
        )


def _removals_for(
    graph: Graph, others: list[tuple[int, ...]], extras: range, needs: tuple[int, ...]
) -> Removals:
    """Given how many of the dealer's outcomes each kind needs."""
    own_cards = np.array(list(map(graph.cards_out, extras)))
    keys = np.add.outer(list(map(key_of, others)), own_cards)
    return Removals(keys, np.array(needs)[graph.kind])


def _split_terms_by_pair(
    rules: Rules, pairs: list[int], limit: int, watched: int = 1, already_out: int = 0
) -> Array:
    """`split_terms` for each of `pairs`, on a first axis, beside pair cards `already_out`.

    Where only like tens pair, each further pair card in a term has just its share of a ten.
    """
    terms = split_terms(limit, starts_of(rules), watched)
    *starts, extra = np.indices(terms.shape)
    further = extra + sum(map(is_paired, starts))
    held = range(2 + already_out, 2 + already_out + further.max())
    by_pair = []
    for pair in pairs:
        shares = (pairs_again(rules, pair, count) for count in held)
        by_pair.append(terms * exact_array(accumulate(shares, mul, initial=1))[further])
    return np.array(by_pair)


def compile_game(rules: Rules, seen: tuple[Card, ...]) -> CompiledGame:
    """Every hand against all that the dealer may show."""
    return _game(_for_any_shoe(with_seen(rules, seen)))


def compile_hand(rules: Rules, seen: tuple[Card, ...], situation: Situation) -> CompiledGame:
    """Just what one hand needs."""
    may_split = "split" in situation.moves(rules)
    other = tuple(sorted(situation.other))
    rules = _for_any_shoe(with_seen(rules, seen + situation.up_cards))
    return _hand_against(rules, situation.hand, situation.shown, may_split, other)


@lru_cache(maxsize=4)
def _game(rules: Rules) -> CompiledGame:
    keep_freed_memory()
    dealt = [
        {hand: orders(cards) * share for hand, share in deals(rules, *cards).items()}
        for cards in DEALS
    ]
    pairs = RANKS if rules.max_hands > 1 else ()
    sights = tuple(seen_by_moves(rules, shown) for shown in rules.dealer.showings)
    if rules.switch:
        dealt.append({as_switched(rules, Hand.of([ACE, TEN])): 0})
    others = [(), *DEALS] if rules.switch else [()]
    return CompiledGame(rules, sights, dealt, pairs, others).against(rules.dealer.showings)


@lru_cache(maxsize=4096)
def _hand_against(
    rules: Rules, hand: Hand, shown: Shown, may_split: bool, other: tuple[int, ...]
) -> CompiledGame:
    return _hand(rules, hand, seen_by_moves(rules, shown), may_split, other).against((shown,))


@lru_cache(maxsize=1024)
def _hand(
    rules: Rules, hand: Hand, sight: Shown, may_split: bool, other: tuple[int, ...]
) -> CompiledGame:
    return CompiledGame(rules, (sight,), [{hand: 1}], [hand.pair] if may_split else [], [other])


@lru_cache(maxsize=64)
def _for_any_shoe(rules: Rules) -> Rules:
    """Games that differ only in their decks share their tables, unless suits or faces count."""
    if rules.sees_cards:
        return rules
    return rules.amend(decks=DEFAULT_RULES.decks, remove=None)
