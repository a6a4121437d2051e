"""A sweep's results as CSV, written as they come."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from bjcalc.analysis.sweep import Swept
from bjcalc.formats.files import naming
from bjcalc.formats.sweep import resumed
from bjcalc.progress import track
from bjcalc.render.output import csv_text

Rows = Iterator[tuple[Sequence[object], Swept]]


def write_sweep(
    path: Path | None, columns: Sequence[str], mark: str, total: int, rows: Callable[[int], Rows]
) -> tuple[int, int, int]:
    """Write `rows(done)`, those after the `done` that the file has. Gives done, new and bad rows.

    Every error starts with a word of our own, so a spreadsheet finds no formula in it.
    """
    header = csv_text([[*columns, "ev", "error", "job"]])
    with (
        resumed(path, header, mark) if path else nullcontext((sys.stdout.buffer, 0)) as (file, done)
    ):
        new = bad = 0
        for cells, swept in track(rows(done), "Sweeping", total - done):
            ev = "" if swept.ev is None else f"{swept.ev:z.15f}"
            text = csv_text([[*cells, ev, swept.error, mark]])
            with naming(path or "stdout"):
                file.write(((header if not (path or new) else "") + text).encode())
                file.flush()
            new, bad = new + 1, bad + bool(swept.error)
    return done, new, bad
