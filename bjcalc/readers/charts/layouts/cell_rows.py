"""Tables with a row for each hand and upcard, under a header that names the columns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.game.charts.policy import GYM_ACTIONS
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import LabelledCell, Wanted, is_number
from bjcalc.readers.tables.headings import Headings
from bjcalc.readers.tables.sheets import Line, Sheet, is_remark

_BEFORE_ACTION, _AFTER_ACTION = "(ev|value|q|qvalue|action)", "(ev|value)"
_ACTION_VALUES: dict[str, str] = {
    **{
        action: f"{_BEFORE_ACTION}?({'|'.join(words.split())}){_AFTER_ACTION}?"
        for action, words in labels.ACTION_WORDS.items()
    },
    **{
        digit: f"{_BEFORE_ACTION}{digit}{_AFTER_ACTION}?|{digit}{_AFTER_ACTION}"
        for digit in GYM_ACTIONS
    },
}
"""The columns for one action's values, as in `hit`, `ev_stand` and `Q0`."""
_HEADINGS = Headings(
    up="(dealers?)?(up|upcard|card|show(s|ing|n)?(card)?)|dealer(sum|total|value)?",
    hand="(players?)?(hand|cards)|player",
    card=r"(player)?(card|c|p)\d",
    total="(players?|current)?(hand)?(total|sum|score)|(player|hand)+value",
    kind="(hand|player)?(type|kind|category|section)",
    soft="(is|has)?(soft(hand)?|(use?able)?ace|use?able)",
    pair="(is|has)?pair|cansplit",
    state="state|obs|observation",
    action="(best|optimal|correct)?(action|play|move|decision|option|choice)|policy|strategy",
    value="(best|max|optimal|q)?(ev|odds|(expected)?(value|return)|expectation)|best|q",
    **_ACTION_VALUES,
)
_PERCENT = re.compile("(?i)percent|pct")
_DOCUMENTED = {"up": ("upcard", "up"), "card": ("card1", "card2"), "value": ("ev",)}
"""The headings that the manual gives for a field, where they are not the field's own name."""
_HAND_FIELDS = frozenset(("hand", "card", "total"))
_VALUE_FIELDS = frozenset(("value", *_ACTION_VALUES))
_PROSE = frozenset(("the", "that", "its", "is", "and", "on", "with"))
"""A line with one of these words is a sentence, and no header."""
_STATE = re.compile(r"\W*(\d+)\W+(\w+)\W+(\w+)\W*")
"""Gymnasium's (sum, upcard, usable ace)."""


class HeadedColumn(NamedTuple):
    heading: str
    field: str
    """Empty if the column is not read."""


def columns_of(cells: list[str], wanted: Wanted) -> list[HeadedColumn] | None:
    """The cells as a header, if they name the hand, the upcard and what is wanted."""
    fields = _HEADINGS.fields_of([_PERCENT.sub("", cell) for cell in cells])
    has_hand = not _HAND_FIELDS.isdisjoint(fields)
    has_upcard = "up" in fields or wanted.dealer_shows == 0
    if not ((has_hand and has_upcard) or "state" in fields) or _PROSE.intersection(cells):
        return None
    value_columns = [field for field in fields if field in _VALUE_FIELDS]
    if len(value_columns) > 1:  # beside other values, `best` names the action
        fields = [
            "action" if heading.lower() == "best" else field
            for heading, field in zip(cells, fields, strict=False)
        ]
    redundant = _redundant(set(fields), wanted)
    fields = ["" if field in redundant else field for field in fields]
    answers = _VALUE_FIELDS if wanted.values else _VALUE_FIELDS | {"action"}
    return None if answers.isdisjoint(fields) else list(map(HeadedColumn, cells, fields))


def _redundant(fields: set[str], wanted: Wanted) -> set[str]:
    """The fields that only repeat what others say better."""
    redundant = set()
    if "total" in fields and fields & {"hand", "card"}:
        redundant |= {"total", "kind", "soft", "pair"}
    if not fields.isdisjoint(_ACTION_VALUES):
        if wanted.values:
            redundant.add("action")
        elif "action" in fields:
            redundant |= _VALUE_FIELDS
        else:
            redundant.add("value")
    return redundant


