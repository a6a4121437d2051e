"""The player's EV after each card that could have come.

These values only decide what the test of the cards is sensitive to: its false-alarm rate holds for
any. So they are those of an infinite shoe, where a hand's total is enough.
"""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from bjcalc.check.logs.logged_player import Drawn, LoggedPlay
from bjcalc.engine.solution import Solution, evs_of, solve
from bjcalc.game.cards import ACE, RANKS
from bjcalc.game.dealer import HIGHEST_TOTAL, Ending, Shown, shown_name
from bjcalc.game.hand import Hand
from bjcalc.game.moves import net
from bjcalc.game.round import Bet
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.game.situation import Situation
from bjcalc.numeric import Array

DEALT, DRAWN, DOUBLED = range(3)
"""How a player's card came."""
_NO_EFFECT = 0
"""The row of zeros, for a card that cannot change the result."""


class ValueRows(NamedTuple):
    cards: tuple[int, ...]
    """For each of the player's cards, its row of `CardValues.by_card`."""
    bets: tuple[int, ...]
    """For each finished hand, its row of `CardValues.by_total`."""


class CardValues:
    """Tables of EVs. A row is added when its situation first turns up in the log."""

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, replace(shoe, infinite=True)
        self.by_card: list[list[float]] = [[0.0] * len(RANKS)]
        """[row, rank - 1]: the hand's EV once it has that card."""
        self.how = [DEALT]
        """[row]: `DEALT`, `DRAWN` or `DOUBLED`."""
        self.by_total: list[list[float]] = []
        """[row, the dealer's total]: what a finished hand nets."""
        self._rows: dict[tuple[object, ...], int] = {}
        self._evs: dict[tuple[object, ...], float] = {}
        self.rows_for = lru_cache(maxsize=30_000)(self._rows_for)

    @cached_property
    def _solved(self) -> Solution:
        rules = self.rules.amend(switch=False) if self.rules.switch else self.rules
        return solve(rules, shoe=self.shoe)

    @cached_property
    def by_upcard(self) -> Array:
        """[rank - 1]: the round's EV by the dealer's first card, averaged over the second."""
        values, shown = self._solved.by_upcard, self.rules.dealer.shown
        by_both = [[values.get(shown_name(shown((up, hole))), 0) for hole in RANKS] for up in RANKS]
        return np.asarray(np.average(by_both, 1, self.shoe.counts))

    def _rows_for(self, play: LoggedPlay, shown: Shown, settled: bool) -> ValueRows:
        player = play.cards
        if play.peeked or len(shown) < self.rules.dealer_shows:
            return ValueRows((_NO_EFFECT,) * len(player), ())
        rows = []
        for first in player[: 2 * self.rules.hands_dealt : 2]:
            rows += [self._row_for_deal(0, shown), self._row_for_deal(first.rank, shown)]
        rows += [self._row_for_draw(drawn, shown) for drawn in play.draws]
        bets = play.hands.bets if play.hands and settled else ()
        # A faulty round may list more cards than were replayed, or fewer.
        cards = (*rows, *[_NO_EFFECT] * len(player))[: len(player)]
        return ValueRows(cards, tuple([self._row_for_bet(bet, shown) for bet in bets]))

    def _row_for_deal(self, first: int, shown: Shown) -> int:
        """For the card that is dealt after `first`, or with 0 for the first card."""
        key = ("dealt", first, shown)
        return self._rows.get(key) or self._new_row(
            key, Hand.of([first] if first else []), shown, DEALT
        )

    def _row_for_draw(self, drawn: Drawn, shown: Shown) -> int:
        before, after = drawn.before.hand, drawn.after.hand
        starts_split_hand = after.size <= 2
        state = (before.total, before.soft, before.size, before.doubles)
        drawn_to = after.split_from if starts_split_hand else state
        key = (drawn_to, after.split_from == ACE, after.stake, after.free, after.doubles, shown)
        if row := self._rows.get(key):
            return row
        cards = [after.split_from] if starts_split_hand else before.ranks
        hand = Hand.of(cards, split_from=after.split_from)
        staked = hand._replace(stake=after.stake, free=after.free, doubles=after.doubles)
        doubled = not starts_split_hand and after.doubles > before.doubles
        return self._new_row(key, staked, shown, DOUBLED if doubled else DRAWN)

    def _new_row(self, key: tuple[object, ...], hand: Hand, shown: Shown, how: int) -> int:
        self._rows[key] = len(self.by_card)
        self.by_card.append(self._ev_by_next_card(hand, shown))
        self.how.append(how)
        return self._rows[key]

    def _ev_by_next_card(self, hand: Hand, shown: Shown) -> list[float]:
        return [self._ev(hand.add(rank), shown) if self.shoe.count(rank) else 0 for rank in RANKS]

    def _ev(self, hand: Hand, shown: Shown) -> float:
        if hand.busted:
            return -hand.stake
        if hand.size < 2:
            return float(np.average(self._ev_by_next_card(hand, shown), weights=self.shoe.counts))
        size = min(hand.size, self.rules.charlie or 3)
        origin = min(hand.split_from, 2)  # unsplit, split from aces, or split from another pair
        key = (
            hand.total,
            hand.soft,
            size,
            hand.pair,
            origin,
            hand.stake,
            hand.free,
            hand.doubles,
            shown,
        )
        if key not in self._evs:
            self._evs[key] = max(evs_of(self._solved, Situation.of(hand, shown)).values())
        return self._evs[key]

    def _row_for_bet(self, bet: Bet, shown: Shown) -> int:
        hand, action, effect = bet
        key = ("bet", hand.total, hand.size, hand.natural, hand.stake, hand.free, action)
        if key not in self._rows:
            endings = (Ending.of(total, 3, shown) for total in range(HIGHEST_TOTAL + 1))
            self._rows[key] = len(self.by_total)
            self.by_total.append(
                [float(net(self.rules, hand, effect, ending)) for ending in endings]
            )
        return self._rows[key]
