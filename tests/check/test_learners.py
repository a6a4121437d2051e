"""Policies and Q-tables, as reinforcement learners have them."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from bjcalc import Chart, InputError, Row, Rules, check_evs, q_table, read_chart, solve
from tests.support import ROOT, close

GYM = Rules.parse("gymnasium")
BEST = -0.043113105413477


@cache
def policy():
    return {state: int(q["hit"] > q["stand"]) for state, q in q_table(GYM).items()}


def worth(chart):
    return solve(GYM, chart=chart).ev


def test_the_best_policy_and_always_hitting():
    assert worth(Chart.from_policy(policy())) == close(BEST)
    assert worth(Chart.from_policy({s: a for s, a in policy().items() if s[0] > 11})) == close(BEST)
    assert worth(Chart.from_policy(lambda state: "hit")) == close(-1)
    by_parts = Chart.from_policy(lambda total, up, ace: policy()[total, up, ace])
    assert by_parts == Chart.from_policy(policy())


def test_a_policy_with_gaps_or_strange_actions():
    with pytest.raises(InputError, match=r"no action for \(12, 2, 0\)"):
        Chart.from_policy({})
    with pytest.raises(InputError, match="gives '2'"):
        Chart.from_policy(lambda state: 2)
    assert Chart.from_policy(lambda state: "double").cells[Row("soft", 18), 5] == (
        "double",
        "stand",
    )


def test_q_values():
    # Against a 6, the dealer busts 42.3% and makes 21 9.7% of the time (Wizard of Odds).
    table = q_table(GYM)
    assert table[16, 6, False]["stand"] == close(2 * 0.42315 - 1, 1e-4)
    assert table[21, 6, 0] == close({"stand": 1 - 0.09716, "hit": -1}, 1e-4)
    assert len(table) == 280
    assert set(q_table(Rules(decks="INF"))[4, 6, 0]) == {"stand", "hit", "double", "surrender"}
    with pytest.raises(InputError, match="infinite"):
        q_table(Rules())


def array(shape, first_sum, first_up, entry):
    found = np.zeros(shape)
    for (total, up, ace), q in q_table(GYM).items():
        if total >= first_sum:
            found[total - first_sum, up - first_up, ace] = entry(q)
    return found


def both(q):
    return [q["stand"], q["hit"]]


def nested():
    tree = {}
    for (total, up, ace), q in q_table(GYM).items():
        tree.setdefault(total, {}).setdefault(up, {})[bool(ace)] = dict(enumerate(both(q)))
    return tree


def rows(header, row):
    return "\n".join([header, *(row(state, q) for state, q in q_table(GYM).items())])


VALUES = {
    "tuples.json": lambda: json.dumps({str(s): both(q) for s, q in q_table(GYM).items()}),
    "numpy.json": lambda: json.dumps(
        {str((np.int64(t), u, np.bool_(a))): q for (t, u, a), q in q_table(GYM).items()}
    ),
    "joined.json": lambda: json.dumps(
        {"Q": {"{}_{}_{}".format(*s): both(q) for s, q in q_table(GYM).items()}}
    ),
    "nested.json": lambda: json.dumps(nested()),
    "lists.json": lambda: json.dumps(array((32, 11, 2, 2), 0, 0, both).tolist()),
    "wide.csv": lambda: rows(
        "player_sum,dealer_card,usable_ace,q_stick,q_hit",
        lambda s, q: f"{s[0]},{s[1]},{bool(s[2])},{q['stand']},{q['hit']}",
    ),
    "long.csv": lambda: rows(
        "state;action;q", lambda s, q: f"{s};0;{q['stand']}\n{s};1;{q['hit']}"
    ),
    "gym.npy": lambda: array((32, 11, 2, 2), 0, 0, both),
    "short.npy": lambda: array((10, 10, 2, 2), 12, 1, both),
}
POLICIES = {
    "policy.json": lambda: json.dumps({str(state): a for state, a in policy().items()}),
    "policy.csv": lambda: rows(
        "sum,upcard,ace,action", lambda s, _: "{},{},{},{}".format(*s, policy()[s])
    ),
    "policy.npy": lambda: array((32, 11, 2), 0, 0, lambda q: q["hit"] > q["stand"]),
}


@pytest.mark.parametrize("name", [*VALUES, *POLICIES])
def test_files(tmp_path, name):
    content, path = {**VALUES, **POLICIES}[name](), tmp_path / name
    np.save(path, content) if name.endswith("npy") else path.write_text(content)
    assert worth(read_chart(path, rules=GYM).chart) == close(BEST)
    if name in VALUES:
        result = check_evs(path, GYM)
        assert (result.compared, result.mismatches) == (400 if "short" in name else 560, ())


def test_tables_in_memory():
    assert check_evs(q_table(GYM), GYM).compared == 560
    given = [
        {"hand": [1, 7], "up": 9, "stand": -0.182777, "hit": -0.099},
        {"hand": "A7", "up": 9, "hit": 0.5},
    ]
    assert [mismatch.stated.line for mismatch in check_evs(iter(given)).mismatches] == [2]


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_open_files(mode):
    from bjcalc import check_rounds, read_game

    for reader, name in [
        (read_chart, "tables/chart.csv"),
        (check_evs, "tests/reference/published_hands.csv"),
        (check_rounds, "tables/deals.jsonl"),
        (read_game, "tests/release/stored/rules-1.toml"),
    ]:
        with (ROOT / name).open(mode) as file:
            assert reader(file) == reader(ROOT / name)
            assert not file.closed


def test_nothing_is_unpickled(cli):
    np.save("q.npy", policy())
    np.save("odd.npy", np.zeros((5, 5, 5)))
    Path("q.pkl").write_bytes(b"\x80\x04")
    assert cli("check chart q.npy").refused("pickled objects")
    assert cli("check chart odd.npy").refused("shape (5, 5, 5)")
    assert cli("check evs q.pkl").refused("a pickle can run code")
    assert cli("check rounds odd.npy").refused("an array does not name")
