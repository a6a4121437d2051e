"""What the tests of the page do in a browser."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def key(page, name):
    return page.locator(".felt").get_by_role("button", name=name, exact=True)


def settle(page):
    """Wait until every answer on the page is the newest."""
    expect(page.locator("#call h2")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)


def type_keys(page, keys):
    settle(page)
    page.keyboard.type(keys)
    settle(page)
