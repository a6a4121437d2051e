"""The commands `count` and `sweep`."""

import math
from functools import partial
from itertools import islice, tee
from pathlib import Path
from typing import Annotated, Any

import bjcalc
from bjcalc.analysis.strategy import Strategy
from bjcalc.analysis.sweep import variations
from bjcalc.cli.options import SystemName, command, note, option, output_option, write_output
from bjcalc.errors import InputError
from bjcalc.formats.shoes import read_shoes
from bjcalc.formats.sweep import job_mark
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.game import Game
from bjcalc.game.rules import Rules, Splits
from bjcalc.game.shoe import Shoe
from bjcalc.game.words import word_for
from bjcalc.render.counting import count_report
from bjcalc.render.output import PICTURES, require_output
from bjcalc.render.report import Report, plural
from bjcalc.render.sweep import Rows, write_sweep


@command
def count(
    game: Game,
    shoe: Shoe,
    system: SystemName = "hi-lo",
    output: Annotated[Path | None, output_option(PICTURES)] = None,
) -> Report:
    """Effects of removal, a counting system's correlations, and the counts at which plays change.

    Examples:
      bjcalc count --system zen --rules "6D H17 DAS"
      bjcalc count --system "-1 0 0 0 1 0 0 0 0 0" -o count.png
    """
    extension = require_output(output, PICTURES) if output else ""
    result = bjcalc.count(game.rules, system=system, shoe=shoe)
    if output:
        from bjcalc.render.plots import count_plot

        write_output(output, count_plot(result, extension))
    return count_report(result)


@command
def sweep(
    game: Game,
    shoe: Shoe,
    strategy: Strategy | None,
    splits: Splits,
    vary: Annotated[
        list[str] | None,
        option("--vary", metavar="RULE[=A,B]", help="A rule to vary; repeat it for a grid."),
    ] = None,
    shoes: Annotated[
        Path | None, option("--shoes", metavar="FILE", help="CSV of shoes, columns A,2,...,9,10.")
    ] = None,
    output: Annotated[Path | None, output_option(["csv"])] = None,
    jobs: Annotated[int | None, option("--jobs", metavar="N", help="All cores by default.")] = None,
    scheduler: Annotated[
        str | None, option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """The EV of a grid of rules or a file of shoes, as CSV. With -o, a killed run resumes.

    Examples:
      bjcalc sweep --vary decks=1,2,6,8 --vary soft17
      bjcalc sweep --shoes shoes.csv --strategy basic -o edges.csv
    """
    rules, strategy = game.rules, strategy or "optimal"
    own_shoe = None if shoe == Shoe.of(rules) else shoe
    if bool(vary) == bool(shoes) or (shoes and own_shoe):
        raise InputError("sweep either rules, as in --vary decks=1,2,6, or a file: --shoes FILE")
    if output:
        require_output(output, ["csv"])
    how = {"strategy": strategy, "splits": splits, "jobs": jobs, "scheduler": scheduler}
    if shoes:
        mark = job_mark(rules, strategy, splits, source=shoes)
        if not (total := sum(1 for _ in read_shoes(shoes))):
            raise InputError(f"{shoes}: it has a header, but no shoes")
        columns = ["line", *map(card_name, RANKS)]
        rows = partial(_shoe_rows, rules, shoes, how)
    else:
        axes = variations(vary or ())
        mark = job_mark(rules, strategy, splits, own_shoe, *(w.text for axis in axes for w in axis))
        total, columns = math.prod(map(len, axes)), [axis[0].rule for axis in axes]
        rows = partial(_grid_rows, rules, vary or [], columns, {**how, "shoe": own_shoe})
    done, new, bad = write_sweep(output, [*columns, "rules"], mark, total, rows)
    if output:
        note(
            f"wrote {plural(new, 'row')} to {output}" + f", after the {done:,} it had" * bool(done)
        )
    if bad:
        note(f"{plural(bad, 'row')} could not be valued; see the error column")


def _shoe_rows(rules: Rules, path: Path, how: dict[str, Any], done: int) -> Rows:
    shown, valued = tee(islice(read_shoes(path), done, None))
    results, shorthand = bjcalc.sweep_shoes(rules, (row for _, row in valued), **how), str(rules)
    for swept, (line, row) in zip(results, shown, strict=True):
        yield [line, *([""] * len(RANKS) if isinstance(row, InputError) else row), shorthand], swept


def _grid_rows(
    rules: Rules, vary: list[str], names: list[str], how: dict[str, Any], done: int
) -> Rows:
    shown, valued = tee(islice(bjcalc.rule_grid(rules, *vary), done, None))
    for swept, game in zip(bjcalc.sweep_rules(valued, **how), shown, strict=True):
        yield [*(_value(game, name) for name in names), game], swept


def _value(rules: Rules, name: str) -> object:
    """Numbers as numbers, and the rest as shorthand. A spreadsheet would read 3:2 as a time."""
    value = getattr(rules, name)
    if name == "natural_pays":
        return float(value)
    return value if type(value) is int else word_for(name, value).text
