"""The distribution of what a split nets, over all its hands.

Rounds of two hands are exact. Four hands of 2,2 can hold over a million sets of cards, so longer
rounds take their hands as independent given the dealer's outcome, and then correct that by how
each two of them depend on each other. That keeps the mean exact.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.split_terms import is_paired, lone_start
from bjcalc.engine.kernel.multisets import UNIT, key_of
from bjcalc.engine.results.final_hands import FinalHands, SplitHands, merged, settling
from bjcalc.engine.results.joint import chances, joint_chances
from bjcalc.engine.results.small_shoes import multiplied_out
from bjcalc.engine.solve.plan import Plan
from bjcalc.numeric import Array
from bjcalc.progress import track

STEPS_A_BET = 720_720_000
"""Nets are counted in steps, so that equal sums are equal. Every usual ratio divides this."""
_SMALL_SHOE = 52
"""With fewer cards than this, longer rounds are multiplied out if they can be."""

Distribution = dict[int, float]
"""Chances by net, in steps."""
Starts = tuple[int, ...]
"""How each of a split's hands starts. A split is a signed sum of such products."""


class SplitRounds(NamedTuple):
    by_dealer: dict[tuple[int, int], Distribution]
    """By column and outcome."""
    approximated: float
    """The chance of the rounds whose nets are not exact."""


def split_rounds(plans: Sequence[Plan]) -> SplitRounds:
    by_dealer: dict[tuple[int, int], Distribution] = defaultdict(dict)
    approximated = 0.0
    for split in track(list(_pair_splits(plans)), "Split hands"):
        by_outcome, not_exact = split.distribution()
        approximated += not_exact
        for outcome, distribution in zip(split.outcomes, by_outcome, strict=True):
            _add(by_dealer[split.column, outcome], distribution)
    return SplitRounds(by_dealer, approximated)


class _PlayedSplit(NamedTuple):
    """A split under one plan. Only Switch has several."""

    by_start: list[FinalHands]
    times: float
    other_hand: int
    """The key of the other hand's cards, in Switch."""


def _pair_splits(plans: Sequence[Plan]) -> Iterator["_PairSplit"]:
    alike: dict[tuple[int, int, int], list[_PlayedSplit]] = defaultdict(list)
    for plan in plans:
        times_split, split_hands = plan.times_split(), SplitHands(plan)
        for pair_index, column in np.argwhere(times_split).tolist():
            hands, times = split_hands.by_start(pair_index, column), times_split[pair_index, column]
            limit = int(plan.limit[pair_index, column])
            alike[pair_index, column, limit].append(
                _PlayedSplit(hands, times, key_of(plan.masses.other))
            )
    return (_PairSplit(plans[0], *split, played) for split, played in alike.items())


