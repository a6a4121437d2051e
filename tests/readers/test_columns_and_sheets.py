"""Files that need a column or a sheet named, or that are told what they are.

Those in files/ each have a planted error. The others are written here, with worked results.
"""

import csv
import json
import random
import re
import shutil
import warnings
from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.styles import PatternFill

import bjcalc
from bjcalc.readers.logs.read_rounds import read_rounds
from bjcalc.readers.read_shoes import read_shoes
from tests.readers.saving import following, workbook, write, write_lines

FILES = Path(__file__).with_name("files")
SIX_DECKS, INFINITE = '--rules "6D S17 DAS"', '--rules "INF S17 DAS"'
PLANTED = ["hard 13 v 3", "soft 17 v 4"]
CELLS = list(csv.reader((FILES / "rows-other-names.csv").read_text().splitlines()))[1:]
"""A chart with those errors, as (total, upcard, kind, action)."""


@pytest.fixture(autouse=True)
def _samples(cli):
    shutil.copytree(FILES, ".", dirs_exist_ok=True)


def mistakes(ran):
    return [f"{mistake['hand']} v {mistake['up']}" for mistake in ran.json["mistakes"]]


def faults(ran):
    return [(fault["kind"], fault["line"]) for fault in ran.json["faults"]]


def places(mismatches):
    return [(m["total"] or m["hand"], m["up"], m["action"]) for m in mismatches]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("log-card-words.csv", ("wrong_payout", 3)),
        ("log-action-words.csv", ("wrong_payout", 4)),
        ("log-no-result.csv", ("dealer_stop", 3)),
        ("log-nested.jsonl", ("dealer_stop", 4)),
    ],
)
def test_logs_that_need_no_flags(cli, name, expected):
    assert faults(cli(f"check rounds {name} --json")) == [expected]


def test_one_fault_is_no_ground_to_name_another_preset(cli):
    ran = cli(f"check rounds log-action-words.csv {SIX_DECKS}")  # Free Bet would excuse its double
    assert "No change of the rules explains" in ran.out and "free-bet" not in ran.out


def as_objects(cards):
    return [{"rank": card, "suit": "clubs"} for card in cards]


@pytest.mark.parametrize(
    "nested",
    [
        lambda p, d, net: {"player": {"cards": p}, "dealer": {"cards": d}, "result": {"net": net}},
        lambda p, d, net: {"e": {"round": {"hands": {"dealer": d, "player": p}, "profit": net}}},
        lambda p, d, net: {"hands": [{"cards": p, "net": net}], "dealer": {"hand": {"cards": d}}},
        lambda p, d, net: {"player": as_objects(p), "dealer": as_objects(d), "net": net},
    ],
)
def test_nested_rounds_on_lines_in_a_document_and_in_memory(cli, nested):
    rounds = [nested(["T", "9"], ["T", "8"], 1), nested(["K", "Q"], ["6", "5", "9"], -1)]
    write_lines("log.jsonl", [*rounds, {"type": "turn", "action": "hit"}])
    Path("log.json").write_text(json.dumps({"run": {"seats": [{"id": 1}], "log": rounds}}))
    for name in ("log.jsonl", "log.json"):
        assert faults(cli(f"check rounds {name} --json")) == [("wrong_payout", 2)]
    assert [fault.line for fault in bjcalc.check_rounds(rounds).faults] == [2]


def test_a_log_under_other_headings(cli):
    command = "check rounds log-first-and-final.csv"
    assert cli(command).refused("Cards are under 'p_start', 'p_end', 'd_start' and 'd_end'")
    assert faults(following(cli, command, "p_end", "d_end")) == [("wrong_payout", 3)]
    write_lines("log.jsonl", [{"x": {"me": "A K", "bank": "9 9"}, "net": 1}] * 2)
    ran = following(cli, "check rounds log.jsonl", "x.me", "x.bank")
    assert faults(ran) == [("wrong_payout", 1), ("wrong_payout", 2)]
    assert cli("check rounds log.jsonl --column player=x.mee").refused("did you mean x.me?")


@pytest.mark.parametrize("results", [(1, -1), ("won", "lost")])
def test_an_unread_column_that_may_be_the_result(cli, results):
    rows = [["T 9", "T 8", "stand", result] for result in results]
    write("log.csv", [["player", "dealer", "actions", "How it went"], *rows])
    assert faults(following(cli, "check rounds log.csv")) == [("wrong_payout", 3)]
    assert "the log has no results" in cli("check rounds log.csv --column net=").out


def test_one_round_without_its_result_is_malformed(cli):
    write("log.csv", [["player", "dealer", "net"], ["T 9", "T 8", "NA"], ["T 9", "T 8", 1]])
    assert faults(cli("check rounds log.csv --json")) == [("malformed", 2)]


