"""Judging a chart: its edge, the cost of each mistake, and the rules that it was made for."""

from dataclasses import dataclass

import numpy as np

from bjcalc.analysis.audit.changes import Closest, descend
from bjcalc.analysis.strategy.search import best_chart, improved_chart
from bjcalc.engine.solve import Solution, replay, solve
from bjcalc.errors import InputError
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.chart import ROWS, Cell, Chart, Row
from bjcalc.game.hand import Hand
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import Array

_ROUNDING = 1e-14
_SUSPECTS = "H17 S17 DAS NDAS NS LS ES ES10 PEEK ENHC DOA D9 D10 1D 2D 6D"
_RARE_ROWS = (Row("hard", 4), Row("hard", 20), Row("soft", 12))
"""Only pairs have these totals, so charts leave them out or fill them in carelessly."""


@dataclass(frozen=True, kw_only=True)
class Mistake:
    row: Row
    up: int
    chart: Cell
    best: Cell
    cost: float
    """The EV a round that is lost by putting this one cell into the best chart."""


@dataclass(frozen=True, kw_only=True)
class ChartCheck:
    rules: Rules
    shoe: Shoe
    ev: float
    best_ev: float
    """The best chart's."""
    tolerance: float
    mistakes: tuple[Mistake, ...]
    """Dearest first. A cell that differs in no hand that arises is no mistake."""
    fits_better: Closest | None
    """Rules whose best chart differs from this one in fewer cells, which are its `distance`."""

    @property
    def loss(self) -> float:
        return self.best_ev - self.ev

    @property
    def agrees(self) -> bool:
        return self.loss <= self.tolerance + _ROUNDING


def check_chart(
    chart: Chart, rules: Rules = DEFAULT_RULES, *, shoe: ShoeLike = None, tolerance: float = 1e-4
) -> ChartCheck:
    """A chart passes if it loses at most `tolerance` a round to the best chart."""
    if not 0 <= tolerance < 100:
        raise InputError(f"the tolerance is a share of the bet, such as 1e-4, not {tolerance:g}")
    shoe = Shoe.of(rules, shoe)
    solved = solve(rules, shoe=shoe)
    best = improved_chart(solved)
    mistakes = _mistakes(solved, chart, best)

    def differences(other: Rules, dealt: Shoe, _splits: str) -> int:
        # Resplits are slow to value, and change next to no cell.
        return _differences(
            chart, best_chart(other.amend(max_hands=min(other.max_hands, 2)), shoe=dealt)
        )

    closest = descend(rules, shoe, _SUSPECTS, differences) if mistakes else None
    return ChartCheck(
        rules=rules,
        shoe=shoe,
        ev=replay(solved, chart).ev,
        best_ev=replay(solved, best).ev,
        tolerance=tolerance,
        mistakes=mistakes,
        fits_better=closest if closest and closest.changes else None,
    )


def _mistakes(solved: Solution, chart: Chart, best: Chart) -> tuple[Mistake, ...]:
    """Upcards do not affect each other, so one pass prices a whole row."""

    def shares(played: Chart) -> Array:
        values, shoe = replay(solved, played).by_upcard, solved.shoe
        return np.array([values.get(card_name(up), 0) * shoe.count(up) / shoe.size for up in RANKS])

    by_upcard, mistakes = shares(best), []
    for row in dict.fromkeys(best.rows + chart.rows):
        theirs, ours = ({up: c.cells[c.covering(row), up] for up in RANKS} for c in (chart, best))
        if theirs != ours:
            mixed = Chart({**best.cells, **{(row, up): theirs[up] for up in RANKS}})
            costs = (by_upcard - shares(mixed)).tolist()
            mistakes += [
                Mistake(row=row, up=up, chart=theirs[up], best=ours[up], cost=cost)
                for up, cost in zip(RANKS, costs, strict=True)
                if cost > _ROUNDING
            ]
    return tuple(sorted(mistakes, key=lambda mistake: -mistake.cost))


def _differences(chart: Chart, other: Chart) -> int:
    """The cells whose first choice differs, whether or not the rules allow it."""

    def first(chart: Chart, row: Row, up: int) -> str:
        total = chart.rows_for(Hand.of([row.value] * 2))[-1] if row.kind == "pair" else row
        return (chart.cells[row, up] or chart.cells[total, up])[0]

    rows = (row for row in ROWS if row not in _RARE_ROWS)
    return sum(first(chart, row, up) != first(other, row, up) for row in rows for up in RANKS)
