"""Many rounds at a flat bet, each off the top of a fresh shoe."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist

import numpy as np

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


@dataclass(frozen=True, kw_only=True)
class Session:
    """The net result of `rounds` rounds, in initial bets."""

    rounds: int
    exact: bool
    """Whether a round's exact distribution was convolved."""
    ahead: float
    """The chance of a net above zero."""
    percentiles: Mapping[float, float]
    rtp_band: tuple[float, float]
    """Where an honest game's measured RTP per initial bet falls 95 times in 100."""
    curve: tuple[tuple[float, float], ...]
    """Net results and their density, smoothed for drawing."""
    normal: bool = False
    """Whether these are a normal approximation, and no convolution."""


@dataclass(frozen=True, kw_only=True)
class Ruin:
    """Being down the bankroll or more after any round. Doubles and splits never lack money."""

    bankroll: float
    chance: float
    exact: bool
    """Whether a round's exact distribution was followed round by round."""
    brownian: bool = False
    """Whether it is the first passage of a Brownian motion instead."""


class Walk:
    """One round's mean and deviation and, where it is known, its distribution on an even grid."""

    def __init__(
        self,
        ev: float,
        sd: float,
        distribution: Mapping[float, float] | None,
        *,
        exact: bool = True,
    ) -> None:
        self.ev, self.sd, self.exact = ev, sd, exact
        self.chances: Array | None = None
        nets = {
            Fraction(net).limit_denominator(10**9): p for net, p in (distribution or {}).items()
        }
        self.step = Fraction(1, math.lcm(*(net.denominator for net in nets)))
        self.lowest = int(min(nets, default=0) / self.step)
        if nets and (max(nets) - min(nets)) / self.step < _MOST_POINTS:
            places = [int(net / self.step) - self.lowest for net in nets]
            self.chances = np.bincount(places, list(nets.values())) / sum(nets.values())

    def reach(self, rounds: int) -> int:
        """In steps of the grid, how far the sum can stray from its mean."""
        return math.ceil((_REACH * self.sd * math.sqrt(rounds) + 64) / self.step)

    def session(self, rounds: int, boxes: int) -> Session:
        mean, sd = self.ev * rounds, self.sd * math.sqrt(rounds)
        edges = mean + max(sd, 1) * np.linspace(-4.5, 4.5, _CURVE_POINTS + 1)
        convolved = self.chances is not None and 2 * self.reach(rounds) < _MOST_POINTS
        if self.chances is not None and convolved:
            nets, chances = self._sum(self.chances, rounds)
            below = np.cumsum(chances)
            ahead = float(chances[nets > 0].sum())
            percentiles = {p: float(nets[np.searchsorted(below, p - 1e-12)]) for p in PERCENTILES}
            step = float(self.step)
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
            exact=convolved and self.exact,
            normal=not convolved,
            ahead=min(ahead, 1.0),
            percentiles=FrozenDict(percentiles),
            rtp_band=(1 + percentiles[0.025] / bets, 1 + percentiles[0.975] / bets),
            curve=tuple(zip(middles.tolist(), density.tolist(), strict=True)),
        )

    def _sum(self, chances: Array, rounds: int) -> tuple[Array, Array]:
        """Convolve by a power of the Fourier transform, on a circle that holds all likely sums."""
        reach = self.reach(rounds)
        size = 1 << max(2 * reach, len(chances)).bit_length()
        circle = np.fft.irfft(np.fft.rfft(chances, size) ** rounds, size)
        steps = round(self.ev * rounds / self.step) + np.arange(-reach, reach)
        summed = np.maximum(circle[(steps - rounds * self.lowest) % size], 0)
        return steps * float(self.step), summed

    def ruin(self, bankroll: float, rounds: int) -> Ruin:
        depth = math.ceil(Fraction(str(bankroll)) / self.step)
        height = self.reach(rounds) + math.ceil(max(self.ev, 0) * rounds / self.step)
        if self.chances is None or (depth + height) * len(self.chances) * rounds > _MOST_WORK:
            return Ruin(
                bankroll=bankroll,
                chance=self._brownian(bankroll, rounds),
                exact=False,
                brownian=True,
            )
        # alive[n] is the chance of being n + 1 steps above ruin. What leaves the top never returns.
        alive, lost = np.zeros(depth + height), 0.0
        alive[depth - 1] = 1
        fall = max(-self.lowest, 0)
        chances = np.concatenate([np.zeros(max(self.lowest, 0)), self.chances, np.zeros(fall)])
        for _ in track(range(rounds), "Rounds"):
            moved = np.convolve(alive, chances)
            lost += moved[:fall].sum()
            alive = moved[fall : fall + len(alive)]
        return Ruin(bankroll=bankroll, chance=min(float(lost), 1.0), exact=self.exact)

    def _brownian(self, bankroll: float, rounds: int) -> float:
        """The first passage of a Brownian motion with the same drift and variance."""
        mean, sd = self.ev * rounds, self.sd * math.sqrt(rounds)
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
