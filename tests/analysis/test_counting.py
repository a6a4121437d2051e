"""What counting is worth: the table by count, bets and risk."""

import math
import tracemalloc
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from bjcalc import (
    CompiledChart,
    IndexPlay,
    Row,
    Rules,
    Shoe,
    best_chart,
    count,
    cut_card_edge,
    read_indices,
    solve,
)
from bjcalc.analysis.counting.counter import CardCounter
from bjcalc.analysis.counting.fitted_ev import fitted_ev
from bjcalc.analysis.counting.solved_shoes import solve_shoes
from bjcalc.game.count_systems import System
from tests.brute_force import chart_player, every_round, mean
from tests.support import ROOT, TEXTBOOK, close, reference

RAMP = (1, 2, 4, 8, 12)
BOOK = read_indices(ROOT / "tests" / "reference" / "hilo_indices.csv")
SIMULATED = {
    "6d-chart": (6, 234, 1e9, {"indices": "none"}),
    "6d-indices": (6, 234, 1e9, {"indices": "i18"}),
    "2d-indices": (2, 70, 4e8, {"indices": BOOK}),
    "6d-ko": (6, 234, 5e8, {"system": "ko", "irc": -20, "indices": "none"}),
}
SMALL = "--decks 1 --max-hands 2 --penetration 50% --samples 2000"


@cache
def dealt(name):
    decks, cards, _, options = SIMULATED[name]
    rules = Rules.parse(f"{decks}D S17 DAS SPL3 NS")
    return count(rules, penetration=cards, strategy=TEXTBOOK, spread="1-12", **options)


def simulated(name):
    rows = (row for row in reference("by_count") if row.pop("table") == name)
    return {int(row["count"]): {key: float(text) for key, text in row.items()} for row in rows}


def tables(*quick):
    return [pytest.param(n, marks=[pytest.mark.slow] * (n not in quick)) for n in SIMULATED]


@pytest.mark.slow
@pytest.mark.parametrize("name", tables("2d-indices"))
def test_each_count_agrees_with_a_plain_simulation(name):
    expected, rounds = simulated(name), SIMULATED[name][2]
    common = [row for row in dealt(name).by_count if row.frequency > 0.002]
    assert sum(row.frequency for row in common) > 0.98
    for row in common:
        theirs = expected[row.count]
        their_error = math.sqrt(theirs["mean_square"] / (rounds * theirs["frequency"]))
        assert row.frequency == close(theirs["frequency"], 0.003)
        assert row.ev == close(theirs["ev"], 4 * math.hypot(row.ev_error, their_error))
        assert row.variance + row.ev**2 == close(theirs["mean_square"], 4 * row.variance_error)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "win", "deviation", "score", "share"),
    [
        pytest.param("6d-chart", 1.246, 37.99, 12.8, 0.03, marks=pytest.mark.slow),
        pytest.param("6d-indices", 1.693, 39.07, 20.1, 0.03, marks=pytest.mark.slow),
        ("2d-indices", 4.871, 51.64, 90.7, 0.05),
    ],
)
def test_win_and_score_agree_with_a_plain_simulation(name, win, deviation, score, share):
    found = dealt(name)
    rows = [(row, RAMP[min(max(row.count, 0), 4)]) for row in found.by_count]
    square = sum(row.frequency * bet**2 * (row.variance + row.ev**2) for row, bet in rows)
    assert 100 * sum(row.frequency * bet * row.ev for row, bet in rows) == close(win, share * win)
    assert 10 * math.sqrt(square) == close(deviation, 0.01 * deviation)
    assert found.betting.score == close(score, 2 * share * score)


def test_insurance_leads_the_indices_under_a_spread():
    insurance, *others = dealt("2d-indices").indices
    assert insurance.hand == "insurance"
    assert ("hard 16", 10, "stand") in [(i.hand, i.up, i.action) for i in others[:3]]


