"""Dealing enough shoes to answer a counter's questions."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.best_indices import Ranking
from bjcalc.analysis.counting.bets import Bets
from bjcalc.analysis.counting.betting import bets_by_count
from bjcalc.analysis.counting.by_count import GROUPS, ByCount
from bjcalc.analysis.counting.cut_card import require_last_round
from bjcalc.analysis.counting.dealt_shoes import CountingPlayer
from bjcalc.analysis.counting.fitted_ev import FittedEv
from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.game.charts.indices import IndexPlay
from bjcalc.game.penetration import CARDS_A_HAND, PENETRATION, cards_to_cut, require_sampling
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array
from bjcalc.progress import track

_ROUNDS, _MOST_ROUNDS = 500_000, 20_000_000
_CARDS_A_BATCH = 1_000_000
_RANKED_BATCHES = 8
"""Indices are weighed under the final bets, so their batches are kept: at most this many."""
_TRIAL_SHARE = 0.6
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
        rounds_a_shoe = math.ceil(self.cut / (CARDS_A_HAND * (1 + rules.hands_dealt)))
        if samples and samples * rounds_a_shoe > _MOST_ROUNDS:
            raise InputError(
                f"{quote(samples)} samples are over the limit of {_MOST_ROUNDS:,} rounds"
            )
        usual = _ROUNDS // rounds_a_shoe
        self._shoes_a_batch = max(_CARDS_A_BATCH // shoe.size, GROUPS)
        self._shoes = samples or usual
        trial = round(_TRIAL_SHARE * max(self._shoes, usual))
        self._trial_shoes = min(trial, _RANKED_BATCHES * self._shoes_a_batch)
        self._random = np.random.default_rng(seed)

    def sample(
        self,
        player: CountingPlayer,
        chart_ev: FittedEv,
        plays: Sequence[IndexPlay],
        bets: Bets | None,
    ) -> Sample:
        return self._sample(player, chart_ev, plays, bets, self._shoes)

    def trial(self, player: CountingPlayer, chart_ev: FittedEv, bets: Bets | None) -> Ranking:
        """What index plays would gain, on a smaller sample that is played by the chart alone."""
        return self._sample(player, chart_ev, (), bets, self._trial_shoes).ranking

    def _sample(
        self,
        player: CountingPlayer,
        chart_ev: FittedEv,
        plays: Sequence[IndexPlay],
        bets: Bets | None,
        shoes: int,
    ) -> Sample:
        departing, shoes = player.departing(plays), max(shoes, GROUPS)
        count = math.ceil(shoes / self._shoes_a_batch)
        sizes = np.diff(np.linspace(0, shoes, count + 1).round()).astype(int).tolist()
        batches = (
            player.deal(departing, size, self.cut, self._random)
            for size in track(sizes, "Dealing shoes")
        )
        kept = list(islice(batches, _RANKED_BATCHES))
        table = ByCount(chain(kept, batches), player.shoe, self.cut, player.counter, chart_ev)
        staked = np.ones(len(table.counts))
        if bets:
            staked = bets_by_count(table, bets, true_count=player.counter.true_count)
        return Sample(table, staked, Ranking(player, table, kept, staked))
