"""What a standing hand is paid. Every payoff of every game is a row here."""

from collections import Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from bjcalc.game.cards import ACE, SUITS, TEN
from bjcalc.game.dealer import Ending
from bjcalc.game.hand import BLACKJACK, Hand

Ratio = int | Fraction
"""An exact number. Most are whole, and integers are many times quicker."""
WIN, PUSH, LOSE = 1, 0, -1
NO_END = 100
"""Where a range such as `5+` stops: beyond any total or number of cards."""


class Pay(NamedTuple):
    """A multiple of the whole stake, paid where every condition that is not None holds."""

    pays: Ratio
    natural: bool | None = None
    ranks: tuple[int, ...] | None = None
    suit: str | None = None
    total: range | None = None
    cards: range | None = None
    doubled: bool | None = None
    split: bool | None = None
    dealer_natural: bool | None = None
    dealer_total: range | None = None
    dealer_cards: range | None = None
    dealer_up: int | None = None
    tie: bool | None = None

    def fits_hand(self, hand: Hand) -> bool:
        return (
            self.natural in (None, hand.natural)
            and self.ranks in (None, hand.ranks)
            and self._fits_suit(hand.suit)
            and _within(hand.total, self.total)
            and _within(hand.size, self.cards)
            and self.doubled in (None, hand.doubles > 0)
            and self.split in (None, hand.split_from > 0)
        )

    def fits_ending(self, ending: Ending) -> bool:
        return (
            self.dealer_natural in (None, ending.natural)
            and _within(ending.total, self.dealer_total)
            and _within(ending.cards, self.dealer_cards)
            and self.dealer_up in (None, ending.up)
        )

    @property
    def most_cards(self) -> int:
        """The longest hand that it can pay."""
        if self.natural:
            return 2
        return len(self.ranks) if self.ranks else self.cards[-1] if self.cards else NO_END - 1

    def within_reach(self, hand: Hand) -> bool:
        """Whether the hand has the cards that this row asks for, or may yet draw them."""
        wanted = (ACE, TEN) if self.natural else self.ranks
        return (
            len(hand.ranks) == hand.size <= self.most_cards
            and self._fits_suit(hand.suit)
            and (wanted is None or Counter(hand.ranks) <= Counter(wanted))
        )

    def _fits_suit(self, suit: str) -> bool:
        return self.suit in (None, suit) or (self.suit == "same" and suit != "")


def _within(figure: int, figures: range | None) -> bool:
    return figures is None or figure in figures


def classic_rows(natural_pays: Fraction, charlie: int | None) -> list[Pay]:
    """The rows that follow a game's own. Where none of them holds either, the higher total wins."""
    return [
        Pay(PUSH, natural=True, dealer_natural=True),
        Pay(natural_pays, natural=True),
        Pay(LOSE, dealer_natural=True),
        *([Pay(WIN, cards=range(charlie, NO_END))] if charlie else []),
        Pay(WIN, dealer_total=range(BLACKJACK + 1, NO_END)),
        Pay(PUSH, tie=True),
    ]


class Paytable:
    """Rows in order: the first that holds settles the hand."""

    def __init__(self, rows: Iterable[Pay], *, doubles_returned: bool = False) -> None:
        self.rows, self.doubles_returned = tuple(rows), doubles_returned
        self.longest = _longest(
            [row.cards for row in self.rows]
            + [range(len(row.ranks) + 1) for row in self.rows if row.ranks]
        )
        """From this many cards on, the rows treat all of the player's hands alike."""
        self.dealer_longest = _longest(row.dealer_cards for row in self.rows)
        self.sees_upcard = any(row.dealer_up for row in self.rows)
        self._suited = [row for row in self.rows if row.suit]
        self._ranked = [row for row in self.rows if row.ranks]
        self.sees_suits = bool(self._suited)
        self.rows_for_hand = lru_cache(maxsize=50_000)(self._rows_for_hand)
        self.net = lru_cache(maxsize=50_000)(self._net)
        self.rows_for_ending = lru_cache(maxsize=None)(self._rows_for_ending)

    def _rows_for_hand(self, hand: Hand) -> frozenset[int]:
        return frozenset(index for index, row in enumerate(self.rows) if row.fits_hand(hand))

    def _rows_for_ending(self, ending: Ending, tie: bool) -> frozenset[int]:
        return frozenset(
            index
            for index, row in enumerate(self.rows)
            if row.fits_ending(ending) and row.tie in (None, tie)
        )

    def matching(self, hand: Hand, ending: Ending) -> frozenset[int]:
        """The places of all rows that hold for an unbusted hand."""
        tie = hand.total == ending.total and hand.natural == ending.natural
        return self.rows_for_hand(hand) & self.rows_for_ending(ending, tie)

    def multiple(self, hand: Hand, ending: Ending) -> Ratio:
        """What each bet on a standing hand wins; -1 if it loses."""
        if hand.busted:
            return LOSE
        if matching := self.matching(hand, ending):
            return self.rows[min(matching)].pays
        return WIN if hand.total > ending.total else LOSE

    def _net(self, hand: Hand, ending: Ending) -> Ratio:
        """What the player gains on a standing hand, in initial bets."""
        multiple = self.multiple(hand, ending)
        if multiple != LOSE:
            return multiple * (hand.stake + hand.free)
        returned = self.doubles_returned and ending.natural and not hand.busted
        return LOSE * (min(hand.stake, 1) if returned else hand.stake)

    def sees_of(self, hand: Hand) -> Hashable:
        """All that `net` goes by: hands that agree in this are paid alike."""
        return self.rows_for_hand(hand), hand.total, hand.natural, hand.stake, hand.free

    def suit_counts(self, hand: Hand) -> bool:
        """Whether a row may yet pay for the hand's suit."""
        return bool(hand.suit) and any(row.within_reach(hand) for row in self._suited)

    def pays_split_by_suit(self, pair: int) -> bool:
        """Whether a hand that is split from this pair may be paid for its suit."""
        rows = [row for row in self._suited if not row.natural and row.split is not False]
        return any(row.within_reach(Hand().add(pair, suit)) for row in rows for suit in SUITS)

    def ranks_count(self, hand: Hand) -> bool:
        """Whether a row may yet pay for just which cards the hand holds."""
        return bool(self._ranked) and any(row.within_reach(hand) for row in self._ranked)


def _longest(sizes: Iterable[range | None]) -> int:
    """Two cards always differ from three, as they may be a natural."""
    return max([3, *(size.start if size.stop == NO_END else size.stop for size in sizes if size)])
