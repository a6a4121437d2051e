"""How a strategy's hands end, as polynomials in the cards: the basis of risk and of sweeps.

An ending is a set of cards, a kind (the hand's score and stake) and the number of card orders that
lead there. Busts are not listed one by one. A hand counts as bust from its start, and each way of
not busting takes that back, so some counts are negative.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bjcalc.engine.dealer import NATURAL, OUTCOMES, dealer_masses
from bjcalc.engine.lattice import CHARLIE_SCORE, LOWEST_SCORE, SURRENDER
from bjcalc.engine.multisets import UNIT, Array, distinct
from bjcalc.engine.play import DEAL_ORDERS, Play
from bjcalc.engine.player import follow
from bjcalc.engine.removals import TOTALS, Removals
from bjcalc.engine.splits import split_starts, split_terms
from bjcalc.engine.wager import extra_cards, starts
from bjcalc.game.rules import Rules

_SCORES = np.arange(LOWEST_SCORE - 1, CHARLIE_SCORE + 1)
"""A bust, and then each standing score. These are the first kinds, with one bet and then two."""
_BUST, _DOUBLED = 0, len(_SCORES)
_NATURAL, _SURRENDER, _BOX = range(2 * len(_SCORES), 2 * len(_SCORES) + 3)
"""`_BOX` is the one bet that a dealer's natural takes after a peek or under OBO."""
KINDS = _BOX + 1

_PAIRS_AT_ONCE = 100_000


class Endings(NamedTuple):
    keys: Array
    """The sets of cards, in order."""
    ways: Array
    """[set, kind]"""

    def times(self, factor: float, cards: int) -> "Endings":
        """With every count multiplied, and more cards out."""
        return Endings(self.keys + cards, self.ways * factor)


def merged(parts: Iterable[Endings]) -> Endings:
    all_keys, all_ways = map(np.concatenate, zip(*parts, strict=True))
    keys, place = np.unique(all_keys, return_inverse=True)
    ways = np.zeros((len(keys), KINDS))
    np.add.at(ways, place, all_ways)
    used = ways.any(1)
    return Endings(keys[used], ways[used])


class Settlement(NamedTuple):
    """By [kind, dealer's outcome]."""

    net: Array
    settles: Array
    """Whether that kind is settled by that outcome at all; where not, `net` is 0."""


def settlement(rules: Rules, up: int) -> Settlement:
    showdown = np.sign(
        _SCORES[:, None] - np.array([*TOTALS, CHARLIE_SCORE + 1, LOWEST_SCORE - 0.5])
    )
    net = np.concatenate([showdown, 2 * showdown, np.zeros((3, len(OUTCOMES)))])
    net[_NATURAL], net[_SURRENDER] = float(rules.natural_pays), -0.5
    net[_NATURAL:, NATURAL] = 0, -0.5 if rules.early_surrender else -1, -1
    settles = np.ones(net.shape, bool)
    settles[_BOX] = False
    if not rules.natural_takes_all(up):
        settles[:_NATURAL, NATURAL], settles[_BOX, NATURAL] = False, True
    return Settlement(net * settles, settles)


class _Hands:
    """The endings of the hands that begin as `begun` says, by [state, upcard]."""

    def __init__(self, play: Play, begun: Array) -> None:
        self.lattice, self.begun = play.masses.lattice, begun
        self.traffic = follow(self.lattice, play.drawing.choice, begun)
        self.used = (begun | self.traffic.stands | self.traffic.doubles | self.traffic.doubled) != 0

    def endings(self, column: int, keys: Array, among: Array | bool = True) -> Endings:
        states = np.flatnonzero(self.used[:, column] & among)
        _, stands, doubles, doubled = (count[states, column] for count in self.traffic)
        ways, rows = np.zeros((len(states), KINDS)), np.arange(len(states))
        kind = self.lattice.score[states] - _SCORES[0]
        ways[rows, kind], ways[rows, kind + _DOUBLED] = stands, doubled
        ways[:, _BUST] = self.begun[states, column] - stands - doubles
        ways[:, _BUST + _DOUBLED] = doubles - doubled
        return Endings(keys[states], ways)


