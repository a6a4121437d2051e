"""Par sheets, and the distribution with resplits."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from openpyxl import load_workbook
from pypdf import PdfReader

from bjcalc import Rules, Shoe, par_sheet, risk
from bjcalc.engine.results import small_shoes
from tests.brute_force import best_player, every_round
from tests.mixes import mixed_games
from tests.support import close, reference

GIVING_UP = ("surrender", "rescue")
SMALL = "--shoe '3 0 2 0 3 3 0 4 0 14'"


def event_of(rules, outcome):
    (hand, action, _), dealer = outcome.bets[0], outcome.dealer
    rows = [n for n in rules.paytable.matching(hand, outcome.ending) if n < len(rules.pays)]
    tests = {
        "row": len(outcome.bets) == 1 and rows and not hand.busted and action not in GIVING_UP,
        "player's natural": hand.natural,
        "dealer's natural": dealer.natural,
        "split": len(outcome.bets) > 1,
        action: action in GIVING_UP,
        "double": hand.doubles,
        "bust": hand.busted,
    }
    event = next((name for name, holds in tests.items() if holds), "rest")
    return event, "won" if outcome.net > 0 else "lost" if outcome.net < 0 else "pushed"


def agrees_with_dealing(rules, shoe):
    par, player, steps = par_sheet(rules, shoe=shoe), best_player(rules, shoe), Counter()
    chances, shares, nets = Counter(), Counter(), Counter()
    for chance, outcome in every_round(rules, shoe, player):
        chances[event_of(rules, outcome)] += float(chance)
        shares[event_of(rules, outcome)] += float(chance) * outcome.net
        nets[round(outcome.net, 9)] += float(chance)
        steps["split"] += float(chance) * (len(outcome.bets) - 1)
        steps["raise"] += float(chance) * sum(bet.hand.doubles for bet in outcome.bets)
    names = {event for event, _ in chances} | {"dealer's natural", "player's natural"}
    ours, our_shares = Counter(), Counter()
    for found in par.outcomes:
        event, result = found.event.rsplit(", ", 1)
        event = (
            "rest" if event in ("dealer's bust", "showdown") else event if event in names else "row"
        )
        ours[event, result] += found.probability
        our_shares[event, result] += found.contribution
    ours, our_shares = +ours, {key: share for key, share in our_shares.items() if ours[key]}
    assert (ours, our_shares) == (close(dict(chances)), close(dict(shares)))
    assert {round(net, 9): p for net, p in par.distribution.items()} == close(dict(nets))
    assert par.hit_frequency == close(sum(p for net, p in nets.items() if net > 0))
    raises = sum(par.actions.get(action, 0) for action in ("double", "triple", "quadruple"))
    assert (par.actions.get("split", 0), raises) == close((steps["split"], steps["raise"]))
    assert -par.most_lost <= min(nets) <= max(nets) <= par.most_won


@pytest.mark.parametrize(
    ("words", "shoe"),
    [
        ("SPL3 RSA ENHC ES", "5 0 0 0 0 0 0 4 0 10"),
        (
            'SPL2 free_split=8 free_double=11 pays=[{dealer_total=22,pays="push"}]',
            "0 0 1 0 0 2 0 3 0 8",
        ),
    ],
)
def test_equals_dealing_every_round(words, shoe):
    rules = Rules.parse(words)
    agrees_with_dealing(rules, Shoe.of(rules, shoe))


@pytest.mark.slow
@settings(max_examples=10)
@given(mixed_games(ranks=3, copies=2, lowest=5, max_hands=2, suits=False))
def test_mixes_equal_dealing_every_round(game):
    agrees_with_dealing(*game)


def test_the_default_game(cli):
    data = cli("par --json").json
    farmer = {
        float(row["net"]): float(row["probability"]) for row in reference("default_game_outcomes")
    }
    assert {float(net): p for net, p in data["distribution"].items()} == close(farmer, 1e-9)
    assert data["hit_frequency"] == close(sum(p for net, p in farmer.items() if net > 0), 1e-8)
    assert data["volatility_index"] == close(1.645 * data["sd"])
    assert sum(o["contribution"] for o in data["outcomes"]) == close(-0.004099625668806)
    assert (data["most_staked"], data["most_won"]) == (4, 4)
    (interval,) = (i for i in data["intervals"] if (i["rounds"], i["level"]) == (10**6, 0.99))
    assert interval["high"] - 1 - data["ev"] == close(2.5758 * data["sd"] / 1000, 1e-7)


def test_the_most_that_a_round_can_come_to():
    # Tens split for money, to four hands that may each double. In Pontoon, three hands win 2:1.
    par = par_sheet(Rules.parse("free-bet"), shoe="0 0 0 0 0 2 0 2 0 12")
    assert (par.most_staked, par.most_won) == (8, 8)
    par = par_sheet(Rules.parse("pontoon"), shoe="0 0 0 0 0 2 0 2 0 12")
    assert (par.most_staked, par.most_won) == (6, 12)


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", ["6D H17 DAS", "1D H17 DAS RSA HSA", "2D DAS SPL2 ENHC free_split=8"]
)
def test_the_distribution_with_resplits_has_the_exact_moments(words):
    found = risk(Rules.parse(words))
    mean = sum(net * p for net, p in found.distribution.items())
    assert (sum(found.distribution.values()), mean) == close((1, found.ev))
    assert sum((net - mean) ** 2 * p for net, p in found.distribution.items()) == close(
        found.sd**2, 1e-4
    )
    assert 0 < found.approximated < 0.01


@pytest.mark.slow
def test_the_approximation_is_near_the_exact_distribution(monkeypatch):
    """One deck less its twos and threes: few enough sets to multiply out, given the time."""
    rules, shoe = Rules.parse("1D H17 DAS RSA"), [4, 0, 0, 4, 4, 4, 4, 4, 4, 16]
    rough = risk(rules, shoe=shoe, rounds=100)
    monkeypatch.setattr(small_shoes, "_WORK_AT_LEAST", 1e9)
    monkeypatch.setattr(small_shoes, "_WORK_AT_MOST", 1e9)
    exact = risk(rules, shoe=shoe)
    assert (exact.approximated, rough.approximated > 1e-4, rough.session.exact) == (0, True, False)
    for net in {*rough.distribution, *exact.distribution}:
        assert rough.distribution.get(net, 0) == close(exact.distribution.get(net, 0), 1e-5)


def test_a_workbook_has_numbers_as_numbers_and_text_as_text(cli):
    Path("bet.toml").write_text(
        'name = "=1+1"\non = "hand"\n'
        'pays = [{name = "=A1", total = 20, pays = 4}, {total = 21, pays = 1}]'
    )
    data = cli(f"par {SMALL} --name '=cmd()' --side bet.toml -o par.xlsx --json").json
    cells = [c for sheet in load_workbook("par.xlsx") for row in sheet.iter_rows() for c in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    values = [cell.value for cell in cells]
    assert {"=1+1", "=A1"} <= set(values)
    for figure in (
        data["sd"],
        1 + data["ev"],
        data["outcomes"][0]["probability"],
        data["bets"]["=1+1"]["sd"],
    ):
        assert close(figure) in values


@pytest.mark.parametrize("extension", ["md", "html", "pdf"])
def test_every_section_is_in_every_file(cli, extension):
    data = cli(f"par {SMALL} --name '<b>Mine' --side over-13 -o par.{extension} --json").json
    path = Path(f"par.{extension}")
    text = (
        "".join(p.extract_text() for p in PdfReader(path).pages)
        if extension == "pdf"
        else path.read_text()
    )
    parts = (
        "late surrender",
        "mimicking",
        "showdown, won",
        "times in 100",
        "Volatility",
        "Pairs",
        "Over 13",
    )
    assert [
        part for part in (*parts, f"{data['sd']:.6f}") if part not in " ".join(text.split())
    ] == []
    outside_code = [line for line in text.splitlines() if not line.startswith("    bjcalc")]
    assert ("<b>Mine" in "".join(outside_code)) == (extension == "pdf")


@pytest.mark.slow
def test_no_table_overflows_a_phone(cli, phone):
    cli(f"audit {SMALL} -r 'free-bet SPL1' --rtp 99.123 --open das -o audit.html")
    phone.goto(Path("audit.html").resolve().as_uri())
    assert phone.locator("table").count() > 10
    assert phone.evaluate("document.documentElement.scrollWidth") == 320
