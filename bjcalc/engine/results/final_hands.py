"""How a strategy's hands end, as polynomials in the cards: the basis of risk and of sweeps.

A final hand is a set of cards and a settlement, with the number of card orders that lead there.
Busts are not listed one by one. A hand that draws counts as bust, and each card that does not bust
it takes that back, so some counts are negative.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.compiled_game import CompiledGame
from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.payoffs import NATURAL, PLAYS_ON
from bjcalc.engine.kernel.multisets import UNIT, key_of
from bjcalc.engine.solve.forward import one_of_each_pair
from bjcalc.engine.solve.plan import Plan
from bjcalc.engine.solve.starts import all_starts, extras_in_use, times_split
from bjcalc.numeric import Array

_ROUNDING = 1e-13
"""Counts with shares of suits cancel only to this."""


class FinalHands(NamedTuple):
    keys: Array
    """The sets of cards, in order."""
    ways: Array
    """[set, settlement], with a second run of the settlements for the box as one."""

    def times(self, factor: float, cards: int = 0) -> "FinalHands":
        """With every count multiplied, and more cards out."""
        return FinalHands(self.keys + cards, self.ways * factor)

    def part(self, sets: slice) -> "FinalHands":
        return FinalHands(self.keys[sets], self.ways[sets])


def merged(parts: Iterable[FinalHands]) -> FinalHands:
    all_keys, all_ways = map(np.concatenate, zip(*parts, strict=True))
    keys, place = np.unique(all_keys, return_inverse=True)
    ways = np.zeros((len(keys), all_ways.shape[1]))
    np.add.at(ways, place, all_ways)
    used = (abs(ways) > _ROUNDING).any(1)
    return FinalHands(keys[used], ways[used])


class Settling(NamedTuple):
    """By [settlement as `FinalHands` has them, outcome]."""

    net: Array
    settles: Array
    """Whether that outcome settles it at all; where not, `net` is 0."""


def settling(game: CompiledGame, column: int) -> Settling:
    payoffs = game.payoffs
    net = payoffs.net[:, column].astype(float)
    as_box = np.zeros(net.shape, bool)
    as_box[:, NATURAL] = payoffs.by_box[column]
    settles = np.concatenate([~as_box, as_box])
    return Settling(np.concatenate([net, net]) * settles, settles)


class _FollowedHands:
    """The final hands of those that begin as `begun` says, by [state, column]."""

    def __init__(self, plan: Plan, begun: Array, keys: Array) -> None:
        self.plan, self.begun, self.reached, self.keys = plan, begun, plan.follow(begun), keys
        self.met = np.ascontiguousarray(((self.reached != 0) | (begun != 0)).T)

    def final(self, column: int, among: Array | bool = True) -> FinalHands:
        game, payoffs = self.plan.masses.game, self.plan.masses.game.payoffs
        states = np.flatnonzero(self.met[column] & among)
        reached, begun = self.reached[states, column], self.begun[states, column]
        action = self.plan.choice[states, column]
        kind, stake = game.graph.kind[states], game.graph.stake[states]
        bust_on_drawing = payoffs.bust[stake + game.kinds.added[action, kind]]
        ends = payoffs.ends[action, kind]
        ways, rows = np.zeros((len(states), 2 * len(payoffs.net))), np.arange(len(states))
        ways[rows, np.where(ends == PLAYS_ON, bust_on_drawing, ends)] = reached * (action != SPLIT)
        ways[rows, payoffs.bust[stake]] -= reached - begun
        return FinalHands(self.keys[states], ways)


def played_hands(plan: Plan) -> list[FinalHands]:
    """For each column, the sum of a box's hands."""
    graph = plan.masses.game.graph
    starts = (all_starts(plan, extra) for extra in extras_in_use(plan))
    parts = [
        _FollowedHands(plan, begun, graph.cards_out(extra)) for extra, begun in enumerate(starts)
    ]
    return [
        merged(hands.final(column) for hands in parts) for column in range(plan.choice.shape[1])
    ]


def box_hands(plans: Sequence[Plan]) -> list[FinalHands]:
    """The same over all plans, with their other cards, and with the box that is settled as one."""
    game = plans[0].masses.game
    deals, settlements = game.deals.state, len(game.payoffs.net)
    boxes: list[list[FinalHands]] = [[] for _ in game.showings]
    for plan in plans:
        for column, played in enumerate(played_hands(plan)):
            as_box = np.zeros((len(deals), 2 * settlements))
            settlement = game.payoffs.box[plan.choice[deals, column], game.graph.kind[deals]]
            as_box[range(len(deals)), settlements + settlement] = plan.dealt[:, column]
            own = (FinalHands(game.graph.keys[deals], as_box), played)
            boxes[column] += [hands.times(1, key_of(plan.masses.other)) for hands in own]
    return list(map(merged, boxes))


def final_split_hands(plan: Plan) -> Callable[[int, int], list[FinalHands]]:
    """Given a pair's place and a column: one split hand's final hands, by how it starts."""
    game, graph = plan.masses.game, plan.masses.game.graph
    by_start = [
        _FollowedHands(plan, one_of_each_pair(plan.masses, s), graph.keys) for s in game.starts
    ]
    return lambda place, column: [
        merged([hands.final(column, graph.split_from == game.pairs[place])]) for hands in by_start
    ]


def split_pairings(plans: Sequence[Plan]) -> dict[int, list[tuple[FinalHands, FinalHands]]]:
    """By column, two factors whose products, summed, count each pair of split hands once."""
    game = plans[0].masses.game
    firsts: dict[tuple[int, bytes], FinalHands] = {}  # plans that play alike share one product
    seconds: dict[tuple[int, bytes], list[FinalHands]] = defaultdict(list)
    for plan in plans:
        times, other = times_split(plan), key_of(plan.masses.other)
        hands_of = final_split_hands(plan)
        for place, column in np.argwhere(times):
            pair, limit = game.pairs[place], plan.limit[place, column]
            hands = hands_of(place, column)
            terms = game.split_terms(limit, 2)[place].astype(float) * times[place, column] / 2
            for first, with_it in zip(hands, terms, strict=True):
                name = (column, sha256(first.keys.tobytes() + first.ways.tobytes()).digest())
                firsts.setdefault(name, first)
                more = [
                    hands[start].times(with_it[start, extra], other + extra * UNIT[pair - 1])
                    for start, extra in np.argwhere(with_it)
                ]
                if more:
                    seconds[name] = [merged([*seconds[name], *more])]
    pairings = defaultdict(list)
    for name, (second,) in seconds.items():
        pairings[name[0]].append((firsts[name], second))
    return pairings
