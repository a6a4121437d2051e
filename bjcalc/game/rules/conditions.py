"""The conditions that a row can set, in `pays`, `forbid` or a side bet, and reading such rows.

Each kind of row picks the conditions that it allows, with `vocabulary`. Whether a hand meets them
is decided where the row is used: by `Pay` in a game, and by `Cases` in a side bet.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.cards import RANK_OF, SUITS, card_name, hand_name, parse_faces
from bjcalc.game.rules.rule_values import (
    Unreadable,
    card_text,
    faces_named,
    listed,
    span,
    span_in_words,
    span_text,
    spelling,
)

T = TypeVar("T")

MAX_ROWS = 200
ANY_TEN = "T"
COLOURS = {"red": ("hearts", "diamonds"), "black": ("spades", "clubs")}


class Condition(NamedTuple):
    read: Callable[[object], Any]
    """From what the user wrote to the value that the row asks for."""
    write: Callable[[Any], object]
    """From that value back to TOML."""
    say: Callable[[Any], str]
    """From that value to plain words."""


Vocabulary = Mapping[str, Condition]


def _true_or_false(if_true: str, if_false: str) -> Condition:
    def read(written: object) -> bool:
        if spelling(written) not in ("TRUE", "FALSE"):
            raise Unreadable("use true or false")
        return spelling(written) == "TRUE"

    return Condition(read, bool, lambda wanted: if_true if wanted else if_false)


def _number_range(template: str) -> Condition:
    def read(written: object) -> range:
        if not (numbers := span(spelling(written))):
            raise Unreadable('use a number, a range such as "22-26", or "5+"')
        return numbers

    def write(numbers: range) -> object:
        return numbers[0] if len(numbers) == 1 else span_text(numbers)

    return Condition(read, write, lambda numbers: template.format(span_in_words(numbers)))


def one_of(in_words: Mapping[Any, str]) -> Condition:
    def read(written: object) -> str:
        if (choice := re.sub("[ _-]+", " ", spelling(written).lower())) not in in_words:
            raise Unreadable(f"use {listed(in_words, 'or')}")
        return choice

    return Condition(read, str, in_words.__getitem__)


def _read_ranks(written: object) -> tuple[int, ...]:
    """Cards by value: `10` and `T` are both any ten-valued card."""
    if not faces_named(written).isdisjoint("JQK"):
        raise Unreadable("cards go by value here; write 10 for any ten-valued card")
    return tuple(sorted(card.rank for card in parse_faces(card_text(written))))


def _read_faces(written: object) -> tuple[str, ...]:
    """Cards by face: `T` is any ten-valued card, and `10` is the 10-spot."""
    faces_named(written)  # refuses suits, and anything that is not a card
    text = card_text(written)
    faces = [card.face for card in parse_faces(text.replace(ANY_TEN, " "))]
    any_tens = [ANY_TEN] * text.count(ANY_TEN)
    return (*sorted(faces, key=list(RANK_OF).index), *any_tens)


def _read_one_rank(written: object) -> int:
    if len(ranks := _read_ranks(written)) != 1:
        raise Unreadable("name one card")
    return ranks[0]


_CONDITIONS = {
    "natural": _true_or_false("a blackjack", "no blackjack"),
    "ranks": Condition(
        _read_ranks,
        lambda ranks: " ".join(map(card_name, ranks)),
        lambda ranks: "-".join(map(card_name, ranks)),
    ),
    "shape": one_of(
        {
            "pair": "a pair",
            "trips": "trips",
            "straight": "a straight",
            "two pair": "two pair",
            "quads": "quads",
        }
    ),
    "suit": one_of({suit: f"in {suit}" for suit in SUITS} | {"same": "of one suit"}),
    "colour": one_of({colour: colour for colour in COLOURS} | {"same": "of one colour"}),
    "total": _number_range("a total of {}"),
    "hard_total": _number_range("a hard total of {}"),
    "cards": _number_range("{} cards"),
    "doubled": _true_or_false("doubled", "not doubled"),
    "split": _true_or_false("after a split", "not split"),
    "soft": _true_or_false("soft", "hard"),
    "split_of": Condition(
        _read_one_rank, card_name, lambda rank: f"split from {hand_name([rank] * 2)}"
    ),
    "matches": _number_range("{} matching the upcard"),
    "suited_matches": _number_range("{} matching it in suit"),
    "dealer_natural": _true_or_false("the dealer has a blackjack", "the dealer has no blackjack"),
    "dealer_total": _number_range("the dealer ends on {}"),
    "dealer_cards": _number_range("the dealer has {} cards"),
    "dealer_up": Condition(
        _read_one_rank, card_name, lambda rank: f"the upcard is {card_name(rank)}"
    ),
    "tie": _true_or_false("a tie", "no tie"),
}
BY_FACE = {
    "ranks": Condition(_read_faces, " ".join, "-".join),
    "holds": Condition(_read_faces, " ".join, lambda faces: f"with {listed(faces)}"),
}
"""The conditions that list cards, for rows that tell a 10 from a king."""


def vocabulary(names: str, *, by_face: bool = False) -> Vocabulary:
    """The conditions of one kind of row, in the order in which such a row is described."""
    conditions = _CONDITIONS | BY_FACE if by_face else _CONDITIONS
    return {name: conditions[name] for name in names.split()}


def describe(wanted: Mapping[str, Any], conditions: Vocabulary) -> str:
    """A row's conditions in plain words; empty if it has none."""
    return ", ".join(conditions[name].say(value) for name, value in wanted.items())


def read_rows(key: str, written: Sequence[object], read: Callable[[object], T]) -> list[T]:
    """Read each row of a list. An error says which row it is in."""
    if len(written) > MAX_ROWS:
        raise InputError(f"{key} has {len(written):,} rows; the limit is {MAX_ROWS}")
    rows = []
    for number, row in enumerate(written, 1):
        try:
            rows.append(read(row))
        except InputError as error:
            raise InputError(f"{key}, row {number}: {error}") from None
    return rows


def read_fields(
    row: object, conditions: Vocabulary, example: str, **other_readers: Callable[[object], Any]
) -> dict[str, Any]:
    """One row's values by key: its conditions, and other keys such as what it pays."""
    if not isinstance(row, Mapping):
        raise InputError(f"write a row as {example}, not as {quote(row)}")
    readers = {name: condition.read for name, condition in conditions.items()} | other_readers
    fields: dict[str, Any] = {}
    for key, written in row.items():
        name = str(key).lower().replace("-", "_").replace("color", "colour")
        if name not in readers:
            advice = f"use one of {', '.join(readers)}; any other key goes above the first [[...]]"
            raise unknown("condition", key, readers, advice)
        if name in fields:
            raise InputError(f"{name} is given twice")
        try:
            fields[name] = readers[name](written)
        except Unreadable as advice:
            raise InputError(f"{name} cannot be {quote(written)}; {advice}") from None
    return fields
