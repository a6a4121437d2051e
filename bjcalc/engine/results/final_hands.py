"""How a strategy's hands end, as polynomials in the cards: the basis of risk and of sweeps.

A final hand is a set of cards and a settlement, with the number of card orders that lead there.
Busts are not listed one by one. A hand that draws counts as bust, and each card that does not bust
it takes that back, so some counts are negative.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.compiled_game import CompiledGame
from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.payoffs import NATURAL, PLAYS_ON
from bjcalc.engine.kernel.multisets import UNIT, distinct, key_of
from bjcalc.engine.solve.plan import Plan
from bjcalc.numeric import Array

_ROUNDING = 1e-13
"""Counts with shares of suits cancel only to this."""
_PARTS_AT_ONCE = 12


class FinalHands(NamedTuple):
    keys: Array
    """The sets of cards, in order."""
    ways: Array
    """[set, settlement], with a second run of the settlements for the box as one."""

    def times(self, factor: float, cards: int = 0) -> "FinalHands":
        """With every count multiplied, and more cards out."""
        return FinalHands(self.keys + cards, self.ways * factor)

    @property
    def digest(self) -> bytes:
        """The same for equal hands."""
        return sha256(self.keys.tobytes() + self.ways.tobytes()).digest()

    def paid(self, net: Array) -> "FinalHands":
        """With the net against each outcome in place of each settlement."""
        return FinalHands(self.keys, self.ways @ net)


def merged(parts: Iterable[FinalHands]) -> FinalHands:
    """The sum of these, without the sets whose counts all cancel."""
    keys, ways = map(np.concatenate, zip(*parts, strict=True))
    return _collected(keys[:, None], np.arange(ways.shape[1]), ways, ways.shape[1])


class _RunningSum:
    """Merges final hands as they come, so that many of them take little memory."""

    def __init__(self) -> None:
        self._parts: list[FinalHands] = []

    def add(self, hands: FinalHands) -> None:
        self._parts.append(hands)
        if len(self._parts) > _PARTS_AT_ONCE:
            self._parts = [self.total()]

    def total(self) -> FinalHands:
        return merged(self._parts)


class ProductSum:
    """A sum of products, each of every first hand beside every second one.

    Products with the same first factor become one, whose second has fewer sets than all of theirs.
    """

    def __init__(self) -> None:
        self._by_first: dict[bytes, tuple[FinalHands, _RunningSum]] = {}

    def add(self, first: FinalHands, seconds: Iterable[FinalHands]) -> None:
        digest = first.digest
        for second in seconds:
            self._by_first.setdefault(digest, (first, _RunningSum()))[1].add(second)

    def products(self) -> list[tuple[FinalHands, FinalHands]]:
        return [(first, seconds.total()) for first, seconds in self._by_first.values()]


def _collected(keys: Array, label: Array, ways: Array, labels: int) -> FinalHands:
    """The counts `ways` summed by key and label. The three arrays are broadcast together."""
    sets = distinct(keys)
    cells = np.searchsorted(sets, keys) * labels + label
    table = np.bincount(cells.ravel(), ways.ravel(), len(sets) * labels).reshape(len(sets), labels)
    used = (abs(table) > _ROUNDING).any(1)
    return FinalHands(sets[used], table[used])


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


class Labels(NamedTuple):
    """A number for each way in which a hand can be over. Hands with one label count as alike."""

    ended: Array
    """[action, kind]: the hand that this action ends or, if it draws, the hand if that busts."""
    busted: Array
    """By kind: a busted hand with the same stakes."""
    box: Array
    """[action, kind]: what stands for the box, where the dealer's natural takes it as one."""

    @staticmethod
    def by_settlement(game: CompiledGame) -> "Labels":
        """The box's labels are a second run of the settlements."""
        kinds, payoffs = game.kinds, game.payoffs
        bust_on_drawing = payoffs.bust[kinds.stake + kinds.added]
        ended = np.where(payoffs.ends == PLAYS_ON, bust_on_drawing, payoffs.ends)
        return Labels(ended, payoffs.bust[kinds.stake], payoffs.box + len(payoffs.net))


class LabelledHands(NamedTuple):
    """One entry for each count of card orders that end with some cards, under some label."""

    state: Array
    label: Array
    ways: Array


