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
"""A TOML list or string. Spaces and commas inside it do not end the token."""
_DECKS_IN_WORDS = r"(?i:\w++[ -]decks?+(?![^\s,/]|\s*=))"
"""As in `double deck`. It is one token, so that its refusal is not about doubling."""
_TOKEN = re.compile(rf"[\w-]++\s*=\s*(?:{_VALUE}|[^\s,]*)|{_DECKS_IN_WORDS}|[^\s,/]+")
_NUMBER_WORDS = {"decks": r"\d+D", "natural_pays": r"[\d.]+:\d+"}


def read_shorthand(text: str) -> tuple[Document, Settings]:
    """The game that the text starts from, and the changes that it makes.

    It starts from a preset that it names; else, with a deck count, from the plain game; else from
    the default game.
    """
    tokens = _TOKEN.findall(text)
    presets = sorted({token.lower() for token in tokens} & set(preset_names()))
    if len(presets) > 1:
        raise InputError(f"presets {presets[0]} and {presets[1]} conflict; name one")
    changes = _settings_of(read_word(token) for token in tokens if token.lower() not in presets)
    if presets:
        return preset_document(presets[0]), changes
    if "decks" in changes:
        return PLAIN, changes
    return preset_document(DEFAULT_PRESET)._replace(assumed=CLASSIC_RULES), changes


def read_changes(text: str) -> Settings:
    """Shorthand that amends a game which is given otherwise."""
    tokens = _TOKEN.findall(text)
    if presets := [token for token in tokens if token.lower() in preset_names()]:
        raise InputError(f"a rules file and the preset {presets[0]} conflict; name one")
    return _settings_of(map(read_word, tokens))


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
    raise _unknown_word(text)


def _unknown_word(text: str) -> InputError:
    key = text.lower().replace("-", "_")
    for name in (key, key.removeprefix("no")):
        if name in RULES:
            words = [named.word for named in RULES[name].values if named.word]
            advice = f"write {name}=VALUE" + (f", or one of {', '.join(words)}" if words else "")
            return unknown("rule word", text, [], advice)
    if key == "no":
        return unknown("rule word", text, [], "a rule that is off is one word, such as NDAS or NS")
    if key == "default":
        return unknown("rule word", text, [], f"the default game is the preset {DEFAULT_PRESET}")
    if re.fullmatch(_DECKS_IN_WORDS, text):
        return unknown("rule word", text, [], "write the decks as 1D, 2D, 6D and so on")
    if text.isdigit():
        return unknown("rule word", text, [], "write the decks as 6D, and a payout as 3:2")
    advice = "`bjcalc rules` lists the words and presets"
    return unknown("rule word", text, [*_rule_by_word(), *preset_names()], advice)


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


def _settings_of(words: Iterable[Word]) -> Settings:
    """The settings that the words make. Two different values of one rule are refused."""
    said: dict[str, Word] = {}
    for word in words:
        if said.setdefault(word.rule, word) != word:
            raise InputError(f"{said[word.rule].text} and {word.text} conflict; give one of them")
    return {name: word.value for name, word in said.items()}
