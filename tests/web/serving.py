"""What the tests of the served page share."""

import re
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@contextmanager
def served(folder, *options):
    """A real server's address, and its process."""
    line = [sys.executable, "-m", "bjcalc", "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0], server
        finally:
            server.terminate()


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
