"""How the dealer's hand ends, by upcard."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bjcalc.engine.dealer import NATURAL, OUTCOMES, dealer_masses
from bjcalc.engine.removals import Removals
from bjcalc.engine.weights import Number, Weights
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import RANKS, card_name, parse_card
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike


@dataclass(frozen=True, kw_only=True)
class DealerOutcomes:
    """Chances with only the upcard out of the shoe, for a dealer who plays the hand out."""

    rules: Rules
    shoe: Shoe
    after_peek: bool
    """Whether they are given no natural, under the upcards where the dealer peeks."""
    upcards: Mapping[str, Mapping[str, Number]]
    """By upcard, the chance of `17` to `21`, `blackjack` and `bust`."""


def dealer_outcomes(
    rules: Rules = DEFAULT_RULES,
    *,
    up: int | str | None = None,
    after_peek: bool = False,
    shoe: ShoeLike = None,
    exact: bool = False,
) -> DealerOutcomes:
    """The dealer's outcomes for one upcard, or for each that can arise."""
    shoe = Shoe.of(rules, shoe)
    shoe.require_round(0)
    if after_peek and not any(map(rules.peeks, RANKS)):
        raise InputError(f"there is no peek under {rules.peek}, so nothing comes after it")
    ups = RANKS if up is None else (parse_card(up),)
    if up is not None:
        shoe.require(ups)
    weights = Weights(shoe, exact=exact)
    masses = dealer_masses(weights, rules, Removals(np.zeros(1, np.int64)), ups)
    upcards = {}
    for rank, outcomes, dealt, live in zip(
        ups, masses.outcomes()[0], masses.dealt[0], masses.live[0], strict=True
    ):
        if after_peek and rules.peeks(rank):
            outcomes[NATURAL], dealt = 0, live
        if dealt:
            chances = (weights.ratio(mass, dealt) for mass in outcomes)
            upcards[card_name(rank)] = FrozenDict(zip(OUTCOMES, chances, strict=True))
    if not upcards:
        raise ImpossibleError("the peek rules this out: every hole card makes a natural")
    return DealerOutcomes(
        rules=rules, shoe=shoe, after_peek=after_peek, upcards=FrozenDict(upcards)
    )
