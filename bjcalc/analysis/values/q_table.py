"""Each action's value in each of Gymnasium's states."""

from bjcalc.arguments import public
from bjcalc.engine.solution import solve
from bjcalc.errors import InputError
from bjcalc.game.cards import RANKS
from bjcalc.game.charts.policy import State, state_of
from bjcalc.game.charts.rows import hands_of, total_rows
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe, chance_of_cards


@public
def q_table(rules: Rules) -> dict[State, dict[str, float]]:
    """Each action's EV in initial bets, on an infinite shoe, keyed as Gymnasium keys its states.

    By (sum, upcard, usable ace), with best play from there on.

    A state stands for two cards that are not split, and 21 for three: it is no natural.
    """
    shoe = Shoe.of(rules)
    if not shoe.infinite or rules.dealer_shows != 1:
        raise InputError(
            "a sum and an upcard fix a hand's value only with an infinite shoe (INF) and one card "
            "showing; use solve(rules).hand(cards, up)"
        )
    solved, table = solve(rules), {}
    for row in total_rows(highest=BLACKJACK):
        dealable = [cards for cards in hands_of(row) if chance_of_cards(shoe, cards)]
        for up in filter(shoe.count, RANKS) if dealable else ():
            values = solved.hand(dealable[0], up).ev.items()
            table[state_of(row, up)] = {str(a): float(ev) for a, ev in values if a != "split"}
    return table
