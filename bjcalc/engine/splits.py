"""Splits and resplits, as sums over single hands with more pair cards out.

A hand that is dealt "any card but the pair card" has the mass of a hand dealt any card, less
that of a hand dealt the pair card. So a split is a sum, with small integer coefficients, over two
kinds of hand: one that starts from a LONE pair card, and one that starts as a PAIR and plays on.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from math import comb

import numpy as np

from bjcalc.engine.lattice import Lattice
from bjcalc.engine.multisets import Array, runs
from bjcalc.engine.player import Drawing, Masses, follow, rows_in_use

LONE, PAIR = 0, 1
MOST_EXTRA = 4
"""With four hands, the most pair cards that a term adds to the two that were split."""


@cache
def split_terms(limit: int, watched: int = 1) -> Array:
    """Coefficients by [kind of each watched hand, ..., extra pair cards out].

    They sum, over every way to pick `watched` hands in order, the product of those hands'
    results, when every pair is resplit up to `limit` hands.
    """
    terms = np.zeros((2,) * watched + (MOST_EXTRA + 1,), np.int64)
    for (hands, passed), paths in Counter(_resplits(2, 0, limit)).items():
        for picked in permutations(range(hands), watched):
            kinds = [(LONE, PAIR) if hand < passed else (LONE,) for hand in picked]
            others = passed - sum(hand < passed for hand in picked)
            for kind, drawn in product(product(*kinds), range(others + 1)):
                sign = (-1) ** (kind.count(PAIR) + drawn)
                terms[(*kind, hands - 2 + drawn)] += sign * paths * comb(others, drawn)
    return terms


def _resplits(hands: int, passed: int, limit: int) -> Iterator[tuple[int, int]]:
    """Each way that resplitting can end: the hands, and how many drew no pair card before then."""
    if hands in (passed, limit):
        yield hands, passed
    else:
        yield from _resplits(hands + 1, passed, limit)
        yield from _resplits(hands, passed + 1, limit)


def split_starts(lattice: Lattice) -> tuple[Array, Array]:
    """Whether each state is where a LONE hand starts, and whether a PAIR does."""
    split = lattice.split_from > 0
    return split & (lattice.size == 1), split & (lattice.pair > 0)


def split_hands(masses: Masses, drawing: Drawing) -> Array:
    """Masses of one split hand by [kind, extra pair cards out, pair card, upcard]."""
    lattice = masses.lattice
    hands = np.zeros((2, MOST_EXTRA + 1, 11, len(masses.ups)), masses.weights.dtype)
    for kind, starts in enumerate(split_starts(lattice)):
        hands[kind, 0, lattice.split_from[starts]] = drawing.payout[starts] - masses.stake[starts]
    if len(lattice.out) > 1 and lattice.split_from.any():
        _add_extra_cards(hands, masses, drawing.choice)
    return hands


def _add_extra_cards(hands: Array, masses: Masses, choice: Array) -> None:
    """The choices are fixed by now, so each mass is a sum over the states that are reached."""
    lattice, dtype = masses.lattice, masses.weights.dtype
    begun = np.stack(split_starts(lattice), axis=1)[:, :, None].repeat(len(masses.ups), axis=2)
    traffic = follow(lattice, choice[:, None], begun)  # [state, kind, upcard]
    wins, bets = traffic.stands + 2 * traffic.doubled, begun + traffic.doubles
    states = rows_in_use(wins | bets)
    states = states[np.argsort(lattice.split_from[states], kind="stable")]
    wins, bets = (count[states].transpose(1, 0, 2).astype(dtype, "C") for count in (wins, bets))
    for extra in range(1, len(lattice.out)):
        deep = masses.standing(states, extra)
        net = wins * deep.payout - bets * deep.stake
        for pair, family in enumerate(runs(lattice.split_from[states])):
            hands[:, extra, pair] = np.ones(family.stop - family.start, dtype) @ net[:, family]


def split_mass(hands: Array, limit: int, *, others: int = 0) -> Array:
    """[pair card, upcard]: a split to `limit` hands, with `others` more pair cards already out."""
    terms = split_terms(limit)[:, : MOST_EXTRA + 1 - others]
    return np.tensordot(terms.astype(hands.dtype), hands[:, others:], 2)
