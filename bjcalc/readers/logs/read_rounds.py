"""The rounds that a log states, one at a time."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from bjcalc.errors import AmbiguousError, InputError, quote
from bjcalc.game.cards import RANKS, Card, parse_card, parse_faces
from bjcalc.game.moves import ACTIONS
from bjcalc.game.round import SWITCH_STEPS, Step
from bjcalc.readers.charts import labels
from bjcalc.readers.files import naming
from bjcalc.readers.logs.hand_rows import has_row_per_hand, with_splits_joined
from bjcalc.readers.logs.log_columns import LogColumns
from bjcalc.readers.logs.log_headings import LOG_HEADINGS
from bjcalc.readers.logs.log_records import Log, Records, read_records
from bjcalc.readers.logs.logged_round import LoggedRound, NumberedRound, TableMarks
from bjcalc.readers.logs.round_results import amount, sign_in_words
from bjcalc.readers.logs.split_hands import LIST_MARKS, Hands, cards_in, orders_of_play, split_hands
from bjcalc.readers.tables.headings import ColumnNames

_Ranks = tuple[int, ...]

_ROUNDS_SAMPLED = 200
_LONGEST_FIELD = 1000
_SWITCH_STEPS = {str(step): step for step in SWITCH_STEPS}
_ROUND_FIELDS = frozenset(("player", "dealer", "net"))
_ACTION_WORD = re.compile(r"(?i)doubl\w{1,3}[ _-]?down|[^\s,;|/>-]+")
_FILLERS = ("player", "and", "then")
_NO_MARKS = TableMarks()
_NO_COLUMNS = LogColumns([], LOG_HEADINGS)
_MARK_FIELDS = frozenset({"shoe", *TableMarks._fields})


class LogReader:
    """Reads a log's first records to choose its columns. Iterate over it once, for its rounds."""

    def __init__(
        self,
        log: Log,
        notes: list[str],
        columns: ColumnNames | None = None,
        sheet: str | None = None,
    ) -> None:
        self._log, self._notes = log, notes
        headings = LOG_HEADINGS.with_columns(columns)
        with naming(log):
            records = read_records(log, headings, notes, sheet)
            head = list(islice(records, _ROUNDS_SAMPLED))
            readable = [record for _, record in head if not isinstance(record, InputError)]
            self.columns = LogColumns(readable, headings)
        self._records: Records = chain(head, records)

    def __iter__(self) -> Iterator[NumberedRound]:
        with naming(self._log):
            rows = self._rows()
            head = list(islice(rows, _ROUNDS_SAMPLED))
            rows = chain(head, rows)
            yield from with_splits_joined(rows, self._notes) if has_row_per_hand(head) else rows
        self._notes += self.columns.notes()

    def _rows(self) -> Iterator[NumberedRound]:
        shuffled = False
        events = []
        for line, record in self._records:
            if isinstance(record, InputError):
                yield line, record
                continue
            fields = self.columns.fields(record)
            if "dealer" not in fields and "net" not in fields and _tells_of_a_shuffle(record):
                shuffled = True
                continue
            if _ROUND_FIELDS.isdisjoint(fields) and any(record.values()):
                events.append(line)
                continue
            if shuffled:
                fields["shuffled"] = True
            try:
                yield line, _round(fields, self.columns)
            except AmbiguousError as error:  # a doubt about the whole log, not a faulty round
                raise AmbiguousError(f"line {line}: {error}") from None
            except InputError as error:
                yield line, error
            shuffled = False
        if events:
            self._notes.append(
                f"lines with no cards or result are passed over: {len(events):,}, "
                f"from line {events[0]}"
            )


def read_rounds(log: Log, notes: list[str]) -> Iterator[NumberedRound]:
    return iter(LogReader(log, notes))


def read_round(fields: Mapping[str, Any]) -> LoggedRound:
    """One round, whose fields have their own names."""
    return _round(fields, _NO_COLUMNS)


def _tells_of_a_shuffle(record: Mapping[Any, Any]) -> bool:
    """Whether the record is an event such as `{"event": "shuffle"}`."""
    filled = {name: value for name, value in record.items() if value is not None}
    return "shuffl" in str(filled).lower()


def _round(fields: Mapping[str, Any], columns: LogColumns) -> LoggedRound:
    for name in ("player", "dealer", "net") if columns.has_results else ("player", "dealer"):
        if name not in fields:
            raise InputError(f"it has no {name} (--column {name}=NAME names one)")
    actions = read_actions(fields.get("actions") or "")
    cards, player, hands = _player(_text(fields["player"]), actions)
    dealer_cards, dealer = _dealer(_text(fields["dealer"]))
    if len(player) < 2 or not dealer:
        raise InputError("a round needs the player's two cards and the dealer's upcard")
    net, legal = fields.get("net"), fields.get("legal")
    sign = sign_in_words(net) if isinstance(net, str) else None
    return LoggedRound(  # by position, which is twice as quick
        player,
        dealer,
        actions if columns.has_actions or actions else None,
        _bet(fields["bet"], columns) if "bet" in fields else 1.0,
        amount("net", net, columns.decimal_mark) if sign is None and net is not None else None,
        () if sign is None else (sign,),
        _truth("insurance", fields.get("insurance", False)),
        None if legal is None else tuple(map(read_actions, _lists(legal))),
        cards + dealer_cards,
        hands,
        _NO_MARKS if _MARK_FIELDS.isdisjoint(fields) else _marks(fields, player + dealer),
    )


