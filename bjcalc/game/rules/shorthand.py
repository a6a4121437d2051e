"""A game as one string: a preset, words such as `6D H17`, and `key=value` for the rest."""

import re
from collections.abc import Iterable
from functools import cache

from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.rules.registry import CLASSIC_RULES, RULES, Settings, rule_named
from bjcalc.game.rules.rule import Word
from bjcalc.game.rules.rules_files import (
    DEFAULT_PRESET,
    PLAIN,
    Document,
    parse_toml,
    preset_document,
    preset_names,
)

_VALUE = r"""\[(?:[^\[\]]|\[[^\[\]]*\])*+\]|"[^"]*"|'[^']*'"""
"""A list or a string of TOML, in which spaces and commas part nothing."""
_TOKEN = re.compile(rf"[\w-]++\s*=\s*(?:{_VALUE}|[^\s,]*)|[^\s,/]+")
_NUMBER_WORDS = {"decks": r"\d+D", "natural_pays": r"[\d.]+:\d+"}


def read_shorthand(text: str) -> tuple[Document, Settings]:
    """The game that is amended, and how: a named preset; else, with a deck count, the plain one."""
    tokens = _TOKEN.findall(text)
    presets = sorted({token.lower() for token in tokens} & set(preset_names()))
    if len(presets) > 1:
        raise InputError(f"presets {presets[0]} and {presets[1]} conflict; name one")
    changes = _agreed(read_word(token) for token in tokens if token.lower() not in presets)
    if presets:
        return preset_document(presets[0]), changes
    if "decks" in changes:
        return PLAIN, changes
    return preset_document(DEFAULT_PRESET)._replace(assumed=CLASSIC_RULES), changes


def read_word(text: str) -> Word:
    """One word in any case, or one `key=value`."""
    name, equals, value = text.partition("=")
    if equals:
        return rule_named(name).word(_value(name, value.strip()))
    if rule := _rule_by_word().get(text.upper()):
        return RULES[rule].word(text)
    for rule, pattern in _NUMBER_WORDS.items():
        if re.fullmatch(pattern, text.upper()):
            return RULES[rule].word(text)
    key = text.lower().replace("-", "_")
    if name := next((name for name in (key, key.removeprefix("no")) if name in RULES), ""):
        words = [named.word for named in RULES[name].values if named.word]
        advice = f"write {name}=VALUE" + (f", or one of {', '.join(words)}" if words else "")
        raise unknown("rule word", text, [], advice)
    if text.isdigit():
        raise unknown("rule word", text, [], "write the decks as 6D, and a payout as 3:2")
    advice = "`bjcalc rules` lists the words and presets"
    raise unknown("rule word", text, [*_rule_by_word(), *preset_names()], advice)


def read_words(name: str, values: str) -> tuple[Word, ...]:
    """Several values of one rule, with commas between them."""
    texts = re.findall(rf"\s*({_VALUE}|[^,]+)", values) or [values]
    return tuple(read_word(f"{name}={text}") for text in texts)


def _value(name: str, text: str) -> object:
    """Lists and strings are TOML's. Anything else may go without quotes, as in `double=9-12`."""
    if not text.startswith(("[", '"', "'")):
        return text
    try:
        return parse_toml(f"value = {text}")["value"]
    except InputError:
        raise InputError(f"{name.strip()} has {quote(text)}, which is not valid TOML") from None


@cache
def _rule_by_word() -> dict[str, str]:
    return {
        word: rule.name
        for rule in RULES.values()
        for named in rule.values
        for word in named.word.split() + named.other_words.split()
    }


def _agreed(words: Iterable[Word]) -> Settings:
    said: dict[str, Word] = {}
    for word in words:
        if said.setdefault(word.rule, word) != word:
            raise InputError(f"{said[word.rule].text} and {word.text} conflict; give one of them")
    return {name: word.value for name, word in said.items()}
