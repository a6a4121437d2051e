"""Reference figures, and small games drawn at random."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import strategies as st

from bjcalc import Rules, Shoe

ROOT = Path(__file__).parent.parent


def reference(name):
    lines = (ROOT / "tests" / "reference" / f"{name}.csv").read_text().splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def close(expected, tolerance=1e-12):
    return pytest.approx(float(expected) if isinstance(expected, str) else expected, abs=tolerance)


def any_rules(max_hands=4):
    return st.builds(
        Rules,
        soft17=st.sampled_from(["S17", "H17"]),
        double=st.sampled_from(["DOA", "D9", "D10", "ND"]),
        double_any_cards=st.booleans(),
        das=st.booleans(),
        max_hands=st.sampled_from(range(max_hands, 0, -1)),
        resplit_aces=st.booleans(),
        hit_split_aces=st.booleans(),
        surrender=st.sampled_from(["NS", "LS", "ES", "ES10"]),
        peek=st.sampled_from(["PEEK", "ENHC", "PEEKA", "OBO"]),
        natural_pays=st.sampled_from([Fraction(3, 2), Fraction(6, 5), Fraction(7, 3)]),
        charlie=st.sampled_from([None, 5, 6]),
    )


@st.composite
def small_games(draw, max_hands=4, ranks=5):
    """Rules, and a shoe of a few ranks that is topped up until it lasts the round."""
    rules = draw(any_rules(max_hands))
    top = draw(st.sampled_from([10, 10, 9, 8, 7]))
    held = draw(
        st.dictionaries(st.integers(1, 10), st.integers(1, 5), min_size=2, max_size=ranks - 1)
    )
    counts = [held.get(rank, 0) for rank in range(1, 11)]
    while not Shoe(tuple(counts)).lasts(Shoe(tuple(counts)).most_hands(rules)):
        counts[top - 1] += 1
    return rules, Shoe(tuple(counts))
