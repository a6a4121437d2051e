import csv
import json
import runpy
from dataclasses import asdict
from functools import cache
from pathlib import Path

import pytest

from bjcalc import Rules, check_rounds, deals, solve
from tests.check.small_engine import FAULTS, Engine
from tests.support import ROOT, close

NDAS = Rules(das=False)
stacked = cache(deals)


@pytest.fixture
def check(tmp_path):
    def run(rounds, rules=NDAS):
        (tmp_path / "log.jsonl").write_text("".join(json.dumps(r) + "\n" for r in rounds))
        return check_rounds(tmp_path / "log.jsonl", rules)

    return run


def logged(player, dealer, actions, net, **more):
    return {"player": player, "dealer": dealer, "actions": actions, "net": net, **more}


def passes_the_deals(engine):
    def plays(deal):
        cards, actions = deal.shoe.split()[::-1], deal.actions.split()[::-1]
        try:
            played, legal = engine.play(
                lambda _: cards.pop(), lambda *_: actions.pop(), deal.insurance
            )
        except IndexError:
            return False
        return played.items() <= asdict(deal).items() and legal == list(map(list, deal.legal))

    return all(map(plays, stacked(NDAS)))


@pytest.mark.slow
def test_a_sound_engine_passes(check):
    assert passes_the_deals(Engine(das=False))
    result = check(Engine(das=False).log(60_000, seed=1))
    assert (result.rounds, result.faults, result.fair) == (60_000, (), True)
    assert max(abs(frequency.z) for frequency in result.frequencies) < 4


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_caught(check, fault):
    assert not passes_the_deals(Engine(fault, das=False))
    assert check(Engine(fault, das=False).log(6000, seed=2)).faults


@pytest.mark.slow
def test_a_dealer_saved_from_one_bust_in_ten_raises_the_alarm(check):
    result = check(Engine(das=False).log(30_000, seed=3, rescues=0.1))
    assert not result.faults
    assert "dealer bust" in [f.event for f in result.frequencies if f.alarm and f.z < 0]


@pytest.mark.slow
def test_a_long_honest_log_raises_no_alarm(check):
    assert check(Engine().log(500_000, seed=4), Rules()).agrees


@pytest.mark.parametrize(
    ("round_", "kind", "says"),
    [
        (
            logged("A A T 8", "9 T", "hit hit stand", -1),
            "wrong_payout",
            "20 against 19: the right net is +1,",
        ),
        (logged("T 9", "A 4 7", "stand", 1), "dealer_stop", "must draw on 12"),
        (logged("T 3", "6 9", "stand", -1), "dealer_stop", "must draw on 15"),
        (logged("T 8", "6 A 4", "stand", -1), "dealer_draw", "soft 17; the right net is +1"),
        (logged("A K", "6 5 T", "", 0), "wrong_payout", "the right net is +1.5,"),
        (logged("A K", "A Q", "", -1), "wrong_payout", "the right net is +0,"),
        (logged("A A K 5", "9 T", "split", 0.5), "wrong_payout", "the right net is +0,"),
        (logged("6 6 A", "5 T", "hit split", 0), "illegal_action", "split on 6,6,A"),
        (logged("8 8 5 K T", "8 K", "split hit stand", 1), "wrong_payout", "the right net is -1,"),
        (logged("T 9", "A K", "", -0.5, insurance=True), "wrong_payout", "the right net is +0,"),
        (logged("6 5 9", "T A", "double", -2), "illegal_action", "the right net is -1"),
        (logged("8 8 3 9 T", "6 T 5", "split double stand", -3), "illegal_action", "after a split"),
        (logged("A A T", "9 T", "hit", -1), "unfinished_hand", "(12)"),
        (logged("T 9", "9 T", "stand", 0, insurance=True), "illegal_action", "only against an ace"),
        (logged("T 9", "9 T", "stand", 0, legal=[["stand", "hit"]]), "wrong_offer", "surrender"),
        (logged("T 9", "9 X", "stand", 0), "malformed", "unknown card"),
        (logged("T 9", "9 T", "stand", "NaN"), "malformed", "is a number such as"),
        (logged([[8, 3], [8, 9]], "9 T", "stand", 0), "malformed", "one flat list"),
        (logged("A K", "T", "", 0), "wrong_payout", "no hole card logged"),
        ([1, 2], "malformed", "not a JSON object"),
    ],
)
def test_faults_are_named_with_the_right_result(check, round_, kind, says):
    sound = logged("T T", "9 T", "stand", 5, bet=5)
    (fault,) = check([sound, round_, sound]).faults
    assert (fault.line, fault.kind) == (2, kind)
    assert says in fault.message


