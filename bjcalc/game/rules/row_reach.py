"""Which rows of `pays` can ever settle a hand, whatever the shoe."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from bjcalc.errors import InputError
from bjcalc.game.cards import ACE, RANKS, SUITS, TEN
from bjcalc.game.dealer import HIGHEST_TOTAL, Ending
from bjcalc.game.hand import BLACKJACK, Hand, lowest_total
from bjcalc.game.pays import Pay, Paytable
from bjcalc.game.rules.rule_values import listed


@lru_cache(maxsize=64)
def require_reach(rows: tuple[Pay, ...]) -> None:
    """Refuse a row that contradicts itself, or that earlier rows cover."""
    table = Paytable(rows)
    settled_by = settling_rows(table, any_hands(table), _any_endings(table))
    for row in range(len(rows)):
        if row not in settled_by[row]:
            cause = _why_unreached(settled_by[row])
            raise InputError(f"pays, row {row + 1}: it can never apply, as {cause}")


def _why_unreached(covering_rows: set[int]) -> str:
    if not covering_rows:
        return "no standing hand meets all of its conditions"
    numbers = listed(row + 1 for row in sorted(covering_rows))
    rows_cover = f"rows {numbers} cover" if len(covering_rows) > 1 else f"row {numbers} covers"
    return f"{rows_cover} it, and the first match is paid"


def settling_rows(
    table: Paytable, hands: Iterable[Hand], endings: Sequence[Ending]
) -> dict[int, set[int]]:
    """For each row, the rows that are paid where it holds: itself, or earlier ones."""
    distinct_hands = {
        (table.rows_for_hand(hand), hand.total, hand.natural): hand for hand in hands
    }.values()
    matches = {table.matching(hand, ending) for hand in distinct_hands for ending in endings}
    settled_by = defaultdict(set)
    for matching in filter(None, matches):
        first = min(matching)
        for row in matching:
            settled_by[row].add(first)
    return settled_by


def any_hands(table: Paytable) -> Iterator[Hand]:
    """A standing hand of every sort that the rows can tell apart."""
    hands = [Hand.of(row.ranks) for row in table.rows if row.ranks]
    hands += [Hand.of((ACE, TEN))]
    hands += [
        Hand(total, size=size)
        for size in range(2, table.longest + 1)
        for total in range(lowest_total(size), BLACKJACK + 1)
        if (total, size) != (BLACKJACK, 2)  # the natural is there already
    ]
    suits = ("", *SUITS) if table.sees_suits else ("",)
    for hand, suit, split_from, doubles in product(hands, suits, (0, TEN), (0, 1)):
        if not hand.busted and hand.size >= 2 + doubles:
            yield hand._replace(suit=suit, split_from=split_from, doubles=doubles)


def _any_endings(table: Paytable) -> list[Ending]:
    """Every ending of the dealer's that the rows can tell apart. An upcard of 0 is any."""
    return [
        Ending(total, cards, up)
        for cards in range(2, min(table.dealer_longest, BLACKJACK) + 1)
        for total in range(lowest_total(cards), (HIGHEST_TOTAL if cards > 2 else BLACKJACK) + 1)
        for up in (RANKS if table.sees_upcard else (0,))
        if (total, cards) != (BLACKJACK, 2) or up in (0, ACE, TEN)
    ]
