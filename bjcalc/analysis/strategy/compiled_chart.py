"""A chart compiled once, to be valued on any number of shoes."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bjcalc.arguments import public
from bjcalc.engine.results.polynomial import Polynomial
from bjcalc.errors import InputError
from bjcalc.game.cards import RANKS, Card
from bjcalc.game.charts.chart import Chart
from bjcalc.game.rules.rules import Rules
from bjcalc.game.running_out import require_enough, surely_lasts
from bjcalc.game.shoe import MAX_CARDS, Shoe


def chart_polynomial(rules: Rules, chart: Chart, shoe: Shoe) -> Polynomial:
    """It holds for any counts. `shoe` decides only the shares of suits, and Switch's switches."""
    return _polynomial(rules, chart, shoe, shoe.seen)


@lru_cache(maxsize=2)
def _polynomial(rules: Rules, chart: Chart, shoe: Shoe, _seen: tuple[Card, ...]) -> Polynomial:
    return Polynomial(rules, chart, shoe)


class CompiledChart:
    """A chart's EV as a polynomial in the shoe's counts.

    In Switch, the switches too are held fixed: they are the best ones for the full shoe.
    """

    @public
    def __init__(self, rules: Rules, chart: Chart) -> None:
        self._rules, self._polynomial = rules, chart_polynomial(rules, chart, Shoe.of(rules))

    @public
    def ev(self, shoes: ArrayLike) -> NDArray[np.float64]:
        """A round's EV in initial bets, for each row of ten counts from ace to ten."""
        try:
            counts = np.asarray(shoes, float)
        except (TypeError, ValueError):
            counts = np.zeros(())
        if counts.shape[-1:] != (len(RANKS),):
            raise InputError("shoes are rows of ten counts, ace to ten")
        rows = counts.reshape(-1, len(RANKS))
        with np.errstate(invalid="ignore"):
            sound = ((rows >= 0) & (rows % 1 == 0)).all(1) & (rows.sum(1) <= MAX_CARDS)
        lasts = surely_lasts(
            rows @ RANKS,
            self._rules.max_hands * self._rules.hands_dealt,
            play_21=self._rules.play_21,
        )
        for row in np.flatnonzero(~(sound & lasts)):
            try:
                require_enough(Shoe.of(self._rules, rows[row].tolist()), self._rules)
            except InputError as error:
                raise type(error)(f"shoe {row}: {error}") from None
        return self._polynomial(rows).reshape(counts.shape[:-1])