class _PairSplit:
    """One pair in one column, split up to one limit. Its lists are by the dealer's outcome."""

    def __init__(
        self, plan: Plan, pair_index: int, column: int, limit: int, played: list[_PlayedSplit]
    ) -> None:
        self.masses, self.column, self.played = plan.masses, column, played
        game = plan.masses.game
        self.pair_card = int(UNIT[game.pairs[pair_index] - 1])
        self.products: dict[Starts, float] = dict(game.split_products(limit, pair_index))
        net, settles = settling(game, column)
        self.steps = np.rint(net * STEPS_A_BET).astype(np.int64)
        """[settlement, outcome]"""
        self.outcomes = np.flatnonzero(settles[0]).tolist()
        self.two_hands = cache(self._two_hands)
        self.dependence = cache(self._dependence)

    def distribution(self) -> tuple[list[Distribution], float]:
        """The distribution, and the chance of the rounds that it approximates."""
        shoe, only = self.masses.weights.shoe, self.played[0]
        alone = len(self.played) == 1 and not only.other_hand
        total: list[Distribution] = [{} for _ in self.outcomes]
        longer = dict(self.products)
        for starts in self.products:
            if alone and len(starts) == 2:
                _add_each(total, self.two_hands(starts), longer.pop(starts) * only.times)
        chance = sum(count * sum(self._weights(starts)) for starts, count in longer.items())
        if alone and not shoe.infinite and shoe.size < _SMALL_SHOE:
            exact = multiplied_out(
                self.masses, self.column, only.by_start, self.steps, longer, self.outcomes, chance
            )
            if exact is not None:
                _add_each(total, exact, only.times)
                return total, 0.0
        for starts, count in longer.items():
            _add_each(total, self._from_pairs(starts), count)
        return total, 0.0 if shoe.infinite else chance

    def _by_net(self, steps: Array, chance: Array) -> list[Distribution]:
        """Both arrays have the outcome as their last axis."""
        distributions = []
        for outcome in self.outcomes:
            arises = chance[..., outcome] != 0
            nets, which = np.unique(steps[..., outcome][arises], return_inverse=True)
            sums = np.bincount(which, chance[..., outcome][arises])
            distributions.append(
                {net: p for net, p in zip(nets.tolist(), sums.tolist(), strict=True) if p}
            )
        return distributions

    @cached_property
    def one_hand(self) -> dict[tuple[int, int], list[Distribution]]:
        """By a hand's start, and the number of other pair cards that are out."""
        wanted = sorted({hand for starts in self.products for hand in _with_others_out(starts)})
        groups = [
            merged(
                split.by_start[start].times(split.times, split.other_hand + others * self.pair_card)
                for split in self.played
            )
            for start, others in wanted
        ]
        by_group = chances(self.masses, self.column, groups)
        return {
            hand: self._by_net(self.steps, its) for hand, its in zip(wanted, by_group, strict=True)
        }

    def _two_hands(self, starts: Starts) -> list[Distribution]:
        first, second = (self.played[0].by_start[start] for start in starts)
        joint = joint_chances(self.masses, self.column, first, second)
        return self._by_net(self.steps[:, None] + self.steps, joint)

    def _each_hand(self, starts: Starts) -> list[list[Distribution]]:
        """[hand][outcome]: each hand on its own, with the pair cards of the others out."""
        return [self.one_hand[hand] for hand in _with_others_out(starts)]

    def _weights(self, starts: Starts) -> list[float]:
        """The chance of these starts together with each outcome."""
        return [sum(distribution.values()) for distribution in self._each_hand(starts)[0]]

    def _dependence(self, starts: Starts) -> list[Distribution]:
        """Two hands' distribution given the outcome, less what independence would make it."""
        lone = [self.played[0].by_start[start].times(1, self.pair_card) for start in starts]
        apart = [self._by_net(self.steps, each) for each in chances(self.masses, self.column, lone)]
        differences = []
        for joint, first, second in zip(self.two_hands(starts), *apart, strict=True):
            difference = _normalised(joint)
            _add(difference, _convolved(_normalised(first), _normalised(second)), -1)
            differences.append(difference)
        return differences

    def _from_pairs(self, starts: Starts) -> list[Distribution]:
        """Independent hands, plus for each two of them their dependence beside the others."""
        each_hand, pairs = self._each_hand(starts), Counter(combinations(starts, 2))
        by_outcome = []
        for index, weight in enumerate(self._weights(starts)):
            hands = [_normalised(hand[index]) for hand in each_hand]
            total: Distribution = {}
            _add(total, reduce(_convolved, hands), weight)
            for pair, times in pairs.items():
                others = list(zip(starts, hands, strict=True))
                for start in pair:
                    others.remove((start, hands[starts.index(start)]))
                dependence = self.dependence(tuple(sorted(map(lone_start, pair))))[index]
                beside = reduce(_convolved, (hand for _, hand in others), dependence)
                _add(total, beside, weight * times)
            by_outcome.append(total)
        return by_outcome


def _with_others_out(starts: Starts) -> list[tuple[int, int]]:
    """Each hand's start, and the pair cards that the other hands hold."""
    pair_cards = [2 if is_paired(start) else 1 for start in starts]
    return [(start, sum(pair_cards) - its) for start, its in zip(starts, pair_cards, strict=True)]


def _add(total: Distribution, part: Distribution, times: float = 1) -> None:
    for net, chance in part.items():
        total[net] = total.get(net, 0) + times * chance


def _add_each(totals: list[Distribution], parts: list[Distribution], times: float) -> None:
    for total, part in zip(totals, parts, strict=True):
        _add(total, part, times)


def _normalised(distribution: Distribution) -> Distribution:
    whole = sum(distribution.values())
    return {net: chance / whole for net, chance in distribution.items()} if whole > 0 else {}


def _convolved(first: Distribution, second: Distribution) -> Distribution:
    """The sum of two independent nets."""
    total: Distribution = defaultdict(float)
    for first_net, first_chance in first.items():
        for second_net, second_chance in second.items():
            total[first_net + second_net] += first_chance * second_chance
    return total
