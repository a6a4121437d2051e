"""The commands `chart` and `tables`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.analysis.strategy import Strategy
from bjcalc.cli.options import SystemName, command, option, output_option, write_output
from bjcalc.cli.streams import note
from bjcalc.errors import InputError, unknown
from bjcalc.formats.files import naming
from bjcalc.game.game import Game, preset, preset_names
from bjcalc.game.rules import DEFAULT_RULES
from bjcalc.game.shoe import Shoe
from bjcalc.progress import track
from bjcalc.render.chart import EXTENSIONS, PAPERS, chart_file, chart_report
from bjcalc.render.output import require_output, write_file
from bjcalc.render.report import Report
from bjcalc.render.sheet import sheet


@command
def chart(
    game: Game,
    shoe: Shoe,
    strategy: Strategy | None,
    json: bool,
    output: Annotated[Path | None, output_option(EXTENSIONS)] = None,
    paper: Annotated[str, option("--paper", metavar="SIZE", help="a4, letter or pocket.")] = "a4",
    exceptions: Annotated[
        bool, option("--exceptions", help="Add the hands whose exact cards call for another play.")
    ] = False,
    true_count: Annotated[
        float | None, option("--true-count", metavar="N", help="The chart for this count.")
    ] = None,
    system: SystemName = "hi-lo",
) -> Report | None:
    """The best strategy chart, in the terminal or as a file.

    Examples:
      bjcalc chart --rules "6D H17 DAS"
      bjcalc chart -o chart.pdf --paper pocket
      bjcalc chart --decks 1 --exceptions -o chart.html
    """
    if paper.lower() not in PAPERS:
        raise unknown("paper", paper, PAPERS)
    extension = require_output(output, EXTENSIONS) if output else ""
    valued = bjcalc.value_chart(
        game.rules,
        strategy=strategy or "basic",
        shoe=shoe,
        exceptions=exceptions,
        true_count=true_count,
        system=system,
    )
    printed = sheet(valued, game.name)
    if output:
        write_output(output, chart_file(valued, printed, extension, paper.lower()))
    return chart_report(valued, printed) if json or not output else None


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
    from bjcalc.render.checks import deals_text
    from bjcalc.render.tables import table_files

    default = game.rules == DEFAULT_RULES
    if not (out or default):
        raise InputError("name a folder for this game's tables with --out DIR")
    out = out or Path("tables")
    with naming(out):
        (out / "presets" if default else out).mkdir(parents=True, exist_ok=True)
    require_output(out / "chart.csv", ["csv"])
    others = {name: preset(name).rules for name in preset_names()[1:] if default}
    presets = {
        name: (bjcalc.value_chart(rules), bjcalc.house_edge(rules))
        for name, rules in track(others.items(), "Presets")
    }
    files = table_files(bjcalc.reference_tables(game.rules), game.name, presets)
    files["deals.jsonl"] = deals_text(bjcalc.deals(game.rules))
    for name, content in files.items():
        write_file(out / name, content)
    note(f"wrote {len(files)} files to {out}")
