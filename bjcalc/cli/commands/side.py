"""The command `side`."""

from typing import Annotated

import bjcalc
from bjcalc.cli.options import Exact, command, option
from bjcalc.game.game import Game
from bjcalc.game.shoe import Shoe
from bjcalc.render.report import Report
from bjcalc.render.side import side_report


@command
def side(
    game: Game,
    shoe: Shoe,
    jackpot: Annotated[
        str | None, option("--jackpot", metavar="AMOUNT", help="Its size, for a stake of 1.")
    ] = None,
    bet: Annotated[
        str | None, option("--bet", metavar="AMOUNT", help="The main bet, for the RTP with it.")
    ] = None,
    perfect_pairs: Annotated[
        str | None, option("--perfect-pairs", metavar="25/12/6", help="Perfect, coloured, mixed.")
    ] = None,
    three_cards: Annotated[
        str | None,
        option(
            "--21plus3",
            metavar="100/40/30/10/5",
            help="Suited trips, straight flush, trips, straight, flush.",
        ),
    ] = None,
    formula: Annotated[
        bool, option("--formula", help="Also give closed forms in the number of decks.")
    ] = False,
    exact: Exact = False,
) -> Report:
    """Insurance, even money, the progressive jackpot, Perfect Pairs and 21+3.

    Examples:
      bjcalc side --rules progressive --jackpot 2000 --bet 10
      bjcalc side --decks 6 --perfect-pairs 30/10/5 --formula
    """
    return side_report(
        bjcalc.side_bets(
            game.rules,
            shoe=shoe,
            jackpot=jackpot,
            bet=bet,
            perfect_pairs=perfect_pairs,
            twenty_one_plus_three=three_cards,
            formulas=formula,
            exact=exact,
        )
    )