def test_fields_that_are_not_read_are_named(check):
    result = check([logged("T T", "9 T", "stand", 1, table=10)])
    assert result.assumptions == ("the field 'table' is not read",)


@pytest.mark.parametrize(
    "text",
    [
        'My log\n{"player": "A K", "dealer": "9 T", "bet": null, "net": 1.5}',
        "player,dealer,actions,net\n\"['A', 'K']\",\"[9, 10]\",-,1.5",
    ],
)
def test_logs_as_programs_write_them(tmp_path, text):
    (tmp_path / "log").write_text(text)
    result = check_rounds(tmp_path / "log")
    assert (result.rounds, result.faults) == (1, ())


def test_cards_that_one_deck_cannot_hold(check):
    rounds = [logged("A A A A", "A 6", "hit hit stand", -1), logged("Ks Ks", "9 T", "stand", 1)]
    assert check(rounds, Rules(decks=1)).fault_counts == {"impossible_card": 2}


def test_forced_stands_may_be_written_and_a_hole_card_left_out(check):
    rounds = [
        logged("T T A 9", "9 T", "split stand", 1),
        logged("T T A 9", "9 T", "split stand stand", 1),
        logged("A A 9 9", "9 T", "split stand stand", 2),
        logged("5 6 T", "9 T", "double stand", 2),
        logged("A K", "A K", "stand", 0),
        logged("T 6 T", "A", "hit", -1),
        logged("T 6 T", "5 5 5 5", "hit", -1),
    ]
    assert check(rounds).faults == ()


def test_misplays_cost_their_difference_in_value(check):
    result = check([logged("A 7", "9 T", "stand", -10, bet=10)] * 2, Rules())
    assert result.misplay_cost == close(20 * (0.182777442880 - 0.099038801610), 1e-10)
    early = check([logged("T 2", "A 8", "stand", -1)], Rules(surrender="ES"))
    stand = solve().hand("T2", "A").ev["stand"] * 286 / 413 - 127 / 413
    assert -0.5 - stand <= early.misplay_cost


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_csv_as_people_save_it(check, tmp_path, delimiter):
    rounds = list(Engine("insurance pays 1:1", das=False).log(500, seed=5))
    with (tmp_path / "log.csv").open("w", encoding="utf-8-sig", newline="") as file:
        rows = [["My log"], [], [name.title() for name in rounds[0]], *map(dict.values, rounds)]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    ours, theirs = check_rounds(tmp_path / "log.csv", NDAS), check(rounds)
    assert [f.line - 3 for f in ours.faults] == [f.line for f in theirs.faults] != []
    assert ours.frequencies == theirs.frequencies


@pytest.mark.slow
def test_deals_reach_the_corners_of_other_rules(check):
    rules = Rules.parse("1D H17 DAS SPL3 RSA HSA ES ENHC DAN CHARLIE7 6:5")
    dealt = deals(rules)
    result = check(map(asdict, dealt), rules)
    assert result.agrees
    assert len(dealt) < 300
    for other in (
        "S17",
        "NDAS",
        "SPL2",
        "NRSA",
        "NHSA",
        "LS",
        "OBO",
        "NDAN",
        "CHARLIE8",
        "3:2",
        "D9",
    ):
        (change,) = {w for w in Rules.parse(other).words + Rules().words if w.text == other}
        assert check(map(asdict, dealt), rules.amend(**{change.rule: other})).faults, other


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ('{"a": 1}', "none is known as the player"),
        ("{}\n" + "x" * 70_000, "line 2 is over"),
    ],
)
def test_bad_files(cli, text, cause):
    Path("log.jsonl").write_text(text)
    assert cli("check rounds log.jsonl").refused(cause)


