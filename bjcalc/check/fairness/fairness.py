"""Whether the cards of a log look fair: how often each came, and what they were worth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bjcalc.check.fairness.alarms import Luck
from bjcalc.check.fairness.card_sums import (
    DOUBLES,
    DRAWS,
    NATURAL,
    NOT_PLAYED,
    CardSums,
    TableRound,
)
from bjcalc.check.logs.seating import LoggedSeat, dealer_of
from bjcalc.game.cards import ACE, TEN
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe

_BATCH = 10_000
_DRIFT = 0.25
"""A cut card ties a shoe's number of rounds to its cards. That shifts a round's mean by up to about
this many standard deviations, times the share of the shoe that a round takes."""


@dataclass(frozen=True, kw_only=True)
class Frequency:
    """How often a card or a dealer's result came, against how often it should have."""

    event: str
    observed: int
    expected: float
    z: float
    alarm: bool


@dataclass(frozen=True, kw_only=True)
class Worth:
    """How lucky one group of cards was for the player."""

    cards: str
    luck: float
    """What they were worth to the player, less what they should have been; in bets, or in money."""
    z: float
    alarm: bool


class Fairness:
    """Takes rounds one by one, and sums them up in batches."""

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe, self.sums = rules, shoe, CardSums(rules, shoe)
        self.batch: list[TableRound] = []
        self.rounds = self.cards = 0

    def add(self, table: Sequence[LoggedSeat], start: tuple[int, ...]) -> None:
        """Add a round that was dealt from the counts `start`.

        A faulty round's cards count too, as leaving them out would itself skew the rest.
        """
        dealer, must_show, ending = dealer_of(table), max(self.rules.dealer_shows, 1), NOT_PLAYED
        player: tuple[int, ...] = ()
        card_rows: tuple[int, ...] = ()
        bet_rows: tuple[int, ...] = ()
        mean_bet = 0.0
        for _, logged, replayed, _ in table:
            play, shown, outcome, _ = replayed
            rows = self.sums.card_values.rows_for(play, shown, outcome is not None)
            player += logged.player
            card_rows += rows.cards
            bet_rows += rows.bets
            mean_bet += logged.bet / len(table)
            if outcome and outcome.dealer_played:
                must_show, ending = outcome.dealer.size, outcome.dealer.total
        if dealer[:2] in ((ACE, TEN), (TEN, ACE)):
            ending = NATURAL
        if len(dealer) >= must_show:
            self.cards += len(player) + max(must_show, 2)
            shown, hole_shown, seats = dealer[:must_show], len(dealer) > 1, len(table)
            self.batch.append(
                TableRound(
                    start, player, card_rows, bet_rows, shown, ending, hole_shown, seats, mean_bet
                )
            )
        if len(self.batch) >= _BATCH:
            self._flush()

    def verdicts(
        self, false_alarms: float, *, with_dealer: bool, drifts: bool
    ) -> tuple[tuple[Frequency, ...], tuple[Worth, ...]]:
        """Test every sum, sharing the false-alarm rate equally among them.

        `drifts` widens the limits, for a shoe that was dealt down but could not be followed.
        """
        self._flush()
        rate = false_alarms / (len(self.sums.counts) + len(self.sums.values))
        shoe_per_round = self.cards / max(self.rounds, 1) / self.shoe.size
        drift = _DRIFT * shoe_per_round if drifts else 0

        def alarms(luck: Luck) -> bool:
            rounds = min(luck.steps, self.rounds)
            return luck.alarms(rate, allowance=drift * math.sqrt(rounds))

        frequencies = tuple(
            Frequency(
                event=name,
                observed=round(luck.observed),
                expected=luck.expected,
                z=luck.z,
                alarm=alarms(luck),
            )
            for name, luck in self.sums.counts.items()
            if luck.variance > 0 and (with_dealer or name.startswith("player"))
        )
        worths = tuple(
            Worth(cards=name, luck=luck.observed - luck.expected, z=luck.z, alarm=alarms(luck))
            for name, luck in self.sums.values.items()
            if luck.variance > 1e-12 and (with_dealer or name in (DRAWS, DOUBLES))
        )
        return frequencies, worths

    def _flush(self) -> None:
        if self.batch:
            self.rounds += len(self.batch)
            self.sums.add(self.batch)
            self.batch = []
