"""Whether the cards of a log look fair: how often each came, and what they were worth."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bjcalc.check.fairness.alarms import Luck
from bjcalc.check.fairness.card_effects import DEALT, DOUBLED, Worths
from bjcalc.check.logs.seating import Seat, dealer_of
from bjcalc.engine.questions import dealer_totals
from bjcalc.game.cards import ACE, RANKS, TEN, card_name
from bjcalc.game.dealer import HIGHEST_TOTAL, Ending, as_shown, natural_holes, outcome_name
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array

FIRST, DRAWS, DOUBLES = "the first cards", "the player's draws", "the cards of doubles"
RESULTS, MONEY = "the dealer's results", "all cards, by the bet"
_BATCH = 5_000
_NOT_PLAYED, _NATURAL = 0, -1
_ONE_HOT = np.eye(len(RANKS) + 1)[:, 1:]
"""By rank; 0 is no card."""
_MAKES_NATURAL = np.array([[(r,) in natural_holes((up,)) for r in RANKS] for up in (0, *RANKS)])
_DRIFT = 0.25
"""A cut card ties a shoe's number of rounds to its cards. That shifts a round's mean by up to about
this many deviations, times the share of the shoe that a round takes."""


@dataclass(frozen=True, kw_only=True)
class Frequency:
    event: str
    observed: int
    expected: float
    z: float
    alarm: bool


@dataclass(frozen=True, kw_only=True)
class Worth:
    cards: str
    luck: float
    """What they were worth to the player, less what they should have been; in bets, or in money."""
    z: float
    alarm: bool


class _Round(NamedTuple):
    start: tuple[int, ...]
    player: tuple[int, ...]
    """Every seat's cards."""
    rows: tuple[int, ...]
    bets: tuple[int, ...]
    """The rows of `Worths` for those, and for the finished hands."""
    dealer: tuple[int, ...]
    """Those of the dealer's cards that the rules had to show."""
    ending: int
    """The dealer's total, `_NOT_PLAYED` or `_NATURAL`."""
    hole_shown: bool
    seats: int
    bet: float


class Fairness:
    """Takes rounds one by one, and sums them up in batches."""

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe, self.worths = rules, shoe, Worths(rules, shoe)
        self.counts: dict[str, Luck] = {f"dealer {name}": Luck() for name in rules.dealer.outcomes}
        self.counts |= {
            _card(side, rank): Luck() for side in ("player", "dealer") for rank in RANKS
        }
        self.values: dict[str, Luck] = {
            name: Luck() for name in (FIRST, DRAWS, DOUBLES, RESULTS, MONEY)
        }
        self.batch: list[_Round] = []
        self.rounds = self.cards = 0

    def add(self, table: Sequence[Seat], start: tuple[int, ...]) -> None:
        """A faulty round's cards count too, as leaving them out would itself skew the rest."""
        dealer, shown, ending = dealer_of(table), max(self.rules.dealer_shows, 1), _NOT_PLAYED
        player: tuple[int, ...] = ()
        rows, bets, bet = player, player, 0.0
        for _, logged, replayed, _ in table:
            priced = self.worths.of(logged.player, logged.dealer, replayed)
            player, rows, bets = player + logged.player, rows + priced.cards, bets + priced.bets
            bet += logged.bet / len(table)
            if replayed.outcome and replayed.outcome.dealer_played:
                shown, ending = replayed.outcome.dealer.size, replayed.outcome.dealer.total
        if dealer[:2] in ((ACE, TEN), (TEN, ACE)):
            ending = _NATURAL
        if len(dealer) >= shown:
            self.batch.append(
                _Round(
                    start,
                    player,
                    rows,
                    bets,
                    dealer[:shown],
                    ending,
                    len(dealer) > 1,
                    len(table),
                    bet,
                )
            )
        if len(self.batch) >= _BATCH:
            self._flush()

    def verdicts(
        self, false_alarms: float, *, with_dealer: bool, drifts: bool
    ) -> tuple[tuple[Frequency, ...], tuple[Worth, ...]]:
        """`drifts` is for a shoe that was dealt down, but could not be followed."""
        self._flush()
        rate = false_alarms / (len(self.counts) + len(self.values))
        share = self.cards / max(self.rounds, 1) / self.shoe.size

        def alarms(luck: Luck) -> bool:
            rounds = min(luck.steps, self.rounds)
            return luck.alarms(rate, allowance=drifts * _DRIFT * share * math.sqrt(rounds))

        frequencies = tuple(
            Frequency(
                event=name,
                observed=round(luck.observed),
                expected=luck.expected,
                z=luck.z,
                alarm=alarms(luck),
            )
            for name, luck in self.counts.items()
            if luck.variance > 0 and (with_dealer or name.startswith("player"))
        )
        worths = tuple(
            Worth(cards=name, luck=luck.observed - luck.expected, z=luck.z, alarm=alarms(luck))
            for name, luck in self.values.items()
            if luck.variance > 1e-12 and (with_dealer or name in (DRAWS, DOUBLES))
        )
        return frequencies, worths

    def _flush(self) -> None:
        if self.batch:
            self.rounds += len(self.batch)
            self.cards += sum(len(own.player) + max(len(own.dealer), 2) for own in self.batch)
            _RoundArrays(self, self.batch).count()
            self.batch = []


