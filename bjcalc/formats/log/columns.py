"""Which of a log's columns holds what."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from bjcalc.errors import AmbiguousError, InputError, quote, unknown
from bjcalc.formats.log.records import Record
from bjcalc.game.cards import parse_faces
from bjcalc.game.spec.values import listed

ColumnNames = Mapping[str, str | Sequence[str]]
"""For any field, the log's columns that hold it: `{"player": "c1,c2"}`."""

_NUMBER = "(id|no|num|number|index)"
FIELDS = {
    "player": "(final)?(players?)?(final)?(cards|hands?)?(final)?",
    "dealer": "(final)?(dealers?|house)(final)?(cards|hand)?(final)?",
    "actions": "(players?)?(actions?|moves|decisions|plays|choices)(taken|made)?",
    "net": "net|(net)?(win|gain|result|profit)|pnl|reward|win(nings|loss|lose|ner)|outcome",
    "bet": "(initial|base)?bet(size|amount)?|initial(wager|stake)",
    "insurance": "insur(ance|ed)(taken)?|tookinsurance",
    "legal": "legal(actions|moves)?",
    "shoe": "shoe",
    "shoe_id": f"shoe{_NUMBER}",
    "cards_left": "cards(remaining|left)|remainingcards",
    "shuffled": "(re)?shuffled?|newshoe",
    "round": f"round|(round|hand|game|deal){_NUMBER}",
    "seat": f"(seat|box|spot){_NUMBER}?|player({_NUMBER}|name)",
}
_A_CARD_EACH = {"player": r"(players?|p)?card(\d\d?)", "dealer": r"(dealers?|deal|d)card(\d\d?)"}
_NO_CARD = (None, "", "0", "0.0", "nan", "none", "-")
_REQUIRED = ("player", "dealer", "net")
_MOST_NAMES = 200


@cache
def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).lower())


def named_columns(columns: ColumnNames | None) -> dict[str, list[str]]:
    named = {}
    for field, names in (columns or {}).items():
        if field.lower() not in FIELDS:
            raise unknown("field", field, FIELDS)
        named[field.lower()] = names.split(",") if isinstance(names, str) else list(names)
    return named


def is_header(named: Mapping[str, list[str]], cells: list[str]) -> bool:
    names = set(map(_plain, cells[:_MOST_NAMES])) - {""}
    return all(
        _plain(named[side][0]) in names
        if side in named
        else any(re.fullmatch(f"{FIELDS[side]}|{pattern}", name) for name in names)
        for side, pattern in _A_CARD_EACH.items()
    )


class Columns:
    """Chooses among the first records' columns. Any that come later go by their names alone."""

    def __init__(self, head: Sequence[Record], named: Mapping[str, list[str]]) -> None:
        self._head = [{_plain(key): value for key, value in record.items()} for record in head]
        self._titles = {_plain(key): str(key) for record in head for key in record}
        self._of = {field: list(map(_plain, names)) for field, names in named.items()}
        for name in (name for names in named.values() for name in names):
            if _plain(name) not in self._titles and head:
                raise unknown("column", name, self._titles.values())
        for field in FIELDS:
            if field not in self._of and (chosen := self._choose(field)):
                self._of[field] = chosen
        self.has_actions = any(r.get(n) for r in self._head for n in self._of.get("actions", ()))
        self.unread: set[str] = set()
        self._plans: dict[tuple[Any, ...], list[tuple[str, list[Any]]]] = {}

    def notes(self) -> list[str]:
        renamed = (
            f"{field} is read from {listed(quote(self._titles[name]) for name in names)}"
            for field, names in self._of.items()
            if names != [_plain(field)] and set(names) <= self._titles.keys()
        )
        return [*renamed, *(f"the field {quote(name)} is not read" for name in sorted(self.unread))]

    def fields(self, record: Record) -> dict[str, Any]:
        if (plan := self._plans.get(keys := tuple(record))) is None:
            plan = self._plan(keys)
        fields = {}
        for field, own in plan:
            if len(own) > 1 or len(self._of[field]) > 1:
                given = (str(record[key]) for key in own)
                fields[field] = " ".join(text for text in given if text.lower() not in _NO_CARD)
            elif (value := record[own[0]]) is not None:
                fields[field] = value
        return fields

    def _plan(self, keys: tuple[Any, ...]) -> list[tuple[str, list[Any]]]:
        by_name = {_plain(key): key for key in keys}
        for name in by_name.keys() - self._taken():
            for field, pattern in FIELDS.items():
                if name and field not in (*self._of, *_A_CARD_EACH) and re.fullmatch(pattern, name):
                    self._of[field] = [name]
            for side, pattern in _A_CARD_EACH.items():
                if len(self._of.get(side, ())) > 1 and re.fullmatch(pattern, name):
                    self._of[side] = sorted([*self._of[side], name], key=lambda n: (len(n), n))
        if len(self.unread) < 20:
            self.unread |= {str(by_name[name]) for name in by_name.keys() - self._taken() if name}
        found = ((f, [by_name[n] for n in names if n in by_name]) for f, names in self._of.items())
        plan = [(field, own) for field, own in found if own]
        if len(self._plans) < _MOST_NAMES:
            self._plans[keys] = plan
        return plan

    def _taken(self) -> set[str]:
        return {name for names in self._of.values() for name in names}

    def _choose(self, field: str) -> list[str]:
        free = [name for name in self._titles if name and name not in self._taken()]
        found = [name for name in free if re.fullmatch(FIELDS[field], name)]
        if field in _A_CARD_EACH:
            each = [name for name in free if re.fullmatch(_A_CARD_EACH[field], name)]
            with_cards = [name for name in found if self._mostly(name, _is_cards)]
            if with_cards or each:
                found = with_cards
            if not found:
                return sorted(each, key=lambda name: (len(name), name))
        if field == "net":
            found = [name for name in found if self._mostly(name, _is_amount)] or found
        if _plain(field) in found:
            return [_plain(field)]
        if len(found) > 1 and field in (*_REQUIRED, "actions", "bet"):
            titles = [self._titles[name] for name in found]
            raise AmbiguousError(
                f"each of {listed(map(quote, titles))} may be its {field}; "
                f"say which, as in --column {field}={titles[0][:40]}"
            )
        return found[:1]

    def _mostly(self, name: str, fits: Any) -> bool:
        values = [record[name] for record in self._head if record.get(name) is not None]
        return 2 * sum(map(fits, values)) > len(values)


def _is_cards(value: object) -> bool:
    """And not a total, nor a name."""
    text = " ".join(re.findall(r"[^\s\[\]'\"()]+", str(value)[:1000]))
    with suppress(InputError):
        return not text.isdecimal() and bool(parse_faces(text))
    return False


def _is_amount(value: object) -> bool:
    return bool(re.search(r"\d", str(value)))
