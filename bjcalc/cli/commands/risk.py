"""The command `risk`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.analysis.strategy.strategies import Strategy
from bjcalc.cli.options import (
    amount_option,
    command,
    output_option,
    whole_option,
    write_output,
)
from bjcalc.errors import InputError
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.backends.output import PICTURES, require_output
from bjcalc.render.blocks import Report
from bjcalc.render.reports.risk_report import risk_report


@command
def risk(
    game: Game,
    shoe: Shoe,
    strategy: Strategy | None,
    splits: Splits,
    boxes: Annotated[int, whole_option("--boxes", help="Hands a round, 1 to 7.")] = 1,
    rounds: Annotated[
        float | None, amount_option("--rounds", help="A session of this many rounds.")
    ] = None,
    bankroll: Annotated[
        float | None,
        amount_option("--bankroll", metavar="BETS", help="The chance of losing this much."),
    ] = None,
    output: Annotated[Path | None, output_option(PICTURES)] = None,
) -> Report:
    """The deviation and distribution of a round, of several boxes, or of a session.

    Examples:
      bjcalc risk
      bjcalc risk --boxes 3
      bjcalc risk --strategy basic --rounds 1000 --bankroll 50 -o session.png
    """
    extension = require_output(output, PICTURES) if output else ""
    if output and rounds is None and (boxes > 1 or game.rules.switch):
        raise InputError("for several boxes or Switch, only a session can be drawn; add --rounds")
    result = bjcalc.risk(
        game.rules,
        strategy=strategy or "optimal",
        shoe=shoe,
        splits=splits,
        boxes=boxes,
        rounds=rounds,
        bankroll=bankroll,
    )
    if output:
        from bjcalc.render.reports.plots import risk_plot

        write_output(output, risk_plot(result, extension))
    return risk_report(result)
