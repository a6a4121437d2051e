"""The one form that grids, rows, JSON and arrays are all turned into."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from bjcalc.game.charts.chart import Cell
from bjcalc.readers.charts.labels import Kind
from bjcalc.readers.tables.headings import Headings
from bjcalc.written import figure_in, plain

BLANK = ("", "-", "--", "na", "n/a", "none", "null", "-inf")


class LabelledCell(NamedTuple):
    """A cell's text, and what its source says that it is about. Nothing is interpreted yet."""

    where: str
    """As a message names it: `line 4`."""
    line: int
    block: str
    """The same for cells that stand under one title."""
    kind: Kind | None
    hand: str
    up: str
    action: str
    """The action whose value it gives, or that it says yes or no to. Empty for a chart's play."""
    text: str
    title: str = ""
    """Its column's heading or its block's title, which may give a unit."""
    state: bool = False
    """Whether its labels were Gymnasium's (sum, upcard, usable ace)."""
    in_records: bool = False
    """Whether it stands under a header that names the columns."""
    guesses: tuple[str, ...] = ()
    """What bjcalc guessed in reading it, each with advice on how to settle it."""

    def guessing(self, guess: str) -> "LabelledCell":
        return self._replace(guesses=(*self.guesses, guess))


class Wanted(NamedTuple):
    """What a reader looks for."""

    values: bool
    """True for EVs, and False for a chart's plays."""
    play: Callable[[str], Cell | None]
    """What a cell's text says to play, if anything."""
    ranks: Collection[int]
    """The upcards that a grid must have."""
    dealer_shows: int
    """How many of the dealer's cards the player sees."""
    headings: Headings
    """The fields of a table with a row for each cell, and the columns that the user named."""
    sheet: str | None


def is_number(text: str) -> bool:
    return plain(text) == "nan" or bool(figure_in(text))
