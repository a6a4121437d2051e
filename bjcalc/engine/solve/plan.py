"""The choices that a strategy makes, which is all that the results need of it."""

from typing import NamedTuple

from bjcalc.engine.solve.forward import follow
from bjcalc.engine.solve.masses import Masses
from bjcalc.numeric import Array


class Plan(NamedTuple):
    """How one box is played, beside the other cards that `masses` has out."""

    masses: Masses
    choice: Array
    """[state, column]: the action taken. Only the first two cards ever split here."""
    limit: Array
    """[pair, column]: the hands that a split goes up to."""
    dealt: Array
    """[deal, column]: the card orders in which those two cards are dealt."""
    played: Array
    """The same for the two cards that are played. Only a switch makes them differ."""
    split_stakes: Array | None = None
    """Under `full`, where split hands do not follow `choice`: the mass of all their stakes."""

    def follow(self, begun: Array) -> Array:
        """[state, column]: the hands that get there, given those that begin in each state."""
        return follow(self.masses, self.choice, begun)