def example(name, cli, capsys):
    runpy.run_path(str(ROOT / f"docs/examples/log_{name}.py"), run_name="__main__")
    Path("log.jsonl").write_text(capsys.readouterr().out)


@pytest.mark.slow
def test_gymnasium(cli, capsys):
    example("gymnasium", cli, capsys)
    result = cli("check rounds log.jsonl -r 'INF S17 ND SPL0 NS ENHC 1:1' --json").json
    assert result["fair"]
    assert {f["message"] for f in result["faults"]} == {
        "21 against a natural: the right net is -1, not +0"
    }
    assert cli("check rounds log.jsonl -r gymnasium").status == 0
    # The policy never hits 21, so the log cannot show that it may.
    assert Rules.parse(result["fits_better"]) == Rules.parse("gymnasium play_21=false")


@pytest.mark.slow
@pytest.mark.parametrize(("natural", "ev"), [(False, -0.046556), (True, -0.025729)])
def test_gymnasiums_other_games_are_recognised(natural, ev):
    import gymnasium

    env, log = gymnasium.make("Blackjack-v1", natural=natural, sab=False), []
    env.reset(seed=1)
    for _ in range(5000):
        (total, _, _), _ = env.reset()
        over = False
        while not over:
            (total, _, _), net, over, _, _ = env.step(int(total < 17))
        log.append({"player": env.unwrapped.player, "dealer": env.unwrapped.dealer, "net": net})
    fit = check_rounds(log, Rules.parse("gymnasium")).better_fit
    assert (fit.faulty_rounds, -fit.house_edge) == (0, close(ev, 5e-7))
    assert fit.named_house_edge == close(0.04311311, 5e-9)
    tie = 'pays=[{total=21,dealer_total=21,pays="push"}]'
    assert fit.rules == Rules.parse(f"gymnasium {'3:2' if natural else ''} {tie}")


def test_a_log_of_another_game_is_told_which(cli):
    rounds = Engine("the dealer hits soft 17").log(1000, seed=2)
    Path("log.jsonl").write_text("\n".join(map(json.dumps, rounds)))
    said = " ".join(cli("check rounds log.jsonl").out.split())
    assert "These rounds fit 8D H17 DOA DAS SPL1 NRSA NHSA LS PEEK 3:2 with no fault." in said
    assert "not 0.41%" in said


def test_what_a_logs_faults_cost():
    """A natural on a bet of 10 is paid 14 and not 15, in one round of four."""
    push = logged("T T", "T T", "stand", 0, bet=10)
    result = check_rounds([push, push, logged("A K", "6 5", "", 14, bet=10), push])
    assert (result.fits_better, result.unpriced_rounds) == (None, 0)
    assert result.fault_cost == close(0.1 / 4)


@pytest.mark.slow
def test_blackjack21(cli, capsys):
    example("blackjack21", cli, capsys)
    result = cli("check rounds log.jsonl -r '8D S17 DAS SPL3 LS' --json").json
    assert result["fair"]
    assert all(f["message"].startswith("split on") for f in result["faults"])
    assert cli("check rounds log.jsonl -r '8D S17 DAS SPL7 LS'").status == 0


def test_the_dealer_need_not_draw_against_a_charlie(check):
    charlie = logged("2 3 2 3 4", "6 T", "hit hit hit", 1)
    assert check([charlie], Rules(charlie=5)).faults == ()


def test_a_wrong_insurance_costs_what_it_loses(check):
    (misplay,) = check([logged("T 9", "A 8", "stand", -5, bet=10, insurance=True)]).misplays
    assert (misplay.played, misplay.best) == ("insure", "decline")
    assert misplay.cost == close(5 * (286 - 2 * 127) / 413)
