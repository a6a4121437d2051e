"""The bets that a counter asks for, and the bankroll and the time that go with them."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from bjcalc.analysis.risk.risk import require_bankroll
from bjcalc.errors import InputError, quote
from bjcalc.written import number_in, plain, read_money

MAX_SPREAD, MAX_STEPS = 1000, 200
_MOST_AN_HOUR, _MOST_HOURS = 100_000, 1_000_000
_NUDGE = 1e-9
"""Keeps a whole number of chips from being rounded past."""


class Bets(NamedTuple):
    """The best ramp within a spread, or a ramp that is given. Amounts are in smallest bets."""

    spread: float | None
    ramp: tuple[float, ...]
    ramp_from: int
    wong_in: int | None
    bankroll: float | None
    risk: float
    unit: float
    """The smallest bet, as it was given."""
    chip: float | None
    rounds_per_hour: float
    hours: float | None

    @staticmethod
    def read(
        *,
        spread: str | float | None = None,
        ramp: str | Iterable[float] | None = None,
        ramp_from: int = 0,
        wong_in: int | None = None,
        bankroll: float | None = None,
        risk: float = 0.05,
        chip: float | None = None,
        rounds_per_hour: float = 100,
        hours: float | None = None,
    ) -> "Bets | None":
        if spread is not None and ramp is not None:
            raise InputError("give a spread, for its best ramp, or a ramp of your own; not both")
        require_bankroll(bankroll)
        require_pace(rounds_per_hour)
        if not 0 < risk < 1:
            raise InputError(f"a risk of ruin lies between 0 and 100%, unlike {100 * risk:g}%")
        if hours is not None and not 0 < hours <= _MOST_HOURS:
            raise InputError(f"a trip lasts over 0 and up to {_MOST_HOURS:,} hours, not {hours:g}")
        if chip is not None and not _NUDGE < chip < math.inf:
            raise InputError(f"a chip is an amount above 0, not {chip:g}")
        if spread is not None:
            unit, largest = _in_chips(*_spread(str(spread)), chip)
            top, steps = largest / unit, tuple[float, ...]()
        elif ramp is None and chip is not None:
            raise InputError("a chip is for the bets of a spread; give one, such as 25-300")
        elif ramp is None and wong_in is None and bankroll is None and hours is None:
            return None
        else:
            bets = _ramp((1,) if ramp is None else ramp)
            for bet in filter(None, bets):
                _in_chips(bet, bet, chip)
            unit = min(filter(None, bets))
            top, steps = None, tuple(bet / unit for bet in bets)
        bankroll, chip = (amount and amount / unit for amount in (bankroll, chip))
        return Bets(
            top, steps, ramp_from, wong_in, bankroll, risk, unit, chip, rounds_per_hour, hours
        )


def require_pace(rounds_per_hour: float) -> None:
    if not 0 < rounds_per_hour <= _MOST_AN_HOUR:
        raise InputError(
            f"an hour has over 0 and up to {_MOST_AN_HOUR:,} rounds, not {rounds_per_hour:g}"
        )


def _in_chips(low: float, high: float, chip: float | None) -> tuple[float, float]:
    """The smallest and the largest bet between these that chips make."""
    if chip is None:
        return low, high
    fewest, most = math.ceil(low / chip - _NUDGE), math.floor(high / chip + _NUDGE)
    if not 0 < fewest <= most:
        bets = f"of {low:g}" if low == high else f"from {low:g} to {high:g}"
        raise InputError(f"chips of {chip:g} make no bet {bets}")
    return fewest * chip, most * chip


def _spread(given: str) -> tuple[float, float]:
    bet = r"\D{0,3}?\d[\d.,' ]*[^\d\s:-]{0,3}?"
    ends = re.fullmatch(rf"(?!-)(?:({bet}) ?(?:[-:]|to) ?)?({bet})", plain(given.strip()))
    low, high = (float(read_money("a bet", end)) for end in ends.groups("1")) if ends else (0, 0)
    if not 0 < low <= high <= MAX_SPREAD * low:
        raise InputError(
            f"a spread is the smallest and the largest bet, as in 1-12, up to 1-{MAX_SPREAD}; "
            f"not {quote(given)}"
        )
    return low, high


def _ramp(given: str | Iterable[float]) -> list[float]:
    texts = re.findall(r"[^\s,;/]+", given) if isinstance(given, str) else list(map(str, given))
    bets = [float(bet) for bet in map(number_in, texts) if bet is not None]
    if any(re.match(r"0\d\d", text) for text in texts):
        raise InputError("commas part a ramp's bets, so write 1000 and not 1,000")
    in_range = all(bet == 0 or 1e-9 <= bet < 1e6 for bet in bets)
    if not (len(bets) == len(texts) <= MAX_STEPS and in_range and any(bets)):
        raise InputError(
            "a ramp is the bets at counts of 0 or less, 1, 2 and so on, as in 1,2,4,8,12; "
            f"not {quote(','.join(texts))}"
        )
    return bets
