"""Which of a log's columns holds what."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from bjcalc.errors import AmbiguousError, InputError, quote, unknown
from bjcalc.game.cards import parse_faces
from bjcalc.game.rules.rule_values import listed
from bjcalc.readers.logs.log_records import Record
from bjcalc.readers.logs.round_results import amount, is_running_total
from bjcalc.readers.tables.headings import Headings, heading_key
from bjcalc.written import decimal_mark_of

ColumnNames = Mapping[str, str | Sequence[str]]
"""For any field, the log's columns that hold it: `{"player": "c1,c2"}`."""

_NUMBER = "(id|no|num|number|index)"
_SIDES = ("player", "dealer")
_HEADINGS = Headings(
    player="(final)?(players?)?(final)?(cards|hands?)?(final)?",
    dealer="(final)?(dealers?|house)(final)?(cards|hand)?(final)?",
    actions="(players?)?(actions?|moves|decisions|plays|choices)(taken|made)?",
    net="net|(net)?(win|gain|result|profit)|pnl|reward|win(nings|loss|lose|ner)|outcome",
    bet="(initial|base)?(bet|wager|stake)(size|amount)?",
    insurance="insur(ance|ed)(taken)?|tookinsurance",
    legal="legal(actions|moves)?",
    shoe="shoe",
    shoe_id=f"shoe{_NUMBER}",
    cards_left="cards(remaining|left)|remainingcards",
    shuffled="(re)?shuffled?|newshoe",
    round=f"round|(round|hand|game|deal){_NUMBER}",
    seat=f"(seat|box|spot){_NUMBER}?|player({_NUMBER}|name)",
)
_CARD_HEADINGS = Headings(
    player=r"(players?|p)?card(\d\d?)", dealer=r"(dealers?|deal|d)card(\d\d?)"
)
"""For logs with a column for each card."""
_TOTAL_HEADINGS = Headings(
    player="(final)?(players?|hand)(final)?(hand)?(total|sum|score|value|points)",
    dealer="(final)?(dealers?|house)(final)?(hand)?(total|sum|score|value|points)",
)
_LOWEST_TOTAL = {"player": 2, "dealer": 12}
"""A lower number in the dealer's column may be an upcard."""
_HIGHEST_TOTAL = 31
_NO_CARD = (None, "", "0", "0.0", "nan", "none", "-")
_REQUIRED = ("player", "dealer", "net")
_JUDGED = (*_REQUIRED, "actions", "bet", "insurance")
"""The fields that a round's faults depend on."""
_MOST_HEADINGS = 200
_MOST_HEADINGS_SHOWN = 30
_MOST_UNREAD_NOTED = 20
_MOST_LAYOUTS_KEPT = 200


class _Layout(NamedTuple):
    """Each field that a record has, with the record's heading for it, or its several headings."""

    single: list[tuple[str, Any]]
    spread: list[tuple[str, list[Any]]]
    has_bet: bool


def named_columns(columns: ColumnNames | None) -> dict[str, list[str]]:
    """The user's choice of columns, checked, as a list of headings for each field."""
    named = {}
    for field, names in (columns or {}).items():
        if field.lower() not in _HEADINGS:
            raise unknown("field", field, list(_HEADINGS))
        headings = names.split(",") if isinstance(names, str) else names
        named[field.lower()] = [heading for heading in headings if heading]
    return named


def is_header(named: Mapping[str, list[str]], cells: list[str]) -> bool:
    """Whether the cells name a column for the player and one for the dealer."""
    keys = set(map(heading_key, cells[:_MOST_HEADINGS])) - {""}

    def has_column(side: str) -> bool:
        if named.get(side):
            return heading_key(named[side][0]) in keys
        kinds = (_HEADINGS, _CARD_HEADINGS, _TOTAL_HEADINGS)
        return any(headings.keys_for(side, keys) for headings in kinds)

    return all(map(has_column, _SIDES))


