import re
from collections import Counter
from functools import cache
from itertools import accumulate, product
from math import prod
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from bjcalc import Rules, Shoe, best_chart, risk, solve
from bjcalc.analysis.risk.net_grid import sum_of_boxes
from bjcalc.analysis.risk.session import Walk
from bjcalc.game.round import play_round
from tests.brute_force import StackedTable, best_player, chart_player, every_round, net
from tests.support import TEXTBOOK, any_charts, close, reference, small_games


def test_the_default_games_distribution():
    result = risk()
    expected = {
        float(r["net"]): float(r["probability"]) for r in reference("default_game_outcomes")
    }
    assert result.distribution == close(expected, 1e-9)
    assert result.sd == close(1.13340026079, 1e-11)
    assert sum(x * p for x, p in result.distribution.items()) == close(solve().ev)


@pytest.mark.slow
@pytest.mark.parametrize("row", reference("variance"), ids=lambda row: "-".join(row.values()))
def test_published_variance_and_covariance(row):
    rules = Rules(
        decks=row["decks"],
        soft17="H17" if row["h17"] == "1" else "S17",
        das=row["das"] == "1",
        surrender="LS" if row["late_surrender"] == "1" else "NS",
        resplit_aces=row["rsa"] == "1",
        max_hands=4,
    )
    # The source does not print its chart. Its two-deck variance, 1.341, fits the multi-deck one;
    # the best two-deck chart doubles and splits more, and has 1.353.
    chart = best_chart(rules.amend(decks=max(rules.decks, 6)))
    result = risk(rules, strategy=chart, boxes=2)
    assert result.box_variance == close(row["variance"], 0.01)
    assert result.covariance == close(row["covariance"], 0.01)


def agrees_with_dealing(rules, shoe, strategy, player):
    dealt = Counter()
    for chance, outcome in every_round(rules, shoe, player):
        dealt[outcome.net] += float(chance)
    result = risk(rules, strategy=strategy, shoe=shoe)
    assert result.sd**2 == close(sum(p * x * x for x, p in dealt.items()) - result.ev**2)
    assert result.distribution == close(dict(dealt))


@pytest.mark.slow
@settings(max_examples=10)
@given(small_games(ranks=3, copies=3), any_charts())
def test_any_chart_equals_dealing_every_round(game, chart):
    agrees_with_dealing(*game, chart, chart_player(chart))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "shoe"),
    [
        ("SPL3 RSA ENHC", "5 0 0 0 0 0 0 5 0 10"),
        ("SPL2 OBO ES", "2 0 0 0 0 4 0 0 0 9"),
        ("SPL1 PEEKA 6:5", "2 0 3 0 0 0 0 3 0 6"),
    ],
)
def test_splits_equal_dealing_every_round(words, shoe):
    rules = Rules.parse(words)
    shoe = Shoe.of(rules, shoe)
    agrees_with_dealing(rules, shoe, TEXTBOOK, chart_player(TEXTBOOK))


@pytest.mark.parametrize(
    ("words", "shoe"),
    [
        ("SPL0 ES", "2 0 0 0 0 2 0 0 0 8"),
        ("SPL1 ENHC", "1 0 0 0 0 0 0 3 0 12"),
        ("SPL2 OBO NS", "0 0 0 0 0 0 0 4 0 17"),
        ("SPL2 RSA", "4 0 0 0 0 0 0 0 0 20"),
    ],
)
def test_covariance_equals_dealing_two_boxes(words, shoe):
    rules = Rules.parse(words)
    shoe = Shoe.of(rules, shoe)
    rounds = list(every_round(rules, shoe, best_player(rules, shoe), boxes=2))
    mean = sum(p * (net(a) + net(b)) for p, a, b in rounds)
    result = risk(rules, shoe=shoe, boxes=2)
    assert result.covariance == close(
        float(sum(p * net(a) * net(b) for p, a, b in rounds) - mean**2 / 4)
    )
    assert result.sd**2 == close(
        float(sum(p * (net(a) + net(b) - mean) ** 2 for p, a, b in rounds))
    )


def test_a_short_session_equals_listing_every_sequence():
    chances = {-2.0: 0.1, -0.5: 0.5, 1.2: 0.4}
    walk = Walk(0.03, 1.05, chances)
    paths = [(list(accumulate(p)), prod(map(chances.get, p))) for p in product(chances, repeat=6)]
    session = walk.session(6, boxes=1)
    assert session.exact
    assert session.ahead == close(sum(p for path, p in paths if path[-1] > 1e-9))
    median = session.percentiles[0.5]
    below, up_to = (sum(p for path, p in paths if path[-1] < median + e) for e in (-1e-9, 1e-9))
    assert below < 0.5 <= up_to
    assert walk.ruin(3, 6).chance == close(sum(p for path, p in paths if min(path) < -3 + 1e-9))


