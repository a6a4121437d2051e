"""Adding up a log's cards against their chances, for many rounds at once.

A card's chance depends on all that is known when it shows. So the rounds are followed in that
order: the upcard, the peek, the player's cards, and then the rest of the dealer's hand.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from bjcalc.check.fairness.alarms import Luck, Steps
from bjcalc.check.fairness.card_effects import DEALT, DOUBLED, CardValues
from bjcalc.engine.results.dealer_chances import dealer_totals
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.dealer import HIGHEST_TOTAL, Ending, as_shown, natural_holes, outcome_name
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array

FIRST, DRAWS, DOUBLES = "the first cards", "the player's draws", "the cards of doubles"
RESULTS, MONEY = "the dealer's results", "all cards, by the bet"
NOT_PLAYED, NATURAL = 0, -1
_NO_CARD = 0
_ONE_HOT = np.eye(len(RANKS) + 1)[:, 1:]
"""[card, rank - 1]: 1 for the card's rank. The row of `_NO_CARD` is all zeros."""
_MAKES_NATURAL = np.array(
    [[(hole,) in natural_holes((up,)) for hole in RANKS] for up in (_NO_CARD, *RANKS)]
)
"""[upcard, hole card - 1]"""


class TableRound(NamedTuple):
    """One round, with all of its seats."""

    shoe: tuple[int, ...]
    """The counts as it begins."""
    player: tuple[int, ...]
    """Every seat's cards."""
    card_rows: tuple[int, ...]
    """For each of those cards, its row of `CardValues.by_card`."""
    bet_rows: tuple[int, ...]
    """For each finished hand, its row of `CardValues.by_total`."""
    dealer: tuple[int, ...]
    """Those of the dealer's cards that the rules had to show."""
    ending: int
    """The dealer's total, `NOT_PLAYED` or `NATURAL`."""
    hole_shown: bool
    seats: int
    mean_bet: float


class CardSums:
    """The sums that are tested: how often each event came, and what the cards were worth."""

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe, self.card_values = rules, shoe, CardValues(rules, shoe)
        events = [f"dealer {outcome}" for outcome in rules.dealer.outcomes]
        events += [_card_event(side, rank) for side in ("player", "dealer") for rank in RANKS]
        self.counts = {event: Luck() for event in events}
        self.values = {name: Luck() for name in (FIRST, DRAWS, DOUBLES, RESULTS, MONEY)}

    def add(self, rounds: list[TableRound]) -> None:
        _RoundArrays(self, rounds).add_all()

    def add_cards(self, side: str, cards: Array, chances: Array) -> None:
        """`cards` is [card], and `chances` is [card, rank - 1]."""
        for rank in RANKS:
            luck = self.counts[_card_event(side, rank)]
            luck.add_events((cards == rank).sum(), chances[:, rank - 1])

    def add_values(
        self, name: str, values: Array, chances: Array, outcomes: Array, bets: Array
    ) -> None:
        """Add to the named sum in bets, and to `MONEY` in the log's money."""
        steps = Steps.of(values, chances, outcomes)
        self.values[name].add_steps(steps)
        self.values[MONEY].add_steps(steps, bets)


