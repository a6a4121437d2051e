"""Numbers as reports print them."""

from fractions import Fraction

from bjcalc.numeric import Number


class Numeral(str):
    """A figure as it is printed, which keeps its value for a spreadsheet."""

    value: float
    places: int | None


def fraction(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"


def numeral(text: str, value: Number, places: int | None = None) -> Numeral:
    shown = Numeral(text)
    shown.value, shown.places = float(value), places
    return shown


def decimal(value: Number, places: int = 6, sign: str = "") -> str:
    return numeral(f"{float(value):{sign}z,.{places}f}", value, places)


def signed(value: Number, places: int = 6) -> str:
    return decimal(value, places, "+")


def short(value: float) -> str:
    """A signed number in as few digits as it takes: +1.5, 0, -2."""
    return numeral(f"{value:+g}" if value else "0", value)


def percent(value: Number, places: int = 4, sign: str = "") -> str:
    return numeral(decimal(100 * value, places, sign) + "%", value, places)


def one_in(chance: Number) -> str:
    """The N of `1 in N`, to three digits or to a whole number."""
    if not chance:
        return "never"
    rounds = 1 / float(chance)
    return decimal(rounds, 2 if rounds < 10 else 1 if rounds < 100 else 0)


def rough_chance(chance: float) -> str:
    """A chance that is good to about a point, or to one digit where it is near 0% or 100%."""
    nearer_end = min(chance, 1 - chance)
    if nearer_end < 1e-4:
        return "under 0.01%" if chance < 0.5 else "over 99.99%"
    places = 0 if nearer_end >= 0.01 else 1 if nearer_end >= 0.001 else 2
    return f"about {percent(chance, places)}"


def rtp_places(bets: int) -> int:
    """The decimals to print of an RTP over so many bets, whose net may be off by one bet."""
    return min(max(len(str(bets)) - 3, 0), 3)


def margin(error: float, places: int, *, in_percent: bool = False) -> str:
    """A standard error. A tiny one is rounded up, so that a sampled figure never looks exact."""
    scaled = 100 * error if in_percent else error
    shown = max(scaled, 10**-places) if error else 0
    return f"± {shown:,.{places}f}{'%' if in_percent else ''}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
