"""Tables with a row for each hand and upcard, under a header that names the columns."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import hand_name
from bjcalc.game.charts.policy import GYM_ACTIONS
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import LabelledCell, Wanted, is_number
from bjcalc.readers.tables.headings import Headings, column_option, is_sentence
from bjcalc.readers.tables.sheets import EMPTY, Line, Sheet, is_remark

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
CELL_HEADINGS = Headings(
    upcard="(dealers?)?(up|upcard|card|show(s|ing|n)?(card)?)|dealer(sum|total|value)?",
    hand="(players?)?(hand|cards)|player",
    card=r"(player)?(card|c|p)\d",
    total="(players?|current)?(hand)?(total|sum|score)|(player|hand)+value",
    kind="(hand|player)?(type|kind|category|section)",
    soft="(is|has)?(soft(hand)?|(use?able)?ace|use?able)",
    pair="(is|has)?pair|cansplit",
    pair_rank="pair(rank|card|value|of)",
    state="state|obs|observation",
    action="(best|optimal|correct)?(action|play|move|decision|option|choice)|policy|strategy",
    ev="(best|max|optimal|q)?(ev|odds|(expected)?(values?|return)|expectation)|best|q",
    **_ACTION_VALUES,
)
_PERCENT = re.compile("(?i)percent|pct")
_DOCUMENTED = {"upcard": ("upcard", "up"), "card": ("card1", "card2")}
"""The headings that the manual gives for a field, where they are not the field's own name."""
_HAND_FIELDS = frozenset(("hand", "card", "total"))
_VALUE_FIELDS = frozenset(("ev", *_ACTION_VALUES))
_LIST_MARKS = str.maketrans("", "", "[]'\"")
_STATE = re.compile(r"\W*(\d+)\W+(\w+)\W+(\w+)\W*")
"""Gymnasium's (sum, upcard, usable ace)."""


class HeadedColumn(NamedTuple):
    heading: str
    field: str
    """Empty if the column is not read."""


def columns_of(cells: list[str], wanted: Wanted) -> list[HeadedColumn] | None:
    """The cells as a header, if they name the hand, the upcard and what is wanted."""
    fields = _fields(cells, wanted)
    if is_sentence(cells) or _lacking(fields, wanted):
        return None
    return list(map(HeadedColumn, cells, fields))


def header_refusal(header: list[str], wanted: Wanted) -> InputError | None:
    """Why the header is not one that `columns_of` takes, if it is not."""
    if not (lacking := _lacking(_fields(header, wanted), wanted)):
        return None
    remark = ""
    if "ev" in lacking:
        remark = ". For each action's values, give --column stand=NAME and so on in place of ev"
    if "hand" in lacking:
        remark += ". Gymnasium's (sum, upcard, usable ace) is --column state=NAME"
    return wanted.headings.lacking(header, lacking, remark)


def _fields(header: list[str], wanted: Wanted) -> list[str]:
    """The field that each column is read as."""
    headings = wanted.headings
    fields = [
        field or headings.field_of(_PERCENT.sub("", heading))
        for heading, field in zip(header, headings.fields_of(header), strict=False)
    ]
    value_columns = [field for field in fields if field in _VALUE_FIELDS]
    if len(value_columns) > 1:  # beside other values, `best` names the action
        fields = [
            "action" if heading.lower() == "best" else field
            for heading, field in zip(header, fields, strict=False)
        ]
    redundant = _redundant(set(fields), wanted) - headings.named.keys()
    return ["" if field in redundant else field for field in fields]


def _lacking(fields: list[str], wanted: Wanted) -> list[str]:
    has_state, has_values = "state" in fields, not _VALUE_FIELDS.isdisjoint(fields)
    is_given = {
        "hand": has_state or not _HAND_FIELDS.isdisjoint(fields),
        "upcard": has_state or "upcard" in fields or wanted.dealer_shows == 0,
        "ev": has_values or not wanted.values,
        "action": has_values or wanted.values or "action" in fields,
    }
    return [field for field, given in is_given.items() if not given]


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
            redundant.add("ev")
    return redundant


