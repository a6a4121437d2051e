"""The par sheet as it is handed in."""

import hashlib
import re
from pathlib import Path

import pytest

from bjcalc import Rules, par_sheet
from tests.support import close

GAME = """format = 2
decks = 1
max_hands = 1
pays = [
  { natural = true, suit = "same", pays = "2:1" },
  { ranks = "6 7 8", pays = "3:2" },
  { total = 21, cards = "5+", pays = 2 },
  { total = 4, pays = 1, dealer_up = "A", dealer_total = 17 },
]"""


@pytest.fixture
def game(cli):
    Path("game.toml").write_text(GAME)
    return "-r 'game.toml H17'"


def test_it_opens_with_each_wagers_summary(cli):
    text = cli("par -r '6D SPL0' --side royal-match").out
    summary = text[: text.index("The rules")]
    # Insurance wins on 96 of 311 cards. Royal Match's edge is 539/8086.
    insurance = r"Insurance\s+RTP +92.6045%.*?Hit frequency +30.8682%\s+That is 1 in +3.24"
    assert re.search(f"Main bet.*{insurance}.*Royal Match.*6.6658%.*in bets +25\n", summary, re.S)
    assert "Insurance" not in cli("par -r 'dealer_shows=0 SPL0' --json").json["summary"]
    assert "needs --jackpot" in cli("par -r '6D SPL0' --side jackpot").out


def test_every_row_of_pays_has_its_line(cli, game):
    outcomes = {o["event"]: o["probability"] for o in cli(f"par {game} --json").json["outcomes"]}
    assert outcomes["suited blackjack, won"] == close(2 * 4 * 4 / (52 * 51))
    assert outcomes["6-7-8, won"] > 0 < outcomes["5+ card 21, won"]
    assert [chance for event, chance in outcomes.items() if event.startswith("4 against")] == [0]
    assert re.search(r"suited blackjack, won +0.012066365 +82.9 ", cli(f"par {game}").out)


def test_its_command_makes_it_again(cli, game, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    Path("bet.toml").write_text('on = "hand"\npays = [{total = 20, pays = 8}]')
    cli(f"par {game} --side bet.toml --side any-pair --seen 'Qh 7s' --name Mine -o first.md")
    first = Path("first.md").read_text()
    assert "on 1970-01-02" in first
    for name in ("game.toml", "bet.toml"):
        assert hashlib.sha256(Path(name).read_bytes()).hexdigest() in first
    cli(first.splitlines()[-1].strip().removeprefix("bjcalc "))
    assert Path("par.md").read_text() == first


def test_a_forbidden_double_is_not_the_largest_win():
    rules = Rules.parse('1D SPL0 forbid=[{action="double"}]')
    assert par_sheet(rules).most_won == 1.5


@pytest.mark.slow
def test_on_a_phone(cli, game, phone):
    cli(f"par {game} -o par.html")
    phone.goto(Path("par.html").resolve().as_uri())
    assert phone.evaluate("document.documentElement.scrollWidth") == 320
    sizes = "cells => cells.map(cell => parseFloat(getComputedStyle(cell).fontSize))"
    assert min(phone.locator("td").evaluate_all(sizes)) >= 12
    assert phone.locator("td", has_text="RTP").first.bounding_box()["y"] < 640
    phone.get_by_role("link", name="Volatility").tap()
    assert abs(phone.get_by_role("heading", name="Volatility").bounding_box()["y"]) < 5
