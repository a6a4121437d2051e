"""A chart fails when one cell is plainly wrong, and passes in its own game."""

from pathlib import Path

import pytest

from bjcalc import (
    Chart,
    Row,
    Rules,
    best_chart,
    check_chart,
    preset_names,
    read_chart,
    solve,
)
from tests.support import ROOT, TEXTBOOK, close, variant


@pytest.mark.slow
def test_hitting_aces_against_an_ace_fails(cli):
    chart = (ROOT / "tables/chart.csv").read_text()
    (aces,) = (line for line in chart.splitlines() if line.endswith(",P" * 10) and "A" in line)
    Path("chart.csv").write_text(chart.replace(aces, f"{aces[:-1]}H"))
    ran = cli("check chart chart.csv")
    assert (ran.status, "Fails: 1 cell is plainly wrong" in ran.out) == (1, True)


@pytest.mark.slow
def test_a_cell_is_priced_on_the_hands_that_use_it():
    chart = Chart({**best_chart().cells, (Row("pair", 1), 1): ("hit",)})
    values = solve().hand("AA", 1).ev
    (mistake,) = check_chart(chart).plainly_wrong
    assert mistake.cost_per_hand == close(values["split"] - values["hit"], 1e-4)
    assert check_chart(chart, tolerance=1e-4).agrees


@pytest.mark.slow
def test_a_total_that_only_an_unsplit_pair_uses():
    rules = Rules.parse("INF S17 DAS SPL1")
    cells = {(Row("pair", 2), 8): (), (Row("hard", 4), 8): ("stand",)}
    (mistake,) = check_chart(Chart({**best_chart(rules).cells, **cells}), rules).plainly_wrong
    # Wizard of Odds, appendix 1: hitting 4 against an 8 is worth -0.159334, standing -0.510518.
    assert mistake.cost_per_hand == close(0.510518 - 0.159334, 2e-6)


@pytest.mark.slow
@pytest.mark.parametrize("surrender", ["NS", "LS"])
@pytest.mark.parametrize("decks", [4, 6, 8])
def test_the_textbook_chart_passes_with_s17_only(decks, surrender):
    assert check_chart(TEXTBOOK, Rules.parse(f"{decks}D S17 DAS {surrender}")).agrees
    wrong = check_chart(TEXTBOOK, Rules.parse(f"{decks}D H17 DAS {surrender}")).plainly_wrong
    assert {(m.row, m.up) for m in wrong} >= {(Row("hard", 11), 1), (Row("soft", 19), 6)}


@pytest.mark.slow
@pytest.mark.parametrize("preset", preset_names())
def test_the_best_chart_passes_in_its_game(cli, preset):
    cli(f"chart -r {preset} -o chart.csv")
    rules = variant(preset)
    result = check_chart(read_chart("chart.csv", rules=rules), rules)
    assert (result.agrees, result.mistakes) == (True, ())


def test_a_mean_that_passes_says_what_could_hide(cli):
    # Three standard errors of 10,000 rounds, whose standard deviation is 1.1334.
    assert "less than 3.4002% a round could pass" in cli("check result --ev 0 --rounds 1e4").out


@pytest.mark.slow
def test_a_chart_looks_only_like_a_game_that_it_is_close_to(cli):
    cli("chart -r '6D H17 DAS LS' -o h17.csv")
    assert "looks like a chart for H17" in cli("check chart h17.csv -r '6D S17 DAS LS'").out
    cli("chart --strategy mimic -o mimic.csv")
    assert "looks like" not in cli("check chart mimic.csv").out
