"""How deep a shoe is dealt, and how many such shoes are sampled."""

import re

from bjcalc.errors import InputError, quote
from bjcalc.game.shoe import Shoe

MAX_SAMPLES = 10**7


def cards_to_cut(penetration: str | float, shoe: Shoe) -> int:
    """Read `"75%"`, `0.75` or a number of cards."""
    if shoe.infinite:
        raise InputError("an infinite shoe (INF) has no cut card")
    given = re.fullmatch(r"(\d{0,9}\.?\d{1,18}) ?(%?)", str(penetration).strip())
    number = float(given[1]) if given else 0
    share = number / 100 if given and given[2] else number if number < 1 else None
    cut = number if share is None else round(share * shoe.size)
    if cut < 1 or cut % 1:
        raise InputError(
            f"a penetration is a share or cards, as in 75% or 312, not {quote(penetration)}"
        )
    return int(cut)


def require_sampling(samples: int | None, seed: int) -> None:
    if seed < 0 or not (samples is None or 100 <= samples <= MAX_SAMPLES):
        raise InputError(f"take 100 to {MAX_SAMPLES:,} samples, with a seed of 0 or more")
