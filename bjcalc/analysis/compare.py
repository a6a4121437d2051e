"""Games side by side: which is better, why, and what is played differently."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from bjcalc.analysis.counting.bets import require_pace
from bjcalc.analysis.strategy.valued_chart import ValuedChart, value_chart
from bjcalc.arguments import public
from bjcalc.engine.results.moments import variance
from bjcalc.engine.solution import solve
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.game.charts.chart import Cell, Chart, covering_row
from bjcalc.game.charts.rows import Column, Family, Row, is_pair_row, row_order
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.rules import Rules, differences
from bjcalc.progress import track

_MOST_GAMES = 12


@dataclass(frozen=True, kw_only=True)
class ChangedCell:
    """A cell in which two games' charts differ.

    Attributes:
        row: The chart's row.
        up: The chart's column.
        before: The first game's actions, in order of preference; empty if its chart has no such
            row.
        after: The other game's actions.
    """

    row: Row
    up: Column
    before: Cell
    after: Cell


@dataclass(frozen=True, kw_only=True)
class ComparedGame:
    """One of the games in a comparison, off the top of the shoe.

    Attributes:
        name: The game's name, if it has one.
        rules: The game's rules.
        ev: A round's EV under best play, in initial bets.
        basic_ev: The same under the game's own basic strategy.
        sd: A round's standard deviation under best play, in initial bets.
        cost_per_hour: What an hour of basic strategy loses, in the units of the bet; None without a
            bet.
        first_chart_ev: A round's EV with the first game's chart; None if that cannot be played
            here.
        changed_cells: Where its chart differs from the first game's; None if the dealer shows other
            cards.
    """

    name: str
    rules: Rules
    ev: float
    basic_ev: float
    sd: float
    cost_per_hour: float | None
    first_chart_ev: float | None
    changed_cells: tuple[ChangedCell, ...] | None


@dataclass(frozen=True, kw_only=True)
class RuleStep:
    """One change of the rules, on the way from the first game to another.

    Attributes:
        game: The index of the game that it leads to, from the first.
        change: The rule's new value, in shorthand; several, if none can change alone.
        meaning: The change, in words.
        ev: What it adds to best play's EV after the steps before it, in initial bets.
    """

    game: int
    change: str
    meaning: str
    ev: float


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Games side by side.

    Attributes:
        games: The games, in the order given.
        steps: From the first game to each other one. A game's steps add up to the gap in `ev`.
        bet: The bet on each hand that is dealt, or None.
        rounds_per_hour: The rounds in an hour.
    """

    games: tuple[ComparedGame, ...]
    steps: tuple[RuleStep, ...]
    bet: float | None
    rounds_per_hour: float


@public
def compare(
    *games: Game | Rules | str, bet: float | None = None, rounds_per_hour: float = 100
) -> Comparison:
    """Games side by side: their edges, what each rule is worth, and which plays change.

    Each later game is held against the first. A string is shorthand.
    """
    if not 2 <= len(games) <= _MOST_GAMES:
        raise InputError(
            f"compare 2 to {_MOST_GAMES} games, not {len(games)}; put each in quotes, as in "
            '"6D H17" "8D S17"'
        )
    if bet is not None and not 0 < bet < math.inf:
        raise InputError(f"a bet is an amount above 0, not {bet:g}")
    require_pace(rounds_per_hour)
    named = list(map(_as_game, games))
    charts = [value_chart(game.rules) for game in track(named, "Charts")]
    staked = bet and bet * rounds_per_hour
    compared = [
        _compared(game, chart, charts[0], staked)
        for game, chart in zip(track(named, "Games"), charts, strict=True)
    ]
    steps = (step for n in range(1, len(games)) for step in _steps(compared[0], compared[n], n))
    return Comparison(
        games=tuple(compared), steps=tuple(steps), bet=bet, rounds_per_hour=rounds_per_hour
    )


def _as_game(game: Game | Rules | str) -> Game:
    if isinstance(game, str):
        return Game.parse(game)
    return Game(rules=game) if isinstance(game, Rules) else game


def _compared(
    game: Game, own: ValuedChart, first: ValuedChart, staked: float | None
) -> ComparedGame:
    rules, first_chart_ev = game.rules, own.ev if own.chart == first.chart else None
    best = solve(rules)
    if first_chart_ev is None:
        with suppress(ImpossibleError):
            first_chart_ev = solve(rules, chart=first.chart).ev
    same_columns = own.chart.columns == first.chart.columns
    return ComparedGame(
        name=game.name,
        rules=rules,
        ev=best.ev,
        basic_ev=own.ev,
        sd=math.sqrt(variance(best)),
        cost_per_hour=staked and -own.ev * staked * rules.hands_dealt,
        first_chart_ev=first_chart_ev,
        changed_cells=tuple(_changed_cells(first.chart, own)) if same_columns else None,
    )


def _changed_cells(before: Chart, valued: ValuedChart) -> Iterator[ChangedCell]:
    """Among the cells that the second game deals. Longer hands count where they differ anew."""
    after = valued.chart
    for row in sorted({*before.rows, *after.rows}, key=row_order):
        if row == Row("soft", 12) and not valued.rules.hit_split_aces:
            continue  # two aces, which the row of pairs decides
        shorter = row._replace(cards=row.cards - 1)
        for up in after.columns:
            plays = _play(before, row, up), _play(after, row, up)
            as_shorter = row.cards > 2 and plays == (
                _play(before, shorter, up),
                _play(after, shorter, up),
            )
            if (
                plays[0] != plays[1]
                and (covering_row(after, row), up) in valued.values
                and not as_shorter
            ):
                yield ChangedCell(row=row, up=up, before=plays[0], after=plays[1])


def _play(chart: Chart, row: Row, up: Column) -> Cell:
    family = Family.of(row.kind)
    if family.free and (row._replace(cards=2), up) not in chart.cells:
        row = row._replace(kind=family._replace(free=False).kind)
    if is_pair_row(row) and not family.special:
        return chart.played(row, up)
    return chart.cells.get((covering_row(chart, row), up), ())


def _steps(first: ComparedGame, other: ComparedGame, index: int) -> Iterator[RuleStep]:
    """One rule after another. Switch is slow to solve, so it goes first, or comes last."""
    rules, ev, wanted = first.rules, first.ev, other.rules
    waiting = differences(rules, wanted)
    waiting.sort(key=lambda name: 0 if name != "switch" else 1 if wanted.switch else -1)
    while waiting:
        names, rules, new_ev = _next_step(rules, other, waiting)
        words = [wanted.word(name) for name in names]
        change, meaning = " ".join(w.text for w in words), "; ".join(w.meaning for w in words)
        yield RuleStep(game=index, change=change, meaning=meaning, ev=new_ev - ev)
        ev, waiting = new_ev, [name for name in waiting if name not in names]


def _next_step(
    rules: Rules, goal: ComparedGame, waiting: list[str]
) -> tuple[list[str], Rules, float]:
    """The first rule that can change alone, or else all that are left."""
    for name in waiting if len(waiting) > 1 else ():
        with suppress(InputError):
            between = Rules(**rules.settings | {name: getattr(goal.rules, name)})
            return [name], between, solve(between).ev
    return waiting, goal.rules, goal.ev
