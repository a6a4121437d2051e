"""Logs as other programs write them. Each has a sound round, and then one that is paid wrongly."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook

from bjcalc import AmbiguousError, InputError, Rules, check_rounds, settle
from tests.check.small_engine import Engine
from tests.support import ROOT

SAMPLES = ROOT / "tests" / "readers" / "logs"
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
    Path("log.csv").write_text("c1,c2,c3,up,hole,cash\nT,2,9,7,T,1\nT,8,,9,T,-1")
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


def kinds(rounds, rules="", **options):
    return [fault.kind for fault in check_rounds(rounds, Rules.parse(rules), **options).faults]


@pytest.mark.parametrize(
    "player",
    [
        ["8 2 T", "8 9"],
        ("82T", "89"),
        "['8 2 T', '8 9']",
        "8 2 T | 8 9",
        "8,2,T / 8,9",
        "[8, 2, 10], [8, 9]",
        [(8, 2, 10), (8, 9)],
        ["8", "8", "2", "T", "9"],
        "8|8|2|T|9",
        [[8, 2, 10], [np.int64(8), np.int64(9)]],
        "8 8 | 2 T 9",
    ],
)
def test_ways_to_write_split_hands(player):
    """A doubled 20 wins two bets, and 17 loses one."""
    assert settle(Rules(), player, "T 8", "split double stand").totals == (20, 17)
    assert kinds([{"player": player, "dealer": "T 8", "net": 1}]) == []


def test_actions_must_make_the_hands_that_are_listed():
    hands = {"player": [[8, 2, 3], [8, 9]], "dealer": "T 8", "net": 0}
    assert kinds([{**hands, "actions": "split stand hit stand"}]) == ["illegal_action"]


PAIR, TWO = ["stand", "hit", "double", "split"], ["stand", "hit", "double"]


@pytest.mark.parametrize(
    ("player", "actions", "legal", "shoe", "net"),
    [
        (
            [["9", "J"], ["9", "5"], ["9", "A"]],
            "split stand split stand stand",
            [PAIR, TWO, PAIR, TWO, TWO],
            "9 2 9 5 J 9 5 A Q",
            1,
        ),
        (
            ["9 J", "9 5", "9 A"],
            "split split stand stand stand",
            [PAIR, PAIR, TWO, TWO, TWO],
            "9 2 9 5 9 J 5 A Q",
            1,
        ),
        (  # the first hand's stand on 21 is forced, and is not logged
            ["T A", "T 5", "T 9", "T 2 5"],
            "split split stand split stand hit stand",
            [PAIR, PAIR, TWO, PAIR, TWO, TWO, TWO[:2]],
            "T 2 T 5 A T 5 T 9 2 5 Q",
            1,
        ),
    ],
)
def test_a_later_hand_is_resplit(player, actions, legal, shoe, net):
    logged = {"player": player, "dealer": "2 5 Q", "actions": actions, "legal": legal, "net": net}
    assert kinds([logged, {**logged, "shoe": shoe}], "S17 DAS SPL3 NS") == []
    assert settle(Rules(max_hands=4), player, "2 5 Q", actions).net == net


def natural(bet, net):
    return {"player": "A K", "dealer": "9 T", "bet": bet, "net": net}


def loss(bet, net):
    return {"player": "T 8", "dealer": "9 T", "actions": "stand", "bet": bet, "net": net}


@pytest.mark.parametrize(
    ("rounds", "faults"),
    [
        ([natural("2,500", 3750), natural(1000, "$1,500.00"), loss("$10", "($10.00)")], []),
        ([natural("1.000", "1.500"), loss("0.500", -0.5), loss(1, "-1.000")], []),
        ([natural("1.000", 1500), loss("2,50 €", -2.5), natural(1, "1,500")], []),
        ([loss("1$0", -10), loss(10, -10)], ["malformed"]),
        ([loss(None, -1), loss("", -1), loss(10, -10)], ["malformed"] * 2),
        ([loss(None, -1), loss("", -1)], []),
        ([natural(0.25, 0.37), natural("0.25", "$0.38"), natural(0.25, 0.375)], []),
        ([natural(0.25, 0.36), natural(0.25, 0.39), natural(0.25, 0.372)], ["wrong_payout"] * 3),
        ([natural(5, 7), natural(0.1, 0.14), loss(0.25, -0.24)], ["wrong_payout"] * 3),
        ([natural(0.001, 0)], ["wrong_payout"]),
        ([{**loss(0.25, net), "actions": "surrender"} for net in (-0.12, -0.13)], []),
        # The blackjack's 0.375 is paid as 0.37, and the insurance of 0.125 costs 0.13.
        ([{**natural(0.25, 0.24), "dealer": "A 9", "insurance": True}], []),
    ],
)
def test_amounts(rounds, faults):
    assert kinds(rounds) == faults


def test_a_point_that_may_mark_thousands():
    with pytest.raises(
        AmbiguousError, match=r"line 2: the bet is '1\.000', which may be 1 or 1000"
    ):
        check_rounds([loss("500", "-500"), loss("1.000", "-1.000")])


def test_a_row_that_ends_before_its_bet(tmp_path):
    (tmp_path / "log").write_text("player,dealer,net,bet\nT8,9T,-5,5\nT8,9T,-1")
    assert kinds(tmp_path / "log") == ["malformed"]


@pytest.mark.parametrize(
    ("name", "rounds", "line", "says"),
    [
        ("log-stake.csv", 5, 5, "a natural: the right net is +30"),
        ("log-running-total.csv", 6, 6, "19 against 18: the right net is +1"),
        ("log-row-per-hand.csv", 4, 7, "18 against 18: the right net is +0"),
    ],
)
def test_the_one_planted_fault(name, rounds, line, says):
    result = check_rounds(SAMPLES / name, Rules.parse("6D S17 DAS"))
    (fault,) = result.faults
    assert (result.rounds, fault.line, fault.kind) == (rounds, line, "wrong_payout")
    assert says in fault.message


def test_totals_are_not_cards():
    totals = {"player_total": 25, "dealer_total": 26, "result": "loss"}
    for log, columns in [
        (SAMPLES / "log-totals-only.csv", None),
        ([totals], None),
        ([totals], {"player": "player_total", "dealer": "dealer_total"}),
        ([{"player": "T 5 T", "dealer": 26, "net": -1}], None),
    ]:
        with pytest.raises(InputError, match="holds totals, and the check needs the cards"):
            check_rounds(log, columns=columns)


@pytest.mark.parametrize(
    ("results", "faults"),
    [((2, -1), []), (("win", "loss"), []), (("loss", "win"), ["wrong_payout"])],
)
@pytest.mark.parametrize("split", [("", ""), ("split", ""), ("split", "split")])
def test_a_row_for_each_hand(results, faults, split):
    rows = [
        {"round": 1, "player": player, "dealer": "T 8", "actions": f"{first} {action}", "net": net}
        for player, first, action, net in zip(
            ("8 2 T", "8 9"), split, ("double", "stand"), results, strict=True
        )
    ]
    assert kinds(rows) == faults


def test_seats_of_one_round_are_no_split():
    hands = [(1, "A K", 1.5), (1, "A 8", 1), (2, "T 9", 1), (2, "9 8", -1)]
    rows = [{"round": n, "player": cards, "dealer": "T 8", "net": net} for n, cards, net in hands]
    result = check_rounds(rows)
    assert (result.rounds, result.faults) == (4, ())


def save(rounds):
    Path("log.jsonl").write_text("\n".join(map(json.dumps, rounds)))


def played(net, **more):
    """An honest engine's rounds, with the net and other fields as functions of the true net."""
    for logged in Engine().log(150, seed=1):
        true = logged.pop("net")
        yield logged | {name: field(true) for name, field in (net | more).items()}


