"""Which of a log's columns holds what."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

from bjcalc.errors import AmbiguousError, InputError, quote, unknown
from bjcalc.game.cards import parse_faces
from bjcalc.game.rules.rule_values import listed
from bjcalc.readers.logs.log_records import Record
from bjcalc.readers.logs.round_results import amount, is_running_total
from bjcalc.written import decimal_mark_of

ColumnNames = Mapping[str, str | Sequence[str]]
"""For any field, the log's columns that hold it: `{"player": "c1,c2"}`."""

_NUMBER = "(id|no|num|number|index)"
FIELDS = {
    "player": "(final)?(players?)?(final)?(cards|hands?)?(final)?",
    "dealer": "(final)?(dealers?|house)(final)?(cards|hand)?(final)?",
    "actions": "(players?)?(actions?|moves|decisions|plays|choices)(taken|made)?",
    "net": "net|(net)?(win|gain|result|profit)|pnl|reward|win(nings|loss|lose|ner)|outcome",
    "bet": "(initial|base)?(bet|wager|stake)(size|amount)?",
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
_A_TOTAL = {
    "player": "(final)?(players?|hand)(final)?(hand)?(total|sum|score|value|points)",
    "dealer": "(final)?(dealers?|house)(final)?(hand)?(total|sum|score|value|points)",
}
_LOWEST_TOTAL = {"player": 2, "dealer": 12}
"""A dealer's lower number may be an upcard."""
_HIGHEST_TOTAL = 31
_NO_CARD = (None, "", "0", "0.0", "nan", "none", "-")
_REQUIRED = ("player", "dealer", "net")
_JUDGED = (*_REQUIRED, "actions", "bet", "insurance")
"""The fields that a round's faults depend on."""
_MOST_NAMES, _MOST_SHOWN = 200, 30


@cache
def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).lower())


def named_columns(columns: ColumnNames | None) -> dict[str, list[str]]:
    named = {}
    for field, names in (columns or {}).items():
        if field.lower() not in FIELDS:
            raise unknown("field", field, FIELDS)
        named[field.lower()] = list(
            filter(None, names.split(",") if isinstance(names, str) else names)
        )
    return named


