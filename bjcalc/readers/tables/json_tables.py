"""Loading JSON, and finding the tables in it."""

import json
from collections.abc import Mapping
from typing import Any

from bjcalc.errors import InputError

_DECODERS = {False: json.JSONDecoder(), True: json.JSONDecoder(parse_float=str)}


def load_json(text: str, *, keep_digits: bool = False, refusal: str = "not valid JSON") -> Any:
    """With `keep_digits`, decimals stay text, so that 0.50 still shows its precision."""
    try:
        return _DECODERS[keep_digits].decode(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{refusal} ({error})") from None


def record_lists(document: object) -> list[list[Any]]:
    """The lists of objects in a document: the document itself, or those under its top keys."""
    branches = document.values() if isinstance(document, Mapping) else [document]
    return [
        branch
        for branch in branches
        if isinstance(branch, list) and any(isinstance(item, Mapping) for item in branch)
    ]
