"""A counter's plan in money and time: by the hour, for a trip, and for a bankroll."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bjcalc.analysis.counting.bets import Bets
from bjcalc.analysis.counting.betting import Betting, bets_by_count, betting
from bjcalc.analysis.counting.by_count import ByCount
from bjcalc.analysis.risk.session import brownian_ruin

_MOST_SPREADS_TRIED = 100


@dataclass(frozen=True, kw_only=True)
class SafeSpread:
    """The largest spread whose risk of ruin meets the target.

    Attributes:
        smallest: The smallest bet, in money.
        largest: The largest bet, in money.
        in_chips: Whether its bets are multiples of the chip that was given.
        win_per_hour: Its expected win in an hour, in money.
        risk_of_ruin: The chance of ever losing the bankroll with it. Approximate.
    """

    smallest: float
    largest: float
    in_chips: bool
    win_per_hour: float
    risk_of_ruin: float


@dataclass(frozen=True, kw_only=True)
class Money:
    """A counter's plan, in the units that the bets were given in. Sampled.

    Attributes:
        ramp: The bets in money, from the count of `Betting.ramp_from` up.
        chip: The amount that every bet is a multiple of, or None.
        rounds_per_hour: The rounds in an hour, with those that are only watched.
        win_per_hour: The expected win in an hour, in money.
        sd_per_hour: The standard deviation of an hour, in money.
        hours_to_n0: The hours after which the expected win is one standard deviation; None if the
            bets lose.
        bankroll: The bankroll that was given, in money.
        bankroll_for_risk: The bankroll that meets the target risk of ruin, in money; None if the
            bets lose.
        safe_spread: If the bets win but the bankroll is too small, the largest spread that it can
            bear.
        hours: The length of a trip in hours, or None.
        trip_win: The expected win in the trip, in money.
        trip_sd: The standard deviation of the trip, in money.
        trip_ruin: The chance of losing the bankroll at some time in the trip. Approximate.
    """

    ramp: tuple[float, ...]
    chip: float | None
    rounds_per_hour: float
    win_per_hour: float
    sd_per_hour: float
    hours_to_n0: float | None
    bankroll: float | None
    bankroll_for_risk: float | None
    safe_spread: SafeSpread | None
    hours: float | None
    trip_win: float | None
    trip_sd: float | None
    trip_ruin: float | None


def money(table: ByCount, asked: Bets, bet: Betting, *, true_count: bool) -> Money:
    unit, pace, hours = asked.unit, asked.rounds_per_hour, asked.hours
    win, sd = _win_per_hour(asked, bet), bet.sd_per_100 * unit * math.sqrt(pace / 100)
    trip = (win * hours, sd * math.sqrt(hours)) if hours else None
    bankroll = asked.bankroll and _amount(asked.bankroll * unit)
    too_small = bet.n0 and (bet.risk_of_ruin or 0) > asked.risk
    return Money(
        ramp=tuple(_amount(step * unit) for step in bet.ramp),
        chip=asked.chip and _amount(asked.chip * unit),
        rounds_per_hour=pace,
        win_per_hour=win,
        sd_per_hour=sd,
        hours_to_n0=bet.n0 and bet.n0 / pace,
        bankroll=bankroll,
        bankroll_for_risk=bet.bankroll_for_risk and bet.bankroll_for_risk * unit,
        safe_spread=_safe_spread(table, asked, true_count=true_count) if too_small else None,
        hours=hours,
        trip_win=trip[0] if trip else None,
        trip_sd=trip[1] if trip else None,
        trip_ruin=brownian_ruin(bankroll, *trip) if trip and bankroll else None,
    )


def _amount(product: float) -> float:
    """Without the last digits, which dividing by the smallest bet has blurred."""
    return float(f"{product:.11g}")


def _win_per_hour(asked: Bets, bet: Betting) -> float:
    return bet.win_per_100 * asked.unit * asked.rounds_per_hour / 100


def _safe_spread(table: ByCount, asked: Bets, *, true_count: bool) -> SafeSpread | None:
    def priced(bets: Bets) -> Betting:
        staked = bets_by_count(table, bets, true_count=true_count)
        return betting(table, bets, staked, true_count=true_count)

    needed = priced(asked._replace(chip=None)).bankroll_for_risk
    for smaller in _smaller_bets(asked, needed or math.inf):
        bet = priced(smaller)
        if bet.risk_of_ruin is not None and bet.risk_of_ruin <= asked.risk:
            return SafeSpread(
                smallest=_amount(smaller.unit),
                largest=_amount(smaller.unit * (smaller.spread or max(smaller.ramp))),
                in_chips=bool(smaller.chip),
                win_per_hour=_win_per_hour(smaller, bet),
                risk_of_ruin=bet.risk_of_ruin,
            )
    return None


def _smaller_bets(asked: Bets, needed: float) -> Iterator[Bets]:
    """First with a lower largest bet. A narrow spread wins too little, so then all bets shrink.

    `needed` is the bankroll that meets the risk, in smallest bets.
    """
    assert asked.bankroll
    if asked.spread:
        step = asked.chip or 1
        step *= math.ceil(asked.spread / step / _MOST_SPREADS_TRIED)
        for spread in np.arange(1, asked.spread - step / 2, step)[::-1]:
            yield asked._replace(spread=float(spread))
    if not (share := asked.bankroll / needed):
        return
    if asked.spread and asked.chip:
        for chips in range(math.floor(share / asked.chip), 0, -1)[:_MOST_SPREADS_TRIED]:
            yield _scaled(asked, chips * asked.chip)._replace(chip=1 / chips)
    unit = asked.unit * share
    two_digits = 10.0 ** (math.floor(math.log10(unit)) - 1)
    yield _scaled(asked, unit // two_digits * two_digits / asked.unit)._replace(chip=None)


def _scaled(asked: Bets, share: float) -> Bets:
    return asked._replace(
        unit=asked.unit * share, bankroll=asked.bankroll and asked.bankroll / share
    )
