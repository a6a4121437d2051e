"""A strategy chart: hard, soft and pair rows by upcard."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from bjcalc.errors import InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import RANKS, UPCARDS, card_name
from bjcalc.game.dealer import Up
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action
from bjcalc.game.rules import Rules

Cell = tuple[Action, ...]
"""Actions in order of preference: the first legal one is played."""
Kind = Literal["hard", "soft", "pair"]

LETTERS: dict[Action, str] = {
    "stand": "S",
    "hit": "H",
    "double": "D",
    "split": "P",
    "surrender": "R",
}


class Row(NamedTuple):
    kind: Kind
    value: int
    """The total, or a pair's rank."""
    cards: int = 2
    """The row holds from this many cards on, until one for more cards takes over."""

    def __str__(self) -> str:
        value = card_name(self.value) if self.kind == "pair" else self.value
        return f"{self.kind} {value}" + f" ({self.cards}+ cards)" * (self.cards > 2)


ROWS = (
    *(Row("hard", total) for total in range(4, 21)),
    *(Row("soft", total) for total in range(12, 21)),
    *(Row("pair", rank) for rank in UPCARDS),
)
"""The rows that every chart has. There is none for 21, which stands by itself."""


@dataclass(frozen=True)
class Chart:
    """A strategy by totals. A pair whose cell names no legal action plays its total's row."""

    cells: Mapping[tuple[Row, Up], Cell]
    """By row and upcard."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", FrozenDict(self.cells))
        for row in {*ROWS, *self.rows}:
            for up in RANKS:
                cell = self.cells.get((row, up))
                if cell is None or (row.kind != "pair" and cell[-1:] not in (("hit",), ("stand",))):
                    raise InputError(f"{row} against {card_name(up)} must end in hit or stand")

    @staticmethod
    def of(cell: Callable[[Row, int], Cell], rows: Iterable[Row] = ROWS) -> "Chart":
        return Chart({(row, up): cell(row, up) for row in rows for up in RANKS})

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """`ROWS`, and then any rows for longer hands."""
        longer = {row for row, _ in self.cells} - set(ROWS)
        return (*ROWS, *sorted(longer, key=lambda row: (row.kind, row.cards, row.value)))

    def line(self, row: Row) -> tuple[Cell, ...]:
        """A row's cells from 2 to ace."""
        return tuple(self.cells[row, up] for up in UPCARDS)

    def covering(self, row: Row) -> Row:
        """The row of this chart that holds for hands like `row`."""
        while row.cards > 2 and (row, 1) not in self.cells:
            row = row._replace(cards=row.cards - 1)
        return row

    def rows_for(self, hand: Hand) -> tuple[Row, ...]:
        """The rows that a hand with a choice consults, in order."""
        total = self.covering(total_row(hand))
        return (Row("pair", hand.pair), total) if hand.pair else (total,)

    def action(self, hand: Hand, up: Up, legal: tuple[Action, ...]) -> Action:
        if len(legal) > 1:
            for row in self.rows_for(hand):
                cell = self.cells[row, up]
                if row.kind == "pair" and hand.split_from and "split" not in cell:
                    continue  # the chart itself never gets here; a departure from it may
                for action in cell:
                    if action in legal:
                        return action
        return legal[0]


def total_row(hand: Hand) -> Row:
    return Row("soft" if hand.soft else "hard", hand.total, hand.size)


def own_row(hand: Hand) -> Row:
    """The row that decides a hand, if each length has its own and a split pair plays its total."""
    return Row("pair", hand.pair) if hand.pair and not hand.split_from else total_row(hand)


def code(cell: Cell) -> str:
    """`Ds` for double, else stand. A pair that just plays its total is `-`."""
    return "".join(LETTERS[action] for action in cell).capitalize() or "-"


def mimic_chart(rules: Rules) -> Chart:
    """Draw as the dealer does, and never double, split or surrender."""

    def cell(row: Row, _up: int) -> Cell:
        if row.kind == "pair":
            return ()
        return ("hit",) if rules.dealer_draws(row.value, row.kind == "soft") else ("stand",)

    return Chart.of(cell)
