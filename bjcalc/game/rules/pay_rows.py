"""The rows of `pays` as they are written: reading them, writing them, and saying them."""

import re
from typing import Any

from bjcalc.errors import InputError
from bjcalc.game.pays import LOSE, NO_END, PUSH, Pay, Ratio
from bjcalc.game.rules.conditions import describe, read_fields, read_rows, vocabulary
from bjcalc.game.rules.row_reach import require_reach
from bjcalc.game.rules.rule_values import (
    Unreadable,
    Value,
    ratio_text,
    read_ratio,
    spelling,
    toml_text,
)

CONDITIONS = vocabulary(
    "natural ranks suit total cards doubled split "
    "dealer_natural dealer_total dealer_cards dealer_up tie"
)
_WRITTEN: dict[Ratio, str] = {PUSH: "push", LOSE: "lose"}
_SAID: dict[Ratio, str] = {PUSH: "pushes", LOSE: "loses"}
_OUTCOMES = {word.upper(): multiple for multiple, word in _WRITTEN.items()}


def pay_rows(written: object) -> Value:
    """Read the whole list, and refuse a row that could never apply."""
    if not isinstance(written, list | tuple):
        raise Unreadable('use a list of rows, such as [{total = 21, cards = "5+", pays = "2:1"}]')
    rows = tuple(read_rows("pays", written, _read_row))
    require_reach(rows)
    return Value(rows, "; ".join(map(row_in_words, rows)))


def _read_row(written: object) -> Pay:
    if isinstance(written, Pay):
        return written
    fields = read_fields(written, CONDITIONS, '{total = 21, pays = "2:1"}', pays=read_multiple)
    if "pays" not in fields:
        raise InputError('it does not say what it pays; add pays = "2:1", "push" or "lose"')
    row = Pay(**fields)
    pays_any_length = row.most_cards == NO_END - 1
    if row.suit and pays_any_length:
        raise InputError("a suit needs a bound on the cards; add cards, ranks or natural = true")
    return row


def read_multiple(written: object) -> Ratio:
    """What a row pays to 1: a ratio, `push` or `lose`. `25 for 1` includes the stake."""
    multiple = _OUTCOMES.get(spelling(written), read_ratio(written))
    if with_stake := re.fullmatch(r"(.+?)[ -]?FOR[ -]?1", spelling(written)):
        returned = read_ratio(with_stake[1])
        multiple = returned - 1 if returned is not None and returned >= 1 else None
    if multiple is None:
        raise Unreadable('use a ratio such as "2:1", "push" or "lose"')
    return int(multiple) if multiple.denominator == 1 else multiple


def multiple_text(multiple: Ratio) -> str:
    return _WRITTEN.get(multiple, ratio_text(multiple))


def _conditions(row: Pay) -> dict[str, Any]:
    return {name: wanted for name in CONDITIONS if (wanted := getattr(row, name)) is not None}


def row_text(row: Pay) -> str:
    """The row as an inline table of TOML."""
    fields = {name: CONDITIONS[name].write(wanted) for name, wanted in _conditions(row).items()}
    fields["pays"] = multiple_text(row.pays)
    return toml_text(fields)


def conditions_in_words(row: Pay) -> str:
    return describe(_conditions(row), CONDITIONS) or "any other hand"


def result_in_words(row: Pay) -> str:
    return _SAID.get(row.pays, f"pays {ratio_text(row.pays)}")


def row_in_words(row: Pay) -> str:
    return f"{conditions_in_words(row)}: {result_in_words(row)}"


def felt_name(row: Pay) -> str:
    """The row as a table's felt would have it: `suited 6-7-8`, `5-card 21`, `dealer 22`."""
    others = _conditions(row)

    def taken(name: str, template: str) -> str:
        if name not in others:
            return ""
        written = str(CONDITIONS[name].write(others.pop(name))).replace(" ", "-")
        return template.format(written).replace("+-", "+ ")

    suit = "suited" if row.suit == "same" else ""
    hand = [suit, taken("cards", "{}-card"), taken("ranks", "{}"), taken("total", "{}")]
    if row.natural or (row.cards and not (row.ranks or row.total)):
        hand.append("blackjack" if row.natural else "hand")
    dealer = [taken("dealer_cards", "{}-card"), taken("dealer_total", "{}")]
    if row.dealer_natural or (row.dealer_cards and not row.dealer_total):
        dealer.append("blackjack" if row.dealer_natural else "hand")
    said = {"suit", *(name for name in ("natural", "dealer_natural") if others.get(name))}
    player = " ".join(filter(None, [*hand, f"in {row.suit}" if row.suit and not suit else ""]))
    sides = (player, " ".join(filter(None, ["dealer", *dealer])) if any(dealer) else "")
    name = " against ".join(filter(None, sides))
    rest = describe({key: wanted for key, wanted in others.items() if key not in said}, CONDITIONS)
    return f"{name} ({rest})" if name and rest else name or rest or "any other hand"
