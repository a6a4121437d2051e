"""Logs that give each hand of a split a row of its own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from bjcalc.errors import InputError
from bjcalc.game.round import Step
from bjcalc.readers.logs.logged_round import LoggedRound, NumberedRound
from bjcalc.readers.logs.split_hands import orders_of_play

_MOST_NON_SPLITS = 0.1
"""Of the rounds with several rows, the share that may fail to look like a split.

Where the rows are different seats, most rounds fail.
"""


def has_row_per_hand(head: Sequence[NumberedRound]) -> bool:
    """Whether rows with the same round and seat are the hands of a split, and not other seats."""
    if not any(isinstance(row, LoggedRound) and row.marks.round is not None for _, row in head):
        return False
    multi_row_rounds = [rows for rows in _by_round(head) if len(rows) > 1]
    non_splits = [rows for rows in multi_row_rounds if not _split_hands(rows)]
    return len(non_splits) <= _MOST_NON_SPLITS * len(multi_row_rounds)


def with_splits_joined(rows: Iterable[NumberedRound], notes: list[str]) -> Iterator[NumberedRound]:
    """Join the rows of each split into one round, numbered by its first line."""
    note = "rows with the same round and seat are read as the hands of a split"
    multi_row_rounds = non_splits = 0
    for of_one_round in _by_round(rows):
        hands = []
        if len(of_one_round) > 1:
            hands = _split_hands(of_one_round)
            multi_row_rounds += 1
            if not hands:
                non_splits += 1
        rows_are_seats = 2 * non_splits >= multi_row_rounds  # more players may join the table
        if hands and not rows_are_seats:
            if note not in notes:
                notes.append(note)
            yield of_one_round[0][0], _as_one(hands)
        else:
            yield from of_one_round


def _by_round(rows: Iterable[NumberedRound]) -> Iterator[list[NumberedRound]]:
    def round_of(numbered: NumberedRound) -> object:
        line, row = numbered
        if isinstance(row, InputError) or row.marks.round is None:
            return line
        return row.marks.shoe_id, row.marks.round, row.marks.seat

    return (list(of_one_round) for _, of_one_round in groupby(rows, round_of))


def _split_hands(numbered: Sequence[NumberedRound]) -> list[LoggedRound]:
    """The rows, if they look like a split: the same first rank, against the same dealer's hand."""
    rows = [row for _, row in numbered if isinstance(row, LoggedRound) and not row.hands]
    if len(rows) < len(numbered):
        return []
    dealer = max((row.dealer for row in rows), key=len)
    one_dealer = all(row.dealer == dealer[: len(row.dealer)] for row in rows)
    one_rank = len({row.player[0] for row in rows}) == 1
    one_kind_of_result = len({bool(row.signs) for row in rows}) == 1
    return rows if one_dealer and one_rank and one_kind_of_result else []


def _as_one(rows: Sequence[LoggedRound]) -> LoggedRound:
    hands = tuple(row.written[: len(row.player)] for row in rows)
    actions = tuple(action for row in rows for action in row.actions or ())
    legal = tuple(offer for row in rows for offer in row.legal or ())
    splits: list[Step] = ["split" for _ in rows[1:]]
    if actions[:1] != ("split",) or actions.count("split") != len(splits):
        # The splits belong to no one hand, so rows may leave them out or repeat them.
        actions, legal = (*splits, *(action for action in actions if action != "split")), ()
    with_all_dealer_cards = max(rows, key=lambda row: len(row.dealer))
    return with_all_dealer_cards.with_player(next(orders_of_play(hands)))._replace(
        hands=hands,
        actions=None if rows[0].actions is None else actions,
        legal=legal,
        bet=min(row.bet for row in rows),
        net=None if rows[0].net is None else sum(row.net or 0 for row in rows),
        signs=tuple(sign for row in rows for sign in row.signs),
        insurance=any(row.insurance for row in rows),
        marks=rows[0].marks,
    )
