"""Writing results to files, whole or not at all."""

import csv
import io
import os
import re
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from bjcalc.errors import InputError
from bjcalc.readers.files import naming

_FORMULA = re.compile(r"\s*([=@]|[+-](?!\d*[.,]?\d+([eE][+-]?\d+)?%?$))")


def require_output(path: Path, extensions: Collection[str]) -> str:
    """Refuse a file that cannot be written, before any work is done. Gives its extension."""
    extension = path.suffix.lower().removeprefix(".")
    with naming(path):
        if extension not in extensions:
            raise InputError(f"unknown extension; use .{', .'.join(extensions)}")
        if path.is_dir() or (path.exists() and not os.access(path, os.W_OK)):
            raise InputError("cannot be written: it is a folder, or read-only")
        # Not `tempfile`, which on Windows tries without end in a folder that denies writing.
        _draft(path).touch()
        _draft(path).unlink()
    return extension


def write_file(path: Path, content: str | bytes) -> None:
    """Write beside the file and then replace it, so that a failure leaves the old one whole."""
    target, draft = path.resolve(), _draft(path)
    with naming(path):
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _draft(path: Path) -> Path:
    return path.resolve().with_name(f".bjcalc-{os.getpid()}.part")


def inert(cell: object) -> object:
    """Escape a CSV cell that a spreadsheet would run as a formula. Signed numbers are safe."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_text(rows: Iterable[Iterable[object]], *, quote_all: bool = False) -> str:
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, lineterminator="\n", quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return text.getvalue()
