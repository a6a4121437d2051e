import os
import re
import socket
from pathlib import Path

import pytest

from bjcalc import Rules, best_chart, rule_grid, solve
from tests.cli.sweeping import HEADER, is_complete, rows, running, save_shoes, wait_for
from tests.support import ROOT, close, reference

FULL = "32,32,32,32,32,32,32,32,32,128"


def test_a_grid_of_rules(cli):
    swept = rows(cli("sweep --no-das --vary double=DOA,D9 --vary soft17 --jobs 2").out)
    published = {
        Rules.parse(r["rules"]): r["house_edge_percent"] for r in reference("published_edges")
    }
    assert [row["double"] + row["soft17"] for row in swept] == [
        "DOAS17",
        "DOAH17",
        "D9S17",
        "D9H17",
    ]
    for row in swept:
        assert -100 * float(row["ev"]) == close(published[Rules.parse(row["rules"])], 2e-5)


def test_bad_rows_are_reported_and_the_rest_goes_on(cli):
    lines = [
        "My shoes",
        "id;K;Q;J;10;9;8;7;6;5;4;3;2;a",
        "x;20;20;20;10;16;13;17;15;10;12;14;9;20",
        "",
    ]
    lines += ["y;1;2", "z;=1;0;0;0;9;9;9;9;9;9;9;9;9", "w;0;0;0;1;1;1;0;0;0;0;0;0;0", lines[2]]
    Path("shoes.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    ran = cli("sweep --shoes shoes.csv --strategy basic --jobs 1")
    first, short, formula, few, last = rows(ran.out)
    expected = solve(shoe="20 9 14 12 10 15 17 13 16 70", chart=best_chart()).ev
    assert float(first["ev"]) == float(last["ev"]) == close(expected)
    assert (short["line"], short["ev"], "3 cells" in short["error"]) == ("5", "", True)
    assert re.fullmatch("the count under K is a number .*, not '=1'", formula["error"])
    assert "run out" in few["error"]
    assert "3 rows could not be valued" in ran.err


def test_other_columns_shift_nothing(cli):
    lines = [f"id,{HEADER},TC", "# a comment", f"#1,{FULL},0", f"2,{FULL},", f"3,{FULL[3:]},20"]
    Path("shoes.csv").write_text("\n".join(lines))
    *sound, short = rows(cli("sweep --shoes shoes.csv --jobs 1").out)
    assert [float(row["ev"]) for row in sound] == close([-0.004099625668806] * 2)
    assert short["error"] == "the row has 11 cells under 12 headings"


def save_with_ids():
    lines = [f"table,{HEADER},EV,TC", f"=A1,{FULL},0.5,-1.5", "short,1", f'"b, c",{FULL},,+2']
    Path("shoes.csv").write_text("\n".join(lines))


def test_the_other_columns_are_kept_as_text(cli):
    save_with_ids()
    swept = rows(cli("sweep --shoes shoes.csv").out)
    assert [(row["table"], row["input_EV"], row["TC"]) for row in swept] == [
        ("'=A1", "0.5", "-1.5"),
        ("short", "", ""),
        ("b, c", "", "+2"),
    ]


def test_json(cli):
    save_with_ids()
    found = cli("sweep --shoes shoes.csv --json").json
    first, short, _ = found["rows"]
    assert (first["table"], first["10"], first["ev"]) == ("=A1", 128, close(-0.004099625668806))
    assert (short["line"], short["ev"], found["bad_rows"]) == (3, None, 1)
    assert [row["das"] for row in cli("sweep --vary das --json --jobs 1").json["rows"]] == [
        "DAS",
        "NDAS",
    ]


def test_a_resumed_run_counts_all_bad_rows(cli):
    save_with_ids()
    cli("sweep --shoes shoes.csv -o edges.csv")
    whole = Path("edges.csv").read_text()
    Path("edges.csv").write_text(whole[:-20])
    ran = cli("sweep --shoes shoes.csv -o edges.csv --json")
    assert "1 row could not be valued" in ran.err
    assert [ran.json[key] for key in ("rows_before", "rows_written", "bad_rows")] == [2, 1, 1]
    assert Path("edges.csv").read_text() == whole


def test_a_grid_names_a_shoe_that_was_given(cli):
    swept = rows(cli("sweep --vary das --seen '5 5' --jobs 1").out)
    assert [(row["5"], row["10"]) for row in swept] == [("30", "128")] * 2


@pytest.mark.parametrize("edit", [lambda a, _, c: a + c, lambda a, b, c: a + b + c + "My note"])
def test_an_edited_file_is_not_resumed(cli, edit):
    cli("sweep --vary das -o edges.csv --jobs 1")
    edited = edit(*Path("edges.csv").read_text().splitlines(keepends=True))
    Path("edges.csv").write_text(edited)
    assert cli("sweep --vary das -o edges.csv --jobs 1").refused("an edit")
    assert Path("edges.csv").read_text() == edited


@pytest.mark.slow
def test_a_killed_run_resumes(cli):
    shoes = save_shoes(60)
    with running("bjcalc", "sweep", "--shoes", "shoes.csv", "-o", "edges.csv", "--jobs", "1"):
        wait_for("edges.csv", 6)
        assert cli("sweep --shoes shoes.csv -o edges.csv").refused("another sweep")
    Path("edges.csv").write_bytes(Path("edges.csv").read_bytes()[:-30])
    assert "after the" in cli("sweep --shoes shoes.csv -o edges.csv --jobs 1").err
    assert is_complete(shoes)
    assert "wrote 0 rows" in cli("sweep --shoes shoes.csv -o edges.csv --jobs 1").err


def test_other_results_stay_whole(cli):
    save_shoes(2)
    cli("sweep --shoes shoes.csv -o edges.csv --jobs 1")
    before = Path("edges.csv").read_text()
    assert cli("sweep --shoes shoes.csv -o edges.csv --h17").refused("other rules")
    assert cli("sweep --shoes shoes.csv -o shoes.csv").refused("reads this file")
    save_shoes(3)
    assert cli("sweep --shoes shoes.csv -o edges.csv").refused("or input")
    assert Path("edges.csv").read_text() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "--vary"),
        ("--vary deck=1", "did you mean decks"),
        ("--vary decks=1,200", "1 to 100"),
        ("--vary das --vary das", "twice"),
        ("--vary das --jobs 0", "jobs"),
        ("--vary rsa", "resplit_aces"),
        ("--vary decks=1,2 --seen 5", "decks cannot vary"),
        ("--shoes none.csv --seen 5", "no --shoe or --seen"),
        ("--shoes none.csv", "No such file"),
        (f"--shoes {os.devnull}", "not a pipe, device or folder"),
        (f"--shoes {ROOT / 'LICENSE'}", "names the ranks"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(f"sweep {line} -o edges.csv").refused(cause)
    assert not Path("edges.csv").exists()


@pytest.mark.slow
@pytest.mark.parametrize("listens", [False, True])
def test_a_scheduler_that_is_not_there(cli, listens):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert cli(f"sweep --vary das --scheduler {address}").refused("cannot reach")


def test_a_game_whose_rules_conflict_is_one_bad_row(cli):
    ran = cli("sweep -r 'INF SPL0 play_21=true' --vary peek=PEEK,OBO,ENHC --jobs 1 --json")
    assert [bool(row["error"]) for row in ran.json["rows"]] == [False, True, False]
    assert "OBO settles a whole box" in ran.json["rows"][1]["error"]


def test_the_librarys_grid():
    grid = rule_grid(Rules(), "decks=1,2", "soft17")
    games = [(rules.decks, rules.soft17) for rules in grid]
    assert games == [(1, "S17"), (1, "H17"), (2, "S17"), (2, "H17")]


def test_a_file_pasted_from_markdown(cli):
    Path("shoes.csv").write_text(f"```csv\nA,2,3,4,5,6,7,8,9,10\n{'4,' * 9}16\n```\n")
    ran = cli("sweep --shoes shoes.csv --jobs 1 --json")
    assert [(row["line"], row["error"]) for row in ran.json["rows"]] == [(3, None)]
