"""The rounds that a log states, one at a time."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from bjcalc.errors import InputError, quote
from bjcalc.formats import labels
from bjcalc.formats.files import naming
from bjcalc.formats.log.columns import ColumnNames, Columns, is_header, named_columns
from bjcalc.formats.log.records import Log, read_records
from bjcalc.formats.sheets import UNSAVED
from bjcalc.game.cards import RANKS, Card, parse_card, parse_faces
from bjcalc.game.moves import ACTIONS
from bjcalc.game.round import SWITCH_STEPS, Step
from bjcalc.written import number_in, plain

_HEAD = 200
_CURRENCY = re.compile(r"\s*[$€£¥]\s*")
_LARGEST, _LONGEST = 1e18, 1000
_LIST_MARKS = str.maketrans("[]()", "    ", "'\"")
_SWITCH_STEPS = {str(step): step for step in SWITCH_STEPS}
_RESULTS = {
    1: "(player)?(w|wins?|won|blackjack|bj|natural)|player|dealerbust(s|ed)?",
    -1: "(player)?(l|los[est]s?|(bust|surrender)(s|ed)?)|(dealer|house)(wins?|won|blackjack|bj)?",
    0: "push(ed)?|tied?|draw|standoff",
}


class Marks(NamedTuple):
    """Whatever a log says of the shoe and the table."""

    stack: tuple[int, ...] = ()
    """The cards of a stacked round, in dealing order. It was not dealt by chance."""
    counts: tuple[int, ...] = ()
    """Ten, as the round begins."""
    shoe_id: object = None
    cards_left: float | None = None
    shuffled: bool | None = None
    """Whether the shoe was shuffled just before."""
    round: object = None
    seat: object = None


_UNMARKED = Marks()
_MARKING = frozenset({"shoe", *Marks._fields})


class LoggedRound(NamedTuple):
    player: tuple[int, ...]
    dealer: tuple[int, ...]
    actions: tuple[Step, ...] | None
    """None in a log that has none."""
    bet: float
    net: float
    sign_only: bool
    """Whether the log says just won, lost or pushed."""
    insurance: bool
    legal: tuple[tuple[Step, ...], ...] | None
    """The actions on offer at each step, if the log gives them."""
    written: tuple[Card, ...]
    """The player's cards and then the dealer's, with any faces and suits."""
    marks: Marks


def read_rounds(
    log: Log, notes: list[str], columns: ColumnNames | None = None
) -> Iterator[tuple[int, LoggedRound | InputError]]:
    """Each line's number, with its round or with why it cannot be read."""
    named, shuffled = named_columns(columns), False
    with naming(log):
        records = read_records(log, partial(is_header, named), notes)
        head = list(islice(records, _HEAD))
        layout = Columns([found for _, found in head if not isinstance(found, InputError)], named)
        for number, record in chain(head, records):
            if isinstance(record, InputError):
                yield number, record
                continue
            fields = layout.fields(record)
            if "dealer" not in fields and "shuffl" in str(record).lower() and "net" not in fields:
                shuffled = True  # a line of its own, such as {"event": "shuffle"}
                continue
            try:
                found = _round(
                    fields | {"shuffled": True} if shuffled else fields, layout.has_actions
                )
                yield number, found
            except InputError as error:
                yield number, error
            shuffled = False
        notes += layout.notes()


def _round(fields: Mapping[str, Any], has_actions: bool) -> LoggedRound:
    for name in ("player", "dealer", "net"):
        if name not in fields:
            raise InputError(f"it has no {name} (--column {name}=NAME names one)")
    actions = read_actions(fields.get("actions") or "")
    cards, actions = in_one_list(fields["player"], actions)
    (player, written), (dealer, more) = _cards(cards), _cards(_text(fields["dealer"]))
    if len(player) < 2 or not dealer:
        raise InputError("a round needs the player's two cards and the dealer's upcard")
    if (bet := _number("bet", fields.get("bet", 1))) <= 0:
        raise InputError(f"the bet must be above 0, not {bet:g}")
    net, legal = fields["net"], fields.get("legal")
    sign = _sign(net) if isinstance(net, str) else None
    return LoggedRound(
        player,
        dealer,
        actions if has_actions or actions else None,
        bet,
        _number("net", net) if sign is None else sign,
        sign is not None,
        _truth("insurance", fields.get("insurance", False)),
        None if legal is None else tuple(map(read_actions, _lists(legal))),
        written + more,
        _UNMARKED if _MARKING.isdisjoint(fields) else _marks(fields, player + dealer),
    )


def _text(value: object) -> str:
    text = value if isinstance(value, str) else str(value)
    if len(text) > _LONGEST:
        raise InputError(f"{quote(text)} is longer than any round")
    return text


