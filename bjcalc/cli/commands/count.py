"""The command `count`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.cli.options import SystemName, command, output_option, write_output
from bjcalc.game.game import Game
from bjcalc.game.shoe import Shoe
from bjcalc.render.counting import count_report
from bjcalc.render.output import PICTURES, require_output
from bjcalc.render.report import Report


@command
def count(
    game: Game,
    shoe: Shoe,
    system: SystemName = "hi-lo",
    output: Annotated[Path | None, output_option(PICTURES)] = None,
) -> Report:
    """Effects of removal, a counting system's correlations, and the counts at which plays change.

    Examples:
      bjcalc count --system zen --rules "6D H17 DAS"
      bjcalc count --system "-1 0 0 0 1 0 0 0 0 0" -o count.png
    """
    extension = require_output(output, PICTURES) if output else ""
    result = bjcalc.count(game.rules, system=system, shoe=shoe)
    if output:
        from bjcalc.render.plots import count_plot

        write_output(output, count_plot(result, extension))
    return count_report(result)
