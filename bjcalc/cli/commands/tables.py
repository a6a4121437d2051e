"""The command `tables`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.cli.options import command, note_assumed, note_missing_letters, option
from bjcalc.cli.streams import note
from bjcalc.errors import InputError
from bjcalc.game.rules.game import Game, preset
from bjcalc.game.rules.rules import DEFAULT_RULES
from bjcalc.game.rules.rules_files import preset_names
from bjcalc.progress import track
from bjcalc.readers.files import naming
from bjcalc.render.backends.output import require_output


@command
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
    from bjcalc.render.backends.folder import require_replaceable, write_folder
    from bjcalc.render.reports.rounds_report import deals_text
    from bjcalc.render.reports.table_files import table_files, table_names

    default = game.rules == DEFAULT_RULES
    if not (out or default):
        raise InputError("name a folder for this game's tables with --out DIR")
    out = out or Path("tables")
    others = {name: preset(name).rules for name in preset_names()[1:] if default}
    require_replaceable(out, table_names(others))
    with naming(out):
        out.mkdir(parents=True, exist_ok=True)
    require_output(out / "chart.csv", ["csv"])
    note_assumed(game.rules)
    presets = {
        name: (bjcalc.value_chart(rules), bjcalc.house_edge(rules))
        for name, rules in track(others.items(), "Presets")
    }
    files = table_files(bjcalc.reference_tables(game.rules), game.name, presets)
    files["deals.jsonl"] = deals_text(bjcalc.deals(game.rules))
    write_folder(out, files)
    note(f"wrote {len(files)} files to {out}")
    note_missing_letters(game.name)
