import re
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The address of a real server, whose folder holds files that no request may read."""
    folder = tmp_path_factory.mktemp("served")
    for name in ("secret.toml", "secret"):
        (folder / name).write_text("decks = 3")
    line = [sys.executable, "-m", "bjcalc", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
        server.terminate()
