"""A strategy chart: what each row of hands plays against what the dealer shows."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

from bjcalc.arguments import public
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import SUITS, UPCARDS
from bjcalc.game.charts.policy import Policy, policy_cell
from bjcalc.game.charts.rows import (
    COLUMNS,
    ROWS,
    SUITED,
    Column,
    Family,
    Row,
    cell_name,
    column_of,
    example_of,
    is_pair_row,
    rows_of,
    told_apart,
    total_rows,
)
from bjcalc.game.dealer import Up, as_shown
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import Action
from bjcalc.game.rules.rules import Rules

Cell = tuple[Action, ...]
"""Actions in order of preference: the first legal one is played."""
Cells = Mapping[tuple[Row, Column], Cell]

LETTERS: dict[Action, str] = {
    "stand": "S",
    "hit": "H",
    "double": "D",
    "triple": "T",
    "quadruple": "Q",
    "rescue": "R",
    "split": "P",
    "surrender": "R",
}
"""Only a doubled hand is rescued, and it never surrenders, so the two share a letter."""


@dataclass(frozen=True)
class Chart:
    """A strategy chart.

    Where a cell names no legal action, a more general row decides: a pair plays its total, and a
    free bet the usual rows. A hand with no row stands, if it may.

    Attributes:
        cells: By row and upcard, the actions in order of preference.
    """

    cells: Cells

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", FrozenDict(self.cells))
        for row in self.rows:
            family = Family.of(row.kind)
            lasts = ("hit", "stand", "rescue") if family.doubled else ("hit", "stand")
            if (shortest := row._replace(cards=2)) not in self.rows:
                raise InputError(f"there is a row for {row}, but none for {shortest}")
            for column in self.columns:
                cell = self.cells.get((row, column))
                if cell is None or not (
                    family.special or is_pair_row(row) or set(cell[-1:]) & {*lasts}
                ):
                    raise InputError(f"{cell_name(row, column)} must end in hit or stand")

    @staticmethod
    @public
    def of(
        cell: Callable[[Row, Column], Cell],
        rows: Iterable[Row] = ROWS,
        columns: Iterable[Column] = UPCARDS,
    ) -> "Chart":
        """Build a chart from a function of the row and the column."""
        return Chart({(row, up): cell(row, up) for row, up in product(rows, columns)})

    @staticmethod
    @public
    def from_policy(policy: Policy) -> "Chart":
        """From a mapping or function of Gymnasium's (sum, upcard, usable ace), with the ace as 1.

        It gives 0 to stand, 1 to hit, or an action's name. A mapping may leave out hard totals
        below 12, which hit, and 21, which stands.
        """
        rows = (*total_rows(highest=BLACKJACK), *filter(is_pair_row, ROWS))
        return Chart.of(partial(policy_cell, policy), rows)

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """The chart's rows: those that every chart has, and then any others."""
        others = {row for row, _ in self.cells} - set(ROWS)
        return (*ROWS, *sorted(others, key=lambda row: (row.kind, row.cards, row.value)))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The chart's columns, in the order printed."""
        named = {column for _, column in self.cells}
        return next((columns for columns in COLUMNS if columns[0] in named), UPCARDS)

    def line(self, row: Row) -> tuple[Cell, ...]:
        """A row's cells, in the order of `columns`."""
        return tuple(self.cells[row, column] for column in self.columns)

    def played(self, row: Row, column: Column) -> Cell:
        """A cell or, for a pair that is played as its total, that total's cell."""
        return self.cells[row, column] or self.cells[rows_of(example_of(row))[-1], column]

    @public
    def action(self, hand: Hand, up: Up, legal: tuple[Action, ...]) -> Action:
        """The action that the chart takes with a hand, among the `legal` ones."""
        if len(legal) == 1:
            return legal[0]
        return action_in(self.cells, hand, column_of(as_shown(up)), legal)


def covering_row(chart: Chart, row: Row) -> Row:
    """The row of this chart that holds for hands like `row`."""
    return covering(chart.cells, row, chart.columns[0])


def rows_consulted(chart: Chart, hand: Hand) -> tuple[Row, ...]:
    """The rows that a hand with a choice consults, in order."""
    rows = (covering_row(chart, row) for row in rows_of(hand))
    return tuple(row for row in rows if (row, chart.columns[0]) in chart.cells)


def require_playable(chart: Chart, rules: Rules) -> None:
    """Refuse a game that lacks what this chart looks at."""
    if (shows := COLUMNS.index(chart.columns)) != rules.dealer_shows:
        raise ImpossibleError(
            f"the chart is for dealer_shows={shows}, and the game has {rules.dealer_shows}"
        )
    for row in chart.rows[len(ROWS) :]:
        if not told_apart(row, rules.paytable):
            raise ImpossibleError(
                f"the chart has a row for {row}, and no payout of this game looks at that; "
                "give the chart's own game with --rules"
            )


def covering(cells: Cells, row: Row, column: Column) -> Row:
    while row.cards > 2 and (row, column) not in cells:
        row = Row(row.kind, row.value, row.cards - 1)
    return row


def action_in(cells: Cells, hand: Hand, column: Column, legal: tuple[Action, ...]) -> Action:
    """The first legal action in the rows that speak for a hand."""
    if hand.split_from and "split" in legal and _ever_splits(cells, hand.pair, column):
        return "split"
    for row in rows_of(hand):
        cell = cells.get((covering(cells, row, column), column), ())
        if hand.split_from and is_pair_row(row):  # only a fallback, as in `Ph`, is for this hand
            cell = cell[cell.index("split") + 1 :] if "split" in cell else ()
        for action in cell:
            if action in legal:
                return action
    return legal[0]


def _ever_splits(cells: Cells, pair: int, column: Column) -> bool:
    rows = (Row(Family("pair", suit=suit).kind, pair) for suit in ("", SUITED, *SUITS))
    return any("split" in cells.get((row, column), ()) for row in rows)


def code(cell: Cell) -> str:
    """`Ds` for double, else stand. A cell that leaves the play to another row is `-`."""
    return "".join(LETTERS[action] for action in cell).capitalize() or "-"


def mimic_chart(rules: Rules) -> Chart:
    """Draw to the dealer's totals, and never double, split or surrender."""

    def cell(row: Row, _column: Column) -> Cell:
        if row.kind == "pair":
            return ()
        return ("hit",) if rules.dealer.draws(row.value, row.kind == "soft") else ("stand",)

    return Chart.of(cell, columns=COLUMNS[rules.dealer_shows])
