"""A game: rules with a name and a rules page's claims, from shorthand, a preset or TOML."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from bjcalc.arguments import public
from bjcalc.game.rules.registry import rule_named
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, rules_in
from bjcalc.game.rules.rules_files import Document, preset_document, read_document
from bjcalc.game.rules.shorthand import read_shorthand
from bjcalc.game.source_file import SourceFile
from bjcalc.game.stated_figures import parse_rtp
from bjcalc.written import one_line


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game's rules, with its name and what its rules page claims.

    Attributes:
        rules: The game's rules.
        name: The game's name; empty if it has none.
        stated_rtp: The claimed RTP as a fraction of the bet, with the digits that were stated; or
            None.
        open: The names of the rules that the rules page leaves open.
        file: The path and SHA-256 of the file that it was read from, or None.
        rules_in_file: The rules as that file has them, before any amendment.
    """

    rules: Rules = DEFAULT_RULES
    name: str = ""
    stated_rtp: Decimal | None = None
    open: tuple[str, ...] = ()
    file: SourceFile | None = field(default=None, compare=False)
    rules_in_file: Rules | None = field(default=None, compare=False, repr=False)

    @property
    def assumed(self) -> tuple[str, ...]:
        """The rules that nobody named, taken from the plain game or the default one."""
        return self.rules.assumed

    @staticmethod
    @public
    def parse(shorthand: str) -> "Game":
        """Read shorthand, which may start from a preset."""
        base, changes = read_shorthand(shorthand)
        return _game(base).amend(changes)

    @staticmethod
    @public
    def from_toml(text: str) -> "Game":
        """Read the text of a rules file."""
        return _game(read_document(text))

    @public
    def amend(self, changes: Mapping[str, object]) -> "Game":
        """The game with some rules changed. Those are no longer open or assumed, and it loses its
        name.
        """
        rules = self.rules.amend(**changes)
        named = {rule_named(name).name for name in changes}
        return replace(
            self,
            rules=rules,
            name=self.name if rules == self.rules else "",
            open=tuple(name for name in self.open if name not in named),
        )


@public
def preset(name: str) -> Game:
    """The game that ships under this name, such as `spanish-21`."""
    return _game(preset_document(name))


def _game(document: Document) -> Game:
    about = document.about
    return Game(
        rules=rules_in(document),
        name=one_line(about.get("name", "")),
        stated_rtp=parse_rtp(about["stated_rtp"]) if "stated_rtp" in about else None,
        open=parse_open(about.get("open", ())),
    )


def parse_open(names: object) -> tuple[str, ...]:
    """Read rule names, given as a list or as `das,surrender`."""
    listed = names if isinstance(names, list | tuple) else re.findall(r"[^\s,]+", str(names))
    return tuple(dict.fromkeys(rule_named(str(name)).name for name in listed))
