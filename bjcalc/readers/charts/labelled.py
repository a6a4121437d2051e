"""The one form that grids, rows, JSON and arrays are all turned into."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from bjcalc.game.charts.chart import Cell
from bjcalc.readers.charts.labels import Kind
from bjcalc.written import figure_in, plain

BLANK = ("", "-", "--", "na", "n/a", "none", "null", "-inf")


class Labelled(NamedTuple):
    """A cell's text, and what its source says that it is about. All is as written."""

    place: str
    line: int
    block: str
    """The same for cells that stand under one title."""
    kind: Kind | None
    hand: str
    up: str
    action: str
    """The one action that it speaks of: by giving its value, or by saying whether to take it."""
    text: str
    title: str = ""
    """Its column's or its block's, which may give a unit."""
    state: bool = False
    """Whether its labels were Gymnasium's (sum, upcard, usable ace)."""
    in_records: bool = False
    """Whether it stands under a header that names the columns."""
    guesses: tuple[str, ...] = ()
    """What bjcalc chose in reading it, each with how to name that instead."""

    def guessing(self, guess: str) -> "Labelled":
        return self._replace(guesses=(*self.guesses, guess))


class Wanted(NamedTuple):
    """What a reader looks for."""

    values: bool
    """Whether that is values, or else plays."""
    play: Callable[[str], Cell | None]
    """What a cell's text says to play, if anything."""
    ranks: Collection[int]
    """The upcards that a grid must have."""
    dealer_shows: int


def is_number(text: str) -> bool:
    return plain(text) == "nan" or bool(figure_in(text))
