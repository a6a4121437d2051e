"""Judging a table of hand values, and diagnosing a pattern of mismatches."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, partial
from itertools import permutations
from pathlib import Path

import numpy as np

from bjcalc.analysis.audit.neighbours import Closest, descend
from bjcalc.arguments import public
from bjcalc.engine.hand_values import HandValues
from bjcalc.engine.solution import solve
from bjcalc.errors import AmbiguousError, ImpossibleError, InputError
from bjcalc.game.charts.rows import Row, hands_of
from bjcalc.game.dealer import Up, as_shown, natural_holes
from bjcalc.game.moves import Action, actions_of
from bjcalc.game.rules.rules import DEFAULT_RULES, SPLITS, Rules, Splits, refuse_full
from bjcalc.game.rules.shorthand import read_word
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.read_evs import StatedValue, read_evs
from bjcalc.readers.charts.shapes import Source
from bjcalc.readers.files import name_of, naming

_ROUNDING = 1e-12
_WIDEST_TOLERANCE = 0.005
"""The error of rounding to two places. No value earns more by being printed with fewer."""
_FLOAT32_TOLERANCE = 2.5e-7
"""The gap between neighbouring float32s, for values of up to four bets."""
_MOST_GUESSES = 5
_SAMPLE = 100
"""About how many values steer the search for a cause. Its result is then held against them all."""
_SUSPECTS = (
    "1D 2D 3D 4D 5D 6D 7D 8D INF H17 S17 PEEK OBO ENHC cdp1 cdz "
    "DAS NDAS SPL1 SPL2 SPL3 RSA NRSA NS LS 6:5"
)
_CAUSES = {
    "INF": "it was computed for an infinite deck",
    "PEEK": "its values are conditioned on the peek",
    "OBO": "its values are not conditioned on the peek",
    "ENHC": "its values are not conditioned on the peek, and a natural takes doubles and splits",
    **{str(splits): f"it has another split convention: {how}" for splits, how in SPLITS.items()},
}


@dataclass(frozen=True, kw_only=True)
class Mismatch:
    stated: StatedValue
    expected: float

    @property
    def error(self) -> float:
        return abs(self.stated.value - self.expected)


@dataclass(frozen=True, kw_only=True)
class EvsCheck:
    rules: Rules
    shoe: Shoe
    compared: int
    skipped: int
    """Values of plays that these rules do not allow, or of hands that this shoe cannot deal."""
    tolerance: float
    """The most that any value was allowed to be off, as a share of the bet."""
    least_tolerance: float
    """The same for the values with the most places."""
    mismatches: tuple[Mismatch, ...]
    """Values off by more than their tolerance, the furthest first."""
    diagnosis: tuple[str, ...]
    fits_better: Closest | None
    """The game that the diagnosis points to. Its `distance` is the mismatches that remain."""
    assumptions: tuple[str, ...]

    @property
    def agrees(self) -> bool:
        return not self.mismatches


@public
def check_evs(
    path: Source,
    rules: Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    tolerance: float | None = None,
) -> EvsCheck:
    """A value may be off by `tolerance` or, with none, by a unit in its last place up to 0.005."""
    if tolerance is not None and not 0 <= tolerance < 100:
        raise InputError(f"the tolerance is a share of the bet, such as 1e-4, not {tolerance:g}")
    shoe = Shoe.of(rules, shoe)
    splits = refuse_full(splits, "are too slow to diagnose with")
    values, assumptions = read_evs(path, rules.dealer_shows)
    values = _with_tolerances(values, tolerance, assumptions)

    hinted = labels.actions_in(Path(name_of(path)).stem)
    if action := _action_that_fits(values, hinted, rules, shoe, splits, by_factor=1):
        values = [value if value.action else replace(value, action=action) for value in values]
        assumptions.append(f"its values are those of {action}, as the file's name says")
    elif any(value.total and not value.action for value in values):
        assumptions.append("values under no action's name are those of the best action")
    if not shoe.infinite and any(value.total for value in values):
        assumptions.append("a total is held against the mean of its shortest hands, pairs apart")

    compared = _compare(values, rules, shoe, splits)
    if not compared:
        raise InputError(f"{name_of(path)}: none of its values is for a legal play under {rules}")
    if lines := [pair.stated.line for pair in compared if math.isnan(pair.stated.value)]:
        raise InputError(f"{name_of(path)}: line {lines[0]}: a legal play's value is NaN")
    mismatches = _mismatches(compared)
    diagnosis, closest = _diagnose(compared, rules, shoe, splits) if mismatches else ([], None)
    if mismatches:
        fitting = closest or Closest((), rules, shoe, splits, len(mismatches))
        with naming(path):
            diagnosis += _try_the_reading(values, fitting.rules, fitting.shoe, fitting.splits)
    tolerances = [max(pair.stated.precision, _ROUNDING) for pair in compared]
    return EvsCheck(
        rules=rules,
        shoe=shoe,
        compared=len(compared),
        skipped=len(values) - len(compared),
        tolerance=max(tolerances),
        least_tolerance=min(tolerances),
        mismatches=tuple(mismatches),
        diagnosis=tuple(diagnosis),
        fits_better=closest,
        assumptions=tuple(assumptions),
    )


def _with_tolerances(
    values: list[StatedValue], tolerance: float | None, assumptions: list[str]
) -> list[StatedValue]:
    if tolerance is not None:
        return [replace(value, precision=tolerance) for value in values]
    least = 0.0
    if _went_through_float32(values):
        least = _FLOAT32_TOLERANCE
        assumptions.append(f"the values fit in float32, so each may be off by {least:g}")
    return [
        replace(value, precision=min(max(value.precision, least), _WIDEST_TOLERANCE))
        for value in values
    ]


def _went_through_float32(values: list[StatedValue]) -> bool:
    """Whether nearly all the long values are float32s, as far as their digits go."""

    def is_float32(number: float) -> bool:
        digits = Decimal(f"{number:.14g}")
        half_unit = 10.0 ** int(digits.as_tuple().exponent) / 2
        return abs(float(np.float32(number)) - number) <= half_unit

    long = {
        stated.value
        for stated in values
        if stated.precision < _FLOAT32_TOLERANCE and abs(stated.value) < 100 and stated.value % 0.5
    }
    # A table in percent may have been cast before or after it was scaled.
    fitting = max(sum(is_float32(scale * number) for number in long) for scale in (1, 100))
    return fitting > 0.75 * len(long)


def _action_that_fits(
    values: list[StatedValue],
    actions: Iterable[Action],
    rules: Rules,
    shoe: Shoe,
    splits: Splits,
    *,
    by_factor: float,
) -> Action | None:
    """The one of `actions`, if any, that values under no name fit better than the best action."""
    unnamed = _spread([v for v in values if not v.action and not math.isnan(v.value)])
    misfits = {
        action: _misfit([replace(value, action=action) for value in unnamed], rules, shoe, splits)
        for action in (actions if unnamed else ())
    }
    action = min(misfits, key=misfits.__getitem__, default=None)
    if action and by_factor * misfits[action] < _misfit(unnamed, rules, shoe, splits):
        return action
    return None


def _try_the_reading(
    values: list[StatedValue], rules: Rules, shoe: Shoe, splits: Splits
) -> list[str]:
    """Refuse a guess if most of its values are far off, or if one action fits them far better.

    Values that come close bear a guess out, and no reading could mend one repeated number.
    Where nothing is refused, that action is returned as a diagnosis.
    """
    action = _action_that_fits(values, actions_of(rules), rules, shoe, splits, by_factor=2)
    hints = [f"the values under no action's name look like those of {action}"] if action else []
    resting_on = defaultdict(list)
    for pair in _compare(values, rules, shoe, splits):
        for guess in pair.stated.guesses:
            resting_on[guess].append(pair)
    for pairs in resting_on.values():
        far_off = [pair for pair in pairs if _excess(pair) and pair.error > _WIDEST_TOLERANCE]
        has_rival = action and any(not pair.stated.action for pair in far_off)
        in_doubt = has_rival or len(far_off) > len(pairs) / 2
        if in_doubt and len({pair.stated.value for pair in far_off}) > 1:
            guesses = list(dict.fromkeys(g for pair in far_off for g in pair.stated.guesses))
            raise AmbiguousError(
                f"no verdict, as {len(far_off):,} of {len(pairs):,} values would be wrong under a "
                f"reading that bjcalc chose: {'; '.join(guesses[:_MOST_GUESSES] + hints)}"
            )
    return hints


def _compare(
    values: Sequence[StatedValue], rules: Rules, shoe: Shoe, splits: Splits
) -> list[Mismatch]:
    """Every value that has a counterpart, with it."""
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
    """The mean over its hands, by their chances. A total is never split."""
    weighed: dict[Action, float] = defaultdict(float)
    whole = 0.0
    for cards in hands_of(total):
        if hand := values_of(cards, up):
            chance = len(set(permutations(cards))) * float(shoe.chance((*cards, *as_shown(up))))
            whole += chance
            for name, value in hand.ev.items():
                weighed[name] += chance * value
    weighed.pop("split", None)
    means = {name: value / whole for name, value in weighed.items()}
    return means.get(action) if action else max(means.values(), default=None)


def _excess(pair: Mismatch) -> float:
    return max(pair.error - max(pair.stated.precision, _ROUNDING), 0)


def _misfit(values: list[StatedValue], rules: Rules, shoe: Shoe, splits: Splits) -> float:
    """Roots keep a few wild values from deciding. One with no counterpart counts as a bet off."""
    compared = _compare(values, rules, shoe, splits)
    return math.fsum(_excess(pair) ** 0.5 for pair in compared) + len(values) - len(compared)


def _mismatches(compared: list[Mismatch]) -> list[Mismatch]:
    return sorted(filter(_excess, compared), key=_excess, reverse=True)


def _diagnose(
    compared: list[Mismatch], rules: Rules, shoe: Shoe, splits: Splits
) -> tuple[list[str], Closest | None]:
    """Change one assumption at a time while the fit improves; then describe what is left."""
    values, left = [pair.stated for pair in compared], _mismatches(compared)
    sample = list(dict.fromkeys(_spread(values) + _spread([pair.stated for pair in left])))

    closest = descend(rules, shoe, _SUSPECTS, partial(_misfit, sample), splits)
    after = _mismatches(_compare(values, closest.rules, closest.shoe, closest.splits))
    if len(after) > 0.75 * len(left):
        return _pattern(left), None
    causes = [_cause(word) for word in closest.changes]
    return causes + _pattern(after), closest._replace(distance=len(after))


def _spread(values: list[StatedValue]) -> list[StatedValue]:
    return values[:: len(values) // _SAMPLE | 1]


def _cause(text: str) -> str:
    word = None if text in _CAUSES else read_word(text)
    return f"it was computed for {text}: {word.meaning}" if word else _CAUSES[text]


def _pattern(left: list[Mismatch]) -> list[str]:
    if len(left) < 4:
        return []
    if all(isinstance(up := pair.stated.up, int) and natural_holes((up,)) for pair in left):
        return [
            "the values that are still off are all against an ace or a ten: the player's draws may "
            "not be conditioned on the peek, or the player's choices may see the hole card"
        ]
    pairs = (len(p.stated.cards) == 2 and len(set(p.stated.cards)) == 1 for p in left)
    if all(pairs) and all(pair.stated.action in (None, "split") for pair in left):
        return ["only splits are still off: it has another split convention, or approximates them"]
    return []
