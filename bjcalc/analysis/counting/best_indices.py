"""The best whole-number count for each index play, and what the play then gains under some bets."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.by_count import ByCount
from bjcalc.analysis.counting.dealt_shoes import BY_BEST_PLAY, BY_CHART, CountingPlayer, DealtShoes
from bjcalc.game.charts.chart import action_in
from bjcalc.game.charts.indices import (
    INSURANCE,
    IndexPlay,
    changed_cells,
    decides_surrender,
    decision,
)
from bjcalc.game.charts.rows import Column, Row, column_of, rows_of
from bjcalc.game.moves import ACTIONS, actions_of
from bjcalc.numeric import Array

_LEAST_GAIN = 5e-7
"""A round, in smallest bets. Less than this is zero to the places that are printed."""
_STANDARD_ERRORS = 3
"""A gain must be this many of them, or it may be noise."""


class Gaining(NamedTuple):
    asked: IndexPlay
    play: IndexPlay
    """The same at its best count."""
    gain: float
    """A round, over the chart and the plays of its cell that were placed before it."""


class Ranking:
    """Sums each action's EV, weighted by the bet, by the count at which it was chosen."""

    def __init__(
        self, player: CountingPlayer, table: ByCount, batches: Sequence[DealtShoes], bets: Array
    ) -> None:
        self.player, self.counts = player, table.counts
        self._showings = player.rules.dealer.showings
        self._met = np.zeros((len(player.game.hands), len(self._showings), len(self.counts)))
        """[hand, what shows, count]: the choices that had a bet on them."""
        self._ev = np.zeros((2, len(ACTIONS), *self._met.shape))
        """The same, by how the hand is played on and by action."""
        self._offers, self._insurance = np.zeros((2, len(self.counts)))
        rounds = sum(len(batch.net) for batch in batches)
        for batch in batches:
            self._add(batch, bets[self._column_of(batch.count_at_start)] / rounds)
        self._hands_of: dict[tuple[object, ...], list[int]] = {}
        for index, hand in enumerate(player.game.hands):
            for row in rows_of(hand) if hand.size > 1 else ():
                self._hands_of.setdefault(row[:2], []).append(index)

    def _add(self, batch: DealtShoes, staked: Array) -> None:
        """`staked` is each round's bet, over the number of rounds."""
        player, decisions, offers = self.player, batch.decisions, batch.insurances
        hands, shape = player.game.hand_of[decisions.state], self._met.shape
        cell = np.ravel_multi_index(
            (hands, decisions.column, self._column_of(decisions.counts)), shape
        )
        weight = staked[decisions.round] / player.rules.hands_dealt
        self._met += np.bincount(cell[weight > 0], minlength=self._met.size).reshape(shape)
        evs = player.evs(decisions)
        for way, name in product((BY_CHART, BY_BEST_PLAY), actions_of(player.rules)):
            action = ACTIONS.index(name)
            sums = np.bincount(cell, weight * evs[:, way, action], self._met.size)
            self._ev[way, action] += sums.reshape(shape)
        columns, weight = self._column_of(offers.counts), staked[offers.round]
        self._offers += np.bincount(columns[weight > 0], minlength=len(self.counts))
        self._insurance += np.bincount(columns, weight * offers.gain, len(self.counts))

    def _column_of(self, count: Array) -> Array:
        """Where a count lies in `counts`. Those beyond it go with its ends."""
        column: Array = np.clip(count, self.counts[0], self.counts[-1]) - self.counts[0]
        return column

    def gaining(
        self, plays: Iterable[IndexPlay], settled: Iterable[IndexPlay] = ()
    ) -> list[Gaining]:
        """Those that gain beyond doubt, each at its best count; the most valuable first.

        The plays of one cell are placed from the usual counts outwards, and surrender last: it has
        to beat the right play at each count, and not just the chart's. A play that is among
        `settled` keeps the count that it has there.
        """
        indices = {decision(play): int(play.count) for play in settled}
        by_cell: dict[tuple[Row, Column], list[Gaining]] = defaultdict(list)
        for play in sorted(plays, key=lambda play: (decides_surrender(play), abs(play.count))):
            placed = by_cell[play.row, play.up]
            if best := self._best(play, placed, indices.get(decision(play))):
                placed.append(best)
        gaining = (play for placed in by_cell.values() for play in placed)
        return sorted(gaining, key=lambda play: -play.gain)

    def _best(self, play: IndexPlay, placed: list[Gaining], index: int | None) -> Gaining | None:
        """The count assumes best play afterwards, as break-even counts do. The gain does not."""
        # Indices for the same choice stay in the order of their break-even counts.
        rivals = [
            other for other in placed if decides_surrender(other.play) == decides_surrender(play)
        ]
        lower = (other.play.count for other in rivals if other.asked.count < play.count)
        higher = (other.play.count for other in rivals if other.asked.count >= play.count)
        low, high = max(lower, default=-math.inf), min(higher, default=math.inf)
        between = (low <= self.counts) & (self.counts < high)
        if not between.any():
            return None
        gains, met = self._gains(play, [other.play for other in placed])
        (above, below), counts = gains[..., between], self.counts[between]

        if index is None:
            totals = np.append(0, np.cumsum((below - above)[BY_BEST_PLAY]))
            tied = counts[0] + np.flatnonzero(totals >= totals.max() - 1e-15)
            index = int(tied[abs(tied - play.count).argmin()])
        by_count = np.where(counts >= index, above[BY_CHART], below[BY_CHART])
        # The EVs have no luck in them. The noise is in how often each count was met.
        error = math.sqrt((by_count**2 / np.maximum(met[between], 1)).sum())
        if by_count.sum() < max(_STANDARD_ERRORS * error, _LEAST_GAIN) or not low < index < high:
            return None
        return Gaining(play, replace(play, count=index), float(by_count.sum()))

    def _gains(self, play: IndexPlay, others: list[IndexPlay]) -> tuple[Array, Array]:
        """[at or above its index or below, way of playing on, count]: the gain of playing so.

        Also, by count, how many choices it changes.
        """
        gains, met = np.zeros((2, 2, len(self.counts))), np.zeros(len(self.counts))
        if play.row == INSURANCE:
            gains[0] = self._insurance
            return gains, self._offers
        game, chart = self.player.game, self.player.game.chart
        columns = [n for n, shown in enumerate(self._showings) if column_of(shown) == play.up]
        steps = sorted({self.counts[0], *(other.count for other in others), math.inf})
        for start, end in pairwise(steps):
            span = (start <= self.counts) & (self.counts < end)
            # The play is tried at a count just above `start`, from either side of it.
            plays = [*others, replace(play, count=start + 0.25)]
            without, above, below = (
                {**chart.cells, **changed_cells(chart, in_force, count)}
                for in_force, count in ((others, start), (plays, start + 0.5), (plays, start))
            )
            for column, index in product(columns, self._hands_of.get(play.row[:2], ())):
                hand, legal = game.hands[index], game.legal[index][column]
                legal = tuple(a for a in legal if a != "split" or not hand.split_from)
                usual, *sides = (
                    ACTIONS.index(action_in(cells, hand, play.up, legal))
                    for cells in (without, above, below)
                )
                ev = self._ev[:, :, index, column] * span
                gains += [ev[:, action] - ev[:, usual] for action in sides]
                if sides != [usual, usual]:
                    met += self._met[index, column] * span
        return gains, met
