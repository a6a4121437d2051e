"""The rows of `pays` as they are written: reading them, writing them, and saying them."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.cards import SUITS, card_name, parse_faces
from bjcalc.game.pays import LOSE, NO_END, PUSH, Pay, Ratio
from bjcalc.game.rules.row_reach import require_reach
from bjcalc.game.rules.rule_values import (
    Unreadable,
    Value,
    card_text,
    faces_named,
    listed,
    ratio_text,
    read_ratio,
    span,
    span_in_words,
    span_text,
    spelling,
)

T = TypeVar("T")

MAX_ROWS = 200
_WRITTEN: dict[Ratio, str] = {PUSH: "push", LOSE: "lose"}
_SAID: dict[Ratio, str] = {PUSH: "pushes", LOSE: "loses"}
_OUTCOMES = {word.upper(): multiple for multiple, word in _WRITTEN.items()}


class Condition(NamedTuple):
    read: Callable[[object], Any]
    write: Callable[[Any], object]
    """Gives it back as TOML holds it."""
    say: Callable[[Any], str]


def _truth(yes: str, no: str) -> Condition:
    def read(given: object) -> bool:
        if spelling(given) not in ("TRUE", "FALSE"):
            raise Unreadable("use true or false")
        return spelling(given) == "TRUE"

    return Condition(read, bool, lambda holds: yes if holds else no)


def figures(words: str) -> Condition:
    def read(given: object) -> range:
        if not (found := span(spelling(given))):
            raise Unreadable('use a number, a range such as "22-26", or "5+"')
        return found

    def write(found: range) -> object:
        return found[0] if len(found) == 1 else span_text(found)

    return Condition(read, write, lambda found: words.format(span_in_words(found)))


def _ranks(given: object) -> tuple[int, ...]:
    if not faces_named(given).isdisjoint("JQK"):
        raise Unreadable("cards go by value here; write 10 for any ten-valued card")
    return tuple(sorted(card.rank for card in parse_faces(card_text(given))))


def _upcard(given: object) -> int:
    if len(ranks := _ranks(given)) != 1:
        raise Unreadable("name one card")
    return ranks[0]


def _suit(given: object) -> str:
    if (suit := spelling(given).lower()) not in (*SUITS, "same"):
        raise Unreadable(f"use {listed((*SUITS, 'same'), 'or')}")
    return suit


CONDITIONS = {
    "natural": _truth("a natural", "no natural"),
    "ranks": Condition(
        _ranks,
        lambda ranks: " ".join(map(card_name, ranks)),
        lambda ranks: "-".join(map(card_name, ranks)),
    ),
    "suit": Condition(_suit, str, lambda suit: "of one suit" if suit == "same" else f"in {suit}"),
    "total": figures("a total of {}"),
    "cards": figures("{} cards"),
    "doubled": _truth("doubled", "not doubled"),
    "split": _truth("after a split", "not split"),
    "dealer_natural": _truth("the dealer has a natural", "the dealer has no natural"),
    "dealer_total": figures("the dealer ends on {}"),
    "dealer_cards": figures("the dealer has {} cards"),
    "dealer_up": Condition(_upcard, card_name, lambda rank: f"the upcard is {card_name(rank)}"),
    "tie": _truth("a tie", "no tie"),
}


def pay_rows(given: object) -> Value:
    """Read the whole list, and refuse a row that could never apply."""
    if not isinstance(given, list | tuple):
        raise Unreadable('use a list of rows, such as [{total = 21, cards = "5+", pays = "2:1"}]')
    rows = tuple(read_rows(given, _row))
    require_reach(rows)
    return Value(rows, "; ".join(map(row_in_words, rows)))


def read_rows(given: Sequence[object], read: Callable[[object], T]) -> list[T]:
    """Any error names its row."""
    if len(given) > MAX_ROWS:
        raise InputError(f"pays has {len(given):,} rows; the limit is {MAX_ROWS}")
    rows = []
    for place, written in enumerate(given, 1):
        try:
            rows.append(read(written))
        except InputError as error:
            raise InputError(f"pays, row {place}: {error}") from None
    return rows


def read_fields(written: object, readers: Mapping[str, Callable[[object], Any]]) -> dict[str, Any]:
    if not isinstance(written, Mapping):
        raise InputError(f'write a row as {{total = 21, pays = "2:1"}}, not as {quote(written)}')
    fields: dict[str, Any] = {}
    for key, given in written.items():
        name = str(key).lower().replace("-", "_").replace("color", "colour")
        if name not in readers:
            advice = f"use one of {', '.join(readers)}; a rule goes above the first [[pays]]"
            raise unknown("condition", key, readers, advice)
        if name in fields:
            raise InputError(f"{name} is given twice")
        try:
            fields[name] = readers[name](given)
        except Unreadable as advice:
            raise InputError(f"{name} cannot be {quote(given)}; {advice}") from None
    return fields


def _row(written: object) -> Pay:
    if isinstance(written, Pay):
        return written
    readers = {name: condition.read for name, condition in CONDITIONS.items()}
    fields = read_fields(written, readers | {"pays": read_multiple})
    if "pays" not in fields:
        raise InputError('it does not say what it pays; add pays = "2:1", "push" or "lose"')
    row = Pay(**fields)
    if row.suit and row.most_cards == NO_END - 1:
        raise InputError("a suit needs a bound on the cards; add cards, ranks or natural = true")
    return row


def read_multiple(given: object) -> Ratio:
    multiple = _OUTCOMES.get(spelling(given), read_ratio(given))
    if multiple is None:
        raise Unreadable('use a ratio such as "2:1", "push" or "lose"')
    return int(multiple) if multiple.denominator == 1 else multiple


def _conditions(row: Pay) -> dict[str, Any]:
    return {name: wanted for name in CONDITIONS if (wanted := getattr(row, name)) is not None}


def row_text(row: Pay) -> str:
    """The row as an inline table of TOML."""
    fields = {name: CONDITIONS[name].write(wanted) for name, wanted in _conditions(row).items()}
    fields["pays"] = _WRITTEN.get(row.pays, ratio_text(row.pays))
    return "{" + ",".join(f"{name}={json.dumps(value)}" for name, value in fields.items()) + "}"


def conditions_in_words(row: Pay) -> str:
    said = [CONDITIONS[name].say(wanted) for name, wanted in _conditions(row).items()]
    return ", ".join(said) or "any other hand"


def result_in_words(row: Pay) -> str:
    return _SAID.get(row.pays, f"pays {ratio_text(row.pays)}")


def row_in_words(row: Pay) -> str:
    return f"{conditions_in_words(row)}: {result_in_words(row)}"
