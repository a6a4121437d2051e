"""Seen cards whose suits or faces matter to the game."""

from collections.abc import Iterable
from functools import lru_cache

from bjcalc.errors import InputError
from bjcalc.game.cards import TEN, Card, card_name
from bjcalc.game.rules.rules import Rules


class _RulesWithSeen(Rules):
    """Rules with another deck. They key the engine's caches, so their decks must be equal too."""

    def __init__(self, rules: Rules, seen: tuple[Card, ...]) -> None:
        super().__init__(**rules.settings)
        object.__setattr__(self, "deck", rules.deck._replace(seen=seen))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _RulesWithSeen) and (self.settings, self.deck) == (
            other.settings,
            other.deck,
        )

    __hash__ = Rules.__hash__


def with_seen(rules: Rules, seen: Iterable[Card]) -> Rules:
    """The rules as the evaluators take them: with these cards gone from their `deck`."""
    cards = telling_cards(rules, seen)
    return _with_seen(rules, tuple(sorted(cards))) if cards else rules


def telling_cards(rules: Rules, seen: Iterable[Card]) -> tuple[Card, ...]:
    """The cards that tell the game more than their rank, with just what they tell."""
    cards = []
    for card in seen if rules.sees_cards else ():
        suit = card.suit if rules.paytable.sees_suits else ""
        if not (rules.deck.by_face and card.rank == TEN):
            cards += [Card(card_name(card.rank), suit)] if suit else []
        elif card.face != card_name(TEN) or (card.suit and card.face in rules.deck.faces):
            cards.append(Card(card.face, suit))  # a bare 10 stands for any ten-valued card
        elif suit:
            raise InputError(f"this game looks at faces and has no {card}; write J, Q or K")
    return tuple(cards)


@lru_cache(maxsize=16)
def _with_seen(rules: Rules, seen: tuple[Card, ...]) -> Rules:
    depleted = _RulesWithSeen(rules, seen)
    depleted.deck.require_seen()
    return depleted
