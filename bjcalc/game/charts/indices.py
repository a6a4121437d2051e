"""Index plays: departures from a chart that go by the count."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from bjcalc.game.cards import ACE, RANKS
from bjcalc.game.charts.chart import Cell, Chart
from bjcalc.game.charts.rows import Column, Row, column_of, example_of, is_pair_row, rows_of
from bjcalc.game.count_systems import System
from bjcalc.game.hand import Hand
from bjcalc.game.moves import ACTIONS, RAISES, moves
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe

INSURANCE = Row("insurance", 0)
"""Stands in for a row, though no chart has it."""


@dataclass(frozen=True)
class IndexPlay:
    """From some count on, the hands of a row take an action.

    Attributes:
        row: The chart's row.
        up: The chart's column.
        action: The action; or `insure`; or `play`, for not surrendering.
        count: The count from which it is taken.
        below: The play below that count. By default it is the chart's, or the action's usual
            opposite.
        any_length: Whether it also holds in the chart's rows for the same total with more cards.
    """

    row: Row
    up: Column
    action: str
    count: float
    below: str = ""
    any_length: bool = True

    @property
    def hand(self) -> str:
        """The row's name, or `insurance`."""
        return INSURANCE.kind if self.row == INSURANCE else str(self.row)


def decision(play: IndexPlay) -> tuple[Row, Column, str]:
    """What the index decides, whatever its count."""
    return play.row, play.up, play.action


def decides_surrender(play: IndexPlay) -> bool:
    """Surrender is weighed before the play."""
    return play.action in ("surrender", "play")


def _published(text: str) -> tuple[IndexPlay, ...]:
    plays = (play.split() for play in text.split(","))
    return tuple(
        IndexPlay(Row(kind, int(value)), int(up), action, int(count))
        for kind, value, up, action, count in plays
    )


PUBLISHED = {
    "none": (),
    "insurance": (IndexPlay(INSURANCE, ACE, "insure", 3),),
    "i18": _published(
        "insurance 0 1 insure 3, hard 16 10 stand 0, hard 15 10 stand 4, pair 10 5 split 5,"
        "pair 10 6 split 4, hard 10 10 double 4, hard 12 3 stand 2, hard 12 2 stand 3,"
        "hard 11 1 double 1, hard 9 2 double 1, hard 10 1 double 4, hard 9 7 double 3,"
        "hard 16 9 stand 5, hard 13 2 stand -1, hard 12 4 stand 0, hard 12 5 stand -2,"
        "hard 12 6 stand -1, hard 13 3 stand -2"
    ),
    "fab4": _published(
        "hard 14 10 surrender 3, hard 15 10 surrender 0, hard 15 9 surrender 2,"
        "hard 15 1 surrender 1"
    ),
}
"""Schlesinger's Illustrious 18 and Fab 4, in Hi-Lo true counts, as Wizard of Odds gives them."""


def published_counts_hold(rules: Rules, shoe: Shoe, system: System) -> bool:
    """They are for Hi-Lo in a classic game of four decks or more, with S17 and a peek."""
    classic = not rules.variant_rules and shoe == Shoe.of(rules)
    peeks_first = rules.peek == "PEEK" and not rules.early_surrender
    hi_lo = system.tags == System.of("hi-lo").tags
    return hi_lo and classic and peeks_first and rules.soft17 == "S17" and rules.decks >= 4


def applies(play: IndexPlay, rules: Rules, chart: Chart) -> bool:
    """Whether the game has that cell and that action."""
    if play.row == INSURANCE:
        return rules.dealer_shows == 1
    showings = (shown for shown in rules.dealer.showings if column_of(shown) == play.up)
    action = "surrender" if decides_surrender(play) else play.action
    offered = any(action in moves(rules, example_of(play.row), shown) for shown in showings)
    return (offered or action in ("stand", "rescue")) and (play.row, play.up) in chart.cells


def changed_cells(
    chart: Chart, plays: Iterable[IndexPlay], count: float
) -> dict[tuple[Row, Column], Cell]:
    """The cells that these plays govern, as they stand at this count."""
    by_cell = defaultdict(list)
    for play in sorted(plays, key=lambda play: play.count):
        by_cell[play.row[:2], play.up].append(play)
    cells = {
        (row, up): _cell_at(chart.cells[row, up], cell_plays, count)
        for (total, up), cell_plays in by_cell.items()
        for row in chart.rows
        if row[:2] == total and (row == cell_plays[0].row or cell_plays[0].any_length)
    }
    for pair in RANKS:  # a pair that is not split goes by its total's indices
        row, *_, total = rows_of(Hand.of([pair, pair]))
        for up in (up for name, up in by_cell if name == total[:2]):
            cell_plays = [play for play in by_cell.get((row[:2], up), ()) if play.action != "split"]
            if not cell_plays and "split" not in cells.get((row, up), chart.cells[row, up]):
                cells[row, up] = ()
    return cells


def chart_at(chart: Chart, plays: Iterable[IndexPlay], count: float) -> Chart:
    return Chart({**chart.cells, **changed_cells(chart, plays, count)})


class Departure(NamedTuple):
    """What a cell becomes from a count upwards, or below it."""

    cell: Cell
    bound: float
    upwards: bool


Departures = dict[tuple[Row, Column], tuple[Departure, ...]]


def departures(chart: Chart, plays: Iterable[IndexPlay]) -> Departures:
    """The plays as a chart prints them: in each cell that they change, by rising count."""
    plays = [play for play in plays if play.row != INSURANCE]
    counts = [-math.inf, *sorted({play.count for play in plays})]
    charts = [chart_at(chart, plays, count) for count in counts]
    by_cell = {}
    for position in changed_cells(chart, plays, 0):
        steps = zip(counts, (at_count.played(*position) for at_count in charts), strict=True)
        starts, cells = zip(*(next(run) for _, run in groupby(steps, lambda s: s[1])), strict=True)
        usual = chart.played(*position)
        home = cells.index(usual) if usual in cells else 0
        by_cell[position] = tuple(
            Departure(cell, starts[n], upwards=True)
            if n > home
            else Departure(cell, starts[n + 1], upwards=False)
            for n, cell in enumerate(cells)
            if cell != usual and len(cells) > 1
        )
    return by_cell


def _cell_at(cell: Cell, plays: Sequence[IndexPlay], count: float) -> Cell:
    """Splitting is decided first, then surrender, and then the play."""
    surrenders = "surrender" in cell
    rest: Cell = tuple(action for action in cell if action != "surrender")
    if on_surrender := [play for play in plays if decides_surrender(play)]:
        reached = [play.action == "surrender" for play in on_surrender if count >= play.count]
        surrenders = reached[-1] if reached else on_surrender[0].action != "surrender"
    if on_play := [play for play in plays if not decides_surrender(play)]:
        actions = [play.action for play in on_play if count >= play.count]
        if actions[-1:] == ["split"] and "split" not in cell:
            return ("split",)
        name = actions[-1] if actions else on_play[0].below
        rest = _playing(name, rest) if name else _opposite(on_play[0], rest)
    return ("surrender", *rest) if surrenders else rest


def _playing(name: str, usual: Cell) -> Cell:
    action = ACTIONS[ACTIONS.index(name)]
    if action not in RAISES:
        return (action,)
    return (action, "stand" if usual[-1:] == ("stand",) else "hit")


def _opposite(play: IndexPlay, usual: Cell) -> Cell:
    if usual[:1] != (play.action,):
        return usual
    if play.action in RAISES or (play.action == "split" and is_pair_row(play.row)):
        return usual[1:]
    return ("hit",) if play.action == "stand" else ("stand",)
