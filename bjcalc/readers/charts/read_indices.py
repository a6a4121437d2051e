"""Reading index plays: a published set by name, or a table of one's own."""

import re

from bjcalc.arguments import public
from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.cards import ACE
from bjcalc.game.charts.indices import INSURANCE, IndexPlay
from bjcalc.game.charts.rows import Column, Family, example_of
from bjcalc.game.moves import ACTIONS
from bjcalc.game.rules.rule_values import listed
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.readers.charts import labels
from bjcalc.readers.files import File, naming
from bjcalc.readers.tables.sheets import is_totals, read_sheets
from bjcalc.written import number_in

_COLUMNS = {
    "hand": r"(player)?(hand|total)",
    "upcard": r"(dealer)?(up|upcard|card)|dealer",
    "action": r"(action|play)(atorabove)?|atorabove",
    "count": r"(true|running)?count|index|tc",
    "below": r"(action)?below",
}
_NEEDED = ("hand", "upcard", "action", "count")
_HIGHEST_COUNT = 999


@public
def read_indices(path: File, rules: Rules = DEFAULT_RULES) -> tuple[IndexPlay, ...]:
    """A table with the columns `hand`, `upcard`, `action_at_or_above` and `true_count`."""
    plays: dict[tuple[object, ...], IndexPlay] = {}
    with naming(path):
        roles: list[str] = []
        for line in (line for sheet in read_sheets(path, _is_header, []) for line in sheet.lines):
            if _is_header(line.cells):
                roles = list(map(_role, line.cells))
            elif roles and not _is_remark(line.cells):
                try:
                    for play in _plays(roles, line.cells, rules.dealer_shows):
                        if plays.setdefault(play.choice, play) != play:
                            raise InputError(f"{play.hand} has another index for that play above")
                except InputError as error:
                    raise InputError(f"line {line.number}: {error}") from None
        if not plays:
            raise InputError("no indices found: the header names hand, upcard, action and count")
    return tuple(plays.values())


def _is_remark(cells: list[str]) -> bool:
    return sum(map(bool, cells)) < 2 or cells[0].startswith("#") or is_totals(cells)


def _role(title: str) -> str:
    name = re.sub(r"[\s_.()-]", "", title.lower())
    return next((role for role, pattern in _COLUMNS.items() if re.fullmatch(pattern, name)), "")


def _is_header(cells: list[str]) -> bool:
    return set(_NEEDED) <= set(map(_role, cells[:64]))


def _plays(roles: list[str], texts: list[str], dealer_shows: int) -> list[IndexPlay]:
    if len(texts) > len(roles):
        raise InputError("it has more cells than headings; quote any comma")
    cells = dict(zip(roles, texts, strict=False))
    if missing := [role for role in _NEEDED if not cells.get(role)]:
        raise InputError(f"it has no {listed(missing)}")
    if (count := number_in(cells["count"])) is None or abs(count) > _HIGHEST_COUNT:
        raise InputError(
            f"{quote(cells['count'])} is not a count from -{_HIGHEST_COUNT} to {_HIGHEST_COUNT}"
        )
    up = _column(cells["upcard"], dealer_shows)
    if cells["hand"].lower() == INSURANCE.kind:
        if up != ACE or cells["action"].lower() not in ("insure", "take", INSURANCE.kind):
            raise InputError("insurance is against an ace, and its action is insure")
        return [IndexPlay(INSURANCE, ACE, "insure", float(count))]
    rows = (label := labels.label(cells["hand"])) and label.rows(None)
    if not rows or not all(3 < example_of(row).total <= 21 for row in rows):
        raise InputError(f"unknown hand {quote(cells['hand'])}; write hard16, soft18 or pair10")
    action, below = _action(cells["action"]), _action(cells["below"]) if cells.get("below") else ""
    if "split" in (action, below) and Family.of(rows[0].kind).base != "pair":
        raise InputError(f"{rows[0]} cannot be split")
    return [IndexPlay(row, up, action, float(count), below) for row in rows]


def _column(text: str, dealer_shows: int) -> Column:
    found = labels.two_cards(text) if dealer_shows == 2 else labels.upcard(text)
    if found is None and text.lower() != "none":
        raise InputError(f"unknown upcard {quote(text)}")
    return found


def _action(text: str) -> str:
    if text.lower() != "play" and labels.action(text) is None:
        raise unknown("action", text, ACTIONS)
    return labels.action(text) or "play"
