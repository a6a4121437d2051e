"""How a player turns the cards seen into a whole-number count."""

from typing import Any, NamedTuple

import numpy as np

from bjcalc.errors import InputError, unknown
from bjcalc.game.count_systems import System
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array

_NUDGE = 1e-9
"""Keeps a count that is a whole number from being rounded as just below it."""
ROUNDINGS = {
    "floor": lambda count: np.floor(count + _NUDGE),
    "truncate": lambda count: np.trunc(count + _NUDGE * np.sign(count)),
    "nearest": lambda count: np.floor(count + 0.5 + _NUDGE),
}
_HIGHEST_START = 10_000


class CardCounter(NamedTuple):
    system: System
    rounding: str
    start: float
    """The running count before the first card."""
    deck_size: int | None
    """The running count is divided by the decks unseen. None for a running count on its own."""

    @staticmethod
    def of(
        system: System, rules: Rules, shoe: Shoe, rounding: str, irc: float | None
    ) -> "CardCounter":
        """An unbalanced system goes by a running count that, by default, ends on a deck's sum."""
        if rounding.lower() not in ROUNDINGS:
            raise unknown("rounding", rounding, ROUNDINGS)
        if irc is not None and not abs(irc) <= _HIGHEST_START:
            raise InputError(f"an initial running count is a number such as -20, not {irc:g}")
        a_deck = round(float(np.dot(system.tags, rules.deck.counts)), 9)
        start = round(a_deck - float(np.dot(system.tags, shoe.counts)), 9) if irc is None else irc
        true_count = irc is None and not a_deck
        return CardCounter(system, rounding.lower(), start, rules.deck.size if true_count else None)

    @property
    def true_count(self) -> bool:
        return self.deck_size is not None

    def at(self, tags_seen: Any, unseen: Any) -> Array:
        per_deck = 1 if self.deck_size is None else self.deck_size / unseen
        running = (self.start + tags_seen) * per_deck * np.ones_like(unseen)
        counts: Array = ROUNDINGS[self.rounding](running).astype(np.int32)
        return counts
