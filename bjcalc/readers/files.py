"""Opening users' files, with errors that name the file."""

import errno
import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any

from bjcalc.errors import InputError, MachineError
from bjcalc.game.source_file import SourceFile

FileName = str | PathLike[str]
File = FileName | IO[str] | IO[bytes]
"""A path, or a file that is open for reading."""

ENCODING = "utf-8-sig"
MAX_BYTES = 10_000_000
MAX_LINE = 64 * 1024
ROW_AS_JSON = '{"hand": "hard 16", "upcard": 10, "action": "hit"}'
ROUND_AS_JSON = '{"player": "T 6 5", "dealer": "9 T", "actions": "hit", "net": 1}'
_NOT_READ = {
    (".pdf", ".png", ".svg", ".jpg", ".jpeg"): "a picture cannot be read; use CSV, JSON or xlsx",
    (".pkl", ".pickle", ".pt", ".pth", ".joblib"): (
        "a pickle can run code, so it is never opened; save it as JSON, CSV or .npy"
    ),
    (".xls", ".ods", ".numbers"): "this kind of workbook is not read; save it as xlsx or CSV",
    (".yaml", ".yml"): (
        f"YAML is not read, and JSON is; a chart's row is {ROW_AS_JSON}, and a round is "
        f"{ROUND_AS_JSON}"
    ),
    (".npz", ".zip", ".gz"): "an archive is not read; unpack it",
}
_MACHINE_FAULTS = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT, errno.EIO, errno.ENOMEM, errno.EMFILE)

_files_refused = False


def refuse_files() -> None:
    """Stop this process from taking any text as a file's name. The web server's workers do so."""
    global _files_refused
    _files_refused = True


def names_a_file(text: str) -> bool:
    """Whether the text is a file's name, and not shorthand or the name of a preset."""
    has_extension = bool(re.search(r"\.[A-Za-z]\w*$", text))
    if _files_refused and (has_extension or re.match(r"[~.]*[/\\]", text)):
        raise InputError("a request cannot name a file")
    return has_extension or (not _files_refused and os.path.isfile(text))


def is_file(source: object) -> bool:
    return isinstance(source, str | PathLike) or hasattr(source, "read")


def name_of(source: Any) -> str:
    name = source if isinstance(source, str | PathLike) else getattr(source, "name", None)
    return str(fspath(name)) if isinstance(name, str | PathLike) else "the input"


def suffix_of(source: object) -> str:
    """The extension, in lower case. Raises for the kinds of file that no reader takes."""
    suffix = Path(name_of(source)).suffix.lower()
    for suffixes, refusal in _NOT_READ.items():
        if suffix in suffixes:
            raise InputError(refusal)
    return suffix


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Turn whatever goes wrong with a file into an error that starts with its name."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name_of(source)}: {error}") from None
    except UnicodeDecodeError:
        advice = "save it as UTF-8 (in Excel, as CSV UTF-8)"
        raise InputError(f"{name_of(source)}: not UTF-8 text; {advice}") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        kind = MachineError if error.errno in _MACHINE_FAULTS else InputError
        raise kind(f"{name_of(source)}: {error.strerror or error}") from None


@contextmanager
def to_stdout() -> Iterator[None]:
    """Like `naming`, for writing to stdout."""
    with naming("stdout"):
        try:
            yield
        except OSError as error:  # Windows reports a closed pipe as EINVAL
            raise BrokenPipeError() if error.errno == errno.EINVAL else error from None


def read_bytes(file: File) -> bytes:
    if isinstance(file, str | PathLike):
        with Path(file).open("rb") as opened:
            return read_bytes(opened)
    data = file.read(MAX_BYTES + 1)
    require_size(len(data))
    return data.encode() if isinstance(data, str) else data


def read_text(file: File) -> str:
    return read_bytes(file).decode(ENCODING)


def read_toml(file: File) -> tuple[str, SourceFile]:
    """Its text with plain line endings, and what a report says of where that came from."""
    from hashlib import sha256

    if suffix_of(file) == ".xlsx":
        raise InputError("rules and side bets are TOML text, with lines such as decks = 6")
    content = read_bytes(file)
    text = "\n".join(content.decode(ENCODING).splitlines())
    return text, SourceFile(name_of(file), sha256(content).hexdigest())


def stream_text(file: File) -> Iterator[str]:
    """Any file, or stdin for `-`, line by line. A line that is too long comes in pieces."""
    if isinstance(file, str | PathLike):
        with open(0 if file == "-" else file, "rb", closefd=file != "-") as opened:
            yield from stream_text(opened)
    elif isinstance(file.read(0), str):
        yield from iter(lambda: str(file.readline(MAX_LINE + 2)).removeprefix("\ufeff"), "")
    else:
        text = io.TextIOWrapper(file, ENCODING)  # type: ignore[type-var]
        try:
            yield from iter(partial(text.readline, MAX_LINE + 2), "")
        finally:
            if not text.closed:
                text.detach()  # or it would close the caller's file


def numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line with its number from 1, and without its line ending."""
    for number, line in enumerate(lines, 1):
        if len(line := line.rstrip("\r\n")) > MAX_LINE:
            raise InputError(f"line {number} is over the limit of {MAX_LINE // 1024} kB")
        if not line.startswith("```"):  # the fence around a block pasted from Markdown
            yield number, line


def require_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(f"over the limit of {limit // 10**6} MB")
