"""Judging a chart: its edge, the cost of each mistake, and the rules that it was made for."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from bjcalc.analysis.audit.neighbours import Closest, descend
from bjcalc.analysis.strategy.best_chart import best_chart, improved_chart
from bjcalc.analysis.strategy.candidate_cells import column_members
from bjcalc.arguments import public
from bjcalc.engine.results.tally import Tally, tallied
from bjcalc.engine.solution import Solution, solve, under_strategy, without_switch
from bjcalc.errors import AmbiguousError, InputError
from bjcalc.game.charts.chart import Cell, Chart, covering_row, require_playable, rows_consulted
from bjcalc.game.charts.rows import (
    ROWS,
    Column,
    Family,
    Row,
    column_of,
    example_of,
    is_pair_row,
    rows_of,
)
from bjcalc.game.dealer import shown_name
from bjcalc.game.hand import Hand, orders
from bjcalc.game.moves import moves
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike, chance_of_cards
from bjcalc.numeric import Array
from bjcalc.readers.charts.read_chart import ChartReading

_ROUNDING = 1e-14
_ROUND_TOLERANCE = 1e-4
_CELL_TOLERANCE = 0.005
"""In bets, per hand that uses the cell. The textbook chart's close calls all lose less."""
_SUSPECTS = "H17 S17 DAS NDAS NS LS ES ES10 PEEK ENHC DOA D9 D10 1D 2D 6D"
_RARE_ROWS = (Row("hard", 4), Row("hard", 20), Row("soft", 12))
"""Only pairs have these totals, so charts leave them out or fill them in carelessly."""


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """A cell in which a chart differs from basic strategy.

    Attributes:
        row: The chart's row.
        up: The chart's column.
        chart: The chart's actions, in order of preference.
        best: Basic strategy's actions.
        cost: What this one cell loses a round, in initial bets. In Switch, that is for one hand
            alone.
        cost_per_hand: What it loses on a hand that uses it, in initial bets.
        fallback_only: Whether two cards as dealt are played right, and only longer or split hands
            are not.
    """

    row: Row
    up: Column
    chart: Cell
    best: Cell
    cost: float
    cost_per_hand: float
    fallback_only: bool


@dataclass(frozen=True, kw_only=True)
class ChartCheck:
    """Another chart, held against basic strategy.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        ev: The EV of a round under that chart, in initial bets.
        best_ev: The same under basic strategy.
        tolerance: The EV that the whole chart may lose a round, in initial bets.
        cell_tolerance: The EV that one cell may lose on a hand that uses it; None if `tolerance`
            was given.
        mistakes: The wrong cells, the costliest first. A cell that no hand reaches is no mistake.
        fits_better: A game whose basic strategy differs from the chart in fewer cells, or None.
        assumptions: What was assumed in reading the chart.
    """

    rules: Rules
    shoe: Shoe
    ev: float
    best_ev: float
    tolerance: float
    cell_tolerance: float | None
    mistakes: tuple[Mistake, ...]
    fits_better: Closest | None
    assumptions: tuple[str, ...]

    @property
    def loss(self) -> float:
        """What the chart loses a round to basic strategy, in initial bets."""
        return self.best_ev - self.ev

    @property
    def plainly_wrong(self) -> tuple[Mistake, ...]:
        """The mistakes beyond `cell_tolerance`."""
        if (limit := self.cell_tolerance) is None:
            return ()
        return tuple(mistake for mistake in self.mistakes if mistake.cost_per_hand >= limit)

    @property
    def agrees(self) -> bool:
        """Whether the chart is within the tolerances."""
        return not self.plainly_wrong and self.loss <= self.tolerance + _ROUNDING


@public
def check_chart(
    chart: Chart | ChartReading,
    rules: Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    tolerance: float | None = None,
) -> ChartCheck:
    """A chart's exact EV, and what each of its mistakes costs.

    A chart fails if a cell loses 0.005 on the hands that use it, or all lose 1e-4 a round.

    With a `tolerance`, it fails only if it loses more than that a round to basic strategy. Given
    what `read_chart` returns, this refuses a guess that makes most of its cells wrong.
    """
    if tolerance is not None and not 0 <= tolerance < 100:
        raise InputError(f"the tolerance is a share of the bet, such as 1e-4, not {tolerance:g}")
    reading = chart if isinstance(chart, ChartReading) else None
    chart = chart.chart if isinstance(chart, ChartReading) else chart
    shoe = Shoe.of(rules, shoe)
    solved = solve(rules, shoe=shoe)
    require_playable(chart, rules)
    best = improved_chart(solved)
    mistakes = _mistakes(without_switch(solved), chart, best)
    if reading:
        _refuse_bad_guesses(reading, mistakes)

    def differences(other: Rules, dealt: Shoe, _splits: str) -> int:
        # Resplits are slow to value, and change next to no cell.
        split_once = other.amend(max_hands=min(other.max_hands, 2))
        return _differences(chart, best_chart(split_once, shoe=dealt))

    closest = descend(rules, shoe, _SUSPECTS, differences) if mistakes else None
    return ChartCheck(
        rules=rules,
        shoe=shoe,
        ev=under_strategy(solved, chart).ev,
        best_ev=under_strategy(solved, best).ev,
        tolerance=_ROUND_TOLERANCE if tolerance is None else tolerance,
        cell_tolerance=_CELL_TOLERANCE if tolerance is None else None,
        mistakes=mistakes,
        fits_better=closest if closest and closest.changes else None,
        assumptions=reading.assumptions if reading else (),
    )


