"""What a side bet is: the cards that it is on, and rows of which the first that holds is paid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, get_args

from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.cards import Card
from bjcalc.game.pays import Ratio
from bjcalc.game.rules.conditions import BY_FACE

On = Literal["hand", "three", "dealer"]
ONS: tuple[On, ...] = get_args(On)

PayFunction = Callable[[tuple[Card, ...]], Any]


class SideRow(NamedTuple):
    name: str
    pays: Ratio | None
    """To 1; 0 is a push and -1 a loss. None if it wins a share of the jackpot instead."""
    jackpot: Fraction | None = None
    conditions: tuple[tuple[str, Any], ...] = ()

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
    ace as 1): the player's two, then for `three` the upcard. The dealer's hand comes by value and
    without suits, its upcard first. It returns what is paid to 1, `"push"`, or None for a loss;
    or a line's name together with that.
    """

    name: str
    on: On = "hand"
    pays: tuple[SideRow, ...] | PayFunction

    def __post_init__(self) -> None:
        if self.on not in ONS:
            raise unknown("value for on", self.on, ONS)

    @property
    def rows(self) -> tuple[SideRow, ...]:
        return () if callable(self.pays) else self.pays

    def _wanted(self, *names: str) -> list[Any]:
        """The values that the rows ask for, under any of these conditions."""
        return [wanted for row in self.rows for name, wanted in row.conditions if name in names]

    @property
    def sees_suits(self) -> bool:
        if callable(self.pays):
            return self.on != "dealer"
        return bool(self._wanted("suit", "colour", "suited_matches"))

    @property
    def sees_faces(self) -> bool:
        """Whether it tells a ten from a king."""
        if self.on == "dealer":
            return False
        named_faces = {face for faces in self._wanted(*BY_FACE) for face in faces}
        names_a_ten = not named_faces.isdisjoint({"10", "J", "Q", "K"})
        compares_faces = bool(self._wanted("shape", "matches", "suited_matches"))
        return callable(self.pays) or names_a_ten or compares_faces

    @property
    def sees_upcard(self) -> bool:
        upcard_conditions = self._wanted("matches", "suited_matches", "dealer_up", "dealer_natural")
        return self.on != "hand" or bool(upcard_conditions)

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
