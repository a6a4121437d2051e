"""Reading a table of index plays."""

from bjcalc.arguments import public
from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.cards import ACE
from bjcalc.game.charts.indices import INSURANCE, IndexPlay
from bjcalc.game.charts.rows import Column, Family, example_of
from bjcalc.game.moves import ACTIONS
from bjcalc.game.rules.rule_values import listed
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.files import File, naming
from bjcalc.readers.tables.headings import Headings
from bjcalc.readers.tables.sheets import is_remark, read_sheets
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


@public
def read_indices(path: File, rules: Rules = DEFAULT_RULES) -> tuple[IndexPlay, ...]:
    """A table with the columns `hand`, `upcard`, `action_at_or_above` and `true_count`."""
    plays: dict[tuple[object, ...], IndexPlay] = {}
    with naming(path):
        fields: list[str] = []
        for line in (line for sheet in read_sheets(path, _is_header, []) for line in sheet.lines):
            if _is_header(line.cells):
                fields = _HEADINGS.fields_of(line.cells)
            elif fields and not is_remark(line.cells):
                try:
                    for play in _plays(fields, line.cells, rules.dealer_shows):
                        if plays.setdefault(play.choice, play) != play:
                            raise InputError(f"{play.hand} has another index for that play above")
                except InputError as error:
                    raise InputError(f"line {line.number}: {error}") from None
        if not plays:
            raise InputError("no indices found: the header names hand, upcard, action and count")
    return tuple(plays.values())


def _is_header(cells: list[str]) -> bool:
    return set(_NEEDED) <= set(_HEADINGS.fields_of(cells))


def _plays(fields: list[str], texts: list[str], dealer_shows: int) -> list[IndexPlay]:
    if len(texts) > len(fields):
        raise InputError("it has more cells than headings; quote any comma")
    cells = dict(zip(fields, texts, strict=False))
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
