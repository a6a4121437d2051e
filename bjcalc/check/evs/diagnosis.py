"""Why a table's values differ from ours: other rules, another convention, or a misreading."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bjcalc.analysis.audit.neighbours import Closest, descend
from bjcalc.check.evs.comparison import WIDEST_TOLERANCE, Mismatch, compare, excess, mismatches_in
from bjcalc.check.evs.noise import Noise, noise_in
from bjcalc.errors import AmbiguousError
from bjcalc.game.cards import ACE, TEN
from bjcalc.game.moves import Action, actions_of
from bjcalc.game.rules.rules import SPLITS, Rules, Splits
from bjcalc.game.rules.shorthand import read_word
from bjcalc.game.shoe import Shoe
from bjcalc.readers.charts.read_evs import StatedValue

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
    "ENHC": "its values are not conditioned on the peek, and a blackjack takes doubles and splits",
    **{str(splits): f"it has another split convention: {how}" for splits, how in SPLITS.items()},
}


class Diagnosis(NamedTuple):
    causes: tuple[str, ...] = ()
    closest: Closest | None = None
    """The game that the causes point to."""
    noise: Noise | None = None
    outliers: tuple[Mismatch, ...] = ()


def diagnose(compared: list[Mismatch], rules: Rules, shoe: Shoe, splits: Splits) -> Diagnosis:
    """The likely causes of the mismatches, in words, and the game that they point to, if any.

    That game counts only if it clears a quarter of the mismatches. Some other game fits noise a
    little better by chance, so a noisy table is searched again, with its noise allowed for.
    """
    closest, refitted = _closest_game(compared, rules, shoe, splits)
    if noise := noise_in(refitted):
        compared = [replace(pair, stated=noise.allowed_in(pair.stated)) for pair in compared]
        closest, refitted = _closest_game(compared, rules, shoe, splits)
    before, after = mismatches_in(compared), mismatches_in(refitted)
    explains = bool(before) and len(after) <= 0.75 * len(before)
    remaining = after if explains else before
    causes = [_cause(change) for change in closest.changes] if explains else []
    if noise:
        causes.append(
            "its values are noisy, as a simulation's are, with a standard deviation of about "
            f"{noise.standard_deviation:.2g}; --tolerance {noise.tolerance:g} allows for that"
        )
    return Diagnosis(
        causes=(*causes, *_pattern(remaining)),
        closest=closest._replace(distance=len(after)) if explains else None,
        noise=noise,
        outliers=tuple(remaining) if noise else (),
    )


def _closest_game(
    compared: list[Mismatch], rules: Rules, shoe: Shoe, splits: Splits
) -> tuple[Closest, list[Mismatch]]:
    """Change one assumption at a time while the fit improves. Also compares under that game."""
    values = [pair.stated for pair in compared]
    wrong_values = [pair.stated for pair in mismatches_in(compared)]
    sample = list(dict.fromkeys(_sample(values) + _sample(wrong_values)))
    closest = descend(rules, shoe, _SUSPECTS, partial(_misfit, sample), splits)
    return closest, compare(values, closest.rules, closest.shoe, closest.splits)


def action_that_fits(
    values: list[StatedValue],
    actions: Iterable[Action],
    rules: Rules,
    shoe: Shoe,
    splits: Splits,
    *,
    by_factor: float,
) -> Action | None:
    """Which of `actions` the values without an action's name belong to, if any.

    It must fit them `by_factor` times as well as each hand's best action does.
    """
    unnamed = _sample(
        [value for value in values if not value.action and not math.isnan(value.value)]
    )
    misfits = {
        action: _misfit([replace(value, action=action) for value in unnamed], rules, shoe, splits)
        for action in (actions if unnamed else ())
    }
    action = min(misfits, key=misfits.__getitem__, default=None)
    if action and by_factor * misfits[action] < _misfit(unnamed, rules, shoe, splits):
        return action
    return None


def question_the_guesses(
    values: list[StatedValue], rules: Rules, shoe: Shoe, splits: Splits
) -> list[str]:
    """Give no verdict if a guess that was made in reading the table is probably wrong.

    That is so if most values that depend on it are far off, or if those without an action's name
    fit one action far better. But one number, repeated, is wrong however the table is read.
    If the guesses stand, such an action is returned as a diagnosis.
    """
    action = action_that_fits(values, actions_of(rules), rules, shoe, splits, by_factor=2)
    hints = [f"the values under no action's name look like those of {action}"] if action else []
    by_guess = defaultdict(list)
    for pair in compare(values, rules, shoe, splits):
        for guess in pair.stated.guesses:
            by_guess[guess].append(pair)
    for pairs in by_guess.values():
        far_off = [pair for pair in pairs if excess(pair) and pair.error > WIDEST_TOLERANCE]
        has_rival = action and any(not pair.stated.action for pair in far_off)
        in_doubt = has_rival or len(far_off) > len(pairs) / 2
        if in_doubt and len({pair.stated.value for pair in far_off}) > 1:
            guesses = list(
                dict.fromkeys(guess for pair in far_off for guess in pair.stated.guesses)
            )
            raise AmbiguousError(
                f"no verdict, as {len(far_off):,} of {len(pairs):,} values would be wrong under an "
                f"interpretation that bjcalc chose: {'; '.join(guesses[:_MOST_GUESSES] + hints)}"
            )
    return hints


def _misfit(values: list[StatedValue], rules: Rules, shoe: Shoe, splits: Splits) -> float:
    """How badly the values fit a game: the sum of the square roots of their excess errors.

    The roots keep a few wild values from deciding. A value that the game lacks adds 1.
    """
    compared = compare(values, rules, shoe, splits)
    return math.fsum(excess(pair) ** 0.5 for pair in compared) + len(values) - len(compared)


def _sample(values: list[StatedValue]) -> list[StatedValue]:
    """Evenly spaced values. The step is odd, so as not to keep to every other column."""
    step = len(values) // _SAMPLE | 1
    return values[::step]


def _cause(change: str) -> str:
    if change in _CAUSES:
        return _CAUSES[change]
    return f"it was computed for {change}: {read_word(change).meaning}"


def _pattern(mismatches: list[Mismatch]) -> list[str]:
    """What the mismatches have in common, if there are enough of them to tell."""
    if len(mismatches) < 4:
        return []
    values = [mismatch.stated for mismatch in mismatches]
    if all(value.up in (ACE, TEN) for value in values):
        return [
            "the values that are still off are all against an ace or a ten: the player's draws may "
            "not be conditioned on the peek, or the player's choices may see the hole card"
        ]
    if all(map(_may_be_a_split, values)):
        return ["only splits are still off: it has another split convention, or approximates them"]
    return []


def _may_be_a_split(value: StatedValue) -> bool:
    is_pair = len(value.cards) == 2 and value.cards[0] == value.cards[1]
    return is_pair and value.action in (None, "split")