@pytest.mark.slow
def test_the_figures_follow_from_the_table(cli):
    data = cli(f"count {SMALL} --ramp 5,10,20 --wong-in -1 --bankroll 1500 --risk 10% --json").json
    rows = [(row, [1, 2, 4][min(max(row["count"], 0), 2)]) for row in data["by_count"]]
    rows = [
        (row["frequency"], b, row["ev"], row["variance"]) for row, b in rows if row["count"] > -2
    ]
    win = sum(f * b * ev for f, b, ev, _ in rows)
    variance = sum(f * b * b * (v + ev * ev) for f, b, ev, v in rows) - win**2
    expected = {
        "average_bet": sum(f * b for f, b, *_ in rows),
        "win_per_100": 100 * win,
        "sd_per_100": 10 * math.sqrt(variance),
        "n0": variance / win**2,
        "score": 1e6 * win**2 / variance,
        "risk_of_ruin": math.exp(-2 * win * 300 / variance),
        "bankroll_for_risk": math.log(10) * variance / (2 * win),
    }
    expected["n0_error"] = expected["n0"] * data["betting"]["score_error"] / expected["score"]
    expected["bankroll"] = 300
    assert (data["betting"]["ramp"], data["betting"]["unit"]) == ([1, 2, 4], 5)
    assert {key: data["betting"][key] for key in expected} == pytest.approx(expected)


def test_no_ramp_nearby_beats_the_best():
    found = dealt("2d-indices")
    counts, f, a, v = np.array([(r.count, r.frequency, r.ev, r.variance) for r in found.by_count]).T

    def score(ramp):
        b = np.take(ramp, counts.astype(int), mode="clip")
        return 1e6 * (f @ (b * a)) ** 2 / (f @ (b * b * (v + a * a)) - (f @ (b * a)) ** 2)

    best = np.array(found.betting.ramp)
    assert (best[0], best[-1], score(best)) == (1, 12, pytest.approx(found.betting.score, 1e-3))
    for step in np.vstack([np.eye(len(best)), -np.eye(len(best))]):
        assert score(np.clip(best + step / 2, 1, 12)) <= score(best) * (1 + 1e-6)


@pytest.mark.slow
def test_the_error_is_the_scatter_between_seeds():
    rules = Rules.parse("1D SPL0 NS")
    options = {"shoe": "4 0 0 0 4 4 4 0 0 16", "penetration": 12, "ramp": "1,4", "samples": 1000}
    runs = [
        count(rules, strategy=TEXTBOOK, indices="none", seed=n, **options).betting
        for n in range(12)
    ]
    scatter = np.std([run.win_per_100 for run in runs], ddof=1)
    assert 0.5 < scatter / np.mean([run.win_error for run in runs]) < 2


@pytest.mark.slow
def test_an_index_play_gains_what_dealing_every_round_says():
    """One round a shoe, and an index that every count reaches."""
    rules, shoe = Rules.parse("1D SPL1 NS"), Shoe((0, 0, 0, 0, 3, 6, 0, 0, 0, 16))
    cells = {**TEXTBOOK.cells, (Row("hard", 16), 10): ("stand",)}
    exact = mean(every_round(rules, shoe, chart_player(type(TEXTBOOK)(cells))))
    plays = [IndexPlay(Row("hard", 16), 10, "stand", -99)]
    (row,) = count(rules, shoe=shoe, penetration=1, strategy=TEXTBOOK, indices=plays).by_count
    assert row.ev == close(
        float(exact), 0.05 * abs(exact - solve(rules, shoe=shoe, chart=TEXTBOOK).ev)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", ["spanish-21 2D", "double-exposure 2D", "free-bet 2D", "pontoon 2D"]
)
def test_a_flat_bet_wins_the_edge_with_a_cut_card(game):
    rules = Rules.parse(game)
    flat = count(rules, penetration="50%", ramp="1", indices="none", samples=20_000).betting
    edge = cut_card_edge(rules, penetration="50%", samples=2000)
    error = math.hypot(flat.win_error / 100, edge.standard_error)
    assert flat.win_per_100 / 100 == close(edge.ev, 4 * error)


