"""Opening users' files, with errors that name the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from bjcalc.errors import InputError

FileName = str | PathLike[str]

ENCODING = "utf-8-sig"
MAX_BYTES = 10_000_000
MAX_LINE = 64 * 1024


@contextmanager
def naming(path: FileName) -> Iterator[None]:
    """Turn whatever goes wrong with a file into an error that starts with its name."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    except UnicodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def read_bytes(path: FileName) -> bytes:
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    require_size(len(data))
    return data


def read_text(path: FileName) -> str:
    return read_bytes(path).decode(ENCODING)


def stream_lines(path: FileName) -> Iterator[tuple[int, str]]:
    """Numbered lines of any file, or of stdin for `-`. A byte that is not UTF-8 spoils one line."""
    piped = path == "-"
    with open(0 if piped else path, encoding=ENCODING, errors="replace", closefd=not piped) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 2), ""), 1):
            require_line(number, line := line.rstrip("\n"))
            yield number, line


def require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"over the limit of {MAX_BYTES // 10**6} MB")


def require_line(number: int, line: str) -> None:
    if len(line) > MAX_LINE:
        raise InputError(f"line {number} is over the limit of {MAX_LINE // 1024} kB")
