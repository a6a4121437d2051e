"""The command `count`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import bjcalc
from bjcalc.analysis.counting.break_even import PENETRATION
from bjcalc.analysis.counting.cut_card import require_last_round
from bjcalc.analysis.strategy.strategies import Strategy
from bjcalc.cli.options import (
    IndexSet,
    Irc,
    Samples,
    Seed,
    Spread,
    SystemName,
    amount_option,
    command,
    indices_in,
    option,
    output_option,
    penetration_option,
    share_option,
    whole_option,
    write_output,
)
from bjcalc.errors import InputError
from bjcalc.game.penetration import cards_to_cut
from bjcalc.game.rules.game import Game
from bjcalc.game.shoe import Shoe
from bjcalc.render.backends.output import PICTURES, require_output
from bjcalc.render.blocks import Report
from bjcalc.render.reports.counting_report import count_report


@command
def count(
    game: Game,
    shoe: Shoe,
    strategy: Strategy | None,
    system: SystemName = "hi-lo",
    penetration: Annotated[str | None, penetration_option("How deep; 75% by default.")] = None,
    indices: IndexSet = None,
    spread: Spread = None,
    ramp: Annotated[
        str | None,
        option("--ramp", metavar="1,2,4", help="Or your own bets, at 0 or less, 1, 2..."),
    ] = None,
    ramp_from: Annotated[
        int, whole_option("--ramp-from", help="The count of a ramp's first bet.")
    ] = 0,
    wong_in: Annotated[
        int | None, whole_option("--wong-in", help="Bet nothing below this count.")
    ] = None,
    bankroll: Annotated[
        float | None,
        amount_option("--bankroll", metavar="AMOUNT", help="In the same units as the bets."),
    ] = None,
    risk: Annotated[
        float,
        share_option(
            "--risk", metavar="5%", help="Target risk of ruin. Prints the bankroll needed."
        ),
    ] = 0.05,
    rounding: Annotated[
        str, option("--rounding", metavar="HOW", help="Of the count: floor, truncate or nearest.")
    ] = "floor",
    irc: Irc = None,
    all_indices: Annotated[bool, option("--all-indices", help="List every index.")] = False,
    samples: Samples = None,
    seed: Seed = 0,
    output: Annotated[Path | None, output_option(PICTURES)] = None,
) -> Report:
    """What counting is worth: the edge by count, bets, SCORE, risk, and where plays change.

    Examples:
      bjcalc count --rules "6D H17 DAS LS" --spread 25-300 --indices i18+fab4 --bankroll 20000
      bjcalc count --system ko --irc -20 --decks 6 --ramp 1,2,4,8 --ramp-from -4
      bjcalc count --system "-1 0 0 0 1 0 0 0 0 0" -o count.png
    """
    extension = require_output(output, PICTURES) if output else ""
    result = bjcalc.count(
        game.rules,
        system=system,
        shoe=shoe,
        penetration=_usual_penetration(game, shoe) if penetration is None else penetration,
        strategy=strategy or "basic",
        indices=None if indices is None else indices_in(indices, game),
        spread=spread,
        ramp=ramp,
        ramp_from=ramp_from,
        wong_in=wong_in,
        bankroll=bankroll,
        risk=risk,
        rounding=rounding,
        irc=irc,
        samples=samples,
        seed=seed,
    )
    if output:
        from bjcalc.render.reports.plots import count_plot

        write_output(output, count_plot(result, extension))
    return count_report(result, all_indices=all_indices)


def _usual_penetration(game: Game, shoe: Shoe) -> float | None:
    """None for a shoe that is too short to deal so deep."""
    with suppress(InputError):
        require_last_round(cards_to_cut(PENETRATION, shoe), game.rules, shoe)
        return PENETRATION
    return None
