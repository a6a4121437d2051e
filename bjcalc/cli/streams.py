"""Results go to stdout and notes to stderr. Notes wait for a result, so a refusal stands alone."""

import os
import sys

import typer

from bjcalc.readers.files import to_stdout
from bjcalc.written import one_line

_IN_ASCII = {"·": "|", "±": "+/-", "…": "...", "\N{EN DASH}": "-"}
_waiting: list[str] = []


def note(text: str) -> None:
    if text not in _waiting:
        _waiting.append(text)


def show_notes() -> None:
    while _waiting:
        typer.echo(f"bjcalc: {one_line(_waiting.pop(0))}", err=True)


def drop_notes() -> None:
    _waiting.clear()


def show(text: str) -> None:
    """Print a result. Signs that the terminal's encoding lacks are spelt in ASCII."""
    show_notes()
    encoding = sys.stdout.encoding or "utf-8"
    for sign, in_ascii in _IN_ASCII.items():
        if not sign.encode(encoding, "ignore"):
            text = text.replace(sign, in_ascii)
    with to_stdout():
        typer.echo(text.encode(encoding, "replace").decode(encoding), color=in_colour())


def show_at_once(text: str) -> None:
    """Print a piece of a file: in UTF-8, with no line end added and no buffering."""
    with to_stdout():
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()


def in_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))
