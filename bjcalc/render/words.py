"""A game as people are shown it: its name, and its rules in words."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from bjcalc.errors import InputError
from bjcalc.game.rules.game import Game, preset
from bjcalc.game.rules.idle_rules import idle_rules
from bjcalc.game.rules.pay_rows import row_in_words
from bjcalc.game.rules.rule import Word
from bjcalc.game.rules.rules import Rules, differences
from bjcalc.game.rules.rules_files import preset_names
from bjcalc.render.numerals import plural
from bjcalc.written import one_line


class Handle(NamedTuple):
    title: str
    """The name of the preset that a variant amends, if there is one."""
    shorthand: str


@lru_cache(maxsize=16)
def handle(rules: Rules) -> Handle:
    """A short way to write the game. Rows of `pays` are counted, unless a preset has them."""
    if not rules.variant_rules:
        return Handle("", str(rules))
    amendments = list(filter(None, (_as_amendment(name, rules) for name in preset_names())))
    if amendments:
        return min(amendments, key=lambda amendment: len(amendment.shorthand))
    rows = f" and {plural(len(rules.pays), 'row')} of pays" if rules.pays else ""
    return Handle("", f"{rules.amend(pays=())}{rows}")


@lru_cache(maxsize=16)
def short_string(rules: Rules) -> str:
    """The shortest string that reads back as this game: its own, or a variant's with changes."""
    presets = (name for name in preset_names() if preset(name).rules.variant_rules)
    amendments = (_amending(name, rules) for name in presets if rules.variant_rules)
    return min([str(rules), *filter(None, amendments)], key=len)


def named_game(game: Game | Rules, name: str | None = None) -> Game:
    """The game under `name`; else under its own, or that of the preset with the same rules."""
    game = Game(rules=game) if isinstance(game, Rules) else game
    presets = map(preset, preset_names())
    names_of_equals = (other.name for other in presets if other.rules == game.rules)
    return replace(game, name=one_line(name or "") or game.name or next(names_of_equals, ""))


def _as_amendment(name: str, rules: Rules) -> Handle | None:
    """The rules as changes to this variant, if they keep all that makes it one."""
    game = preset(name)
    changed = differences(game.rules, rules)
    keeps_variant = game.rules.variant_rules and {"pays", *game.rules.variant_rules}.isdisjoint(
        changed
    )
    if keeps_variant and (shorthand := _amending(name, rules)):
        return Handle(game.name + (", amended" if changed else ""), shorthand)
    return None


def _amending(name: str, rules: Rules) -> str | None:
    """The preset's name and the changes to it, if that reads back as these rules."""
    changes = (rules.word(rule).text for rule in differences(preset(name).rules, rules))
    string = " ".join([name, *changes])
    with suppress(InputError):
        if Rules.parse(string) == rules:
            return string
    return None


def words_in_force(rules: Rules) -> list[Word]:
    """Without `pays`, and without the rules that cannot come into play or that `pays` hides."""
    left_out = {"pays", *idle_rules(rules), *(["natural_pays"] if rules.pays_hides_natural else [])}
    return [word for word in rules.words if not word.unsaid and word.rule not in left_out]


def rules_in_words(rules: Rules) -> str:
    """The rules as a player would say them, but for `pays`."""
    said = " · ".join(word.meaning for word in words_in_force(rules))
    return said[:1].upper() + said[1:]


def pays_in_words(rules: Rules) -> str:
    if not rules.pays:
        return ""
    heading = (
        "Special payouts (the first that applies)" if len(rules.pays) > 1 else "Special payout"
    )
    return f"{heading}: {'; '.join(map(row_in_words, rules.pays))}."


def assumed_words(rules: Rules) -> list[Word]:
    """The rules in force that nobody named."""
    return [word for word in words_in_force(rules) if word.rule in rules.assumed]
