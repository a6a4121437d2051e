"""The best whole-number count for each index play, and what the play then gains under some bets."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bjcalc.analysis.counting.by_count import ByCount
from bjcalc.analysis.counting.dealt_shoes import Batch, Player
from bjcalc.game.chart import action_in
from bjcalc.game.indices import INSURANCE, IndexPlay, changed_cells
from bjcalc.game.moves import ACTIONS, actions_of
from bjcalc.game.rows import column_of, rows_of
from bjcalc.numeric import Array


class Ranking:
    """Sums what each action was worth, by the count at which the choice was made."""

    def __init__(
        self, player: Player, table: ByCount, batches: Sequence[Batch], bets: Array
    ) -> None:
        self.player, self.counts = player, table.counts
        self._showings = player.rules.dealer.showings
        shape = (len(player.table.hands), len(self._showings), len(self.counts))
        self._worth, self._insurance = np.zeros((len(ACTIONS), *shape)), np.zeros(len(self.counts))
        for batch in batches:
            self._add(batch, bets[table.place_of(batch)] / table.rounds)
        self._hands_of: dict[tuple[object, ...], list[int]] = {}
        for index, hand in enumerate(player.table.hands):
            for row in rows_of(hand) if hand.size > 1 else ():
                self._hands_of.setdefault(row[:2], []).append(index)

    def _add(self, batch: Batch, staked: Array) -> None:
        player, choices, offers = self.player, batch.choices, batch.insurances
        hands = player.table.hand_of[player.table.valued_as(choices.turns)]
        shape, places = self._worth.shape[1:], self._place(choices.counts)
        cell = np.ravel_multi_index((hands, choices.turns.column, places), shape)
        weight = staked[choices.turns.round] / player.rules.hands_dealt
        for action in map(ACTIONS.index, actions_of(player.rules)):
            sums = np.bincount(cell, weight * player.worth(choices, action), math.prod(shape))
            self._worth[action] += sums.reshape(shape)
        gains = staked[offers.round] * offers.gain
        self._insurance += np.bincount(self._place(offers.counts), gains, len(self.counts))

    def _place(self, count: Array) -> Array:
        return np.clip(count, self.counts[0], self.counts[-1]) - self.counts[0]  # type: ignore[no-any-return]

    def best(self, play: IndexPlay) -> tuple[IndexPlay, float]:
        """The play at its best count, and its gain a round over the chart."""
        above, below = self._gains(play)
        gains = above.sum() + np.append(0, np.cumsum(below - above))
        tied = np.flatnonzero(gains >= gains.max() - 1e-15)
        counts = self.counts[0] + tied
        nearest = int(counts[abs(counts - play.count).argmin()])
        return replace(play, count=nearest), float(gains.max())

    def _gains(self, play: IndexPlay) -> Array:
        """[at or above its index, or below; count]: the gain of playing so there."""
        if play.row == INSURANCE:
            return np.array([self._insurance, 0 * self._insurance])
        table, chart, gains = self.player.table, self.player.chart, np.zeros((2, len(self.counts)))
        sides = [{**chart.cells, **changed_cells(chart, [play], n)} for n in (math.inf, -math.inf)]
        for column in (n for n, shown in enumerate(self._showings) if column_of(shown) == play.up):
            for index in self._hands_of.get(play.row[:2], ()):
                hand, legal = table.hands[index], table.legal[index][column]
                legal = tuple(a for a in legal if a != "split" or not hand.split_from)
                charted, *actions = (
                    action_in(cells, hand, play.up, legal) for cells in (chart.cells, *sides)
                )
                worth = self._worth[:, index, column]
                gains += worth[list(map(ACTIONS.index, actions))] - worth[ACTIONS.index(charted)]
        return gains
