"""Which row of a side bet pays each deal of the cards, for all deals at once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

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
MIXED = -1
"""The suit, or the colour, of cards that do not share one."""
COLOUR_OF_SUIT = np.array(
    [[suit in suits for suits in COLOURS.values()].index(True) for suit in SUITS]
)
NO_ROW = -1
MAX_LINES = 200


class Cases:
    """Many deals of a bet's cards. Every array has one entry for each such case.

    Suits and colours are indices into `SUITS` and `COLOURS`. A condition that gives a range of
    numbers, such as `total`, is tested on the attribute of the same name.
    """

    def __init__(self, faces: Array, suit: Array, colour: Array, up: Array) -> None:
        self.faces = faces
        """[face, case]: how many of the bet's cards have it."""
        self.suit, self.colour, self.up = suit, colour, up
        self.matches = self.suited_matches = np.zeros(len(up), int)
        self.dealer_natural: Array | bool = False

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

    def holds(self, wanted: tuple[str, ...]) -> Array:
        """Whether the cards include these. A king that is named cannot also serve as `T`."""
        tens = sum(face == ANY_TEN or RANK_OF[face] == TEN for face in wanted)
        has_all: Array = self.faces[VALUES == TEN].sum(0) >= tens
        for face in set(wanted) - {ANY_TEN}:
            has_all &= self.faces[FACES.index(face)] >= wanted.count(face)
        return has_all

    def shape(self, name: str) -> Array:
        if name != "straight":
            return self.faces.max(0) >= (2 if name == "pair" else 3)  # type: ignore[no-any-return]
        has_face = np.concatenate([self.faces, self.faces[:1]]) > 0  # the ace is also high
        two_in_a_row = has_face[:-1] & has_face[1:]
        three_in_a_row = two_in_a_row[:-1] & has_face[2:]
        return np.where(self.cards == 2, two_in_a_row.any(0), three_in_a_row.any(0))

    def meet(self, name: str, wanted: Any) -> Array:
        if isinstance(wanted, range):
            figure = getattr(self, name)
            return (wanted.start <= figure) & (figure < wanted.stop)  # type: ignore[no-any-return]
        tests: dict[str, Callable[[], Any]] = {
            "ranks": lambda: self.holds(wanted) & (self.cards == len(wanted)),
            "holds": lambda: self.holds(wanted),
            "shape": lambda: self.shape(wanted),
            "suit": lambda: _all_share(self.suit, SUITS, wanted),
            "colour": lambda: _all_share(self.colour, tuple(COLOURS), wanted),
            "dealer_up": lambda: self.up == wanted,
            "dealer_natural": lambda: self.dealer_natural == wanted,
        }
        return np.asarray(tests[name]())

    def first_rows(self, rows: tuple[SideRow, ...]) -> Array:
        """The index of the first row whose conditions hold, or `NO_ROW`."""
        paid = np.full(len(self.up), NO_ROW)
        for index, row in reversed(list(enumerate(rows))):
            holds = np.ones(len(paid), bool)
            for name, wanted in row.conditions:
                holds &= self.meet(name, wanted)
            paid[holds] = index
        return paid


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
