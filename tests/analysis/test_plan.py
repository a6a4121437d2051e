"""A counter's plan: bets in chips, money by the hour, and trips."""

import math
import re
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path
from statistics import NormalDist

import numba
import numpy as np
import openpyxl
import pytest

from bjcalc import Row, Rules, count, preset_names, report
from tests.render.printed import flaws, pages_of, printed_text, says
from tests.support import close

GAME = Rules.parse("2D S17 SPL0 NS")
QUICK = "count -r '2D S17 SPL0 NS' --samples 2000"
BETS = {"spread": "25-150", "chip": 25, "bankroll": 2500, "hours": 12, "rounds_per_hour": 80}


@cache
def planned(**changes):
    return count(GAME, **{**BETS, "indices": "none", "samples": 20_000, **changes})


def moments(counting, bet_at):
    """A round's mean and variance, from the table by count."""
    rows = [(row, bet_at(row.count)) for row in counting.by_count]
    mean = sum(row.frequency * bet * row.ev for row, bet in rows)
    square = sum(row.frequency * bet**2 * (row.variance + row.ev**2) for row, bet in rows)
    return mean, square - mean**2


def ramp(bets):
    return lambda count: bets[min(max(count, 0), len(bets) - 1)]


def assert_follows_from_its_table(counting, hours, pace, bankroll):
    money, betting = counting.money, counting.betting
    mean, variance = moments(counting, lambda count: betting.bet_at(count) * betting.unit)
    m, s, normal = mean * pace * hours, math.sqrt(variance * pace * hours), NormalDist().cdf
    ruin = normal((-bankroll - m) / s) + math.exp(-2 * m * bankroll / s**2) * normal(
        (m - bankroll) / s
    )
    figures = money.win_per_hour, money.sd_per_hour, money.trip_win, money.trip_sd, money.trip_ruin
    assert figures == pytest.approx((m / hours, s / math.sqrt(hours), m, s, ruin))
    if mean > 0:
        assert money.hours_to_n0 == pytest.approx(variance / mean**2 / pace)
        assert money.bankroll_for_risk == pytest.approx(math.log(20) * variance / (2 * mean))


def test_the_figures_follow_from_the_table_by_count():
    assert_follows_from_its_table(planned(), 12, 80, 2500)


def test_no_ramp_in_chips_is_better():
    def merit(bets):
        mean, variance = moments(planned(), ramp(bets))
        return mean / math.sqrt(variance)

    rivals = combinations_with_replacement(range(25, 151, 25), 5)
    found = planned().money.ramp
    assert {bet % 25 for bet in found} == {0}
    assert merit(found) >= max(merit((25, *bets, 150)) for bets in rivals) - 1e-12


def test_a_small_bankroll_is_told_a_spread_that_meets_the_risk():
    safe = planned().money.safe_spread
    assert (safe.in_chips, safe.largest) == (False, close(6 * safe.smallest))
    again = planned(spread=f"{safe.smallest}-{safe.largest}", chip=None)
    assert (
        0.035 < again.betting.risk_of_ruin == close(safe.risk_of_ruin)
        and not again.money.safe_spread
    )


@pytest.mark.slow
def test_the_smallest_bet_is_kept_where_it_can_be():
    wide = {"chip": 25, "bankroll": 100_000}
    safe = planned(spread="25-2500", **wide).money.safe_spread
    meets, next_up = (planned(spread=f"25-{safe.largest + more}", **wide) for more in (0, 25))
    assert meets.betting.risk_of_ruin <= 0.05 < next_up.betting.risk_of_ruin


