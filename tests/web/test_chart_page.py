"""The chart as a file of HTML, in a real browser."""

import re
from pathlib import Path

import pytest

from tests.render.printed import printed_text
from tests.render.test_chart_files import CROWDED

pytestmark = pytest.mark.slow


def visit(page, cli, options=""):
    cli(f"chart {options} -o chart.html")
    page.goto(Path("chart.html").resolve().as_uri())
    return page.locator(".values:visible")


def test_by_keyboard(cli, desktop):
    requests = []
    desktop.on("request", lambda request: requests.append(request.url))
    values = visit(desktop, cli)
    assert (len(requests), values.count(), desktop.locator("[tabindex='0']").count()) == (1, 0, 1)
    for press in ("Tab", "ArrowDown", "End", "ArrowLeft"):
        desktop.keyboard.press(press)
    assert "Hard 9 against 10: hit" in values.inner_text()
    desktop.keyboard.press("Escape")
    assert values.count() == 0


def test_on_a_phone_the_values_cover_nothing_and_are_whole(cli, phone):
    values = visit(phone, cli)
    eights = phone.locator("tr", has=phone.locator("th", has_text="8,8")).locator(".cell")
    for column, says in ((8, r"8,8 against 10.*-0\.5000"), (4, "8,8 against 6.*costs.*played")):
        eights.nth(column).tap()
        assert (values.count(), bool(re.search(says, values.inner_text(), re.S))) == (1, True)
        cell, panel = eights.nth(column).bounding_box(), values.bounding_box()
        assert 0 <= cell["y"] <= panel["y"] - cell["height"]
        assert 0 <= panel["x"] <= 320 - panel["width"]
    cut_off = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert phone.locator(".cell, .values td, .panels").evaluate_all(cut_off) == 0
    values.get_by_role("button", name="Close").tap()
    assert values.count() == 0


def test_it_says_what_its_labels_are(cli, desktop):
    visit(desktop, cli, "--decks 1 --exceptions")
    text = desktop.locator("main").inner_text()
    assert all(words in text for words in ("Dealer's upcard", "18 A,7", "gains a round"))
    assert text.count("A,A") == 1


def test_a_cells_panel_gives_its_exceptions_and_is_short(cli, desktop):
    values = visit(desktop, cli, "-r spanish-21")
    desktop.locator("[data-cells^='hard 14 against 4']").click()
    assert re.search("stand.*hit with 4 cards or more.*hit with any 6,8", values.inner_text(), re.S)
    desktop.locator(".cell").first.click()
    assert values.bounding_box()["height"] < 450


def test_the_dealers_cards_stay_in_view(cli, phone, desktop):
    visit(phone, cli)
    phone.locator("th", has_text="A,A").evaluate("row => row.scrollIntoView()")
    phone.evaluate("scrollTo(0, 330)")
    assert phone.locator(".head th").first.bounding_box()["y"] == 0
    visit(desktop, cli, "-r double-exposure")
    assert desktop.locator(".panels").evaluate("grid => grid.scrollWidth - grid.clientWidth") <= 1


@pytest.mark.parametrize("options", [CROWDED, "--indices i18+fab4"])
def test_it_prints_on_one_page(cli, desktop, options):
    visit(desktop, cli, options)
    for paper in ("A4", "Letter"):
        desktop.pdf(path="printed.pdf", format=paper)
        assert "Pairs" in printed_text("printed.pdf", 1)
