"""Whole-number pay tables near a given one, for a wanted house edge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bjcalc.errors import ImpossibleError
from bjcalc.game.side_bets.definition import SideRow

_MOST_SHOWN, _MOST_KEPT, _MOST_CHOICES = 6, 100_000, 30
_REACHES = (2, 5, 20)
"""The factors by which a pay may change. The next is tried if one cannot get near the target."""
_NEAR = 0.001


@dataclass(frozen=True, kw_only=True)
class PayTable:
    """A side bet's pay table.

    Attributes:
        pays: What each of the bet's rows pays to 1.
        house_edge: Its house edge, as a fraction of the stake.
    """

    pays: tuple[Fraction, ...]
    house_edge: Fraction


def tables_near(
    rows: Sequence[SideRow], nets: Sequence[Fraction], chances: Sequence[Fraction], target: Fraction
) -> tuple[PayTable, ...]:
    """Closest to the target first. Each next one is less close, but changes the table less.

    Pays that are equal stay equal, and a higher one stays higher. Pushes and jackpots stay.
    """
    adjustable = [
        bool(row.pays and row.pays > 0 and chance)
        for row, chance in zip(rows, chances, strict=True)
    ]
    levels = sorted({net for net, varies in zip(nets, adjustable, strict=True) if varies})
    if not levels:
        raise ImpossibleError("it has no pay to vary")
    lines = list(zip(nets, chances, adjustable, strict=True))
    weights = [
        float(sum(chance for net, chance, varies in lines if varies and net == level))
        for level in levels
    ]

    def table(chosen: Sequence[int]) -> PayTable:
        pays = tuple(
            Fraction(chosen[levels.index(net)]) if varies else net for net, _, varies in lines
        )
        returned = sum(
            (chance * (pay + 1) for chance, pay in zip(chances, pays, strict=True)), Fraction(0)
        )
        return PayTable(pays=pays, house_edge=1 - returned)

    wanted_payout = float(table([0] * len(levels)).house_edge - target)
    for reach in _REACHES:
        tables = [
            table(chosen) for chosen in _best_trade_offs(levels, weights, wanted_payout, reach)
        ]
        if tables and abs(tables[0].house_edge - target) < _NEAR:
            break
    return tuple(tables)


def _best_trade_offs(
    levels: list[Fraction], weights: list[float], wanted_payout: float, reach: int
) -> list[list[int]]:
    """The tables that no other beats both in how little they change and in how close they come.

    `levels` are the different pays, lowest first, and `weights` their chances. A table changes by
    the sum of |log(new pay / old pay)|, and aims for a mean payout of `wanted_payout`.
    """
    # [table, level], built a level at a time after a column of zeros, the least changed first
    tables, distance = np.zeros((1, 1), int), np.zeros(1)
    for level in levels:
        choices = np.array(_choices(level, reach, len(levels)))
        earlier, chosen = np.nonzero(tables[:, -1:] < choices)
        distance = distance[earlier] + abs(np.log(choices / float(level)))[chosen]
        nearest = np.argsort(distance, kind="stable")[:_MOST_KEPT]
        tables = np.column_stack([tables[earlier[nearest]], choices[chosen[nearest]]])
        distance = distance[nearest]
    miss = abs(tables[:, 1:] @ weights - wanted_payout)
    least_miss_before = np.minimum.accumulate(np.append(np.inf, miss[:-1]))
    closer = miss < least_miss_before
    front: list[list[int]] = tables[closer, 1:][::-1][:_MOST_SHOWN].tolist()
    return front


def _choices(level: Fraction, reach: int, room: int) -> list[int]:
    """Whole numbers within a factor of `reach` of a pay; round ones, where there would be many.

    A pay below 1 gets `room` more, so that several such pays can keep their order.
    """
    low = max(math.floor(level / reach), 1)
    high = math.ceil(level * reach) + (room if level < 1 else 0)
    steps = (digit * 10**power for power in range(20) for digit in (1, 5))
    step = next(step for step in steps if (high - low) / step <= _MOST_CHOICES)
    near = (
        range(max(round(level) - 2, 1), round(level) + 3)
        if level < _MOST_CHOICES
        else [round(level)]
    )
    first_multiple = math.ceil(Fraction(low, step)) * step
    return sorted({*range(first_multiple, high + 1, step), *near})
