"""The command `par`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.cli.options import (
    Jackpot,
    Name,
    command,
    named,
    option,
    output_option,
    write_output,
)
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.backends.documents import EXTENSIONS, document
from bjcalc.render.backends.output import require_output
from bjcalc.render.blocks import Report
from bjcalc.render.reports.par_report import par_report


@command
def par(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    json: bool,
    side: Annotated[
        list[str] | None,
        option("--side", metavar="BET", help="A side bet's file or name; repeat it for more."),
    ] = None,
    jackpot: Jackpot = None,
    name: Name = None,
    output: Annotated[Path | None, output_option(EXTENSIONS)] = None,
) -> Report | None:
    """A par sheet: returns, outcomes, volatility, the dealer's table, the chart and side bets.

    Examples:
      bjcalc par --rules "6D H17 DAS"
      bjcalc par --rules free-bet --side lucky-ladies -o par.xlsx
    """
    extension = require_output(output, EXTENSIONS) if output else ""
    report = par_report(
        bjcalc.par_sheet(
            named(game, name),
            shoe=shoe,
            splits=splits,
            side=map(bjcalc.read_side_bet, side or ()),
            jackpot=jackpot,
        )
    )
    if output:
        write_output(output, document(report, extension), repr(report.blocks))
    return report if json or not output else None
