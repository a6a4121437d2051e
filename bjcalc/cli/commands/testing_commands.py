"""Test another program by playing it, or give it rounds and tables to test itself with."""

from pathlib import Path
from typing import Annotated

import typer

import bjcalc
from bjcalc.cli.commands.check_commands import check
from bjcalc.cli.declaring import command, note_missing_letters
from bjcalc.cli.game_options import note_assumed
from bjcalc.cli.options import (
    amount_option,
    option,
    whole_option,
)
from bjcalc.cli.streams import note
from bjcalc.cli.usage import Command
from bjcalc.errors import InputError
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import DEFAULT_RULES
from bjcalc.render.report import DEAL_FORMATS, Report


@check.command(cls=Command)
@command()
def engine(
    game: Game,
    adapter: Annotated[
        list[str],
        typer.Argument(
            metavar="-- COMMAND...", help="The command that starts the engine's adapter."
        ),
    ],
    rounds: Annotated[
        int, whole_option("--rounds", help="Random rounds to play after the stacked ones.")
    ] = 10_000,
    seed: Annotated[int, whole_option("--seed", help="The seed of the random rounds.")] = 0,
    timeout: Annotated[
        float,
        amount_option(
            "--timeout", metavar="SECONDS", help="The longest wait for an answer, in seconds."
        ),
    ] = 10,
) -> Report:
    """Play an engine through an adapter, and show the shortest round with each fault.

    Example:
      bjcalc check engine --rules "6D H17 DAS" -- node adapter.js

    For each round, the adapter reads a line of JSON and writes one:
      {"shoe": "8 6 8 T 3 9 T 5", "actions": "split double stand", "insurance": false, "bet": 1}
      {"player": [["8", "3", "9"], ["8", "T"]], "dealer": "6 T 5", "net": -3}

    It answers a forbidden action with {"error": "..."}. If the actions run out, it stands.
    """
    from bjcalc.check.engines.process import running

    with running(adapter, timeout) as play:
        result = bjcalc.check_engine(play, game.rules, rounds=rounds, seed=seed)
    return bjcalc.report(result)


@command(writes=DEAL_FORMATS[:1], also_writes=DEAL_FORMATS[1:], json=False)
def deals(
    game: Game,
    order: Annotated[
        str, option("--order", metavar="PDPD", help="Who gets the first cards: PPDD, DPDP, PDP...")
    ] = "PDPD",
    splits_together: Annotated[
        bool, option("--splits-together", help="Deal to both split hands at once.")
    ] = False,
    waiting_hand_first: Annotated[
        bool,
        option(
            "--waiting-hand-first", help="Deal to both split hands at once, the waiting one first."
        ),
    ] = False,
    resplits_last: Annotated[
        bool, option("--resplits-last", help="Play the new hand of a resplit last, not next.")
    ] = False,
    insurance: Annotated[
        bool, option("--insurance/--no-insurance", help="Include rounds with insurance.")
    ] = True,
) -> Report:
    """Stacked rounds that reach every rule and edge case, to test an engine with.

    Examples:
      bjcalc deals --rules "6D H17 DAS" -o deals.jsonl
      bjcalc deals --order PPDD --splits-together
    """
    note_assumed(game.rules)
    rounds = bjcalc.deals(
        game.rules,
        order=order,
        splits_together=splits_together,
        waiting_hand_first=waiting_hand_first,
        resplits_last=resplits_last,
        insurance=insurance,
    )
    return bjcalc.report(rounds)


@command(json=False)
def tables(
    game: Game,
    out: Annotated[
        Path | None,
        option("--out", metavar="DIR", help="The folder to write to; `tables` by default."),
    ] = None,
) -> None:
    """Write the reference tables that other programs can test against.

    The default game's set comes with the other presets' charts and edges.

    Examples:
      bjcalc tables
      bjcalc tables --rules "6D H17 DAS" --out my-game
    """
    from bjcalc.render.reports.table_files import require_tables_folder, table_names

    if not out and game.rules != DEFAULT_RULES:
        raise InputError("name a folder for this game's tables with --out DIR")
    out = out or Path("tables")
    require_tables_folder(out, game.rules)
    note_assumed(game.rules)
    bjcalc.report(bjcalc.reference_tables(game.rules), name=game.name).save(out)
    note(f"wrote {len(table_names(game.rules))} files to {out}")
    note_missing_letters(game.name)
