"""Judging a table of hand values, and diagnosing a pattern of mismatches."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import permutations

from bjcalc.analysis.audit.changes import Closest, descend
from bjcalc.arguments import public
from bjcalc.engine.solve import solve
from bjcalc.engine.values import HandValues
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.formats.cells.source import Source
from bjcalc.formats.evs import StatedValue, read_evs
from bjcalc.formats.files import name_of
from bjcalc.game.dealer import Up, as_shown, natural_holes
from bjcalc.game.moves import Action
from bjcalc.game.rows import Row, hands_of
from bjcalc.game.rules import DEFAULT_RULES, SPLITS, Rules, Splits, refuse_full
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.game.spec.shorthand import read_word

_ROUNDING = 1e-12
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


@dataclass(frozen=True, kw_only=True)
class EvsCheck:
    rules: Rules
    shoe: Shoe
    compared: int
    skipped: int
    """Values of plays that these rules do not allow, or of hands that this shoe cannot deal."""
    mismatches: tuple[Mismatch, ...]
    """Values off by more than a unit in their last place, the furthest first."""
    diagnosis: tuple[str, ...]
    fits_better: Closest | None
    """The game that the diagnosis points to. Its `distance` is the mismatches that remain."""
    assumptions: tuple[str, ...]

    @property
    def agrees(self) -> bool:
        return not self.mismatches


@public
def check_evs(
    path: Source, rules: Rules = DEFAULT_RULES, *, shoe: ShoeLike = None, splits: Splits = "cdp1"
) -> EvsCheck:
    shoe = Shoe.of(rules, shoe)
    splits = refuse_full(splits, "are too slow to diagnose with")
    values, assumptions = read_evs(path, rules.dealer_shows)
    if not shoe.infinite and any(value.total for value in values):
        assumptions.append("a total is held against the mean of its shortest hands, pairs apart")
    compared = _compare(values, rules, shoe, splits)
    if not compared:
        raise InputError(f"{name_of(path)}: none of its values is for a legal play under {rules}")
    if lines := [pair.stated.line for pair in compared if math.isnan(pair.stated.value)]:
        raise InputError(f"{name_of(path)}: line {lines[0]}: a legal play's value is NaN")
    mismatches = _mismatches(compared)
    diagnosis, closest = _diagnose(compared, rules, shoe, splits) if mismatches else ([], None)
    return EvsCheck(
        rules=rules,
        shoe=shoe,
        compared=len(compared),
        skipped=len(values) - len(compared),
        mismatches=tuple(mismatches),
        diagnosis=tuple(diagnosis),
        fits_better=closest,
        assumptions=tuple(assumptions),
    )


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
    return max(abs(pair.stated.value - pair.expected) - max(pair.stated.precision, _ROUNDING), 0)


def _mismatches(compared: list[Mismatch]) -> list[Mismatch]:
    return sorted(filter(_excess, compared), key=_excess, reverse=True)


def _diagnose(
    compared: list[Mismatch], rules: Rules, shoe: Shoe, splits: Splits
) -> tuple[list[str], Closest | None]:
    """Change one assumption at a time while the fit improves; then describe what is left."""
    values, left = [pair.stated for pair in compared], _mismatches(compared)
    sample = list(dict.fromkeys(_spread(values) + _spread([pair.stated for pair in left])))

    def misfit(other: Rules, dealt: Shoe, convention: Splits) -> float:
        found = _compare(sample, other, dealt, convention)
        return sum(_excess(pair) ** 0.5 for pair in found) + len(sample) - len(found)

    closest = descend(rules, shoe, _SUSPECTS, misfit, splits)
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
