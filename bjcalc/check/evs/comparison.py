"""Our EV for each value in a table, and how far the value may be from it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import permutations

import numpy as np

from bjcalc.engine.hand_values import HandValues
from bjcalc.engine.solution import solve
from bjcalc.errors import ImpossibleError
from bjcalc.game.charts.rows import Row, hands_of
from bjcalc.game.dealer import Up, as_shown
from bjcalc.game.moves import Action
from bjcalc.game.rules.rules import Rules, Splits
from bjcalc.game.shoe import Shoe, chance_of_cards
from bjcalc.readers.charts.read_evs import StatedValue

ROUNDING = 1e-12
WIDEST_TOLERANCE = 0.005
"""The error of rounding to two places. A value with fewer places is allowed no more."""
_FLOAT32_TOLERANCE = 2.5e-7
"""The gap between neighbouring float32s, for values of up to four bets."""


@dataclass(frozen=True, kw_only=True)
class Mismatch:
    """Another program's value, beside bjcalc's.

    Attributes:
        stated: That value, with its line, hand, upcard and action.
        expected: bjcalc's EV, in initial bets.
    """

    stated: StatedValue
    expected: float

    @property
    def error(self) -> float:
        """The stated value less the expected one, in initial bets."""
        return abs(self.stated.value - self.expected)


def with_tolerances(
    values: list[StatedValue], tolerance: float | None, assumptions: list[str]
) -> list[StatedValue]:
    """The values, each with the error that it is allowed as its `precision`."""
    if tolerance is not None:
        return [replace(value, precision=tolerance) for value in values]
    least = 0.0
    if _went_through_float32(values):
        least = _FLOAT32_TOLERANCE
        assumptions.append(f"the values fit in float32, so each may be off by {least:g}")
    return [
        replace(value, precision=min(max(value.precision, least), WIDEST_TOLERANCE))
        for value in values
    ]


def _went_through_float32(values: list[StatedValue]) -> bool:
    """Whether most values with many digits are float32s, as far as their digits go."""

    def is_float32(number: float) -> bool:
        digits = Decimal(f"{number:.14g}")
        half_unit = 10.0 ** int(digits.as_tuple().exponent) / 2
        return abs(float(np.float32(number)) - number) <= half_unit

    precise = {
        stated.value
        for stated in values
        if stated.precision < _FLOAT32_TOLERANCE and abs(stated.value) < 100
        if stated.value % 0.5 != 0  # halves are exact in any float, so they show nothing
    }
    # A table in percent may have been cast before or after it was scaled.
    fitting = max(sum(is_float32(scale * number) for number in precise) for scale in (1, 100))
    return fitting > 0.75 * len(precise)


def compare(
    values: Sequence[StatedValue], rules: Rules, shoe: Shoe, splits: Splits
) -> list[Mismatch]:
    """Pair each value with ours. Illegal plays and impossible hands are left out."""
    solution = solve(rules, shoe=shoe, splits=splits)

    @cache
    def values_of(cards: str | tuple[int, ...], up: Up) -> HandValues | None:
        with suppress(ImpossibleError):
            return solution.hand(cards, up)
        return None

    def expected(stated: StatedValue) -> float | None:
        if stated.total:
            return _value_of_total(stated.total, stated.up, stated.action, shoe, values_of)
        cards = stated.written if rules.sees_cards else tuple(sorted(stated.cards))
        hand = values_of(cards, stated.up)
        return hand.ev.get(stated.action or hand.best) if hand else None

    pairs = ((stated, expected(stated)) for stated in values)
    return [Mismatch(stated=stated, expected=ev) for stated, ev in pairs if ev is not None]


def _value_of_total(
    total: Row,
    up: Up,
    action: Action | None,
    shoe: Shoe,
    values_of: Callable[[tuple[int, ...], Up], HandValues | None],
) -> float | None:
    """A total's EV: the mean over its hands, weighted by their chances. It is never split."""
    weighted_evs: dict[Action, float] = defaultdict(float)
    total_chance = 0.0
    for cards in hands_of(total):
        if hand := values_of(cards, up):
            chance = len(set(permutations(cards))) * float(
                chance_of_cards(shoe, (*cards, *as_shown(up)))
            )
            total_chance += chance
            for name, value in hand.ev.items():
                weighted_evs[name] += chance * value
    weighted_evs.pop("split", None)
    means = {name: value / total_chance for name, value in weighted_evs.items()}
    return means.get(action) if action else max(means.values(), default=None)


def excess(pair: Mismatch) -> float:
    """How far the error goes beyond the tolerance; 0 if it is within."""
    return max(pair.error - max(pair.stated.precision, ROUNDING), 0)


def mismatches_in(compared: list[Mismatch]) -> list[Mismatch]:
    return sorted(filter(excess, compared), key=excess, reverse=True)
