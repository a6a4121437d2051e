"""Sweep results as a file that a killed run can take up again.

Every row ends with the mark of its job, a digest of all that decides the results. A run resumes
only a file that holds its own first rows, with its own mark.
"""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bjcalc.errors import InputError
from bjcalc.game.charts.chart import Chart, code
from bjcalc.readers.files import MAX_LINE, FileName, naming

FORMAT = 1
_LONGEST_ROW = 8 * MAX_LINE
"""Bytes. A row may repeat a whole line of the input, in UTF-8 and in quotes."""


class RowCount(NamedTuple):
    rows: int = 0
    bad: int = 0
    """The rows that have an error in place of an EV."""


def job_mark(*settings: object, source: FileName | None = None) -> str:
    """A digest of a sweep's settings and input file. It is stored, so it must never change."""
    parts = list(map(_setting_as_text, settings))
    if source:
        with naming(source):
            _require_plain_file(source)
            with Path(source).open("rb") as file:
                parts.append(hashlib.file_digest(file, "sha256").hexdigest())
    return f"v{FORMAT}-{hashlib.sha256('|'.join(parts).encode()).hexdigest()[:12]}"


def _setting_as_text(setting: object) -> str:
    if isinstance(setting, Chart):
        return " ".join(f"{row}:{'/'.join(map(code, setting.line(row)))}" for row in setting.rows)
    return str(setting)


def begins_as(path: Path, start: str) -> bool:
    """Whether there is such a file, and it agrees with `start` as far as both go."""
    with naming(path):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return start.encode().startswith(file.read(len(start.encode())))


@contextmanager
def resumed(
    path: Path, header: str, starts: Iterator[str], mark: str
) -> Iterator[tuple[BinaryIO, RowCount]]:
    """The file, ready for its next row, and what it holds. `starts` is how each row begins.

    A half-written row is dropped, and so is a file that ends up with no row.
    """
    with _locked(path):
        with naming(path):
            if path.exists():
                _require_plain_file(path)
            file = path.open("a+b")
        try:
            with naming(path):
                count = _whole_rows(file, header, starts, mark)
            try:
                yield file, count
            finally:
                with suppress(OSError):  # each row was flushed, so any fault is reported already
                    file.close()
                if path.stat().st_size <= len(header.encode()):
                    path.unlink()
        finally:
            file.close()


def _require_plain_file(path: FileName) -> None:
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise InputError("it must be a file that can be read twice, not a pipe, device or folder")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    beside = path.resolve().with_name(f".{path.resolve().name}.lock")
    with naming(path):
        try:
            lock = FileLock(beside).acquire(blocking=False)
        except Timeout:
            raise InputError("another sweep is writing it") from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # on Windows, releasing it removes it
                beside.unlink()


def _whole_rows(file: BinaryIO, header: str, starts: Iterator[str], mark: str) -> RowCount:
    """Check that the file is this sweep's, cut off a half-written row, and count the rest."""
    file.seek(0)
    expected, ending = chain([header], starts), f",{mark}\n".encode()
    lines = bad = end = 0
    for line in iter(lambda: file.readline(_LONGEST_ROW), b""):
        is_header = lines == 0
        is_whole = line.endswith(b"\n") or len(line) == _LONGEST_ROW
        start = next(expected, "").encode()
        begins_right = start and (line.startswith(start) or start.startswith(line))
        ends_right = is_header or not is_whole or line.endswith(ending)
        if not (begins_right and ends_right):
            raise InputError(
                f"line {lines + 1} is something other than this sweep (other rules, strategy or "
                "input, or an edit); choose another file"
            )
        if is_whole:
            error_is_empty = line.endswith(b"," + ending)
            if not (is_header or error_is_empty):
                bad += 1
            lines, end = lines + 1, end + len(line)
    file.truncate(end)
    if not lines:
        file.write(header.encode())
    return RowCount(max(lines - 1, 0), bad)
