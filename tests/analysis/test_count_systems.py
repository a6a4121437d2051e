"""How well a system tracks the game, and where plays change."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from bjcalc import Row, Rules, count, solve, value_chart
from bjcalc.analysis.counting.bets import Bets
from bjcalc.analysis.counting.efficiency import playing_efficiency
from bjcalc.game.count_systems import System
from tests.support import close, reference

counted = cache(count)


@pytest.mark.slow
def test_effects_of_removal():
    expected = [float(row["change_in_ev"]) for row in reference("effects_of_removal")]
    assert list(counted().removal.values()) == close(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "row",
    [
        pytest.param(r, marks=[pytest.mark.slow] * (r["system"] != "ko"), id=r["system"])
        for r in reference("count_systems")
    ],
)
def test_published_systems(row):
    result = count(system=row["system"])
    assert list(result.tags.values()) == [float(row[rank]) for rank in "A23456789T"]
    assert result.betting_correlation == close(row["bc"], 0.03)
    assert result.insurance_correlation == close(row["ic"], 0.01)


@pytest.mark.parametrize("row", reference("hilo_indices"), ids=lambda row: "-".join(row.values()))
def test_published_indices(row):
    play = (row["hand"], int(row["upcard"]), row["action_at_or_above"])
    (index,) = [i for i in counted().indices if (i.hand.replace(" ", ""), i.up, i.action) == play]
    assert index.true_count == close(row["true_count"], 1)


def test_a_true_count_that_whole_cards_can_make():
    # 50 fewer low cards, and 50 more aces and tens in proportion, count +100 in 8 decks.
    shoe, true_count = [42, 22, 22, 22, 22, 22, 32, 32, 32, 168], 100 / 8
    valued = value_chart(true_count=true_count)
    assert valued.ev == close(solve(shoe=shoe, chart=valued.chart).ev)
    assert valued.chart.cells[Row("pair", 10), 6] == ("split",)
    assert valued.insurance > 0


@pytest.mark.slow
def test_own_tags_and_the_plot(cli):
    assert System.of("Hi-Opt II").tags == System.of("0,1,1,2,2,1,1,0,0,-2").tags
    result = cli(
        "count --decks 1 --system '1 1 1 1 1 1 1 1 1 -2' --samples 100 -o count.svg --json"
    ).json
    assert result["insurance_correlation"] == close(1)
    assert "<svg" in Path("count.svg").read_text()


def test_playing_efficiency_of_a_choice_that_is_level_off_the_top():
    """Its gain goes as the spread that is seen, so the share is the correlation: here 0.6."""
    effects, cards = np.array([[7.0], [1], [-1], [-7]]) / 1000, [13] * 4
    level, certain = np.zeros(1), np.ones(1)
    assert playing_efficiency(level, certain, effects, [1, -1, 1, -1], cards) == close(0.6)
    assert playing_efficiency(level + 0.1, certain, effects, [7, 1, -1, -7], cards) == close(1)
    assert playing_efficiency(level + 0.1, certain, effects, [1, -1, 1, -1], cards) < 0.6


@pytest.mark.slow
def test_indices_lead_with_the_most_valuable():
    indices = count(Rules(surrender="NS")).indices
    assert [i.gain for i in indices] == sorted((i.gain for i in indices), reverse=True)
    # The first two of the Illustrious 18. Their order there is for a spread, not a flat bet.
    assert {(index.hand, index.up) for index in indices[:2]} == {("insurance", 1), ("hard 16", 10)}


def test_a_chart_takes_insurance_when_over_a_third_of_the_cards_are_tens(cli):
    # Under the ace lie 20 tens among 50 cards, so insurance returns 3 x 0.4 - 1.
    assert "Take insurance: it gains 20.0%" in cli("chart --shoe '3 4 4 4 4 4 4 4 0 20'").out
    assert "Never take insurance: it loses 7.5%" in cli("chart").out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count --system high-low", "did you mean hi-lo"),
        ("count --system '1 2 3'", "ten numbers"),
        ("count --system '1 1 1 1 1 1 1 1 1 1'", "alike"),
        ("chart --true-count 90", "out of reach"),
        ("chart --true-count nan", "a number such as"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(line).refused(cause)


def test_numbers_as_they_are_pasted():
    minus = "\N{MINUS SIGN}"
    assert System.of(f"{minus}1 1 1 1 1 1 0 0 0 {minus}1").tags == System.of("hi-lo").tags
    assert Bets.read(spread="25\N{EN DASH}1,000").spread == 40
