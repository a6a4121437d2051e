"""Each count's frequency, edge and variance, estimated from dealt shoes.

Three things cut the noise:

- Rounds count at their expected value, and not as they fell.
- How often each count lies at each depth is known exactly, so the sample is weighted to match.
- Cards with equal tags differ in effect. That difference averages zero, so its sample mean is
  subtracted.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import lgamma
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.counter import CardCounter
from bjcalc.analysis.counting.dealt_shoes import DealtShoes, running_sums
from bjcalc.analysis.counting.linear_part import LinearPart
from bjcalc.engine.dealing.array_dealer import counts_left
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array, ratio_or_zero

GROUPS = 20
"""The shoes fall into this many groups. Leaving out one at a time gives the standard errors."""
_BANDS = 6
"""The depths fall into this many bands, and the top of the shoe is one more."""
_PRIOR_ROUNDS = 300
"""A count's mean square leans on that of all counts, as if by this many more rounds."""
_MOST_WORK, _MOST_CARDS = 3e8, 1000


@dataclass(frozen=True, kw_only=True)
class AtCount:
    """The rounds that start at one count. Sampled.

    Attributes:
        count: The count before the deal.
        frequency: Their share of all rounds.
        ev: The player's EV, in initial bets.
        variance: Of a round's net, in initial bets squared.
        frequency_error: The standard error of `frequency`.
        ev_error: The standard error of `ev`.
        variance_error: The standard error of `variance`.
    """

    count: int
    frequency: float
    ev: float
    variance: float
    frequency_error: float
    ev_error: float
    variance_error: float


class Estimate(NamedTuple):
    """By count; or by [group left out, count]."""

    frequency: Array
    mean: Array
    square: Array


class _CountSums(NamedTuple):
    """Each is by [band of depth, count], after any axis for the groups."""

    positions: Array
    """The positions in the shoes at which the count stood, whether or not a round began there."""
    untracked: Array
    """Over those: the effect on the EV that the tags do not see."""
    rounds: Array
    evs: Array
    squares: Array
    """Over the rounds: their expected values, and the squares of their nets."""


