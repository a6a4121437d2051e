"""Reading side bets from TOML: the user's files, and those that ship with bjcalc."""

import re
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from bjcalc.errors import InputError, quote, require_format, unknown
from bjcalc.game.pays import LOSE, PUSH, Ratio
from bjcalc.game.rules.conditions import (
    Condition,
    describe,
    one_of,
    read_fields,
    read_rows,
    vocabulary,
)
from bjcalc.game.rules.pay_rows import read_multiple
from bjcalc.game.rules.rule_values import Unreadable, listed, read_ratio, spelling
from bjcalc.game.rules.rules_files import top_level
from bjcalc.game.side_bets.definition import CARDS_SEEN, ONS, Conditions, SideBetDefinition, SideRow
from bjcalc.written import one_line

FORMAT = 1
SHIPPED = Path(__file__).with_name("bets")
_KEYS = ("format", "name", "on", "pays")
_ON_CARDS = "ranks holds shape total hard_total cards suit colour natural"
_OF_THE_DEALER = vocabulary(_ON_CARDS, by_face=True)
_NOT_ON_THE_DEALER = ("shape", "matches", "suited_matches")
_SAID_ON = {
    "first": "first card",
    "hand": "first two cards",
    "hit": "three cards",
    "three": "with the upcard",
    "four": "four cards",
}


def _read_dealer(written: object) -> Conditions:
    try:
        fields = read_fields(written, _OF_THE_DEALER, '{ranks = "K Q"}')
    except InputError as error:
        raise InputError(f"dealer: {error}") from None
    if not fields:
        raise Unreadable('give some conditions, as in {ranks = "K Q"}')
    return tuple((name, fields[name]) for name in _OF_THE_DEALER if name in fields)


def _say_dealer(wanted: Conditions) -> str:
    return f"the dealer's two cards: {describe(dict(wanted), _OF_THE_DEALER)}"


_CONDITIONS = {
    **vocabulary(f"{_ON_CARDS} matches suited_matches dealer_up dealer_natural", by_face=True),
    "dealer": Condition(_read_dealer, dict, _say_dealer),
}


def parse_side_bet(text: str, name: str) -> SideBetDefinition:
    """Read a side bet's TOML. It is called `name` unless the file names it."""
    table = top_level(text, _KEYS, f"use {listed(_KEYS)}")
    require_format(table, FORMAT)
    if (on := spelling(table.get("on", "")).lower()) not in ONS:
        raise InputError(f"say which cards the bet is on: on = {listed(map(quote, ONS), 'or')}")
    if not (isinstance(table.get("pays"), list) and table["pays"]):
        raise InputError("pays must be a list of rows, such as [{total = 20, pays = 4}]")
    return SideBetDefinition(
        name=one_line(table.get("name", "")) or one_line(name),
        on=ONS[ONS.index(on)],
        pays=tuple(read_rows("pays", table["pays"], partial(_read_row, on))),
    )


def _read_share(written: object) -> Fraction:
    text = spelling(written)
    share = read_ratio(text.removesuffix("%"))
    if not (share and text.endswith("%") and share <= 100):
        raise Unreadable('use a share such as "10%"')
    return share / 100


def _read_row(on: str, written: object) -> SideRow:
    fields = read_fields(
        written,
        _CONDITIONS,
        "{total = 20, pays = 4}",
        name=one_line,
        on=one_of(CARDS_SEEN).read,
        pays=read_multiple,
        jackpot=_read_share,
    )
    if ("pays" in fields) == ("jackpot" in fields):
        raise InputError('give one of pays = 4 (or "push" or "lose") and jackpot = "10%"')
    if on == "dealer" and (wrong := [name for name in _NOT_ON_THE_DEALER if name in fields]):
        raise InputError(f"{wrong[0]} does not apply to the dealer's hand")
    own = fields.get("on", on)
    if own != on and ("dealer" in (on, own) or {on, own} == {"hit", "four"}):
        raise InputError(f"a row on {quote(own)} does not mix with a bet on {quote(on)}")
    if "dealer" in fields and own != "hand":
        raise InputError(f'dealer is for a row on "hand", not on {quote(own)}')
    wanted = {name: fields[name] for name in _CONDITIONS if name in fields}
    said = describe(wanted, _CONDITIONS) or "any other"
    return SideRow(
        name=fields.get("name") or (said if own == on else f"{_SAID_ON[own]}: {said}"),
        pays=fields.get("pays"),
        jackpot=fields.get("jackpot"),
        conditions=tuple(wanted.items()),
        on=None if own == on else own,
    )


def parse_pay(written: object) -> Ratio:
    """One figure of a pay table: what is paid to 1, `push` or `lose`."""
    try:
        return read_multiple(written)
    except Unreadable:
        raise InputError(
            f"a payout must be a plain number, 0 or more, or push or lose, not {quote(written)}"
        ) from None


def parse_pay_table(written: Any) -> list[Ratio]:
    """`25/12/6`, or a list."""
    # A hyphen after a figure separates two. Any other is a minus sign, kept so that it is refused.
    pays = re.findall(r"[^\s,/-]+|(?<![\w])-", written) if isinstance(written, str) else written
    return list(map(parse_pay, pays))


def pay_in_words(pay: Ratio) -> str:
    words: dict[Ratio, str] = {PUSH: "push", LOSE: "lose"}
    return words.get(pay, f"{float(pay):,.15g}")


@cache
def side_bet_names() -> tuple[str, ...]:
    """The names of the side bets that ship."""
    return tuple(sorted(path.stem for path in SHIPPED.glob("*.toml")))


@cache
def shipped_bet(name: str) -> SideBetDefinition:
    stem = re.sub(r"[\s_]+", "-", name.strip().lower()).replace("+", "plus")
    if stem not in side_bet_names():
        advice = f"use one of {', '.join(side_bet_names())}; or name none, for insurance too"
        raise unknown("side bet", name, side_bet_names(), advice)
    return parse_side_bet((SHIPPED / f"{stem}.toml").read_text(encoding="utf-8"), stem)
