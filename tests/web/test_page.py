"""The calculator's page, in a real browser. The figures are outside ones."""

import re

import pytest
from playwright.sync_api import expect

from bjcalc import preset_names

expect.set_options(timeout=30_000)


def key(page, face):
    return page.locator("#keys").get_by_role("button", name=face, exact=True)


def test_the_first_answer_comes_from_this_computer_alone(site, desktop):
    asked = []
    desktop.on("request", lambda request: asked.append(request.url))
    desktop.goto(site)
    expect(desktop.locator("#plays")).to_contain_text(re.compile("Hit.*0.099039.*bjcalc ev"))
    expect(desktop.locator("#edge")).to_contain_text("0.410%")
    expect(desktop.locator("#dealer")).to_contain_text("Bust")
    assert all(address.startswith(site) for address in asked)


def test_by_touch_with_reloading_and_going_back(site, phone):
    phone.goto(site)
    phone.get_by_role("button", name="Dealer", exact=True).tap()
    key(phone, "A").tap()
    expect(phone.locator("#plays")).to_contain_text("Insurance loses")
    phone.get_by_role("button", name="Seen cards", exact=True).tap()
    key(phone, "5").tap()
    expect(phone.locator("#next")).to_contain_text("bjcalc edge --seen 5")
    phone.reload()
    expect(phone.locator("#plays")).to_contain_text("--up A --hand 'A 7' --seen 5")
    phone.go_back()
    phone.go_back()
    expect(phone.locator("#plays")).to_contain_text("0.099039")
    expect(phone.locator("#next")).to_be_hidden()


def test_by_keyboard_with_an_impossible_hand(site, desktop):
    desktop.goto(site)
    key(desktop, "10").focus()
    desktop.keyboard.press("Enter")
    expect(desktop.locator("#plays")).to_contain_text("'A 7 10'")
    expect(key(desktop, "10")).to_be_focused()
    desktop.keyboard.press("k")
    expect(desktop.get_by_role("alert")).to_contain_text("A,7,10,10 is a busted hand")
    desktop.keyboard.press("Backspace")
    expect(desktop.get_by_role("alert")).to_have_count(0)


def test_a_slow_answer_never_overwrites_a_newer_one(site, desktop):
    held = []
    desktop.route(re.compile(r"api/ev.*hand=A\+7\+2$"), lambda route: held.append(route))
    desktop.goto(site)
    with desktop.expect_request(re.compile(r"api/ev.*hand=A\+7\+2$")):
        key(desktop, "2").click()
    key(desktop, "A").click()
    expect(desktop.locator("#plays")).to_contain_text("'A 7 2 A'")
    for route in held:
        route.continue_()
    desktop.wait_for_load_state("networkidle")
    desktop.wait_for_timeout(500)
    assert held
    assert "'A 7 2 A'" in desktop.locator("#plays").inner_text()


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
        desktop.get_by_role("link", name="Pocket card").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")


@pytest.mark.slow
@pytest.mark.parametrize("name", preset_names())
def test_every_game_fits_a_phone(site, phone, name):
    phone.goto(site)
    expect(phone.locator("#plays")).to_contain_text("is best")
    phone.locator("#preset").select_option(name)
    expect(phone.locator("#plays")).to_contain_text(re.compile(f"is best.*--rules {name}"))
    expect(phone.locator("#dealer")).to_contain_text(re.compile(f"Bust.*--rules {name}"))
    for view, part in (("Hand", "#plays"), ("Chart", ".legend"), ("Rules", ".figures")):
        phone.get_by_role("link", name=view, exact=True).tap()
        expect(phone.locator(part)).to_be_visible()
        assert phone.evaluate("document.documentElement.scrollWidth") == 320
