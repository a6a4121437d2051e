"""Sweep results as a file that a killed run can take up again.

Every row ends with the mark of its job, a digest of all that decides the results. A run resumes
only a file that holds its own first rows, with its own mark.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from bjcalc.errors import InputError
from bjcalc.formats.files import MAX_LINE, FileName, naming
from bjcalc.game.chart import Chart, code

FORMAT = 1


def job_mark(*settings: object, source: FileName | None = None) -> str:
    """These digests are stored with results, so the way they are made must not change."""
    parts = [
        " ".join(f"{row}:{'/'.join(map(code, s.line(row)))}" for row in s.rows)
        if isinstance(s, Chart)
        else str(s)
        for s in settings
    ]
    if source:
        with naming(source), Path(source).open("rb") as file:
            if not file.seekable():
                raise InputError("it must be a file that can be read twice, not a pipe")
            parts.append(hashlib.file_digest(file, "sha256").hexdigest())
    return f"v{FORMAT}-{hashlib.sha256('|'.join(parts).encode()).hexdigest()[:12]}"


@contextmanager
def resumed(
    path: Path, header: str, starts: Iterator[str], mark: str
) -> Iterator[tuple[BinaryIO, int]]:
    """The file, ready for its next row, and how many rows it has. `starts` is how each begins.

    A half-written row is dropped, and so is a file that ends up with no row.
    """
    with naming(path):
        file = path.open("a+b")
    with file:
        with naming(path):
            _lock(file)
            rows = _whole_rows(file, header, starts, f",{mark}\n")
        try:
            yield file, rows
        finally:
            if file.seek(0, os.SEEK_END) <= len(header):
                file.close()
                path.unlink()


def _lock(file: BinaryIO) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another sweep is writing it") from None


def _whole_rows(file: BinaryIO, header: str, starts: Iterator[str], ending: str) -> int:
    file.seek(0)
    expected = chain([header], starts)
    lines = end = 0
    for line in iter(lambda: file.readline(MAX_LINE), b""):
        whole, start = line.endswith(b"\n") or len(line) == MAX_LINE, next(expected, "").encode()
        begins = start and (line.startswith(start) or start.startswith(line))
        if not begins or (lines and whole and not line.endswith(ending.encode())):
            raise InputError(
                f"line {lines + 1} is something other than this sweep (other rules, strategy or "
                "input, or an edit); choose another file"
            )
        lines, end = lines + whole, end + len(line) * whole
    file.truncate(end)
    if not lines:
        file.write(header.encode())
    return max(lines - 1, 0)
