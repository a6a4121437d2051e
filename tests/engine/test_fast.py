"""What is done for speed changes no figure, and no setting of the caller's."""

import os
import subprocess
import sys

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import bjcalc
from bjcalc import InputError, Rules, solve, solve_hand, solve_hands
from bjcalc.blas import one_thread, start_with_one_thread
from tests.support import close, reference

SHOE = (5, 0, 7, 3, 9, 4, 6, 2, 8, 25)


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def loads_numba(program):
    settings = {name: value for name, value in os.environ.items() if name != "BJCALC_FAST"}
    program = f"import sys, bjcalc\n{program}\nprint('numba' in sys.modules)"
    ran = subprocess.run([sys.executable, "-c", program], env=settings, capture_output=True)
    return {b"True": True, b"False": False}[ran.stdout.strip()]


def test_the_compiled_loops_give_farmers_figure_with_resplits(monkeypatch):
    monkeypatch.setenv("BJCALC_FAST", "1")
    row = next(row for row in reference("games") if "SPL3" in row["rules"] and not row["shoe"])
    solved = solve(Rules.parse(row["rules"]), splits=row["splits"])
    assert solved._play.masses.by_loops
    assert solved.ev == close(row["ev"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", ["", "6D H17 DAS SPL3 RSA ES ENHC CHARLIE6", "INF", *bjcalc.preset_names()[1:]]
)
def test_the_compiled_loops_equal_numpy(monkeypatch, game):
    rules = Rules.parse(game)
    shoe = None if "INF" in game else SHOE
    chart = bjcalc.value_chart(rules, strategy="mimic").chart

    def figures(fast):
        monkeypatch.setenv("BJCALC_FAST", fast)
        solutions = [solve(rules, shoe=shoe, **how) for how in ({}, {"splits": "cdz"})]
        solutions.append(solve(rules, shoe=shoe, chart=chart))
        assert solutions[0]._play.masses.by_loops == (fast == "1")
        return [value for solved in solutions for value in solved.by_upcard.values()]

    assert figures("1") == close(figures("0"), 1e-13)


@pytest.mark.slow
def test_they_are_loaded_only_for_work_that_repays_it():
    assert not loads_numba("bjcalc.house_edge(bjcalc.Rules()); bjcalc.solve(splits='full')")
    assert loads_numba("for _ in range(200): bjcalc.solve()")


def test_the_callers_blas_threads_stay_as_they_are(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # too late, as numpy has loaded
    start_with_one_thread()
    with threadpool_limits(2, "blas"):
        with one_thread():
            with one_thread():
                pass
            assert blas_threads() == {1}
        solve(shoe=SHOE)
        assert blas_threads() == {2}


def test_many_decisions_each_with_its_own_shoe():
    rules = Rules.parse("1D H17 DAS LS")
    shoes = np.random.default_rng(1).integers(4, 7, (4, 10))
    hands, ups = ["T6", "A7", (9, 9), "T 3 2"], ["T", 9, "7", "A"]
    found = solve_hands(rules, hands, ups, shoes=shoes)
    for values, hand, up, shoe in zip(found, hands, ups, shoes, strict=True):
        assert values == solve_hand(rules, hand, up, shoe=shoe)
        assert dict(values.ev) == close(dict(solve(rules, shoe=shoe).hand(hand, up).ev))


def test_a_bad_decision_is_named():
    with pytest.raises(InputError, match=r"hands\[1\]: .*'X'"):
        solve_hands(Rules(), ["T6", "T X"], ["T", "9"])
    with pytest.raises(InputError, match="as many upcards"):
        solve_hands(Rules(), ["T6", "T5"], ["T"])


@pytest.mark.slow
@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_of_compiled_code_is_made_anew(tmp_path, damaged):
    settings = os.environ | {"BJCALC_FAST": "1", "NUMBA_CACHE_DIR": str(tmp_path)}

    def hit_a7_against_9():
        line = [sys.executable, "-m", "bjcalc", "ev", "--hand", "A7", "--up", "9"]
        return subprocess.run(line, env=settings, capture_output=True, text=True, check=True).stdout

    hit_a7_against_9()
    files = list(tmp_path.rglob(damaged))
    for file in files:
        file.write_bytes(b"")
    assert "-0.099038801610" in hit_a7_against_9()
    assert "-0.099038801610" in hit_a7_against_9()
    assert files
    assert all(file.stat().st_size for file in files)
