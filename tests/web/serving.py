"""A real server for the tests of the page and its API."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served(folder, *options):
    """A real server's address, and its process."""
    line = [sys.executable, "-m", "bjcalc", "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0], server
        finally:
            server.terminate()