class _RoundArrays:
    """A batch of rounds. An array's first axis is the round, unless a comment says otherwise."""

    def __init__(self, sums: CardSums, rounds: list[TableRound]) -> None:
        self.sums, self.rules, self.card_values = sums, sums.rules, sums.card_values
        self.infinite, self.open_hole = sums.shoe.infinite, sums.rules.dealer_shows == 2
        shoes, self.players, self.card_rows, self.bet_rows, self.dealers, *rest = zip(
            *rounds, strict=True
        )
        self.ending, self.hole_shown, self.seats, self.bet = map(np.array, rest)
        self.unseen = _flattened(shoes)[0].reshape(-1, len(RANKS)).astype(float)
        """[round, rank - 1]: the cards that have not shown yet."""
        longest = max(2, *map(len, self.dealers))
        padded = [cards + (_NO_CARD,) * (longest - len(cards)) for cards in self.dealers]
        self.dealer = np.array(padded)
        """[round, position in the dealer's hand]"""
        self.up = self.dealer[:, 0]
        peeks_under = np.array([self.rules.dealer.peeks(as_shown(up)) for up in (_NO_CARD, *RANKS)])
        self.peeked, self.natural = peeks_under[self.up], self.ending == NATURAL
        self.makes_natural = _MAKES_NATURAL[self.up]
        self.possible_hole = self.makes_natural == self.natural[:, None]
        """[round, rank - 1]: the hole cards that fit the dealer's having a natural, or none."""

    def add_all(self) -> None:
        self.add_upcard()
        self.add_naturals(self.peeked)
        if self.open_hole:
            self.add_hole_card()
        self.add_player_cards()
        self.add_naturals(~self.peeked & self.hole_shown)
        self.add_dealer_results()
        if not self.open_hole:
            self.add_hole_card()
        for position in range(2, self.dealer.shape[1]):
            self.add_dealer_card(position, _shares(self.unseen))

    def add_upcard(self) -> None:
        chances = _shares(self.unseen)
        values = np.outer(self.seats, self.card_values.by_upcard)
        self.sums.add_values(FIRST, values, chances, self.up - 1, self.bet)
        self.add_dealer_card(0, chances)

    def add_hole_card(self) -> None:
        """By now it is known whether it makes a natural."""
        self.add_dealer_card(1, _shares(self.unseen * self.possible_hole))

    def add_dealer_card(self, position: int, chances: Array) -> None:
        cards = self.dealer[:, position]
        dealt = cards != _NO_CARD
        self.sums.add_cards("dealer", cards[dealt], chances[dealt])
        if not self.infinite:
            self.unseen -= _ONE_HOT[cards]

    def add_naturals(self, checked: Array) -> None:
        """For the rounds in which the dealer checks for a natural now. One costs a seat a bet."""
        chance = (_shares(self.unseen) * self.makes_natural).sum(1)[checked]
        natural = self.natural[checked]
        self.sums.counts["dealer blackjack"].add_events(natural.sum(), chance)
        values = np.outer(self.seats[checked], [0, -1])  # [round, no natural or natural]
        chances = np.stack([1 - chance, chance], 1)
        self.sums.add_values(FIRST, values, chances, np.where(natural, 1, 0), self.bet[checked])

    def add_player_cards(self) -> None:
        """The first axis here is the card, through all of the rounds in turn."""
        cards, round_of = _flattened(self.players)
        chances = self.player_chances(cards, round_of)
        self.sums.add_cards("player", cards, chances)
        rows, _ = _flattened(self.card_rows)
        values, how = np.array(self.card_values.by_card)[rows], np.array(self.card_values.how)[rows]
        outcomes, bets = cards - 1, self.bet[round_of]
        for name, group in ((FIRST, how == DEALT), (DRAWS, how != DEALT)):
            self.sums.add_values(name, values[group], chances[group], outcomes[group], bets[group])
        doubles = how == DOUBLED  # among the draws, so already in `MONEY`
        steps = Steps.of(values[doubles], chances[doubles], outcomes[doubles])
        self.sums.values[DOUBLES].add_steps(steps)
        if not self.infinite:
            np.subtract.at(self.unseen, (round_of, outcomes), 1.0)

    def player_chances(self, cards: Array, round_of: Array) -> Array:
        """[card, rank - 1]: its chances, given the cards before it and the result of any peek.

        The hole card is among the unseen cards, but cannot be drawn. After a peek it is no longer
        a random one of them, so each rank's count is lowered by its chance of being in the hole.
        """
        unseen = self.unseen[round_of]
        if self.infinite:
            return _shares(unseen)
        one_hot = _ONE_HOT[cards]
        earlier_in_batch = one_hot.cumsum(0) - one_hot
        first_of_round = np.searchsorted(round_of, round_of)
        unseen -= earlier_in_batch - earlier_in_batch[first_of_round]
        if self.open_hole:
            return _shares(unseen)
        in_the_hole = _shares(unseen * self.possible_hole[round_of])
        return _shares(unseen - np.where(self.peeked[round_of, None], in_the_hole, 0))

    def add_dealer_results(self) -> None:
        """The first axis here is the rounds in which the dealer played out the hand."""
        played = np.flatnonzero(self.ending > 0)
        totals, chances = self.ending[played], self.total_chances(played)
        outcome_of = np.array(
            [outcome_name(Ending(total, 3)) for total in range(HIGHEST_TOTAL + 1)]
        )
        for outcome in self.rules.dealer.outcomes:
            if outcome != "blackjack":
                is_outcome = outcome_of == outcome  # [total]
                luck = self.sums.counts[f"dealer {outcome}"]
                luck.add_events(is_outcome[totals].sum(), chances @ is_outcome)
        rows, round_of = _flattened([self.bet_rows[index] for index in played])
        net_by_total = np.reshape(self.card_values.by_total, (-1, HIGHEST_TOTAL + 1))
        nets = np.zeros_like(chances)
        np.add.at(nets, round_of, net_by_total[rows])
        self.sums.add_values(RESULTS, nets, chances, totals, self.bet[played])

    def total_chances(self, played: Array) -> Array:
        """[played round, total]: how the dealer may end, given no natural and the cards seen."""
        face_up = 2 if self.open_hole else 1
        showing, unseen = self.dealer[played, :face_up], np.maximum(self.unseen[played], 0)
        chances = np.zeros((len(played), HIGHEST_TOTAL + 1))
        for shown in self.rules.dealer.showings if self.open_hole else map(as_shown, RANKS):
            rows = np.flatnonzero((np.sort(showing) == shown).all(1))
            if len(rows):
                dealer, left = self.rules.dealer, unseen[rows]
                chances[rows] = dealer_totals(dealer, shown, left, infinite=self.infinite)
        return chances


def _card_event(side: str, rank: int) -> str:
    return f"{side} card {card_name(rank)}"


def _shares(amounts: Array) -> Array:
    """Each row scaled to sum to 1. A rank that a faulty log has overdrawn counts as none left."""
    amounts = np.maximum(amounts, 0)
    totals = amounts.sum(1, keepdims=True)
    return amounts / np.where(totals > 0, totals, 1)


def _flattened(lists: Sequence[tuple[int, ...]]) -> tuple[Array, Array]:
    """All their items, and the index of the list that each came from."""
    items = np.fromiter(chain.from_iterable(lists), int)
    lengths = np.array(list(map(len, lists)), int)
    return items, np.repeat(np.arange(len(lists)), lengths)
