"""Which changes of the rules would explain a figure, and how little that may mean."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from bjcalc.analysis.audit.neighbours import Measure, changed, measure_changes, single_changes
from bjcalc.game.rules.rule import Word
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.parallel.pools import helpers

OFTEN_UNSTATED = ("das", "max_hands", "resplit_aces", "hit_split_aces", "peek", "double_any_cards")
"""The rules that a rules page most often leaves out."""
NEARBY = 0.0025
"""Figures this close to the one in question show how often a change fits by chance."""
_PAIRS_TRIED, _MOST_SHOWN, _NEAREST_SHOWN = 30, 8, 3


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """A change of the rules that may explain a figure.

    Attributes:
        changes: The shorthand words that differ.
        rules: The changed rules.
        figure: The name of that game's figure that comes nearest.
        value: That figure, in the unit of the stated one.
        fits: Whether it fits the stated figure.
        often_unstated: Whether it changes only rules that a rules page often leaves out.
    """

    changes: tuple[str, ...]
    rules: Rules
    figure: str
    value: float
    fits: bool
    often_unstated: bool


@dataclass(frozen=True, kw_only=True)
class Search:
    """The search for rules that would explain a figure.

    Attributes:
        explanations: The changes that fit, the likeliest first; or else the nearest.
        singles: The number of changes of one rule that were tried.
        pairs: The number of changes of two rules.
        chance_fit: The share of all figures within 0.25 percentage points that one of them would
            fit as well.
    """

    explanations: tuple[Explanation, ...]
    singles: int
    pairs: int
    chance_fit: float


def explain(rules: Rules, shoe: Shoe, measure: Measure, target: float, tolerance: float) -> Search:
    """Try each change of one rule and, if none gives `target`, of two.

    Pairs are screened by adding their two effects, and the most promising are then computed.
    """
    unchanged = measure(rules, shoe)

    def miss(values: Iterable[float]) -> float:
        return min(abs(value - target) for value in values)

    with helpers() as pool:
        singles = _distinct(
            unchanged, measure_changes(rules, shoe, single_changes(rules), measure, pool)
        )
        figures, pairs = dict(singles), {}
        if all(miss(values.values()) > tolerance for values in singles.values()):
            pairs = {
                a + b: [singles[a][name] + singles[b][name] - unchanged[name] for name in unchanged]
                for a, b in combinations(singles, 2)
                if a[0].rule != b[0].rule
            }
            promising = sorted(pairs, key=lambda words: miss(pairs[words]))[:_PAIRS_TRIED]
            figures = _distinct(
                unchanged, figures | measure_changes(rules, shoe, promising, measure, pool)
            )

    candidates = [
        Explanation(
            changes=tuple(word.text for word in words),
            rules=changed(rules, shoe, words)[0],
            figure=name,
            value=values[name],
            fits=miss(values.values()) <= tolerance,
            often_unstated=all(word.rule in OFTEN_UNSTATED for word in words),
        )
        for words, values in figures.items()
        for name in [min(values, key=lambda name: abs(values[name] - target))]
    ]
    candidates.sort(key=lambda explanation: abs(explanation.value - target))
    fitting = sorted((e for e in candidates if e.fits), key=lambda e: not e.often_unstated)
    tried = [value for values in singles.values() for value in values.values()]
    tried += [value for values in pairs.values() for value in values]
    return Search(
        explanations=tuple(fitting[:_MOST_SHOWN] or candidates[:_NEAREST_SHOWN]),
        singles=len(singles),
        pairs=len(pairs),
        chance_fit=covered_share(tried, target, tolerance),
    )


def covered_share(values: Iterable[float], target: float, tolerance: float) -> float:
    """How much of the range around `target` lies within `tolerance` of some value."""
    reach = max(NEARBY, 2 * tolerance)
    middles = np.sort(np.fromiter(values, float)) - target
    lows, highs = (np.clip(middles + side, -reach, reach) for side in (-tolerance, tolerance))
    # The intervals are in order, so each adds only what lies above the end of the one before.
    fresh = highs - np.maximum(lows, np.append(-reach, highs[:-1]))
    return float(np.maximum(fresh, 0).sum() / (2 * reach))


_Figures = dict[tuple[Word, ...], Mapping[str, float]]


def _distinct(unchanged: Mapping[str, float], figures: _Figures) -> _Figures:
    """A change that changes nothing, or no more than an earlier one, explains nothing."""
    first: dict[tuple[float, ...], tuple[Word, ...]] = {}
    for words, values in {(): unchanged, **figures}.items():
        first.setdefault(tuple(round(value, 13) for value in values.values()), words)
    return {words: figures[words] for words in first.values() if words}