@pytest.mark.parametrize(
    ("rounding", "counts"),
    [("floor", [-2, -1, 0, 1, 2]), ("truncate", [-1, 0, 0, 1, 2]), ("nearest", [-2, 0, 0, 2, 2])],
)
def test_rounding(rounding, counts):
    counter = CardCounter.of(System.of("hi-lo"), Rules(), Shoe.of(Rules()), rounding, None)
    assert counter.at(np.array([-7, -1, 1, 7, 8]), 4 * 52).tolist() == counts


def test_ko_starts_at_its_usual_running_count():
    rules = Rules(decks=6)
    counter = CardCounter.of(System.of("ko"), rules, Shoe.of(rules), "floor", None)
    assert counter.at(np.array([0, 7]), np.array([312, 100])).tolist() == [-20, -13]


@pytest.mark.slow
def test_the_report_says_what_is_sampled_and_left_out(cli):
    bets = "--ramp 1 --indices none --bankroll 100"
    ran = cli(f"count --samples 20000 -r '1D SPL1 6:5' {bets} -o count.png")
    out = " ".join(ran.out.split())
    for words in (
        "(sampled)",
        "one standard error",
        "with no insurance",
        "ruin is certain",
        "25 of",
    ):
        assert words in out
    assert Path("count.png").read_bytes().startswith(b"\x89PNG")
    out = " ".join(cli(f"count {SMALL} -r NS --indices i18+fab4 --all-indices").out.split())
    assert "18 index plays, with insurance." in out
    assert "This game lacks 4" in out
    assert "25 of" not in out


@pytest.mark.slow
def test_a_games_own_best_indices(cli):
    plays = cli(f"count {SMALL} --spread 1-4 --indices 3 --json").json["dealing"]["plays"]
    assert [play["hand"] for play in plays][:1] == ["insurance"]
    assert len(plays) == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--spread 12-1", "'12-1'"),
        ("--spread 0-5", "'0-5'"),
        ("--ramp 1,x", "'1,x'"),
        ("--ramp 100,500,1,000", "write 1000"),
        ("--ramp 0,0", "'0,0'"),
        ("--ramp 1,2 --spread 1-4", "not both"),
        ("--indices i19", "did you mean i18"),
        ("--indices missing.csv", "missing.csv"),
        ("--penetration 100%", "too few"),
        ("--rounding up", "rounding"),
        ("--bankroll -5", "positive"),
        ("--spread 1-4 --risk 100%", "between 0 and 100%"),
        ("--strategy optimal", "fixed strategy"),
        ("--samples 999999", "limit"),
        (f"{SMALL} --wong-in 90", "no round is bet on"),
    ],
)
def test_bad_input(cli, options, cause):
    assert cli(f"count {options}").refused(cause)


@pytest.mark.parametrize(
    "game",
    [
        "2D H17 DAS SPL1",
        pytest.param("spanish-21", marks=pytest.mark.slow),
        pytest.param("free-bet", marks=pytest.mark.slow),
        pytest.param("pontoon", marks=pytest.mark.slow),
        pytest.param("6D H17 DAS", marks=pytest.mark.slow),
    ],
)
def test_the_fitted_ev_is_near_the_exact_one_at_each_count(game):
    """On shoes with a third of their cards left, in five groups from the lowest counts up."""
    rules, system = Rules.parse(game), System.of("hi-lo")
    shoe, chart = Shoe.of(rules), best_chart(rules)
    fitted = fitted_ev(shoe, system, solve_shoes(rules, shoe, system, chart, None))
    left = np.random.default_rng(0).multivariate_hypergeometric(
        shoe.counts, shoe.size // 3 + 10, 5000
    )
    left = left[np.argsort(left @ system.tags)]
    misses = (fitted(left) - CompiledChart(rules, chart).ev(left)).reshape(5, -1)
    assert misses.mean(1) == close([0] * 5, 5e-4)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_samples(monkeypatch):
    monkeypatch.setattr("bjcalc.analysis.counting.sampler._CARDS_A_BATCH", 10_000)
    rules, peaks = Rules.parse("1D SPL0 NS"), []
    for samples in (100, 4000, 40_000):  # the first fills the caches
        tracemalloc.start()
        count(rules, shoe="4 0 0 0 4 4 4 0 0 16", penetration=4, indices="none", samples=samples)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.1 * peaks[1]
