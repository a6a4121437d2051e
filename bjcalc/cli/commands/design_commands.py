"""Design and certify a game: `par`, `audit`, `side` and `sweep`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import bjcalc
from bjcalc.cli.declaring import command
from bjcalc.cli.game_options import Codes, StrategyNames, note_assumed, read_strategy
from bjcalc.cli.options import (
    Exact,
    Jackpot,
    Name,
    Penetration,
    Samples,
    Seed,
    option,
    penetration_option,
    whole_option,
)
from bjcalc.cli.streams import note, show, show_at_once
from bjcalc.cli.table_options import TableChoices
from bjcalc.errors import InputError, MachineError
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Splits
from bjcalc.game.shoe import Shoe
from bjcalc.game.side_bets.bet_files import side_bet_names
from bjcalc.render.backends.json_data import json_text
from bjcalc.render.numerals import plural
from bjcalc.render.report import DOCUMENTS, Report


@command(writes=DOCUMENTS)
def par(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    side: Annotated[
        list[str] | None,
        option("--side", metavar="BET", help="A side bet's file or name; repeat it for more."),
    ] = None,
    jackpot: Jackpot = None,
    name: Name = None,
) -> Report:
    """A par sheet: returns, outcomes, volatility, the dealer's table, the chart and side bets.

    Examples:
      bjcalc par --rules "6D H17 DAS"
      bjcalc par --rules free-bet --side lucky-ladies -o par.xlsx
    """
    bets = map(bjcalc.read_side_bet, side or ())
    sheet = bjcalc.par_sheet(game, shoe=shoe, splits=splits, side=bets, jackpot=jackpot)
    return bjcalc.report(sheet, name=name)


@command(writes=DOCUMENTS, prints_too=True)
def audit(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    rtp: Annotated[
        str | None, option("--rtp", metavar="RTP", help="The stated figure: 99.59% or 0.9959.")
    ] = None,
    edge: Annotated[
        str | None,
        option("--edge", metavar="EDGE", help="A stated house edge, in place of --rtp: 0.41%."),
    ] = None,
    basis: Annotated[
        str | None,
        option(
            "--basis",
            metavar="WORDS",
            help="What the figure is for: per initial or total bet; best play or chart.",
        ),
    ] = None,
    penetration: Penetration = None,
    name: Name = None,
    open: Annotated[
        str | None,
        option(
            "--open",
            metavar="RULES",
            help="Rules that the rules page leaves open, such as das,peek.",
        ),
    ] = None,
    output: Path | None = None,
) -> Report:
    """Check a stated RTP, at the precision stated. Exits 1 if it fits nothing.

    Examples:
      bjcalc audit
      bjcalc audit --rules "6D H17 DAS" --edge 0.64% --basis chart --penetration 75%
      bjcalc audit --rules "6D H17 DAS" --rtp 99.47 --open surrender -o audit.html
    """
    if rtp is None and edge is None and game.stated_rtp and not game.name:
        note(f"assuming the stated RTP of the preset or file, {game.stated_rtp:%}; see --rtp")
    result = bjcalc.audit(
        game,
        rtp=rtp,
        edge=edge,
        basis=basis,
        penetration=penetration,
        open=open,
        shoe=shoe,
        splits=splits,
        evidence=bool(output),
    )
    return bjcalc.report(result, name=name)


@command()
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
    penetration: Annotated[
        str | None, penetration_option("Add what a perfect counter wins at this depth (sampled).")
    ] = None,
    samples: Samples = None,
    seed: Seed = 0,
    jackpot: Jackpot = None,
    bet: Annotated[
        str | None, option("--bet", metavar="AMOUNT", help="The main bet, for the RTP with it.")
    ] = None,
    perfect_pairs: Annotated[
        str | None,
        option(
            "--perfect-pairs",
            metavar="25/12/6",
            help="What a perfect, a coloured and a mixed pair pay.",
        ),
    ] = None,
    three_cards: Annotated[
        str | None,
        option(
            "--21plus3",
            metavar="100/40/30/10/5",
            help="What suited trips, a straight flush, trips, a straight and a flush pay.",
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
    return bjcalc.report(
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


@command(writes=["csv"])
def sweep(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    tables: TableChoices,
    json: bool,
    strategy_names: StrategyNames = None,
    code: Codes = None,
    vary: Annotated[
        list[str] | None,
        option(
            "--vary",
            metavar="RULE[=A,B]",
            help="A rule to vary, or pays.N for a row of pays. Repeat it for a grid.",
        ),
    ] = None,
    shoes: Annotated[
        Path | None, option("--shoes", metavar="FILE", help="CSV of shoes, columns A,2,...,9,10.")
    ] = None,
    output: Path | None = None,
    jobs: Annotated[
        int | None, whole_option("--jobs", help="How many cores to use; all by default.")
    ] = None,
    scheduler: Annotated[
        str | None, option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """The EV of a grid of rules or a file of shoes, as CSV or JSON. With -o, a killed run resumes.

    Examples:
      bjcalc sweep --vary decks=1,2,6,8 --vary soft17
      bjcalc sweep --rules super-fun-21 --vary pays.2=1:1,6:5,3:2
      bjcalc sweep --shoes shoes.csv --strategy basic -o edges.csv
    """
    from bjcalc.analysis.variations import variations

    strategy = read_strategy(game, tables, strategy_names, code) or "optimal"
    varied = [axis[0].rule for axis in variations(game.rules, vary or ())]
    if "das" in varied:
        with_other_das = game.amend({"das": not game.rules.das})
        if read_strategy(with_other_das, tables, strategy_names, code) not in (None, strategy):
            raise InputError("the chart splits some pairs only with DAS; sweep DAS and NDAS apart")
    logging.disable()  # Dask would log each failure at length, which we report in one line
    job = bjcalc.sweep(
        game.rules,
        vary=vary or (),
        shoes=shoes,
        **tables["shoes"],
        strategy=strategy,
        shoe=shoe,
        splits=splits,
        jobs=jobs,
        scheduler=scheduler,
    )
    note_assumed(game.rules, but=varied)
    try:
        bad_rows = _run_sweep(job, output, as_json=json)
    except MachineError as error:
        kept = f"the rows so far are kept in {output}: run the same command again to resume"
        advice = kept if output else "with -o FILE, running a sweep again resumes it"
        raise MachineError(f"{error}; {advice}") from None
    if bad_rows:
        note(f"{plural(bad_rows, 'row')} could not be valued; see the error column")


def _run_sweep(job: "bjcalc.Sweep", output: Path | None, *, as_json: bool) -> int:
    """Unlike other reports, this one is written as it is computed. Counts the rows with no EV."""
    from bjcalc.render.reports.sweep_output import SweepReport

    report = SweepReport(job)
    if output is None:
        return report.stream(show_at_once, as_json=as_json).bad
    old, new = report.resume(output)
    after = f", after the {old.rows:,} it had" if old.rows else ""
    note(f"wrote {plural(new.rows, 'row')} to {output}{after}")
    if as_json:
        counts = {"rows_before": old.rows, "rows_written": new.rows, "bad_rows": old.bad + new.bad}
        show(json_text({"job": job.mark, "output": str(output), **counts}))
    return old.bad + new.bad