def box_endings(play: Play, *, with_splits: bool = True) -> list[Endings]:
    """For each upcard, the sum of a box's hands. Without splits, only its one-hand endings."""
    lattice = play.masses.lattice
    extras = extra_cards(play) if with_splits else range(1)
    among = with_splits or lattice.split_from == 0
    hands = [_Hands(play, starts(play, extra)) for extra in extras]
    natural = play.naturals(lattice.deals)
    boxes = []
    for column, opening in enumerate(play.opening.T):
        kind = np.where(natural, _NATURAL, np.where(opening == SURRENDER, _SURRENDER, _BOX))
        deals = Endings(lattice.keys[lattice.deals], np.eye(KINDS)[kind] * DEAL_ORDERS)
        played = (hands[extra].endings(column, lattice.out[extra], among) for extra in extras)
        boxes.append(merged([deals, *played]))
    return boxes


def split_pairings(play: Play) -> Iterator[tuple[int, Endings, Endings]]:
    """Upcards and two factors whose products, summed, count each pair of split hands once."""
    lattice, shape = play.masses.lattice, play.drawing.choice.shape
    kinds = [_Hands(play, np.broadcast_to(s[:, None], shape)) for s in split_starts(lattice)]
    for pair, column in np.argwhere(play.split_limits):
        hands = [
            merged([k.endings(column, lattice.keys, lattice.split_from == pair)]) for k in kinds
        ]
        for first, terms in zip(
            hands, split_terms(play.split_limits[pair, column], 2), strict=True
        ):
            seconds = [
                hands[kind].times(terms[kind, extra] / 2, extra * UNIT[pair - 1])
                for kind, extra in np.argwhere(terms)
            ]
            if seconds:
                yield play.masses.ups[column], first, merged(seconds)


def chances(play: Play, up: int, endings: Endings) -> Array:
    """[kind, dealer's outcome], with this upcard's own chance as a factor."""
    return endings.ways.T @ _outcomes(play, up, endings.keys)


def joint_chances(play: Play, up: int, first: Endings, second: Endings) -> Array:
    """[first's kind, second's kind, dealer's outcome] for two hands against one dealer.

    The dealer's chances depend only on the cards that the two use up together, and far fewer such
    unions exist than pairs. If the two are alike, half of the pairs stand for the rest.
    """
    alike = all(map(np.array_equal, first, second))
    step = max(_PAIRS_AT_ONCE // len(second.keys), 1)
    strips = [
        (slice(start, start + step), slice(start if alike else 0, None))
        for start in range(0, len(first.keys), step)
    ]
    unions = np.zeros(0, np.int64)
    for batch in range(0, len(strips), 50):
        found = (first.keys[a, None] + second.keys[b] for a, b in strips[batch : batch + 50])
        unions = distinct(np.concatenate([unions, *map(distinct, found)]))
    outcomes = _outcomes(play, up, unions)
    joint = np.zeros((KINDS, KINDS, len(OUTCOMES)))
    for a, b in strips:
        pairs = outcomes.take(np.searchsorted(unions, first.keys[a, None] + second.keys[b]), 0)
        if alike:
            pairs[:, :step] /= 2
        joint += np.tensordot(first.ways[a].T, second.ways[b].T @ pairs, 1)
    return joint + joint.transpose(1, 0, 2) if alike else joint


def _outcomes(play: Play, up: int, keys: Array) -> Array:
    """[set, dealer's outcome]"""
    removals = Removals(keys)
    dealer = dealer_masses(play.masses.weights, play.masses.rules, removals, (up,))
    return dealer.outcomes()[:, 0].take(removals.row, 0)
