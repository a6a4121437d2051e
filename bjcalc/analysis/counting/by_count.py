"""Each count's frequency, edge and variance, estimated from dealt shoes.

Four things cut the noise. Rounds are valued by what they were expected to win. The chart's value is
its linear part on every shoe, plus its exact remainder on some. How often each count lies at each
depth is known exactly, which corrects how often the sample met it. And what the count cannot see of
the linear part is known to average 0 there, which corrects the sample's luck in it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import lgamma
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.counter import Counter
from bjcalc.analysis.counting.dealt_shoes import DealtShoes
from bjcalc.analysis.counting.linear_part import LinearPart
from bjcalc.game.cards import RANKS
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array, ratio_or_zero

GROUPS = 20
"""The shoes fall into this many groups. Leaving out one at a time gives the standard errors."""
_BANDS = 6
_EXACT_A_BATCH = 1750
"""The shoes that are valued exactly. Rare counts, which get the big bets, have over their share."""
_PRIOR_ROUNDS = 300
"""A count's mean square leans on that of all counts, as if by this many more rounds."""
_MOST_WORK = 3e8


@dataclass(frozen=True, kw_only=True)
class AtCount:
    """Rounds that start at one count, per initial bet. Sampled, with standard errors."""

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


class ByCount:
    def __init__(
        self,
        batches: Sequence[DealtShoes],
        shoe: Shoe,
        counter: Counter,
        value: Callable[[Array], Array],
    ) -> None:
        cut = batches[0].counts.shape[1]
        lowest = min(batch.counts.min() for batch in batches)
        self.counts = np.arange(lowest, max(batch.counts.max() for batch in batches) + 1)
        self._band = np.append(0, 1 + np.arange(cut - 1) * _BANDS // max(cut - 1, 1))
        """By depth. The top of the shoe is a band of its own."""
        self._shape = (GROUPS, _BANDS + 1, len(self.counts))
        self._top, self._effects = LinearPart.of(shoe, value)
        self._untracked = _untracked(self._effects, shoe, counter.system.tags)
        self._expected = self._expected_places(shoe, counter, cut)
        self.rounds = sum(len(batch.net) for batch in batches)
        self.shoes = sum(len(batch.shoes) for batch in batches)
        sums = np.sum([self._sums(batch, value) for batch in batches], axis=0)
        self.whole = self._estimate(sums.sum(1))
        parts = [self._estimate(sums.sum(1) - sums[:, group]) for group in range(GROUPS)]
        self.parts = Estimate(*map(np.array, zip(*parts, strict=True)))

    def rows(self) -> tuple[AtCount, ...]:
        frequency, mean, square = self.whole
        errors = [error(part) for part in (*self.parts[:2], self.parts.square - self.parts.mean**2)]
        return tuple(
            AtCount(
                count=int(self.counts[n]),
                frequency=float(frequency[n]),
                ev=float(mean[n]),
                variance=float(square[n] - mean[n] ** 2),
                frequency_error=float(errors[0][n]),
                ev_error=float(errors[1][n]),
                variance_error=float(errors[2][n]),
            )
            for n in np.flatnonzero(frequency)
        )

    def place_of(self, batch: DealtShoes) -> Array:
        """Each round's count before the deal, as a place in `counts`."""
        return batch.counts[batch.shoe, batch.depth] - self.counts[0]  # type: ignore[no-any-return]

    def _by_depth(self, effects: Array, batch: DealtShoes) -> Array:
        """[shoe, cards dealt]: what the cards dealt do to a round that would start there."""
        cut, size = len(self._band), batch.shoes.shape[1]
        gone = np.pad(effects[batch.shoes[:, : cut - 1]].cumsum(1), ((0, 0), (1, 0)))
        return gone / (size - np.arange(cut))  # type: ignore[no-any-return]

    def _sums(self, batch: DealtShoes, value: Callable[[Array], Array]) -> Array:
        """[what, group, band, count]"""
        size = np.prod(self._shape)
        linear = self._top + self._by_depth(self._effects, batch)[batch.shoe, batch.depth]

        place, groups = self.place_of(batch), np.arange(len(batch.shoes)) % GROUPS
        rarity = np.bincount(place)[place] ** -0.6
        wanted = _EXACT_A_BATCH * rarity / rarity.sum()
        exact = np.flatnonzero(np.random.default_rng(len(place)).random(len(place)) < wanted)
        left = [
            np.bincount(batch.shoes[batch.shoe[n], batch.depth[n] :], minlength=len(RANKS))
            for n in exact
        ]
        curved = value(np.array(left)) - linear[exact]

        where = (groups[:, None], self._band, batch.counts - self.counts[0])
        places = np.ravel_multi_index(where, self._shape)
        starts = places[batch.shoe, batch.depth]
        sums = [
            np.bincount(places.ravel(), minlength=size),
            np.bincount(places.ravel(), self._by_depth(self._untracked, batch).ravel(), size),
            *(np.bincount(starts, by, size) for by in (None, linear + batch.gain, batch.net**2)),
            *(np.bincount(starts[exact], by, size) for by in (None, curved)),
        ]
        return np.reshape(sums, (-1, *self._shape))

    def _estimate(self, sums: Array) -> Estimate:
        places, luck, rounds, gains, squares, exact, curved = sums
        gains = gains - rounds * ratio_or_zero(luck, places)
        weight = np.ones(places.shape)
        if self._expected is not None:
            weight = ratio_or_zero(self._expected * places[0].sum(), places)
        met, gained = (rounds * weight).sum(0), (gains * weight).sum(0)
        usual = squares.sum() / rounds.sum()
        square = (squares.sum(0) + _PRIOR_ROUNDS * usual) / (rounds.sum(0) + _PRIOR_ROUNDS)
        return Estimate(
            met / met.sum(),
            ratio_or_zero(gained, met) + ratio_or_zero(curved.sum(0), exact.sum(0)),
            square,
        )

    def _expected_places(self, shoe: Shoe, counter: Counter, cut: int) -> Array | None:
        """[band, count]: the places in one shoe that have that count, on average."""
        found = _running_counts(shoe, counter.system.tags, cut)
        if found is None:
            return None
        running, chances = found
        place = counter.at(running, shoe.size - np.arange(cut)[:, None]) - self.counts[0]
        inside = (place >= 0) & (place < len(self.counts))
        cells = (self._band[:, None] * len(self.counts) + place)[inside]
        shape = self._shape[1:]
        return np.bincount(cells, chances[inside], np.prod(shape)).reshape(shape)


def error(parts: Array) -> Array:
    """The standard error of a figure, from its values with each group left out."""
    return np.sqrt((GROUPS - 1) * parts.var(0))  # type: ignore[no-any-return]


def _untracked(effects: Array, shoe: Shoe, tags: Sequence[float]) -> Array:
    """How each rank's effect differs from that of all cards with its tag."""
    alike = np.equal.outer(tags, tags) * shoe.counts
    return effects - ratio_or_zero(alike @ effects, alike.sum(1))


def _running_counts(shoe: Shoe, tags: Sequence[float], cut: int) -> tuple[Array, Array] | None:
    """The sums of tags, and their chances by [cards dealt, sum]; None if that is too much work."""
    steps = next((n for n in (1, 2) if all(tag * n % 1 == 0 for tag in tags)), 0)
    cards = {round(tag * steps): 0 for tag in tags}
    for tag, count in zip(tags, shoe.counts, strict=True):
        cards[round(tag * steps)] += count
    low, high = (sum(side(tag, 0) * count for tag, count in cards.items()) for side in (min, max))
    if not steps or shoe.size * cut * (high - low) > _MOST_WORK or shoe.size > 1000:
        return None
    ways = np.zeros((cut, high - low + 1))
    ways[0, -low] = 1
    for tag, count in cards.items():
        before, ways = ways, np.zeros_like(ways)
        for taken in range(min(count, cut - 1) + 1):
            choose = np.exp(lgamma(count + 1) - lgamma(taken + 1) - lgamma(count - taken + 1))
            ways[taken:] += choose * np.roll(before[: cut - taken], tag * taken, axis=1)
    return np.arange(low, high + 1) / steps, ways / ways.sum(1, keepdims=True)
