"""Neighbouring games: what changing a rule is worth, and which game fits something best."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bjcalc.errors import ImpossibleError
from bjcalc.game.rules.registry import CLASSIC_RULES, RULES
from bjcalc.game.rules.rule import Word
from bjcalc.game.rules.rules import SPLITS, Rules, Splits, parse_splits
from bjcalc.game.rules.shorthand import read_word
from bjcalc.game.shoe import Shoe
from bjcalc.parallel.pools import Pool
from bjcalc.progress import track

Measure = Callable[[Rules, Shoe], Mapping[str, float]]
"""Some figures of a game, by name."""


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
    rules: Rules, shoe: Shoe, changes: list[tuple[Word, ...]], measure: Measure, pool: Pool
) -> dict[tuple[Word, ...], Mapping[str, float]]:
    """The figures of each changed game that the shoe can deal."""
    tasks = [partial(_measure_change, rules, shoe, words, measure) for words in changes]
    figures = pool.run_all(tasks, "Other rules")
    return {words: its for words, its in zip(changes, figures, strict=True) if its is not None}


def _measure_change(
    rules: Rules, shoe: Shoe, words: tuple[Word, ...], measure: Measure
) -> Mapping[str, float] | None:
    try:
        return measure(*changed(rules, shoe, words))
    except ImpossibleError:
        return None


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
    if game.splits != splits:
        changes.append(game.splits)
    return game._replace(changes=tuple(changes))
