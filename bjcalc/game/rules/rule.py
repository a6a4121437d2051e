"""One rule: its values, its shorthand and its flag."""

from collections.abc import Sequence
from dataclasses import field
from typing import Any, NamedTuple

from bjcalc.errors import unknown
from bjcalc.game.forbid import Forbid
from bjcalc.game.rules.forbid_rows import forbid_text
from bjcalc.game.rules.pay_rows import row_text
from bjcalc.game.rules.rule_values import Reader, Unreadable, Value, spelling, toml_text


class Word(NamedTuple):
    """A rule with its value, as a game's string writes it."""

    text: str
    rule: str
    value: Any
    meaning: str
    unsaid: bool = False
    """Whether the string leaves it out: it marks the absence of a rare rule."""


class Flag(NamedTuple):
    names: str
    """`--decks`, or `--das/--no-das` for a choice of two."""
    help: str
    metavar: str | None = None
    values: tuple[object, object] = (True, False)
    """What each of two names sets."""


class Rule(NamedTuple):
    name: str
    default: Any
    values: Sequence[Value]
    """The values that have a name."""
    other: Reader | None
    """Reads the values that have no name, such as any number of decks."""
    flag: Flag | None
    always_said: bool
    """Whether a game's string gives even its default."""
    format: int
    """The first format of rules files that has it."""
    example: object
    """A value for help and forms to show, if the named values give no idea of the rule."""

    def word(self, written: object) -> Word:
        """Read a value as it is given in Python, in TOML or on the command line."""
        if written is None and self.format > 1:  # None leaves a variant rule unset
            written = self.default
        value = self._named_value(written) or self._unnamed_value(written)
        unsaid = value.value == self.default and not self.always_said
        text = value.word or f"{self.name}={_toml(value.value)}"
        return Word(text, self.name, value.value, value.meaning, unsaid)

    @property
    def usual(self) -> tuple[Word, ...]:
        """The values that are tried when the rule is varied."""
        return tuple(self.word(named.value) for named in self.values if named.usual)

    def _named_value(self, written: object) -> Value | None:
        text = spelling(written)
        for named in self.values:
            spellings = f"{named.word} {named.other_words} {named.also}".split()
            if text in (spelling(named.value), *spellings):
                return named
        return None

    def _unnamed_value(self, written: object) -> Value:
        known = [named.word or _toml(named.value) for named in self.values]
        try:
            if self.other is None:
                raise Unreadable("")
            value = self.other(written)
        except Unreadable as advice:
            raise unknown(f"value for {self.name}", written, known, str(advice)) from None
        return self._named_value(value.value) or value


def rule(
    default: object,
    values: Sequence[Value] = (),
    other: Reader | None = None,
    *,
    flag: Flag | None = None,
    always_said: bool = False,
    format: int = 2,
    example: object = None,
) -> Any:
    """Declare a rule as a field of `Spec`. The field's name becomes the rule's."""
    unnamed = Rule("", default, values, other, flag, always_said, format, example)
    return field(default=default, metadata={"rule": unnamed})


def _toml(value: object) -> str:
    if isinstance(value, tuple):
        rows = (forbid_text(row) if isinstance(row, Forbid) else row_text(row) for row in value)
        return f"[{','.join(rows)}]"
    return toml_text("none" if value is None else value)
