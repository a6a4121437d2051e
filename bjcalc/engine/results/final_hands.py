"""How a strategy's hands end, as polynomials in the cards: the basis of risk and of sweeps.

A final hand is a set of cards and a settlement, with the number of card orders that lead there.
Busts are not listed one by one. A hand that draws counts as bust, and each card that does not bust
it takes that back, so some counts are negative.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.payoffs import NATURAL, PLAYS_ON
from bjcalc.engine.kernel.dealer import dealer_masses, outcome_masses
from bjcalc.engine.kernel.multisets import UNIT, distinct
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.play.forward import one_of_each_pair
from bjcalc.engine.play.play import Play
from bjcalc.engine.results.starts import (
    all_starts,
    deal_starts,
    extras_in_use,
    times_split,
)
from bjcalc.numeric import Array

_PAIRS_AT_ONCE = 100_000
_ROUNDING = 1e-13
"""Counts with shares of suits cancel only to this."""


class FinalHands(NamedTuple):
    keys: Array
    """The sets of cards, in order."""
    ways: Array
    """[set, settlement], with a second run of the settlements for the box as one."""

    def times(self, factor: float, cards: int) -> "FinalHands":
        """With every count multiplied, and more cards out."""
        return FinalHands(self.keys + cards, self.ways * factor)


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


def settling(play: Play, column: int) -> Settling:
    payoffs = play.game.payoffs
    net = payoffs.net[:, column].astype(float)
    as_box = np.zeros(net.shape, bool)
    as_box[:, NATURAL] = payoffs.by_box[column]
    settles = np.concatenate([~as_box, as_box])
    return Settling(np.concatenate([net, net]) * settles, settles)


class _Hands:
    """The final hands of those that begin as `begun` says, by [state, column]."""

    def __init__(self, play: Play, begun: Array) -> None:
        self.play, self.begun, self.reached = play, begun, play.follow(begun)

    def final(self, column: int, keys: Array, among: Array | bool = True) -> FinalHands:
        game, payoffs = self.play.game, self.play.game.payoffs
        reached, begun = self.reached[:, column], self.begun[:, column]
        states = np.flatnonzero(((reached != 0) | (begun != 0)) & among)
        reached, begun, action = reached[states], begun[states], self.play.choice[states, column]
        kind, stake = game.graph.kind[states], game.graph.stake[states]
        bust_on_drawing = payoffs.bust[stake + game.kinds.added[action, kind]]
        ends = payoffs.ends[action, kind]
        ways, rows = np.zeros((len(states), 2 * len(payoffs.net))), np.arange(len(states))
        ways[rows, np.where(ends == PLAYS_ON, bust_on_drawing, ends)] = reached * (action != SPLIT)
        ways[rows, payoffs.bust[stake]] -= reached - begun
        return FinalHands(keys[states], ways)


def box_hands(play: Play, *, with_splits: bool = True) -> list[FinalHands]:
    """For each column, the sum of a box's hands. Without splits, only its one-hand rounds."""
    game, (deals, counts, _) = play.game, play.game.deals
    extras = extras_in_use(play) if with_splits else range(1)
    hands = [
        _Hands(play, all_starts(play, n) if with_splits else deal_starts(play)) for n in extras
    ]
    keys = list(map(game.graph.cards_out, extras))
    settlements = len(game.payoffs.net)
    boxes = []
    for column, opening in enumerate(play.choice[deals].T):
        as_box = np.zeros((len(deals), 2 * settlements))
        settlement = game.payoffs.box[opening, game.graph.kind[deals]]
        as_box[range(len(deals)), settlements + settlement] = counts.astype(float)
        played = (hands[extra].final(column, keys[extra]) for extra in extras)
        boxes.append(merged([FinalHands(game.graph.keys[deals], as_box), *played]))
    return boxes


def split_pairings(play: Play) -> Iterator[tuple[int, FinalHands, FinalHands]]:
    """Columns and two factors whose products, summed, count each pair of split hands once."""
    game, graph, times = play.game, play.game.graph, times_split(play)
    by_start = [_Hands(play, one_of_each_pair(play.masses, start)) for start in game.starts]
    for place, column in np.argwhere(times):
        pair, limit = game.pairs[place], play.split.limit[place, column]
        hands = [merged([h.final(column, graph.keys, graph.split_from == pair)]) for h in by_start]
        terms = game.split_terms(limit, 2)[place].astype(float) * times[place, column] / 2
        for first, with_it in zip(hands, terms, strict=True):
            seconds = [
                hands[start].times(with_it[start, extra], extra * UNIT[pair - 1])
                for start, extra in np.argwhere(with_it)
            ]
            if seconds:
                yield column, first, merged(seconds)


def chances(play: Play, column: int, hands: FinalHands) -> Array:
    """[settlement, outcome], with this column's own chance as a factor."""
    return hands.ways.T @ _outcomes(play, column, hands.keys)


def joint_chances(play: Play, column: int, first: FinalHands, second: FinalHands) -> Array:
    """[first's settlement, second's settlement, outcome] for two hands against one dealer.

    The dealer's chances depend only on the cards that the two use up together, and far fewer such
    unions exist than pairs. If the two are alike, half of the pairs stand for the rest.
    """
    alike = all(map(np.array_equal, first, second))
    step = max(_PAIRS_AT_ONCE // max(len(second.keys), 1), 1)
    strips = [
        (slice(start, start + step), slice(start if alike else 0, None))
        for start in range(0, len(first.keys), step)
    ]
    unions = np.zeros(1, np.int64)
    for batch in range(0, len(strips), 50):
        found = (first.keys[a, None] + second.keys[b] for a, b in strips[batch : batch + 50])
        unions = distinct(np.concatenate([unions, *map(distinct, found)]))
    outcomes = _outcomes(play, column, unions)

    used = np.flatnonzero(first.ways.any(0) | second.ways.any(0))
    first_ways, second_ways = first.ways[:, used], second.ways[:, used]
    summed = np.zeros((len(used), len(used), outcomes.shape[1]))
    for a, b in strips:
        pairs = outcomes.take(np.searchsorted(unions, first.keys[a, None] + second.keys[b]), 0)
        if alike:
            pairs[:, :step] /= 2
        summed += np.tensordot(first_ways[a].T, second_ways[b].T @ pairs, 1)
    joint = np.zeros((first.ways.shape[1], second.ways.shape[1], outcomes.shape[1]))
    joint[np.ix_(used, used)] = summed + summed.transpose(1, 0, 2) if alike else summed
    return joint


def _outcomes(play: Play, column: int, keys: Array) -> Array:
    """[set, outcome]"""
    dealer = play.game.payoffs.dealer.in_columns((column,))
    removals = Removals(keys, needs=len(dealer.by_outcome))
    planes = dealer_masses(play.masses.weights, dealer, removals)
    return outcome_masses(planes)[:, 0].take(removals.row, 0)
