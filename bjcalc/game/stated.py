"""Figures that someone states for a game. They keep their digits, which are their precision."""

import re
from decimal import Decimal

from bjcalc.errors import AmbiguousError, InputError, quote

_FIGURE = re.compile(r"([+-]?\d{1,3}(?:[.,]\d{1,20})?)\s*(%?)")
_SURELY_A_FRACTION, _SURELY_PERCENT = Decimal("0.02"), Decimal("0.2")
"""A bare edge below the first is a fraction of the bet, and one from the second on is percent."""


def parse_rtp(stated: object) -> Decimal:
    """Read `99.59`, `99.59%`, `99,59` or `0.9959`, as a fraction of the bet."""
    advice = "write 99.59% or 0.9959"
    if match := _FIGURE.fullmatch(str(stated).strip()):
        number = Decimal(match[1].replace(",", "."))
        rtp = number.scaleb(-2) if match[2] or number > 2 else number
        if Decimal("0.5") <= rtp <= 2:
            return rtp
        if abs(number) < 10:
            advice = f"it is surely a house edge, so give --edge {number}%"
    raise InputError(f"{quote(stated)} is not an RTP from 50% to 200%; {advice}")


def parse_edge(stated: object, *, side_bet: bool = False) -> Decimal:
    """Read `0.41%`, `0.41` or `0.0041`, as a fraction of the bet. A side bet's is never tiny."""
    match = _FIGURE.fullmatch(str(stated).strip())
    if not match or abs(number := Decimal(match[1].replace(",", "."))) >= 100:
        raise InputError(f"{quote(stated)} is not a house edge; write one such as 0.41%")
    if match[2] or abs(number) >= _SURELY_PERCENT:
        return number.scaleb(-2)
    if abs(number) >= _SURELY_A_FRACTION and not side_bet:
        raise AmbiguousError(
            f"an edge of {number} may be {number}% or {number.scaleb(2):f}%; write which"
        )
    return number
