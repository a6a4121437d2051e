"""Side bets' files."""

from pathlib import Path

from bjcalc.arguments import public
from bjcalc.game.side_bets.bet_files import parse_side_bet, shipped_bet
from bjcalc.game.side_bets.definition import SideBetDefinition
from bjcalc.readers.files import File, name_of, names_a_file, naming, read_text


@public
def read_side_bet(source: File) -> SideBetDefinition:
    """The bet in a TOML file or, if `source` names no file, one that ships: `lucky-ladies`."""
    if isinstance(source, str) and not names_a_file(source):
        return shipped_bet(source)
    with naming(source):
        return parse_side_bet("\n".join(read_text(source).splitlines()), Path(name_of(source)).stem)
