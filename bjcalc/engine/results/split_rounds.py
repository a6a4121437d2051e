"""The distribution of what a split nets, over all its hands.

Rounds of two hands are exact, and so are longer ones while their sets of cards are few. Four hands
of 2,2 have over a million, so there the hands are taken as independent given the dealer's outcome,
and corrected by how two hands depend on each other. That keeps the mean exact.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.split_terms import is_paired, lone_start
from bjcalc.engine.kernel.multisets import UNIT, count_of, distinct, key_of
from bjcalc.engine.results.final_hands import FinalHands, final_split_hands, merged, settling
from bjcalc.engine.results.joint import chances, joint_chances, outcomes_of
from bjcalc.engine.solve.plan import Plan
from bjcalc.engine.solve.starts import times_split
from bjcalc.game.cards import RANKS
from bjcalc.numeric import Array
from bjcalc.progress import track

STEPS_A_BET = 720_720_000
"""Nets are counted in steps, so that equal sums are equal. Every usual ratio divides this."""
_WORK_AT_LEAST, _WORK_A_CHANCE, _WORK_AT_MOST = 2e5, 4e9, 6e7
"""The products of sets that one split may take to be exact. A likelier split may take more."""

Chances = dict[int, float]
"""By net, in steps."""
SignedStarts = tuple[tuple[int, ...], float]
"""The starts of all a split's hands, and a signed count."""


class SplitRounds(NamedTuple):
    by_dealer: dict[tuple[int, int], Chances]
    """By column and outcome."""
    approximated: float
    """The chance of the rounds whose nets are not exact."""


def split_rounds(plans: Sequence[Plan]) -> SplitRounds:
    by_dealer: dict[tuple[int, int], Chances] = defaultdict(dict)
    approximated = 0.0
    for split in track(list(_splits(plans)), "Split hands"):
        by_outcome, rough = split.distribution()
        approximated += rough
        for outcome, found in zip(split.outcomes, by_outcome, strict=True):
            _add(by_dealer[split.column, outcome], found)
    return SplitRounds(by_dealer, approximated)


def _splits(plans: Sequence[Plan]) -> Iterator["_PairSplit"]:
    groups: dict[tuple[int, int, int], list[_SplitHands]] = defaultdict(list)
    for plan in plans:
        times, hands = times_split(plan), final_split_hands(plan)
        for place, column in np.argwhere(times).tolist():
            own = _SplitHands(hands(place, column), times[place, column], key_of(plan.masses.other))
            groups[place, column, int(plan.limit[place, column])].append(own)
    return (_PairSplit(plans[0], *group, hands) for group, hands in groups.items())


class _SplitHands(NamedTuple):
    by_start: list[FinalHands]
    times: float
    other: int
    """The key of the other hand's cards, in Switch."""


class _TooLong(Exception):
    pass