def _bet(value: object, columns: LogColumns) -> float:
    if value == "":
        if columns.has_bets:
            raise InputError("its bet is empty, while other rounds give theirs")
        return 1
    if (bet := amount("bet", value, columns.decimal_mark)) <= 0:
        raise InputError(f"the bet must be above 0, not {bet:g}")
    return bet


def _text(value: object) -> str:
    text = value if isinstance(value, str) else str(value)
    if len(text) > _LONGEST_FIELD:
        raise InputError(f"{quote(text)} is longer than any round")
    return text


def _lists(value: object) -> list[str]:
    """The innermost lists of `[[8, 3], [8, 9]]`; or else the items of a flat one."""
    if isinstance(value, list | tuple):
        return list(map(str, value))
    return re.findall(r"\[([^\[\]]*)\]", _text(value))


def read_player(player: object, actions: tuple[Step, ...]) -> tuple[tuple[Card, ...], Hands]:
    """The player's cards in the order of play, and the split hands if they are listed apart."""
    cards, _, hands = _player(_text(player), actions)
    return cards, hands


def read_cards(cards: object) -> tuple[Card, ...]:
    return cards_in(_text(cards))


@lru_cache(maxsize=50_000)
def _player(text: str, actions: tuple[Step, ...]) -> tuple[tuple[Card, ...], _Ranks, Hands]:
    hands = split_hands(text, actions)
    cards = next(orders_of_play(hands)) if hands else cards_in(text)
    return cards, tuple([card.rank for card in cards]), hands


@lru_cache(maxsize=50_000)
def _dealer(text: str) -> tuple[tuple[Card, ...], _Ranks]:
    cards = cards_in(text)
    return cards, tuple([card.rank for card in cards])


def read_actions(actions: object) -> tuple[Step, ...]:
    return _actions(_text(actions))


@lru_cache(maxsize=5_000)
def _actions(text: str) -> tuple[Step, ...]:
    actions: list[Step] = []
    for word in _ACTION_WORD.findall(text.translate(LIST_MARKS)):
        if word.lower() in _FILLERS:
            continue
        action = _step(word.lower())
        if action is None and re.fullmatch("(?i)H+[HSD]", word):  # run together, as in HHS
            actions += _actions(" ".join(word))
        elif action is None:
            known = ", ".join([*ACTIONS, *SWITCH_STEPS])
            raise InputError(f"unknown action {quote(word)}; use {known}")
        else:
            actions.append(action)
    return tuple(actions)


def _step(word: str) -> Step | None:
    """An action's word in any tense: `stands`, `stood`, `doubled down`, `surrendered`."""
    verb = re.sub(r"(?<=\w{5})[ _-]?down$", "", word)
    verb = {"stood": "stand", "stuck": "stand", "drew": "hit", "kept": "keep"}.get(verb, verb)
    stems = (verb, re.sub(r"(?<=\w{3})[sd]$", "", verb), re.sub(r"(?<=\w{3})e[sd]$", "", verb))
    steps = (labels.action(stem) or _SWITCH_STEPS.get(stem) for stem in stems)
    return next(filter(None, steps), None)


def _truth(name: str, value: object) -> bool:
    truth = value if isinstance(value, bool) else labels.truth(str(value))
    if truth is None:
        raise InputError(f"{name} is true or false, not {quote(value)}")
    return truth


def _marks(fields: Mapping[str, Any], cards: tuple[int, ...]) -> TableMarks:
    left, shuffled = fields.get("cards_left"), fields.get("shuffled")
    stack, counts = _shoe(fields.get("shoe", ""), cards)
    shoe_id = fields.get("shoe_id", None if stack or counts else fields.get("shoe"))
    return TableMarks(
        stack,
        counts,
        shoe_id,
        None if left is None else amount("number of cards left", left),
        None if shuffled is None else _truth("shuffled", shuffled),
        fields.get("round"),
        fields.get("seat"),
    )


def _shoe(shoe: object, cards: tuple[int, ...]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The `shoe` field as (a stack of cards, ten counts). Both are empty if it is only an id."""
    if isinstance(shoe, Mapping):
        counts = [0] * len(RANKS)
        for face, count in shoe.items():
            counts[parse_card(face) - 1] += int(amount("count", count))
        return (), tuple(counts)
    words = re.findall(r"[^\s,;|]+", str(shoe).translate(LIST_MARKS))
    stack: tuple[int, ...] = ()
    may_be_run_together = len(words) == 1 and re.fullmatch(r"(?i)\w*[atjqk]\w*", words[0])
    if len(words) > 3 or may_be_run_together:
        with suppress(InputError):
            stack = tuple(card.rank for card in parse_faces(words))
    starts_with_the_round = sorted(stack[: len(cards)]) == sorted(cards)
    if starts_with_the_round:
        return stack, ()
    if len(words) == len(RANKS) and all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        return (), tuple(map(int, words))
    return (stack, ()) if len(words) > 1 else ((), ())
