"""Which index plays a counter asks for: a published set, a number of them, or a list."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from bjcalc.analysis.counting.counter import CardCounter
from bjcalc.errors import unknown
from bjcalc.game.charts.indices import PUBLISHED, IndexPlay, published_counts_hold
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe

Indices = str | int | Iterable[IndexPlay]
"""`none`, `insurance`, `i18`, `fab4` or a sum of them; the game's own best so many; or plays."""


class WantedPlays(NamedTuple):
    plays: tuple[IndexPlay, ...] = ()
    needs_own_counts: bool = False
    """Whether their counts are the book's, which are for another game or another count."""
    most: int = 0


def wanted_plays(indices: Indices, rules: Rules, shoe: Shoe, counter: CardCounter) -> WantedPlays:
    if not isinstance(indices, str | int):
        return WantedPlays(tuple(for_game(play, rules) for play in indices))
    if re.fullmatch(r"\d{1,4}", str(indices).strip()):
        return WantedPlays(most=int(indices))
    plays: dict[IndexPlay, None] = {}
    for name in re.split(r"\s*[+,]\s*|\s+", str(indices).strip().lower()):
        if name not in PUBLISHED:
            advice = "use none, insurance, i18, fab4, i18+fab4, a number or a CSV file"
            raise unknown("set of indices", name or indices, PUBLISHED, advice)
        plays |= dict.fromkeys(PUBLISHED[name])
    by_the_book = counter.true_count and published_counts_hold(rules, shoe, counter.system)
    return WantedPlays(
        tuple(for_game(play, rules) for play in plays),
        needs_own_counts=bool(plays) and not by_the_book,
    )


def for_game(play: IndexPlay, rules: Rules) -> IndexPlay:
    """Where the number of cards can pay, the chart's rows for longer hands keep their own plays."""
    pays_for_length = any(pay.cards for pay in rules.paytable.rows)
    return replace(play, any_length=False) if pays_for_length else play
