"""The command `sweep`."""

import math
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated, Any

import bjcalc
from bjcalc.analysis.audit.changes import changed
from bjcalc.analysis.strategy.named import Strategy
from bjcalc.analysis.sweep.sweeps import variations
from bjcalc.cli.options import command, option, output_option
from bjcalc.cli.streams import note
from bjcalc.errors import InputError
from bjcalc.formats.shoes import read_shoes
from bjcalc.formats.sweep import job_mark
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.game import Game
from bjcalc.game.rules import Rules, Splits
from bjcalc.game.shoe import Shoe
from bjcalc.game.spec.rule import Word
from bjcalc.render.output import require_output
from bjcalc.render.report import plural
from bjcalc.render.sweep import Rows, write_sweep

_RANK_NAMES = list(map(card_name, RANKS))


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
    if bool(vary) == bool(shoes):
        raise InputError("sweep either rules, as in --vary decks=1,2,6, or a file: --shoes FILE")
    if shoes and own_shoe:
        raise InputError("the file gives each shoe whole, so --shoes takes no --shoe or --seen")
    if output:
        require_output(output, ["csv"])
    how: dict[str, Any] = {
        "strategy": strategy,
        "splits": splits,
        "jobs": jobs,
        "scheduler": scheduler,
    }
    if shoes:
        mark = job_mark(rules, strategy, splits, source=shoes)
        if not (total := sum(1 for _ in read_shoes(shoes))):
            raise InputError(f"{shoes}: it has a header, but no shoes")
        columns = ["line", *_RANK_NAMES]
        rows, value = partial(_shoe_rows, rules, shoes), partial(bjcalc.sweep_shoes, rules, **how)
    else:
        axes = variations(vary or ())
        mark = job_mark(rules, strategy, splits, own_shoe, *(w.text for axis in axes for w in axis))
        total = math.prod(map(len, axes))
        columns = [axis[0].rule for axis in axes] + _RANK_NAMES * bool(own_shoe)
        rows = partial(_grid_rows, rules, own_shoe, axes)
        value = partial(bjcalc.sweep_rules, shoe=own_shoe, **how)
    done, new, bad = write_sweep(output, [*columns, "rules"], mark, total, rows, value)
    if output:
        note(
            f"wrote {plural(new, 'row')} to {output}" + f", after the {done:,} it had" * bool(done)
        )
    if bad:
        note(f"{plural(bad, 'row')} could not be valued; see the error column")


def _shoe_rows(rules: Rules, path: Path) -> Rows:
    shorthand = str(rules)
    for line, row in read_shoes(path):
        yield [line, *([""] * len(RANKS) if isinstance(row, InputError) else row), shorthand], row


def _grid_rows(rules: Rules, shoe: Shoe | None, axes: list[tuple[Word, ...]]) -> Rows:
    for words in product(*axes):
        game, _ = changed(rules, Shoe.of(rules, shoe), words)
        yield [*map(_value, words), *(shoe.counts if shoe else ()), game], game


def _value(word: Word) -> object:
    """Numbers as numbers, and the rest as shorthand. A spreadsheet would read 3:2 as a time."""
    if word.rule == "natural_pays":
        return float(word.value)
    return word.value if type(word.value) is int else word.text
