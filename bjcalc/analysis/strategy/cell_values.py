"""What each action is worth in each cell of a chart."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from bjcalc.analysis.strategy.candidate_cells import column_members
from bjcalc.engine.results.tally import Sums, Tally
from bjcalc.frozen import FrozenDict
from bjcalc.game.charts.chart import Chart, action_in, rows_consulted
from bjcalc.game.charts.rows import Column, Family, Row, is_pair_row
from bjcalc.game.hand import Hand
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.game.rules.rules import Rules

_NEVER = 1e-15
_SPLIT = ACTIONS.index("split")


@dataclass(frozen=True, kw_only=True)
class CellValues:
    """The EVs of some hands in one cell of a chart, each hand weighted by how often it arises.

    Attributes:
        first_two_cards: True for the hands as dealt, and false for those after a hit or a split.
        played: The action that the chart takes.
        ev: Each action's EV in initial bets, playing on by the chart. It is after any peek, unless
            early surrender is on offer.
        hands: Which hands they are, in words.
    """

    first_two_cards: bool
    played: Action
    ev: Mapping[Action, float]
    hands: str


def cell_values(
    rules: Rules, chart: Chart, counted: Tally
) -> Mapping[tuple[Row, Column], tuple[CellValues, ...]]:
    """`counted` plays on by the chart, and tells hands apart up to its longest row."""
    in_column = column_members(rules)
    reached, possible = (Sums(*(part @ in_column for part in sums)) for sums in counted[2:])
    legal = counted.legal[..., in_column.argmax(0)]
    counted = Tally(counted.hands, legal, reached, possible)
    values: dict[tuple[Row, Column], list[CellValues]] = defaultdict(list)
    for column, name in enumerate(chart.columns):
        for row, members in _hands_of_rows(chart, counted.hands, name).items():
            if groups := tuple(_values(rules, chart, counted, row, members, column)):
                values[row, name] += groups
    return FrozenDict({cell: tuple(groups) for cell, groups in values.items()})


def _hands_of_rows(chart: Chart, hands: list[Hand], column: Column) -> dict[Row, list[int]]:
    """The hands that each row decides. A total that only a pair makes shows that pair's values."""
    decided, borrowed = defaultdict(list), defaultdict(list)
    for index, hand in enumerate(hands):
        rows = [
            row for row in rows_consulted(chart, hand) if not (hand.split_from and is_pair_row(row))
        ]
        for row in rows:
            decided[row].append(index)
            if chart.cells[row, column]:
                break
        if rows and is_pair_row(rows[0]) and not hand.suit:
            borrowed[rows[-1]].append(index)
    return borrowed | decided


def _values(
    rules: Rules, chart: Chart, counted: Tally, row: Row, members: list[int], column: int
) -> Iterator[CellValues]:
    groups = defaultdict(list)
    for index in members:
        legal = np.flatnonzero(counted.legal[:, index, column]).tolist()
        legal = [action for action in legal if action != _SPLIT or is_pair_row(row)]
        groups[not counted.hands[index].as_dealt, tuple(legal)].append(index)
    for (later, actions), group in sorted(groups.items()):
        met = counted.reached.dealt[group, column].sum() > _NEVER
        sums = counted.reached if met else counted.possible
        masses, peeked, weight, after_peek = (part[..., group, column].sum(-1) for part in sums)
        ev = {ACTIONS[action]: masses[action] for action in actions}
        if not (rules.early_surrender and "surrender" in ev):
            ev, weight = {action: mass - peeked for action, mass in ev.items()}, after_peek
        if weight > 0:
            hands = [counted.hands[index] for index in group]
            hand = hands[0] if is_pair_row(row) else hands[0]._replace(pair=0, ranks=())
            name = chart.columns[column]
            named = [action for action in chart.cells[row, name] if action in ev]
            yield CellValues(
                first_two_cards=not later,
                played=named[0] if named else action_in(chart.cells, hand, name, tuple(ev)),
                ev=FrozenDict({action: float(mass / weight) for action, mass in ev.items()}),
                hands=_in_words(hands, Family.of(row.kind)),
            )


def _in_words(hands: list[Hand], family: Family) -> str:
    if hands[0].as_dealt:
        return "as dealt"
    if family.doubled:
        return "after a double" if any(h.doubles == 1 for h in hands) else "after a redouble"
    ways = {"hit" if hand.size > 2 else "split" for hand in hands}
    return f"after a {' or '.join(sorted(ways))}"
