"""The list of commands, and the one place where errors become messages."""

from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import bjcalc
from bjcalc.cli.progress_bar import progress_bar
from bjcalc.cli.streams import drop_notes, in_colour, note, show, show_notes
from bjcalc.cli.usage import Command, usage_message
from bjcalc.errors import InputError, MachineError

_JOBS = {
    "play_commands": ("Play a hand", "ev dealer chart serve"),
    "price_commands": ("Price a game", "rules edge compare risk count"),
    "design_commands": ("Design and certify a game", "par audit side sweep"),
    "testing_commands": ("Test another program", "check deals tables"),
}
"""For each module in `commands/`: its heading in the help, and its commands."""
COMMANDS = {
    name: (module, heading) for module, (heading, names) in _JOBS.items() for name in names.split()
}
REFUSALS = (InputError, typer.TyperException, MachineError, MemoryError)
"""The errors that are not faults in bjcalc."""
_DISAGREES, _BAD_INPUT, _MACHINE_FAILED, _PIPE_CLOSED = 1, 2, 3, 141


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    try:
        command = command_line(arguments[0] if arguments and arguments[0] in COMMANDS else "")
        # Not `command.main`, which would report a closed pipe as 1, a disagreement.
        bar = progress_bar(wanted=arguments[:1] != ["serve"])
        with bar, command.make_context("bjcalc", arguments or ["--help"]) as context:
            printout = command.invoke(context)
        if printout is None:
            return 0
        report, as_json = printout
        show(report.json() if as_json else report.text(colour=in_colour()))
        return 0 if report.agrees else _DISAGREES
    except typer.Exit as done:
        return done.exit_code
    except REFUSALS as error:
        drop_notes()
        note(refusal_message(error))
        return _MACHINE_FAILED if isinstance(error, MachineError | MemoryError) else _BAD_INPUT
    except BrokenPipeError:
        return _PIPE_CLOSED
    finally:
        show_notes()


def refusal_message(error: Exception) -> str:
    if isinstance(error, typer.TyperException):
        return usage_message(error)
    return "out of memory" if isinstance(error, MemoryError) else str(error)


class _ByJob(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for name in COMMANDS if name in self.commands]


@cache
def command_line(only: str) -> Any:
    """The parser, with all commands or, to start faster, with `only` one."""
    app = typer.Typer(
        cls=_ByJob, add_completion=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_main)
    for name in [only] if only else COMMANDS:
        module, heading = COMMANDS[name]
        command = getattr(import_module(f"bjcalc.cli.commands.{module}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=heading)
        else:
            app.command(name, cls=Command, rich_help_panel=heading)(command)
    return typer.main.get_command(app)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"bjcalc {bjcalc.__version__}")
        raise typer.Exit


def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """An exact blackjack calculator: it counts cards, and never simulates a hand's EV.

    Examples:
      bjcalc ev --hand A7 --up 9
      bjcalc edge --rules "6D H17 DAS"
    """
