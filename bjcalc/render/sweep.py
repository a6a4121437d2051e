"""A sweep's results as CSV, written as they come."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice, tee
from pathlib import Path
from typing import Any

from bjcalc.analysis.sweep.sweeps import Swept
from bjcalc.formats.files import naming
from bjcalc.formats.sweep import resumed
from bjcalc.progress import track
from bjcalc.render.output import csv_text

Rows = Iterator[tuple[Sequence[object], Any]]
"""Each row's first cells, and the game or shoe that it values."""


def write_sweep(
    path: Path | None,
    columns: Sequence[str],
    mark: str,
    total: int,
    rows: Callable[[], Rows],
    value: Callable[[Iterable[Any]], Iterator[Swept]],
) -> tuple[int, int, int]:
    """Value and write the rows that the file lacks. Gives how many it had, are new, and are bad.

    Every error starts with a word of our own, so a spreadsheet finds no formula in it.
    """
    header = csv_text([[*columns, "ev", "error", "job"]])
    starts = (csv_text([[*cells, ""]]).rstrip("\n") for cells, _ in rows())
    target = resumed(path, header, starts, mark) if path else nullcontext((sys.stdout.buffer, 0))
    with target as (file, done):
        shown, valued = tee(islice(rows(), done, None))
        results = zip(value(item for _, item in valued), shown, strict=True)
        new = bad = 0
        for swept, (cells, _) in track(results, "Sweeping", total - done):
            ev = "" if swept.ev is None else f"{swept.ev:z.15f}"
            text = csv_text([[*cells, ev, swept.error, mark]])
            with naming(path or "stdout"):
                file.write(((header if not (path or new) else "") + text).encode())
                file.flush()
            new, bad = new + 1, bad + bool(swept.error)
    return done, new, bad
