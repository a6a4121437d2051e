"""What `check evs` and `check chart` let pass, and when they give no verdict."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook

from bjcalc import (
    AmbiguousError,
    InputError,
    Row,
    Rules,
    check_chart,
    check_evs,
    read_chart,
    solve,
)
from bjcalc.game.charts.chart import code
from tests.support import ROOT, TEXTBOOK, close, reference

SAMPLES = ROOT / "tests" / "samples"
INFINITE = Rules.parse("INF S17 SPL0")
UPS = "2,3,4,5,6,7,8,9,10,A"


def saved(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def farmers_values(spell):
    """Some of his values for the default game, each written anew."""
    return [
        {"hand": f"{row['card1']},{row['card2']}", "up": row["up"]}
        | {action: spell(float(row[action])) for action in ("stand", "hit", "double")}
        for row in reference("default_game_hands")[::9]
        if row["hit"] and row["double"]
    ]


@pytest.mark.slow
@pytest.mark.parametrize("zero", ["0", "0.00", "0%"])
@pytest.mark.parametrize(
    "layout", ["hand,upcard,ev\nT6,T,{0}\nA7,9,{0}", f",{UPS}\nH16" + ",{0}" * 10]
)
def test_zeros_fail(tmp_path, zero, layout):
    result = check_evs(saved(tmp_path, layout.format(zero)), INFINITE)
    assert (len(result.mismatches), result.tolerance) == (result.compared, 0.005)


@pytest.mark.slow
def test_two_places_pass_and_one_does_not():
    assert check_evs(farmers_values("{:.2f}".format)).agrees
    assert not check_evs(farmers_values("{:.1f}".format)).agrees


@pytest.mark.slow
@pytest.mark.parametrize(
    "spell",
    [
        np.float32,
        lambda value: float(np.float32(value)),
        lambda value: f"{np.float32(value):.9f}",
        lambda value: f"{float(np.float32(100 * value))}%",
        lambda value: f"{100 * float(np.float32(value))}%",
    ],
)
def test_values_that_went_through_float32(spell):
    rows = farmers_values(spell)
    assert check_evs(rows).agrees
    rows[5]["hit"] = farmers_values(lambda value: spell(value + 2e-6))[5]["hit"]
    assert [mismatch.stated.line for mismatch in check_evs(rows).mismatches] == [6]


def test_doubles_are_not_held_to_float32():
    result = check_evs(farmers_values(lambda value: f"{value + 1e-8:.10f}"))
    assert len(result.mismatches) == result.compared


@pytest.mark.slow
def test_a_tolerance_replaces_the_places_and_is_printed(cli):
    # Farmer has -0.099039 for hitting A,7 against 9.
    Path("evs.csv").write_text("hand,up,hit\nA7,9,-0.096000")
    assert "the tolerance of 1e-06" in cli("check evs evs.csv").out
    loose = cli("check evs evs.csv --tolerance 0.4%")
    assert (loose.status, "the tolerance of 0.004" in loose.out) == (0, True)
    rough = [{"hand": "A7", "up": 9, "hit": "-0.10"}]
    assert (check_evs(rough).agrees, check_evs(rough, tolerance=1e-4).agrees) == (True, False)
    with pytest.raises(InputError, match="tolerance"):
        check_evs(rough, tolerance=-1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("value", "number_format", "tolerance", "agrees"),
    [
        (-0.099, "General", 1e-3, True),
        (-0.099, "0.0000", 1e-4, True),
        (-0.099, "0.000000", 1e-6, False),
        (-0.099, "#,##0.000000_);[Red](#,##0.000000)", 1e-6, False),
        (-0.099, "0.0000%", 1e-6, False),
        (-0.099, "0.0000E+00", 1e-6, False),
        (-0.09900000000000002, "0.00%", 1e-4, True),
        (-0.097039, "0.00", 1e-6, False),
    ],
)
def test_a_cells_format_gives_its_places(tmp_path, value, number_format, tolerance, agrees):
    book = Workbook()
    book.active.append(["hand", "up", "hit"])
    book.active.append(["A7", 9, value])
    for cell in book.active[2]:
        cell.number_format = number_format if cell.column == 3 else "0.00"
    book.save(tmp_path / "evs.xlsx")
    result = check_evs(tmp_path / "evs.xlsx")
    assert (result.tolerance, result.agrees) == (close(tolerance), agrees)


def test_trailing_zeros_in_a_workbook():
    result = check_evs(SAMPLES / "evs-trailing-zeros.xlsx")
    assert (result.compared, [m.stated.value for m in result.mismatches]) == (5, [0.04, 0.48])


def test_a_grid_with_busted_totals():
    result = check_evs(SAMPLES / "evs-bust-rows.csv", INFINITE)
    assert (result.compared, result.agrees) == (90, True)


# With an infinite shoe, standing against a ten (Wizard of Odds, appendix 1).
@pytest.mark.parametrize(
    ("lines", "compared"),
    [
        ("hand,up,stand|16,T,-0.540430|22,T,-1|26,T,-1|31,T,0", 1),
        ("hand,up,stand|hard 16,T,-0.540430|hard 22,T,-1", 1),
        ("total,soft,up,stand|16,no,T,-0.540430|23,no,T,-1|22,yes,T,0", 1),
        ("hand,up,stand|16,T,-0.540430|22,T,-0.540430|33,T,-0.540430", 3),
        ("hand,up,stand|22,T,-0.540430|26,T,-0.540430", 2),
        ("card1,card2,up,stand|2,2,T,-0.540430|2,6,T,-0.540430", 2),
    ],
)
def test_busts_are_told_from_cards(tmp_path, lines, compared):
    result = check_evs(saved(tmp_path, lines.replace("|", "\n")), INFINITE)
    assert (result.compared, result.agrees) == (compared, True)


@pytest.mark.slow
def test_a_grid_that_only_its_file_names(tmp_path):
    assert check_evs(SAMPLES / "hit.csv", INFINITE).agrees
    shutil.copy(SAMPLES / "hit.csv", tmp_path / "double-deck.csv")
    with pytest.raises(AmbiguousError, match="look like those of hit"):
        check_evs(tmp_path / "double-deck.csv", INFINITE)


def hit_values(header):
    lines = list(csv.reader((SAMPLES / "hit.csv").read_text().splitlines()))
    rows = (f"{row[0]},{up},{row[n]}" for row in lines[1:] for n, up in enumerate(lines[0]) if n)
    return "\n".join([header, *rows])


def hit_grid(title, prefix="H"):
    return title + (SAMPLES / "hit.csv").read_text().replace("\nH", f"\n{prefix}")


@pytest.mark.slow
def test_other_headings_are_listed_and_the_documented_ones_get_a_verdict(cli):
    def run(header):
        Path("evs.csv").write_text(hit_values(header))
        return cli("check evs evs.csv -r 'INF S17 SPL0' --json")

    guessed = run("player,dealer,value")
    assert guessed.status == 2
    assert "'player' for hand, 'dealer' for upcard, 'value' for ev" in " ".join(guessed.err.split())
    assert run("hand,upcard,hit").status == 0
    named = run("hand,upcard,ev")
    assert named.status == 1
    assert "look like those of hit" in named.json["diagnosis"][-1]


@pytest.mark.parametrize("title", ["", "EV", "Double deck\n"])
@pytest.mark.slow
def test_a_grid_whose_action_is_a_guess(tmp_path, title):
    with pytest.raises(AmbiguousError, match="or else Best"):
        check_evs(saved(tmp_path, hit_grid(title)), INFINITE)


@pytest.mark.parametrize(
    ("title", "agrees"), [("Hit", True), ("Hit\n", True), ("Best", False), ("Stand\n", False)]
)
@pytest.mark.slow
def test_a_titled_grid_gets_its_verdict(tmp_path, title, agrees):
    assert check_evs(saved(tmp_path, hit_grid(title)), INFINITE).agrees == agrees


@pytest.mark.slow
def test_unnamed_values_that_mostly_pass_as_the_best(tmp_path):
    standing = (SAMPLES / "evs-bust-rows.csv").read_text().removeprefix("Stand")
    with pytest.raises(AmbiguousError, match="look like those of stand"):
        check_evs(saved(tmp_path, standing), INFINITE)


def test_a_grid_of_the_best_after_one_of_hitting(tmp_path):
    standing_on_20 = (SAMPLES / "evs-bust-rows.csv").read_text().splitlines()[9]
    text = f"{hit_grid('Hit')}\nBest,{UPS}\nH{standing_on_20}"
    result = check_evs(saved(tmp_path, text), INFINITE)
    assert (result.compared, result.agrees) == (100, True)


@pytest.mark.slow
def test_bare_totals_that_may_be_soft(tmp_path):
    with pytest.raises(AmbiguousError, match="for hard rows"):
        check_evs(saved(tmp_path, hit_grid("Stand", "")), INFINITE)
    assert not check_evs(saved(tmp_path, hit_grid("Stand\nHard", "")), INFINITE).agrees


def test_low_totals_that_never_split_are_hard():
    rules = Rules.parse("6D S17 DAS")
    chart = read_chart(SAMPLES / "low-totals-first.csv", rules=rules).chart
    assert chart.cells[Row("pair", 10), 6] == ()
    assert solve(rules, chart=chart).ev == close(-0.02409125, 1e-8)


def textbook_block(kind, values):
    lines = ((value, TEXTBOOK.line(Row(kind, value))) for value in values)
    return "".join(f"{value},{','.join(map(code, line))}\n" for value, line in lines)


def test_low_numbers_beside_the_low_totals_are_pairs(tmp_path):
    never_splits = "".join(f"{value}{',S' * 10}\n" for value in range(2, 12))
    hard, soft = textbook_block("hard", range(5, 21)), textbook_block("soft", range(13, 21))
    path = saved(tmp_path, f",{UPS}\n{never_splits}Hard\n{hard}Soft\n{soft}")
    assert read_chart(path).chart.cells[Row("pair", 8), 6] == ("stand",)
    with pytest.raises(AmbiguousError, match="for pair rows"):
        check_chart(read_chart(path))


def test_a_chart_with_busted_totals(tmp_path):
    busts = "".join(f"{value}{',S' * 10}\n" for value in range(21, 27))
    hard, soft = textbook_block("hard", range(5, 21)), textbook_block("soft", range(13, 21))
    with_busts = read_chart(saved(tmp_path, f",{UPS}\n{hard}{busts}Soft\n{soft}"))
    assert with_busts.chart == read_chart(saved(tmp_path, f",{UPS}\n{hard}Soft\n{soft}")).chart


@pytest.mark.slow
def test_a_policy_with_its_actions_the_other_way_round(cli):
    policy = {
        str((total, up, soft)): int(TEXTBOOK.cells[Row(kind, total), up][-1] == "stand")
        for soft, kind, lowest in [(0, "hard", 4), (1, "soft", 12)]
        for total in range(lowest, 21)
        for up in range(1, 11)
    }
    Path("policy.json").write_text(json.dumps(policy))
    command = "check chart policy.json -r 'INF S17 ND SPL0 NS'"
    assert cli(command).refused("--code 0=H --code 1=S")
    assert cli(f"{command} --code 0=H --code 1=S").status == 0
    assert cli(f"{command} --code 0=S --code 1=H").status == 1