def _refuse_bad_guesses(reading: ChartReading, mistakes: tuple[Mistake, ...]) -> None:
    """If most cells that depend on a guess are wrong, the guess is the likelier fault."""
    wrong_cells = {
        (mistake.row, mistake.up)
        for mistake in mistakes
        if mistake.cost_per_hand >= _CELL_TOLERANCE
    }
    for guess, cells in reading.guesses.items():
        if (wrong := len(cells & wrong_cells)) > len(cells) / 2:
            raise AmbiguousError(
                f"no verdict, as {wrong} of {len(cells)} cells would be wrong under an "
                f"interpretation that bjcalc chose: {guess}"
            )


def _mistakes(solved: Solution, chart: Chart, best: Chart) -> tuple[Mistake, ...]:
    """Put each row of `chart` into basic strategy, and see what each of its cells costs.

    Columns do not affect each other, so one evaluation prices a whole row.
    """
    rules, base = solved.rules, _with_pairs_by_total(best, like=chart)
    longest = max(3, *(row.cards for row in chart.rows))
    tally = tallied(under_strategy(solved, base), longest=longest)
    base_ev, mistakes = _ev_by_column(solved, base), []
    for row in dict.fromkeys(best.rows + chart.rows):
        chart_line, best_line = _line(chart, row), _line(base, row)
        if chart_line == best_line:
            continue
        with_row = _with_line(base, row, chart_line)
        costs = (base_ev - _ev_by_column(solved, with_row)).tolist()
        uses = _uses(rules, tally, with_row, row).tolist()
        mistakes += [
            Mistake(
                row=row,
                up=up,
                chart=played,
                best=right,
                cost=cost,
                cost_per_hand=cost / used,
                fallback_only=_alike_as_dealt(rules, row, up, played, right),
            )
            for up, played, right, cost, used in zip(
                best.columns, chart_line, best_line, costs, uses, strict=True
            )
            if cost > _ROUNDING
        ]
    return tuple(sorted(mistakes, key=lambda mistake: -mistake.cost))


def _ev_by_column(solved: Solution, chart: Chart) -> Array:
    """[column]: its part of the chart's EV per round."""
    evs = under_strategy(solved, chart).by_upcard
    weighted_evs = [
        evs.get(shown_name(shown), 0) * float(orders(shown) * chance_of_cards(solved.shoe, shown))
        for shown in solved.rules.dealer.showings
    ]
    by_column: Array = np.array(weighted_evs) @ column_members(solved.rules)
    return by_column


def _with_line(chart: Chart, row: Row, line: tuple[Cell, ...]) -> Chart:
    """The chart with one row replaced or added. A row for longer hands needs its two-card row."""
    two_cards = row._replace(cards=2)
    lines = {two_cards: _line(chart, two_cards), row: line}
    changed = {
        (changed_row, up): cell
        for changed_row, cells in lines.items()
        for up, cell in zip(chart.columns, cells, strict=True)
    }
    return Chart({**chart.cells, **changed})


def _with_pairs_by_total(best: Chart, like: Chart) -> Chart:
    """The same strategy, with a pair left to its total wherever the other chart rightly does so.

    A wrong cell for hard 4 is then priced on the 2,2 that uses it.
    """
    by_total: dict[tuple[Row, Column], Cell] = {
        (row, up): ()
        for row, up in product(filter(is_pair_row, ROWS), best.columns)
        if not like.cells[row, up]
        and best.cells[row, up] == best.cells[rows_of(example_of(row))[-1], up]
    }
    return Chart({**best.cells, **by_total})


def _uses(rules: Rules, tally: Tally, chart: Chart, row: Row) -> Array:
    """[column]: how many times per round a hand's play is looked up in this row."""

    def consults(hand: Hand) -> list[bool]:
        rows = [
            other
            for other in rows_consulted(chart, hand)
            if not (hand.split_from and is_pair_row(other))
        ]
        if row not in rows:
            return [False] * len(chart.columns)
        earlier = rows[: rows.index(row)]
        return [not any(chart.cells[other, up] for other in earlier) for up in chart.columns]

    decisions = tally.reached.played @ column_members(rules)  # [hand, column]
    uses: Array = (decisions * np.array(list(map(consults, tally.hands)))).sum(0)
    return uses


def _alike_as_dealt(rules: Rules, row: Row, up: Column, *cells: Cell) -> bool:
    """Whether the cells play a total's first two cards alike, and differ only in fallbacks."""
    shown = next(shown for shown in rules.dealer.showings if column_of(shown) == up)
    legal = moves(rules, example_of(row), shown)
    plays = {next((action for action in cell if action in legal), None) for cell in cells}
    return row.kind in ("hard", "soft") and row.cards == 2 and len(plays) == 1


def _line(chart: Chart, row: Row) -> tuple[Cell, ...]:
    """The chart's cells for a row. If it lacks the row, those that such hands are played by."""
    family = Family.of(row.kind)
    on_a_paid_bet = row._replace(kind=family._replace(free=False).kind)
    for covering in (covering_row(chart, row), covering_row(chart, on_a_paid_bet)):
        if covering in chart.rows:
            return chart.line(covering)
    default: Cell = () if family.special else ("stand",)
    return (default,) * len(chart.columns)


def _differences(chart: Chart, other: Chart) -> int:
    """The cells whose first choice differs, whether or not the rules allow it."""
    cells = product((row for row in ROWS if row not in _RARE_ROWS), chart.columns)
    return sum(chart.played(*cell)[0] != other.played(*cell)[0] for cell in cells)
