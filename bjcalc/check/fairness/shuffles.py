"""Following a shoe from round to round, as far as a log lets one."""

import math
from collections.abc import Sequence
from typing import Literal

from bjcalc.check.logs.seating import Seat, cards_of, dealer_of
from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import TEN, card_name
from bjcalc.game.shoe import Shoe
from bjcalc.readers.logs.logged import Marks

Shuffles = Literal["every round", "counted", "marked", "at the cut card", "unplaced"]
Seats = Sequence[Seat]

_CUTS = range(-6, 3)
"""Burnt cards, and other ways of rounding, move the cut card by some cards."""
_DISPROOF, _OVERDRAWN = -7.0, -5.0
"""As logarithms of the odds that a shoe is dealt down, against its being fresh each round."""


class Follower:
    def __init__(
        self, shoe: Shoe, shuffles: Shuffles, cut: int = 0, *, ace_last: bool = False
    ) -> None:
        self.shoe, self.shuffles, self.cut, self.ace_last = shoe, shuffles, cut, ace_last
        self._left: list[int] | None = list(shoe.counts)
        """None from a card that the shoe did not hold, up to the next shuffle."""
        self._dealt = self.most_dealt = 0
        self._last: Marks | None = None

    def start_of(self, table: Seats) -> tuple[int, ...] | None:
        """The counts as this round begins, if they are known. Takes each round once, in turn."""
        marks = table[0].logged.marks
        if self.shuffles == "at the cut card" and any(seat.after_gap for seat in table):
            self.shuffles = "unplaced"
        if self.shuffles in ("every round", "unplaced"):
            return self.shoe.counts
        if self.shuffles == "counted":
            counts = (*marks.counts[-1:], *marks.counts[:-1]) if self.ace_last else marks.counts
            self._left, self._dealt = list(counts) or None, 0
        elif self._dealt >= self.cut if self.cut else self._marks_a_shuffle(marks):
            self._left, self._dealt = list(self.shoe.counts), 0
        self._last, cards = marks, cards_of(table)
        self._dealt += len(cards) + (len(dealer_of(table)) == 1)
        self.most_dealt = max(self.most_dealt, self._dealt)
        return None if self._left is None else self._take(self._left, cards)

    def _marks_a_shuffle(self, marks: Marks) -> bool:
        last = self._last or marks
        refilled = marks.cards_left is not None and marks.cards_left >= (last.cards_left or 0)
        return bool(marks.shuffled or marks.shoe_id != last.shoe_id or refilled)

    def _take(self, left: list[int], cards: tuple[int, ...]) -> tuple[int, ...]:
        start = tuple(left)
        for rank in cards:
            left[rank - 1] -= 1
        if min(left) >= 0:
            return start
        if self.cut:
            self.shuffles = "unplaced"
            return self.shoe.counts
        self._left, rank = None, left.index(min(left)) + 1
        raise ImpossibleError(
            f"that takes {cards.count(rank)} of rank {card_name(rank)}, and its shoe has "
            f"{start[rank - 1]} left"
        )


def follower_for(head: Sequence[Seats], shoe: Shoe, cut: int | None, notes: list[str]) -> Follower:
    """The way of following that the start of the log bears out."""
    marks = [table[0].logged.marks for table in head]
    if shoe.infinite:
        return Follower(shoe, "every round")
    if counts := [own.counts for own in marks if own.counts]:
        sums = list(map(sum, zip(*counts, strict=True)))
        ace_last = sums[TEN - 2] > 2 * sums[TEN - 1]
        notes.append(f"a shoe of ten counts is from {'2 to ace' if ace_last else 'ace to ten'}")
        return Follower(shoe, "counted", ace_last=ace_last)
    if any(own.shuffled or own.shoe_id is not None or own.cards_left for own in marks):
        trial = Follower(shoe, "marked")
        if sum(_evidence(trial, head)) > _DISPROOF and trial.most_dealt <= shoe.size:
            deals_down = len(head) < 2 or any(_deals_down(Follower(shoe, "marked"), head))
            if deals_down or cut is None:
                return Follower(shoe, "marked" if deals_down else "every round")
        else:
            notes.append("its cards do not fit a shoe that is shuffled only where the log says")
    if cut is None:
        return Follower(shoe, "every round")
    trials = [Follower(shoe, "at the cut card", cut + n) for n in _CUTS if cut + n > 0]
    found = [(_evidence(trial, head), trial) for trial in trials]
    odds, best = max(found, key=lambda own: (own[1].shuffles != "unplaced", sum(own[0])))
    if best.shuffles == "unplaced" or sum(odds[len(odds) // 2 :]) <= 0:
        return Follower(shoe, "unplaced")
    return Follower(shoe, "at the cut card", best.cut)


def _deals_down(follower: Follower, head: Sequence[Seats]) -> list[bool]:
    """For each round, whether it starts from less than the full shoe."""
    return list(map(bool, _evidence(follower, head)))


def _evidence(follower: Follower, head: Sequence[Seats]) -> list[float]:
    """How much likelier each round is from the shoe as followed than from a fresh one."""
    odds = []
    for table in head:
        try:
            start, cards = follower.start_of(table), cards_of(table)
        except ImpossibleError:
            odds.append(_OVERDRAWN)
        else:
            fresh = follower.shoe.counts
            odds.append(_log_chance(start or fresh, cards) - _log_chance(fresh, cards))
    return odds


def _log_chance(counts: Sequence[int], cards: tuple[int, ...]) -> float:
    size = sum(counts)
    held = (counts[rank - 1] - cards[:place].count(rank) for place, rank in enumerate(cards))
    return sum(math.log(max(own, 0.01) / max(size - place, 1)) for place, own in enumerate(held))
