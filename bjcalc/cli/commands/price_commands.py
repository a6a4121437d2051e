"""Price a game: `rules`, `edge`, `compare`, `risk` and `count`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

import bjcalc
from bjcalc.cli.declaring import command
from bjcalc.cli.game_options import ChosenStrategy, indices_in
from bjcalc.cli.options import (
    Exact,
    IndexSet,
    Irc,
    Penetration,
    RoundsPerHour,
    Samples,
    Seed,
    Spread,
    SystemName,
    Verify,
    amount_option,
    money_option,
    option,
    penetration_option,
    share_option,
    whole_option,
)
from bjcalc.cli.streams import note, show_notes
from bjcalc.cli.table_options import TableChoices
from bjcalc.errors import InputError
from bjcalc.game.idle_notes import idle_notes
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.render.report import DOCUMENTS, PICTURES, PLAN_FORMATS, Report


@command()
def rules(game: Game) -> Report:
    """A game's rules in plain words. With no game named, also the presets and the shorthand.

    Examples:
      bjcalc rules
      bjcalc rules --rules spanish-21
      bjcalc rules --rules "european 8D ES10"
    """
    return bjcalc.report(game)


@command()
def edge(
    game: Game,
    shoe: Shoe,
    strategy: ChosenStrategy,
    splits: Splits,
    exact: Exact = False,
    verify: Verify = False,
    penetration: Penetration = None,
    samples: Samples = None,
    seed: Seed = 0,
) -> Report:
    """The house edge and the return to player.

    Examples:
      bjcalc edge
      bjcalc edge --rules "2D H17 DAS" --exact
      bjcalc edge --strategy my-chart.csv --penetration 75%
    """
    rules = game.rules
    if penetration is not None:
        if exact or verify:
            raise InputError(
                "the edge at a penetration is sampled, so it has no --exact or --verify"
            )
        return bjcalc.report(
            bjcalc.cut_card_edge(
                rules,
                penetration=penetration,
                strategy=strategy or "basic",
                shoe=shoe,
                samples=samples,
                seed=seed,
            )
        )
    result = bjcalc.house_edge(
        rules, strategy=strategy or "optimal", shoe=shoe, splits=splits, exact=exact
    )
    if verify and splits != "full":
        note("the recursion that --verify runs takes minutes on a full shoe")
        show_notes()
    return bjcalc.report(result, verification=bjcalc.verify_edge(result) if verify else None)


@command(writes=DOCUMENTS)
def compare(
    games: Annotated[
        list[str],
        typer.Argument(metavar="GAME GAME...", help="Each as --rules takes it, in its own quotes."),
    ],
    bet: Annotated[
        float | None, money_option("--bet", help="Your bet, in money. Prints the cost of an hour.")
    ] = None,
    rounds_per_hour: RoundsPerHour = 100,
) -> Report:
    """Games side by side: their edges, what each rule is worth, and which plays change.

    Examples:
      bjcalc compare "6D H17 DAS" "8D S17 DAS LS" --bet 25
      bjcalc compare vegas-strip european free-bet -o tables.pdf
    """
    read = []
    for number, text in enumerate(games, 1):
        try:
            read.append(bjcalc.read_game(text))
        except InputError as error:
            raise InputError(f"game {number}: {error}") from None
        for idle in idle_notes(read[-1].rules):
            note(f"game {number}: {idle}")
    return bjcalc.report(bjcalc.compare(*read, bet=bet, rounds_per_hour=rounds_per_hour))


@command(writes=PICTURES, prints_too=True)
def risk(
    game: Game,
    shoe: Shoe,
    strategy: ChosenStrategy,
    splits: Splits,
    boxes: Annotated[
        int, whole_option("--boxes", help="The hands played at once, from 1 to 7.")
    ] = 1,
    rounds: Annotated[
        float | None, amount_option("--rounds", help="A session of this many rounds.")
    ] = None,
    bankroll: Annotated[
        float | None,
        amount_option(
            "--bankroll", metavar="BETS", help="A bankroll in bets. Prints the chance of losing it."
        ),
    ] = None,
    output: Path | None = None,
) -> Report:
    """How far results swing: in one round, at several boxes, or over a session.

    Examples:
      bjcalc risk
      bjcalc risk --boxes 3
      bjcalc risk --strategy basic --rounds 1000 --bankroll 50 -o session.png
    """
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
    return bjcalc.report(result)


@command(writes=PLAN_FORMATS, prints_too=True)
def count(
    game: Game,
    shoe: Shoe,
    tables: TableChoices,
    strategy: ChosenStrategy,
    system: SystemName = "hi-lo",
    penetration: Annotated[
        str | None, penetration_option("How deep the shoe is dealt; 75% by default.")
    ] = None,
    indices: IndexSet = None,
    spread: Spread = None,
    ramp: Annotated[
        str | None,
        option(
            "--ramp",
            metavar="1,2,4",
            help="Your own bets, at a count of 0 or less, +1, +2 and so on.",
        ),
    ] = None,
    ramp_from: Annotated[
        int, whole_option("--ramp-from", help="The count of a ramp's first bet.")
    ] = 0,
    wong_in: Annotated[
        int | None, whole_option("--wong-in", help="Bet nothing below this count.")
    ] = None,
    bankroll: Annotated[
        float | None,
        money_option("--bankroll", help="Your bankroll, in the same units as the bets."),
    ] = None,
    chip: Annotated[
        float | None, money_option("--chip", help="Make every bet a multiple of this.")
    ] = None,
    rounds_per_hour: RoundsPerHour = 100,
    hours: Annotated[
        float | None, amount_option("--hours", help="A trip's length, for its win and its risk.")
    ] = None,
    risk: Annotated[
        float,
        share_option(
            "--risk", metavar="5%", help="Target risk of ruin. Prints the bankroll needed."
        ),
    ] = 0.05,
    rounding: Annotated[
        str,
        option(
            "--rounding",
            metavar="HOW",
            help="How the count is rounded: floor, truncate or nearest.",
        ),
    ] = "floor",
    irc: Irc = None,
    all_indices: Annotated[bool, option("--all-indices", help="List every index.")] = False,
    samples: Samples = None,
    seed: Seed = 0,
) -> Report:
    """A counter's plan: what to bet, what it wins, what it risks, and where plays change.

    Examples:
      bjcalc count --rules "6D H17 DAS LS" --spread 25-300 --chip 25 --bankroll 20000 --hours 30
      bjcalc count --decks 6 --penetration 4.5/6 --spread 1-12 --indices i18+fab4 -o plan.pdf
      bjcalc count --system ko --irc -20 --decks 6 --ramp 1,2,4,8 --ramp-from -4
      bjcalc count --system "-1 0 0 0 1 0 0 0 0 0" -o count.png
    """
    result = bjcalc.count(
        game.rules,
        system=system,
        shoe=shoe,
        penetration=_usual_penetration(game, shoe) if penetration is None else penetration,
        strategy=strategy or "basic",
        indices=indices_in(indices, game, tables),
        spread=spread,
        ramp=ramp,
        ramp_from=ramp_from,
        wong_in=wong_in,
        bankroll=bankroll,
        risk=risk,
        chip=chip,
        rounds_per_hour=rounds_per_hour,
        hours=hours,
        rounding=rounding,
        irc=irc,
        samples=samples,
        seed=seed,
    )
    return bjcalc.report(result, all_indices=all_indices)


def _usual_penetration(game: Game, shoe: Shoe) -> float | None:
    """None for a shoe that is too short to deal so deep."""
    from bjcalc.analysis.counting.cut_card import require_last_round
    from bjcalc.game.penetration import PENETRATION, cards_to_cut

    with suppress(InputError):
        require_last_round(cards_to_cut(PENETRATION, shoe), game.rules, shoe)
        return PENETRATION
    return None
