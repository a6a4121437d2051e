"""The axes of a grid of games: a rule's values, or what one row of `pays` pays."""

import re
from collections.abc import Iterable, Sequence

from bjcalc.analysis.audit.neighbours import changed
from bjcalc.errors import InputError, quote
from bjcalc.game.rules.pay_rows import multiple_text, read_multiple
from bjcalc.game.rules.registry import rule_named
from bjcalc.game.rules.rule import Word
from bjcalc.game.rules.rule_values import Unreadable
from bjcalc.game.rules.rules import Rules
from bjcalc.game.rules.shorthand import read_words
from bjcalc.game.shoe import Shoe

_ROW_OF_PAYS = re.compile(r"(?i)\s*pays[.\[]?(\d{1,3})\]?\s*")


def variations(rules: Rules, vary: Iterable[str]) -> list[tuple[Word, ...]]:
    """Read `decks=1,2,6`, `soft17` for all of a rule's usual values, or `pays.2=3:2,2:1`."""
    axes: dict[str, tuple[Word, ...]] = {}
    for text in vary:
        axis = _axis(rules, text)
        if axes.setdefault(axis[0].rule, axis) is not axis:
            raise InputError(
                f"{axis[0].rule} is varied twice; list its values once, as in decks=1,2,6"
            )
    if "pays" in axes and any(map(_ROW_OF_PAYS.fullmatch, axes)):
        raise InputError("vary either pays as a whole, or some of its rows")
    return list(axes.values())


def _axis(rules: Rules, text: str) -> tuple[Word, ...]:
    name, equals, values = text.partition("=")
    if row := _ROW_OF_PAYS.fullmatch(name):
        return _payouts(rules, int(row[1]), values)
    rule = rule_named(name)
    if not equals and len(rule.usual) < 2:
        example = "pays.1=3:2,2:1 for its first row" if name == "pays" else f"{rule.name}=A,B"
        raise InputError(f"{rule.name} has no usual values; list some, as in {example}")
    return read_words(name, values) if equals else rule.usual


def _payouts(rules: Rules, row: int, values: str) -> tuple[Word, ...]:
    if not 1 <= row <= len(rules.pays):
        rows = f"`bjcalc rules` lists its {len(rules.pays)}" if rules.pays else "it has none"
        raise InputError(f"this game has no row {row} of pays; {rows}")
    words = []
    for written in values.split(","):
        try:
            multiple = read_multiple(written)
        except Unreadable as advice:
            raise InputError(f"pays.{row} cannot be {quote(written)}; {advice}") from None
        words.append(Word(multiple_text(multiple), f"pays.{row}", multiple, ""))
    return tuple(words)


def varied(rules: Rules, shoe: Shoe, words: Sequence[Word]) -> Rules:
    """The game at one point of the grid."""
    rows, others = list(rules.pays), []
    for word in words:
        if row := _ROW_OF_PAYS.fullmatch(word.rule):
            rows[int(row[1]) - 1] = rows[int(row[1]) - 1]._replace(pays=word.value)
        else:
            others.append(word)
    return changed(rules.amend(pays=rows), shoe, others)[0]