@numba.njit
def ruined_trips(plays, bets, bankroll, rounds, trips):
    """Two decks to 78 cards, by Hi-Lo. A play is 0 to stand, 1 to hit, or else a double."""
    np.random.seed(1)
    shoe, ruined = np.minimum(np.arange(104) % 13 + 1, 10), 0
    tags = np.array([0, -1, 1, 1, 1, 1, 1, 0, 0, 0, -1])

    def total(pips, has_ace):
        return pips + 10 if has_ace and pips <= 11 else pips

    for _ in range(trips):
        money, dealt = bankroll, 104
        for _ in range(rounds):
            if dealt >= 78:
                np.random.shuffle(shoe)
                dealt = 0
            true_count = tags[shoe[:dealt]].sum() * 52 // (104 - dealt)
            bet = bets[min(max(true_count, 0), len(bets) - 1)]
            first, second, up, hole = shoe[dealt : dealt + 4]
            pips, ace, dealt = first + second, first == 1 or second == 1, dealt + 4
            his, his_ace = up + hole, up == 1 or hole == 1
            natural, his_natural = total(pips, ace) == 21, total(his, his_ace) == 21
            if natural or his_natural:
                money += 0 if natural == his_natural else 1.5 * bet if natural else -bet
            else:
                play, start = 1, dealt
                while play == 1 and total(pips, ace) < 21:
                    play = plays[int(total(pips, ace) > pips), total(pips, ace), up]
                    play = 3 - play if play > 1 and dealt > start else play
                    if play:
                        pips, ace, dealt = pips + shoe[dealt], ace or shoe[dealt] == 1, dealt + 1
                bet *= 2 if play > 1 else 1
                while pips <= 21 and total(his, his_ace) < 17:
                    his, his_ace, dealt = his + shoe[dealt], his_ace or shoe[dealt] == 1, dealt + 1
                lead = (
                    -1 if pips > 21 else 1 if his > 21 else total(pips, ace) - total(his, his_ace)
                )
                money += bet * np.sign(lead)
            if money <= 0:
                ruined += 1
                break
    return ruined / trips


@pytest.mark.slow
@pytest.mark.parametrize(("bankroll", "hours"), [(2500, 12), (3000, 30), (5000, 30)])
def test_a_trips_ruin_agrees_with_dealing_trips(bankroll, hours):
    counting, plays = planned(bankroll=bankroll, hours=hours), np.zeros((2, 22, 11), int)
    codes = [("stand",), ("hit",), ("double", "hit"), ("double", "stand")]
    for (row, up), cell in counting.chart.cells.items():
        if row == Row(row.kind, row.value) and row.kind != "pair":
            plays[int(row.kind == "soft"), row.value, up] = codes.index(cell)
    dealt = ruined_trips(plays, np.array(counting.money.ramp), float(bankroll), 80 * hours, 30_000)
    assert dealt > 0.05
    assert counting.money.trip_ruin == close(dealt, 0.02)


def test_the_report_leads_with_the_plan(cli):
    flags = "--spread '$25-$150' --chip '$25' --bankroll '$2,500' --penetration 1.5/2 --wong-in 1"
    text = cli(f"{QUICK} {flags} --hours 12").out
    headings = ["What to bet", "What it wins", "What it risks", "Effects of removal", "By true"]
    assert sorted(headings, key=text.index) == headings
    assert re.search(r"0 or less +0 +0\n +\+1 to \+2 +25 +1\n", text)
    assert "Risk of ruin with 2,500, in a trip of 12 hours" in text and "dealing 78 of" in text
    assert "add your own --spread" in cli(QUICK).out


def test_json_has_a_trip_only_with_hours(cli):
    money = cli(f"{QUICK} --spread 10-100 --json").json["money"]
    assert money["ramp"][0] == 10 and "trip_win" not in money


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--chip 25", "give one"),
        ("--spread 10-20 --chip 25", "make no bet from 10 to 20"),
        ("--ramp 25,60 --chip 25", "make no bet of 60"),
        ("--spread 1-8 --hours 0", "a trip lasts"),
        ("--spread 1-8 --rounds-per-hour -3", "an hour has"),
        ("--penetration 7/6", "4.5/6"),
    ],
)
def test_bad_input(cli, flags, cause):
    assert cli(f"count {flags}").refused(cause)


@pytest.mark.slow
def test_each_document_has_the_plan_the_card_and_the_plots(tmp_path):
    made, bet = report(planned(indices="i18")), f"{planned(indices='i18').money.ramp[2]:g}"
    for extension in ("pdf", "html", "md", "xlsx", "png", "svg"):
        made.save(tmp_path / f"plan.{extension}")
    text = printed_text(tmp_path / "plan.pdf", len(list(pages_of(tmp_path / "plan.pdf"))))
    assert all(says(text, words) for words in ("What to bet", "25 at +1 or less", bet, "Dh3+"))
    for name in ("plan.html", "plan.md"):
        words = ("Win per hour", "A card to carry", "Dh3+", "data:image/png")
        assert all(word in Path(tmp_path / name).read_text() for word in words)
    book = openpyxl.load_workbook(tmp_path / "plan.xlsx")
    assert "A card to carry" in book.sheetnames and len(book["Plots"]._images) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in preset_names() if name != "gymnasium"])
def test_every_presets_plan_prints(tmp_path, name):
    counting = count(Rules.parse(name), **BETS, samples=1000)
    assert_follows_from_its_table(counting, 12, 80, 2500)
    report(counting).save(tmp_path / "plan.pdf")
    assert not any(map(flaws, pages_of(tmp_path / "plan.pdf")))
