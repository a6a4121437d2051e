"""Which lines of a log are seats at one table, and so share the dealer's hand."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from bjcalc.check.logs.replay import Replay
from bjcalc.readers.logs.logged_round import LoggedRound

_MOST_SEATS = 12
_BY_CHANCE = 0.05
"""A dealer's hand of three cards or more comes twice running far less often than this."""


class LoggedSeat(NamedTuple):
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
    """Whether the log's round field, and its seat field, show where a table ends."""
    certain: bool = True
    """If not, two rounds in which the dealer gets the same cards may pass for one."""

    @staticmethod
    def of(head: Sequence[LoggedSeat]) -> "Seating":
        """Work out the seating from the log's first lines, by how often a dealer's hand repeats."""
        rounds = [seat.logged for seat in head]
        dealer_drew = [(a, b) for a, b in pairwise(rounds) if len(a.dealer) > 2]
        repeats = [(a.marks, b.marks) for a, b in dealer_drew if a.dealer == b.dealer]
        runs = [len(list(run)) for _, run in groupby(rounds, lambda logged: logged.dealer[:2])]
        repeats_by_chance = len(repeats) <= max(_BY_CHANCE * len(dealer_drew), 2)
        runs_too_long = len(rounds) > _MOST_SEATS * len(runs)
        if repeats_by_chance or runs_too_long:
            return Seating()
        changes = [(a.marks, b.marks) for a, b in pairwise(rounds) if a.dealer[0] != b.dealer[0]]
        round_stays = _mostly(a.round == b.round for a, b in repeats)
        by_round = round_stays and _mostly(a.round != b.round for a, b in changes)
        by_seat = _mostly(a.seat != b.seat for a, b in repeats)
        if by_round or by_seat:
            return Seating(_MOST_SEATS, by_round, by_seat)
        ((usual, _),) = Counter(runs).most_common(1)
        if usual > 1 and _mostly(run % usual == 0 for run in runs[1:-1]):
            return Seating(usual)
        return Seating(_MOST_SEATS, certain=False)

    def tables(self, seats: Iterable[LoggedSeat]) -> Iterator[list[LoggedSeat]]:
        table: list[LoggedSeat] = []
        for seat in seats:
            if table and not (len(table) < self.seats and self._joins(table, seat.logged)):
                yield table
                table = []
            table.append(seat)
        if table:
            yield table

    def _joins(self, table: list[LoggedSeat], logged: LoggedRound) -> bool:
        """A seat that is out early may show only the start of the dealer's hand."""
        dealer, first = dealer_of(table), table[0].logged.marks
        if dealer[: len(logged.dealer)] != logged.dealer[: len(dealer)]:
            return False
        if self.by_round and logged.marks.round != first.round:
            return False
        seats_taken = (seat.logged.marks.seat for seat in table)
        return not (self.by_seat and logged.marks.seat in seats_taken)


def dealer_of(table: Sequence[LoggedSeat]) -> tuple[int, ...]:
    """The dealer's cards, from the seat that logs the most of them."""
    if len(table) == 1:
        return table[0].logged.dealer
    return max((seat.logged.dealer for seat in table), key=len)


def cards_of(table: Sequence[LoggedSeat]) -> tuple[int, ...]:
    return sum((seat.logged.player for seat in table), dealer_of(table))


def _mostly(truths: Iterable[bool]) -> bool:
    counted = Counter(truths)
    return counted[False] <= 0.03 * counted.total()
