"""Side bets' files."""

import re
from dataclasses import replace
from pathlib import Path

from bjcalc.arguments import public
from bjcalc.errors import InputError
from bjcalc.game.side_bets.bet_files import SHIPPED, parse_side_bet, shipped_bet
from bjcalc.game.side_bets.definition import SideBetDefinition
from bjcalc.readers.files import File, names_a_file, naming, read_toml


@public
def read_side_bet(source: File) -> SideBetDefinition:
    """The bet in a TOML file or, if `source` names no file, one that ships: `lucky-ladies`."""
    if isinstance(source, str) and not names_a_file(source):
        return shipped_bet(source)
    with naming(source):
        text, file = read_toml(source)
        if not re.search(r"""(?m)^[\s"']*\w+["']?\s*=""", text):
            raise InputError(
                "a side bet is a TOML file with conditions for each payout, and this is not TOML; "
                f"copy one that ships, such as {SHIPPED / '21plus3.toml'}"
            )
        return replace(parse_side_bet(text, Path(file.path).stem), file=file)
