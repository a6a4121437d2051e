"""The command `check`."""

from typing import Annotated

import typer

import bjcalc
from bjcalc.analysis.strategy.strategies import Strategy
from bjcalc.cli.commands.check_rounds import rounds
from bjcalc.cli.options import (
    Codes,
    FileArgument,
    Penetration,
    amount_option,
    chart_in,
    command,
    share_option,
)
from bjcalc.cli.usage import Command
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.blocks import Report
from bjcalc.render.reports.check_reports import (
    chart_check_report,
    evs_check_report,
    result_check_report,
)

check = typer.Typer(
    help="""Check another program's chart, EVs, rounds or result. Exits 1 on a fault.

    Example:
      bjcalc check chart strategy.csv --rules "6D H17 DAS"
    """
)


@check.command(cls=Command)
@command
def chart(
    game: Game,
    shoe: Shoe,
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="One chart, whole or in parts.")
    ],
    tolerance: Annotated[
        float | None,
        share_option(
            "--tolerance",
            metavar="EV",
            help="Judge only by the EV that the chart may lose a round. Without this, it may lose "
            "1e-4, and no cell may lose 0.005 on the hands that use it.",
        ),
    ] = None,
    code: Codes = None,
) -> Report:
    """A chart's exact house edge, and the cost of each mistake.

    Examples:
      bjcalc check chart strategy.csv --rules "6D H17 DAS"
      bjcalc check chart hard.csv soft.csv pairs.csv --code B=Ds --tolerance 0
    """
    reading = chart_in(files, game, code)
    result = bjcalc.check_chart(reading, game.rules, shoe=shoe, tolerance=tolerance)
    return chart_check_report(result)


@check.command(cls=Command)
@command
def evs(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    file: FileArgument,
    tolerance: Annotated[
        float | None,
        share_option(
            "--tolerance",
            metavar="EV",
            help="How far off each value may be. Without this, one unit in its last place, up to "
            "0.005.",
        ),
    ] = None,
) -> Report:
    """Compare a table of hand values, and diagnose a pattern of mismatches.

    Examples:
      bjcalc check evs values.csv --rules "6D DAS"
      bjcalc check evs simulated.csv --tolerance 0.005
    """
    result = bjcalc.check_evs(file, game.rules, shoe=shoe, splits=splits, tolerance=tolerance)
    return evs_check_report(result)


check.command(cls=Command)(rounds)


@check.command(cls=Command)
@command
def result(
    game: Game,
    shoe: Shoe,
    strategy: Strategy | None,
    splits: Splits,
    ev: Annotated[
        float,
        share_option("--ev", metavar="MEAN", help="The player's mean net: -0.0065 or -0.65%."),
    ],
    rounds: Annotated[float, amount_option("--rounds", help="The rounds simulated.")],
    penetration: Penetration = None,
) -> Report:
    """Is a simulator's mean a bug, or noise?

    Example:
      bjcalc check result --ev -0.0065 --rounds 1e9 --strategy basic
    """
    return result_check_report(
        bjcalc.check_result(
            ev,
            rounds,
            game.rules,
            strategy=strategy,
            penetration=penetration,
            shoe=shoe,
            splits=splits,
        )
    )
