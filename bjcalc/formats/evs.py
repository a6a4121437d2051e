"""Reading tables of hand values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from statistics import median_low
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.formats import labels
from bjcalc.formats.files import FileName, naming
from bjcalc.formats.sheets import Line, Sheet, read_sheets
from bjcalc.game.cards import parse_cards, parse_hand
from bjcalc.game.dealer import Up, as_shown
from bjcalc.game.moves import ACTIONS, Action

_COLUMNS = {
    "up": r"(dealer'?s?)?(up|upcard|card)|dealer",
    "hand": r"(player'?s?)?(hand|cards)|player",
    "card": r"(player)?(card|c|p)\d",
    "action": r"action|play|move|decision|option|choice",
    "value": r"(best|max|optimal)?(ev|value|odds|return|expectation|expected(value|return))|best",
}
_VALUES = ("value", *ACTIONS)
_NUMBER = re.compile(
    r"(nan|[+-]?(?:\d{1,20}(?:[.,]\d{0,40})?|[.,]\d{1,40})(?:e[+-]?\d{1,2})?) ?(%?)"
)
_BLANK = ("", "-", "--", "na", "n/a", "none", "null", "-inf")
_DASHES = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}", "-"))
_USUAL_BOUND = 2
"""Most values lie within two bets, so a table whose values mostly do not is in percent."""


class _Entry(NamedTuple):
    line: int
    cards: tuple[int, ...]
    up: Up
    action: Action | None
    number: Decimal
    percent: bool
    written: str


@dataclass(frozen=True, kw_only=True)
class StatedValue:
    line: int
    cards: tuple[int, ...]
    up: Up
    action: Action | None
    """None for the value of the best action."""
    value: float
    precision: float
    """One unit in the last place printed."""
    written: str = ""
    """The cards with any faces and suits."""


def read_evs(path: FileName, dealer_shows: int = 1) -> tuple[list[StatedValue], list[str]]:
    """A table's values, and what had to be assumed about them."""
    assumptions: list[str] = []
    with naming(path):
        sheets = read_sheets(path, lambda cells: _header(cells, dealer_shows) is not None)
        found = [entry for sheet in sheets for entry in _entries(sheet, assumptions, dealer_shows)]
        if not found:
            raise InputError(
                "no values found: the table needs a header with hand, upcard, and then ev, "
                "or action and ev, or a column for each action"
            )
    sizes = {abs(float(entry.number)) for entry in found if not entry.number.is_nan()}
    unmarked = not any(entry.percent for entry in found)
    if all_percent := unmarked and median_low(sizes or {0.0}) > _USUAL_BOUND:
        assumptions.append("the values are percentages")
    numbers = [e.number.scaleb(-2) if e.percent or all_percent else e.number for e in found]
    places = [0 if number.is_nan() else -int(number.as_tuple().exponent) for number in numbers]
    usual = median_low([n for n in places if n > 1] or places)
    values = [
        StatedValue(
            line=entry.line,
            cards=entry.cards,
            up=entry.up,
            action=entry.action,
            written=entry.written,
            value=float(number),
            # -0.5 is not rough: it has dropped its zeros. 1.5 may have had one place fewer.
            precision=10.0 ** -(own if own > 1 else max(own, usual - (abs(float(number)) >= 1))),
        )
        for entry, number, own in zip(found, numbers, places, strict=True)
    ]
    return values, list(dict.fromkeys(assumptions))


def _entries(sheet: Sheet, assumptions: list[str], dealer_shows: int) -> Iterator[_Entry]:
    roles: list[str] = []
    titles: list[str] = []
    for line in sheet.lines:
        if header := _header(line.cells, dealer_shows):
            roles, titles = header, line.cells
            unread = (
                title for title, role in zip(titles, roles, strict=False) if title and not role
            )
            assumptions += [f"the column {quote(title)} is not read" for title in unread]
        elif roles and not _is_remark(line.cells, roles):
            try:
                if sheet.spaced and len(line.cells) < len(roles):
                    raise InputError("a cell is missing; between spaces, write - for an empty one")
                yield from _row(line, roles, titles, dealer_shows)
            except InputError as error:
                raise InputError(f"line {line.number}: {error}") from None


def _is_remark(cells: list[str], roles: list[str]) -> bool:
    """A comment, a title or a footer: it has neither an upcard nor a value in its place."""
    return cells[0].startswith("#") or not any(
        labels.upcard(text) if role == "up" else role in _VALUES and _NUMBER.fullmatch(text)
        for role, text in zip(roles, cells if sum(map(bool, cells)) > 1 else (), strict=False)
    )


def _role(title: str) -> str:
    name = re.sub(r"[\s_.()\[\]#%-]|percent|pct", "", title.lower())
    for role, pattern in _COLUMNS.items():
        if re.fullmatch(pattern, name):
            return role
    return labels.action(re.sub("^(ev|value)|(ev|value)$", "", name)) or ""


def _header(cells: list[str], dealer_shows: int) -> list[str] | None:
    """Each column's role, if the cells name enough of them."""
    roles = list(map(_role, cells[:64]))
    if (dealer_shows and "up" not in roles) or not {"hand", "card"} & set(roles):
        return None
    if sum(role in _VALUES for role in roles) > 1:  # `best` beside values names the action
        roles = ["" if cell.lower() == "best" else r for r, cell in zip(roles, cells, strict=False)]
    if set(ACTIONS) & set(roles):
        return ["" if role == "action" else role for role in roles]
    return roles if "value" in roles else None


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


def _row(line: Line, roles: list[str], titles: list[str], dealer_shows: int) -> Iterator[_Entry]:
    if len(line.cells) > len(roles):
        raise InputError(f"{len(line.cells)} cells under {len(roles)} headings; quote any comma")
    cells = list(zip(roles, line.cells + [""] * len(roles), titles, strict=False))
    first = {role: text for role, text, _ in reversed(cells)}
    cards = (text.removesuffix(".0") for role, text, _ in cells if role in ("hand", "card"))
    written, up = " ".join(cards), _shown(first.get("up", ""), dealer_shows)
    hand = tuple(card.rank for card in parse_hand(written))
    named = labels.action(first["action"]) if "action" in first else None
    if "action" in first and named is None:
        raise InputError(f"unknown action {quote(first['action'])}; use {', '.join(ACTIONS)}")
    for role, text, title in cells:
        if role in _VALUES and (plain := text.lower().translate(_DASHES)) not in _BLANK:
            if not (number := _NUMBER.fullmatch(plain)):
                raise InputError(f"{quote(text)} under {quote(title)} is not a number")
            percent = bool(number[2] or re.search("(?i)%|percent|pct", title))
            value = Decimal(number[1].replace(",", "."))
            yield _Entry(
                line.number, hand, up, labels.action(role) or named, value, percent, written
            )
