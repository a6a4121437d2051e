"""The rows of `forbid` as they are written: reading them, writing them, and saying them."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from bjcalc.errors import InputError
from bjcalc.game.cards import RANKS
from bjcalc.game.forbid import Forbid
from bjcalc.game.hand import Hand
from bjcalc.game.pays import Pay
from bjcalc.game.rules.conditions import describe, one_of, read_fields, read_rows, vocabulary
from bjcalc.game.rules.rule_values import Unreadable, Value, toml_text

CONDITIONS = vocabulary("ranks total soft cards doubled split split_of dealer_up")
_DOING = {
    "hit": "hitting",
    "double": "doubling",
    "triple": "tripling",
    "quadruple": "quadrupling",
    "rescue": "rescue",
    "split": "splitting",
    "surrender": "surrender",
}
_EXAMPLE = '{action = "split", ranks = "5 5"}'


def forbid_rows(written: object) -> Value:
    if not isinstance(written, list | tuple):
        raise Unreadable(f"use a list of rows, such as [{_EXAMPLE}]")
    rows = tuple(read_rows("forbid", written, _read_row))
    return Value(rows, "; ".join(map(_in_words, rows)))


def _read_row(written: object) -> Forbid:
    if isinstance(written, Forbid):
        return written
    fields = read_fields(written, CONDITIONS, _EXAMPLE, action=one_of(_DOING).read)
    if "action" not in fields:
        raise InputError('it does not say what it forbids; add action = "double", or another')
    own = {name: fields.pop(name) for name in Forbid._fields if name in fields}
    row = Forbid(**own, when=Pay(0, **fields))
    if not any(hands_named(row)):
        raise InputError(f"it can never apply, as no hand that could {row.action} meets it")
    return row


def hands_named(row: Forbid) -> Iterator[Hand]:
    """A hand of every sort that meets the row, and could take its action under some rules."""
    ranks = row.when.ranks
    exact = [Hand.of(ranks, split_from=pair) for pair in (0, *ranks)] if ranks else []
    for plain in exact or _any_hands():
        for hand in (plain, plain._replace(doubles=1))[: plain.size - 1]:
            if not hand.busted and row.fits_hand(hand) and _could(row.action, hand):
                yield hand


def _could(action: str, hand: Hand) -> bool:
    if action == "split":
        return bool(hand.pair)
    return action in ("hit", "double") or (action == "rescue") == bool(hand.doubles)


@cache
def _any_hands() -> list[Hand]:
    """Every total and number of cards, unsplit and from each split."""
    hands = [Hand.of([card], split_from=pair) for card in RANKS for pair in (0, card)]
    known = set(hands)
    for hand in hands:  # the list grows
        grown = {hand.add(rank)._replace(ranks=()) for rank in RANKS} - known
        hands += sorted(new for new in grown if not new.busted)
        known |= grown
    return hands


def _conditions(row: Forbid) -> dict[str, Any]:
    wanted = row.when._asdict() | row._asdict()
    return {name: wanted[name] for name in CONDITIONS if wanted[name] is not None}


def forbid_text(row: Forbid) -> str:
    """The row as an inline table of TOML."""
    written = {name: CONDITIONS[name].write(wanted) for name, wanted in _conditions(row).items()}
    return toml_text({"action": row.action, **written})


def _in_words(row: Forbid) -> str:
    conditions = describe(_conditions(row), CONDITIONS)
    return f"no {_DOING[row.action]}{f' ({conditions})' if conditions else ''}"
