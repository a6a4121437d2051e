"""Following a shoe from round to round, as far as a log lets one."""

import math
from collections.abc import Sequence
from typing import Literal

from bjcalc.check.logs.seating import LoggedSeat, cards_of, dealer_of
from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import card_name
from bjcalc.game.shoe import Shoe
from bjcalc.readers.logs.logged_round import TableMarks

Shuffles = Literal["every round", "counted", "marked", "at the cut card", "unplaced"]
Seats = Sequence[LoggedSeat]

_CUT_SHIFTS = range(-6, 3)
"""Burnt cards, and other ways of rounding, move the cut card by some cards."""
_LOG_ODDS_TO_DISBELIEVE = -7.0
"""A log's marks of shuffles are ignored if its cards fit them this much worse than fresh shoes."""
_LOG_ODDS_IF_OVERDRAWN = -5.0
"""What counts against the marks for a round that takes a card which its shoe no longer holds."""


class Follower:
    """Keeps count of the cards in the shoe, under one account of when it is shuffled."""

    def __init__(
        self, shoe: Shoe, shuffles: Shuffles, cut: int = 0, *, ace_last: bool = False
    ) -> None:
        self.shoe, self.shuffles, self.cut, self.ace_last = shoe, shuffles, cut, ace_last
        self._left: list[int] | None = list(shoe.counts)
        """None once a round has overdrawn the shoe, until the next shuffle."""
        self._dealt = self.most_dealt = 0
        self._last_marks: TableMarks | None = None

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
        elif self._was_shuffled(marks):
            self._left, self._dealt = list(self.shoe.counts), 0
        self._last_marks, cards = marks, cards_of(table)
        unlogged_hole_cards = 1 if len(dealer_of(table)) == 1 else 0
        self._dealt += len(cards) + unlogged_hole_cards
        self.most_dealt = max(self.most_dealt, self._dealt)
        return None if self._left is None else self._take(self._left, cards)

    def _was_shuffled(self, marks: TableMarks) -> bool:
        if self.cut:
            return self._dealt >= self.cut
        last = self._last_marks or marks
        refilled = marks.cards_left is not None and marks.cards_left >= (last.cards_left or 0)
        return bool(marks.shuffled or marks.shoe_id != last.shoe_id or refilled)

    def _take(self, left: list[int], cards: tuple[int, ...]) -> tuple[int, ...]:
        """Take the cards out of `left`, and return the counts from before."""
        start = tuple(left)
        for rank in cards:
            left[rank - 1] -= 1
        if min(left) >= 0:
            return start
        if self.cut:  # the cut card was not where it was taken to be
            self.shuffles = "unplaced"
            return self.shoe.counts
        self._left, rank = None, left.index(min(left)) + 1
        raise ImpossibleError(
            f"that takes {cards.count(rank)} of rank {card_name(rank)}, and its shoe has "
            f"{start[rank - 1]} left"
        )


def follower_for(head: Sequence[Seats], shoe: Shoe, cut: int | None, notes: list[str]) -> Follower:
    """Choose how to follow the shoe, from the first rounds of the log. Guesses go into `notes`."""
    marks = [table[0].logged.marks for table in head]
    if shoe.infinite:
        return Follower(shoe, "every round")
    if counts := [mark.counts for mark in marks if mark.counts]:
        *_, ninth, tenth = map(sum, zip(*counts, strict=True))
        ace_last = ninth > 2 * tenth  # the tens are much the largest count
        notes.append(f"a shoe of ten counts is from {'2 to ace' if ace_last else 'ace to ten'}")
        return Follower(shoe, "counted", ace_last=ace_last)
    if any(mark.shuffled or mark.shoe_id is not None or mark.cards_left for mark in marks):
        trial = Follower(shoe, "marked")
        log_odds = _log_odds(trial, head)
        if sum(log_odds) <= _LOG_ODDS_TO_DISBELIEVE or trial.most_dealt > shoe.size:
            notes.append("its cards do not fit a shoe that is shuffled only where the log says")
        elif len(head) < 2 or any(log_odds):  # they are all 0 if every round has a fresh shoe
            return Follower(shoe, "marked")
    return Follower(shoe, "every round") if cut is None else _follower_near(cut, head, shoe)


def _follower_near(cut: int, head: Sequence[Seats], shoe: Shoe) -> Follower:
    """Use the cut card that fits best, if the later rounds still bear it out."""
    cuts = [cut + shift for shift in _CUT_SHIFTS if cut + shift > 0]
    trials = [Follower(shoe, "at the cut card", position) for position in cuts]
    log_odds = {trial: _log_odds(trial, head) for trial in trials}
    never_overdrawn = [trial for trial in trials if trial.shuffles != "unplaced"]
    best = max(never_overdrawn, key=lambda trial: sum(log_odds[trial]), default=None)
    if best is None or sum(log_odds[best][len(head) // 2 :]) <= 0:
        return Follower(shoe, "unplaced")
    return Follower(shoe, "at the cut card", best.cut)


def _log_odds(follower: Follower, head: Sequence[Seats]) -> list[float]:
    """For each round, the log of how much likelier it is from this shoe than from a fresh one."""
    odds = []
    for table in head:
        try:
            start, cards = follower.start_of(table), cards_of(table)
        except ImpossibleError:
            odds.append(_LOG_ODDS_IF_OVERDRAWN)
        else:
            fresh = follower.shoe.counts
            odds.append(_log_chance(start or fresh, cards) - _log_chance(fresh, cards))
    return odds


def _log_chance(counts: Sequence[int], cards: tuple[int, ...]) -> float:
    """The log of the chance of these cards in turn. An impossible card counts as a rare one."""
    size = sum(counts)
    left = (counts[rank - 1] - cards[:dealt].count(rank) for dealt, rank in enumerate(cards))
    chances = (max(of_rank, 0.01) / max(size - dealt, 1) for dealt, of_rank in enumerate(left))
    return sum(map(math.log, chances))