@pytest.mark.parametrize(
    "text",
    [
        (FILES / "log-prose.txt").read_text(),
        "Round 1: Player has K, 9 and Dealer has 10, 8\nRound 2: Player has 5, 9 and Dealer has 7",
        "Player K♠ 9♦ Dealer 10♣ 8♥ win\nPlayer 5♠ 9♦ Dealer 7♣ J♥ loss",
        "- player: [K, 9]\n  dealer: [10, 8]\n- player: [5, 9]\n  dealer: [7, J]",
        "Welcome, friend\nYou drew a King, then a Nine\nDealer stands, you win\n",
    ],
)
def test_free_text_is_shown_a_round_that_is_read(cli, text):
    Path("log.txt").write_text(text, encoding="utf-8")
    ran = cli("check rounds log.txt")
    assert ran.refused("free text") and "--column" not in ran.err
    Path("log.json").write_text(re.search(r"\{.*\}", ran.err)[0])
    assert cli("check rounds log.json").status == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check chart chart.yaml", "YAML is not read, and JSON is"),
        ("check chart private-labels.csv", "line 20"),
        ("side side-third-card.toml", "row 1: it can never apply"),
        ("side side-third-card.toml", "sees only the player's first two cards"),
        ("side side-table.md", "21plus3.toml"),
        ("check chart two-charts.xlsx --sheet Finale", "did you mean Final?"),
        ("check chart rows-other-names.csv --sheet Final", "it is no workbook"),
        ("check chart merged-legend.xlsx --column hand=x", "--column is for a table"),
        ("edge --sheet Final", "no option names one"),
    ],
)
def test_refusals_name_the_cause(cli, command, cause):
    assert cli(command).refused(cause)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["merged-legend.xlsx", "workbook-extension.xlsx"])
def test_a_legend_and_an_extension_are_passed_over(cli, name):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        assert mistakes(cli(f"check chart {name} {SIX_DECKS} --json")) == PLANTED
    assert not caught


@pytest.mark.slow
def test_a_chart_on_each_sheet(cli):
    assert cli("check chart two-charts.xlsx").refused("Its sheets are 'Final' and 'Draft'")
    assert mistakes(following(cli, f"check chart two-charts.xlsx {SIX_DECKS}")) == PLANTED
    edge = following(cli, f"edge --strategy two-charts.xlsx {SIX_DECKS}")
    assert edge.json["ev"] == pytest.approx(-0.00447111, abs=5e-9)


def test_a_chart_in_some_of_the_sheets():
    header, *rows = load_workbook("two-charts.xlsx")["Final"].values
    workbook(
        "book.xlsx",
        Old=[header, ["hard 9", *"S" * 10]],
        A=[header, *rows[:9]],
        B=[header, *rows[9:]],
    )
    whole = bjcalc.read_chart("two-charts.xlsx", sheet="final").chart
    assert bjcalc.read_chart("book.xlsx", sheet="A,B").chart == whole


@pytest.mark.slow
def test_a_chart_under_other_headings(cli):
    ran = following(cli, f"check chart rows-other-names.csv {SIX_DECKS}", "points", "dealer_points")
    assert mistakes(ran) == PLANTED
    rows = [{"s": {"n": n, "vs": up, "kind": kind}, "do": do} for n, up, kind, do in CELLS]
    write_lines("chart.jsonl", rows)
    ran = following(cli, f"check chart chart.jsonl {SIX_DECKS}", "s.n", "s.vs", "do")
    assert mistakes(ran) == PLANTED


@pytest.mark.parametrize("total_of_a_pair", ["NA", "16"])
def test_na_is_an_empty_cell(total_of_a_pair):
    rows = [
        [kind, *((total_of_a_pair, n) if kind == "pair" else (n, "NA")), up, action]
        for n, up, kind, action in CELLS
    ]
    write("chart.csv", [["hand_type", "total", "pair_rank", "upcard", "action"], *rows])
    columns = {"hand": "points", "upcard": "dealer_points"}
    clean = bjcalc.read_chart("rows-other-names.csv", columns=columns)
    assert bjcalc.read_chart("chart.csv").chart == clean.chart


@pytest.mark.parametrize("form", ["[{} {}]", "[{}, {}]", "array([{}, {}])", "({}, {})"])
def test_a_q_table_with_lists_of_values(cli, form):
    header, *rows = csv.reader(Path("q-table-tuples.csv").read_text().splitlines())
    write("q.csv", [header, *([state, form.format(*q.strip("[]").split())] for state, q in rows)])
    ran = cli("check chart q.csv --rules gymnasium --json")
    assert ran.status == 0 and ran.json["ev"] == pytest.approx(-0.04311311, abs=5e-9)


@pytest.mark.slow
def test_values_under_other_headings(cli):
    command = f"check evs evs-long-names.csv {INFINITE} --json"
    assert cli(command).refused("none is known as the upcard or ev")
    flags = (
        "--column upcard=dealer_cards --column stand=avg_return_stand --column hit=avg_return_hit"
    )
    ran = cli(f"{command} {flags}")
    assert (ran.json["compared"], places(ran.json["mismatches"])) == (60, [("A,7", "9", "hit")])


