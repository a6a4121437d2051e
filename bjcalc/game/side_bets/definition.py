"""What a side bet is: the cards that it is on, and rows of which the first that holds is paid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, get_args

from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.cards import Card
from bjcalc.game.pays import Ratio
from bjcalc.game.rules.conditions import BY_FACE
from bjcalc.game.source_file import SourceFile

On = Literal["first", "hand", "hit", "three", "four", "dealer"]
ONS: tuple[On, ...] = get_args(On)
CARDS_SEEN: dict[On, str] = {
    "first": "the player's first card",
    "hand": "the player's first two cards",
    "hit": "the player's first two cards and the next",
    "three": "the player's first two cards and the upcard",
    "four": "four cards off the top",
    "dealer": "the dealer's final hand",
}
Conditions = tuple[tuple[str, Any], ...]
"""Each one's name and wanted value. That of `dealer` is such conditions itself."""

PayFunction = Callable[[tuple[Card, ...]], Any]


class SideRow(NamedTuple):
    name: str
    pays: Ratio | None
    """To 1; 0 is a push and -1 a loss. None if it wins a share of the jackpot instead."""
    jackpot: Fraction | None = None
    conditions: Conditions = ()
    on: On | None = None
    """The cards that it looks at, if they are not the bet's."""

    def net(self, jackpot: Fraction | None) -> Fraction | None:
        """The gain per unit staked; None for a jackpot of unknown size, which keeps the stake."""
        if self.jackpot is None:
            return Fraction(self.pays or 0)
        return None if jackpot is None else self.jackpot * jackpot - 1

    @property
    def wins(self) -> bool:
        return self.pays is None or self.pays > 0


@dataclass(frozen=True, kw_only=True)
class SideBetDefinition:
    """A side bet, from `read_side_bet` or from a function.

    A function gets the bet's cards, each with a `face`, a `suit` and a `rank` (its value, with the
    ace as 1): in the order dealt, and for `three` the upcard last; `four` come in any one order.
    The dealer's hand comes by value and without suits, its upcard first. It returns what is paid to
    1, `"push"`, or None for a loss; or a line's name together with that.

    Attributes:
        name: The bet's name.
        on: The cards that it looks at: `first`, `hand`, `hit`, `three`, `four` or `dealer`.
        pays: Its rows, or a function of the cards.
        file: The path and SHA-256 of the file that it was read from, or None.
    """

    name: str
    on: On = "hand"
    pays: tuple[SideRow, ...] | PayFunction
    file: SourceFile | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.on not in ONS:
            raise unknown("value for on", self.on, ONS)

    @property
    def rows(self) -> tuple[SideRow, ...]:
        return () if callable(self.pays) else self.pays

    @property
    def _conditions(self) -> Conditions:
        own = [condition for row in self.rows for condition in row.conditions]
        return (*own, *(inner for name, wanted in own if name == "dealer" for inner in wanted))

    @property
    def sees_suits(self) -> bool:
        return self.on != "dealer" if callable(self.pays) else see_suits(self._conditions)

    @property
    def sees_faces(self) -> bool:
        """Whether it tells a ten from a king."""
        return self.on != "dealer" and (callable(self.pays) or see_faces(self._conditions))

    def paying(self, pays: Sequence[Ratio]) -> "SideBetDefinition":
        """The same rows with another pay table."""
        if len(pays) != len(self.rows):
            usual = "/".join(str(row.pays) for row in self.rows)
            offered = quote("/".join(map(str, pays)))
            raise InputError(
                f"that pay table takes {len(self.rows)} figures, as in {usual}, not {offered}"
            )
        rows = zip(self.rows, pays, strict=True)
        return replace(self, pays=tuple(row._replace(pays=pay) for row, pay in rows))


def see_suits(conditions: Conditions) -> bool:
    return any(name in ("suit", "colour", "suited_matches") for name, _ in conditions)


def see_faces(conditions: Conditions) -> bool:
    named = {face for name, faces in conditions if name in BY_FACE for face in faces}
    compared = any(name in ("shape", "matches", "suited_matches") for name, _ in conditions)
    return compared or not named.isdisjoint({"10", "J", "Q", "K"})
