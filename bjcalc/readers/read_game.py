"""Rules files."""

from bjcalc.arguments import public
from bjcalc.game.rules.game import Game
from bjcalc.readers.files import File, names_a_file, naming, read_text


@public
def read_game(source: File) -> Game:
    """The game in a TOML file or, if `source` names no file, in shorthand."""
    if isinstance(source, str) and not names_a_file(source):
        return Game.parse(source)
    with naming(source):
        return Game.from_toml("\n".join(read_text(source).splitlines()))