@pytest.mark.slow
@pytest.mark.parametrize("on_its_side", [False, True])
def test_values_for_some_upcards(cli, on_its_side):
    rows = list(csv.reader(Path("evs-some-upcards.csv").read_text().splitlines()))
    if on_its_side:
        rows.append(["16", *"-" * 8])
        rows = list(zip(*rows, strict=True))
    write("evs.csv", rows)
    ran = cli(f"check evs evs.csv {INFINITE} --json")
    assert ran.json["compared"] == 24
    assert places(ran.json["mismatches"]) == [("hard 19", "3", "stand")]
    assert "it leaves out the upcards 10 and A" in ran.json["assumptions"]


@pytest.mark.slow
def test_other_rules_are_found_through_noise(cli):
    ran = cli(f"check evs evs-simulated.csv {INFINITE} --json")
    assert (ran.json["fits_better"]["changes"], ran.json["outliers"]) == (["H17"], [])
    assert 0.0007 < ran.json["noise"] < 0.0013
    advice = re.search(r"--tolerance \S+", " ".join(ran.json["diagnosis"]))[0]
    assert cli(f"check evs evs-simulated.csv {INFINITE} --h17 {advice}").status == 0


@pytest.mark.slow
@pytest.mark.parametrize("deviation", [0.0003, 0.01])
def test_noise_is_measured_and_its_outlier_named(deviation):
    rules, dice = bjcalc.Rules.parse("INF S17 DAS"), random.Random(1)
    solution = bjcalc.solve(rules)
    exact = [
        {"hand": f"T,{card}", "upcard": up, "action": action, "ev": ev}
        for card in range(2, 10)
        for up in range(1, 11)
        for action, ev in solution.hand((10, card), up).ev.items()
    ]
    noisy = [row | {"ev": round(dice.gauss(row["ev"], deviation), 6)} for row in exact]
    noisy[40]["ev"] += 12 * deviation
    check = bjcalc.check_evs(noisy, rules)
    assert check.noise == pytest.approx(deviation, rel=0.2) and check.fits_better is None
    assert [outlier.stated.line for outlier in check.outliers] == [41]
    biased = [row | {"ev": round(row["ev"] + deviation, 6)} for row in exact]
    assert bjcalc.check_evs(biased, rules).noise is None


def test_indices_under_other_headings(cli):
    plain = bjcalc.read_indices("indices-plain-header.csv")
    rows = [["Do", "From", "Mine", "Dealer"], ["Stand", 0, 16, "Ten"], ["Stand", 2, 12, "H3"]]
    rows.append(["Double", 1, 9, 2])
    workbook("i.xlsx", Notes=[["mine"]], Hi_Lo=rows)
    columns = {"hand": "Mine", "action": "Do", "count": "From"}
    assert bjcalc.read_indices("i.xlsx", columns=columns, sheet="Hi Lo") == plain
    assert following(cli, "chart --indices i.xlsx", "Mine", "Do", "From").status == 0


def test_flags_say_which_of_two_files_they_are_for(cli):
    command = "chart --strategy two-charts.xlsx --indices indices-plain-header.csv"
    assert cli(f"{command} --sheet Final").refused('--sheet "strategy:Final"')
    assert cli(f'{command} --sheet "strategy:Final"').status == 0


def test_shoes_under_other_headings(cli):
    rows = [["c1", "hi", *range(2, 10), "lo"], ["x", 16, *[4] * 8, 3]]
    write("shoes.csv", rows)
    workbook("shoes.xlsx", Old=[["a"]], New=rows)
    for name, sheet in (("shoes.csv", None), ("shoes.xlsx", "New")):
        [shoe] = read_shoes(name, {"A": "lo", "10": "hi"}, sheet)
        assert shoe.counts == [3, *[4] * 8, 16]
    ran = following(cli, "sweep --shoes shoes.csv --jobs 1", "lo", "hi")
    assert ran.status == 0 and "could not be valued" not in ran.err


def test_a_log_on_one_sheet_with_a_coloured_cell_far_below(cli):
    header = ["player", "dealer", "net"]
    book = workbook("log.xlsx", Mon=[header, ["T 9", "T 8", -1]], Tue=[header, ["T 9", "T 8", 1]])
    book["Tue"]["A1048576"].fill = PatternFill("solid", fgColor="FFFF00")
    book.save("log.xlsx")
    assert faults(cli("check rounds log.xlsx --sheet Mon --json")) == [("wrong_payout", 2)]
    assert cli("check rounds log.xlsx --sheet Tue").status == 0


@pytest.mark.slow
def test_a_workbook_of_50_000_rounds():
    rows = [[n, "T 6 5", "9 T", "hit", 10, 10] for n in range(50_000)]
    workbook("log.xlsx", Log=[["round", "player", "dealer", "actions", "bet", "net"], *rows])
    assert sum(logged.net for _, logged in read_rounds("log.xlsx", [])) == 500_000
