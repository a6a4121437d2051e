"""Which lines of a log are seats at one table, and so share the dealer's hand."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bjcalc.check.logs.replay import Replay
from bjcalc.readers.logs.logged import LoggedRound

_MOST_SEATS = 12
_BY_CHANCE = 0.05
"""A dealer's hand of three cards or more comes twice running far less often than this."""


class Seat(NamedTuple):
    line: int
    logged: LoggedRound
    replayed: Replay
    after_gap: bool
    """Whether lines just before it were left out."""


class Seating(NamedTuple):
    seats: int = 1
    """The most that share a dealer."""
    by_round: bool = False
    by_seat: bool = False
    certain: bool = True
    """If not, two rounds in which the dealer gets the same cards may pass for one."""

    @staticmethod
    def of(head: Sequence[Seat]) -> "Seating":
        """As the start of the log shows it."""
        rounds = [seat.logged for seat in head]
        long = [(a, b) for a, b in pairwise(rounds) if len(a.dealer) > 2]
        alike = [(a.marks, b.marks) for a, b in long if a.dealer == b.dealer]
        runs = [len(list(run)) for _, run in groupby(rounds, lambda found: found.dealer[:2])]
        if len(alike) <= max(_BY_CHANCE * len(long), 2) or len(rounds) > _MOST_SEATS * len(runs):
            return Seating()
        changes = [(a.marks, b.marks) for a, b in pairwise(rounds) if a.dealer[0] != b.dealer[0]]
        by_round = _mostly(a.round == b.round for a, b in alike) and _mostly(
            a.round != b.round for a, b in changes
        )
        by_seat = _mostly(a.seat != b.seat for a, b in alike)
        if by_round or by_seat:
            return Seating(_MOST_SEATS, by_round, by_seat)
        ((usual, _),) = Counter(runs).most_common(1)
        if usual > 1 and _mostly(run % usual == 0 for run in runs[1:-1]):
            return Seating(usual)
        return Seating(_MOST_SEATS, certain=False)

    def tables(self, seats: Iterable[Seat]) -> Iterator[list[Seat]]:
        table: list[Seat] = []
        for seat in seats:
            if table and not (len(table) < self.seats and self._joins(table, seat.logged)):
                yield table
                table = []
            table.append(seat)
        if table:
            yield table

    def _joins(self, table: list[Seat], logged: LoggedRound) -> bool:
        """A seat that is out early may show only the start of the dealer's hand."""
        dealer, first = dealer_of(table), table[0].logged.marks
        if dealer[: len(logged.dealer)] != logged.dealer[: len(dealer)]:
            return False
        if self.by_round and logged.marks.round != first.round:
            return False
        return not (self.by_seat and any(s.logged.marks.seat == logged.marks.seat for s in table))


def dealer_of(table: Sequence[Seat]) -> tuple[int, ...]:
    return (
        table[0].logged.dealer
        if len(table) == 1
        else max((s.logged.dealer for s in table), key=len)
    )


def cards_of(table: Sequence[Seat]) -> tuple[int, ...]:
    return sum((seat.logged.player for seat in table), dealer_of(table))


def _mostly(truths: Iterable[bool]) -> bool:
    counted = Counter(truths)
    return counted[False] <= 0.03 * counted.total()
