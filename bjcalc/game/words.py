"""The shorthand: every rule's name, its words, and what each word says in plain English."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from bjcalc.errors import InputError, quote, unknown

MAX_DECKS = 100


class Word(NamedTuple):
    text: str
    rule: str
    value: Any
    meaning: str
    unsaid: bool = False
    """Whether the full shorthand leaves it out: it marks the absence of a rare rule."""


def _decks(count: int) -> Word:
    return Word(f"{count}D", "decks", count, f"{count} deck{'s' * (count > 1)}")


def _payout(ratio: Fraction) -> Word:
    text = f"{ratio.numerator}:{ratio.denominator}"
    return Word(text, "natural_pays", ratio, f"a natural pays {text}")


WORDS = (
    *map(_decks, (1, 2, 4, 6, 8)),
    Word("INF", "decks", math.inf, "infinite shoe"),
    Word("S17", "soft17", "S17", "dealer stands on soft 17"),
    Word("H17", "soft17", "H17", "dealer hits soft 17"),
    Word("DOA", "double", "DOA", "double on any total"),
    Word("D9", "double", "D9", "double on hard 9 to 11"),
    Word("D10", "double", "D10", "double on hard 10 or 11"),
    Word("ND", "double", "ND", "no doubling"),
    Word("DAS", "das", True, "double after split"),
    Word("NDAS", "das", False, "no double after split"),
    Word("SPL0", "max_hands", 1, "no splitting"),
    Word("SPL1", "max_hands", 2, "split once"),
    Word("SPL2", "max_hands", 3, "split to three hands"),
    Word("SPL3", "max_hands", 4, "split to four hands"),
    Word("RSA", "resplit_aces", True, "resplit aces"),
    Word("NRSA", "resplit_aces", False, "no resplitting aces"),
    Word("HSA", "hit_split_aces", True, "split aces play on"),
    Word("NHSA", "hit_split_aces", False, "one card to split aces"),
    Word("NS", "surrender", "NS", "no surrender"),
    Word("LS", "surrender", "LS", "late surrender"),
    Word("ES", "surrender", "ES", "early surrender"),
    Word("ES10", "surrender", "ES10", "early surrender, but none against an ace"),
    Word("PEEK", "peek", "PEEK", "dealer peeks for a natural"),
    Word("ENHC", "peek", "ENHC", "no peek, and a natural takes doubles and splits"),
    Word("PEEKA", "peek", "PEEKA", "dealer peeks under an ace only"),
    Word("OBO", "peek", "OBO", "no peek, and a natural takes one bet"),
    *map(_payout, map(Fraction, ("3/2", "6/5", "1", "2"))),
    Word("DAN", "double_any_cards", True, "double on any number of cards"),
    Word("NDAN", "double_any_cards", False, "double on two cards only", unsaid=True),
    *(Word(f"CHARLIE{n}", "charlie", n, f"{n} cards unbusted win") for n in range(5, 11)),
    Word("NOCHARLIE", "charlie", None, "no Charlie rule", unsaid=True),
)
"""Every word; for decks and payouts, which take any number, the usual ones."""

RULE_NAMES = tuple(dict.fromkeys(word.rule for word in WORDS))

_BY_TEXT = {word.text: word for word in WORDS}
_BY_TEXT |= {f"SP{hands}": _BY_TEXT[f"SPL{hands - 1}"] for hands in (2, 3, 4)}

_ANY_NUMBER = {"decks": f"use 1 to {MAX_DECKS}, or INF", "natural_pays": "use a ratio such as 3:2"}

_SYNONYMS = {
    "decks": {"INFINITE": "INF"},
    "soft17": {"STAND": "S17", "HIT": "H17"},
    "double": {"ANY": "DOA", "9-11": "D9", "10-11": "D10", "NONE": "ND"},
    "surrender": {"NONE": "NS", "FALSE": "NS", "LATE": "LS", "EARLY": "ES"},
    "peek": {"TRUE": "PEEK", "ACE": "PEEKA"},
    "charlie": {"FALSE": "NOCHARLIE", "0": "NOCHARLIE"},
}


def read_word(text: str) -> Word | None:
    """The word that `text` spells in any case, if any."""
    if decks := re.fullmatch(r"(?i)(\d{1,9})D", text):
        if not 1 <= int(decks[1]) <= MAX_DECKS:
            raise InputError(f"{decks[1]} decks are out of range; use 1 to {MAX_DECKS}, or INF")
        return _decks(int(decks[1]))
    if ratio := re.fullmatch(r"(\d{1,18}(?:\.\d{1,18})?):(\d{1,18})", text):
        if not Fraction(ratio[1]) or not int(ratio[2]):
            raise InputError(f"a natural cannot pay {quote(text)}; use a ratio such as 3:2")
        return _payout(Fraction(ratio[1]) / int(ratio[2]))
    return _BY_TEXT.get(text.upper())


def word_for(rule: str, value: object) -> Word:
    """The word for a rule's value, as given in Python, in TOML or on the command line."""
    text = str(value).strip().upper()
    text = {"YES": "TRUE", "NO": "FALSE"}.get(text, text)
    text = _SYNONYMS.get(rule, {}).get(text, text)
    if rule == "decks" and re.fullmatch(r"\d+(\.0)?", text):
        text = text.removesuffix(".0") + "D"
    elif rule == "decks" and isinstance(value, Decimal) and value == math.inf:
        text = "INF"
    elif rule == "natural_pays":
        text = text.replace("/", ":") + ("" if re.search("[:/]", text) else ":1")
    if (word := read_word(text)) and word.rule == rule:
        return word
    for word in words_of(rule):
        if text == str(word.value).upper():
            return word
    known = [word.text for word in words_of(rule)]
    raise unknown(f"value for {rule}", value, known, _ANY_NUMBER.get(rule, ""))


def words_of(rule: str) -> tuple[Word, ...]:
    return tuple(word for word in WORDS if word.rule == rule)


def rule_name(text: str) -> str:
    """The rule that `text` names, in any case and with hyphens or underscores."""
    name = text.strip().lower().replace("-", "_")
    if name not in RULE_NAMES:
        word = _BY_TEXT.get(name.upper())
        raise unknown(
            "rule", text, RULE_NAMES, f"{word.text} belongs to {word.rule}" if word else ""
        )
    return name
