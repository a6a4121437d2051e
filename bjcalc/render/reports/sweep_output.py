"""A sweep's results as CSV or JSON, written as they come."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from os import PathLike
from pathlib import Path

from bjcalc.analysis.sweeps import Swept
from bjcalc.arguments import public
from bjcalc.readers.files import naming
from bjcalc.readers.read_sweep import LAST_COLUMNS, Cells, Sweep
from bjcalc.readers.sweep_files import RowCount, begins_as, job_mark, resumed
from bjcalc.render.backends.json_data import as_data, json_text
from bjcalc.render.backends.markup import html
from bjcalc.render.backends.output import csv_text, inert, require_output
from bjcalc.render.blocks import Table
from bjcalc.render.report import Report, with_formats

Write = Callable[[str], object]


class SweepReport(Report):
    """A sweep runs when its report is shown or saved."""

    def __init__(self, sweep: Sweep) -> None:
        super().__init__([], {})
        self._sweep = sweep
        with_formats(self, ["csv"], lambda _: self.text() + "\n")

    @cached_property
    def _results(self) -> list[tuple[Cells, Swept]]:
        return list(self._sweep.results())

    def _repr_html_(self) -> str:
        rows = [
            ["" if cell is None else str(cell) for cell in _row(self._sweep, cells, swept)]
            for cells, swept in self._results
        ]
        return html("notebook.html", blocks=[Table(rows, _columns(self._sweep), ">")])

    def text(self, *, colour: bool = False) -> str:
        return self._written_by(_write_csv)

    def json(self) -> str:
        return self._written_by(_write_json)

    def _written_by(
        self, writer: Callable[[Sweep, Iterable[tuple[Cells, Swept]], Write], RowCount]
    ) -> str:
        pieces: list[str] = []
        writer(self._sweep, self._results, pieces.append)
        return "".join(pieces).removesuffix("\n")

    @public
    def save(self, path: str | PathLike[str]) -> None:
        """CSV is written row by row, and a file that a killed run left is resumed."""
        if require_output(Path(path), self.formats) == "csv":
            self.resume(Path(path))
        else:
            super().save(path)

    def stream(self, write: Write, *, as_json: bool) -> RowCount:
        """Write each row as soon as it has been valued."""
        with closing(self._sweep.results()) as results:
            return (_write_json if as_json else _write_csv)(self._sweep, results, write)

    def resume(self, path: Path) -> tuple[RowCount, RowCount]:
        """Value and write the rows that a CSV file lacks. Counts the old rows and the new."""
        forms = filter(None, (self._sweep, self._sweep.as_stored))
        sweep = next((form for form in forms if begins_as(path, _opening(form))), self._sweep)
        header, starts = _csv_line(_columns(sweep)), _row_starts(sweep)
        with resumed(path, header, starts, sweep.mark) as (file, old):
            new = RowCount()
            with closing(sweep.results(skip=old.rows)) as results:
                for cells, swept in results:
                    with naming(path):
                        file.write(_csv_line(_row(sweep, cells, swept)).encode())
                        file.flush()
                    new = _counted(new, swept)
            return old, new


def swept_report(results: Sequence[Swept]) -> Report:
    """The results of `sweep_rules` or `sweep_shoes` name no games, so their rows are numbered."""
    sweep = Sweep(
        columns=["row"],
        mark=job_mark(*results),
        total=len(results),
        rows=lambda: (([number], swept) for number, swept in enumerate(results, 1)),
        value=lambda valued: (swept for swept in valued),
    )
    return SweepReport(sweep)


def _write_csv(sweep: Sweep, results: Iterable[tuple[Cells, Swept]], write: Write) -> RowCount:
    """The header waits for the first row, so that a sweep that cannot start prints nothing."""
    count = RowCount()
    for cells, swept in results:
        header = "" if count.rows else _csv_line(_columns(sweep))
        write(header + _csv_line(_row(sweep, cells, swept)))
        count = _counted(count, swept)
    return count


def _write_json(sweep: Sweep, results: Iterable[tuple[Cells, Swept]], write: Write) -> RowCount:
    """One object, with a row to a line."""
    count = RowCount()
    for cells, swept in results:
        row = dict(zip(sweep.columns, cells, strict=True))
        row |= as_data(swept, error=swept.error or None)
        before = ",\n" if count.rows else f'{{"job": "{sweep.mark}", "rows": [\n'
        write(before + json_text(row, indent=None))
        count = _counted(count, swept)
    write(f'\n], "bad_rows": {count.bad}}}\n')
    return count


def _row_starts(sweep: Sweep) -> Iterator[str]:
    return (_csv_line([*cells, ""]).rstrip("\n") for cells, _ in sweep.rows())


def _opening(sweep: Sweep) -> str:
    return _csv_line(_columns(sweep)) + next(_row_starts(sweep), "")


def _counted(count: RowCount, swept: Swept) -> RowCount:
    return RowCount(count.rows + 1, count.bad + 1 if swept.error else count.bad)


def _columns(sweep: Sweep) -> list[str]:
    return [*sweep.columns, *LAST_COLUMNS]


def _row(sweep: Sweep, cells: Cells, swept: Swept) -> Cells:
    return [*cells, "" if swept.ev is None else f"{swept.ev:z.15f}", swept.error, sweep.mark]


def _csv_line(cells: Cells) -> str:
    return csv_text([map(inert, cells)])
