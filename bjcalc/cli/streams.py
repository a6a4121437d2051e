"""Results go to stdout and notes to stderr. Notes wait for a result, so a refusal stands alone."""

import codecs
import sys
from typing import Any

import typer

from bjcalc.readers.files import to_stdout
from bjcalc.render.backends.terminal import in_colour
from bjcalc.written import one_line

_IN_ASCII = {"·": "|", "±": "+/-", "…": "...", "\N{EN DASH}": "-"}
_waiting: list[str] = []


def note(text: str) -> None:
    if text not in _waiting:
        _waiting.append(text)


def show_notes() -> None:
    while _waiting:
        typer.echo(f"bjcalc: {one_line(_waiting.pop(0))}", err=True)


def show(text: str) -> None:
    show_notes()
    encoding = sys.stdout.encoding or "utf-8"
    with to_stdout():
        typer.echo(text.encode(encoding, "spell").decode(encoding), color=in_colour())


def show_refusal(message: str) -> None:
    _waiting[:] = [message]
    show_notes()


def _spell(error: Any) -> tuple[str, int]:
    """What stands for the signs that the terminal's encoding lacks."""
    signs = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(sign, "?") for sign in signs), error.end


codecs.register_error("spell", _spell)
