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
    bet = priced(rows, [_chance_of_ten(rules, shoe, ())], None)
    if not formulas:
        return bet
    return replace(bet, formulas=closed_forms(figures(rows, [_formula_of_ten(rules, ())], None)))


def even_money(rules: Rules, shoe: Shoe, *, formulas: bool) -> SideBet:
    """The chance is that of the dealer's natural, and `ev` the gain over declining."""
    natural, chance = Hand.of([ACE, TEN]), _chance_of_ten(rules, shoe, (ACE, TEN))
    if (natural_wins := sure_net(rules, natural, STAND, (ACE,))) is None:
        raise ImpossibleError("what a blackjack wins here depends on the dealer's draws")
    against_natural = net(rules, natural, STAND, Ending.natural_under((ACE,)))

    def figures_for(chance: Any) -> dict[str, Any]:
        ev_of_declining = natural_wins * (1 - chance) + against_natural * chance
        return {"probability": chance, "ev": 1 - ev_of_declining}

    forms = closed_forms(figures_for(_formula_of_ten(rules, (ACE, TEN)))) if formulas else None
    return SideBet(**figures_for(chance), pays=FrozenDict(natural=Fraction(1)), formulas=forms)


def _chance_of_ten(rules: Rules, shoe: Shoe, seen: tuple[int, ...]) -> Fraction:
    if rules.dealer_shows != 1:
        raise ImpossibleError("it needs a single upcard")
    return insurance(shoe, seen).probability


def _formula_of_ten(rules: Rules, seen: tuple[int, ...]) -> Any:
    deck, decks = rules.deck, decks_symbol()
    tens_left = deck.counts[TEN - 1] * decks - seen.count(TEN)
    cards_left = deck.size * decks - 1 - len(seen)  # the ace is out too
    return tens_left / cards_left
