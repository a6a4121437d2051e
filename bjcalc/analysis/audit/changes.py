"""Neighbouring games: what changing a rule is worth, and which changes would explain a figure."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from bjcalc.errors import ImpossibleError
from bjcalc.game.rules import SPLITS, Rules, Splits, parse_splits
from bjcalc.game.shoe import Shoe
from bjcalc.game.spec.registry import CLASSIC_RULES, RULES
from bjcalc.game.spec.rule import Word
from bjcalc.game.spec.shorthand import read_word
from bjcalc.progress import track

Measure = Callable[[Rules, Shoe], Mapping[str, float]]
"""Some figures of a game, by name."""

_PAIRS_TRIED, _MOST_SHOWN = 30, 8


@dataclass(frozen=True, kw_only=True)
class Explanation:
    changes: tuple[str, ...]
    """The shorthand words that differ."""
    rules: Rules
    figure: str
    """Which of that game's figures comes nearest."""
    value: float
    fits: bool


def single_changes(rules: Rules) -> list[tuple[Word, ...]]:
    """Every other usual value of each classic rule, and each other rule dropped."""
    words = [word for name in CLASSIC_RULES for word in RULES[name].usual]
    words += [RULES[name].word(RULES[name].default) for name in rules.variant_rules]
    return [(word,) for word in words if word != rules.word(word.rule)]


def changed(rules: Rules, shoe: Shoe, words: Iterable[Word]) -> tuple[Rules, Shoe]:
    changes = {word.rule: word.value for word in words}
    other = rules.amend(**changes)
    if shoe == Shoe.of(rules):
        return other, Shoe.of(other)
    if "decks" in changes:
        raise ImpossibleError("the decks cannot vary, as --shoe or --seen has fixed the cards")
    return other, shoe


def measure_changes(
    rules: Rules, shoe: Shoe, changes: list[tuple[Word, ...]], measure: Measure
) -> dict[tuple[Word, ...], Mapping[str, float]]:
    """The figures of each changed game that the shoe can deal."""
    figures = {}
    for words in track(changes, "Other rules"):
        try:
            figures[words] = measure(*changed(rules, shoe, words))
        except ImpossibleError:
            continue
    return figures


def explain(
    rules: Rules, shoe: Shoe, measure: Measure, target: float, tolerance: float
) -> tuple[Explanation, ...]:
    """The changes of one rule, or else of two, that give `target`; failing those, the nearest.

    Pairs are screened by adding their two effects, and the most promising are then computed.
    """
    own = measure(rules, shoe)
    figures = measure_changes(rules, shoe, single_changes(rules), measure)

    def miss(values: Iterable[float]) -> float:
        return min(abs(value - target) for value in values)

    if all(miss(found.values()) > tolerance for found in figures.values()):
        estimates = {
            a + b: miss(figures[a][name] + figures[b][name] - own[name] for name in own)
            for a, b in combinations(figures, 2)
            if a[0].rule != b[0].rule
        }
        promising = sorted(estimates, key=estimates.__getitem__)[:_PAIRS_TRIED]
        figures |= measure_changes(rules, shoe, promising, measure)

    explanations, seen = [], {_digest(own)}
    for words, found in figures.items():
        if (digest := _digest(found)) not in seen:  # a change that changes nothing explains nothing
            seen.add(digest)
            name = min(found, key=lambda name: abs(found[name] - target))
            explanations.append(
                Explanation(
                    changes=tuple(word.text for word in words),
                    rules=changed(rules, shoe, words)[0],
                    figure=name,
                    value=found[name],
                    fits=miss(found.values()) <= tolerance,
                )
            )
    explanations.sort(key=lambda explanation: abs(explanation.value - target))
    return tuple([e for e in explanations if e.fits][:_MOST_SHOWN] or explanations[:3])


def _digest(figures: Mapping[str, float]) -> tuple[float, ...]:
    return tuple(round(value, 13) for value in figures.values())


class Closest(NamedTuple):
    """The game that fits something best, and how far from it that still is."""

    changes: tuple[str, ...]
    rules: Rules
    shoe: Shoe
    splits: Splits
    distance: float


def descend(
    rules: Rules,
    shoe: Shoe,
    suspects: str,
    distance: Callable[[Rules, Shoe, Splits], float],
    splits: Splits = "cdp1",
) -> Closest:
    """Make the change that shortens `distance` most, again and again while one does.

    `suspects` are shorthand words and split conventions.
    """

    def neighbours(game: Closest) -> Iterator[Closest]:
        for text in track(suspects.split(), "Looking for a cause"):
            word = None if text in SPLITS else read_word(text)
            convention = game.splits if word else parse_splits(text)
            with suppress(ImpossibleError):
                other = changed(game.rules, game.shoe, [word] if word else [])
                if (*other, convention) != game[1:4]:
                    yield Closest((), *other, convention, distance(*other, convention))

    game = Closest((), rules, shoe, splits, distance(rules, shoe, splits))
    while game.distance:
        nearest = min(neighbours(game), key=lambda other: other.distance, default=game)
        if nearest.distance >= game.distance * (1 - 1e-6):
            break
        game = nearest
    changes = [word.text for word in game.rules.words if word not in rules.words]
    return game._replace(changes=(*changes, *[game.splits] * (game.splits != splits)))