def _lists(value: object) -> list[str]:
    """The innermost lists of `[[8, 3], [8, 9]]`; or else the items of a flat one."""
    if isinstance(value, list | tuple):
        return list(map(str, value))
    return re.findall(r"\[([^\[\]]*)\]", _text(value))


def in_one_list(player: object, actions: tuple[Step, ...]) -> tuple[str, tuple[Step, ...]]:
    """Split hands that are listed apart become the pair cards, and then each hand's draws."""
    text = _text(player)
    if text.count("[") < 3:
        return text, actions
    hands = [[str(card) for card in _cards(hand)[1]] for hand in _lists(text)]
    splits: list[Step] = ["split" for _ in hands[1:]]
    if not all(hands) or (actions and actions.count("split") != len(splits)):
        raise InputError(
            "its hands are listed apart, but not one for each split; give one flat list"
        )
    cards = [hand[0] for hand in hands] + [card for hand in hands for card in hand[1:]]
    others: list[Step] = [action for action in actions if action != "split"]
    return " ".join(cards), (*splits, *others) if actions else ()


def read_cards(cards: object) -> tuple[Card, ...]:
    return _cards(_text(cards))[1]


@lru_cache(maxsize=50_000)
def _cards(text: str) -> tuple[tuple[int, ...], tuple[Card, ...]]:
    plain = labels.without_numpy(text).translate(_LIST_MARKS)
    cards = parse_faces(re.sub(r"(?<=\d)\.0\b", "", plain))
    return tuple([card.rank for card in cards]), tuple(cards)


def read_actions(actions: object) -> tuple[Step, ...]:
    return _actions(_text(actions))


@lru_cache(maxsize=5_000)
def _actions(text: str) -> tuple[Step, ...]:
    actions: list[Step] = []
    for word in re.findall(r"(?i)double[ _-]?down|[^\s,;|/>-]+", text.translate(_LIST_MARKS)):
        action = labels.action(word) or _SWITCH_STEPS.get(word.lower())
        if action is None and re.fullmatch("(?i)H+[HSD]", word):
            actions += _actions(" ".join(word))
        elif action is None:
            known = ", ".join([*ACTIONS, *SWITCH_STEPS])
            raise InputError(f"unknown action {quote(word)}; use {known}")
        else:
            actions.append(action)
    return tuple(actions)


@lru_cache(maxsize=100)
def _sign(text: str) -> int | None:
    word = re.sub(r"[\s_!-]", "", text.lower())
    return next((sign for sign, words in _RESULTS.items() if re.fullmatch(words, word)), None)


def _truth(name: str, value: object) -> bool:
    if (truth := value if isinstance(value, bool) else labels.truth(str(value))) is None:
        raise InputError(f"{name} is true or false, not {quote(value)}")
    return truth


def _number(name: str, value: Any) -> float:
    if type(value) in (int, float) and abs(value) < _LARGEST:
        return float(value)
    text = _CURRENCY.sub("", plain(str(value)))
    if text.startswith("="):
        raise InputError(f"the {name} is a formula with no saved value; {UNSAVED}")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"the {name} {quote(text)} may be in thousands or decimals; drop the comma"
        )
    if (number := number_in(text)) is None or abs(number) >= _LARGEST:
        raise InputError(f"the {name} {quote(value)} is not a number")
    return float(number)


def _marks(fields: Mapping[str, Any], cards: tuple[int, ...]) -> Marks:
    left, shuffled = fields.get("cards_left"), fields.get("shuffled")
    stack, counts = _shoe(fields.get("shoe", ""), cards)
    shoe_id = fields.get("shoe_id", None if stack or counts else fields.get("shoe"))
    return Marks(
        stack,
        counts,
        shoe_id,
        None if left is None else _number("number of cards left", left),
        None if shuffled is None else _truth("shuffled", shuffled),
        fields.get("round"),
        fields.get("seat"),
    )


def _shoe(shoe: object, cards: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """A `shoe` is a stack of cards, or ten counts; if it is neither, it is an id."""
    if isinstance(shoe, Mapping):
        counts = [0] * len(RANKS)
        for face, count in shoe.items():
            counts[parse_card(face) - 1] += int(_number("count", count))
        return (), tuple(counts)
    words = re.findall(r"[^\s,;|]+", str(shoe).translate(_LIST_MARKS))
    stack: tuple[int, ...] = ()
    if len(words) > 3 or (len(words) == 1 and re.fullmatch(r"(?i)\w*[atjqk]\w*", words[0])):
        with suppress(InputError):
            stack = tuple(card.rank for card in parse_faces(words))
    holds_the_round = sorted(stack[: len(cards)]) == sorted(cards)
    if len(words) == len(RANKS) and all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        return (stack, ()) if holds_the_round else ((), tuple(map(int, words)))
    return stack if len(words) > 1 or holds_the_round else (), ()
