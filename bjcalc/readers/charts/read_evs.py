"""Reading tables of hand values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import median_low

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import RANKS, hand_name, parse_cards, parse_hand
from bjcalc.game.charts.policy import GYM_ACTIONS
from bjcalc.game.charts.rows import Row, hands_of
from bjcalc.game.dealer import Up, as_shown
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import BLANK, Labelled, Wanted
from bjcalc.readers.charts.meanings.codes import GYM_GUESS, GYM_NOTE
from bjcalc.readers.charts.meanings.hand_labels import with_rows
from bjcalc.readers.charts.shapes import Source, labelled_cells
from bjcalc.readers.files import naming
from bjcalc.readers.tables.sheets import UNSAVED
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
    """Where the table names no cards."""
    guesses: tuple[str, ...] = ()
    """What bjcalc chose in reading it, each with how to name that instead."""


def read_evs(source: Source, dealer_shows: int = 1) -> tuple[list[StatedValue], list[str]]:
    """A table's values, and what had to be assumed about them."""
    notes: list[str] = []
    with naming(source):
        cells = labelled_cells(source, Wanted(True, labels.cell, RANKS, dealer_shows), notes)
        cells = [cell for cell in cells if plain(cell.text) not in BLANK]
        _require_saved(cells)
        found = [
            (cell, _number(cell), _stated(cell, hand, dealer_shows, notes))
            for cell, hand in _with_hands(cells, notes)
        ]
        if not found:
            raise InputError(
                "no values found: the table needs a header with hand, upcard, and then ev, "
                "or action and ev, or a column for each action; or it is a grid of hands by upcards"
            )
    marked = [bool(re.search("(?i)%|percent|pct", cell.text + cell.title)) for cell, *_ in found]
    sizes = {abs(float(number)) for _, number, _ in found if not number.is_nan()}
    if all_percent := not any(marked) and median_low(sizes or {0.0}) > _USUAL_BOUND:
        notes.append("the values are percentages")
    unit_guesses = (_PERCENT_GUESS,) if all_percent else ()
    numbers = [
        number.scaleb(-2) if percent or all_percent else number
        for (_, number, _), percent in zip(found, marked, strict=True)
    ]
    places = [0 if number.is_nan() else -int(number.as_tuple().exponent) for number in numbers]
    usual = median_low([n for n in places if n > 1] or places)
    values = [
        replace(
            stated,
            value=float(number),
            precision=_precision(number, own, usual),
            guesses=stated.guesses + unit_guesses,
        )
        for (*_, stated), number, own in zip(found, numbers, places, strict=True)
    ]
    return sorted(values, key=lambda value: value.line), list(dict.fromkeys(notes))


def _precision(number: Decimal, places: int, usual: int) -> float:
    """-0.5 is not rough: it has dropped its zeros. 1.5 may have had one place fewer."""
    return 10.0 ** -(places if places > 1 else max(places, usual - (abs(float(number)) >= 1)))


def _require_saved(cells: list[Labelled]) -> None:
    if formulas := [cell for cell in cells if cell.text.startswith("=")]:
        first, title = formulas[0], formulas[0].title
        count = sum(cell.title == title for cell in formulas)
        which = f"the {count} formulas" if count > 1 else "the formula"
        raise InputError(
            f"{first.place}: {which} under {quote(title)} {'have' if count > 1 else 'has'} no "
            f"saved values; {UNSAVED}"
        )


def _number(cell: Labelled) -> Decimal:
    if plain(cell.text) == "nan":
        return Decimal("nan")
    if not (figure := figure_in(cell.text)):
        under = f" under {quote(cell.title)}" if cell.title else ""
        raise InputError(f"{cell.place}: {quote(cell.text)}{under} is not a number")
    return figure.digits


def _with_hands(cells: list[Labelled], notes: list[str]) -> Iterator[tuple[Labelled, str | Row]]:
    """Each cell with its cards or, if it names none, with each of its totals."""
    by_total = []
    with_twenty = {cell.block for cell in cells if cell.hand == "20"}
    for cell in cells:
        may_be_aces = cell.hand == "22" and cell.block in with_twenty  # as pairs named by totals
        if not may_be_aces and _is_cards(written := labels.undated(cell.hand)):
            yield cell, written
        else:
            by_total.append(cell)
    for cell, label, rows in with_rows(by_total, notes):
        if not (label.kind or cell.kind) and rows and rows[0].kind == "hard":
            notes.append("totals that say nothing else are hard")
        for row in rows:
            if not hands_of(row):
                notes.append(f"{row} is not read: no plain hand makes it")
            else:
                yield cell, hand_name(hands_of(row)[0]) if row.kind == "pair" else row


def _is_cards(text: str) -> bool:
    try:
        parse_hand(text)
    except InputError:
        return False
    return True


def _stated(cell: Labelled, hand: str | Row, dealer_shows: int, notes: list[str]) -> StatedValue:
    """All but the value."""
    action = labels.action(cell.action) or GYM_ACTIONS.get(cell.action)
    if cell.action in GYM_ACTIONS:
        notes.append(GYM_NOTE)
        cell = cell.guessing(GYM_GUESS.format(advice="give columns headed stand and hit"))
    if cell.action and not action:
        cause = f"unknown action {quote(cell.action)}; use {', '.join(ACTIONS)}"
        raise InputError(f"{cell.place}: {cause}")
    if not (action or cell.in_records or labels.names_the_best(f"{cell.title} {cell.place}")):
        cell = cell.guessing(_UNNAMED_GUESS)
    try:
        up = _shown(cell.up, dealer_shows)
    except InputError as error:
        raise InputError(f"{cell.place}: {error}") from None
    written, total = (hand_name(hands_of(hand)[0]), hand) if isinstance(hand, Row) else (hand, None)
    cards = parse_cards(written)
    return StatedValue(
        line=cell.line,
        cards=cards,
        up=up,
        action=action,
        written=written,
        total=total,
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
