"""Walking through a report's text, figure by figure."""

import re
from decimal import Decimal

FIGURE = re.compile(r"[+-]?\d[\d,]*(?:\.\d+(?:e[+-]\d+)?%?|e-\d+|%)")
"""Whole numbers and fractions are held to the JSON as parts of labels."""


def is_printed_as(value, figure):
    scale = 100 if figure.endswith("%") else 1
    printed = Decimal(figure.rstrip("%").replace(",", ""))
    last_place = 10.0 ** printed.as_tuple().exponent
    return abs(float(printed) - scale * value) <= last_place / 2 + 1e-15


def walk(text, expected):
    """`expected` has labels and values in the order printed, and must leave no figure out."""
    rest = " ".join(text.split())
    for item in expected:
        if isinstance(item, str):
            skipped, label, rest = rest.partition(item)
            assert label, f"no {item!r} in {skipped!r}"
            assert not FIGURE.search(skipped), f"a figure before {item!r}: {skipped!r}"
        else:
            figure = FIGURE.search(rest)
            assert figure and is_printed_as(item, figure[0]), (item, rest[:100])
            rest = rest[figure.end() :]
    assert not FIGURE.search(rest), rest
