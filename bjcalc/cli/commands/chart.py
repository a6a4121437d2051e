"""The command `chart`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.analysis.strategy.strategies import Strategy
from bjcalc.cli.options import (
    IndexSet,
    Irc,
    Spread,
    SystemName,
    command,
    count_option,
    indices_in,
    option,
    output_option,
    write_output,
)
from bjcalc.cli.streams import note
from bjcalc.errors import unknown
from bjcalc.game.rules.game import Game
from bjcalc.game.shoe import Shoe
from bjcalc.render.backends.output import require_output
from bjcalc.render.blocks import Report
from bjcalc.render.chart.chart_formats import EXTENSIONS, chart_file, chart_report
from bjcalc.render.chart.index_tags import named
from bjcalc.render.chart.printed_chart import PAPERS, sheet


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
        float | None, count_option("--true-count", help="The true count at the decision.")
    ] = None,
    system: SystemName = "hi-lo",
    indices: IndexSet = None,
    spread: Spread = None,
    irc: Irc = None,
) -> Report | None:
    """The best strategy chart, in the terminal or as a file.

    Examples:
      bjcalc chart --rules "6D H17 DAS"
      bjcalc chart -o chart.pdf --paper pocket
      bjcalc chart --decks 1 --exceptions -o chart.html
      bjcalc chart --rules "6D H17 DAS LS" --indices i18+fab4 -o card.pdf --paper pocket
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
    counted = None
    if indices is not None:
        from bjcalc.analysis.counting.count import index_plays

        wanted = indices_in(indices, game)
        counted = index_plays(game.rules, shoe, valued.chart, wanted, system, irc, spread)
        if counted.left_out:
            note(
                f"left out, as this game lacks them or they gain nothing: {named(counted.left_out)}"
            )
    printed = sheet(valued, game.name, counted if counted and counted.plays else None)
    if output:
        write_output(output, chart_file(valued, printed, extension, paper.lower()), game.name)
    return chart_report(valued, printed) if json or not output else None
