"""The headings that logs give their fields, and the refusal of a log that lacks those of cards."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from bjcalc.errors import InputError, quote
from bjcalc.game.cards import parse_faces
from bjcalc.game.rules.rule_values import listed
from bjcalc.readers.files import ROUND_AS_JSON
from bjcalc.readers.tables.headings import Headings, may_be_headings

_NUMBER = "(id|no|num|number|index)"
SIDES = ("player", "dealer")
LOG_HEADINGS = Headings(
    player="(final)?(players?)?(final)?(hands?)?(cards)?(final)?((?<=.)ranks?)?",
    dealer="(final)?(dealers?|house)(final)?(hand)?(cards)?(final)?(ranks?)?",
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
CARD_HEADINGS = Headings(player=r"(players?|p)?card(\d\d?)", dealer=r"(dealers?|deal|d)card(\d\d?)")
"""For logs with a column for each card."""
TOTAL_HEADINGS = Headings(
    player="(final)?(players?|hand)(final)?(hand)?(total|sum|score|value|points)",
    dealer="(final)?(dealers?|house)(final)?(hand)?(total|sum|score|value|points)",
)
_LOWEST_TOTAL = {"player": 2, "dealer": 12}
"""A lower number in the dealer's column may be an upcard."""
_HIGHEST_TOTAL = 31
_MOST_HEADINGS = 200


def is_header(headings: Headings, cells: list[str]) -> bool:
    """Whether the cells name a column for the player and one for the dealer."""
    return not _sides_lacking(headings, cells) and may_be_headings(cells)


def _sides_lacking(headings: Headings, cells: list[str]) -> list[str]:
    cells = cells[:_MOST_HEADINGS]
    usual = {kind.field_of(cell) for kind in (CARD_HEADINGS, TOTAL_HEADINGS) for cell in cells}
    fields = set(map(headings.field_of, cells)) | (usual - headings.named.keys())
    return [side for side in SIDES if side not in fields]


def header_refusal(headings: Headings, head: Sequence[Mapping[Any, Any]]) -> InputError:
    """Why a log has no column for the player or the dealer. `head` is its first records, if any."""
    values = (str(value) for record in head for value in record.values())
    if not any(is_cards(value) or re.search(r"\d", value) for value in values):
        return InputError(
            "it is empty or free text, with no header that names player and dealer; write each "
            f"round on a line, as {ROUND_AS_JSON}, or as CSV: T65,9T,hit,1 below "
            "player,dealer,actions,net"
        )
    header = list(dict.fromkeys(heading for record in head for heading in record))[:_MOST_HEADINGS]
    with_cards = [name for name in header if mostly((row.get(name) for row in head), is_cards)]
    holders = listed(map(quote, with_cards)) if with_cards else "no heading"
    remark = (
        f". Cards are under {holders}; name the final hand, or list its parts: "
        "--column player=c1,c2"
    )
    names = list(map(str, header))
    return headings.lacking(names, _sides_lacking(headings, names) or SIDES, remark)


def mostly(column: Iterable[object], fits: Callable[[object], bool]) -> bool:
    """Whether over half of a column's values fit."""
    values = [value for value in column if value is not None]
    return 2 * sum(1 for value in values if fits(value)) > len(values)


def is_total(side: str, value: object) -> bool:
    total = re.fullmatch(r"(?i)(?:(?:hard|soft) ?)?(\d\d?)(?:\.0)?", str(value).strip())
    return bool(total and _LOWEST_TOTAL[side] <= int(total[1]) <= _HIGHEST_TOTAL)


def is_cards(value: object) -> bool:
    """Whether it lists cards, and is neither a number nor a name."""
    text = " ".join(re.findall(r"[^\s\[\]'\"()]+", str(value)[:1000]))
    with suppress(InputError):
        return not text.lstrip("+-").isdecimal() and bool(parse_faces(text))
    return False
