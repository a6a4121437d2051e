"""Rules files."""

import re
from dataclasses import replace

from bjcalc.arguments import public
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.shorthand import read_changes
from bjcalc.readers.files import File, names_a_file, naming, read_toml


@public
def read_game(source: File) -> Game:
    """The game in shorthand, or in a TOML file. Shorthand after a file's name amends it."""
    if isinstance(source, str):
        if amended := re.fullmatch(r"(?is)(.+?\.toml)[\s,]+(.*)(?<!\.toml)", source):
            return read_game(amended[1]).amend(read_changes(amended[2]))
        if not names_a_file(source):
            return Game.parse(source)
    with naming(source):
        text, file = read_toml(source)
        game = Game.from_toml(text)
    return replace(game, file=file, rules_in_file=game.rules)
