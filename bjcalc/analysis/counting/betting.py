"""What a ramp of bets earns, and what it risks."""

import math
from dataclasses import dataclass

import numpy as np

from bjcalc.analysis.counting.bets import Bets
from bjcalc.analysis.counting.by_count import ByCount, Estimate, error
from bjcalc.errors import InputError
from bjcalc.numeric import Array

_RAREST, _STANDARD_ERRORS = 1e-4, 3
"""A count raises the bet only if it is this common, and its edge is this far above zero."""


@dataclass(frozen=True, kw_only=True)
class Betting:
    """What a ramp of bets wins and risks. Sampled. Amounts are in smallest bets, over all rounds
    dealt.

    Attributes:
        ramp: The bets at a count of `ramp_from` or less, at one more, and so on. The last holds
            above that.
        ramp_from: The count of the ramp's first bet.
        best: True for the best ramp within a spread, and false for one that was given.
        wong_in: The count below which nothing is bet; None if every round is played.
        played_share: The share of rounds with a bet.
        average_bet: The mean initial bet, in smallest bets.
        average_bet_error: The standard error of `average_bet`.
        win_per_100: The expected win in 100 rounds, in smallest bets.
        win_error: The standard error of `win_per_100`.
        sd_per_100: The standard deviation of 100 rounds, in smallest bets.
        sd_error: The standard error of `sd_per_100`.
        n0: The rounds after which the expected win is one standard deviation; None if the bets
            lose.
        score: 1,000,000 / `n0`, and 0 if the bets lose.
        score_error: The standard error of `score`.
        bankroll: The bankroll that was given, in smallest bets.
        risk_of_ruin: The chance of ever losing that bankroll. Approximate.
        risk: The target risk of ruin.
        bankroll_for_risk: The bankroll whose risk of ruin is `risk`, in smallest bets.
        n0_error: The standard error of `n0`.
        risk_of_ruin_error: The standard error of `risk_of_ruin`.
        bankroll_for_risk_error: The standard error of `bankroll_for_risk`.
        unit: The smallest bet, in the units that it was given in.
    """

    ramp: tuple[float, ...]
    ramp_from: int
    best: bool
    wong_in: int | None
    played_share: float
    average_bet: float
    average_bet_error: float
    win_per_100: float
    win_error: float
    sd_per_100: float
    sd_error: float
    n0: float | None
    score: float
    score_error: float
    bankroll: float | None
    risk_of_ruin: float | None
    risk: float
    bankroll_for_risk: float | None
    n0_error: float
    risk_of_ruin_error: float
    bankroll_for_risk_error: float
    unit: float

    def bet_at(self, count: int) -> float:
        """The bet at this count, in smallest bets."""
        if self.wong_in is not None and count < self.wong_in:
            return 0
        return self.ramp[min(max(count - self.ramp_from, 0), len(self.ramp) - 1)]


def _moments(estimate: Estimate, bets: Array) -> tuple[Array, Array]:
    """A round's mean and variance. Any axes before the count stay."""
    frequency, mean, square = estimate
    win = (frequency * bets * mean).sum(-1)
    return win, (frequency * bets**2 * square).sum(-1) - win**2


def bets_by_count(table: ByCount, asked: Bets, *, true_count: bool) -> Array:
    plays = table.counts >= (-math.inf if asked.wong_in is None else asked.wong_in)
    if asked.spread is None:
        bets = np.take(asked.ramp, table.counts - asked.ramp_from, mode="clip") * plays
    else:
        bets = _best_ramp(table, asked.spread, asked.chip, plays, true_count=true_count)
    if not bets @ table.whole.frequency:
        raise InputError("no round is bet on: the count never reaches that wong-in or that ramp")
    return bets  # type: ignore[no-any-return]


def _best_ramp(
    table: ByCount, spread: float, chip: float | None, plays: Array, *, true_count: bool
) -> Array:
    """In proportion to edge over mean square, held within the spread, and never falling.

    The win less some multiple of the variance is a parabola in each bet, so at every scale the
    nearest whole number of chips is the best.
    """
    frequency, mean, square = table.whole
    raises = (frequency > _RAREST) & (mean > _STANDARD_ERRORS * error(table.parts.mean))
    if true_count:
        raises &= table.counts > 0
    kelly = np.maximum.accumulate(np.where(raises, mean / square, 0))
    # The best scale is often one at which a count just reaches the largest bet.
    scales = np.union1d(np.geomspace(1, 1e7, 2000), spread / kelly[kelly > 0])
    ramps = np.clip(np.outer(scales, kelly), 1, spread) * plays
    if chip:
        ramps = np.round(ramps / chip) * chip
    win, variance = _moments(table.whole, ramps)
    merit = win / np.sqrt(np.maximum(variance, 1e-300))
    smallest_best = np.argmax(merit >= merit.max() - 1e-12)
    ramp: Array = np.round(ramps[smallest_best], 12 if chip else 2)
    return ramp


def betting(table: ByCount, asked: Bets, bets: Array, *, true_count: bool) -> Betting:
    win, variance = map(float, _moments(table.whole, bets))
    wins, variances = _moments(table.parts, bets)
    ramp, ramp_from = asked.ramp, asked.ramp_from
    if asked.spread is not None:
        changes = np.flatnonzero(np.diff(bets))
        first = -table.counts[0] if true_count else changes[0] if len(changes) else 0
        last = max(changes[-1] + 1 if len(changes) else 0, first)
        ramp, ramp_from = tuple(bets[first : last + 1].tolist()), int(table.counts[first])
    # A Brownian motion ever loses a bankroll B with the chance exp(-2 B win / variance).
    ruin = 2 * win / variance if win > 0 else 0
    win_error = float(error(wins))
    score = 1e6 * max(win, 0) ** 2 / variance
    score_error = float(error(1e6 * np.maximum(wins, 0) ** 2 / np.maximum(variances, 1e-300)))
    n0 = variance / win**2 if win > 0 else None
    risk_of_ruin = None if asked.bankroll is None else math.exp(-ruin * asked.bankroll)
    needed = -math.log(asked.risk) / ruin if ruin else None
    # N0 goes as one over SCORE, and a bankroll nearly as one over the win.
    doubt = win_error / max(abs(win), 1e-300)
    return Betting(
        ramp=ramp,
        ramp_from=ramp_from,
        best=asked.spread is not None,
        wong_in=asked.wong_in,
        played_share=float(table.whole.frequency @ (bets > 0)),
        average_bet=float(table.whole.frequency @ bets),
        average_bet_error=float(error(table.parts.frequency @ bets)),
        win_per_100=100 * win,
        win_error=100 * win_error,
        sd_per_100=10 * math.sqrt(variance),
        sd_error=10 * float(error(np.sqrt(np.maximum(variances, 0)))),
        n0=n0,
        score=score,
        score_error=score_error,
        bankroll=asked.bankroll,
        risk_of_ruin=risk_of_ruin,
        risk=asked.risk,
        bankroll_for_risk=needed,
        n0_error=n0 * score_error / score if n0 else 0,
        risk_of_ruin_error=risk_of_ruin ** max(1 - doubt, 0) - risk_of_ruin if risk_of_ruin else 0,
        bankroll_for_risk_error=needed * doubt if needed else 0,
        unit=asked.unit,
    )
