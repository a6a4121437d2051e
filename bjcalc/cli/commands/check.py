"""The command `check`."""

from typing import Annotated

import typer

import bjcalc
from bjcalc.analysis.strategy.named import Strategy
from bjcalc.cli.options import (
    Codes,
    Penetration,
    amount_option,
    assignments,
    chart_in,
    command,
    option,
    penetration_option,
    share_option,
)
from bjcalc.cli.usage import Command
from bjcalc.game.game import Game
from bjcalc.game.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.checks import (
    chart_check_report,
    evs_check_report,
    result_check_report,
)
from bjcalc.render.report import Report
from bjcalc.render.rounds import rounds_check_report

check = typer.Typer(
    help="""Check another program's chart, EVs, rounds or result. Exits 1 on a fault.

    Example:
      bjcalc check chart strategy.csv --rules "6D H17 DAS"
    """
)
File = Annotated[str, typer.Argument(metavar="FILE", show_default=False)]


@check.command(cls=Command)
@command
def chart(
    game: Game,
    shoe: Shoe,
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="One chart, whole or in parts.")
    ],
    tolerance: Annotated[
        float,
        share_option(
            "--tolerance", metavar="EV", help="What it may lose a round to the best chart."
        ),
    ] = 1e-4,
    code: Codes = None,
) -> Report:
    """A chart's exact house edge, and the cost of each mistake.

    Examples:
      bjcalc check chart strategy.csv --rules "6D H17 DAS"
      bjcalc check chart hard.csv soft.csv pairs.csv --code B=Ds --tolerance 0
    """
    reading = chart_in(files, game, code)
    result = bjcalc.check_chart(reading.chart, game.rules, shoe=shoe, tolerance=tolerance)
    return chart_check_report(result, reading.assumptions)


@check.command(cls=Command)
@command
def evs(game: Game, shoe: Shoe, splits: Splits, file: File) -> Report:
    """Compare a table of hand values, and diagnose a pattern of mismatches.

    Example:
      bjcalc check evs values.csv --rules "6D DAS"
    """
    return evs_check_report(bjcalc.check_evs(file, game.rules, shoe=shoe, splits=splits))


@check.command(cls=Command)
@command
def rounds(
    game: Game,
    shoe: Shoe,
    file: File,
    false_alarms: Annotated[
        float,
        share_option(
            "--false-alarms", metavar="RATE", help="How often fair cards may look unfair."
        ),
    ] = 0.001,
    penetration: Annotated[
        str | None,
        penetration_option("How deep, if no shuffle is marked."),
    ] = None,
    column: Annotated[
        list[str] | None,
        option("--column", metavar="FIELD=NAMES", help="Where a field is: player=c1,c2."),
    ] = None,
    against: Annotated[
        str | None, option("--against", metavar="FILE", help="The deals that it should hold.")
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
        against=against,
    )
    return rounds_check_report(result)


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
