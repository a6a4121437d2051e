"""The edge per round when dealing to a cut card. It is sampled.

Under a fixed chart, the EV of the cards left is a martingale from round to round. So over the K
rounds of a shoe, the cut card changes the EV per round by Cov(K, EV of the cards left) / E[K]: one
exact value for each sampled shoe.

That needs another round to be playable from the cards left. Where few are, the exact EV is taken at
each round's start instead. Only its linear part, which is a martingale to the last card, then goes
through the covariance.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from bjcalc.analysis.counting.linear_part import LinearPart
from bjcalc.analysis.strategy.compiled_chart import chart_polynomial
from bjcalc.analysis.strategy.strategies import Strategy
from bjcalc.analysis.values.edge import Edge, house_edge
from bjcalc.arguments import public
from bjcalc.engine.dealing.array_dealer import counts_left, shuffled
from bjcalc.engine.dealing.charted_game import ChartedGame
from bjcalc.engine.solution import solve
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.game.cards import RANKS
from bjcalc.game.charts.chart import Chart
from bjcalc.game.penetration import CARDS_A_HAND, cards_to_cut, require_sampling
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.running_out import most_hands, surely_lasts
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import Array
from bjcalc.progress import track

Method = Literal["covariance", "round starts"]

_ENOUGH_LEFT = 52
_GOAL = 1e-5
"""Without a number of samples, sampling stops at this standard error or at `_MOST_ROUNDS`."""
_MOST_ROUNDS: dict[Method, int] = {"covariance": 400_000, "round starts": 60_000}
_CARDS_A_ROUND = 2 * CARDS_A_HAND
_CARDS_A_BATCH = 1_500_000


@dataclass(frozen=True, kw_only=True)
class CutCardEdge:
    """The edge when a chart is played to a cut card, at one box and with no burn card. Sampled.

    Attributes:
        top: The same chart's exact edge off the top of the shoe.
        penetration: The cards in front of the cut card.
        change: What the cut card adds to the player's EV of a round, in initial bets.
        standard_error: The standard error of `change`.
        method: How it was sampled: `covariance` or `round starts`.
        samples: The number of shoes dealt.
        seed: The seed of the sampling.
        rounds_per_shoe: The mean number of rounds in a shoe.
    """

    top: Edge
    penetration: int
    change: float
    standard_error: float
    method: Method
    samples: int
    seed: int
    rounds_per_shoe: float

    @property
    def ev(self) -> float:
        """The player's EV of a round, in initial bets."""
        return float(self.top.ev + self.change)


@public
def cut_card_edge(
    rules: Rules = DEFAULT_RULES,
    *,
    penetration: str | float,
    strategy: Strategy = "basic",
    shoe: ShoeLike = None,
    samples: int | None = None,
    seed: int = 0,
) -> CutCardEdge:
    """The sampled EV of a round when a chart is played to a cut card.

    `penetration` is `"75%"`, `0.75` or a number of cards. `samples` is a number of shoes.
    """
    shoe = Shoe.of(rules, shoe)
    cut = cards_to_cut(penetration, shoe)
    require_last_round(cut, rules, shoe)
    require_sampling(samples, seed)
    top = house_edge(rules, strategy=strategy, shoe=shoe)
    if top.chart is None:
        raise InputError("a cut card needs a fixed strategy: basic or a chart, not optimal")
    sampler = _CutCardSampler(rules, top.chart, shoe, cut, seed)
    limit = samples or _MOST_ROUNDS[sampler.method] // math.ceil(cut / _CARDS_A_ROUND)
    batches, shoes_a_batch = [], _CARDS_A_BATCH // shoe.size
    for start in track(range(0, limit, shoes_a_batch), "Dealing shoes"):
        batches.append(sampler.sample(min(shoes_a_batch, limit - start)))
        if not samples and _estimate(batches)[1] <= _GOAL:
            break
    change, error, rounds = _estimate(batches)
    return CutCardEdge(
        top=top,
        penetration=cut,
        change=change,
        standard_error=error,
        method=sampler.method,
        samples=len(rounds),
        seed=seed,
        rounds_per_shoe=float(rounds.mean()),
    )


def require_last_round(cut: int, rules: Rules, shoe: Shoe) -> None:
    pips = np.dot(shoe.counts, RANKS) * (shoe.size - cut + 1) / shoe.size
    if not surely_lasts(pips, most_hands(shoe, rules), play_21=rules.play_21):
        raise ImpossibleError(_too_few(cut, shoe))


def _too_few(cut: int, shoe: Shoe) -> str:
    return f"a penetration of {cut} of {shoe.size} cards leaves too few to finish the last round"


def _estimate(batches: list[Array]) -> tuple[float, float, Array]:
    """The change per round, its standard error, and each shoe's rounds."""
    rounds, last_value, left_out = np.concatenate(batches, axis=1)
    per_shoe = left_out + (rounds - rounds.mean()) * (last_value - last_value.mean())
    change = per_shoe.sum() / rounds.sum()
    spread = (per_shoe - change * rounds).std(ddof=1) / rounds.mean()
    return float(change), float(spread / math.sqrt(len(rounds))), rounds


class _CutCardSampler:
    def __init__(self, rules: Rules, chart: Chart, shoe: Shoe, cut: int, seed: int) -> None:
        self.shoe, self.cut, self.random = shoe, cut, np.random.default_rng(seed)
        self.method: Method = "covariance" if shoe.size - cut >= _ENOUGH_LEFT else "round starts"
        self.game = ChartedGame(solve(rules, shoe=shoe, chart=chart), chart)
        self.chart_ev = chart_polynomial(rules, chart, shoe)
        self.linear = LinearPart.of(shoe, self.chart_ev)

    def sample(self, count: int) -> Array:
        """For each shoe: its rounds, the martingale's last value, and what that leaves out."""
        shoes = shuffled(self.shoe, count, self.random)
        dealt = self.game.deal(shoes, self.cut, self.random)
        if dealt.end.max() > self.shoe.size:
            raise ImpossibleError(_too_few(self.cut, self.shoe))
        rounds, last_rounds = np.bincount(dealt.shoe), np.flatnonzero(dealt.end >= self.cut)
        last_rounds = last_rounds[dealt.shoe[last_rounds].argsort()]
        at_end = counts_left(shoes, dealt.shoe[last_rounds], dealt.end[last_rounds])
        if self.method == "covariance":
            return np.array([rounds, self.chart_ev(at_end) - self.linear.top, np.zeros(count)])
        at_starts = counts_left(shoes, dealt.shoe, dealt.depth)
        beyond_linear = self.chart_ev(at_starts) - self.linear.top - self.linear.change(at_starts)
        return np.array(
            [rounds, self.linear.change(at_end), np.bincount(dealt.shoe, beyond_linear)]
        )