class ByCount:
    def __init__(
        self,
        batches: Iterable[DealtShoes],
        shoe: Shoe,
        cut: int,
        counter: CardCounter,
        chart_ev: Callable[[Array], Array],
    ) -> None:
        """Only sums are kept of the batches, so their number takes no memory."""
        self._band = np.append(0, 1 + np.arange(cut - 1) * _BANDS // max(cut - 1, 1))
        self._chart_ev = chart_ev
        self._untracked = _untracked(
            LinearPart.of(shoe, chart_ev).effects, shoe, counter.system.tags
        )
        self.rounds = self.shoes = 0
        at_count: dict[int, Array] = {}
        for batch in batches:
            for count, its_sums in self._sums_by_count(batch).items():
                at_count[count] = at_count.get(count, 0) + its_sums
            self.rounds += len(batch.net)
            self.shoes += len(batch.shoes)
        self.counts = np.arange(min(at_count), max(at_count) + 1)
        nothing = np.zeros_like(at_count[min(at_count)])
        sums = np.stack([at_count.get(count, nothing) for count in self.counts.tolist()], axis=-1)

        self._expected = self._expected_positions(shoe, counter, cut)
        total = sums.sum(1)
        self.whole = self._estimate(_CountSums(*total))
        parts = [self._estimate(_CountSums(*(total - sums[:, group]))) for group in range(GROUPS)]
        self.parts = Estimate(*map(np.array, zip(*parts, strict=True)))

    def rows(self) -> tuple[AtCount, ...]:
        whole, parts = self.whole, self.parts
        columns = {
            "frequency": whole.frequency,
            "ev": whole.mean,
            "variance": whole.square - whole.mean**2,
            "frequency_error": error(parts.frequency),
            "ev_error": error(parts.mean),
            "variance_error": error(parts.square - parts.mean**2),
        }
        return tuple(
            AtCount(
                count=int(self.counts[row]),
                **{name: float(values[row]) for name, values in columns.items()},
            )
            for row in np.flatnonzero(whole.frequency)
        )

    def _sums_by_count(self, batch: DealtShoes) -> dict[int, Array]:
        """For each count, by [field of `_CountSums`, group, band]."""
        cut, size, lowest = len(self._band), batch.shoes.shape[1], int(batch.counts.min())
        shape = (int(batch.counts.max()) - lowest + 1, GROUPS, _BANDS + 1)
        group = np.arange(len(batch.shoes))[:, None] % GROUPS
        # [shoe, cards dealt]: the cell of `shape` that it falls in.
        cell = ((batch.counts - lowest) * GROUPS + group) * (_BANDS + 1) + self._band
        untracked = running_sums(self._untracked.take(batch.shoes[:, : cut - 1])) / (
            size - np.arange(cut)
        )
        evs = self._chart_ev(counts_left(batch.shoes, batch.shoe, batch.depth)) + batch.gain

        def summed(cells: Array, weights: Array | None = None) -> Array:
            return np.bincount(cells, weights, np.prod(shape)).reshape(shape)

        at_start = cell[batch.shoe, batch.depth]
        sums = _CountSums(
            positions=summed(cell.ravel()),
            untracked=summed(cell.ravel(), untracked.ravel()),
            rounds=summed(at_start),
            evs=summed(at_start, evs),
            squares=summed(at_start, batch.net**2),
        )
        return dict(enumerate(np.stack(sums, axis=1), lowest))

    def _estimate(self, sums: _CountSums) -> Estimate:
        evs = sums.evs - sums.rounds * ratio_or_zero(sums.untracked, sums.positions)
        weight = np.ones(evs.shape)
        if self._expected is not None:
            shoes = sums.positions[0].sum()  # each shoe has one position at its top
            weight = ratio_or_zero(self._expected * shoes, sums.positions)
        rounds = (sums.rounds * weight).sum(0)
        usual_square = sums.squares.sum() / sums.rounds.sum()
        square = (sums.squares.sum(0) + _PRIOR_ROUNDS * usual_square) / (
            sums.rounds.sum(0) + _PRIOR_ROUNDS
        )
        return Estimate(rounds / rounds.sum(), ratio_or_zero((evs * weight).sum(0), rounds), square)

    def _expected_positions(self, shoe: Shoe, counter: CardCounter, cut: int) -> Array | None:
        """[band, count]: the positions in one shoe that have that count, on average."""
        distribution = _running_counts(shoe, counter.system.tags, cut)
        if distribution is None:
            return None
        running, chances = distribution
        column = counter.at(running, shoe.size - np.arange(cut)[:, None]) - self.counts[0]
        was_met = (column >= 0) & (column < len(self.counts))
        cells = (self._band[:, None] * len(self.counts) + column)[was_met]
        shape = (_BANDS + 1, len(self.counts))
        return np.bincount(cells, chances[was_met], np.prod(shape)).reshape(shape)


def error(parts: Array) -> Array:
    """The standard error of a figure, from its values with each group left out."""
    errors: Array = np.sqrt((GROUPS - 1) * parts.var(0))
    return errors


def _untracked(effects: Array, shoe: Shoe, tags: Sequence[float]) -> Array:
    """How each rank's effect differs from that of all cards with its tag."""
    same_tag = np.equal.outer(tags, tags) * shoe.counts
    differences: Array = effects - ratio_or_zero(same_tag @ effects, same_tag.sum(1))
    return differences


def _running_counts(shoe: Shoe, tags: Sequence[float], cut: int) -> tuple[Array, Array] | None:
    """The sums of tags, and their chances by [cards dealt, sum]; None if that is too much work.

    The ways to deal so many cards with such a sum are built up one tag at a time.
    """
    scale = next((scale for scale in (1, 2) if all(tag * scale % 1 == 0 for tag in tags)), 0)
    cards_by_tag = dict.fromkeys((round(tag * scale) for tag in tags), 0)
    for tag, count in zip(tags, shoe.counts, strict=True):
        cards_by_tag[round(tag * scale)] += count
    lowest = sum(tag * count for tag, count in cards_by_tag.items() if tag < 0)
    highest = sum(tag * count for tag, count in cards_by_tag.items() if tag > 0)
    if not scale or shoe.size * cut * (highest - lowest) > _MOST_WORK or shoe.size > _MOST_CARDS:
        return None
    ways = np.zeros((cut, highest - lowest + 1))
    ways[0, -lowest] = 1
    for tag, count in cards_by_tag.items():
        before, ways = ways, np.zeros_like(ways)
        for taken in range(min(count, cut - 1) + 1):
            choose = np.exp(lgamma(count + 1) - lgamma(taken + 1) - lgamma(count - taken + 1))
            ways[taken:] += choose * np.roll(before[: cut - taken], tag * taken, axis=1)
    return np.arange(lowest, highest + 1) / scale, ways / ways.sum(1, keepdims=True)
