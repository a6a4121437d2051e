"""A game: rules with a name and a rules page's claims, from shorthand, a preset or TOML."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from bjcalc.errors import InputError, quote, require_format, unknown
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.words import RULE_NAMES, WORDS, Word, read_word, rule_name, word_for

FORMAT = 1
DEFAULT_PRESET = "blackjack-surrender"
PLAIN_RULES = Rules(das=False, max_hands=4, surrender="NS")
"""What players take for granted when they name a game by its decks, as in `6D H17`."""

_PRESETS = Path(__file__).with_name("presets")
_KEYS = ("format", "name", "stated_rtp", "open", *RULE_NAMES)


@dataclass(frozen=True, kw_only=True)
class Game:
    rules: Rules = DEFAULT_RULES
    name: str = ""
    stated_rtp: Decimal | None = None
    """The claimed return as a fraction of the bet, with as many digits as were stated."""
    open: tuple[str, ...] = ()
    """The rules that the rules page leaves open."""
    assumed: tuple[str, ...] = ()
    """The rules that nobody named, taken from the plain game."""

    @staticmethod
    def parse(shorthand: str) -> "Game":
        """Shorthand amends a preset it names; else, with a deck count, the plain game."""
        texts = re.findall(r"[^\s,/]+", shorthand)
        presets = sorted({text.lower() for text in texts} & set(preset_names()))
        if len(presets) > 1:
            raise InputError(f"presets {presets[0]} and {presets[1]} conflict; name one")
        changes = _agreed(_word(text) for text in texts if text.lower() not in presets)
        if presets or "decks" not in changes:
            return preset(presets[0] if presets else DEFAULT_PRESET).amend(changes)
        return _PLAIN.amend(changes)

    @staticmethod
    def from_toml(text: str) -> "Game":
        """As in shorthand, omitted rules are the plain game's if `decks` is given."""
        table = _toml_table(text)
        changes = {name: table[name] for name in RULE_NAMES if name in table}
        return replace(
            (_PLAIN if "decks" in changes else Game()).amend(changes),
            name=" ".join(str(table.get("name", "")).split()),
            stated_rtp=parse_rtp(table["stated_rtp"]) if "stated_rtp" in table else None,
            open=parse_open(table.get("open", ())),
        )

    def amend(self, changes: Mapping[str, object]) -> "Game":
        """A rule that is set is no longer open or assumed; a changed game loses its name."""
        rules = self.rules.amend(**changes)
        return replace(
            self,
            rules=rules,
            name=self.name if rules == self.rules else "",
            open=tuple(name for name in self.open if name not in changes),
            assumed=tuple(name for name in self.assumed if name not in changes),
        )


_PLAIN = Game(rules=PLAIN_RULES, assumed=RULE_NAMES)


@cache
def preset_names() -> tuple[str, ...]:
    names = (path.stem for path in _PRESETS.glob("*.toml"))
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_PRESET, name)))


def preset(name: str) -> Game:
    if name not in preset_names():
        raise unknown("preset", name, preset_names())
    return Game.from_toml((_PRESETS / f"{name}.toml").read_text(encoding="utf-8"))


def parse_rtp(stated: object) -> Decimal:
    """Read `99.59`, `99.59%`, `99,59` or `0.9959`, keeping the precision stated."""
    if match := re.fullmatch(r"(\d{1,3}(?:[.,]\d{1,20})?)\s*(%?)", str(stated).strip()):
        rtp = Decimal(match[1].replace(",", "."))
        rtp = rtp.scaleb(-2) if match[2] or rtp > 2 else rtp
        if Decimal("0.5") <= rtp <= 2:
            return rtp
    raise InputError(f"{quote(stated)} is not an RTP from 50% to 200%; write 99.59% or 0.9959")


def parse_open(names: object) -> tuple[str, ...]:
    """Read rule names, given as a list or as `das,surrender`."""
    listed = names if isinstance(names, list | tuple) else re.findall(r"[^\s,]+", str(names))
    return tuple(dict.fromkeys(rule_name(str(name)) for name in listed))


def _word(text: str) -> Word:
    if word := read_word(text):
        return word
    known = [*(word.text for word in WORDS), *preset_names()]
    raise unknown("rule word", text, known, "`bjcalc rules` lists the words and presets")


def _agreed(words: Iterable[Word]) -> dict[str, object]:
    said: dict[str, Word] = {}
    for word in words:
        if said.setdefault(word.rule, word) != word:
            raise InputError(f"{said[word.rule].text} and {word.text} conflict; give one of them")
    return {name: word.value for name, word in said.items()}


def _toml_table(text: str) -> dict[str, Any]:
    try:
        written = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None
    table: dict[str, Any] = {}
    for given, value in written.items():
        key = given.lower().replace("-", "_")
        if isinstance(value, dict):
            raise InputError(f"write the keys at the top level, not in a table {quote(given)}")
        if key not in _KEYS:
            raise unknown("key", given, _KEYS)
        if key in table:
            raise InputError(f"the key {key} is given twice")
        table[key] = word_for(key, value).value if key in RULE_NAMES else value
    require_format(table, FORMAT)
    if not table:
        raise InputError("it names no rule; write lines such as decks = 6")
    return table
