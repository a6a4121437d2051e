"""Reading rules from TOML: the user's files, and the presets."""

import re
import tomllib
from collections.abc import Collection, Mapping
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from bjcalc.errors import InputError, quote, require_format, unknown
from bjcalc.game.rules.registry import CLASSIC_RULES, RULES, Settings, read_settings

FORMAT = 2
DEFAULT_PRESET = "blackjack-surrender"

_PRESETS = Path(__file__).with_name("presets")
_ABOUT = ("format", "name", "stated_rtp", "open")


class Document(NamedTuple):
    """The contents of a rules file."""

    settings: Settings
    about: Mapping[str, Any]
    """What it says beside the rules: its name, a stated RTP and the open rules."""
    assumed: tuple[str, ...]
    """The classic rules that it does not name."""


PLAIN = Document({"das": False, "max_hands": 4, "surrender": "NS"}, {}, CLASSIC_RULES)
"""What players take for granted when they name a game by its decks, as in `6D H17`."""


def read_document(text: str) -> Document:
    """As in shorthand, omitted rules are the plain game's if `decks` is given."""
    table = top_level(text, (*_ABOUT, *RULES), "`bjcalc rules` lists the keys")
    if not table:
        raise InputError("it names no rule; write lines such as decks = 6")
    file_format = require_format(table, FORMAT)
    for name in table:
        if name in RULES and RULES[name].format > file_format:
            raise InputError(
                f"{name} is not a key of format {file_format}; write format = {FORMAT}"
            )
    settings = read_settings({name: table[name] for name in table if name in RULES})
    about = {key: table[key] for key in table if key in _ABOUT}
    assumed = tuple(name for name in CLASSIC_RULES if name not in settings)
    if "decks" in settings:
        settings = {**PLAIN.settings, **settings}
    return Document(settings, about, assumed)


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        advice = (
            'each line is key = value or a # comment; words go in quotes, straight as in "H17", '
            "but for true and false, in lower case"
        )
        if re.search(r"(?m)^[^#\n]*\{[^}\n]*$", text):
            advice = "keep each { ... } on one line"
        raise InputError(f"not valid TOML: {error}; {advice}") from None


def top_level(text: str, keys: Collection[str], advice: str) -> dict[str, Any]:
    """A TOML file's keys, in any case and with hyphens or underscores."""
    table: dict[str, Any] = {}
    for written, value in parse_toml(text).items():
        key = written.lower().replace("-", "_")
        if isinstance(value, dict) and key not in ("pays", "forbid"):
            raise InputError(f"write the keys at the top level, not in a table {quote(written)}")
        if key not in keys:
            raise unknown("key", written, keys, advice)
        if key in table:
            raise InputError(f"the key {key} is given twice")
        table[key] = value
    return table


@cache
def preset_names() -> tuple[str, ...]:
    """The names of the games that ship, the default game's first."""
    names = (path.stem for path in _PRESETS.glob("*.toml"))
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_PRESET, name)))


@cache
def preset_document(name: str) -> Document:
    if name not in preset_names():
        raise unknown("preset", name, preset_names())
    return read_document((_PRESETS / f"{name}.toml").read_text(encoding="utf-8"))
