"""Figures that someone states for a game. They keep their digits, which are their precision."""

from decimal import Decimal

from bjcalc.errors import AmbiguousError, InputError, quote
from bjcalc.written import figure_in

_SURELY_A_FRACTION, _SURELY_PERCENT = Decimal("0.02"), Decimal("0.2")
"""A bare edge below the first is a fraction of the bet, and one from the second on is percent."""


def parse_rtp(stated: object) -> Decimal:
    """Read `99.59`, `99.59%`, `99,59` or `0.9959`, as a fraction of the bet."""
    advice = "write 99.59% or 0.9959"
    if figure := figure_in(stated):
        number = figure.digits
        rtp = number.scaleb(-2) if figure.percent or number > 2 else number
        if Decimal("0.5") <= rtp <= 2:
            return rtp
        if abs(number) < 10:
            advice = f"it is surely a house edge, so give --edge {number}%"
    raise InputError(f"{quote(stated)} is not an RTP from 50% to 200%; {advice}")


def parse_edge(stated: object, *, side_bet: bool = False) -> Decimal:
    """Read `0.41%`, `0.41` or `0.0041`, as a fraction of the bet. A side bet's is never tiny."""
    figure = figure_in(stated)
    if not figure or abs(number := figure.digits) >= 100:
        raise InputError(f"{quote(stated)} is not a house edge; write one such as 0.41%")
    if figure.percent or abs(number) >= _SURELY_PERCENT:
        return number.scaleb(-2)
    if abs(number) >= _SURELY_A_FRACTION and not side_bet:
        raise AmbiguousError(
            f"an edge of {number} may be {number}% or {number.scaleb(2):f}%; write which"
        )
    return number
