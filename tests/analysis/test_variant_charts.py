"""Any game's chart: what it is worth, how it is printed, and reading it back."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from bjcalc import (
    CompiledChart,
    InputError,
    Row,
    Rules,
    best_chart,
    check_chart,
    house_edge,
    preset_names,
    read_chart,
    solve,
    solve_hand,
    value_chart,
    verify_edge,
)
from bjcalc.game.charts.chart import covering_row
from bjcalc.render.backends.terminal import terminal_text
from bjcalc.render.chart.chart_formats import chart_file, chart_report
from bjcalc.render.chart.printed_chart import printed_chart
from tests.brute_force import chart_player, every_round, mean
from tests.mixes import mixed_games, mixed_rules
from tests.support import close, variant

VARIANTS = [name for name in preset_names() if variant(name).variant_rules]
valued = cache(lambda words: value_chart(Rules.parse(words)))


def reads_back(found, folder):
    printed = printed_chart(found)
    texts = {kind: chart_file(found, printed, kind) for kind in ("csv", "json", "md", "html")}
    texts["txt"] = re.sub(r"\x1b\[[\d;]*m", "", terminal_text(chart_report(found, printed).blocks))
    one_hand = found.rules.amend(switch=False)
    ev = solve(one_hand, chart=found.chart).ev
    for kind, text in texts.items():
        (path := folder / f"chart.{kind}").write_text(text, encoding="utf-8")
        chart = read_chart(path, rules=found.rules).chart
        assert chart == found.chart or solve(one_hand, chart=chart).ev == close(ev), kind


@pytest.mark.slow
@pytest.mark.parametrize("words", [*VARIANTS, "CHARLIE6", "1D SPL0 LS H17"])
def test_a_presets_chart_costs_little_and_reads_back(words, tmp_path):
    found = valued(words)
    assert -1e-12 <= found.best_ev - found.ev < (3e-4 if found.rules.decks >= 4 else 1e-3)
    if found.switch_table:
        assert 0 < found.ev - found.switch_table.ev < 1e-3
    reads_back(found, tmp_path)


@pytest.mark.parametrize(
    "seed", [0, 1, 2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 20))]
)
def test_a_random_games_chart_reads_back(seed, tmp_path):
    found = value_chart(mixed_rules(Random(seed), max_hands=2).amend(decks=6))
    assert found.best_ev >= found.ev - 1e-12
    reads_back(found, tmp_path)


@pytest.mark.slow
@settings(max_examples=15)
@given(mixed_games(ranks=3, copies=2, lowest=5, max_hands=2), st.sampled_from(["basic", "mimic"]))
def test_a_charts_value_equals_dealing_every_round(game, strategy):
    rules, shoe = game
    edge = house_edge(rules, shoe=shoe, strategy=strategy, exact=True)
    assert edge.ev == verify_edge(edge).recursion["ev"]
    if not rules.paytable.sees_suits:  # with real suits, dealing takes minutes
        assert edge.ev == mean(every_round(rules, shoe, chart_player(edge.chart)))


@pytest.mark.parametrize("words", ["spanish-21 SPL1", "pontoon SPL1", "dealer_shows=2 SPL0"])
def test_a_compiled_chart_equals_the_engine(words):
    rules, shoe = Rules.parse(words), [20, 9, 14, 12, 10, 15, 17, 13, 16, 50]
    chart = best_chart(rules)
    assert CompiledChart(rules, chart).ev(shoe) == close(solve(rules, shoe=shoe, chart=chart).ev)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "section", "label", "column", "hand", "up", "state"),
    [
        ("spanish-21", "Doubled hard", "17", "A", "566", "A", {"doubled": True}),
        ("spanish-21", "Exact cards", "spades 6,8", "6", "6s8s", 6, {}),
        ("spanish-21", "Hard", "11", "6", "22223", 6, {}),
        ("pontoon", "Hard", "17", "4+ cards", "2348", None, {}),
        ("free-bet", "Hard, free bet", "17", "9", "89", 9, {"after_split": True, "free": True}),
        ("double-exposure", "Pairs", "10,10", "15", "TT", "T5", {}),
        ("double-exposure", "Hard", "19", "A8", "T9", "A8", {}),
    ],
)
def test_a_printed_cell_is_that_hands_best_play(words, section, label, column, hand, up, state):
    (printed,) = (
        found for found in printed_chart(valued(words)).sections if found.title == section
    )
    (line,) = (line for line in printed.lines if line.label == label)
    best = solve_hand(Rules.parse(words), hand, up, **state).best
    assert best != "stand"
    spot = line.spots[printed.columns.index(column)]
    has_too_many_cards = spot.hits_from is not None and len(hand) >= spot.hits_from
    assert ("hit" if has_too_many_cards else spot.cell[0]) == best


@pytest.mark.parametrize("words", ["CHARLIE6", "spanish-21", "super-fun-21"])
def test_a_totals_rows_are_together_and_do_not_overlap(words):
    found = valued(words)
    labels = [
        line.split(",")[0] for line in chart_file(found, printed_chart(found), "csv").splitlines()
    ]
    rows = [re.fullmatch(r"(.*) \((\d+)(\+|-\d+|) cards\)", label) for label in labels]
    assert any(rows)
    for row, after in pairwise(rows):
        if row and row[3] != "+":
            assert (after[1], int(after[2])) == (row[1], int(row[3][1:] or row[2]) + 1)
        elif row:
            assert not after or after[1] != row[1]
        assert not row or row[1] not in labels


def test_a_range_of_cards_ends_where_it_says(cli):
    cli("chart -o chart.csv")
    text = Path("chart.csv").read_text()
    Path("chart.csv").write_text(
        text.replace("hard 17,", f"hard 16 (3-4 cards){',H' * 10}\nhard 17,")
    )
    chart = read_chart("chart.csv").chart
    assert [chart.cells[covering_row(chart, Row("hard", 16, n)), 2] for n in (2, 4, 5)] == [
        ("stand",),
        ("hit",),
        ("stand",),
    ]
    Path("chart.csv").write_text(text.replace("hard 16,", "hard 16 (2-3 cards),"))
    with pytest.raises(InputError, match=r"no row for hard 16 \(4\+"):
        read_chart("chart.csv")


@pytest.mark.slow
@pytest.mark.parametrize("words", VARIANTS)
def test_each_prints_on_one_page(words, tmp_path):
    (tmp_path / "chart.pdf").write_bytes(
        chart_file(valued(words), printed_chart(valued(words)), "pdf", "a4")
    )
    (page,) = PdfReader(tmp_path / "chart.pdf").pages
    assert "against best play" in page.extract_text()


@pytest.mark.slow
def test_a_chart_for_another_game_is_priced_or_refused():
    classic = best_chart(Rules.parse("6D H17 DAS"))
    check = check_chart(classic, variant("free-bet").amend(max_hands=2))
    assert not check.agrees
    assert check.mistakes[0].chart != check.mistakes[0].best
    with pytest.raises(InputError, match="dealer_shows"):
        solve(variant("pontoon"), chart=classic)
    with pytest.raises(InputError, match="6,7"):
        solve(chart=valued("spanish-21").chart)


def test_every_cell_shows_only_its_own_legal_plays():
    found = valued("6D H17 DAS SPL3")
    for (row, up), groups in found.values.items():
        for values in groups:
            assert values.played in found.chart.cells[row, up]
            assert row.kind == "pair" or "split" not in values.ev
    assert set(found.values) == set(found.chart.cells)
    aces = solve(found.rules, chart=found.chart).hand("AA", 6).ev
    assert found.values[Row("soft", 12), 6][0].ev == close(
        {a: aces[a] for a in aces if a != "split"}
    )
    played = {values.hands: values.played for values in found.values[Row("hard", 11), 6]}
    assert played == {"as dealt": "double", "after a split": "double", "after a hit": "hit"}


def test_the_note_on_pairs_is_true():
    assert not any("pair" in note for note in printed_chart(valued("1D SPL0 LS H17")).notes)
    assert any("split again" in note for note in printed_chart(valued("CHARLIE6")).notes)


def test_a_chart_with_free_plays_is_told_when_its_game_has_none(cli):
    cli("chart -r 'free-bet SPL1' -o chart.csv")
    assert "own game with --rules" in cli("edge --strategy chart.csv").err
    assert "own game" not in cli("edge --strategy chart.csv -r 'free-bet SPL1'").err
