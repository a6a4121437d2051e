"""The command `check rounds`."""

from typing import Annotated

import bjcalc
from bjcalc.cli.options import (
    FileArgument,
    assignments,
    command,
    option,
    penetration_option,
    share_option,
)
from bjcalc.game.rules.game import Game
from bjcalc.game.shoe import Shoe
from bjcalc.render.blocks import Report
from bjcalc.render.reports.rounds_report import rounds_check_report


@command
def rounds(
    game: Game,
    shoe: Shoe,
    file: FileArgument,
    false_alarms: Annotated[
        float,
        share_option(
            "--false-alarms", metavar="RATE", help="How often fair cards may look unfair."
        ),
    ] = 0.001,
    penetration: Annotated[
        str | None,
        penetration_option("Cut card depth, if no shuffle is marked."),
    ] = None,
    column: Annotated[
        list[str] | None,
        option("--column", metavar="FIELD=NAMES", help="The columns of a field: player=c1,c2."),
    ] = None,
    against: Annotated[
        str | None, option("--against", metavar="FILE", help="The stacked deals that it plays.")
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
