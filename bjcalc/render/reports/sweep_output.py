"""A sweep's results, written as they come."""

import json
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, tee
from pathlib import Path
from typing import Any

from bjcalc.analysis.sweeps import Swept
from bjcalc.progress import track
from bjcalc.readers.files import naming, to_stdout
from bjcalc.readers.sweep_files import RowCount, resumed
from bjcalc.render.backends.output import csv_text, inert

Rows = Iterator[tuple[Sequence[object], Any]]
"""Each row's first cells, and the game or shoe that it values."""
Results = Generator[tuple[Sequence[object], Swept], None, None]
LAST_COLUMNS = ("ev", "error", "job")


@dataclass(frozen=True)
class Sweep:
    columns: Sequence[str]
    """Those of each row's first cells."""
    mark: str
    total: int
    rows: Callable[[], Rows]
    value: Callable[[Iterable[Any]], Generator[Swept, None, None]]

    @property
    def header(self) -> str:
        return csv_text([map(inert, [*self.columns, *LAST_COLUMNS])])

    def line(self, cells: Sequence[object], swept: Swept) -> str:
        ev = "" if swept.ev is None else f"{swept.ev:z.15f}"
        return csv_text([map(inert, [*cells, ev, swept.error, self.mark])])

    def results(self, done: int = 0) -> Results:
        shown, valued = tee(islice(self.rows(), done, None))
        with closing(self.value(item for _, item in valued)) as values:
            for swept, (cells, _) in zip(
                track(values, "Sweeping", self.total - done), shown, strict=True
            ):
                yield cells, swept


def write_sweep(sweep: Sweep, path: Path) -> tuple[RowCount, RowCount]:
    """Value and write the rows that the file lacks. Gives what it had, and what is new."""
    starts = (csv_text([map(inert, [*cells, ""])]).rstrip("\n") for cells, _ in sweep.rows())
    with resumed(path, sweep.header, starts, sweep.mark) as (file, held):

        def write(_: int, cells: Sequence[object], swept: Swept) -> None:
            with naming(path):
                file.write(sweep.line(cells, swept).encode())
                file.flush()

        return held, _each(sweep.results(held.rows), write)


def print_csv(sweep: Sweep) -> RowCount:
    def write(number: int, cells: Sequence[object], swept: Swept) -> None:
        _print(("" if number else sweep.header) + sweep.line(cells, swept))

    return _each(sweep.results(), write)


def print_json(sweep: Sweep) -> RowCount:
    """One object, with a row to a line."""

    def write(number: int, cells: Sequence[object], swept: Swept) -> None:
        row = dict(zip(sweep.columns, cells, strict=True))
        row |= {"ev": swept.ev, "error": swept.error or None}
        _print((",\n" if number else f'{{"job": "{sweep.mark}", "rows": [\n') + json.dumps(row))

    tally = _each(sweep.results(), write)
    _print(f'\n], "bad_rows": {tally.bad}}}\n')
    return tally


def _each(results: Results, write: Callable[[int, Sequence[object], Swept], None]) -> RowCount:
    rows = bad = 0
    with closing(results):
        for cells, swept in results:
            write(rows, cells, swept)
            rows, bad = rows + 1, bad + bool(swept.error)
    return RowCount(rows, bad)


def _print(text: str) -> None:
    with to_stdout():
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
