"""The edge of many games or many shoes."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from bjcalc.analysis.strategy.compiled_chart import CompiledChart
from bjcalc.analysis.strategy.strategies import Strategy, chart_for, solve_for, strategy_name
from bjcalc.analysis.variations import variations, varied
from bjcalc.arguments import public
from bjcalc.engine.solution import solve
from bjcalc.errors import InputError
from bjcalc.game.charts.chart import Chart
from bjcalc.game.rules.rules import Rules, Splits, parse_splits, splits_for
from bjcalc.game.running_out import require_enough
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.parallel.batches import in_batches

Counts = Sequence[int | str] | InputError
"""Ten counts, or why a row has none."""

_SOLVES_A_BATCH, _SHOES_A_BATCH = 16, 500


@dataclass(frozen=True, kw_only=True, slots=True)
class Swept:
    """The result for one game or shoe of a sweep.

    Attributes:
        ev: A round's EV in initial bets; None if there is an error.
        error: Why there is no `ev`; else empty.
    """

    ev: float | None = None
    error: str = ""


@public
def rule_grid(rules: Rules, *vary: str) -> Iterator[Rules]:
    """Every combination of the varied rules; the last one changes fastest."""
    return (varied(rules, Shoe.of(rules), words) for words in product(*variations(rules, vary)))


@public
def sweep_rules(
    games: Iterable[Rules | InputError],
    *,
    strategy: Strategy = "optimal",
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Swept, None, None]:
    """The EV of each of many games, on all cores.

    One result for each game, in order. `basic` is each game's own basic strategy.
    """
    strategy_name(strategy)
    fixed_shoe = None if shoe is None else Shoe.of(Rules(), shoe)
    work = partial(_value_games, strategy, fixed_shoe, parse_splits(splits))
    return in_batches(work, games, 1, jobs=jobs, scheduler=scheduler)


@public
def sweep_shoes(
    rules: Rules,
    shoes: Iterable[Counts],
    *,
    strategy: Strategy = "optimal",
    splits: Splits = "cdp1",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Swept, None, None]:
    """The EV of one game on each of many shoes, on all cores.

    One result for each shoe, in order. `basic` is the full shoe's basic strategy, held fixed.
    """
    chart = chart_for(rules, Shoe.of(rules), strategy)
    work = partial(_value_shoes, rules, chart, splits_for(rules, splits))
    size = _SHOES_A_BATCH if chart else _SOLVES_A_BATCH
    return in_batches(work, shoes, size, jobs=jobs, scheduler=scheduler)


def _value_games(
    strategy: Strategy, shoe: Shoe | None, splits: Splits, games: list[Rules | InputError]
) -> list[Swept]:
    def swept(rules: Rules | InputError) -> Swept:
        if isinstance(rules, InputError):
            return Swept(error=str(rules))
        dealt = replace(shoe, infinite=Shoe.of(rules).infinite) if shoe else Shoe.of(rules)
        try:
            return Swept(ev=solve_for(rules, dealt, strategy, splits).ev)
        except InputError as error:
            return Swept(error=str(error))

    return list(map(swept, games))


def _value_shoes(
    rules: Rules, chart: Chart | None, splits: Splits, rows: list[Counts]
) -> list[Swept]:
    checked = [_shoe_or_error(rules, row) for row in rows]
    shoes = [shoe for shoe in checked if isinstance(shoe, Shoe)]
    if chart and shoes:
        evs = iter(CompiledChart(rules, chart).ev([shoe.counts for shoe in shoes]).tolist())
    else:
        evs = (solve(rules, shoe=shoe, splits=splits).ev for shoe in shoes)
    return [Swept(ev=next(evs)) if isinstance(s, Shoe) else Swept(error=str(s)) for s in checked]


def _shoe_or_error(rules: Rules, row: Counts) -> Shoe | InputError:
    if isinstance(row, InputError):
        return row
    try:
        shoe = Shoe.of(rules, row)  # type: ignore[arg-type]
        require_enough(shoe, rules)
    except InputError as error:
        return error
    return shoe