def test_long_sessions_say_that_they_are_approximate_and_come_near(monkeypatch):
    coin = Walk(-0.02, 0.9998, {-1: 0.51, 1: 0.49})
    session, ruin = coin.session(2001, 1), coin.ruin(60, 2001)
    monkeypatch.setattr("bjcalc.analysis.risk.session._MOST_POINTS", 0)
    monkeypatch.setattr("bjcalc.analysis.risk.session._MOST_WORK", 0)
    assert not (coin.session(2001, 1).exact or coin.ruin(60, 2001).exact)
    assert coin.session(2001, 1).ahead == close(session.ahead, 1e-3)
    assert coin.ruin(59.5, 2001).chance == close(ruin.chance, 1e-3)  # steps of 1 never overshoot
    assert coin.ruin(1e6, 10**12).chance == 1


def test_a_short_session_is_followed_even_on_a_very_fine_grid():
    """Three rounds lose 2 if the first two lose, and never otherwise."""
    ruin = Walk(0.1, 1.1, {-1: 0.5, 1.2345678: 0.5}).ruin(2, 3)
    assert (ruin.chance, ruin.exact, ruin.brownian) == (close(0.25), False, False)


def dealt_sessions(rules, boxes, rounds, count):
    """[session, round]: the net so far, from shuffling and dealing each round by the chart."""
    shoe, random = Shoe.of(rules), Random(1)
    cards = [rank for rank in range(1, 11) for _ in range(shoe.count(rank))]
    player = chart_player(best_chart(rules))
    if rules.switch:
        solved = solve(rules, chart=best_chart(rules))

        @cache
        def switches(first, second, shown):
            values = solved.hand(first, shown, other=second).switch
            return values["switch"] > values["keep"]

        player.switches = switches

    def one_round():
        table, net = StackedTable(random.sample(cards, 20 + 10 * boxes), player), 0
        for _ in range(boxes):
            table.new_box()
            net += play_round(rules, table).net / rules.hands_dealt
        return net

    return np.array([one_round() for _ in range(count * rounds)]).reshape(count, -1).cumsum(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "boxes", "rounds", "bankroll"),
    [("", 3, 10, 6), ("4D H17 DAS SPL1 6:5", 7, 2, 7), ("switch SPL0", 1, 5, 2)],
)
def test_several_hands_come_within_two_points_of_dealing(words, boxes, rounds, bankroll):
    rules = Rules.parse(words)
    found = risk(rules, strategy="basic", boxes=boxes, rounds=rounds, bankroll=bankroll)
    dealt = dealt_sessions(rules, boxes, rounds, 10_000)
    assert found.ruin.chance == close((dealt.min(1) < 1e-9 - bankroll).mean(), 0.02)
    assert found.session.ahead == close((dealt[:, -1] > 1e-9).mean(), 0.02)


def test_boxes_share_the_dealer():
    """Against a bust both boxes win, and otherwise both lose: the sum is never 0."""
    assert sum_of_boxes([{1: 0.4}, {-1: 0.6}], 2, -0.4, 3.84) == close({2: 0.4, -2: 0.6})
    tighter = sum_of_boxes([{1: 0.5, -1: 0.5}], 2, 0, 1)
    assert tighter == close({-2: 0.125, 0: 0.75, 2: 0.125}, 1e-9)


def test_an_approximate_chance_has_no_spare_digits(cli):
    out = cli("risk --boxes 2 --rounds 5 --bankroll 3 -r SPL0 --shoe '4 0 0 0 4 4 0 4 4 16'").out
    assert re.search(r"on the way: about \d\d% \(approximate\)", out)
    assert re.search(r"being ahead: about \d\d%\n", out)


def test_the_command(cli):
    game = "--shoe '4 0 0 0 4 4 0 4 4 16'"
    result = cli(f"risk {game} --rounds 1e3 --bankroll 20 -o risk.png --json").json
    assert sum(result["distribution"].values()) == close(1)
    assert result["ev"] == close(cli(f"edge {game} --json").json["ev"])
    assert Path("risk.png").read_bytes().startswith(b"\x89PNG")
    resplits = cli(f"risk {game} --max-hands 3 --rounds 100").out
    assert "+6" in resplits
    assert "Exact" in resplits


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--rounds 0", "whole number"),
        ("--rounds nan", "a number such as"),
        ("--boxes 8", "1 to 7"),
        ("--bankroll 50", "number of rounds"),
        ("--rounds 9 --bankroll -1", "positive"),
        ("--boxes 7 --decks 1", "run out"),
        ("--boxes 2 -o risk.png", "--rounds"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(f"risk {line}").refused(cause)


def test_the_band_for_a_measured_rtp_holds_95_in_100():
    rough = Walk(-0.01, 1.1, {-1.11: 0.5, 1.09: 0.5}).session(10**12, boxes=1)
    assert rough.rtp_band == close((0.99 - 1.959964 * 1.1e-6, 0.99 + 1.959964 * 1.1e-6))
    # Of 100 fair tosses, 39 or fewer are won with chance 1.8%, and 40 or fewer with 2.8%.
    assert Walk(0, 1, {-1: 0.5, 1: 0.5}).session(100, boxes=1).rtp_band == close((0.8, 1.2))
