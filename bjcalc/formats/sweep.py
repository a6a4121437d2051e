"""Sweep results as a file that a killed run can take up again.

Every row ends with the mark of its job, a digest of all that decides the results. A run resumes
only a file that has its own mark.
"""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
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
def resumed(path: Path, header: str, mark: str) -> Iterator[tuple[BinaryIO, int]]:
    """The file, ready for its next row, and how many rows it has. A half-written row is dropped."""
    with naming(path):
        file = path.open("a+b")
    with file:
        with naming(path):
            _lock(file)
            rows = _whole_rows(file, header.encode(), f",{mark}\n".encode())
        yield file, rows


def _lock(file: BinaryIO) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("another sweep is writing it") from None


def _whole_rows(file: BinaryIO, header: bytes, ending: bytes) -> int:
    file.seek(0)
    lines = end = 0
    for line in iter(lambda: file.readline(MAX_LINE), b""):
        whole = line.endswith(b"\n") or len(line) == MAX_LINE
        if not (line.endswith(ending) or not whole if lines else header.startswith(line)):
            raise InputError(
                "it holds something other than this sweep (other rules, strategy or input); "
                "choose another file, or delete it"
            )
        lines, end = lines + whole, end + len(line) * whole
    file.truncate(end)
    if not lines:
        file.write(header)
    return max(lines - 1, 0)
