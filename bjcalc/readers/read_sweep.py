"""A sweep as a table: a row for each game of a grid, or for each shoe of a file."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, product, tee
from os import fspath
from typing import Any

from bjcalc.analysis.strategy.strategies import Strategy
from bjcalc.analysis.sweeps import Swept, sweep_rules, sweep_shoes
from bjcalc.analysis.variations import variations, varied
from bjcalc.arguments import public
from bjcalc.errors import ConflictError, InputError
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.rules.registry import RULES
from bjcalc.game.rules.rule import Word
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, Splits, parse_splits
from bjcalc.game.seen import telling_cards
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.progress import track
from bjcalc.readers.files import FileName
from bjcalc.readers.read_shoes import ShoeRow, read_shoes
from bjcalc.readers.sweep_files import job_mark
from bjcalc.readers.tables.headings import ColumnNames
from bjcalc.written import printable

Cells = Sequence[object]
Rows = Iterator[tuple[Cells, Any]]
"""Each row's first cells, and the game or shoe that it values."""
LAST_COLUMNS = ("ev", "error", "job")
_RANK_NAMES = list(map(card_name, RANKS))


@dataclass(frozen=True, kw_only=True)
class Sweep:
    """A sweep that is ready to run. Nothing is valued until its results are asked for.

    Attributes:
        columns: The headings of the cells that say what a row is for.
        mark: A digest of all that decides the results: the `job` column.
        total: The number of rows.
    """

    columns: Sequence[str]
    mark: str
    total: int
    rows: Callable[[], Rows] = field(repr=False)
    value: Callable[[Iterable[Any]], Generator[Swept, None, None]] = field(repr=False)
    as_stored: "Sweep | None" = field(default=None, repr=False)
    """The same sweep with the cells that an earlier release wrote, to resume such a file."""

    def results(self, skip: int = 0) -> Generator[tuple[Cells, Swept], None, None]:
        """Each row's first cells and its EV, in order. Closing this ends the workers."""
        to_label, to_value = tee(islice(self.rows(), skip, None))
        with closing(self.value(item for _, item in to_value)) as values:
            tracked = track(values, "Sweeping", self.total - skip)
            for swept, (cells, _) in zip(tracked, to_label, strict=True):
                yield cells, swept


@public
def sweep(
    rules: Rules = DEFAULT_RULES,
    *,
    vary: str | Sequence[str] = (),
    shoes: FileName | None = None,
    columns: ColumnNames | None = None,
    sheet: str | None = None,
    strategy: Strategy = "optimal",
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Sweep:
    """The EV of many games or many shoes.

    The command's table: over rules, as in `vary=["decks=1,2", "soft17"]`, or a file of shoes.
    """
    axes = variations(rules, [vary] if isinstance(vary, str) else vary)
    shoe, splits = Shoe.of(rules, shoe), parse_splits(splits)
    fixed_shoe = None if shoe == Shoe.of(rules) else shoe
    if bool(axes) == bool(shoes):
        raise InputError("sweep either rules, as in --vary decks=1,2,6, or a file: --shoes FILE")
    if shoes and fixed_shoe:
        raise InputError("the file gives each shoe whole, so --shoes takes no --shoe or --seen")
    settings: dict[str, Any] = {"strategy": strategy, "splits": splits}
    settings |= {"jobs": jobs, "scheduler": scheduler}
    if shoes:
        return _of_shoes(rules, shoes, columns, sheet, settings)
    return _of_rules(rules, fixed_shoe, axes, settings)


def _of_shoes(
    rules: Rules,
    path: FileName,
    columns: ColumnNames | None,
    sheet: str | None,
    settings: dict[str, Any],
) -> Sweep:
    choices = [*sorted((columns or {}).items()), *([sheet] if sheet else [])]
    mark = job_mark(rules, settings["strategy"], settings["splits"], *choices, source=path)
    shoes = partial(read_shoes, path, columns, sheet)
    total = sum(1 for _ in shoes())
    if not total:
        raise InputError(f"{fspath(path)}: it has a header, but no shoes")
    plain = Sweep(
        columns=["line", *_RANK_NAMES, "rules"],
        mark=mark,
        total=total,
        rows=partial(_shoe_rows, rules, shoes, with_input_columns=False),
        value=partial(sweep_shoes, rules, **settings),
    )
    headings = [printable(heading) for heading, _ in next(shoes()).others]
    input_columns = _made_unique(headings, taken=[*plain.columns, *LAST_COLUMNS])
    return replace(
        plain,
        columns=["line", *input_columns, *_RANK_NAMES, "rules"],
        rows=partial(_shoe_rows, rules, shoes, with_input_columns=True),
        as_stored=plain,
    )


def _made_unique(headings: Iterable[str], taken: list[str]) -> list[str]:
    """The headings, with `input` before each that is empty or already in use."""
    unique: list[str] = []
    for heading in headings:
        while not heading or heading.lower() in map(str.lower, [*taken, *unique]):
            heading = f"input_{heading}".removesuffix("_")
        unique.append(heading)
    return unique


def _shoe_rows(
    rules: Rules, shoes: Callable[[], Iterator[ShoeRow]], *, with_input_columns: bool
) -> Rows:
    shorthand = str(rules)
    for line, others, counts in shoes():
        input_cells = [printable(cell) for _, cell in others] if with_input_columns else []
        count_cells = [None] * len(RANKS) if isinstance(counts, InputError) else counts
        yield [line, *input_cells, *count_cells, shorthand], counts


def _of_rules(
    rules: Rules, shoe: Shoe | None, axes: list[tuple[Word, ...]], settings: dict[str, Any]
) -> Sweep:
    words = (
        word.text if word.rule in RULES else f"{word.rule}={word.text}"
        for axis in axes
        for word in axis
    )
    seen = telling_cards(rules, shoe.seen if shoe else ())
    grid = Sweep(
        columns=[*(axis[0].rule for axis in axes), *(_RANK_NAMES if shoe else ()), "rules"],
        mark=job_mark(rules, settings["strategy"], settings["splits"], shoe, *words, *seen),
        total=math.prod(map(len, axes)),
        rows=partial(_grid_rows, rules, shoe, axes, _as_cell),
        value=partial(sweep_rules, shoe=shoe, **settings),
    )
    stored = replace(grid, rows=partial(_grid_rows, rules, shoe, axes, _as_stored_cell))
    return replace(grid, as_stored=stored)


def _grid_rows(
    rules: Rules, shoe: Shoe | None, axes: list[tuple[Word, ...]], as_cell: Callable[[Word], object]
) -> Rows:
    for words in product(*axes):
        cells = [*map(as_cell, words), *(shoe.counts if shoe else ())]
        try:
            game = varied(rules, Shoe.of(rules, shoe), words)
        except ConflictError as conflict:
            yield [*cells, None], conflict
        else:
            yield [*cells, str(game)], game


def _as_cell(word: Word) -> object:
    """Counts as numbers, and the rest as shorthand."""
    return word.value if type(word.value) is int and word.rule in RULES else word.text


def _as_stored_cell(word: Word) -> object:
    return float(word.value) if word.rule == "natural_pays" else _as_cell(word)
