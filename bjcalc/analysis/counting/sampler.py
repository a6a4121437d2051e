"""Dealing enough shoes to answer a counter's questions."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.best_indices import Ranking
from bjcalc.analysis.counting.betting import Bets, bets_by_count
from bjcalc.analysis.counting.break_even import PENETRATION
from bjcalc.analysis.counting.by_count import GROUPS, ByCount
from bjcalc.analysis.counting.cut_card import require_last_round
from bjcalc.analysis.counting.dealt_shoes import Player
from bjcalc.analysis.strategy.compiled_chart import chart_polynomial
from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.game.charts.indices import IndexPlay
from bjcalc.game.penetration import cards_to_cut, require_sampling
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array
from bjcalc.progress import track

_ROUNDS, _ROUNDS_A_BATCH, _MOST_ROUNDS = 1_000_000, 250_000, 20_000_000
_CARDS_A_HAND = 2.7
_TRIAL_SHARE = 0.3
"""Indices are found on this share of the shoes asked for, or of the usual number if larger."""


class Sample(NamedTuple):
    table: ByCount
    bets: Array
    """At each of its counts."""
    ranking: Ranking
    """What each index would gain under those."""


def usual_cut(rules: Rules, shoe: Shoe) -> int:
    """The cards dealt by default: fewer than usual where the last round needs the rest."""
    for cut in range(cards_to_cut(PENETRATION, shoe), 1, -1):
        with suppress(ImpossibleError):
            require_last_round(cut, rules, shoe)
            return cut
    return 1


class Sampler:
    def __init__(
        self, rules: Rules, shoe: Shoe, penetration: str | float, samples: int | None, seed: int
    ) -> None:
        self.cut = cards_to_cut(penetration, shoe)
        require_last_round(self.cut, rules, shoe)
        require_sampling(samples, seed)
        self._rounds_a_shoe = math.ceil(self.cut / (_CARDS_A_HAND * (1 + rules.hands_dealt)))
        usual = _ROUNDS // self._rounds_a_shoe
        self._shoes = samples or usual
        self._trial_shoes = round(_TRIAL_SHARE * max(self._shoes, usual))
        if self._shoes * self._rounds_a_shoe > _MOST_ROUNDS:
            limit = f"the limit of {_MOST_ROUNDS:,} rounds"
            raise InputError(f"{quote(samples)} samples are over {limit}")
        self._random = np.random.default_rng(seed)

    def sample(
        self,
        player: Player,
        plays: Sequence[IndexPlay],
        bets: Bets | None,
        shoes: int | None = None,
    ) -> Sample:
        shoes = max(shoes or self._shoes, GROUPS)
        count = math.ceil(shoes * self._rounds_a_shoe / _ROUNDS_A_BATCH)
        batches = [
            player.deal(plays, len(part), self.cut, self._random)
            for part in track(np.array_split(range(shoes), count), "Dealing shoes")
        ]
        value = chart_polynomial(player.rules, player.chart, player.shoe)
        table = ByCount(batches, player.shoe, player.counter, value)
        staked = np.ones(len(table.counts))
        if bets:
            staked = bets_by_count(table, bets, true_count=player.counter.true_count)
        return Sample(table, staked, Ranking(player, table, batches, staked))

    def best_plays(
        self, player: Player, candidates: Sequence[IndexPlay], bets: Bets | None, most: int
    ) -> list[IndexPlay]:
        """Those that gain, at their best counts by a trial sample: the best `most`, or all."""
        ranking = self.sample(player, (), bets, self._trial_shoes).ranking
        return [gaining.play for gaining in ranking.gaining(candidates)[: most or None]]
