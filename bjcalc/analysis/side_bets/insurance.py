"""Insurance: a side bet that the card under the dealer's ace is a ten."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bjcalc.arguments import public
from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import ACE, TEN, Cards, parse_cards
from bjcalc.game.round import INSURANCE_PAYS
from bjcalc.game.shoe import Shoe, left_after


@dataclass(frozen=True, kw_only=True)
class Wager:
    """Insurance, for the cards that are out.

    Attributes:
        probability: The chance that it wins.
        ev: Its EV per unit staked.
    """

    probability: Fraction
    ev: Fraction


@public
def insurance(shoe: Shoe, seen: Cards = ()) -> Wager:
    """The chance and the EV of insurance.

    The bet with the ace and the cards `seen` out of the shoe.
    """
    left = left_after(shoe, (ACE, *parse_cards(seen)))
    if not any(left):
        raise ImpossibleError("the shoe has no card left for the hole")
    chance = Fraction(left[TEN - 1], sum(left))
    return Wager(probability=chance, ev=insurance_ev(chance))


def insurance_ev(chance: Any) -> Any:
    """Per unit staked, from the chance of a ten as a number or as a formula."""
    return chance * (INSURANCE_PAYS + 1) - 1
