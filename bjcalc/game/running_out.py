"""Whether a shoe has enough cards to finish a round."""

from operator import mul
from typing import Any

from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import RANKS, TEN
from bjcalc.game.dealer import STANDS_ON
from bjcalc.game.hand import highest_choice
from bjcalc.game.moves import hand_limit
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe


def most_hands(shoe: Shoe, rules: Rules) -> int:
    """The most hands that one player can hold with these cards."""
    splits = max(min(hand_limit(rules, rank), shoe.count(rank)) for rank in RANKS)
    return rules.hands_dealt * splits


def lasts(shoe: Shoe, hands: int, *, play_21: bool = False) -> bool:
    """Whether this many hands and the dealer's can always be finished.

    A hand draws on at most 20 pips (ace 1), or on 21 under `play_21`, and then takes at worst
    one of the highest cards. The dealer draws on at most 16.
    """
    pips = sum(map(mul, RANKS, shoe.counts))
    if shoe.infinite or surely_lasts(pips, hands, play_21=play_21):
        return True
    highest = [rank for rank in RANKS[::-1] for _ in range(min(shoe.count(rank), hands))]
    return pips - sum(highest[:hands]) > _pips_needed(hands, play_21)


def require_round(shoe: Shoe, hands: int, *, play_21: bool = False) -> None:
    """Refuse a shoe that could run out, which would pass for a dealer's bust."""
    if not lasts(shoe, hands, play_21=play_21):
        players = f"{hands} hand{'' if hands == 1 else 's'}"
        raise ImpossibleError(
            f"the shoe {shoe} could run out during a round of {players}: without its {hands} "
            f"highest cards it must hold over {_pips_needed(hands, play_21)} pips (ace 1)"
        )


def require_enough(shoe: Shoe, rules: Rules, boxes: int = 1) -> None:
    """The same for any round that these rules allow."""
    require_round(shoe, boxes * most_hands(shoe, rules), play_21=rules.play_21)


def _pips_needed(hands: int, play_21: bool) -> int:
    return highest_choice(play_21) * hands + STANDS_ON - 1


def surely_lasts(pips: Any, hands: int, *, play_21: bool) -> Any:
    """Whether a shoe of this many pips lasts even if its highest cards are tens. Takes arrays."""
    return pips - TEN * hands > _pips_needed(hands, play_21)
