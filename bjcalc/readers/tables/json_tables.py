"""Loading JSON, and finding the tables in it."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from bjcalc.errors import InputError
from bjcalc.game.cards import RANK_OF
from bjcalc.readers.files import MAX_LINE

_DECODERS = {False: json.JSONDecoder(), True: json.JSONDecoder(parse_float=str)}
_OPENS_A_DOCUMENT = re.compile(r"\[\s*(\{.*)?|\{(.*[\[{,])?")
_DEEPEST = 8
_CARD_KEYS = frozenset((*RANK_OF, "T", "1", "11"))


def load_json(text: str, *, keep_digits: bool = False, refusal: str = "not valid JSON") -> Any:
    """With `keep_digits`, decimals stay text, so that 0.50 still shows its precision."""
    try:
        return _DECODERS[keep_digits].decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{refusal} ({error})") from None


def is_json_lines(head: Iterable[str]) -> bool:
    """Whether a file's first lines show an object on each line, and not one document."""
    lines = [text.strip() for text in head if text.strip()]
    if len(lines) < 2 or _OPENS_A_DOCUMENT.fullmatch(lines[0]):
        return False
    return any(text[0] == "{" and text[-1] == "}" and len(text) <= MAX_LINE for text in lines)


def record_lists(tree: object, depth: int = 0) -> list[list[Any]]:
    """The lists of objects in a document: the document itself, or those under its keys."""
    if isinstance(tree, Mapping) and depth < _DEEPEST:
        return [records for branch in tree.values() for records in record_lists(branch, depth + 1)]
    has_objects = isinstance(tree, list) and any(isinstance(item, Mapping) for item in tree)
    return [tree] if isinstance(tree, list) and has_objects else []


def flattened(record: Mapping[Any, Any], depth: int = 0) -> dict[Any, Any]:
    """A nested object as one row, with paths such as `data.player` for headings.

    An object whose keys are cards, such as a shoe's counts, is one value.
    """
    row: dict[Any, Any] = {}
    for key, value in record.items():
        branch = _as_one_object(value) if isinstance(value, list) else value
        if isinstance(branch, dict) and depth < _DEEPEST and not _is_by_card(branch):
            row |= {f"{key}.{path}": leaf for path, leaf in flattened(branch, depth + 1).items()}
        else:
            row[key] = value
    return row


def _as_one_object(items: list[Any]) -> object:
    """A list of objects as an object of lists, so that `cards.rank` lists each card's rank."""
    if not (items and all(isinstance(item, dict) for item in items)):
        return items
    if len(items) == 1:
        return items[0]
    return {key: [item.get(key) for item in items] for key in items[0]}


def _is_by_card(branch: Mapping[Any, Any]) -> bool:
    return all(str(key).upper() in _CARD_KEYS for key in branch)
