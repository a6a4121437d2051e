"""Which of a log's columns holds what."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from bjcalc.errors import AmbiguousError, InputError, quote
from bjcalc.game.rules.rule_values import listed
from bjcalc.readers.logs.log_headings import (
    CARD_HEADINGS,
    LOG_HEADINGS,
    SIDES,
    TOTAL_HEADINGS,
    header_refusal,
    is_cards,
    is_total,
    mostly,
)
from bjcalc.readers.logs.log_records import Record
from bjcalc.readers.logs.round_results import amount, is_running_total, may_be_results
from bjcalc.readers.tables.headings import (
    MOST_HEADINGS_SHOWN,
    Headings,
    column_option,
    heading_key,
)
from bjcalc.written import decimal_mark_of

_NO_CARD = (None, "", "0", "0.0", "nan", "none", "-")
_REQUIRED = ("player", "dealer", "net")
_JUDGED = (*_REQUIRED, "actions", "bet", "insurance")
"""The fields that a round's faults depend on."""
_MOST_UNREAD_NOTED = 20
_MOST_LAYOUTS_KEPT = 200


class _Layout(NamedTuple):
    """Each field that a record has, with the record's heading for it, or its several headings."""

    single: list[tuple[str, Any]]
    spread: list[tuple[str, list[Any]]]
    has_bet: bool


class LogColumns:
    """The columns that hold each field, chosen by the headings and values of the first records.

    A column that first appears later is chosen by its heading alone. A `key` is a `heading_key`.
    """

    def __init__(self, head: Sequence[Record], headings: Headings) -> None:
        self._head = [
            {heading_key(heading): value for heading, value in record.items()} for record in head
        ]
        self._heading_of = {
            heading_key(heading): str(heading) for record in head for heading in record
        }
        if head:
            headings.require_named(list(self._heading_of.values()))
        named = headings.named
        self._keys_of = {field: list(map(heading_key, names)) for field, names in named.items()}
        self._named_fields = frozenset(named)
        self._running_totals: list[str] = []
        self._choose_columns(SIDES)
        if head and not all(map(self._keys_of.get, SIDES)):
            raise header_refusal(headings, head)
        self._drop_events()
        self._choose_columns(LOG_HEADINGS)
        self._require_cards()
        self._question_unread_results()
        self.has_actions = any(self._values("actions"))
        self.has_bets = any(value != "" for value in self._values("bet"))
        self.decimal_mark = decimal_mark_of([*self._values("bet"), *self._values("net")])
        self.unread: set[str] = set()
        self._layouts: dict[tuple[Any, ...], _Layout] = {}

    @property
    def has_results(self) -> bool:
        return bool(self._keys_of.get("net"))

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
        shown = [key for key in self._heading_of if key][:MOST_HEADINGS_SHOWN]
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
        if self._has_cards(heading_of):
            for key in self._unused(heading_of):
                self._adopt_late_column(key, str(heading_of[key]))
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

    def _adopt_late_column(self, key: str, heading: str) -> None:
        """Use it for a field that has no column yet, or as one more of a side's card columns."""
        if (field := LOG_HEADINGS.field_of(heading)) and field not in (*self._keys_of, *SIDES):
            self._keys_of[field] = [key]
        if len(self._keys_of.get(side := CARD_HEADINGS.field_of(heading), ())) > 1:
            self._keys_of[side] = _in_card_order([*self._keys_of[side], key])

    def _has_cards(self, keys: Container[str]) -> bool:
        return any(key in keys for side in SIDES for key in self._keys_of.get(side, ()))

    def _drop_events(self) -> None:
        """Records with no cards, such as a bet being placed, say nothing of a round's columns."""
        self._head = list(filter(self._has_cards, self._head))
        self._heading_of = {key: self._heading_of[key] for record in self._head for key in record}

    def _unused_for(self, field: str, headings: Headings = LOG_HEADINGS) -> list[str]:
        keys = self._unused(self._heading_of)
        return [key for key in keys if headings.field_of(self._heading_of[key]) == field]

    def _unused(self, keys: Iterable[str]) -> list[str]:
        used = {key for field_keys in self._keys_of.values() for key in field_keys}
        return [key for key in keys if key and key not in used]

    def _quoted(self, key: str) -> str:
        return quote(self._heading_of[key])

    def _values(self, field: str) -> list[Any]:
        values = (record.get(key) for record in self._head for key in self._keys_of.get(field, ()))
        return [value for value in values if value is not None]

    def _require_cards(self) -> None:
        for side in SIDES:
            keys = self._keys_of.get(side, [])
            if len(keys) == 1 and self._mostly(keys[0], partial(is_total, side)):
                raise InputError(
                    f"{self._quoted(keys[0])} holds totals, and the check needs the cards, "
                    f"as in 'T 6 5'; log those, or name their columns with --column {side}=NAMES. "
                    f"Its headings are {self.headings()}"
                )

    def _question_unread_results(self) -> None:
        """A log may have no results, but they must not go unchecked for an unknown heading."""
        for key in () if "net" in self._keys_of else self._unused(self._heading_of):
            if may_be_results([record.get(key) for record in self._head]):
                raise AmbiguousError(
                    f"no heading is known as the net, but {self._quoted(key)} may be it; add "
                    f"{column_option('net', [self._heading_of[key]])}, or --column net= if the "
                    f"log has no results. Its headings are {self.headings()}"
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

    def _choose_columns(self, fields: Iterable[str]) -> None:
        for field in fields:
            if field not in self._keys_of and (keys := self._choose(field)):
                self._keys_of[field] = keys

    def _choose(self, field: str) -> list[str]:
        """The keys of the columns that hold the field, if any do."""
        candidates = self._unused_for(field)
        if field in SIDES:
            card_columns = self._unused_for(field, CARD_HEADINGS)
            with_cards = [key for key in candidates if self._mostly(key, is_cards)]
            if with_cards or card_columns:
                candidates = with_cards
            if not candidates:
                return _in_card_order(card_columns) or self._unused_for(field, TOTAL_HEADINGS)[:1]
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
        return mostly((record.get(key) for record in self._head), fits)


def _in_card_order(keys: list[str]) -> list[str]:
    """`card2` comes before `card10`."""
    return sorted(keys, key=lambda key: (len(key), key))


def _is_amount(value: object) -> bool:
    return bool(re.search(r"\d", str(value)))
