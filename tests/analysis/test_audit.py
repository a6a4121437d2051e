import re
from pathlib import Path

import pytest

from bjcalc import Rules, audit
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


def test_a_published_figure_for_the_wrong_game(cli):
    ran = cli("audit -r '1D H17 DOA NDAS SPL1 CHARLIE6' --rtp 99.83123 --json")
    assert (ran.status, ran.json["agrees"]) == (1, False)
    nearest = ran.json["explanations"][0]
    assert (nearest["changes"], nearest["figure"], nearest["fits"]) == (["NOCHARLIE"], "cdz", True)


@pytest.mark.slow
def test_two_changes_explain_a_figure():
    # Wizard of Odds gives a house edge of 0.73134% with H17 and NDAS.
    found = audit(Rules(), rtp="99.2687%").explanations
    assert {"H17", "NDAS"} in [set(e.changes) for e in found if e.fits]


@pytest.mark.parametrize("extension", ["html", "md"])
def test_the_report_reproduces_itself(cli, extension):
    Path("game.toml").write_text("name = '<b>Mine</b>'\ndecks = 1\nmax_hands = 2\nopen = ['das']")
    first = cli(
        f"audit -r game.toml --shoe '2 0 0 0 3 0 0 3 0 9' --rtp 100 -o r.{extension} --json"
    )
    report = Path(f"r.{extension}").read_text().replace("&#39;", "'")
    assert "<b>" not in report
    assert all(part in report for part in (first.json["exact"]["computed"], "H17", "bjcalc 0."))
    again = cli(re.search(r"bjcalc (audit .*) -o", report)[1] + " --json")
    assert again.json["readings"] == first.json["readings"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-r progressive", "no stated RTP"),
        ("--rtp 0.41", "not an RTP"),
        ("--rtp lots", "not an RTP"),
        ("--open dass", "did you mean das"),
        ("--open decks,peek,charlie,double", "limit"),
        ("-o audit.pdf", "unknown extension"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(f"audit {line}").refused(cause)


def test_a_figure_finer_than_floats(cli):
    assert cli("audit --rtp 99.5900374331194045 --open das").status == 0
