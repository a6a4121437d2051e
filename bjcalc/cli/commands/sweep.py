"""The command `sweep`."""

import logging
import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from bjcalc.analysis.audit.neighbours import changed
from bjcalc.analysis.sweeps import sweep_rules, sweep_shoes, variations
from bjcalc.cli.options import (
    Codes,
    StrategyNames,
    command,
    note_assumed,
    option,
    output_option,
    read_strategy,
    whole_option,
)
from bjcalc.cli.streams import note, show
from bjcalc.errors import ConflictError, InputError, MachineError
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rule import Word
from bjcalc.game.rules.rules import Rules, Splits
from bjcalc.game.seen import telling_cards
from bjcalc.game.shoe import Shoe
from bjcalc.readers.read_shoes import read_shoes
from bjcalc.readers.sweep_files import RowCount, has_header, job_mark
from bjcalc.render.backends.output import require_output
from bjcalc.render.blocks import Report, plural
from bjcalc.render.reports.sweep_output import (
    LAST_COLUMNS,
    Rows,
    Sweep,
    print_csv,
    print_json,
    write_sweep,
)
from bjcalc.written import printable

_RANK_NAMES = list(map(card_name, RANKS))


@command
def sweep(
    game: Game,
    shoe: Shoe,
    splits: Splits,
    json: bool,
    strategy_names: StrategyNames = None,
    code: Codes = None,
    vary: Annotated[
        list[str] | None,
        option("--vary", metavar="RULE[=A,B]", help="A rule to vary; repeat it for a grid."),
    ] = None,
    shoes: Annotated[
        Path | None, option("--shoes", metavar="FILE", help="CSV of shoes, columns A,2,...,9,10.")
    ] = None,
    output: Annotated[Path | None, output_option(["csv"])] = None,
    jobs: Annotated[int | None, whole_option("--jobs", help="All cores by default.")] = None,
    scheduler: Annotated[
        str | None, option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """The EV of a grid of rules or a file of shoes, as CSV or JSON. With -o, a killed run resumes.

    Examples:
      bjcalc sweep --vary decks=1,2,6,8 --vary soft17
      bjcalc sweep --shoes shoes.csv --strategy basic -o edges.csv
    """
    rules, strategy = game.rules, read_strategy(game, strategy_names, code) or "optimal"
    if any(axis[0].rule == "das" for axis in variations(vary or ())):
        other = read_strategy(game.amend({"das": not rules.das}), strategy_names, code)
        if other not in (None, strategy):
            raise InputError("the chart splits some pairs only with DAS; sweep DAS and NDAS apart")
    own_shoe = None if shoe == Shoe.of(rules) else shoe
    if bool(vary) == bool(shoes):
        raise InputError("sweep either rules, as in --vary decks=1,2,6, or a file: --shoes FILE")
    if shoes and own_shoe:
        raise InputError("the file gives each shoe whole, so --shoes takes no --shoe or --seen")
    if output:
        require_output(output, ["csv"])
    logging.disable()  # Dask would log each failure at length, which we report in one line
    how: dict[str, Any] = {"strategy": strategy, "splits": splits}
    how |= {"jobs": jobs, "scheduler": scheduler}
    job = _of_shoes(rules, shoes, output, how) if shoes else _of_rules(rules, own_shoe, vary, how)
    try:
        tally = _write(job, output, json) if output else (print_json if json else print_csv)(job)
    except MachineError as error:
        kept = f"the rows so far are kept in {output}: run the same command again to resume"
        advice = kept if output else "with -o FILE, running a sweep again resumes it"
        raise MachineError(f"{error}; {advice}") from None
    if tally.bad:
        note(f"{plural(tally.bad, 'row')} could not be valued; see the error column")


def _write(job: Sweep, output: Path, json: bool) -> RowCount:
    held, new = write_sweep(job, output)
    after = f", after the {held.rows:,} it had" if held.rows else ""
    note(f"wrote {plural(new.rows, 'row')} to {output}{after}")
    whole = RowCount(held.rows + new.rows, held.bad + new.bad)
    if json:
        facts = {"job": job.mark, "output": str(output), "rows_before": held.rows}
        show(Report([], facts | {"rows_written": new.rows, "bad_rows": whole.bad}).json())
    return whole


def _of_shoes(rules: Rules, path: Path, output: Path | None, how: dict[str, Any]) -> Sweep:
    note_assumed(rules)
    mark = job_mark(rules, how["strategy"], how["splits"], source=path)
    if not (total := sum(1 for _ in read_shoes(path))):
        raise InputError(f"{path}: it has a header, but no shoes")
    own = ["line", *_RANK_NAMES, "rules"]
    value = partial(sweep_shoes, rules, **how)
    plain = Sweep(own, mark, total, partial(_shoe_rows, rules, path, False), value)
    if output and has_header(output, plain.header):
        return plain  # as release 0.1 began it, without the input's other columns
    others = _apart(
        (printable(name) for name, _ in next(read_shoes(path)).others), [*own, *LAST_COLUMNS]
    )
    columns = [own[0], *others, *own[1:]]
    return replace(plain, columns=columns, rows=partial(_shoe_rows, rules, path, True))


def _apart(names: Iterable[str], taken: list[str]) -> list[str]:
    """The input's headings, marked where one is empty or stands twice."""
    found: list[str] = []
    for name in names:
        while not name or name.lower() in map(str.lower, [*taken, *found]):
            name = f"input_{name}".removesuffix("_")
        found.append(name)
    return found


def _shoe_rows(rules: Rules, path: Path, with_others: bool) -> Rows:
    shorthand = str(rules)
    for line, others, counts in read_shoes(path):
        ids = [printable(cell) for _, cell in others if with_others]
        shown = [None] * len(RANKS) if isinstance(counts, InputError) else counts
        yield [line, *ids, *shown, shorthand], counts


def _of_rules(
    rules: Rules, shoe: Shoe | None, vary: list[str] | None, how: dict[str, Any]
) -> Sweep:
    axes = variations(vary or ())
    words = (word.text for axis in axes for word in axis)
    suited = telling_cards(rules, shoe.seen if shoe else ())
    note_assumed(rules, but=[axis[0].rule for axis in axes])
    return Sweep(
        columns=[*(axis[0].rule for axis in axes), *(_RANK_NAMES if shoe else ()), "rules"],
        mark=job_mark(rules, how["strategy"], how["splits"], shoe, *words, *suited),
        total=math.prod(map(len, axes)),
        rows=partial(_grid_rows, rules, shoe, axes),
        value=partial(sweep_rules, shoe=shoe, **how),
    )


def _grid_rows(rules: Rules, shoe: Shoe | None, axes: list[tuple[Word, ...]]) -> Rows:
    for words in product(*axes):
        cells = [*map(_value, words), *(shoe.counts if shoe else ())]
        try:
            game, _ = changed(rules, Shoe.of(rules, shoe), words)
        except ConflictError as conflict:
            yield [*cells, None], conflict
        else:
            yield [*cells, str(game)], game


def _value(word: Word) -> object:
    """Numbers as numbers, and the rest as shorthand. A spreadsheet would read 3:2 as a time."""
    if word.rule == "natural_pays":
        return float(word.value)
    return word.value if type(word.value) is int else word.text