def is_header(named: Mapping[str, list[str]], cells: list[str]) -> bool:
    names = set(map(_plain, cells[:_MOST_NAMES])) - {""}
    return all(
        _plain(named[side][0]) in names
        if named.get(side)
        else any(re.fullmatch(f"{FIELDS[side]}|{pattern}|{_A_TOTAL[side]}", name) for name in names)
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
        self._named = frozenset(named)
        self._running_totals: list[str] = []
        for field in FIELDS:
            if field not in self._of and (chosen := self._choose(field)):
                self._of[field] = chosen
        self._require_cards()
        self.has_actions = any(self._values("actions"))
        self.has_bets = any(value != "" for value in self._values("bet"))
        self.decimal_mark = decimal_mark_of([*self._values("bet"), *self._values("net")])
        self.unread: set[str] = set()
        self._plans: dict[tuple[Any, ...], list[tuple[str, list[Any]]]] = {}

    def notes(self) -> list[str]:
        renamed = (
            f"{field} is read from {listed(quote(self._titles[name]) for name in names)}"
            for field, names in self._of.items()
            if names and names != [_plain(field)] and set(names) <= self._titles.keys()
        )
        totals = (
            f"{quote(self._titles[name])} is a running total" for name in self._running_totals
        )
        unread = (f"the field {quote(name)} is not read" for name in sorted(self.unread))
        return [*renamed, *totals, *unread]

    def guessed(self, *, of_payouts: bool) -> dict[str, list[str]]:
        """The fields whose columns bjcalc chose itself, and that may be behind a log's faults.

        Once the user has named some, wrong payouts are put down to the bet and the net alone.
        """
        suspects = ("bet", "net") if of_payouts and self._named else _JUDGED
        guesses = {
            field: names
            for field, names in self._of.items()
            if field in suspects and field not in self._named and names != [field]
        }
        if of_payouts and "bet" not in self._of and (bets := self._like_a_bet()):
            guesses["bet"] = bets[:1]
        return {
            field: [self._titles.get(name, name) for name in names]
            for field, names in guesses.items()
        }

    def headings(self) -> str:
        """Each, with what it was taken for."""
        field_of = {name: field for field, names in self._of.items() for name in names}
        titles = [(name, title) for name, title in self._titles.items() if name]
        return ", ".join(
            f"{quote(title)} ({field_of.get(name, 'not read')})"
            for name, title in titles[:_MOST_SHOWN]
        )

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
            elif field == "bet":
                fields[field] = ""  # unlike a bet that is left out, which is 1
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

    def _values(self, field: str) -> list[Any]:
        given = (record.get(name) for record in self._head for name in self._of.get(field, ()))
        return [value for value in given if value is not None]

    def _require_cards(self) -> None:
        for side, lowest in _LOWEST_TOTAL.items():
            names = self._of.get(side, [])
            if len(names) == 1 and self._mostly(names[0], partial(_is_total, lowest)):
                raise InputError(
                    f"{quote(self._titles[names[0]])} holds totals, and the check needs the cards, "
                    f"as in 'T 6 5'; log those, or name their columns with --column {side}=NAMES. "
                    f"Its headings are {self.headings()}"
                )

    def _like_a_bet(self) -> list[str]:
        """The unread columns whose amount is often just what was won or lost."""
        (net, *_) = self._of.get("net") or [""]

        def is_at_stake(name: str, record: Record) -> bool:
            with suppress(InputError):
                stake = amount("bet", record.get(name), self.decimal_mark)
                return 1 != stake == abs(amount("net", record.get(net), self.decimal_mark)) > 0
            return False

        return [
            name
            for name in self._titles
            if name not in self._taken()
            and 3 * sum(is_at_stake(name, record) for record in self._head) > len(self._head)
        ]

    def _choose(self, field: str) -> list[str]:
        free = [name for name in self._titles if name and name not in self._taken()]
        found = [name for name in free if re.fullmatch(FIELDS[field], name)]
        if field in _A_CARD_EACH:
            each = [name for name in free if re.fullmatch(_A_CARD_EACH[field], name)]
            with_cards = [name for name in found if self._mostly(name, _is_cards)]
            if with_cards or each:
                found = with_cards
            if not found:
                totals = [name for name in free if re.fullmatch(_A_TOTAL[field], name)]
                return sorted(each, key=lambda name: (len(name), name)) or totals[:1]
        if field == "net":
            found = self._results(found)
        if field == "bet":  # beside a bet, a wager or a stake may take in doubles and splits
            found = [name for name in found if re.search("bet|initial|base", name)] or found
        if _plain(field) in found:
            return [_plain(field)]
        if len(found) > 1 and field in (*_REQUIRED, "actions", "bet"):
            titles = [self._titles[name] for name in found]
            raise AmbiguousError(
                f"each of {listed(map(quote, titles))} may be its {field}; "
                f"say which, as in {column_option(field, titles[:1])}"
            )
        return found[:1]

    def _results(self, names: list[str]) -> list[str]:
        """Amounts tell more than words do, unless the words show them to be a running total."""
        amounts = [name for name in names if self._mostly(name, _is_amount)]
        words = [name for name in names if name not in amounts]
        rounds = [record for record in self._head if all(record.get(n) is not None for n in names)]
        column = {name: [record[name] for record in rounds] for name in names}
        self._running_totals = [
            name
            for name in amounts
            if name != "net" and any(is_running_total(column[name], column[w]) for w in words)
        ]
        return [name for name in amounts if name not in self._running_totals] or words

    def _mostly(self, name: str, fits: Any) -> bool:
        values = [record[name] for record in self._head if record.get(name) is not None]
        return 2 * sum(map(fits, values)) > len(values)


def column_option(field: str, titles: Sequence[str]) -> str:
    """As it is typed. Headings are matched without their spaces and marks, which a shell minds."""
    return f"--column {field}=" + ",".join(re.sub(r"\W+", "_", t).strip("_") for t in titles)


def _is_total(lowest: int, value: object) -> bool:
    total = re.fullmatch(r"(?i)(?:(?:hard|soft) ?)?(\d\d?)(?:\.0)?", str(value).strip())
    return bool(total and lowest <= int(total[1]) <= _HIGHEST_TOTAL)


def _is_cards(value: object) -> bool:
    """And not a total, nor a name."""
    text = " ".join(re.findall(r"[^\s\[\]'\"()]+", str(value)[:1000]))
    with suppress(InputError):
        return not text.isdecimal() and bool(parse_faces(text))
    return False


def _is_amount(value: object) -> bool:
    return bool(re.search(r"\d", str(value)))
