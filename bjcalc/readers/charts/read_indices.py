"""Reading a table of index plays."""

from collections.abc import Iterator

from bjcalc.arguments import public
from bjcalc.errors import AmbiguousError, InputError, quote, unknown
from bjcalc.game.cards import ACE
from bjcalc.game.charts.indices import INSURANCE, IndexPlay, decision
from bjcalc.game.charts.rows import Column, Family, example_of
from bjcalc.game.moves import ACTIONS
from bjcalc.game.rules.rule_values import listed
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.files import File, naming
from bjcalc.readers.tables.headings import ColumnNames, Headings
from bjcalc.readers.tables.sheets import (
    EMPTY,
    Sheet,
    header_of_longest,
    is_remark,
    read_sheets,
    sheet_advice,
)
from bjcalc.written import number_in

_HEADINGS = Headings(
    hand="(player)?(hand|total)",
    upcard="(dealer)?(up|upcard|card)|dealer",
    action="(action|play)(atorabove)?|atorabove",
    count="(true|running)?count|index|tc",
    below="(action)?below",
)
_NEEDED = ("hand", "upcard", "action", "count")
_HIGHEST_COUNT = 999
_WHICH_SIDE = (
    "lists of indices mostly mean a hit below its count, but bjcalc reads the play at or above it; "
    "write that play, such as stand, or head the column action_at_or_above"
)


@public
def read_indices(
    path: File,
    rules: Rules = DEFAULT_RULES,
    *,
    columns: ColumnNames | None = None,
    sheet: str | None = None,
) -> tuple[IndexPlay, ...]:
    """Read index plays from a file.

    A table with the columns `hand`, `upcard`, `action_at_or_above` and `true_count`.
    """
    headings = _HEADINGS.with_columns(columns)
    plays: dict[tuple[object, ...], IndexPlay] = {}
    with naming(path):
        sheets = read_sheets(path, lambda cells: not _lacking(headings, cells), [], sheet)
        for table in sheets:
            for line, play in _plays_in(table, headings, rules.dealer_shows):
                if plays.setdefault(decision(play), play) != play:
                    cause = f"line {line}: {play.hand} has another index for that play above"
                    raise InputError(cause + sheet_advice(sheets, table))
        if plays:
            return tuple(plays.values())
        if (header := header_of_longest(sheets)) and (lacking := _lacking(headings, header)):
            raise headings.lacking(header, lacking)
        raise InputError(
            "no indices found: the header names hand, upcard, action and count, "
            "above rows such as 16,10,stand,0"
        )


def _lacking(headings: Headings, header: list[str]) -> list[str]:
    fields = headings.fields_of(header)
    return [field for field in _NEEDED if field not in fields]


def _plays_in(
    sheet: Sheet, headings: Headings, dealer_shows: int
) -> Iterator[tuple[int, IndexPlay]]:
    """Each play, with its line's number."""
    fields: list[str] = []
    says_which_side = False
    for number, cells in sheet.lines:
        if not _lacking(headings, cells):
            headings.require_named(cells)
            fields = headings.fields_of(cells)
            says_which_side = "below" in fields or "above" in "".join(cells).lower()
        elif fields and not is_remark(cells):
            try:
                for play in _plays(fields, cells, dealer_shows):
                    if play.action == "hit" and not says_which_side:
                        raise AmbiguousError(_WHICH_SIDE)
                    yield number, play
            except InputError as error:
                raise type(error)(f"line {number}: {error}") from None


def _plays(fields: list[str], texts: list[str], dealer_shows: int) -> list[IndexPlay]:
    if len(texts) > len(fields):
        raise InputError("it has more cells than headings; quote any comma")
    cells = {field: text for field, text in zip(fields, texts, strict=False) if text not in EMPTY}
    if missing := [field for field in _NEEDED if not cells.get(field)]:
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
    label = row_labels.label(cells["hand"])
    rows = label.rows(None) if label else []
    if not rows or not all(3 < example_of(row).total <= 21 for row in rows):
        raise InputError(f"unknown hand {quote(cells['hand'])}; write hard16, soft18 or pair10")
    action = _action(cells["action"])
    below = _action(cells["below"]) if cells.get("below") else ""
    if "split" in (action, below) and Family.of(rows[0].kind).base != "pair":
        raise InputError(f"{rows[0]} cannot be split")
    return [IndexPlay(row, up, action, float(count), below) for row in rows]


def _column(text: str, dealer_shows: int) -> Column:
    column = labels.two_cards(text) if dealer_shows == 2 else labels.upcard(text)
    if column is None and text.lower() != "none":
        raise InputError(f"unknown upcard {quote(text)}")
    return column


def _action(text: str) -> str:
    if text.lower() != "play" and labels.action(text) is None:
        raise unknown("action", text, ACTIONS)
    return labels.action(text) or "play"
