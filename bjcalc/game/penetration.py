"""How deep a shoe is dealt, and how many such shoes are sampled."""

import re
from decimal import Decimal

from bjcalc.errors import AmbiguousError, InputError, quote
from bjcalc.game.shoe import Shoe
from bjcalc.written import figure_in, number_in, read_amount

PENETRATION = 0.75
"""How deep a counter's shoe is dealt, unless the user says."""
CARDS_A_HAND = 2.7
"""About how many cards a hand takes, the dealer's too."""
MAX_SAMPLES = 10**7


def cards_to_cut(penetration: str | float, shoe: Shoe) -> int:
    """Read `"75%"`, `0.75`, `"4.5/6"` in decks, or a number of cards.

    Nobody cuts a large shoe after 50 to 99 cards.
    """
    if shoe.infinite:
        raise InputError("an infinite shoe (INF) has no cut card")
    if in_decks := re.fullmatch(
        r"(?i)(.*?)\s*(?:/|of)\s*(\d+)\s*(?:decks?)?", str(penetration).strip()
    ):
        dealt, whole = number_in(in_decks[1]), int(in_decks[2])
        if dealt is not None and 0 < dealt < whole:
            penetration = float(dealt / whole)
    in_cards = re.fullmatch(r"(?i)(.*?)\s*cards", str(penetration).strip())
    penetration = in_cards[1] if in_cards else penetration
    figure = figure_in(penetration)
    if figure and (figure.percent or abs(figure.value) < 1):
        cut = Decimal(round(figure.value * shoe.size))
    else:
        cut = read_amount("the penetration", penetration) if figure else Decimal(0)
    if cut < 1 or cut != int(cut):
        raise InputError(
            f"a penetration is a share or cards, as in 75%, 4.5/6 or 312, not {quote(penetration)}"
        )
    if figure and not (figure.percent or in_cards) and 50 <= figure.value < min(100, shoe.size / 3):
        raise AmbiguousError(f"a penetration of {cut} may be {cut}% or '{cut} cards'; write which")
    return int(cut)


def require_sampling(samples: int | None, seed: int) -> None:
    if seed < 0 or not (samples is None or 100 <= samples <= MAX_SAMPLES):
        raise InputError(f"take 100 to {MAX_SAMPLES:,} samples, with a seed of 0 or more")
