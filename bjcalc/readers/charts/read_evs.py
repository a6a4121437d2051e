"""Reading tables of hand values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import median_low
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import RANKS, hand_name, parse_cards, parse_hand
from bjcalc.game.charts.policy import GYM_ACTIONS
from bjcalc.game.charts.rows import Row, hands_of
from bjcalc.game.dealer import Up, as_shown
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.charts.labelled import BLANK, LabelledCell, Wanted
from bjcalc.readers.charts.layouts.cell_rows import CELL_HEADINGS
from bjcalc.readers.charts.layouts.sources import Source, labelled_cells
from bjcalc.readers.charts.meanings.codes import GYM_GUESS, GYM_NOTE
from bjcalc.readers.charts.meanings.hand_labels import with_rows
from bjcalc.readers.files import naming
from bjcalc.readers.tables.headings import ColumnNames
from bjcalc.readers.tables.sheets import SAVE_THE_WORKBOOK
from bjcalc.written import figure_in, plain

_USUAL_BOUND = 2
"""Most values lie within two bets, so a table whose values mostly do not is in percent."""
_UNNAMED_GUESS = (
    "it took the values under no action's name for the best action's (to name them, put an "
    "action such as Hit, or else Best, in the grid's title or as an outer key)"
)
_PERCENT_GUESS = (
    "it took the values for percentages (to name the unit, put % after each, or give them as "
    "shares of the bet)"
)


@dataclass(frozen=True, kw_only=True)
class StatedValue:
    line: int
    cards: tuple[int, ...]
    """For a total, one hand that makes it."""
    up: Up
    action: Action | None
    """None for the value of the best action."""
    value: float
    precision: float
    """How far off it may be. As read, that is one unit in the last place printed."""
    written: str = ""
    """The cards with any faces and suits."""
    total: Row | None = None
    """The hand's row, if the table names a total and no cards."""
    guesses: tuple[str, ...] = ()
    """What bjcalc guessed in reading it, each with advice on how to settle it."""


class _EvEntry(NamedTuple):
    cell: LabelledCell
    number: Decimal
    """As printed, which may be in percent."""
    stated: StatedValue
    """Still without its value and precision."""


def read_evs(
    source: Source,
    dealer_shows: int = 1,
    columns: ColumnNames | None = None,
    sheet: str | None = None,
) -> tuple[list[StatedValue], list[str]]:
    """A table's values, and what had to be assumed about them."""
    notes: list[str] = []
    with naming(source):
        wanted = Wanted(
            values=True,
            play=labels.play,
            ranks=RANKS,
            dealer_shows=dealer_shows,
            headings=CELL_HEADINGS.with_columns(columns),
            sheet=sheet,
        )
        cells = labelled_cells(source, wanted, notes)
        cells = [cell for cell in cells if plain(cell.text) not in BLANK]
        _require_saved(cells)
        entries = [
            _EvEntry(cell, _number(cell), _stated(cell, hand, dealer_shows, notes))
            for cell, hand in _with_hands(cells, notes)
        ]
        if not entries:
            raise InputError(
                "no values found: the table needs a header with hand, upcard, and then ev, "
                "or action and ev, or a column for each action; or it is a grid of hands by upcards"
                '. Free text is not read; a row in JSON is {"hand": 16, "upcard": 10, "ev": -0.54}'
            )
    values = _valued(entries, notes)
    return sorted(values, key=lambda value: value.line), list(dict.fromkeys(notes))


def _valued(entries: list[_EvEntry], notes: list[str]) -> Iterator[StatedValue]:
    """Give each entry its value in bets, and its precision."""
    sizes = {abs(float(entry.number)) for entry in entries if not entry.number.is_nan()}
    has_unit = any(_says_percent(entry.cell) for entry in entries)
    guess_percent = not has_unit and median_low(sizes or {0.0}) > _USUAL_BOUND
    if guess_percent:
        notes.append("the values are percentages")
    unit_guesses = (_PERCENT_GUESS,) if guess_percent else ()
    numbers = [
        entry.number.scaleb(-2) if guess_percent or _says_percent(entry.cell) else entry.number
        for entry in entries
    ]
    all_places = list(map(_decimal_places, numbers))
    usual_places = median_low([places for places in all_places if places > 1] or all_places)
    for entry, number in zip(entries, numbers, strict=True):
        yield replace(
            entry.stated,
            value=float(number),
            precision=_precision(number, usual_places),
            guesses=entry.stated.guesses + unit_guesses,
        )


