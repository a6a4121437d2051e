"""How deep a shoe is dealt, and how many such shoes are sampled."""

from decimal import Decimal

from bjcalc.errors import InputError, quote
from bjcalc.game.shoe import Shoe
from bjcalc.written import figure_in, read_amount

MAX_SAMPLES = 10**7


def cards_to_cut(penetration: str | float, shoe: Shoe) -> int:
    """Read `"75%"`, `0.75` or a number of cards."""
    if shoe.infinite:
        raise InputError("an infinite shoe (INF) has no cut card")
    figure = figure_in(penetration)
    if figure and (figure.percent or abs(figure.value) < 1):
        cut = Decimal(round(figure.value * shoe.size))
    else:
        cut = read_amount("the penetration", penetration) if figure else Decimal(0)
    if cut < 1 or cut != int(cut):
        raise InputError(
            f"a penetration is a share or cards, as in 75% or 312, not {quote(penetration)}"
        )
    return int(cut)


def require_sampling(samples: int | None, seed: int) -> None:
    if seed < 0 or not (samples is None or 100 <= samples <= MAX_SAMPLES):
        raise InputError(f"take 100 to {MAX_SAMPLES:,} samples, with a seed of 0 or more")
