"""Test another program by playing it, or give it rounds and tables to test itself with."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.cli.commands.check_commands import check
from bjcalc.cli.declaring import command, note_missing_letters
from bjcalc.cli.game_options import note_assumed
from bjcalc.cli.options import (
    option,
)
from bjcalc.cli.streams import note
from bjcalc.cli.usage import Command
from bjcalc.errors import InputError
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import DEFAULT_RULES
from bjcalc.render.report import DEAL_FORMATS, Report


@check.command(cls=Command)
@command()
def engine() -> None:
    pass


@command(writes=DEAL_FORMATS[:1], also_writes=DEAL_FORMATS[1:], json=False)
def deals(
    game: Game,
    order: Annotated[
        str, option("--order", metavar="PDPD", help="Who gets the first cards: PPDD, DPDP, PDP...")
    ] = "PDPD",
    splits_together: Annotated[
        bool, option("--splits-together", help="Deal to both split hands at once.")
    ] = False,
) -> Report:
    """Stacked rounds that reach every rule and corner, to test an engine with.

    Examples:
      bjcalc deals --rules "6D H17 DAS" -o deals.jsonl
      bjcalc deals --order PPDD --splits-together
    """
    note_assumed(game.rules)
    return bjcalc.report(bjcalc.deals(game.rules, order=order, splits_together=splits_together))


@command(json=False)
def tables(
    game: Game,
    out: Annotated[
        Path | None, option("--out", metavar="DIR", help="The folder; `tables` by default.")
    ] = None,
) -> None:
    """Write the reference tables that other programs can test against.

    The default game's set comes with the other presets' charts and edges.

    Examples:
      bjcalc tables
      bjcalc tables --rules "6D H17 DAS" --out my-game
    """
    from bjcalc.render.reports.table_files import require_tables_folder, table_names

    if not out and game.rules != DEFAULT_RULES:
        raise InputError("name a folder for this game's tables with --out DIR")
    out = out or Path("tables")
    require_tables_folder(out, game.rules)
    note_assumed(game.rules)
    bjcalc.report(bjcalc.reference_tables(game.rules), name=game.name).save(out)
    note(f"wrote {len(table_names(game.rules))} files to {out}")
    note_missing_letters(game.name)
