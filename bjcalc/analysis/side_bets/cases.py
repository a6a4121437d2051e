"""Whether some cards meet a side bet's conditions, for many deals at once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import ACE, RANK_OF, SUITS, TEN, Card
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.pays import LOSE
from bjcalc.game.rules.conditions import ANY_TEN, BY_FACE, COLOURS
from bjcalc.game.side_bets.bet_files import parse_pay, pay_in_words
from bjcalc.game.side_bets.definition import PayFunction, SideRow
from bjcalc.numeric import Array

FACES = tuple(RANK_OF)
VALUES = np.array(list(RANK_OF.values()))
CARDS = tuple(Card(face, suit) for face in FACES for suit in SUITS)
FACE_OF, SUIT_OF = np.divmod(np.arange(len(CARDS), dtype=np.int8), len(SUITS))
VALUE_OF = VALUES[FACE_OF]
MIXED = -1
"""The suit, or the colour, of cards that do not share one."""
COLOUR_OF_SUIT = np.array(
    [[suit in suits for suits in COLOURS.values()].index(True) for suit in SUITS]
)
NO_ROW = -1
MAX_LINES = 200
_OF_A_RANK = {"pair": 2, "trips": 3, "quads": 4}


class Cases:
    """Many deals of some cards. Every array has one entry for each such case.

    Suits and colours are indices into `SUITS` and `COLOURS`. A condition that gives a range of
    numbers, such as `total`, is tested on the attribute of the same name.
    """

    def __init__(self, faces: Array, suit: Array, colour: Array) -> None:
        self.faces = faces
        """[face, case]: how many of the cards have it."""
        self.suit, self.colour = suit, colour

    @staticmethod
    def of(cards: Array) -> "Cases":
        """`cards` is [draw, case], by their places in `CARDS`."""
        faces = np.zeros((len(FACES), cards.shape[1]), np.int8)
        for face in FACE_OF[cards]:
            faces[face, np.arange(len(face))] += 1
        suits = SUIT_OF[cards]
        return Cases(faces, _shared(suits), _shared(COLOUR_OF_SUIT[suits]))

    @cached_property
    def cards(self) -> Array:
        return self.faces.sum(0)  # type: ignore[no-any-return]

    @cached_property
    def hard_total(self) -> Array:
        return (VALUES[:, None].astype(np.int8) * self.faces).sum(0)  # type: ignore[no-any-return]

    @cached_property
    def total(self) -> Array:
        soft = (self.faces[FACES.index("A")] > 0) & (self.hard_total + 10 <= BLACKJACK)
        return np.where(soft, self.hard_total + 10, self.hard_total)

    @property
    def natural(self) -> Array:
        return (self.total == BLACKJACK) & (self.cards == 2)  # type: ignore[no-any-return]

    def holds(self, wanted: tuple[str, ...]) -> Array:
        """Whether the cards include these. A king that is named cannot also serve as `T`."""
        tens = sum(face == ANY_TEN or RANK_OF[face] == TEN for face in wanted)
        has_all: Array = self.faces[VALUES == TEN].sum(0) >= tens
        for face in set(wanted) - {ANY_TEN}:
            has_all &= self.faces[FACES.index(face)] >= wanted.count(face)
        return has_all

    def shape(self, name: str) -> Array:
        if name == "two pair":
            return (self.faces == 2).sum(0) == 2  # type: ignore[no-any-return]
        if name != "straight":
            return self.faces.max(0) >= _OF_A_RANK[name]  # type: ignore[no-any-return]
        has_face = np.concatenate([self.faces, self.faces[:1]]) > 0  # the ace is also high
        runs = sliding_window_view(has_face, max(self.cards.max(initial=0), 2), axis=0)
        return np.asarray(runs.all(-1).any(0))

    def meet(self, name: str, wanted: Any) -> Array:
        if isinstance(wanted, range):
            return within(getattr(self, name), wanted)
        tests: dict[str, Callable[[], Any]] = {
            "ranks": lambda: self.holds(wanted) & (self.cards == len(wanted)),
            "holds": lambda: self.holds(wanted),
            "shape": lambda: self.shape(wanted),
            "suit": lambda: _all_share(self.suit, SUITS, wanted),
            "colour": lambda: _all_share(self.colour, tuple(COLOURS), wanted),
            "natural": lambda: self.natural == wanted,
        }
        return np.asarray(tests[name]())


def within(figure: Array, wanted: range) -> Array:
    return (wanted.start <= figure) & (figure < wanted.stop)


def first_rows(
    rows: Sequence[SideRow], meet: Callable[[SideRow, str, Any], Any], count: int
) -> Array:
    """For each of so many cases, the index of the first row whose conditions hold, or `NO_ROW`."""
    paid = np.full(count, NO_ROW)
    for index, row in reversed(list(enumerate(rows))):
        holds = np.ones(count, bool)
        for name, wanted in row.conditions:
            holds &= meet(row, name, wanted)
        paid[holds] = index
    return paid


def _shared(by_draw: Array) -> Array:
    """From [draw, case] to [case]: the value that all draws have, or `MIXED`."""
    return np.where((by_draw == by_draw[0]).all(0), by_draw[0], MIXED)


def _all_share(shared: Array, names: tuple[str, ...], wanted: str) -> Any:
    return shared != MIXED if wanted == "same" else shared == names.index(wanted)


def by_value(row: SideRow) -> SideRow:
    """On the dealer's hand, every ten-valued card is alike."""

    def merged(faces: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(ANY_TEN if RANK_OF.get(face, ACE) == TEN else face for face in faces)

    conditions = (
        (name, merged(wanted) if name in BY_FACE else wanted) for name, wanted in row.conditions
    )
    return row._replace(conditions=tuple(conditions))


def function_rows(
    function: PayFunction, hands: list[tuple[Card, ...]]
) -> tuple[list[SideRow], Array]:
    """A row for each thing that the function pays, best first, and each hand's row."""
    answers = list(map(function, hands))
    try:
        row_of = {answer: _row_for(answer) for answer in dict.fromkeys(answers)}
    except TypeError:
        raise InputError(
            f"a side bet's function returned {quote(answers[0])}, which is no pay"
        ) from None
    rows = sorted(filter(None, dict.fromkeys(row_of.values())), key=lambda row: -(row.pays or 0))
    if len(rows) > MAX_LINES:
        raise InputError(f"the function has {len(rows):,} lines; the limit is {MAX_LINES}")
    index_of = {answer: rows.index(row) if row else NO_ROW for answer, row in row_of.items()}
    return rows, np.array([index_of[answer] for answer in answers])


def _row_for(answer: Any) -> SideRow | None:
    """The row for what a function returned; None for a loss without a name."""
    name, returned = answer if isinstance(answer, tuple) and len(answer) == 2 else ("", answer)
    if isinstance(returned, bool):
        raise InputError("a side bet's function returns what it pays, or None; not True or False")
    pay = LOSE if returned is None or returned == LOSE else parse_pay(returned)
    if pay == LOSE and not name:
        return None
    return SideRow(str(name) or f"pays {pay_in_words(pay)}", pay)
