"""Logs as other programs write them. Each has a sound round, and then one that is paid wrongly."""

import json
from pathlib import Path

import pytest
from openpyxl import Workbook

from bjcalc import check_rounds

SOUND = {"player": "T 2 9", "dealer": "7 T", "actions": "hit", "net": 1}
WRONG = {"player": "T 9", "dealer": "9 T", "actions": "stand", "net": 1}
LOGS = {
    "an array": json.dumps([SOUND, WRONG]),
    "an array, indented, under a key": json.dumps({"seed": 1, "rounds": [SOUND, WRONG]}, indent=1),
    "plain names": "Player,Player Cards,Dealer Cards,Outcome\nAl,T 2 9,7 T,Win\nAl,T 9,9 T,WON",
    "a column a card": "card1,card2,card3,dealer_card_1,dealer_card_2,result\n"
    "10,2,9.0,7,10,1\n10,9,0,9,10,1",
    "totals beside cards": "player,player_hand,dealer_hand,profit\n21,T29,7T,1\n19,T9,9T,1",
    "lists": """hands,dealer,moves,win
        "[[8, 3, 9], [8, 10]]","[6, 10, 5]","[['P', 'D'], ['S']]",-3
        "[[10, 9]]","[9, 10]",[['S']],1""",
    "a row of totals": "player,dealer,actions,net\nT 2 9,7 T,hit,1\nT 9,9 T,stand,1\nTotal,,,2",
    "a line break": 'player,dealer,net,note\nT 2 9,7 T,1,"two\nlines"\nT 9,9 T,1,',
}


@pytest.mark.parametrize("name", LOGS)
def test_kinds_of_log(tmp_path, name):
    (tmp_path / "log").write_text(LOGS[name])
    result = check_rounds(tmp_path / "log")
    assert (result.rounds, result.fault_counts) == (2, {"wrong_payout": 1})
    assert "19 against 19" in result.faults[0].message


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in (list(SOUND), SOUND.values(), WRONG.values(), ["T 9", "9 T", "stand", "=1-1"]):
        book.active.append(list(row))
    book.save(tmp_path / "log.xlsx")
    wrong, unsaved = check_rounds(tmp_path / "log.xlsx").faults
    assert (wrong.line, wrong.kind) == (3, "wrong_payout")
    assert "no saved value" in unsaved.message


def test_columns_that_need_naming(cli):
    Path("log.csv").write_text("c1,c2,c3,up,hole,cash\nT,2,9,7,T,1\nT,9,,9,T,0")
    assert cli("check rounds log.csv").refused("--column player=c1,c2")
    named = "check rounds log.csv --column player=c1,c2,c3 --column dealer=up,hole"
    assert cli(named).refused("--column net=")
    assert cli(f"{named} --column net=csah").refused("did you mean cash")
    assert cli(f"{named} --column net=Cash").status == 0
    Path("log.csv").write_text("player,dealer,profit,reward\nT 9,9 T,0,1")
    assert cli("check rounds log.csv").refused("--column net=profit")


@pytest.mark.parametrize(
    ("player", "dealer", "net", "fault"),
    [
        ("6 5 9", "7 T", 2, None),
        ("6 5 9", "7 T", 1, None),
        ("6 5 9", "7 T", 3, "wrong_payout"),
        ("T 6", "T 6", -0.5, None),
        ("8 8 3 9 T", "6 T 5", -3, None),
        ("T 6 T 2", "T 7", -1, "illegal_action"),
        ("T 9", "T 6", 1, "dealer_stop"),
    ],
)
def test_with_no_actions_any_legal_ones_will_do(player, dealer, net, fault):
    result = check_rounds([{"player": player, "dealer": dealer, "net": net}])
    assert [own.kind for own in result.faults] == [fault] * bool(fault)
