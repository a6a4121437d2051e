"""The edge per round when dealing to a cut card. It is sampled.

Under a fixed chart, the EV of the cards left is a martingale from round to round. So over the K
rounds of a shoe, the cut card changes the EV per round by Cov(K, EV of the cards left) / E[K]: one
exact value for each sampled shoe.

That needs another round to be playable from the cards left. Where few are, the exact EV is taken at
each round's start instead. Only its linear part, which is a martingale to the last card, then goes
through the covariance.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from typing import Literal

import numpy as np

from bjcalc.analysis.strategy.compiled_chart import chart_polynomial
from bjcalc.analysis.strategy.strategies import Strategy
from bjcalc.analysis.values.edge import Edge, house_edge
from bjcalc.arguments import public
from bjcalc.engine.questions import switches
from bjcalc.engine.solution import solve
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.game.cards import PLAIN_CARDS, RANKS, Card
from bjcalc.game.charts.chart import Chart
from bjcalc.game.dealer import Shown, as_up
from bjcalc.game.moves import Action
from bjcalc.game.penetration import cards_to_cut, require_sampling
from bjcalc.game.round import Turn, TwoCards, play_round
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike, surely_lasts
from bjcalc.numeric import Array
from bjcalc.progress import track

Method = Literal["covariance", "round starts"]

_ENOUGH_LEFT = 52
_GOAL = 1e-5
"""Without a number of samples, sampling stops at this standard error or at `_MOST_ROUNDS`."""
_MOST_ROUNDS: dict[Method, int] = {"covariance": 400_000, "round starts": 60_000}
_CARDS_A_ROUND = 5.4
_BATCH = 500


@dataclass(frozen=True, kw_only=True)
class CutCardEdge:
    """One box and no burn card. A round starts while the cut card is undealt."""

    top: Edge
    """The same chart, off the top of the shoe."""
    penetration: int
    """The cards in front of the cut card."""
    change: float
    """What the cut card adds to the player's EV per round."""
    standard_error: float
    method: Method
    samples: int
    seed: int
    rounds_per_shoe: float

    @property
    def ev(self) -> float:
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
    """`penetration` is `"75%"`, `0.75` or a number of cards. `samples` is a number of shoes."""
    shoe = Shoe.of(rules, shoe)
    cut = cards_to_cut(penetration, shoe)
    require_last_round(cut, rules, shoe)
    require_sampling(samples, seed)
    top = house_edge(rules, strategy=strategy, shoe=shoe)
    if top.chart is None:
        raise InputError("a cut card needs a fixed strategy: basic or a chart, not optimal")
    sampler = _Sampler(rules, top.chart, shoe, cut, seed)
    limit = samples or _MOST_ROUNDS[sampler.method] // math.ceil(cut / _CARDS_A_ROUND)
    batches = []
    for start in track(range(0, limit, _BATCH), "Dealing shoes"):
        batches.append(sampler.sample(min(_BATCH, limit - start)))
        if not samples and len(batches) > 1 and _estimate(batches)[1] <= _GOAL:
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
    if not surely_lasts(pips, shoe.most_hands(rules), play_21=rules.play_21):
        raise ImpossibleError(_too_few(cut, shoe))


def _too_few(cut: int, shoe: Shoe) -> str:
    return f"a penetration of {cut} of {shoe.size} cards leaves too few to finish the last round"


def _estimate(batches: list[Array]) -> tuple[float, float, Array]:
    """The change per round, its standard error, and each shoe's rounds."""
    rounds, last, rest = np.concatenate(batches, axis=1)
    per_shoe = rest + (rounds - rounds.mean()) * (last - last.mean())
    change = per_shoe.sum() / rounds.sum()
    spread = (per_shoe - change * rounds).std(ddof=1) / rounds.mean()
    return float(change), float(spread / math.sqrt(len(rounds))), rounds


def _real_cards(rules: Rules, shoe: Shoe) -> list[Card]:
    """The shoe's cards by rank, with their faces and suits where those count."""
    cards: list[Card] = []
    for rank in RANKS:
        kinds = rules.deck.cards_of(rank) if rules.sees_cards else []
        cards += islice(cycle(kinds or [PLAIN_CARDS[rank]]), shoe.count(rank))
    return cards


class _Sampler:
    """Also the table at which the shoes are dealt."""

    def __init__(self, rules: Rules, chart: Chart, shoe: Shoe, cut: int, seed: int) -> None:
        self.rules, self.shoe, self.cut, self.random = rules, shoe, cut, np.random.default_rng(seed)
        self.method: Method = "covariance" if shoe.size - cut >= _ENOUGH_LEFT else "round starts"
        self.value, self.choose = chart_polynomial(rules, chart, shoe), cache(chart.action)
        self.full = np.array(shoe.counts)
        self.deck, self.cards = _real_cards(rules, shoe), list[Card]()
        self.switching = switches(solve(rules, shoe=shoe, chart=chart)) if rules.switch else None
        (self.top,) = self.value(self.full[None])
        removal = self.value(np.maximum(self.full - np.eye(len(RANKS)), 0)) - self.top
        self.slopes = -(shoe.size - 1) * removal

    def sample(self, count: int) -> Array:
        """For each shoe: its rounds, the martingale's last value, and what that leaves out."""
        depths = [list(self.deal()) for _ in range(count)]
        rounds = np.array([len(shoe) - 1 for shoe in depths])
        ends = np.array([shoe[-1] for shoe in depths])
        if self.method == "covariance":
            return np.array([rounds, self.value(ends) - self.top, np.zeros(count)])
        starts = np.concatenate([shoe[:-1] for shoe in depths])
        curved = self.value(starts) - self.top - self.linear(starts)
        return np.array(
            [rounds, self.linear(ends), np.add.reduceat(curved, rounds.cumsum() - rounds)]
        )

    def linear(self, shoes: Array) -> Array:
        shares = shoes / np.maximum(shoes.sum(1, keepdims=True), 1) - self.full / self.shoe.size
        return shares @ self.slopes  # type: ignore[no-any-return]

    def deal(self) -> Iterator[Array]:
        """The counts left at each round's start, and after the last round."""
        order = self.random.permutation(self.shoe.size)
        left = np.cumsum(np.append(0, np.repeat(RANKS, self.full)[order])[:, None] == RANKS, axis=0)
        self.cards = [self.deck[place] for place in order.tolist()]
        yield self.full
        while self.shoe.size - len(self.cards) < self.cut:
            play_round(self.rules, self)
            yield left[len(self.cards)].copy()

    def player_card(self) -> Card:
        if not self.cards:
            raise ImpossibleError(_too_few(self.cut, self.shoe))
        return self.cards.pop()

    def dealer_card(self) -> int:
        return self.player_card().rank

    def switches(self, first: TwoCards, second: TwoCards, shown: Shown) -> bool:
        assert self.switching is not None
        ranks = tuple(card.rank - 1 for card in (*first, *second))
        return bool(self.switching[ranks][self.rules.dealer.showings.index(shown)])

    def decide(self, turn: Turn) -> Action:
        return self.choose(turn.hand, as_up(turn.shown), turn.legal)

    def surrenders_early(self, turn: Turn) -> bool:
        return False  # it would draw no card
