"""A round as a log states it."""

from typing import NamedTuple

from bjcalc.errors import InputError
from bjcalc.game.cards import Card
from bjcalc.game.round import Step
from bjcalc.readers.logs.split_hands import Hands


class TableMarks(NamedTuple):
    """Whatever a log says of the shoe and the table."""

    stack: tuple[int, ...] = ()
    """The shoe's cards, in dealing order."""
    counts: tuple[int, ...] = ()
    """How many cards of each rank the shoe holds as the round begins."""
    shoe_id: object = None
    cards_left: float | None = None
    shuffled: bool | None = None
    """Whether the shoe was shuffled just before."""
    round: object = None
    seat: object = None


class LoggedRound(NamedTuple):
    player: tuple[int, ...]
    dealer: tuple[int, ...]
    actions: tuple[Step, ...] | None
    """None if the log records no actions."""
    bet: float
    net: float | None
    """None if the log gives no amount."""
    signs: tuple[int, ...]
    """If the log gives no amount: 1, -1 or 0 for a win, loss or push, by round or by hand."""
    insurance: bool
    legal: tuple[tuple[Step, ...], ...] | None
    """The actions on offer at each step, if the log gives them."""
    written: tuple[Card, ...]
    """The player's cards and then the dealer's, with any faces and suits."""
    hands: Hands
    """The hands of a split, if the log lists them apart."""
    marks: TableMarks

    def with_player(self, cards: tuple[Card, ...]) -> "LoggedRound":
        """The same round with other cards, or another order of them, for the player."""
        dealer = self.written[len(self.player) :]
        return self._replace(player=tuple(card.rank for card in cards), written=cards + dealer)


NumberedRound = tuple[int, LoggedRound | InputError]
"""A line's number, with its round or with why it cannot be read."""
