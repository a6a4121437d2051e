"""Check another program's files and figures."""

from typing import Annotated

import typer

import bjcalc
from bjcalc.cli.declaring import command
from bjcalc.cli.game_options import ChosenStrategy, Codes
from bjcalc.cli.options import (
    Columns,
    FileArgument,
    Penetration,
    SheetName,
    amount_option,
    assignments,
    option,
    penetration_option,
    share_option,
)
from bjcalc.cli.usage import Command
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.report import Report

check = typer.Typer(
    help="""Check another program's chart, EVs, rounds or result. Exits 1 on a fault.

    Example:
      bjcalc check chart strategy.csv --rules "6D H17 DAS"
    """
)


@check.command(cls=Command)
@command()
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
    column: Columns = None,
    sheet: SheetName = None,
) -> Report:
    """A chart's exact house edge, and the cost of each mistake.

    Examples:
      bjcalc check chart strategy.csv --rules "6D H17 DAS"
      bjcalc check chart hard.csv soft.csv pairs.csv --code B=Ds --tolerance 0
    """
    reading = bjcalc.read_chart(
        *files, rules=game.rules, codes=assignments(code), columns=assignments(column), sheet=sheet
    )
    result = bjcalc.check_chart(reading, game.rules, shoe=shoe, tolerance=tolerance)
    return bjcalc.report(result)


@check.command(cls=Command)
@command()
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
    column: Columns = None,
    sheet: SheetName = None,
) -> Report:
    """Compare a table of EVs with the exact ones, and diagnose any that differ.

    Examples:
      bjcalc check evs values.csv --rules "6D DAS"
      bjcalc check evs simulated.csv --tolerance 0.005
    """
    result = bjcalc.check_evs(
        file,
        game.rules,
        shoe=shoe,
        splits=splits,
        tolerance=tolerance,
        columns=assignments(column),
        sheet=sheet,
    )
    return bjcalc.report(result)


@check.command(cls=Command)
@command()
def rounds(
    game: Game,
    shoe: Shoe,
    file: FileArgument,
    false_alarms: Annotated[
        float,
        share_option(
            "--false-alarms", metavar="RATE", help="The largest share of honest logs that may fail."
        ),
    ] = 0.001,
    penetration: Annotated[
        str | None,
        penetration_option("Cut card depth, if no shuffle is marked."),
    ] = None,
    column: Columns = None,
    sheet: SheetName = None,
    against: Annotated[
        str | None,
        option(
            "--against",
            metavar="FILE",
            help="The file of stacked deals that the log should follow.",
        ),
    ] = None,
) -> Report:
    """Replay a log of rounds: the rules, the payouts, the cards and the player's choices.

    Examples:
      bjcalc check rounds log.jsonl --rules "6D H17 DAS"
      my-engine | bjcalc check rounds -

    A round is a JSON object on one line, or a CSV row:
      {"player": "8 8 3 9 T", "dealer": "6 T 5", "actions": "split double stand", "net": -3}
    """
    result = bjcalc.check_rounds(
        file,
        game.rules,
        shoe=shoe,
        false_alarms=false_alarms,
        penetration=penetration,
        columns=assignments(column),
        sheet=sheet,
        against=against,
    )
    return bjcalc.report(result)


@check.command(cls=Command)
@command()
def result(
    game: Game,
    shoe: Shoe,
    strategy: ChosenStrategy,
    splits: Splits,
    ev: Annotated[
        float,
        share_option("--ev", metavar="MEAN", help="The player's mean net: -0.0065 or -0.65%."),
    ],
    rounds: Annotated[float, amount_option("--rounds", help="The number of rounds simulated.")],
    penetration: Penetration = None,
) -> Report:
    """Is a simulator's mean a bug, or noise?

    Example:
      bjcalc check result --ev -0.0065 --rounds 1e9 --strategy basic
    """
    return bjcalc.report(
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
