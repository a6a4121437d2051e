"""Splits and resplits, as sums over single hands with more pair cards out.

A hand that is dealt "any card but the pair card" has the mass of a hand dealt any card, less
that of a hand dealt the pair card. So a split is a sum, with small integer coefficients, over
hands that start from a lone pair card, and hands that start as a pair and play on.
docs/method.md works out the sum for three hands.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations, product
from math import comb
from typing import Any

import numpy as np

from bjcalc.game.draws import Shares, draws, two_cards
from bjcalc.game.hand import Hand
from bjcalc.game.moves import split_of
from bjcalc.game.rules.rules import Rules
from bjcalc.numeric import Array

LONE, PAIRED, FREE_LONE, FREE_PAIRED = range(4)
"""The ways in which a split hand starts. Only a game with free splits has the last two, for every
hand but the first. Where such a game splits a pair for money, they are as the first two."""


def starts_of(rules: Rules) -> range:
    return range(FREE_PAIRED + 1 if rules.free_split else PAIRED + 1)


def most_extra(limit: int) -> int:
    """The most pair cards that a term adds to the two that were split."""
    return max(2 * limit - 4, 0)


def split_starts(rules: Rules, pair: int) -> list[Shares]:
    """The hands of each start, over all their suits."""
    first, later = Hand(split_from=pair), split_of(rules, pair).new_hand(pair)
    hands = [
        shares
        for empty in (first, later)
        for shares in (draws(rules, empty, pair), two_cards(rules, empty, pair, pair))
    ]
    return [hands[start] for start in starts_of(rules)]


@cache
def split_terms(limit: int, starts: range, watched: int) -> Array:
    """Coefficients by [start of each watched hand, ..., extra pair cards out].

    They sum, over every way to pick `watched` hands in order, the product of those hands'
    results, when every pair is resplit up to `limit` hands.
    """
    terms = np.zeros((len(starts),) * watched + (most_extra(limit) + 1,), np.int64)
    for (hands, passed), paths in Counter(_resplits(2, 0, limit)).items():
        for picked in permutations(range(hands), watched):
            choices = [_starts_for(hand, passed, starts) for hand in picked]
            others_passed = passed - sum(hand < passed for hand in picked)
            for chosen, extra in product(product(*choices), range(others_passed + 1)):
                sign = (-1) ** (sum(map(is_paired, chosen)) + extra)
                terms[(*chosen, hands - 2 + extra)] += sign * paths * comb(others_passed, extra)
    return terms


@cache
def split_products(limit: int, starts: range) -> Counter[tuple[int, ...]]:
    """The whole split as a signed sum of products: how often all its hands have these starts."""
    products: Counter[tuple[int, ...]] = Counter()
    for hands, passed in _resplits(2, 0, limit):
        for chosen in product(*(_starts_for(hand, passed, starts) for hand in range(hands))):
            products[tuple(sorted(chosen))] += (-1) ** sum(map(is_paired, chosen))
    return products


def lone_start(start: int) -> int:
    return start - PAIRED if is_paired(start) else start


def is_paired(start: Any) -> Any:
    """Takes arrays too."""
    return start % 2 == PAIRED


def _starts_for(hand: int, passed: int, starts: range) -> Sequence[int]:
    """A hand that drew no pair card is a lone start less a paired one."""
    lone, paired = starts[:2] if hand == 0 else starts[-2:]
    return (lone, paired) if hand < passed else (lone,)


def _resplits(hands: int, passed: int, limit: int) -> Iterator[tuple[int, int]]:
    """Each way that resplitting can end: the hands, and how many drew no pair card before then."""
    if hands in (passed, limit):
        yield hands, passed
    else:
        yield from _resplits(hands + 1, passed, limit)
        yield from _resplits(hands, passed + 1, limit)
