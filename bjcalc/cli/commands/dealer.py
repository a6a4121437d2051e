"""The command `dealer`."""

from typing import Annotated

import bjcalc
from bjcalc.cli.options import Exact, command, option
from bjcalc.game.rules.game import Game
from bjcalc.game.shoe import Shoe
from bjcalc.render.blocks import Report
from bjcalc.render.reports.value_reports import dealer_report


@command
def dealer(
    game: Game,
    shoe: Shoe,
    up: Annotated[str | None, option("--up", metavar="CARD", help="Only this upcard.")] = None,
    after_peek: Annotated[
        bool, option("--after-peek", help="Given that the peek found no natural.")
    ] = False,
    exact: Exact = False,
) -> Report:
    """The chance of each way that the dealer's hand can end.

    Examples:
      bjcalc dealer
      bjcalc dealer --up A --after-peek --h17
    """
    return dealer_report(
        bjcalc.dealer_outcomes(game.rules, up=up, after_peek=after_peek, shoe=shoe, exact=exact)
    )