def record_cells(sheet: Sheet, wanted: Wanted, notes: list[str]) -> Iterator[LabelledCell]:
    columns: list[HeadedColumn] = []
    guesses: tuple[str, ...] = ()
    for line in sheet.lines:
        has_numbers = any(map(is_number, line.cells))
        if not has_numbers and (header := columns_of(line.cells, wanted)):
            wanted.headings.require_named(line.cells)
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
    """What each heading was taken for, unless all are documented ones or were named."""
    chosen = [(heading, field) for heading, field in columns if field not in wanted.headings.named]
    if all(name.lower() in _DOCUMENTED.get(field, (field,)) for name, field in chosen if field):
        return ()
    taken = ", ".join(f"{quote(name)} for {field or 'nothing'}" for name, field in chosen if name)
    flags = " ".join(
        column_option(field, [name for name, its_field in chosen if its_field == field])
        for field in dict.fromkeys(field for _, field in chosen if field)
    )
    return (f"it took {taken} (to name them, add {flags}, changing any that is wrong)",)


def _is_record(cells: list[str], columns: list[HeadedColumn]) -> bool:
    """Whether a line has an upcard, a state or a value in its column, as a footer has not."""
    if is_remark(cells) or cells[0].startswith("#"):  # a row that starts with #N/A gets a note
        return False
    pairs = zip(columns, cells, strict=False)
    return any(_fits(column.field, text) for column, text in pairs)


def _fits(field: str, text: str) -> bool:
    if field == "upcard":
        return labels.names_a_column(text)
    if field == "state":
        return bool(_STATE.fullmatch(text))
    return field in _VALUE_FIELDS and is_number(text)


def _cells(line: Line, columns: list[HeadedColumn], sheet_name: str) -> Iterator[LabelledCell]:
    """One cell for each value in the line or, if it has none, one for its play."""
    if len(line.cells) > len(columns):
        raise InputError(f"{len(line.cells)} cells under {len(columns)} headings; quote any comma")
    texts = ["" if text in EMPTY else text for text in line.cells]
    texts += [""] * (len(columns) - len(texts))
    entries = list(zip(columns, texts, strict=True))
    text_of = {column.field: text for column, text in reversed(entries)}  # the leftmost wins
    hand_parts = (text for column, text in entries if column.field in _HAND_FIELDS)
    hand = " ".join(part.removesuffix(".0") for part in hand_parts).translate(_LIST_MARKS)
    if "state" in text_of and not hand:
        if not (state := _STATE.fullmatch(labels.without_numpy(text_of["state"]))):
            raise InputError(f"{quote(text_of['state'])} is no (sum, upcard, usable ace)")
        hand, text_of["upcard"], text_of["soft"] = state.groups()
    kind = _kind(text_of)
    if kind == "pair" and hand == "12" and labels.truth(text_of.get("soft", "")):
        hand = "A"
    if rank := labels.upcard(text_of.get("pair_rank", "")):
        kind, hand = "pair", hand_name((rank, rank))
    cell = LabelledCell(
        where=f"line {line.number}",
        line=line.number,
        block=f"{sheet_name} {kind}",
        kind=kind,
        hand=hand.strip(),
        up=text_of.get("upcard", "").translate(_LIST_MARKS),
        action="",
        text="",
        state="soft" in text_of,
        in_records=True,
    )
    values = [(column, text) for column, text in entries if column.field in _VALUE_FIELDS]
    for column, text in values:
        action = text_of.get("action", "") if column.field == "ev" else column.field
        if "action" in text_of and not action:
            raise InputError("it names no action")
        by_action = {action: text} if action else _by_action(text)
        for name, value in by_action.items():
            yield cell._replace(action=name, text=value, title=column.heading)
    if not values:
        yield cell._replace(text=text_of["action"])


def _by_action(text: str) -> dict[str, str]:
    """A Q-table's cell, such as `[-0.57 -0.54]`, lists a value for each action, numbered from 0."""
    if not (items := re.fullmatch(r"(?:array)?\(?[\[(](.+?)[\])](?:, dtype=\w+)?\)?", text)):
        return {"": text}
    values = re.findall(r"[^\s,;()]+", labels.without_numpy(items[1]))
    return dict(zip(map(str, count()), values, strict=False)) if len(values) > 1 else {"": text}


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
