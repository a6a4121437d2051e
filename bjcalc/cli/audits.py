"""The commands `audit`, `risk` and `side`."""

from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.analysis.strategy import Strategy
from bjcalc.cli.options import Exact, amount, command, option, output_option, write_output
from bjcalc.cli.streams import note
from bjcalc.errors import InputError
from bjcalc.game.game import Game
from bjcalc.game.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.audit import EXTENSIONS, audit_file, audit_report
from bjcalc.render.output import PICTURES, require_output
from bjcalc.render.report import Report
from bjcalc.render.risk import risk_report
from bjcalc.render.side import side_report


@command
def audit(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    rtp: Annotated[
        str | None, option("--rtp", metavar="RTP", help="The stated figure: 99.59% or 0.9959.")
    ] = None,
    open: Annotated[
        str | None,
        option("--open", metavar="RULES", help="Unstated rules, in place of the file's: das,peek."),
    ] = None,
    output: Annotated[Path | None, output_option(EXTENSIONS)] = None,
) -> Report:
    """Check a stated RTP, at the precision stated. Exits 1 if it fits nothing.

    Examples:
      bjcalc audit
      bjcalc audit --rules "6D H17 DAS" --rtp 99.47 --open surrender -o audit.html
    """
    extension = require_output(output, EXTENSIONS) if output else ""
    if rtp is None and game.stated_rtp and not game.name:
        note(f"assuming the stated RTP of the preset or file, {game.stated_rtp:%}; see --rtp")
    result = bjcalc.audit(game, rtp=rtp, open=open, shoe=shoe, splits=splits, evidence=bool(output))
    if output:
        write_output(output, audit_file(result, extension))
    return audit_report(result)


@command
def risk(
    game: Game,
    shoe: Shoe,
    strategy: Strategy | None,
    splits: Splits,
    boxes: Annotated[int, option("--boxes", metavar="N", help="Hands a round, 1 to 7.")] = 1,
    rounds: Annotated[
        str | None, option("--rounds", metavar="N", help="A session of this many rounds.")
    ] = None,
    bankroll: Annotated[
        str | None, option("--bankroll", metavar="BETS", help="The chance of losing this much.")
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
    if output and rounds is None and (boxes > 1 or game.rules.max_hands > 2):
        raise InputError(
            "with resplits or several boxes, only a session can be drawn; add --rounds"
        )
    result = bjcalc.risk(
        game.rules,
        strategy=strategy or "optimal",
        shoe=shoe,
        splits=splits,
        boxes=boxes,
        rounds=None if rounds is None else amount(rounds),
        bankroll=None if bankroll is None else amount(bankroll),
    )
    if output:
        from bjcalc.render.plots import risk_plot

        write_output(output, risk_plot(result, extension))
    return risk_report(result)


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
