"""Numbers and names as people write them. Every option and file takes its numbers from here."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from bjcalc.errors import AmbiguousError, InputError, quote

_DASHES = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}", "-"))
_compiled = cache(re.compile)
"""On first use, as every command loads this module. `re`'s own cache is slow for each number."""
_FIGURE = r"([+-]?(?:\d{1,40}(?:[.,]\d{0,40})?|[.,]\d{1,40})(?:e[+-]?\d{1,3})?)\s*(%?)"
_IN_THOUSANDS = r"[+-]?[1-9]\d{0,2}([,.'\u2019_\s])\d{3}(?:\1\d{3})*(?!\1)(?:[.,]\d+)?"
_CURRENCY = r"(?:(?:us|[acr])?\$|[€£¥₹₩₽]|usd|eur|gbp|aud|cad|chf|jpy)"
_CURRENCY_AT_AN_END = rf"^([(+-]?)\s*{_CURRENCY}\s*|\s*{_CURRENCY}(?=\s*\)?$)"
_UNPRINTABLE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


class Figure(NamedTuple):
    digits: Decimal
    """As written, so that they tell its precision."""
    percent: bool

    @property
    def value(self) -> Decimal:
        return self.digits.scaleb(-2) if self.percent else self.digits


def plain(text: str) -> str:
    """In lower case, with any dash as a hyphen."""
    return text.lower() if text.isascii() else text.lower().translate(_DASHES)


def figure_in(given: object) -> Figure | None:
    """`0.01`, `0,01`, `1e-2` or `1%`. A point or a comma starts the decimals."""
    match = _compiled(_FIGURE).fullmatch(plain(str(given).strip()))
    return Figure(Decimal(match[1].replace(",", ".")), bool(match[2])) if match else None


def number_in(given: object) -> Decimal | None:
    """The same, where a percentage makes no sense."""
    figure = figure_in(given)
    return figure.digits if figure and not figure.percent else None


def read_share(name: str, given: object) -> float:
    """Of a bet, or of all cases."""
    if not (figure := figure_in(given)):
        raise InputError(f"{name} is a number such as 0.01 or 1%, not {quote(given)}")
    return float(figure.value)


def read_count(name: str, given: object) -> float:
    """A true or running count, which never reaches thousands."""
    if (count := number_in(given)) is None:
        raise InputError(f"{name} is a number such as -2 or 1.5, not {quote(given)}")
    return float(count)


def read_amount(name: str, given: object) -> Decimal:
    """Of rounds, cards or money. It may come in thousands, as bjcalc prints it: `2,000`."""
    if not isinstance(given, str):
        return _amount(name, given, str(given), ".")
    return _amount(name, given, plain(given.strip()), "")


def read_money(name: str, given: str, decimal_mark: str = "") -> Decimal:
    """An amount as accounts have it too: `$1,000.00`, `-5 €`, or `($10.00)` for a loss.

    `decimal_mark`, if the amounts around it show one, settles what `1.000` and `1,000` are.
    """
    return _amount(name, given, _bare(given), decimal_mark)


def decimal_mark_of(amounts: Iterable[object]) -> str:
    """The point or the comma, if some of the amounts can be read one way only, and they agree."""
    marks = set()
    for text in (_bare(amount) for amount in amounts if isinstance(amount, str)):
        if (grouped := _compiled(_IN_THOUSANDS).fullmatch(text)) and number_in(text) is not None:
            continue
        if grouped and grouped[1] in ".,":
            marks.add("," if grouped[1] == "." else ".")
        elif grouped or number_in(text) is not None:
            marks.update(mark for mark in ".," if mark in text)
    return marks.pop() if len(marks) == 1 else ""


def _bare(money: str) -> str:
    """With no currency, and with a leading minus for any loss. A dash beside a currency is zero."""
    text, currencies = _compiled(_CURRENCY_AT_AN_END).subn(r"\1", plain(money.strip()), count=1)
    if currencies and text == "-":
        return "0"
    loss = re.fullmatch(r"\((.+)\)|(.+)-", text)
    return f"-{(loss[1] or loss[2]).strip()}" if loss else text


def _amount(name: str, given: object, text: str, decimal_mark: str) -> Decimal:
    if (grouped := _compiled(_IN_THOUSANDS).fullmatch(text)) and grouped[1] != decimal_mark:
        whole = text.replace(grouped[1], "")
        if grouped[1] == "." and not decimal_mark and number_in(text) is not None:
            decimals = f"{Decimal(text).normalize():f}"
            raise AmbiguousError(
                f"{name} is {quote(given)}, which may be {decimals} or {whole}; write which"
            )
        text = whole
    if (amount := number_in(text)) is None:
        raise InputError(f"{name} is a number such as 50, 2,000 or 1e6, not {quote(given)}")
    return amount


def read_whole(name: str, given: object) -> int:
    if (amount := read_amount(name, given)) != int(amount):
        raise InputError(f"{name} is a whole number, not {quote(given)}")
    return int(amount)


def printable(text: str) -> str:
    """With a space for whatever would steer a terminal or spoil a file."""
    return text if text.isprintable() else _compiled(_UNPRINTABLE).sub(" ", text)


def one_line(name: object) -> str:
    return " ".join(printable(str(name)).split())
