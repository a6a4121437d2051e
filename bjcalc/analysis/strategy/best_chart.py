"""Basic strategy."""

from itertools import compress, count

import numpy as np

from bjcalc.analysis.strategy.candidate_cells import (
    candidates,
    column_members,
    first_legal,
    suits_row,
)
from bjcalc.arguments import public
from bjcalc.engine.results.tally import Tally, tallied
from bjcalc.engine.solution import Solution, solve, under_strategy, without_switch
from bjcalc.game.charts.chart import Cell, Cells, Chart, action_in
from bjcalc.game.charts.rows import (
    COLUMNS,
    ROWS,
    Column,
    Family,
    Row,
    example_of,
    own_row,
    row_order,
    total_rows,
)
from bjcalc.game.hand import Hand, highest_choice
from bjcalc.game.moves import ACTIONS, RAISES, Action
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike

_RARELY = 1e-8
"""The weight of hands that the chart never reaches: enough to settle what nothing else does."""
_NO_GAIN = 1e-14
_BOLD_PASSES = 8
"""After this many passes only one cell a column changes at a time, which cannot go in circles."""


@public
def best_chart(rules: Rules = DEFAULT_RULES, *, shoe: ShoeLike = None) -> Chart:
    """Basic strategy: the chart that no change of one cell improves. In Switch, for one hand."""
    shoe = Shoe.of(rules, shoe)
    return improved_chart(solve(rules.amend(switch=False), shoe=shoe))


def improved_chart(best: Solution, *, never_bust: bool = False) -> Chart:
    """Start from best play's frequencies; choose each cell; play that chart; and so on."""
    best = without_switch(best)
    counted = tallied(best)
    search = _ChartSearch(best.rules, counted, never_bust=never_bust)
    search.improve(counted, boldly=True)
    for passes in count():
        chart = search.chart()
        if not search.improve(tallied(under_strategy(best, chart)), boldly=passes < _BOLD_PASSES):
            break
    return chart


def chart_from(rules: Rules, counted: Tally) -> Chart:
    """The best action in each cell, by these EVs alone."""
    search = _ChartSearch(rules, counted, never_bust=False)
    search.improve(counted, boldly=True)
    return search.chart()


def usual_rows(rules: Rules) -> set[Row]:
    """The rows that a chart of this game has, whatever they say."""
    highest = highest_choice(rules.play_21)
    free = (
        total_rows(free=True, highest=highest) if rules.free_split and rules.max_hands > 1 else ()
    )
    return {*ROWS, *total_rows(highest=highest), *free}


def _deciding_row(rules: Rules, hand: Hand) -> Row:
    """The row that decides a hand. It goes by the number of cards only where that can pay."""
    row = own_row(hand, rules.paytable)
    counts = any(
        pay.cards and not (hand.doubles and pay.doubled is False) for pay in rules.paytable.rows
    )
    shortest = 3 if hand.doubles else 2
    return row if counts and row.cards > shortest else row._replace(cards=2)


class _ChartSearch:
    """The cell chosen so far for each [row, column], as a place in `cells`."""

    def __init__(self, rules: Rules, tally: Tally, *, never_bust: bool) -> None:
        self.cells, self.hands, self.usual = candidates(rules), tally.hands, usual_rows(rules)
        deciding = [_deciding_row(rules, hand) for hand in tally.hands]
        self.rows = sorted(
            {*self.usual, *deciding, *(row._replace(cards=2) for row in deciding)}, key=row_order
        )
        self.member = np.array(
            [[row == hands_row for hands_row in deciding] for row in self.rows], float
        )
        """[row, hand]"""
        self.columns, self.in_column = COLUMNS[rules.dealer_shows], column_members(rules)
        self.legal = tally.legal[..., self.in_column.argmax(0)]
        """[action, hand, column]"""
        # A cell's later actions are also judged as if its earlier ones were not on offer.
        legal = self.legal.copy()
        self.plays = [first_legal(self.cells, legal)]
        for actions in (["surrender"], RAISES):
            legal[list(map(ACTIONS.index, actions))] = False
            self.plays.append(first_legal(self.cells, legal))
        self.barred = ~np.array(
            [
                [suits_row(rules, c, row, never_bust=never_bust) for row in self.rows]
                for c in self.cells
            ]
        )
        # Start by hitting low totals. The first two cells are stand and hit.
        hits = [hand.total < (18 if hand.soft else 12) for hand in map(example_of, self.rows)]
        hitters = self.member @ self.legal[ACTIONS.index("hit")]  # [row, column]
        may_hit = (hitters > 0) | (self.member.sum(1, keepdims=True) == 0)
        self.chosen = (np.array(hits)[:, None] & (may_hit | (not rules.forbid))).astype(int)

    def improve(self, counted: Tally, *, boldly: bool) -> bool:
        """Change the cells that gain by it, and say whether any did."""
        reached, possible = counted.reached, counted.possible
        # A round's EV is linear in each cell, so all cells can be judged at once.
        worth = np.take_along_axis(reached.actions @ self.in_column, self.plays[0], 0)
        rarely = _RARELY * possible.actions @ self.in_column
        for plays in self.plays:
            worth += np.take_along_axis(rarely, plays, 0)
        worth = self.member @ worth  # [cell, row, column]
        worth[self.barred] = -np.inf
        weight = self.member @ (reached.dealt + _RARELY * possible.dealt) @ self.in_column
        slack = _NO_GAIN * abs(weight)
        gain = worth.max(0) - np.take_along_axis(worth, self.chosen[None], 0)[0]
        changes = gain > 2 * slack
        if not boldly:
            changes &= gain == np.where(changes, gain, 0).max(0)
        self.chosen[changes] = (worth >= worth.max(0) - slack).argmax(0)[changes]
        return bool(changes.any())

    def chart(self) -> Chart:
        """Beyond the usual rows, one stays only if it plays otherwise than those before it."""
        kept: dict[tuple[Row, Column], Cell] = {}
        for row, chosen, member in zip(self.rows, self.chosen, self.member, strict=True):
            hands = [] if row in self.usual else np.flatnonzero(member).tolist()
            alike = [
                (row, column)
                for index, column in enumerate(self.columns)
                if all(self._plays_alike(kept, chosen[index], hand, index) for hand in hands)
            ]
            if row in self.usual or len(alike) < len(self.columns):
                kept |= {**self._line(row._replace(cards=2)), **self._line(row)}
                kept |= dict.fromkeys(alike if Family.of(row.kind).special else (), ())
        return Chart(kept)

    def _line(self, row: Row) -> Cells:
        chosen = self.chosen[self.rows.index(row)]
        return {(row, up): self.cells[cell] for up, cell in zip(self.columns, chosen, strict=True)}

    def _plays_alike(self, kept: Cells, cell: int, hand: int, column: int) -> bool:
        legal: tuple[Action, ...] = tuple(compress(ACTIONS, self.legal[:, hand, column]))
        played = action_in(kept, self.hands[hand], self.columns[column], legal)
        return bool(played == ACTIONS[self.plays[0][cell, hand, column]])
