import html
import re
from pathlib import Path

import pytest

from bjcalc import Rules, audit
from bjcalc.analysis.audit.explanations import covered_share
from tests.support import close


def test_the_default_game_holds_under_one_reading():
    readings = {reading.words: reading for reading in audit().readings}
    assert [words for words, reading in readings.items() if reading.fits] == [("DAS", "NDAN")]
    assert readings["DAS", "NDAN"].fits == ("cdp1", "cdz", "basic")
    assert readings["NDAS", "NDAN"].figures["cdp1"] == close(1 - 0.005313837810177)
    assert readings["DAS", "DAN"].figures["cdp1"] == close(0.9982, 5e-5)


@pytest.mark.parametrize("stated", ["99.59", "99.59%", "99,59", "0.9959", "99.6"])
def test_ways_to_state_it(stated):
    assert audit(Rules(), rtp=stated).agrees


def test_more_digits_tell_the_figures_apart():
    assert audit(Rules(), rtp="99.589").readings[0].fits == ("basic",)


@pytest.mark.slow
def test_a_published_figure_for_the_wrong_game(cli):
    ran = cli("audit -r '1D H17 DOA NDAS SPL1 CHARLIE6' --rtp 99.83123 --json")
    assert (ran.status, ran.json["agrees"]) == (1, False)
    nearest = ran.json["explanations"][0]
    assert (nearest["changes"], nearest["figure"], nearest["fits"]) == (["NOCHARLIE"], "cdz", True)


@pytest.mark.slow
def test_two_changes_explain_a_figure():
    # Wizard of Odds gives a house edge of 0.73134% with H17 and NDAS.
    found = audit(Rules(), rtp="99.2687%").search.explanations
    assert {"H17", "NDAS"} in [set(e.changes) for e in found if e.fits]


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["html", "md"])
def test_the_report_reproduces_itself(cli, extension):
    Path("game.toml").write_text("name = '<b>Mine</b>'\ndecks = 1\nmax_hands = 2\nopen = ['das']")
    first = cli(
        f"audit -r game.toml --shoe '2 0 0 0 3 0 0 3 0 9' --rtp 100 -o r.{extension} --json"
    )
    report = Path(f"r.{extension}").read_text().replace("&#39;", "'")
    assert "<b>" not in re.sub("(?m)^    bjcalc.*", "", report)
    assert all(
        part in report
        for part in (first.json["exact"]["computed"], "hits soft 17", "Volatility", "bjcalc 0.")
    )
    assert not re.search(r"resplit aces.*[+-]0\.0000%|[a-z]_[a-z]+_|cdp1", report)
    command = html.unescape(re.search(r"bjcalc (audit .*) -o", report)[1])
    assert "RTP audit: <b>Mine</b>" in cli(command).out
    again = cli(f"{command} --json")
    assert again.json["readings"] == first.json["readings"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-r progressive", "no stated RTP"),
        ("--rtp 0.41", "not an RTP"),
        ("--rtp 0.41%", "--edge 0.41%"),
        ("--edge 0.05", "0.05% or 5%"),
        ("--edge 0.4 --rtp 99.6", "once"),
        ("--basis inital", "did you mean initial"),
        ("--basis initial,total", "one basis"),
        ("--rtp lots", "not an RTP"),
        ("--open dass", "did you mean das"),
        ("--open decks,peek,charlie,double", "limit"),
        ("-o audit.doc", "unknown extension"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(f"audit {line}").refused(cause)


@pytest.mark.slow
def test_a_basis_or_an_edge(cli):
    assert cli("audit --edge 0.41").status == 0
    assert cli("audit --rtp 99.64 --open das").status == 0
    assert cli("audit --rtp 99.64 --open das --basis initial").status == 1
    assert audit(Rules(), rtp="99.59", basis="chart").readings[0].fits == ("basic",)
    verdict = "99.64% holds for best play and basic strategy, per total wagered"
    assert verdict in cli("audit --rtp 99.64 --basis total").out


def test_an_edge_given_as_an_rtp_is_named(cli):
    ran = cli("audit --rtp 0.62")
    assert (ran.status, "give --edge 0.62%" in ran.out) == (1, True)


@pytest.mark.slow
def test_a_cut_card_moves_every_figure():
    rules = Rules.parse("2D H17 DAS SPL1")
    top, cut = (audit(rules, rtp="99.5", penetration=depth) for depth in (None, "60%"))
    assert cut.computed - top.computed == close(cut.cut_card.change)
    assert cut.cut_card.change < -10 * cut.cut_card.standard_error


def test_the_chance_of_a_fit_by_chance():
    # Of 0.5 points: two ranges of 0.01 points that overlap by half, and half of a third.
    assert covered_share([0.99, 0.99005, 0.9925, 0.5], 0.99, 0.00005) == close(0.02 / 0.5)


@pytest.mark.slow
def test_an_audit_says_how_much_it_tried(cli):
    loose, fine = (cli(f"audit -r progressive --rtp {rtp}") for rtp in ("99.37", "99.371234"))
    assert "little evidence" in " ".join(loose.out.split())
    assert "little evidence" not in fine.out
    assert re.search(r"Tried: \d+ changes of one rule and \d+ of two", fine.out)


@pytest.mark.slow
def test_rules_that_pages_leave_out_come_first():
    found = audit(Rules(surrender="NS"), rtp="99.4").search.explanations
    flags = [explanation.often_unstated for explanation in found]
    assert flags == sorted(flags, reverse=True)
    assert len(set(flags)) == 2


def test_a_figure_finer_than_floats(cli):
    assert cli("audit --rtp 99.5900374331194045 --open das").status == 0


@pytest.mark.slow
def test_a_house_edge_is_per_initial_bet_unless_the_basis_says_otherwise(cli):
    """The game's edge is 0.615% per initial bet, and 0.54% per total wagered."""
    line = "audit -r '6D H17 DAS' --edge"
    wrong = cli(f"{line} 0.54% --basis best")
    assert wrong.status == 1
    assert "The house edge is 0.6154%" in " ".join(wrong.out.split())
    assert cli(f"{line} 0.54% --basis total").status == 0
    assert cli(f"{line} 0.62%").status == 0