def _says_percent(cell: LabelledCell) -> bool:
    return bool(re.search("(?i)%|percent|pct", cell.text + cell.title))


def _decimal_places(number: Decimal) -> int:
    return 0 if number.is_nan() else -int(number.as_tuple().exponent)


def _precision(number: Decimal, usual_places: int) -> float:
    """One unit in the last place. A short number such as -0.5 has only dropped its zeros.

    From 1 up it is allowed one place fewer than usual, as the table may keep significant digits.
    """
    places = _decimal_places(number)
    if places <= 1:
        places = max(places, usual_places - 1 if abs(float(number)) >= 1 else usual_places)
    return 10.0**-places


def _require_saved(cells: list[LabelledCell]) -> None:
    if formulas := [cell for cell in cells if cell.text.startswith("=")]:
        first, title = formulas[0], formulas[0].title
        count = sum(1 for cell in formulas if cell.title == title)
        which = f"the {count} formulas" if count > 1 else "the formula"
        raise InputError(
            f"{first.where}: {which} under {quote(title)} {'have' if count > 1 else 'has'} no "
            f"saved values; {SAVE_THE_WORKBOOK}"
        )


def _number(cell: LabelledCell) -> Decimal:
    if plain(cell.text) == "nan":
        return Decimal("nan")
    if not (figure := figure_in(cell.text)):
        under = f" under {quote(cell.title)}" if cell.title else ""
        raise InputError(f"{cell.where}: {quote(cell.text)}{under} is not a number")
    return figure.digits


def _with_hands(
    cells: list[LabelledCell], notes: list[str]
) -> Iterator[tuple[LabelledCell, str | Row]]:
    """Each cell with its cards or, if it names none, with each of its totals."""
    by_total = []
    with_twenty = {cell.block for cell in cells if cell.hand == "20"}
    for cell in cells:
        may_be_aces = cell.hand == "22" and cell.block in with_twenty  # as pairs named by totals
        if not may_be_aces and _is_cards(written := row_labels.undated(cell.hand)):
            yield cell, written
        else:
            by_total.append(cell)
    for cell, label, rows in with_rows(by_total, notes):
        if not (label.kind or cell.kind) and rows and rows[0].kind == "hard":
            notes.append("totals that say nothing else are hard")
        for row in rows:
            if not hands_of(row):
                notes.append(f"{row} is not read: no plain hand makes it")
            elif row.kind == "pair":
                yield cell, hand_name(hands_of(row)[0])
            else:
                yield cell, row


def _is_cards(text: str) -> bool:
    try:
        parse_hand(text)
    except InputError:
        return False
    return True


def _stated(
    cell: LabelledCell, hand: str | Row, dealer_shows: int, notes: list[str]
) -> StatedValue:
    """What the cell is about. Its value and precision depend on the table, and come later."""
    action = labels.action(cell.action) or GYM_ACTIONS.get(cell.action)
    if cell.action in GYM_ACTIONS:
        notes.append(GYM_NOTE)
        cell = cell.guessing(GYM_GUESS.format(advice="give columns headed stand and hit"))
    if cell.action and not action:
        cause = f"unknown action {quote(cell.action)}; use {', '.join(ACTIONS)}"
        raise InputError(f"{cell.where}: {cause}")
    if not (action or cell.in_records or labels.names_the_best(f"{cell.title} {cell.where}")):
        cell = cell.guessing(_UNNAMED_GUESS)
    try:
        up = _shown(cell.up, dealer_shows)
    except InputError as error:
        raise InputError(f"{cell.where}: {error}") from None
    written = hand_name(hands_of(hand)[0]) if isinstance(hand, Row) else hand
    return StatedValue(
        line=cell.line,
        cards=parse_cards(written),
        up=up,
        action=action,
        written=written,
        total=hand if isinstance(hand, Row) else None,
        guesses=cell.guesses,
        value=0,
        precision=0,
    )


def _shown(text: str, dealer_shows: int) -> Up:
    if dealer_shows == 0:
        return None
    if dealer_shows == 2 and len(cards := parse_cards(text)) == 2:
        return as_shown(cards)
    if dealer_shows == 1 and (up := labels.upcard(text)):
        return up
    raise InputError(
        f"unknown upcard {quote(text)}"
        if dealer_shows == 1
        else f"the dealer shows two cards, not {quote(text)}"
    )
