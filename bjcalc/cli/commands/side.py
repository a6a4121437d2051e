"""The command `side`."""

from typing import Annotated

import typer

import bjcalc
from bjcalc.cli.options import (
    Exact,
    Jackpot,
    Penetration,
    Samples,
    Seed,
    command,
    option,
)
from bjcalc.game.rules.game import Game
from bjcalc.game.shoe import Shoe
from bjcalc.game.side_bets.bet_files import side_bet_names
from bjcalc.render.blocks import Report
from bjcalc.render.reports.side_bet_report import side_report


@command
def side(
    game: Game,
    shoe: Shoe,
    bets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BET]...", help=f"Files, or any of {', '.join(side_bet_names())}."),
    ] = None,
    target: Annotated[
        str | None, option("--target", metavar="EDGE", help="Find pay tables for this edge: 4%.")
    ] = None,
    penetration: Penetration = None,
    samples: Samples = None,
    seed: Seed = 0,
    jackpot: Jackpot = None,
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
            help="Suited trips, straight flush, trips, straight, flush. 0 pushes; lose loses.",
        ),
    ] = None,
    formula: Annotated[
        bool, option("--formula", help="Also give closed forms in the number of decks.")
    ] = False,
    exact: Exact = False,
) -> Report:
    """Price side bets; by default insurance, even money, the jackpot, Perfect Pairs and 21+3.

    Examples:
      bjcalc side lucky-ladies --decks 6 --penetration 75%
      bjcalc side my-bet.toml --target 4%
      bjcalc side --rules progressive --jackpot 2000 --bet 10
      bjcalc side --decks 6 --perfect-pairs 30/10/5 --formula
    """
    return side_report(
        bjcalc.side_bets(
            game.rules,
            bets=map(bjcalc.read_side_bet, bets or ()),
            shoe=shoe,
            target=target,
            penetration=penetration,
            samples=samples,
            seed=seed,
            jackpot=jackpot,
            bet=bet,
            perfect_pairs=perfect_pairs,
            twenty_one_plus_three=three_cards,
            formulas=formula,
            exact=exact,
        )
    )
