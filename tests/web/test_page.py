"""The calculator's page, in a real browser. The figures are outside ones."""

import re

import pytest
from playwright.sync_api import expect

from bjcalc import preset_names
from tests.web.browsing import key, settle, type_keys
from tests.web.serving import served


def test_the_first_answer_comes_from_this_computer_alone(site, desktop):
    asked = []
    desktop.on("request", lambda request: asked.append(request.url))
    desktop.goto(f"{site}/?hand=A7&up=9")
    expect(desktop.locator("#plays")).to_contain_text(re.compile("Hit.*0.099039.*bjcalc ev"))
    expect(desktop.locator("#edge")).to_contain_text("0.410%")
    expect(desktop.locator("#dealer")).to_contain_text("Bust")
    assert all(address.startswith(site) for address in asked)


@pytest.mark.slow
def test_a_slow_answer_never_overwrites_a_newer_one(site, desktop):
    held, slow = [], re.compile(r"page/follow.*p7\+2\b(?!\+)")
    desktop.route(slow, lambda route: held.append(route))
    desktop.goto(f"{site}/?hand=A7&up=9")
    settle(desktop)
    with desktop.expect_request(slow):
        key(desktop, "2").click()
    key(desktop, "A").click()
    expect(desktop.locator("#hands")).to_contain_text("A72A")
    for route in held:
        route.continue_()
    desktop.wait_for_timeout(500)
    assert held
    expect(desktop.locator("#hands")).to_contain_text("A72A")


@pytest.mark.slow
def test_a_failed_edge_gives_its_reason_and_a_way_to_try_again(site, phone):
    failing = re.compile("api/edge")
    phone.route(failing, lambda route: route.fulfill(status=400, json={"error": "too slow"}))
    phone.goto(f"{site}/?rules=6D")
    failure = phone.locator("#edge-failure")
    expect(failure).to_contain_text(re.compile("No house edge: too slow.*bjcalc edge --rules '6D'"))
    expect(failure).to_be_in_viewport()
    expect(phone.locator("#edge")).to_be_empty()
    phone.unroute(failing)
    failure.get_by_role("button", name="Try again").tap()
    expect(phone.locator("#edge")).to_contain_text("House edge")
    expect(failure).to_be_hidden()


@pytest.mark.slow
def test_no_figure_outlives_its_game_or_the_server(tmp_path, desktop):
    with served(tmp_path, "--rules", "1D H17") as (address, server):
        desktop.goto(address)
        type_keys(desktop, "a79")
        expect(desktop.locator("#game")).to_contain_text("1 deck")
        server.terminate()
        server.wait()
        desktop.locator("#preset").select_option("free-bet")
        expect(desktop.locator("#edge-failure")).to_contain_text("bjcalc does not answer")
        assert not re.search(r"\d\.\d", desktop.locator("body").inner_text())


@pytest.mark.slow
def test_the_rules_line_opens_and_offers_only_games(site, phone):
    phone.goto(f"{site}/?view=rules&rules=spanish-21")
    expect(phone.locator("#classic")).to_contain_text("late surrender", ignore_case=True)
    expect(phone.locator("#classic")).not_to_contain_text("6:5")
    line, is_cut = phone.locator("#game"), "line => line.scrollWidth > line.clientWidth"
    assert line.evaluate(is_cut)
    line.tap()
    assert not line.evaluate(is_cut)


@pytest.mark.slow
def test_a_rule_shows_its_worth_and_then_changes_the_game(site, desktop):
    desktop.goto(f"{site}/?view=rules")
    no_das = desktop.locator("label", has_text="No double after split")
    expect(no_das).to_contain_text("+0.121")  # from -0.40996% to -0.53138%
    no_das.click()
    expect(desktop.locator("#edge")).to_contain_text("0.531%")
    expect(no_das.get_by_role("radio")).to_be_focused()
    desktop.get_by_label("Game", exact=False).first.select_option("free-bet")
    expect(desktop.locator("#returns")).to_contain_text("1.0143")


@pytest.mark.slow
def test_users_text_stays_text(site, desktop):
    desktop.goto(f"{site}/?rules=<b>x&hand=<i>+A")
    expect(desktop.locator("#game")).to_contain_text("'<b>x'")
    expect(desktop.locator("#shorthand")).to_be_visible()
    assert desktop.locator("#game b").count() == 0


@pytest.mark.slow
def test_the_chart_keeps_its_cell_and_has_a_pdf(site, desktop):
    desktop.goto(f"{site}/?view=chart")
    desktop.locator("tr", has_text="8,8").locator(".cell").nth(8).click()
    desktop.reload()
    expect(desktop.locator(".values")).to_contain_text("8,8 against 10: split")
    with desktop.expect_download() as download:
        desktop.get_by_role("button", name="Pocket card").click()
    assert download.value.suggested_filename == "blackjack-surrender-chart-pocket.pdf"
    assert download.value.path().read_bytes().startswith(b"%PDF")
    desktop.route(re.compile("chart.pdf"), lambda route: route.abort())
    desktop.get_by_role("button", name="A4").click()
    expect(desktop.get_by_role("alert")).to_contain_text("does not answer")


@pytest.mark.slow
@pytest.mark.parametrize("name", preset_names())
def test_every_game_fits_a_phone(site, phone, name):
    phone.goto(f"{site}/?rules={name}")
    settle(phone)
    while not phone.locator("#plays .bars").count():
        key(phone, "4").tap()
        settle(phone)
    expect(phone.locator("#dealer")).to_contain_text(re.compile("[Bb]ust.*bjcalc dealer"))
    parts = {"Play": "#plays", "Practise": "#summary", "Chart": ".legend", "Rules": ".figures"}
    for view, part in parts.items():
        phone.get_by_role("link", name=view, exact=True).tap()
        expect(phone.locator(part).locator("visible=true")).not_to_be_empty()
        assert phone.evaluate("document.documentElement.scrollWidth") == 320
        clipped = "keys => keys.filter(key => key.scrollWidth > key.clientWidth).length"
        assert phone.locator(".keys button, nav a").evaluate_all(clipped) == 0
