"""Results as JSON. A key is the name of a result's field or property, unless a report says not."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from bjcalc.game.rules.rules import Rules
from bjcalc.render.numerals import fraction


def as_data(result: Any, keys: str = "", /, **overrides: Any) -> dict[str, Any]:
    """The attributes that `keys` lists, in that order; without `keys`, all of a result's fields.

    An override gives a key's value in place of the attribute. One that is not listed comes last.
    """
    names = keys.split() or [field.name for field in fields(result)]
    data = {name: overrides[name] if name in overrides else getattr(result, name) for name in names}
    return data | overrides


def if_present(result: Any, keys: str) -> dict[str, Any]:
    """As `as_data`, for keys that are left out when they are None or empty."""
    return {key: value for key, value in as_data(result, keys).items() if value}


def with_exact(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values and, if they are fractions, the same keys again under `exact`."""
    exact = _fractions_in(values)
    return {**values, "exact": exact} if exact else dict(values)


def json_text(data: object, *, indent: int | None = 2) -> str:
    import json  # which most commands need not load

    return json.dumps(data, indent=indent, default=_encoded, allow_nan=False)


def _encoded(value: Any) -> Any:
    """Rules become shorthand, a result its fields, and any other kind of number a float."""
    if isinstance(value, Rules):
        return str(value)
    return as_data(value) if is_dataclass(value) else float(value)


def _fractions_in(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: exact for key, item in value.items() if (exact := _fractions_in(item))}
    return fraction(value) if isinstance(value, Fraction) else None