class LogColumns:
    """The columns that hold each field, chosen by the headings and values of the first records.

    A column that first appears later is chosen by its heading alone. A `key` is a `heading_key`.
    """

    def __init__(self, head: Sequence[Record], named: Mapping[str, list[str]]) -> None:
        self._head = [
            {heading_key(heading): value for heading, value in record.items()} for record in head
        ]
        self._heading_of = {
            heading_key(heading): str(heading) for record in head for heading in record
        }
        self._keys_of = {field: list(map(heading_key, names)) for field, names in named.items()}
        for name in (name for names in named.values() for name in names):
            if head and heading_key(name) not in self._heading_of:
                raise unknown("column", name, self._heading_of.values())
        self._named_fields = frozenset(named)
        self._running_totals: list[str] = []
        for field in _HEADINGS:
            if field not in self._keys_of and (keys := self._choose(field)):
                self._keys_of[field] = keys
        self._require_cards()
        self.has_actions = any(self._values("actions"))
        self.has_bets = any(value != "" for value in self._values("bet"))
        self.decimal_mark = decimal_mark_of([*self._values("bet"), *self._values("net")])
        self.unread: set[str] = set()
        self._layouts: dict[tuple[Any, ...], _Layout] = {}

    def notes(self) -> list[str]:
        """Which columns were read under another name, and which were not read."""
        renamed = (
            f"{field} is read from {listed(map(self._quoted, keys))}"
            for field, keys in self._keys_of.items()
            if keys and keys != [heading_key(field)] and set(keys) <= self._heading_of.keys()
        )
        totals = (f"{self._quoted(key)} is a running total" for key in self._running_totals)
        unread = (f"the field {quote(heading)} is not read" for heading in sorted(self.unread))
        return [*renamed, *totals, *unread]

    def guessed(self, *, of_payouts: bool) -> dict[str, list[str]]:
        """The headings that bjcalc chose itself, for the fields that may explain a log's faults.

        Once the user has named some columns, only the bet and the net can explain wrong payouts.
        """
        suspects = ("bet", "net") if of_payouts and self._named_fields else _JUDGED
        guesses = {
            field: keys
            for field, keys in self._keys_of.items()
            if field in suspects and field not in self._named_fields and keys != [field]
        }
        if of_payouts and "bet" not in self._keys_of and (bets := self._unread_bets()):
            guesses["bet"] = bets[:1]
        return {
            field: [self._heading_of.get(key, key) for key in keys]
            for field, keys in guesses.items()
        }

    def headings(self) -> str:
        """The log's headings, each with the field that it was read as."""
        field_of = {key: field for field, keys in self._keys_of.items() for key in keys}
        shown = [key for key in self._heading_of if key][:_MOST_HEADINGS_SHOWN]
        return ", ".join(f"{self._quoted(key)} ({field_of.get(key, 'not read')})" for key in shown)

    def fields(self, record: Record) -> dict[str, Any]:
        """A record's values by field. Cards that are spread over several columns are joined."""
        if (layout := self._layouts.get(all_headings := tuple(record))) is None:
            layout = self._layout(all_headings)
        fields = {
            field: value
            for field, heading in layout.single
            if (value := record[heading]) is not None
        }
        for field, headings in layout.spread:
            texts = (str(record[heading]) for heading in headings)
            fields[field] = " ".join(text for text in texts if text.lower() not in _NO_CARD)
        if layout.has_bet:
            fields.setdefault("bet", "")  # unlike a bet that is left out, which is 1
        return fields

    def _layout(self, headings: tuple[Any, ...]) -> _Layout:
        heading_of = {heading_key(heading): heading for heading in headings}
        for key in self._unused(heading_of):
            self._adopt_late_column(key)
        if len(self.unread) < _MOST_UNREAD_NOTED:
            self.unread |= {str(heading_of[key]) for key in self._unused(heading_of)}
        present = {
            field: [heading_of[key] for key in keys if key in heading_of]
            for field, keys in self._keys_of.items()
        }
        layout = _Layout([], [], has_bet=bool(present.get("bet")))
        for field, titles in present.items():
            if titles and len(self._keys_of[field]) > 1:
                layout.spread.append((field, titles))
            elif titles:
                layout.single.append((field, titles[0]))
        if len(self._layouts) < _MOST_LAYOUTS_KEPT:
            self._layouts[headings] = layout
        return layout

    def _adopt_late_column(self, key: str) -> None:
        """Use it for a field that has no column yet, or as one more of a side's card columns."""
        for field in _HEADINGS:
            if field not in (*self._keys_of, *_SIDES) and _HEADINGS.names(field, key):
                self._keys_of[field] = [key]
        for side in _SIDES:
            if len(self._keys_of.get(side, ())) > 1 and _CARD_HEADINGS.names(side, key):
                self._keys_of[side] = _in_card_order([*self._keys_of[side], key])

    def _unused(self, keys: Iterable[str]) -> list[str]:
        used = {key for field_keys in self._keys_of.values() for key in field_keys}
        return [key for key in keys if key and key not in used]

    def _quoted(self, key: str) -> str:
        return quote(self._heading_of[key])

    def _values(self, field: str) -> list[Any]:
        values = (record.get(key) for record in self._head for key in self._keys_of.get(field, ()))
        return [value for value in values if value is not None]

    def _require_cards(self) -> None:
        for side, lowest in _LOWEST_TOTAL.items():
            keys = self._keys_of.get(side, [])
            if len(keys) == 1 and self._mostly(keys[0], partial(_is_total, lowest)):
                raise InputError(
                    f"{self._quoted(keys[0])} holds totals, and the check needs the cards, "
                    f"as in 'T 6 5'; log those, or name their columns with --column {side}=NAMES. "
                    f"Its headings are {self.headings()}"
                )

    def _unread_bets(self) -> list[str]:
        """The unread columns that equal the amount won or lost in over a third of the rounds."""
        (net_key, *_) = self._keys_of.get("net") or [""]

        def equals_the_net(key: str, record: Record) -> bool:
            with suppress(InputError):
                stake = amount("bet", record.get(key), self.decimal_mark)
                net = amount("net", record.get(net_key), self.decimal_mark)
                return stake == abs(net) and stake not in (0, 1)
            return False

        def matches(key: str) -> int:
            return sum(1 for record in self._head if equals_the_net(key, record))

        return [key for key in self._unused(self._heading_of) if 3 * matches(key) > len(self._head)]

    def _choose(self, field: str) -> list[str]:
        """The keys of the columns that hold the field, if any do."""
        unused = self._unused(self._heading_of)
        candidates = _HEADINGS.keys_for(field, unused)
        if field in _SIDES:
            card_columns = _CARD_HEADINGS.keys_for(field, unused)
            with_cards = [key for key in candidates if self._mostly(key, _is_cards)]
            if with_cards or card_columns:
                candidates = with_cards
            if not candidates:
                return _in_card_order(card_columns) or _TOTAL_HEADINGS.keys_for(field, unused)[:1]
        if field == "net":
            candidates = self._best_results(candidates)
        if field == "bet":  # beside a bet, a wager or a stake may include doubles and splits
            initial_bets = [key for key in candidates if re.search("bet|initial|base", key)]
            candidates = initial_bets or candidates
        if heading_key(field) in candidates:
            return [heading_key(field)]
        if len(candidates) > 1 and field in (*_REQUIRED, "actions", "bet"):
            headings = [self._heading_of[key] for key in candidates]
            raise AmbiguousError(
                f"each of {listed(map(quote, headings))} may be its {field}; "
                f"say which, as in {column_option(field, headings[:1])}"
            )
        return candidates[:1]

    def _best_results(self, keys: list[str]) -> list[str]:
        """Prefer amounts to words such as `win`, unless the words show a running total."""
        amounts = [key for key in keys if self._mostly(key, _is_amount)]
        words = [key for key in keys if key not in amounts]
        complete = [row for row in self._head if all(row.get(key) is not None for key in keys)]
        values = {key: [record[key] for record in complete] for key in keys}
        self._running_totals = [
            key
            for key in amounts
            if key != "net" and any(is_running_total(values[key], values[word]) for word in words)
        ]
        return [key for key in amounts if key not in self._running_totals] or words

    def _mostly(self, key: str, fits: Callable[[object], bool]) -> bool:
        """Whether over half of a column's values fit."""
        values = [record[key] for record in self._head if record.get(key) is not None]
        return 2 * sum(1 for value in values if fits(value)) > len(values)


def column_option(field: str, titles: Sequence[str]) -> str:
    """The option that names these columns. Spaces and marks, which a shell minds, become `_`."""
    names = (re.sub(r"\W+", "_", title).strip("_") for title in titles)
    return f"--column {field}={','.join(names)}"


def _in_card_order(keys: list[str]) -> list[str]:
    """`card2` comes before `card10`."""
    return sorted(keys, key=lambda key: (len(key), key))


def _is_total(lowest: int, value: object) -> bool:
    total = re.fullmatch(r"(?i)(?:(?:hard|soft) ?)?(\d\d?)(?:\.0)?", str(value).strip())
    return bool(total and lowest <= int(total[1]) <= _HIGHEST_TOTAL)


def _is_cards(value: object) -> bool:
    """Whether it lists cards, and is neither a total nor a name."""
    text = " ".join(re.findall(r"[^\s\[\]'\"()]+", str(value)[:1000]))
    with suppress(InputError):
        return not text.isdecimal() and bool(parse_faces(text))
    return False


def _is_amount(value: object) -> bool:
    return bool(re.search(r"\d", str(value)))
