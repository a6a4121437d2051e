"""The best chart by totals."""

from itertools import count

import numpy as np

from bjcalc.engine.questions import Tally, tallied
from bjcalc.engine.solve import Solution, replay, solve
from bjcalc.game.cards import RANKS
from bjcalc.game.chart import ROWS, Cell, Chart, Row, own_row
from bjcalc.game.moves import ACTIONS
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import ShoeLike
from bjcalc.numeric import Array

DOUBLE, SPLIT, SURRENDER = map(ACTIONS.index, ("double", "split", "surrender"))

_PLAIN: list[Cell] = [("stand",), ("hit",), ("double", "hit"), ("double", "stand"), ("split",)]
_CELLS: list[Cell] = [*_PLAIN, *(("surrender", *cell) for cell in _PLAIN)]
"""Every cell worth trying, simplest first."""

_RARELY = 1e-8
"""The weight of hands that the chart never reaches: enough to settle what nothing else does."""
_NO_GAIN = 1e-14
_BOLD_PASSES = 8
"""After this many passes only one cell an upcard changes at a time, which cannot go in circles."""


def best_chart(rules: Rules = DEFAULT_RULES, *, shoe: ShoeLike = None) -> Chart:
    """The chart by totals that no change of a single cell improves."""
    return improved_chart(solve(rules, shoe=shoe))


def improved_chart(best: Solution, *, never_bust: bool = False) -> Chart:
    """Start from best play's frequencies; choose each cell; play that chart; and so on."""
    counted = tallied(best)
    search = _Search(counted, by_length=bool(best.rules.charlie), never_bust=never_bust)
    search.improve(counted, boldly=True)
    for passes in count():
        chart = search.chart()
        if not search.improve(tallied(replay(best, chart)), boldly=passes < _BOLD_PASSES):
            break
    return chart


class _Search:
    """The cell chosen so far for each [row, upcard], as an index into `_CELLS`."""

    def __init__(self, counted: Tally, *, by_length: bool, never_bust: bool) -> None:
        decides = counted.legal[:SPLIT].sum(0).max(1) > 1
        rows = [own_row(hand) for hand in counted.hands]
        rows = rows if by_length else [row._replace(cards=2) for row in rows]
        self.rows = sorted({*ROWS, *(row for row, d in zip(rows, decides, strict=True) if d)})
        self.member = np.array([[row == own for own in rows] for row in self.rows]) * decides * 1.0
        """[row, hand]"""
        # A cell's later actions are also judged as if its earlier ones were not on offer.
        legal = counted.legal.copy()
        self.plays = [_first_legal(legal)]
        for action in (SURRENDER, DOUBLE):
            legal[action] = False
            self.plays.append(_first_legal(legal))
        splits = (self.member @ legal[SPLIT]).any(1)
        self.barred = np.array(
            [
                [
                    _barred(cell, row, splittable, never_bust)
                    for row, splittable in zip(self.rows, splits, strict=True)
                ]
                for cell in _CELLS
            ]
        )
        hits = [row.value < 18 if row.kind == "soft" else _hard(row) < 12 for row in self.rows]
        self.chosen = np.array(hits, int)[:, None].repeat(len(RANKS), axis=1)

    def improve(self, counted: Tally, *, boldly: bool) -> bool:
        """Change the cells that gain by it, and say whether any did."""
        worth = np.take_along_axis(counted.reached.actions, self.plays[0], 0)
        for plays in self.plays:
            worth += _RARELY * np.take_along_axis(counted.possible.actions, plays, 0)
        worth = self.member @ worth  # [cell, row, upcard]
        worth[self.barred] = -np.inf
        slack = _NO_GAIN * (
            self.member @ (counted.reached.dealt + _RARELY * counted.possible.dealt)
        )
        gain = worth.max(0) - np.take_along_axis(worth, self.chosen[None], 0)[0]
        changes = gain > 2 * abs(slack)
        if not boldly:
            changes &= gain == np.where(changes, gain, 0).max(0)
        self.chosen[changes] = (worth >= worth.max(0) - abs(slack)).argmax(0)[changes]
        return bool(changes.any())

    def chart(self) -> Chart:
        """Rows for longer hands stay only where they play otherwise than the shorter ones."""
        lines: dict[Row, list[Cell]] = {}
        shorter: list[Cell] = []
        for index, row in enumerate(self.rows):
            line = [_CELLS[cell] for cell in self.chosen[index]]
            plays = self.plays[0][:, self.member[index] > 0]
            if row.cards > 2 and all(
                (
                    plays[_CELLS.index(cell), :, column]
                    == plays[_CELLS.index(line[column]), :, column]
                ).all()
                for column, cell in enumerate(shorter)
            ):
                continue
            lines[row] = shorter = line
        return Chart.of(lambda row, up: lines[row][up - 1], lines)


def _first_legal(legal: Array) -> Array:
    """[cell, hand, upcard]: the action that each of `_CELLS` plays."""
    plays = np.zeros((len(_CELLS), *legal.shape[1:]), int)
    for played, cell in zip(plays, _CELLS, strict=True):
        for action in map(ACTIONS.index, reversed(cell)):
            played[legal[action]] = action
    return plays


def _hard(row: Row) -> int:
    """The total of a row's hands, if it is a hard one; soft hands count as unable to bust."""
    return {"hard": row.value, "pair": 2 * row.value, "soft": 0}[row.kind]


def _barred(cell: Cell, row: Row, splittable: bool, never_bust: bool) -> bool:
    if "split" in cell:
        return row.kind != "pair" or not splittable
    return never_bust and _hard(row) > 11 and ("hit" in cell or "double" in cell)