class _PairSplit:
    """One pair in one column, split up to one limit."""

    def __init__(
        self, plan: Plan, place: int, column: int, limit: int, hands: list[_SplitHands]
    ) -> None:
        self.masses, self.column, self.hands = plan.masses, column, hands
        game = plan.masses.game
        self.pair_card = int(UNIT[game.pairs[place] - 1])
        self.products = game.split_products(limit, place)
        net, settles = settling(game, column)
        self.steps = np.rint(net * STEPS_A_BET).astype(np.int64)
        """[settlement, outcome]"""
        self.outcomes = np.flatnonzero(settles[0]).tolist()
        self.single, self.two = cache(self._single), cache(self._two)
        self.dependence = cache(self._dependence)

    def distribution(self) -> tuple[list[Chances], float]:
        """By outcome; and the chance of the rounds that it approximates."""
        (own, *others), found = self.hands, [defaultdict[int, float](float) for _ in self.outcomes]
        exact = [] if others or own.other else [p for p in self.products if len(p[0]) == 2]
        for starts, count in exact:
            for total, part in zip(found, self.two(starts), strict=True):
                _add(total, part, count * own.times)
        longer = [product for product in self.products if product not in exact]
        chance = sum(count * sum(self._weights(starts)) for starts, count in longer)
        parts, approximated = None, 0.0
        independent = self.masses.weights.shoe.infinite
        if exact and not independent:
            work = min(_WORK_AT_LEAST + _WORK_A_CHANCE * chance, _WORK_AT_MOST)
            with suppress(_TooLong):
                parts = self._multiplied_out(longer, work)
        if parts is None:
            parts, approximated = self._from_pairs(longer), 0.0 if independent else chance
        for total, part in zip(found, parts, strict=True):
            _add(total, part)
        return list(found), approximated

    def _by_net(self, steps: Array, chance: Array) -> list[Chances]:
        """Both end in the outcome."""
        found = []
        for outcome in self.outcomes:
            nets, place = np.unique(steps[..., outcome], return_inverse=True)
            sums = np.bincount(place.ravel(), chance[..., outcome].ravel())
            found.append({net: p for net, p in zip(nets.tolist(), sums.tolist(), strict=True) if p})
        return found

    def _single(self, start: int, extra: int) -> list[Chances]:
        """One hand, with so many `extra` pair cards out."""
        shifted = (
            h.by_start[start].times(h.times, h.other + extra * self.pair_card) for h in self.hands
        )
        return self._by_net(self.steps, chances(self.masses, self.column, merged(shifted)))

    def _two(self, starts: tuple[int, ...]) -> list[Chances]:
        first, second = (self.hands[0].by_start[start] for start in starts)
        joint = joint_chances(self.masses, self.column, [(first, second)])
        return self._by_net(self.steps[:, None] + self.steps, joint)

    def _each(self, starts: tuple[int, ...]) -> list[list[Chances]]:
        """[hand][outcome]: each hand on its own, with the pair cards of the others out."""
        pair_cards = len(starts) + sum(map(is_paired, starts))
        return [self.single(start, pair_cards - 1 - is_paired(start)) for start in starts]

    def _weights(self, starts: tuple[int, ...]) -> list[float]:
        return [sum(found.values()) for found in self._each(starts)[0]]

    def _dependence(self, starts: tuple[int, ...]) -> list[Chances]:
        """By outcome: two hands' distribution, less what it would be if they were independent."""
        lone = (self.hands[0].by_start[start].times(1, self.pair_card) for start in starts)
        each = [self._by_net(self.steps, chances(self.masses, self.column, hand)) for hand in lone]
        found = []
        for joint, first, second in zip(self.two(starts), *each, strict=True):
            found.append(_given(joint))
            _add(found[-1], _sum_of(_given(first), _given(second)), -1)
        return found

    def _from_pairs(self, products: Sequence[SignedStarts]) -> list[Chances]:
        found: list[Chances] = [defaultdict(float) for _ in self.outcomes]
        for starts, count in products:
            weights, each = self._weights(starts), self._each(starts)
            pairs: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
            for one, two in combinations(range(len(starts)), 2):
                pairs[starts[one], starts[two]].append((one, two))
            for place, total in enumerate(found):
                hands, weight = [_given(own[place]) for own in each], count * weights[place]
                _add(total, reduce(_sum_of, hands), weight)
                for pair, alike in pairs.items():
                    rest = (hand for n, hand in enumerate(hands) if n not in alike[0])
                    dependence = self.dependence(tuple(sorted(map(lone_start, pair))))[place]
                    _add(total, reduce(_sum_of, rest, dependence), weight * len(alike))
        return found

    def _multiplied_out(self, products: Sequence[SignedStarts], work: float) -> list[Chances]:
        shoe, (own,) = self.masses.weights.shoe, self.hands
        by_outcome: list[list[_Terms]] = []

        @cache
        def product(starts: tuple[int, ...], outcome: int) -> _Terms:
            nonlocal work
            hands = own.by_start[starts[-1]]
            sets, settlements = np.nonzero(hands.ways)
            terms = _Terms(
                hands.keys[sets], self.steps[settlements, outcome], hands.ways[sets, settlements]
            )
            if len(starts) > 1:
                last, before = product(starts[-1:], outcome), product(starts[:-1], outcome)
                if (work := work - len(last.keys) * len(before.keys)) < 0:
                    raise _TooLong
                terms = last.times(before)
            return terms.collected(shoe.counts)

        longest_first = sorted(products, key=lambda found: -len(found[0]))
        for outcome in self.outcomes:
            by_outcome.append([product(starts, outcome) for starts, _ in longest_first])
        keys = distinct(np.concatenate([[0], *(t.keys for terms in by_outcome for t in terms)]))
        masses = outcomes_of(self.masses, self.column, keys)
        found: list[Chances] = [defaultdict(float) for _ in self.outcomes]
        for total, outcome, parts in zip(found, self.outcomes, by_outcome, strict=True):
            for (_, count), terms in zip(longest_first, parts, strict=True):
                nets, place = np.unique(terms.nets, return_inverse=True)
                sums = np.bincount(
                    place, terms.ways * masses[np.searchsorted(keys, terms.keys), outcome]
                )
                _add(total, dict(zip(nets.tolist(), sums.tolist(), strict=True)), count * own.times)
        return found


class _Terms(NamedTuple):
    """Some hands together, against one outcome: their cards, their net and their card orders."""

    keys: Array
    nets: Array
    ways: Array

    def times(self, other: "_Terms") -> "_Terms":
        keys, nets = np.add.outer(self.keys, other.keys), np.add.outer(self.nets, other.nets)
        return _Terms(keys.ravel(), nets.ravel(), np.outer(self.ways, other.ways).ravel())

    def collected(self, shoe: Sequence[int]) -> "_Terms":
        """Like terms added together, without those that the shoe cannot deal."""
        fit = np.logical_and.reduce([count_of(self.keys, rank) <= shoe[rank - 1] for rank in RANKS])
        (keys, key), (nets, net) = (np.unique(part[fit], return_inverse=True) for part in self[:2])
        ways = np.bincount(key * len(nets) + net, self.ways[fit])
        key, net = np.divmod(np.flatnonzero(ways), max(len(nets), 1))
        return _Terms(keys[key], nets[net], ways[ways != 0])


def _add(total: Chances, part: Chances, times: float = 1) -> None:
    for net, chance in part.items():
        total[net] = total.get(net, 0) + times * chance


def _given(found: Chances) -> Chances:
    """Conditional on its outcome."""
    whole = sum(found.values())
    return {net: chance / whole for net, chance in found.items()} if whole > 0 else {}


def _sum_of(first: Chances, second: Chances) -> Chances:
    total: Chances = defaultdict(float)
    for a, p in first.items():
        for b, q in second.items():
            total[a + b] += p * q
    return total
