"""What each card that could have come was worth to the player.

The values only aim the test of the cards: any would keep its rate of false alarms. So they are
those of an infinite shoe, for which totals are enough.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bjcalc.check.logs.replay import Drawn, Replay
from bjcalc.engine.solution import Solution, solve, values_of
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
_NOTHING = 0


class Priced(NamedTuple):
    cards: tuple[int, ...]
    """For each of the player's cards, its row of `Worths.by_card`."""
    bets: tuple[int, ...]
    """For each finished hand, its row of `Worths.by_total`."""


class Worths:
    """Tables that grow as hands are met."""

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, replace(shoe, infinite=True)
        self.by_card: list[list[float]] = [[0.0] * len(RANKS)]
        """[row, rank - 1]"""
        self.how = [DEALT]
        self.by_total: list[list[float]] = []
        """[row, the dealer's total]"""
        self._rows: dict[tuple[object, ...], int] = {}
        self._values: dict[tuple[object, ...], float] = {}

    @cached_property
    def _solved(self) -> Solution:
        rules = self.rules.amend(switch=False) if self.rules.switch else self.rules
        return solve(rules, shoe=self.shoe)

    @cached_property
    def by_upcard(self) -> Array:
        """The round's value by the dealer's first card, over all that may show with it."""
        values, shown = self._solved.by_upcard, self.rules.dealer.shown
        by_both = [[values.get(shown_name(shown((a, b))), 0) for b in RANKS] for a in RANKS]
        return np.asarray(np.average(by_both, 1, self.shoe.counts))

    def of(self, player: tuple[int, ...], dealer: tuple[int, ...], replayed: Replay) -> Priced:
        shown = self.rules.dealer.shown(dealer)
        if len(shown) < self.rules.dealer_shows or (
            sorted(dealer[:2]) == [ACE, RANKS[-1]] and self.rules.dealer.peeks(shown)
        ):
            return Priced((_NOTHING,) * len(player), ())
        rows = []
        for first in player[: 2 * self.rules.hands_dealt : 2]:
            rows += [self._dealt(0, shown), self._dealt(first, shown)]
        rows += [self._drawn(drawn, shown) for drawn in replayed.draws]
        bets = replayed.outcome.bets if replayed.outcome else ()
        cards = (*rows, *[_NOTHING] * len(player))[: len(player)]
        return Priced(cards, tuple([self._bet(bet, shown) for bet in bets]))

    def _dealt(self, first: int, shown: Shown) -> int:
        key = ("dealt", first, shown)
        return self._rows.get(key) or self._add(
            key, Hand.of([first] if first else []), shown, DEALT
        )

    def _drawn(self, drawn: Drawn, shown: Shown) -> int:
        before, after, _ = drawn
        grown = (
            (before.total, before.soft, before.size, before.doubles)
            if after.size > 2
            else after.split_from
        )
        key = (grown, after.split_from == ACE, after.stake, after.free, after.doubles, shown)
        if row := self._rows.get(key):
            return row
        cards = before.ranks if after.size > 2 else [after.split_from]
        hand = Hand.of(cards, split_from=after.split_from)
        staked = hand._replace(stake=after.stake, free=after.free, doubles=after.doubles)
        doubled = after.size > 2 and after.doubles > before.doubles
        return self._add(key, staked, shown, DOUBLED if doubled else DRAWN)

    def _add(self, key: tuple[object, ...], hand: Hand, shown: Shown, how: int) -> int:
        self._rows[key] = len(self.by_card)
        self.by_card.append(self._next(hand, shown))
        self.how.append(how)
        return self._rows[key]

    def _next(self, hand: Hand, shown: Shown) -> list[float]:
        return [self._value(hand.add(r), shown) if self.shoe.count(r) else 0 for r in RANKS]

    def _value(self, hand: Hand, shown: Shown) -> float:
        if hand.busted:
            return -hand.stake
        if hand.size < 2:
            return float(np.average(self._next(hand, shown), weights=self.shoe.counts))
        size, origin = min(hand.size, self.rules.charlie or 3), min(hand.split_from, 2)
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
        if key not in self._values:
            values = values_of(self._solved, Situation.of(hand, shown))
            self._values[key] = float(values.ev[values.best])
        return self._values[key]

    def _bet(self, bet: Bet, shown: Shown) -> int:
        hand, action, effect = bet
        key = ("bet", hand.total, hand.size, hand.natural, hand.stake, hand.free, action)
        if key not in self._rows:
            endings = (Ending.of(total, 3, shown) for total in range(HIGHEST_TOTAL + 1))
            self._rows[key] = len(self.by_total)
            self.by_total.append([float(net(self.rules, hand, effect, e)) for e in endings])
        return self._rows[key]
