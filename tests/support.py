"""Reference figures, and small games drawn at random."""

import csv
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from hypothesis import strategies as st

from bjcalc import Chart, Row, Rules, Shoe, read_game
from bjcalc.game.charts.rows import ROWS
from bjcalc.game.running_out import lasts, most_hands

ROOT = Path(__file__).parent.parent


def reference(name):
    lines = (ROOT / "tests" / "reference" / f"{name}.csv").read_text().splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def variant(name):
    """A preset, or one of the made-up games that have reference figures."""
    path = ROOT / "tests" / "reference" / "variants" / f"{name}.toml"
    return read_game(path if path.exists() else name).rules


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
def small_games(draw, max_hands=4, ranks=5, copies=5):
    """Rules, and a shoe of a few ranks that is topped up until it lasts the round."""
    rules = draw(any_rules(max_hands))
    top = draw(st.sampled_from([10, 10, 9, 8, 7]))
    held = draw(
        st.dictionaries(st.integers(1, 10), st.integers(1, copies), min_size=2, max_size=ranks - 1)
    )
    counts = [held.get(rank, 0) for rank in range(1, 11)]
    while not lasts(Shoe(tuple(counts)), most_hands(Shoe(tuple(counts)), rules)):
        counts[top - 1] += 1
    return rules, Shoe(tuple(counts))


def textbook_cell(row, up):
    """The multi-deck S17 chart of the textbooks, from its description in words."""
    kind, value, _ = row
    up = 11 if up == 1 else up
    if kind == "pair":
        spans = {
            1: (2, 11),
            8: (2, 11),
            2: (2, 7),
            3: (2, 7),
            7: (2, 7),
            4: (5, 6),
            6: (2, 6),
            9: (2, 9),
        }
        low, high = spans.get(value, (0, 0))
        return ("split",) if low <= up <= high and (value, up) != (9, 7) else ()
    if kind == "hard":
        low, high = {9: (3, 6), 10: (2, 9), 11: (2, 10)}.get(value, (0, 0))
        stands = value >= 17 or (value >= 13 and up <= 6) or (value == 12 and 4 <= up <= 6)
    else:
        low, high = {13: 5, 14: 5, 15: 4, 16: 4, 17: 3, 18: 3}.get(value, 7), 6
        stands = value >= 19 or (value == 18 and up <= 8)
    surrenders = kind == "hard" and ((value == 16 and up >= 9) or (value, up) == (15, 10))
    first = ("surrender",) * surrenders + ("double",) * (low <= up <= high)
    return (*first, "stand" if stands else "hit")


TEXTBOOK = Chart.of(textbook_cell)


@st.composite
def any_charts(draw):
    """Charts of any quality, some with a row for longer hands."""
    random = Random(draw(st.integers(0, 10**6)))
    totals = [("stand",), ("hit",), ("double", "hit"), ("double", "stand"), ("surrender", "hit")]
    pairs = [(), ("split",), ("split",), ("split", "stand"), ("surrender", "split"), ("double",)]
    rows = [*ROWS, Row("hard", 16, 4), Row("soft", 18, 3)]
    return Chart.of(lambda row, _: random.choice(pairs if row.kind == "pair" else totals), rows)
