"""Counting systems, and the shoe that a true count stands for."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from bjcalc.errors import ImpossibleError, InputError, quote, unknown
from bjcalc.game.cards import ACE, RANKS, TEN
from bjcalc.game.deck import Deck
from bjcalc.game.shoe import Shoe
from bjcalc.written import number_in

SYSTEMS = {
    "hi-lo": "-1 1 1 1 1 1 0 0 0 -1",
    "ko": "-1 1 1 1 1 1 1 0 0 -1",
    "red-7": "-1 1 1 1 1 1 0.5 0 0 -1",
    "hi-opt-1": "0 0 1 1 1 1 0 0 0 -1",
    "hi-opt-2": "0 1 1 2 2 1 1 0 0 -2",
    "omega-2": "0 1 1 2 2 2 1 0 -1 -2",
    "zen": "-1 1 1 2 2 2 1 0 0 -2",
    "halves": "-1 0.5 1 1 1.5 1 0.5 0 -0.5 -1",
    "uston-apc": "0 1 2 2 3 2 2 1 -1 -3",
}
"""The well-known systems' tags, ace to ten."""

_HI_LO_SPREAD = math.sqrt(10 / 13)

SystemLike = str | Iterable[float]
"""A name from `SYSTEMS`, or ten tags from ace to ten."""


@dataclass(frozen=True)
class System:
    name: str
    tags: tuple[float, ...]

    @staticmethod
    def of(system: SystemLike) -> "System":
        text = system if isinstance(system, str) else " ".join(map(str, system))
        name = "own tags"
        if re.match(r"\s*[a-zA-Z]", text):
            letters = re.sub(r"[\s_-]", "", text.lower())
            letters = re.sub("ii$", "2", letters).replace("opti", "opt1")  # Roman numerals
            name = {known.replace("-", ""): known for known in SYSTEMS}.get(letters, "")
            if not name:
                raise unknown("counting system", text, SYSTEMS)
        tags = re.findall(r"[^\s,;]+", SYSTEMS.get(name, text))
        numbers = [float(tag) for tag in map(number_in, tags) if tag is not None and abs(tag) < 1e4]
        if not len(tags) == len(numbers) == len(RANKS):
            raise InputError(
                f"tags are ten numbers, ace to ten, as in {SYSTEMS['hi-lo']}, not {quote(text)}"
            )
        return System(name, tuple(numbers))

    def mean_tag(self, shoe: Shoe) -> float:
        return sum(t * n for t, n in zip(self.tags, shoe.counts, strict=True)) / shoe.size

    def balanced(self, shoe: Shoe) -> list[float]:
        """The tags less their mean over the shoe, so that a whole shoe counts to zero."""
        return [tag - self.mean_tag(shoe) for tag in self.tags]

    def require_countable(self, shoe: Shoe) -> None:
        if shoe.infinite:
            raise InputError("an infinite shoe (INF) cannot be counted")
        if self._squares(shoe) < 1e-9:
            raise InputError("those tags count every card in the shoe alike")

    def spread(self, shoe: Shoe) -> float:
        """The standard deviation of one card's tag."""
        self.require_countable(shoe)
        return math.sqrt(self._squares(shoe) / shoe.size)

    def step(self, shoe: Shoe) -> float:
        """A round number of true counts that means about as much as one of Hi-Lo's."""
        return float(f"{self.spread(shoe) / _HI_LO_SPREAD:.1g}")

    def _squares(self, shoe: Shoe) -> float:
        return sum(t * t * n for t, n in zip(self.balanced(shoe), shoe.counts, strict=True))

    def counts_at(self, true_count: float, shoe: Shoe, deck: Deck) -> tuple[float, ...]:
        """A shoe of the same size, with the mix that is expected at this count per deck."""
        tilt = true_count / deck.size / self.spread(shoe) ** 2
        counts = [n * (1 - tilt * t) for t, n in zip(self.balanced(shoe), shoe.counts, strict=True)]
        if not all(count >= 0 for count in counts):
            raise ImpossibleError(
                f"a true count of {true_count:+g} is out of reach for {self.name}"
            )
        return tuple(counts)

    def ten_under_ace(self, true_count: float, shoe: Shoe, deck: Deck) -> float:
        """The chance of a ten in the hole, at a true count that includes the dealer's ace."""
        rest = shoe.without([ACE])
        # The count fixes the mean tag of the unseen cards. Regress being a ten on the tag.
        unseen_mean = self.mean_tag(shoe) - true_count / deck.size
        variance = self._squares(rest) / rest.size
        slope = self.balanced(rest)[TEN - 1] / variance if variance > 1e-12 else 0
        chance = rest.count(TEN) / rest.size * (1 + slope * (unseen_mean - self.mean_tag(rest)))
        return min(max(chance, 0), 1)
