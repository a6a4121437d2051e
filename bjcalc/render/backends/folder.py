"""A folder of generated files. It records their digests, so that nothing else is ever replaced."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from bjcalc.errors import InputError
from bjcalc.readers.files import naming, read_bytes, read_text
from bjcalc.render.backends.output import write_file

RECORD = ".bjcalc-tables"
"""A line for each file, as `sha256sum` writes them."""
_README, _SIGNATURE = "README.md", b"made by `bjcalc tables`"


def require_replaceable(folder: Path, names: Iterable[str]) -> None:
    """Refuse to go on if any of these files is there and is not as bjcalc wrote it."""
    if _is_signed_but_unrecorded(folder):
        return
    recorded = _recorded(folder)
    for name in names:
        path = folder / name
        with naming(path):
            if path.exists() and not (path.is_file() and recorded.get(name) == _digest(path)):
                raise InputError(
                    "bjcalc did not write this file as it is; move it, or choose another folder"
                )


def write_folder(folder: Path, files: Mapping[str, str | bytes]) -> None:
    require_replaceable(folder, files)
    recorded = _recorded(folder)
    try:
        for name, content in files.items():
            with naming(folder):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_file(folder / name, content)
            recorded[name] = _digest(folder / name)
    finally:
        if recorded:
            lines = (f"{digest}  {name}\n" for name, digest in sorted(recorded.items()))
            write_file(folder / RECORD, "".join(lines))


def _is_signed_but_unrecorded(folder: Path) -> bool:
    """Whether these are tables from release 0.2 or before, which only their README vouches for."""
    readme = folder / _README
    with naming(readme):
        if (folder / RECORD).exists() or not readme.is_file():
            return False
        text = read_bytes(readme)
    return text.startswith(b"# Reference tables") and _SIGNATURE in text


def _recorded(folder: Path) -> dict[str, str]:
    with naming(folder / RECORD):
        lines = read_text(folder / RECORD).splitlines() if (folder / RECORD).exists() else []
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
