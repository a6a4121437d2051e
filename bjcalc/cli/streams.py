"""Results go to stdout and notes to stderr. Notes wait for a result, so a refusal stands alone."""

import typer

from bjcalc.formats.files import naming
from bjcalc.render.terminal import in_colour

_waiting: list[str] = []


def note(text: str) -> None:
    _waiting.append(text)


def show_notes() -> None:
    while _waiting:
        typer.echo(f"bjcalc: {_waiting.pop(0)}", err=True)


def show(text: str) -> None:
    show_notes()
    with naming("stdout"):
        typer.echo(text, color=in_colour())


def show_refusal(message: str) -> None:
    _waiting[:] = [" ".join(message.split())]
    show_notes()