def record_cells(sheet: Sheet, wanted: Wanted, notes: list[str]) -> Iterator[LabelledCell]:
    columns: list[HeadedColumn] = []
    guesses: tuple[str, ...] = ()
    for line in sheet.lines:
        has_numbers = any(map(is_number, line.cells))
        if not has_numbers and (header := columns_of(line.cells, wanted)):
            columns, guesses = header, _guesses(header, wanted)
            unread = (heading for heading, field in columns if heading and not field)
            notes += [f"the column {quote(heading)} is not read" for heading in unread]
        elif columns and _is_record(line.cells, columns):
            try:
                if sheet.spaced and len(line.cells) < len(columns):
                    raise InputError("a cell is missing; between spaces, write - for an empty one")
                for cell in _cells(line, columns, sheet.name):
                    yield cell._replace(guesses=guesses)
            except InputError as error:
                raise InputError(f"line {line.number}: {error}") from None
        elif columns and has_numbers:
            notes.append(f"line {line.number} is not read")


def _guesses(columns: list[HeadedColumn], wanted: Wanted) -> tuple[str, ...]:
    """What each heading was taken for, unless all are the documented ones."""
    documented = {field: _DOCUMENTED.get(field, (field,)) for _, field in columns}
    if all(heading.lower() in documented[field] for heading, field in columns if field):
        return ()
    taken = ", ".join(
        f"{quote(heading)} for {documented[field][0] or 'nothing'}"
        for heading, field in columns
        if heading
    )
    answers = "ev (the best action's) or each action's name" if wanted.values else "action"
    return (f"it took {taken} (to name them, head the columns hand, upcard, and {answers})",)


def _is_record(cells: list[str], columns: list[HeadedColumn]) -> bool:
    """Whether a line has an upcard, a state or a value in its column, as a footer has not."""
    if is_remark(cells) or cells[0].startswith("#"):  # a row that starts with #N/A gets a note
        return False
    pairs = zip(columns, cells, strict=False)
    return any(_fits(column.field, text) for column, text in pairs)


def _fits(field: str, text: str) -> bool:
    if field == "up":
        return labels.names_a_column(text)
    if field == "state":
        return bool(_STATE.fullmatch(text))
    return field in _VALUE_FIELDS and is_number(text)


def _cells(line: Line, columns: list[HeadedColumn], sheet_name: str) -> Iterator[LabelledCell]:
    """One cell for each value in the line or, if it has none, one for its play."""
    if len(line.cells) > len(columns):
        raise InputError(f"{len(line.cells)} cells under {len(columns)} headings; quote any comma")
    texts = line.cells + [""] * (len(columns) - len(line.cells))
    entries = list(zip(columns, texts, strict=True))
    text_of = {column.field: text for column, text in reversed(entries)}  # the leftmost wins
    hand_parts = (text for column, text in entries if column.field in _HAND_FIELDS)
    hand = " ".join(part.removesuffix(".0") for part in hand_parts)
    if "state" in text_of and not hand:
        if not (state := _STATE.fullmatch(labels.without_numpy(text_of["state"]))):
            raise InputError(f"{quote(text_of['state'])} is no (sum, upcard, usable ace)")
        hand, text_of["up"], text_of["soft"] = state.groups()
    kind = _kind(text_of)
    if kind == "pair" and hand == "12" and labels.truth(text_of.get("soft", "")):
        hand = "A"
    cell = LabelledCell(
        where=f"line {line.number}",
        line=line.number,
        block=f"{sheet_name} {kind}",
        kind=kind,
        hand=hand.strip(),
        up=text_of.get("up", ""),
        action="",
        text="",
        state="soft" in text_of,
        in_records=True,
    )
    values = [(column, text) for column, text in entries if column.field in _VALUE_FIELDS]
    for column, text in values:
        action = text_of.get("action", "") if column.field == "value" else column.field
        if "action" in text_of and not action:
            raise InputError("it names no action")
        yield cell._replace(action=action, text=text, title=column.heading)
    if not values:
        yield cell._replace(text=text_of["action"])


def _kind(text_of: dict[str, str]) -> str | None:
    """The kind of hand, from a line's `pair`, `soft` and `kind` fields."""
    for flag in ("pair", "soft"):
        text = text_of.get(flag, "")
        is_set = labels.truth(text)
        if is_set:
            return flag
        if is_set is None:
            if kind := labels.kind_named(text):
                return kind
            raise InputError(f"{quote(text)} is neither true nor false")
    if text := text_of.get("kind", ""):
        if kind := labels.kind_named(text):
            return kind
        raise InputError(f"{quote(text)} is no kind of hand; use hard, soft or pair")
    return "hard" if "soft" in text_of else None
