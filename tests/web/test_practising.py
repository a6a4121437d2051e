"""Practice on the page, in a real browser."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.web.browsing import key, settle, type_keys

pytestmark = pytest.mark.slow


def deal(page, site, steps):
    """Opens practice with these cards on the table."""
    page.goto(f"{site}/?view=practice")
    settle(page)
    page.evaluate(
        """steps => {
            const name = localStorage.key(0);
            localStorage[name] = JSON.stringify({...JSON.parse(localStorage[name]), steps});
        }""",
        steps,
    )
    page.reload()
    settle(page)


def test_a_mistake_is_priced_marked_and_kept(site, phone, cli):
    deal(phone, site, "pA p7 u9 f9")
    expect(phone.locator("#judged")).to_be_empty()
    key(phone, "Stand").tap()
    ev = cli("ev --hand A7 --up 9 --json").json["ev"]
    cost = ev["hit"] - ev["stand"]
    expect(phone.locator("#call")).to_contain_text(re.compile(f"Wrong: hit.*Push.*{cost:.6f}"))
    phone.reload()
    expect(phone.locator("#summary")).to_contain_text(f"adds about {cost:.2%} to the house edge")
    phone.get_by_text("Your mistakes on the chart").tap()
    expect(phone.locator("[data-missed]")).to_have_attribute("data-cells", re.compile("soft 18.*9"))
    with phone.expect_request(re.compile("page/practise")) as asked:
        key(phone, "Next round").tap()
    assert urlencode({"missed": "soft 18 against 9"}) in asked.value.url


def test_by_keyboard(site, desktop):
    deal(desktop, site, "p10 p10 u6 f10")
    type_keys(desktop, "s")
    expect(desktop.locator("#call h2")).to_contain_text("Right: stand")
    expect(desktop.locator("#summary")).to_contain_text("1 of 1 right")