class FollowedHands:
    """The hands that begin as `begun` says, by [state, column], followed to their ends."""

    def __init__(self, plan: Plan, begun: Array) -> None:
        self.plan, self.begun, self.reached = plan, begun, plan.follow(begun)
        self.met = np.ascontiguousarray((self.reached != 0).T | (begun != 0).T)

    def labelled(self, labels: Labels, column: int, among: Array | bool = True) -> LabelledHands:
        """Each hand counts under its action's label. One that came by a draw takes back a bust."""
        states = np.flatnonzero(self.met[column] & among)
        reached, begun = self.reached[states, column], self.begun[states, column]
        action, kind = self.plan.choice[states, column], self.plan.masses.game.graph.kind[states]
        return LabelledHands(
            np.concatenate([states, states]),
            np.concatenate([labels.ended[action, kind], labels.busted[kind]]),
            np.concatenate([np.where(action == SPLIT, 0, reached), begun - reached]),
        )


def labelled_boxes(plan: Plan, labels: Labels, column: int) -> LabelledHands:
    """Each deal, as it stands for its box against a natural that takes the box as one."""
    game, deals = plan.masses.game, plan.masses.game.deals.state
    label = labels.box[plan.choice[deals, column], game.graph.kind[deals]]
    return LabelledHands(deals, label, plan.dealt[:, column])


def _final_hands(game: CompiledGame, parts: Iterable[tuple[Array, LabelledHands]]) -> FinalHands:
    """Each part comes with the cards that are out in each state."""
    entries = [(cards_out[hands.state], hands.label, hands.ways) for cards_out, hands in parts]
    keys, label, ways = map(np.concatenate, zip(*entries, strict=True))
    return _collected(keys, label, ways, 2 * len(game.payoffs.net))


def played_hands(plan: Plan) -> list[FinalHands]:
    """For each column, the sum of a box's hands."""
    game = plan.masses.game
    labels = Labels.by_settlement(game)
    by_extra = [
        (game.graph.cards_out(extra), FollowedHands(plan, plan.all_begun(extra)))
        for extra in plan.extras_in_use()
    ]
    return [
        _final_hands(game, [(out, hands.labelled(labels, column)) for out, hands in by_extra])
        for column in range(plan.choice.shape[1])
    ]


def box_hands(plans: Sequence[Plan], power: int = 1) -> list[FinalHands]:
    """The same over all plans, with their other cards, and with the box that is settled as one.

    They are `paid`, each its net to this `power`.
    """
    game = plans[0].masses.game
    labels = Labels.by_settlement(game)
    nets = [settling(game, column).net ** power for column in range(len(game.showings))]
    by_column = [_RunningSum() for _ in game.showings]
    for plan in plans:
        other_hand = key_of(plan.masses.other)
        for column, played in enumerate(played_hands(plan)):
            boxes = _final_hands(game, [(game.graph.keys, labelled_boxes(plan, labels, column))])
            for hands in (boxes, played):
                by_column[column].add(hands.paid(nets[column]).times(1, other_hand))
    return [hands.total() for hands in by_column]


class SplitHands:
    """The final hands of one split hand, for each way in which it can start."""

    def __init__(self, plan: Plan) -> None:
        self._game, self._labels = plan.masses.game, Labels.by_settlement(plan.masses.game)
        starts = self._game.starts
        self._followed = [FollowedHands(plan, plan.one_of_each_pair(start)) for start in starts]

    def by_start(self, pair_index: int, column: int) -> list[FinalHands]:
        game = self._game
        of_pair = game.graph.split_from == game.pairs[pair_index]
        return [
            _final_hands(game, [(game.graph.keys, hands.labelled(self._labels, column, of_pair))])
            for hands in self._followed
        ]


def split_pairings(plans: Sequence[Plan]) -> dict[int, ProductSum]:
    """By column, products of `paid` hands that together count each pair of split hands once."""
    game, pairings = plans[0].masses.game, defaultdict[int, ProductSum](ProductSum)
    nets = [settling(game, column).net for column in range(len(game.showings))]
    for plan in plans:
        times_split, other_hand = plan.times_split(), key_of(plan.masses.other)
        split_hands = SplitHands(plan)
        for pair_index, column in np.argwhere(times_split):
            hands = [start.paid(nets[column]) for start in split_hands.by_start(pair_index, column)]
            pair_card = UNIT[game.pairs[pair_index] - 1]
            # [first hand's start, second hand's start, extra]. It counts each pair in both orders.
            terms = game.split_terms(plan.limit[pair_index, column], 2)[pair_index].astype(float)
            terms *= times_split[pair_index, column] / 2
            for first, coefficients in zip(hands, terms, strict=True):
                partners = (
                    hands[start].times(coefficients[start, extra], other_hand + extra * pair_card)
                    for start, extra in np.argwhere(coefficients)
                )
                pairings[column].add(first, partners)
    return pairings
