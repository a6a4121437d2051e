import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("BJCALC_FAST", "0")  # 1 runs every test on the compiled loops

import json
import shlex
import shutil
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from bjcalc.cli.app import run

settings.register_profile("fresh", deadline=None, database=None, suppress_health_check=HealthCheck)
settings.register_profile("seeded", settings.get_profile("fresh"), derandomize=True)
settings.load_profile("seeded")

# Hypothesis also draws the numbers that it finds in our loaded modules, and has no setting to stop
# that. A test's examples would then depend on which tests ran before it.
providers._get_local_constants = providers.Constants


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, cause):
        """Whether it exited 2 with one line that names the cause."""
        lines = self.err.splitlines()
        return self.status == 2 and not self.out and len(lines) == 1 and cause in lines[0]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return lambda line: Ran(run(shlex.split(line)), *capsys.readouterr())


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs a browser: install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def opened(browser, **how):
    """A tab in which no script may fail."""
    with browser.new_context(**how) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []


@pytest.fixture
def desktop(browser):
    yield from opened(browser, viewport={"width": 1200, "height": 800})


@pytest.fixture
def phone(browser):
    yield from opened(browser, viewport={"width": 320, "height": 640}, has_touch=True)
