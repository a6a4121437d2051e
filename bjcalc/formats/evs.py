"""Reading tables of hand values."""

import re
from dataclasses import dataclass
from decimal import Decimal
from statistics import median_low

from bjcalc.errors import InputError, quote
from bjcalc.formats import labels
from bjcalc.formats.files import FileName, naming
from bjcalc.formats.sheets import Line, read_sheets
from bjcalc.game.cards import parse_hand
from bjcalc.game.hand import ACTIONS, Action

_COLUMNS = {
    "up": r"(dealer'?s?)?(up|upcard|card)|dealer",
    "hand": r"(player'?s?)?(hand|cards)|player",
    "card": r"(player)?(card|c|p)\d",
    "action": r"action|play|move|decision",
    "value": r"(best|max|optimal)?(ev|value|odds|return|expectation|expected(value|return))|best",
}
_NUMBER = re.compile(
    r"(nan|[+-]?(?:\d{1,20}(?:[.,]\d{0,40})?|[.,]\d{1,40})(?:e[+-]?\d{1,2})?) ?(%?)"
)
_BLANK = ("", "-", "--", "na", "n/a", "none", "null")
_LARGEST_VALUE = 8
"""Four doubled hands. A larger value shows that the table is in percent."""


@dataclass(frozen=True, kw_only=True)
class StatedValue:
    line: int
    cards: tuple[int, ...]
    up: int
    action: Action | None
    """None for the value of the best action."""
    value: float
    precision: float
    """One unit in the last place printed."""


def read_evs(path: FileName) -> tuple[list[StatedValue], list[str]]:
    """A table's values, and what had to be assumed about them."""
    found: list[tuple[int, tuple[int, ...], int, Action | None, Decimal, bool]] = []
    with naming(path):
        for sheet in read_sheets(path, lambda cells: _header(cells) is not None):
            columns, titles = None, []
            for line in sheet.lines:
                if header := _header(line.cells):
                    columns, titles = header, line.cells
                elif columns and sum(map(bool, line.cells)) > 1 and line.cells[0][:1] != "#":
                    try:
                        found += [(line.number, *entry) for entry in _row(line, columns, titles)]
                    except InputError as error:
                        raise InputError(f"line {line.number}: {error}") from None
        if not found:
            raise InputError(
                "no values found: the table needs a header with hand, upcard, and then ev, "
                "or action and ev, or a column for each action"
            )
    marked = any(percent for *_, percent in found)
    all_percent = not marked and any(abs(float(entry[4])) > _LARGEST_VALUE for entry in found)
    numbers = [n.scaleb(-2) if percent or all_percent else n for *_, n, percent in found]
    places = [0 if number.is_nan() else -int(number.as_tuple().exponent) for number in numbers]
    usual = median_low([n for n in places if n > 1] or places)
    values = [
        # Far fewer places than usual are trailing zeros that were dropped: -0.5 is not rough.
        StatedValue(
            line=line,
            cards=cards,
            up=up,
            action=action,
            value=float(number),
            precision=10.0 ** -(own if own >= usual - (abs(float(number)) >= 1) else usual),
        )
        for (line, cards, up, action, *_), number, own in zip(found, numbers, places, strict=True)
    ]
    return values, ["the values are percentages"] * all_percent


def _role(title: str) -> str:
    name = re.sub(r"[\s_.()\[\]#%-]|percent|pct", "", title.lower())
    for role, pattern in _COLUMNS.items():
        if re.fullmatch(pattern, name):
            return role
    return labels.action(re.sub("^(ev|value)|(ev|value)$", "", name)) or ""


def _header(cells: list[str]) -> list[str] | None:
    """Each column's role, if the cells name enough of them."""
    roles = list(map(_role, cells[:64]))
    if "up" not in roles or not {"hand", "card"} & set(roles):
        return None
    if set(ACTIONS) & set(roles):
        return ["" if role in ("value", "action") else role for role in roles]
    values = [index for index, role in enumerate(roles) if role == "value"]
    if len(values) > 1:  # `best` beside `ev` names the action
        roles = ["" if cell.lower() == "best" else r for r, cell in zip(roles, cells, strict=False)]
    return roles if values else None


def _row(
    line: Line, roles: list[str], titles: list[str]
) -> list[tuple[tuple[int, ...], int, Action | None, Decimal, bool]]:
    if len(line.cells) > len(roles):
        raise InputError(f"{len(line.cells)} cells under {len(roles)} headings; quote any comma")
    cells = list(zip(roles, line.cells + [""] * len(roles), titles, strict=False))
    first = {role: text for role, text, _ in reversed(cells)}
    cards = (text.removesuffix(".0") for role, text, _ in cells if role in ("hand", "card"))
    hand, up = parse_hand(" ".join(cards)), labels.upcard(first["up"])
    if up is None:
        raise InputError(f"unknown upcard {quote(first['up'])}")
    named = labels.action(first["action"]) if "action" in first else None
    if "action" in first and named is None:
        raise InputError(f"unknown action {quote(first['action'])}; use {', '.join(ACTIONS)}")
    entries = []
    for role, text, title in cells:
        if (role == "value" or role in ACTIONS) and text.lower() not in _BLANK:
            number = _NUMBER.fullmatch(text.lower().replace("\N{MINUS SIGN}", "-"))
            if not number:
                raise InputError(f"{quote(text)} under {quote(title)} is not a number")
            percent = bool(number[2] or re.search("(?i)%|percent|pct", title))
            value = Decimal(number[1].replace(",", "."))
            entries.append((hand, up, labels.action(role) or named, value, percent))
    return entries