class _RoundArrays:
    """Goes through rounds side by side, in the order in which things become known."""

    def __init__(self, sums: Fairness, rounds: list[_Round]) -> None:
        self.sums, self.rules, self.worths, self.rounds = sums, sums.rules, sums.worths, rounds
        start, _, _, _, dealers, *rest = zip(*rounds, strict=True)
        longest = max(2, *map(len, dealers))
        self.dealer = np.array([cards + (0,) * (longest - len(cards)) for cards in dealers])
        self.ending, self.hole_shown, self.seats, self.bet = map(np.array, rest)
        self.left, self.removes = np.array(start, float), not sums.shoe.infinite
        self.natural = self.ending == _NATURAL
        self.makes_natural = _MAKES_NATURAL[self.dealer[:, 0]]
        self.peeked = np.array([self.rules.dealer.peeks(as_shown(up)) for up in (0, *RANKS)])[
            self.dealer[:, 0]
        ]
        self.open_hole = self.rules.dealer_shows == 2

    def count(self) -> None:
        ups = self.dealer[:, 0]
        self.worth(
            FIRST,
            np.outer(self.seats, self.worths.by_upcard),
            _shares(self.left),
            ups - 1,
            self.bet,
        )
        self.dealer_card(0, _shares(self.left))
        self.naturals(self.peeked)
        if self.open_hole:
            self.dealer_card(1, self.hole())
        self.player_cards()
        self.naturals(~self.peeked & self.hole_shown)
        self.results()
        for place in range(1 + self.open_hole, self.dealer.shape[1]):
            self.dealer_card(place, self.hole() if place == 1 else _shares(self.left))

    def hole(self) -> Array:
        """Its chances, once it is known whether it makes a natural."""
        return _shares(self.left * (self.makes_natural == self.natural[:, None]))

    def dealer_card(self, place: int, chances: Array) -> None:
        cards = self.dealer[:, place]
        self.ranks("dealer", cards[cards > 0], chances[cards > 0])
        self.left -= _ONE_HOT[cards] * self.removes

    def naturals(self, which: Array) -> None:
        chance = (_shares(self.left) * self.makes_natural).sum(1)[which]
        self.sums.counts["dealer blackjack"].count(self.natural[which].sum(), chance)
        values, chances = np.outer(self.seats[which], [0, -1]), np.stack([1 - chance, chance], 1)
        self.worth(FIRST, values, chances, self.natural[which].astype(int), self.bet[which])

    def player_cards(self) -> None:
        cards, owner = _flattened([own.player for own in self.rounds])
        rows, _ = _flattened([own.rows for own in self.rounds])
        taken = _ONE_HOT[cards] * self.removes
        before = taken.cumsum(0) - taken
        left = self.left[owner] - (before - before[np.searchsorted(owner, owner)])
        hidden = (self.peeked & (self.removes and not self.open_hole))[owner, None]
        hole = _shares(left * (self.makes_natural == self.natural[:, None])[owner])
        chances = _shares(left - hole * hidden)  # after a peek, something is known of the hole card
        self.ranks("player", cards, chances)
        values, how = np.array(self.worths.by_card)[rows], np.array(self.worths.how)[rows]
        for name, own in ((FIRST, how == DEALT), (DRAWS, how != DEALT)):
            self.worth(name, values[own], chances[own], cards[own] - 1, self.bet[owner[own]])
        own = how == DOUBLED
        self.sums.values[DOUBLES].add(values[own], chances[own], cards[own] - 1)
        np.subtract.at(self.left, (owner, cards - 1), self.removes * 1.0)

    def results(self) -> None:
        played, by_shown = np.flatnonzero(self.ending > 0), defaultdict(list)
        for place, index in enumerate(played.tolist()):
            by_shown[tuple(sorted(self.rounds[index].dealer[: 1 + self.open_hole]))].append(place)
        chances, ending = np.zeros((len(played), HIGHEST_TOTAL + 1)), self.ending[played]
        for shown, own in by_shown.items():
            left = np.maximum(self.left[played[own]], 0)
            chances[own] = dealer_totals(self.rules.dealer, shown, left, infinite=not self.removes)
        names = np.array([outcome_name(Ending(total, 3)) for total in range(HIGHEST_TOTAL + 1)])
        for name in (name for name in self.rules.dealer.outcomes if name != "blackjack"):
            own = names == name
            self.sums.counts[f"dealer {name}"].count(own[ending].sum(), chances @ own)
        rows, owner = _flattened([self.rounds[index].bets for index in played])
        nets = np.zeros_like(chances)
        np.add.at(nets, owner, np.reshape(self.worths.by_total, (-1, HIGHEST_TOTAL + 1))[rows])
        self.worth(RESULTS, nets, chances, ending, self.bet[played])

    def ranks(self, side: str, cards: Array, chances: Array) -> None:
        for rank in RANKS:
            self.sums.counts[_card(side, rank)].count((cards == rank).sum(), chances[:, rank - 1])

    def worth(self, name: str, values: Array, chances: Array, came: Array, bets: Array) -> None:
        self.sums.values[name].add(values, chances, came)
        self.sums.values[MONEY].add(values * bets[:, None], chances, came)


def _card(side: str, rank: int) -> str:
    return f"{side} card {card_name(rank)}"


def _shares(amounts: Array) -> Array:
    amounts = np.maximum(amounts, 0)
    totals = amounts.sum(1, keepdims=True)
    return amounts / np.where(totals > 0, totals, 1)


def _flattened(lists: list[tuple[int, ...]]) -> tuple[Array, Array]:
    """All their items, and the list that each came from."""
    items = np.array([item for own in lists for item in own], int)
    return items, np.repeat(np.arange(len(lists)), np.array(list(map(len, lists)), int))
