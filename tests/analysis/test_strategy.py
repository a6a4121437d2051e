from functools import cache

import pytest
from hypothesis import given, settings

from bjcalc import Chart, Row, Rules, best_chart, house_edge, solve, value_chart, verify_edge
from bjcalc.engine.solution import under_strategy
from bjcalc.game.cards import RANKS
from bjcalc.game.charts.chart import code, covering_row
from tests.brute_force import chart_player, every_round, mean, wager
from tests.support import TEXTBOOK, any_charts, close, small_games


@pytest.mark.parametrize(
    ("rules", "shoe", "ev", "wager"),
    [
        ("NS", None, -0.004876748223247, 1.127741160070),  # ProvablyFair.org's audit of a live game
        (
            "",
            None,
            -0.004117387070308,
            1.127741160070,
        ),  # summed over final hands, apart from bjcalc
        ("", "20 9 14 12 10 15 17 13 16 70", 0.036833064042030, 1.097323238977),  # the same
    ],
)
def test_the_textbook_chart(rules, shoe, ev, wager):
    edge = house_edge(Rules.parse(rules), strategy=TEXTBOOK, shoe=shoe)
    assert (edge.ev, edge.average_wager) == close((ev, wager))


def test_the_best_chart_of_the_default_game():
    edge = house_edge(strategy="basic")
    assert edge.ev == close(-0.004108836136926)
    assert edge.chart.cells[Row("hard", 16), 10] == ("surrender", "stand")


def test_a_chart_always_resplits():
    chart = Chart({**TEXTBOOK.cells, (Row("pair", 10), 6): ("split",)})
    assert solve(Rules.parse("6D DAS"), chart=chart).hand("TT", 6).ev["split"] == close(
        0.4491, 5e-5
    )


@cache
def best(rules):
    return best_chart(Rules.parse(rules))


@pytest.mark.parametrize(
    ("rules", "row", "up", "usually", "here"),
    [
        ("8D DAS H17", ("hard", 11), 1, "H", "Dh"),
        ("8D DAS H17", ("soft", 18), 2, "S", "Ds"),
        ("8D DAS H17", ("soft", 19), 6, "S", "Ds"),
        ("8D DAS H17 LS", ("hard", 17), 1, "S", "Rs"),
        ("8D DAS H17 LS", ("pair", 8), 1, "P", "Rp"),
        ("8D NDAS", ("pair", 2), 2, "P", "H"),
        ("8D NDAS", ("pair", 4), 5, "P", "H"),
        ("8D NDAS", ("pair", 6), 2, "P", "H"),
        ("8D DAS ENHC", ("hard", 11), 10, "Dh", "H"),
        ("8D DAS ENHC", ("pair", 8), 10, "P", "H"),
        ("8D DAS ENHC", ("pair", 1), 1, "P", "H"),
        ("8D DAS ES", ("hard", 7), 1, "H", "Rh"),
        ("8D DAS ES", ("hard", 14), 10, "H", "Rh"),
        ("2D DAS", ("hard", 9), 2, "H", "Dh"),
        ("2D DAS", ("pair", 7), 8, "H", "P"),
        ("1D DAS", ("hard", 8), 6, "H", "Dh"),
        ("1D DAS", ("pair", 7), 10, "H", "S"),
        ("1D DAS", ("soft", 18), 1, "H", "S"),
    ],
)
def test_well_known_differences(rules, row, up, usually, here):
    cell = (Row(*row), up)
    assert (code(best("8D DAS").cells[cell]), code(best(rules).cells[cell])) == (usually, here)


def test_a_charlie_chart_counts_cards():
    chart = best("8D DAS CHARLIE5")
    assert chart.cells[covering_row(chart, Row("soft", 20, 4)), 6] == ("hit",)  # it cannot lose
    assert chart.cells[Row("soft", 20), 6] == ("stand",)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        "",
        pytest.param("1D H17 DAS RSA HSA LS DAN", marks=pytest.mark.slow),
        pytest.param("2D DAS SPL2 ES10 ENHC CHARLIE6", marks=pytest.mark.slow),
    ],
)
def test_no_single_cell_improves_the_best_chart(game):
    rules, chart = Rules.parse(game), best(game)
    played = solve(rules, chart=chart)
    plain = [("stand",), ("hit",), ("double", "hit"), ("double", "stand")]
    for row in chart.rows:
        cells = plain + [("split",)] * (row.kind == "pair")
        for cell in cells + [("surrender", *cell) for cell in cells]:
            changed = Chart({**chart.cells, **{(row, up): cell for up in RANKS}})
            for up, ev in under_strategy(played, changed).by_upcard.items():
                assert ev <= played.by_upcard[up] + 1e-14, (row, cell)


@pytest.mark.slow
@settings(max_examples=10)
@given(small_games(ranks=3, copies=3), any_charts())
def test_any_chart_equals_dealing_every_round(game, chart):
    rules, shoe = game
    rounds = list(every_round(rules, shoe, chart_player(chart)))
    edge = house_edge(rules, strategy=chart, shoe=shoe, exact=True)
    assert edge.ev == mean(rounds) == verify_edge(edge).recursion["ev"]
    assert edge.average_wager == wager(rounds)


@pytest.mark.slow
@settings(max_examples=15)
@given(small_games(max_hands=2, ranks=8))
def test_the_best_chart_lies_between_best_play_and_the_textbook(game):
    rules, shoe = game
    evs = [house_edge(rules, strategy=s, shoe=shoe).ev for s in ("optimal", "basic", TEXTBOOK)]
    assert evs[0] + 1e-12 >= evs[1] >= evs[2] - 1e-12


def test_never_bust_draws_on_no_stiff_hand():
    chart = house_edge(strategy="never-bust").chart
    assert {chart.cells[Row("hard", t), up][-1] for t in range(12, 21) for up in RANKS} == {"stand"}
    assert chart.cells[Row("hard", 11), 6] == ("double", "hit")


def test_mimicking_the_dealer_places_one_bet():
    assert house_edge(strategy="mimic").average_wager == close(1)


def test_a_cell_of_one_hand_has_that_hands_values():
    (dealt,) = value_chart().values[Row("pair", 8), 10]
    assert dealt.played == "split"
    assert dealt.ev == close(dict(solve(chart=best("")).hand("88", 10).ev))


def test_exceptions_lead_with_the_most_valuable():
    exceptions = value_chart(Rules.parse("1D"), exceptions=True).exceptions
    assert [e.gain for e in exceptions] == sorted((e.gain for e in exceptions), reverse=True)
    assert ((10, 2), 4, "stand", "hit") in [(e.cards, e.up, e.chart, e.best) for e in exceptions]


def test_early_surrender_cells_are_valued_before_the_peek():
    valued = value_chart(Rules(surrender="ES"))
    (dealt,) = valued.values[Row("pair", 8), 1]
    natural, after_peek = 128 / 413, solve(chart=valued.chart).hand("88", 1).ev
    assert dealt.ev["surrender"] == close(-0.5)
    assert dealt.ev["split"] == close(after_peek["split"] * (1 - natural) - natural)
