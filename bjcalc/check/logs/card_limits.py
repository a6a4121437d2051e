"""Whether a shoe can hold the cards of a logged round."""

from collections import Counter

from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import SUITS
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe, require_cards
from bjcalc.readers.logs.logged_round import LoggedRound


class CardLimits:
    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, shoe
        self._is_full_shoe = shoe == Shoe.of(rules)
        self._decks = rules.decks if self._is_full_shoe else float("inf")
        self._always_dealable = (
            shoe.size if shoe.infinite and all(shoe.counts) else min(shoe.counts)
        )
        """A round of no more cards than this cannot overdraw a rank."""

    def broken_by(self, logged: LoggedRound) -> str:
        """Why the shoe cannot hold the round's cards; empty if it can."""
        if len(cards := logged.player + logged.dealer) > self._always_dealable:
            try:
                require_cards(self.shoe, cards)
            except ImpossibleError as error:
                return str(error)
        if len(logged.written) > self._decks or self.rules.remove:
            named = Counter(
                face + suit[:1] for face, suit in logged.written if suit or face in "JQK"
            )
            for name, count in named.items():
                if count > (copies := self._copies(name)):
                    return f"that takes {count} of {name}, and the shoe holds {copies}"
        return ""

    def _copies(self, name: str) -> float:
        """How many the shoe holds of a face, such as `K`, or of a card, such as `7h`."""
        if self._is_full_shoe and name.rstrip("shdc") not in self.rules.deck.faces:
            return 0
        return self._decks * (len(SUITS) if name in "JQK" else 1)
