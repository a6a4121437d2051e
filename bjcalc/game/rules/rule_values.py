"""The values that a rule can take: how each is read, and what it says in plain words."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from bjcalc.errors import InputError
from bjcalc.game.cards import RANK_OF, RANKS, card_name, parse_faces
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.pays import NO_END, Ratio

MAX_DECKS = 100
RATIO = r"(\d{1,18}(?:\.\d{1,18})?)(?:\s*(?::|/|TO)\s*(\d{1,18}))?"


class Value(NamedTuple):
    value: Any
    meaning: str
    word: str = ""
    """Its shorthand, if it has any."""
    other_words: str = ""
    """Further shorthand for it."""
    also: str = ""
    """Other ways to write it after the rule's name."""
    usual: bool = True
    """Whether it is tried when the rule is varied. Stored sweeps depend on these."""
    short_for: Mapping[str, object] | None = None
    """If it is an abbreviation: the settings that it stands for, and is stored as."""


class Unreadable(Exception):
    """Carries the advice on what to write instead."""


Reader = Callable[[Any], Value]


def spelling(written: object) -> str:
    """Normalise a value for comparing: upper case, with yes and no as TRUE and FALSE."""
    text = str(written).strip().upper().replace("\N{EN DASH}", "-")
    return {"YES": "TRUE", "NO": "FALSE"}.get(text, text)


def yes_or_no(yes: str, no: str, words: tuple[str, str] = ("", "")) -> list[Value]:
    return [Value(True, yes, words[0]), Value(False, no, words[1])]


def none(meaning: str, word: str = "") -> Value:
    return Value(None, meaning, word, also="FALSE 0 []")


def listed(names: Iterable[object], last: str = "and") -> str:
    *others, final = map(str, names)
    return f"{', '.join(others)} {last} {final}" if others else final


def decks(written: object) -> Value:
    if not (count := re.fullmatch(r"(\d{1,9})(D|\.0)?", spelling(written))):
        raise Unreadable(f"use 1 to {MAX_DECKS}, or INF")
    if not 1 <= (number := int(count[1])) <= MAX_DECKS:
        raise InputError(f"{number} decks are out of range; use 1 to {MAX_DECKS}, or INF")
    return Value(number, f"{number} deck{'s' if number > 1 else ''}", f"{number}D")


INFINITE = Value(math.inf, "infinite shoe", "INF", also="INFINITE INFINITY")


def read_ratio(written: object) -> Fraction | None:
    """`3:2`, `3/2`, `3 to 2` or `1.5`."""
    ratio = re.fullmatch(RATIO, spelling(written))
    if not ratio:
        return None
    won, staked = Fraction(ratio[1]), int(ratio[2] or 1)
    return won / staked if staked else None


def ratio_text(ratio: Ratio) -> str:
    return f"{ratio.numerator}:{ratio.denominator}"


def payout(written: object) -> Value:
    if not (ratio := read_ratio(written)):
        raise Unreadable("use a ratio such as 3:2")
    return Value(ratio, f"blackjack pays {ratio_text(ratio)}", ratio_text(ratio))


def number(low: int, high: int, meaning: str) -> Reader:
    def read(written: object) -> Value:
        if spelling(written) not in map(str, range(low, high + 1)):
            raise Unreadable(f"use a whole number from {low} to {high}")
        return Value(int(spelling(written)), meaning.format(spelling(written)))

    return read


@lru_cache(maxsize=256)
def span(text: str | None) -> range:
    """The numbers that `21`, `22-26` or `5+` name. Any other text gives an empty range."""
    parts = re.fullmatch(r"(\d\d?)\s*(?:(\+)|-\s*(\d\d?))?", text or "")
    if not parts:
        return range(0)
    first, or_more, last = parts.groups()
    return range(int(first), NO_END if or_more else int(last or first) + 1)


def span_text(numbers: range) -> str:
    if numbers.stop == NO_END:
        return f"{numbers.start}+"
    return f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])


def span_in_words(numbers: range) -> str:
    return span_text(numbers).replace("+", " or more").replace("-", " to ")


def totals(lowest: int, meaning: str) -> Reader:
    """A reader of a range of totals, which `meaning` puts into words at its `{}`."""

    def read(written: object) -> Value:
        numbers = span(spelling(written))
        numbers = range(numbers.start, BLACKJACK + 1) if numbers.stop == NO_END else numbers
        if not numbers or numbers[0] < lowest or numbers[-1] > BLACKJACK:
            example = f"{lowest + 5}-{lowest + 7}"
            raise Unreadable(f'use totals from {lowest} to {BLACKJACK}, such as "{example}"')
        return Value(span_text(numbers), meaning.format(span_in_words(numbers)))

    return read


def card_text(written: object) -> str:
    """Cards may come as one string, or as a list."""
    return spelling(" ".join(map(str, written)) if isinstance(written, list | tuple) else written)


def faces_named(written: object) -> set[str]:
    try:
        cards = parse_faces(card_text(written))
    except InputError:
        cards = []
    if not cards or any(card.suit for card in cards):
        raise Unreadable('list cards without suits, such as "A 8 9"')
    return {card.face for card in cards}


def _plural(face: str) -> str:
    return {"A": "aces", "J": "jacks", "Q": "queens", "K": "kings"}.get(face, f"{face}s")


def removed_faces(written: object) -> Value:
    faces = faces_named(written)
    if "T" in card_text(written):
        raise Unreadable(
            'write "10" for the 10-spots alone, or "10 J Q K" for all ten-valued cards'
        )
    if len(faces) == len(RANK_OF):
        raise Unreadable("that leaves no card")
    in_order = [face for face in RANK_OF if face in faces]
    stay = " (the faces stay)" if "10" in faces and faces.isdisjoint("JQK") else ""
    return Value(" ".join(in_order), f"no {listed(map(_plural, in_order), 'or')}{stay}")


def free_pairs(written: object) -> Value:
    names = [card_name(rank) for rank in sorted({RANK_OF[face] for face in faces_named(written)})]
    paid = [name for name in map(card_name, RANKS) if name not in names]
    pairs = listed(map(_plural, names))
    if len(paid) < len(names):
        pairs = f"all pairs but {listed(map(_plural, paid))}" if paid else "all pairs"
    return Value(" ".join(names), f"free splits of {pairs}")


def toml_text(value: object) -> str:
    """A rule's word, number or truth as TOML, or a row of them. No such word needs escapes."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{name}={toml_text(part)}" for name, part in value.items()) + "}"
    return f'"{value}"' if isinstance(value, str) else str(value).lower()
