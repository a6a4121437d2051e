"""Many rounds at a flat bet, each off the top of a fresh shoe."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist

import numpy as np

from bjcalc.analysis.risk.net_grid import COARSE_STEP, NetGrid, exact_step
from bjcalc.frozen import FrozenDict
from bjcalc.numeric import Array
from bjcalc.progress import track

PERCENTILES = (0.005, 0.025, 0.05, 0.25, 0.5, 0.75, 0.95, 0.975, 0.995)

_REACH = 12
"""Results further than this many deviations from the mean have a chance far below rounding."""
_MOST_POINTS = 2**22
_MOST_WORK = 5e9
"""The multiplications, a few seconds' worth, up to which ruin is followed round by round."""
_CURVE_POINTS = 400
_OVERSHOOT = 0.5826
"""Siegmund's correction: a walk that is looked at once a round meets a barrier as a Brownian
motion meets one that is this many of a round's deviations further off."""


@dataclass(frozen=True, kw_only=True)
class Session:
    """The net result of many rounds.

    Attributes:
        rounds: The number of rounds.
        exact: Whether the figures are exact.
        ahead: The chance of a net win.
        percentiles: For each chance p, the p-quantile of the net result, in initial bets.
        rtp_band: Where an honest game's measured RTP per initial bet falls 95 times in 100.
        curve: Net results in initial bets, each with its density, smoothed for drawing.
        normal: Whether the figures come from a normal approximation.
    """

    rounds: int
    exact: bool
    ahead: float
    percentiles: Mapping[float, float]
    rtp_band: tuple[float, float]
    curve: tuple[tuple[float, float], ...]
    normal: bool


@dataclass(frozen=True, kw_only=True)
class Ruin:
    """The chance of being down a bankroll or more after any round. Doubles and splits never lack
    money.

    Attributes:
        bankroll: The bankroll, in initial bets.
        chance: The chance of losing it.
        exact: Whether the chance is exact.
        brownian: Whether it was approximated by a Brownian motion.
    """

    bankroll: float
    chance: float
    exact: bool
    brownian: bool


class Walk:
    """A player's net, round after round, from one round's mean, deviation and distribution."""

    def __init__(
        self, ev: float, sd: float, distribution: Mapping[float, float], *, exact: bool = True
    ) -> None:
        self.ev, self.sd, self.distribution, self.exact = ev, sd, distribution, exact
        self.step = exact_step(distribution)

    def _reach(self, rounds: int, step: Fraction) -> int:
        """In steps of a grid, how far the sum can stray from its mean."""
        return math.ceil((_REACH * self.sd * math.sqrt(rounds) + 64) / step)

    def _grid(self, affordable: Callable[[Fraction], bool]) -> NetGrid | None:
        """The exact grid, or else a coarse one, or none if that too takes too long."""
        steps = filter(affordable, (self.step, max(self.step, COARSE_STEP)))
        return next((NetGrid.of(self.distribution, step) for step in steps), None)

    def session(self, rounds: int, boxes: int) -> Session:
        mean, sd = self.ev * rounds, self.sd * math.sqrt(rounds)
        edges = mean + max(sd, 1) * np.linspace(-4.5, 4.5, _CURVE_POINTS + 1)
        span = max(self.distribution) - min(self.distribution)
        grid = self._grid(
            lambda step: max(2 * self._reach(rounds, step), span / step) < _MOST_POINTS
        )
        if grid:
            nets, chances = self._sum(grid, rounds)
            below = np.cumsum(chances)
            ahead = float(chances[nets > 0].sum())
            percentiles = {p: float(nets[np.searchsorted(below, p - 1e-12)]) for p in PERCENTILES}
            step = float(grid.step)
            unit = step * math.ceil(max((edges[1] - edges[0]) / step, 1))
            edges = np.arange(edges[0] // unit, edges[-1] // unit + 2) * unit - step / 2
            shares = np.histogram(nets, edges, weights=chances)[0]
        else:
            normal = NormalDist(mean, max(sd, 1e-300))
            ahead = 1 - normal.cdf(0) if sd else float(mean > 0)
            percentiles = {p: normal.inv_cdf(p) for p in PERCENTILES}
            shares = np.diff([normal.cdf(edge) for edge in edges.tolist()])
        middles, density = (edges[1:] + edges[:-1]) / 2, shares / np.diff(edges)
        bets = rounds * boxes
        return Session(
            rounds=rounds,
            exact=bool(grid and grid.step == self.step and self.exact),
            normal=not grid,
            ahead=min(ahead, 1.0),
            percentiles=FrozenDict(percentiles),
            rtp_band=(1 + percentiles[0.025] / bets, 1 + percentiles[0.975] / bets),
            curve=tuple(zip(middles.tolist(), density.tolist(), strict=True)),
        )

    def _sum(self, grid: NetGrid, rounds: int) -> tuple[Array, Array]:
        """Convolve by a power of the Fourier transform, on a circle that holds all likely sums."""
        reach = self._reach(rounds, grid.step)
        size = 1 << max(2 * reach, len(grid.chances)).bit_length()
        circle = np.fft.irfft(np.fft.rfft(grid.chances, size) ** rounds, size)
        steps = round(self.ev * rounds / grid.step) + np.arange(-reach, reach)
        summed = np.maximum(circle[(steps - rounds * grid.lowest) % size], 0)
        return steps * float(grid.step), summed

    def ruin(self, bankroll: float, rounds: int) -> Ruin:
        def depth(step: Fraction) -> int:
            return math.ceil(Fraction(str(bankroll)) / step)

        def points(step: Fraction) -> int:
            return (
                depth(step) + self._reach(rounds, step) + math.ceil(max(self.ev, 0) * rounds / step)
            )

        span = max(self.distribution) - min(self.distribution)
        grid = self._grid(lambda step: points(step) * (span / step + 1) * rounds <= _MOST_WORK)
        if not grid:
            mean, sd = self.ev * rounds, self.sd * math.sqrt(rounds)
            chance = brownian_ruin(bankroll + _OVERSHOOT * self.sd, mean, sd)
            return Ruin(bankroll=bankroll, chance=chance, exact=False, brownian=True)
        # alive[n] is the chance of being n + 1 steps above ruin. What leaves the top never returns.
        alive, lost = np.zeros(points(grid.step)), 0.0
        alive[depth(grid.step) - 1] = 1
        fall = max(-grid.lowest, 0)
        chances = np.concatenate([np.zeros(max(grid.lowest, 0)), grid.chances, np.zeros(fall)])
        for _ in track(range(rounds), "Rounds"):
            moved = np.convolve(alive, chances)
            lost += moved[:fall].sum()
            alive = moved[fall : fall + len(alive)]
        exact = self.exact and grid.step == self.step
        return Ruin(bankroll=bankroll, chance=min(float(lost), 1.0), exact=exact, brownian=False)


def brownian_ruin(bankroll: float, mean: float, sd: float) -> float:
    """The chance that a Brownian motion ever loses so much, on its way to that mean and sd."""
    if not sd:
        return float(mean <= -bankroll)
    direct, mirrored = (bankroll + mean) / sd, (bankroll - mean) / sd
    if mirrored < 30:
        returned = math.exp(-2 * mean * bankroll / sd**2) * _tail(mirrored)
    else:  # the same, where the exponential would overflow
        returned = NormalDist().pdf(min(abs(direct), 40)) / mirrored
    return min(_tail(direct) + returned, 1.0)


def _tail(deviations: float) -> float:
    return math.erfc(deviations / math.sqrt(2)) / 2
