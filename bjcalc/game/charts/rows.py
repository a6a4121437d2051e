"""The rows and columns of a chart, and which of them a hand consults."""

from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from bjcalc.game.cards import (
    ACE,
    RANKS,
    SUITS,
    UPCARDS,
    card_letter,
    card_name,
    hand_name,
    parse_cards,
)
from bjcalc.game.dealer import Shown
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.pays import Paytable

SUITED, ANY = "suited", "any"


class Family(NamedTuple):
    """What a row's `kind` says: `hard`, `free soft`, `doubled hard`, `suited pair`, `any 6,8`."""

    base: str = ""
    """`hard`, `soft` or `pair`; empty where the row names its cards."""
    free: bool = False
    doubled: bool = False
    suit: str = ""
    """A suit, or `suited` for any one suit."""
    ranks: tuple[int, ...] = ()

    @staticmethod
    @cache
    def of(kind: str) -> "Family":
        *marks, last = kind.split()
        base = last if last in ("hard", "soft", "pair") else ""
        suit = next((mark for mark in marks if mark in (SUITED, *SUITS)), "")
        ranks = () if base else tuple(sorted(parse_cards(last)))
        return Family(base, "free" in marks, "doubled" in marks, suit, ranks)

    @property
    def kind(self) -> str:
        suit = self.suit or (ANY if self.ranks else "")
        words = ("free" if self.free else "", "doubled" if self.doubled else "", suit)
        return " ".join(filter(None, (*words, self.base or hand_name(self.ranks))))

    @property
    def special(self) -> bool:
        """Whether it is for certain cards or suits, and overrides the usual row where it says."""
        return bool(self.suit or self.ranks)

    @property
    def order(self) -> tuple[object, ...]:
        """As charts list them. A row falls back only on those before it."""
        named = self.suit in SUITS
        special = (bool(self.ranks) or self.base == "pair", self.ranks, bool(self.suit), named)
        base = ("hard", "soft", "pair", "").index(self.base)
        return (self.special, special if self.special else (), self.doubled, self.free, base)


class Row(NamedTuple):
    """A row of a chart.

    Attributes:
        kind: `hard`, `soft` or `pair`. Variants have more, such as `free hard` and `suited 6,8`.
        value: The total, or a pair's rank with the ace as 1.
        cards: The fewest cards that it is for. It holds until a row for more cards takes over.
    """

    kind: str
    value: int
    cards: int = 2

    def __str__(self) -> str:
        family = Family.of(self.kind)
        value = card_name(self.value) if family.base == "pair" else self.value
        name = self.kind if family.ranks else f"{self.kind} {value}"
        return f"{name} ({self.cards}+ cards)" if self.cards > 2 else name


def total_rows(*, free: bool = False, highest: int = BLACKJACK - 1) -> tuple[Row, ...]:
    return tuple(
        Row(Family(base, free).kind, total)
        for base, lowest in (("hard", 4), ("soft", 12))
        for total in range(lowest, highest + 1)
    )


ROWS = (*total_rows(), *(Row("pair", rank) for rank in UPCARDS))
"""The rows that every chart has. There is none for 21, which mostly stands by itself."""


def row_order(row: Row) -> tuple[object, ...]:
    family = Family.of(row.kind)
    value = UPCARDS.index(row.value) if family.base == "pair" else row.value
    return (family.order, family.suit, value, row.cards)


def example_of(row: Row) -> Hand:
    """A hand with the row's cards or, if it names none, with its total."""
    family = Family.of(row.kind)
    if cards := family.ranks or ((row.value,) * 2 if family.base == "pair" else ()):
        return Hand.of(cards)
    return Hand(row.value, family.base == "soft", row.cards)


@cache
def hands_of(row: Row) -> list[tuple[int, ...]]:
    """The shortest hands that a plain row is for, naturals apart; pairs only if no others are."""
    if row.kind == "pair":
        return [(row.value,) * 2] if row.value in RANKS else []
    for size in range(row.cards, 4) if row.kind in ("hard", "soft") else ():
        hands = map(Hand.of, combinations_with_replacement(RANKS, size))
        fitting = [
            h
            for h in hands
            if (h.total, h.soft, h.natural) == (row.value, row.kind == "soft", False)
        ]
        if fitting and row.value <= BLACKJACK:
            ranks = [hand.ranks for hand in fitting if not hand.pair] or [fitting[0].ranks]
            return ranks if row.kind == "soft" else [cards[::-1] for cards in ranks]
    return []


@lru_cache(maxsize=20_000)
def rows_of(hand: Hand) -> tuple[Row, ...]:
    """Every row that may speak for a hand, the most particular first."""

    def total(*, free: bool = False, suit: str = "") -> Row:
        family = Family("soft" if hand.soft else "hard", free, hand.doubles > 0, suit)
        return Row(family.kind, hand.total, 2 if suit else hand.size)

    usual = (total(free=True), total()) if hand.free else (total(),)
    suits = [hand.suit, SUITED] if hand.suit else []
    if hand.pair and not hand.unlike:
        return (*(Row(Family("pair", suit=suit).kind, hand.pair) for suit in (*suits, "")), *usual)
    if hand.free or hand.doubles:
        return usual
    named = (*suits, "") if hand.ranks else ()
    exact = [Row(Family(suit=suit, ranks=hand.ranks).kind, hand.total) for suit in named]
    return (*exact, *(total(suit=suit) for suit in suits), *usual)


def own_row(hand: Hand, paytable: Paytable) -> Row:
    """The row that decides a hand, in a chart that has every row that the game can tell apart."""
    rows = (row for row in rows_of(hand) if told_apart(row, paytable))
    return next(row for row in rows if not (hand.split_from and is_pair_row(row)))


def suit_name(suit: str, paytable: Paytable) -> str:
    """Suits that the game does not name are all `suited`."""
    return SUITED if suit and all(pay.suit != suit for pay in paytable.rows) else suit


def is_pair_row(row: Row) -> bool:
    return Family.of(row.kind).base == "pair"


def told_apart(row: Row, paytable: Paytable) -> bool:
    """Whether the game pays for what the row looks at."""
    family = Family.of(row.kind)
    if family.suit in SUITS and suit_name(family.suit, paytable) == SUITED:
        return False
    if family.ranks:
        suits = [family.suit] if family.suit != SUITED else SUITS
        hands = (Hand.of(family.ranks)._replace(suit=suit) for suit in suits)
        return any(map(paytable.ranks_count, hands))
    return paytable.sees_suits or not family.suit


Column = int | str | None
"""An upcard's rank; or the dealer's two cards, as a hard total (`"16"`) or by name (`"A6"`); or
None, where the dealer shows nothing."""

_SOFT = tuple(f"A{card_letter(rank)}" for rank in RANKS[:-1])
COLUMNS: tuple[tuple[Column, ...], ...] = (
    (None,),
    UPCARDS,
    (*map(str, range(4, BLACKJACK)), *_SOFT),
)
"""By the number of cards that the dealer shows, in the order that charts print them."""


def column_of(shown: Shown) -> Column:
    """A natural that shows ends the round, so any column will do for it."""
    if len(shown) < 2:
        return shown[0] if shown else None
    return _SOFT[min(shown[1], len(_SOFT)) - 1] if ACE in shown else str(sum(shown))


def column_name(column: Column) -> str:
    return card_name(column) if isinstance(column, int) else column or "none"


def cell_name(row: Row, column: Column) -> str:
    return f"{row} against {column_name(column)}"
