"""Side bets as TOML files, and those that ship, which are such files."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from bjcalc.errors import InputError, quote, require_format, unknown
from bjcalc.game.cards import RANK_OF, parse_faces
from bjcalc.game.pays import LOSE, PUSH, Ratio
from bjcalc.game.rules import pay_rows
from bjcalc.game.rules.pay_rows import Condition, figures, read_fields, read_multiple, read_rows
from bjcalc.game.rules.rule_values import (
    Unreadable,
    card_text,
    faces_named,
    listed,
    read_ratio,
    spelling,
)
from bjcalc.game.rules.rules_files import top_level
from bjcalc.game.side_bets.definition import ANY_TEN, COLOURS, ONS, SideBetDefinition, SideRow
from bjcalc.written import one_line

FORMAT = 1
_SHIPPED = Path(__file__).with_name("bets")
_KEYS = ("format", "name", "on", "pays")
_NOT_ON_THE_DEALER = ("shape", "matches", "suited_matches")


def _faces(given: object) -> tuple[str, ...]:
    """`T` is any ten-valued card, and `10` the one with pips."""
    faces_named(given)
    any_tens = card_text(given).count(ANY_TEN)
    faces = [card.face for card in parse_faces(card_text(given).replace(ANY_TEN, " "))]
    return (*sorted(faces, key=list(RANK_OF).index), *[ANY_TEN] * any_tens)


def _one_of(say: Callable[[str], str], *names: str) -> Condition:
    def read(given: object) -> str:
        if (name := spelling(given).lower()) not in names:
            raise Unreadable(f"use {listed(names, 'or')}")
        return name

    return Condition(read, str, say)


CONDITIONS = {
    "ranks": Condition(_faces, " ".join, "-".join),
    "holds": Condition(_faces, " ".join, lambda faces: f"with {listed(faces)}"),
    "shape": _one_of(
        lambda shape: shape if shape == "trips" else f"a {shape}", "pair", "trips", "straight"
    ),
    "total": pay_rows.CONDITIONS["total"],
    "hard_total": figures("a hard total of {}"),
    "cards": pay_rows.CONDITIONS["cards"],
    "suit": pay_rows.CONDITIONS["suit"],
    "colour": _one_of(lambda name: "of one colour" if name == "same" else name, *COLOURS, "same"),
    "matches": figures("{} matching the upcard"),
    "suited_matches": figures("{} matching it in suit"),
    "dealer_up": pay_rows.CONDITIONS["dealer_up"],
    "dealer_natural": pay_rows.CONDITIONS["dealer_natural"],
}


def parse_side_bet(text: str, name: str) -> SideBetDefinition:
    """`name` serves if the file gives none."""
    table = top_level(text, _KEYS, f"use {listed(_KEYS)}")
    require_format(table, FORMAT)
    if (on := spelling(table.get("on", "")).lower()) not in ONS:
        raise InputError(f"say which cards the bet is on: on = {listed(map(quote, ONS), 'or')}")
    if not (isinstance(table.get("pays"), list) and table["pays"]):
        raise InputError("pays must be a list of rows, such as [{total = 20, pays = 4}]")
    return SideBetDefinition(
        name=one_line(table.get("name", "")) or one_line(name),
        on=ONS[ONS.index(on)],
        pays=tuple(read_rows(table["pays"], partial(_row, on))),
    )


def _share(given: object) -> Fraction:
    text = spelling(given)
    share = read_ratio(text.removesuffix("%"))
    if not (share and text.endswith("%") and share <= 100):
        raise Unreadable('use a share such as "10%"')
    return share / 100


def _row(on: str, written: object) -> SideRow:
    readers: dict[str, Callable[[object], Any]] = {name: c.read for name, c in CONDITIONS.items()}
    fields = read_fields(
        written, readers | {"name": one_line, "pays": read_multiple, "jackpot": _share}
    )
    if ("pays" in fields) == ("jackpot" in fields):
        raise InputError('give one of pays = 4 (or "push" or "lose") and jackpot = "10%"')
    if on == "dealer" and (wrong := [name for name in _NOT_ON_THE_DEALER if name in fields]):
        raise InputError(f"{wrong[0]} does not apply to the dealer's hand")
    conditions = tuple((name, fields[name]) for name in CONDITIONS if name in fields)
    said = ", ".join(CONDITIONS[name].say(wanted) for name, wanted in conditions) or "any other"
    return SideRow(
        fields.get("name") or said, fields.get("pays"), fields.get("jackpot"), conditions
    )


def parse_pay(given: object) -> Ratio:
    """One figure of a pay table: what is paid to 1, `push` or `lose`."""
    try:
        return read_multiple(given)
    except Unreadable:
        raise InputError(
            f"a payout must be a plain number, 0 or more, or push or lose, not {quote(given)}"
        ) from None


def parse_pay_table(given: Any) -> list[Ratio]:
    """`25/12/6`, or a list."""
    pays = re.findall(r"[^\s,/-]+|(?<![\w])-", given) if isinstance(given, str) else given
    return list(map(parse_pay, pays))


def pay_in_words(pay: Ratio) -> str:
    return "push" if pay == PUSH else "lose" if pay == LOSE else f"{float(pay):,.15g}"


@cache
def side_bet_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _SHIPPED.glob("*.toml")))


@cache
def shipped_bet(name: str) -> SideBetDefinition:
    stem = re.sub(r"[\s_]+", "-", name.strip().lower()).replace("+", "plus")
    if stem not in side_bet_names():
        advice = f"use one of {', '.join(side_bet_names())}; or name none, for insurance too"
        raise unknown("side bet", name, side_bet_names(), advice)
    return parse_side_bet((_SHIPPED / f"{stem}.toml").read_text(encoding="utf-8"), stem)
