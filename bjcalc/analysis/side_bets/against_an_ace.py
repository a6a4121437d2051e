"""Insurance with only the ace out, and even money with the player's natural out too."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from bjcalc.analysis.side_bets.insurance import insurance
from bjcalc.analysis.side_bets.pricing import SideBet, closed_forms, decks_symbol, figures, priced
from bjcalc.errors import ImpossibleError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import ACE, TEN
from bjcalc.game.dealer import Ending
from bjcalc.game.hand import Hand
from bjcalc.game.moves import STAND, net, sure_net
from bjcalc.game.round import INSURANCE_PAYS
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.game.side_bets.definition import SideRow


def insurance_bet(rules: Rules, shoe: Shoe, *, formulas: bool) -> SideBet:
    rows = [SideRow("natural", INSURANCE_PAYS)]
    bet = priced(rows, [_chance(rules, shoe, ())], None)
    return (
        replace(bet, formulas=closed_forms(figures(rows, [_form(rules, ())], None)))
        if formulas
        else bet
    )


def even_money(rules: Rules, shoe: Shoe, *, formulas: bool) -> SideBet:
    """The chance is that of the dealer's natural, and `ev` the gain over declining."""
    natural, chance = Hand.of([ACE, TEN]), _chance(rules, shoe, (ACE, TEN))
    if (wins := sure_net(rules, natural, STAND, (ACE,))) is None:
        raise ImpossibleError("what a natural wins here depends on the dealer's draws")
    against_natural = net(rules, natural, STAND, Ending.natural_under((ACE,)))

    def found(chance: Any) -> dict[str, Any]:
        return {"probability": chance, "ev": 1 - wins * (1 - chance) - against_natural * chance}

    forms = closed_forms(found(_form(rules, (ACE, TEN)))) if formulas else None
    return SideBet(**found(chance), pays=FrozenDict(natural=Fraction(1)), formulas=forms)


def _chance(rules: Rules, shoe: Shoe, seen: tuple[int, ...]) -> Fraction:
    if rules.dealer_shows != 1:
        raise ImpossibleError("it needs a single upcard")
    return insurance(shoe, seen).probability


def _form(rules: Rules, seen: tuple[int, ...]) -> Any:
    deck, decks = rules.deck, decks_symbol()
    return (deck.counts[TEN - 1] * decks - seen.count(TEN)) / (deck.size * decks - 1 - len(seen))