def test_a_misleading_heading_gets_advice_that_works(cli):
    save(played({"Total Win": float, "Reward ($)": lambda net: net + 1}))
    ran = cli("check rounds log.jsonl")
    assert ran.refused("'Total Win' (not read), 'Reward ($)' (net)")
    (advice,) = re.findall(r"--column \S+\w", ran.err)
    assert cli(f"check rounds log.jsonl {advice}").status == 1
    assert cli("check rounds log.jsonl --column net=Total_Win").status == 0


def test_a_bet_under_an_unknown_name(cli):
    save(played({"net": lambda net: 25 * net}, chips=lambda _: 25))
    assert cli("check rounds log.jsonl").refused("--column bet=chips")
    assert cli("check rounds log.jsonl --column bet=chips").status == 0
    assert cli("check rounds log.jsonl --column bet=").status == 1


def test_a_wager_that_takes_in_doubles(cli):
    save(played({"net": float}, wager=lambda net: 2 if abs(net) == 2 else 1))
    assert cli("check rounds log.jsonl").refused("'wager' (bet)")
    assert cli("check rounds log.jsonl --column bet=").status == 0


def test_documented_or_named_columns_get_their_verdict(cli):
    save(played({"net": lambda net: net + 1}, table=lambda _: 7))
    assert cli("check rounds log.jsonl").status == 1
    sample = SAMPLES / "log-running-total.csv"
    assert cli(f"check rounds {sample} --column 'net=Net Profit'").status == 1


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_text_that_is_not_utf_8(cli, encoding):
    advice = "not UTF-8 text; save it as UTF-8 (in Excel, as CSV UTF-8)"
    data = ("player,dealer,net,who\n" + "T9,T8,1,Al\n" * 2000 + "T9,T8,1,Zoë").encode(encoding)
    Path("log.csv").write_bytes(data)
    assert cli("check rounds log.csv").refused(f"log.csv: {advice}")
    command = [sys.executable, "-m", "bjcalc", "check", "rounds", "-"]
    piped = subprocess.run(command, input=data, capture_output=True, cwd=ROOT, check=False)
    assert (piped.returncode, advice in piped.stderr.decode()) == (2, True)
