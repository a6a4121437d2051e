"""Reading logs of rounds, as JSON Lines or CSV, one line at a time."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, Set
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.formats import labels
from bjcalc.formats.files import FileName, naming, stream_lines
from bjcalc.formats.sheets import find_header, trimmed
from bjcalc.game.cards import Card, parse_faces
from bjcalc.game.moves import ACTIONS
from bjcalc.game.round import SWITCH_STEPS, Step

_REQUIRED = ("player", "dealer", "net")
_KNOWN = {*_REQUIRED, "actions", "bet", "insurance", "shoe"}
_LARGEST = 1e18
_LIST_MARKS = str.maketrans("", "", "[]'\"")
_SWITCH_STEPS = {str(step): step for step in SWITCH_STEPS}
_TRUTH = {
    **dict.fromkeys(("", "none", "false", "no", "n", "0", "0.0"), False),
    **dict.fromkeys(("true", "yes", "y", "1", "1.0"), True),
}


class LoggedRound(NamedTuple):
    player: tuple[int, ...]
    dealer: tuple[int, ...]
    actions: tuple[Step, ...]
    bet: float
    net: float
    insurance: bool
    legal: tuple[tuple[Step, ...], ...] | None
    """The actions on offer at each step, if the log gives them."""
    written: tuple[Card, ...]
    """The player's cards and then the dealer's, with any faces and suits."""
    stacked: bool
    """Whether it gives the cards of its `shoe`, as `deals` does, and so was not dealt by chance."""
    unread: Set[str]
    """The names of its other fields."""


def read_rounds(path: FileName) -> Iterator[tuple[int, LoggedRound | InputError]]:
    """Each line's number, with its round or with why it cannot be read."""
    with naming(path):
        lines = ((n, text) for n, text in stream_lines(path) if text.strip(' \t,;"'))
        head = list(islice(lines, 50))
        start, fields = _layout([text for _, text in head])
        for number, text in chain(head[start:], lines):
            if text.startswith(("#", "//")):
                continue
            try:
                if (found := fields(text)) is not None:
                    yield number, _round(found)
            except InputError as error:
                yield number, error


def _is_header(cells: list[str]) -> bool:
    return set(_REQUIRED) <= {cell.lower() for cell in cells}


def _layout(head: list[str]) -> tuple[int, Callable[[str], Mapping[str, Any] | None]]:
    """Where the rounds start, and how a line becomes named fields."""
    if any(re.match(r"\s*\{.*\}", text) for text in head) and head[0].strip() != "[":
        titles = takewhile(lambda text: not re.search('[{}]|":', text), head)
        return len(list(titles)), _json_fields
    if found := find_header(head, _is_header):
        start, header, split = found
        names = [cell.lower() for cell in header]
        return start + 1, lambda text: _csv_fields(names, trimmed(split(text)))
    raise InputError(
        "expected UTF-8 text with one JSON object a line, or CSV with a header that names "
        "player, dealer, actions and net"
    )


def _json_fields(text: str) -> Mapping[str, Any]:
    try:
        return {key.lower(): value for key, value in json.loads(text).items() if value is not None}
    except (ValueError, AttributeError, RecursionError):
        raise InputError(f"not a JSON object: {quote(text)}") from None


def _csv_fields(names: list[str], cells: list[str]) -> Mapping[str, Any] | None:
    if len(cells) > len(names):
        raise InputError(f"{len(cells)} cells under {len(names)} headings; quote any comma")
    if not cells or [cell.lower() for cell in cells] == names:
        return None
    return {name: cell for name, cell in zip(names, cells, strict=False) if cell}


def _round(fields: Mapping[str, Any]) -> LoggedRound:
    for name in _REQUIRED:
        if name not in fields:
            raise InputError(f"it has no {name}")
    player, written = _cards(_text(fields["player"]))
    dealer, more = _cards(_text(fields["dealer"]))
    if len(player) < 2 or not dealer:
        raise InputError("a round needs the player's two cards and the dealer's upcard")
    bet, insured = _number("bet", fields.get("bet", 1)), fields.get("insurance", False)
    if bet <= 0:
        raise InputError(f"the bet must be above 0, not {bet:g}")
    if (insurance := _TRUTH.get(str(insured).lower())) is None:
        raise InputError(f"insurance is true or false, not {quote(insured)}")
    legal, unread = fields.get("legal"), fields.keys() - _KNOWN
    if isinstance(legal, list):
        unread.discard("legal")
    return LoggedRound(
        player,
        dealer,
        _actions(_text(fields.get("actions") or "")),
        bet,
        _number("net", fields["net"]),
        insurance,
        tuple(_actions(_text(step)) for step in legal) if isinstance(legal, list) else None,
        written + more,
        "shoe" in fields and len(re.findall(r"\w+", str(fields["shoe"]))) >= len(player + dealer),
        unread,
    )


def _text(value: object) -> str:
    text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
    if len(text) > 1000:
        raise InputError(f"{quote(text)} is longer than any round")
    if "[" in text[1:]:
        raise InputError("the cards are one flat list: after a split, the pair and then each draw")
    return text.translate(_LIST_MARKS)


@lru_cache(maxsize=50_000)
def _cards(text: str) -> tuple[tuple[int, ...], tuple[Card, ...]]:
    cards = parse_faces(text)
    return tuple([card.rank for card in cards]), tuple(cards)


@lru_cache(maxsize=5_000)
def _actions(text: str) -> tuple[Step, ...]:
    actions: list[Step] = []
    for word in re.findall(r"(?i)double[ _-]?down|[^\s,;|/-]+", text):
        if (action := labels.action(word) or _SWITCH_STEPS.get(word.lower())) is None:
            known = ", ".join([*ACTIONS, *SWITCH_STEPS])
            raise InputError(f"unknown action {quote(word)}; use {known}")
        actions.append(action)
    return tuple(actions)


def _number(name: str, value: Any) -> float:
    if type(value) in (int, float) and abs(value) < _LARGEST:
        return float(value)
    text = str(value).replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"the {name} {quote(text)} may be in thousands or decimals; drop the comma"
        )
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not abs(number) < _LARGEST:
        raise InputError(f"the {name} {quote(text)} is not a number")
    return number
