"""A round's result: an amount, or a word for who won."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from bjcalc.errors import InputError, quote
from bjcalc.readers.tables.sheets import SAVE_THE_WORKBOOK
from bjcalc.written import read_money

_LARGEST = 1e18
_RESULTS = {
    1: "(player)?(w|wins?|won|blackjack|bj|natural)|player|dealerbust(s|ed)?",
    -1: "(player)?(l|los[est]s?|(bust|surrender)(s|ed)?)|(dealer|house)(wins?|won|blackjack|bj)?",
    0: "push(ed)?|tied?|draw|standoff",
}


@lru_cache(maxsize=100)
def sign_in_words(text: str) -> int | None:
    """1, -1 or 0 if the text says that the player won, lost or pushed."""
    word = re.sub(r"[\s_!-]", "", text.lower())
    return next((sign for sign, words in _RESULTS.items() if re.fullmatch(words, word)), None)


def sign_of(amount: float) -> int:
    if amount > 0:
        return 1
    return -1 if amount < 0 else 0


def amount(name: str, value: Any, decimal_mark: str = "") -> float:
    """A sum of money, as a number or as text. `name` is what an error calls it."""
    if type(value) in (int, float) and abs(value) < _LARGEST:
        return float(value)
    if isinstance(value, str):
        return _amount_in(name, value, decimal_mark)
    return _amount_in(name, str(value), ".")


@lru_cache(maxsize=5_000)
def _amount_in(name: str, text: str, decimal_mark: str) -> float:
    if text.startswith("="):
        raise InputError(f"the {name} is a formula with no saved value; {SAVE_THE_WORKBOOK}")
    money = float(read_money(f"the {name}", text, decimal_mark))
    if abs(money) >= _LARGEST:
        raise InputError(f"the {name} {quote(text)} is too large")
    return money


def may_be_results(column: Sequence[object]) -> bool:
    """Whether a column is mostly words such as `win`, or has amounts that are losses."""
    texts = [str(value) for value in column if value is not None]
    words = [text for text in texts if sign_in_words(text) is not None]
    has_losses = any(re.fullmatch(r"\W?[-\u2212(]\W?[\d.,]+\)?", text) for text in texts)
    return has_losses or (2 * len(words) > len(texts) and len(texts) > len(column) / 2)


def is_running_total(amounts: Sequence[object], words: Sequence[object]) -> bool:
    """Whether the wins and losses in `words` match the changes in `amounts`, not their signs."""
    try:
        totals = [amount("net", value, ".") for value in amounts]
    except InputError:
        return False
    signs = [sign_in_words(str(word)) for word in words]
    later = range(1, len(totals))
    steps_fit = sum(1 for n in later if sign_of(totals[n] - totals[n - 1]) == signs[n])
    amounts_fit = sum(1 for n in later if sign_of(totals[n]) == signs[n])
    return steps_fit > max(amounts_fit, 0.9 * len(later))
