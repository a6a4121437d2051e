"""The list of commands, and the one place where errors become messages."""

from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import bjcalc
from bjcalc.cli.progress_bar import progress_bar
from bjcalc.cli.streams import show_notes, show_refusal
from bjcalc.cli.usage import Command, usage_message
from bjcalc.errors import InputError, MachineError

_BY_JOB = {
    "Play a hand": ("ev", "dealer", "chart", "serve"),
    "Price a game": ("rules", "edge", "risk", "count"),
    "Design and certify a game": ("par", "audit", "side", "sweep"),
    "Test another program": ("check", "deals", "tables"),
}
COMMANDS = {name: job for job, names in _BY_JOB.items() for name in names}
"""Each has a module of its name. Only the command that is run gets loaded."""


def run(arguments: list[str]) -> int:
    """Run a command line. Gives 0, or 1 on a disagreement, 2 on bad input, 3 on a failure."""
    try:
        command = command_line(arguments[0] if arguments and arguments[0] in COMMANDS else "")
        # Not `command.main`, which would report a closed pipe as 1, a disagreement.
        with progress_bar(), command.make_context("bjcalc", arguments or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as done:
        return done.exit_code
    except InputError as error:
        show_refusal(str(error))
        return 2
    except typer.TyperException as error:
        show_refusal(usage_message(error))
        return 2
    except (MachineError, MemoryError) as error:
        show_refusal(str(error) if isinstance(error, MachineError) else "out of memory")
        return 3
    except BrokenPipeError:
        return 141
    finally:
        show_notes()
    return 0


class _ByJob(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for name in COMMANDS if name in self.commands]


@cache
def command_line(only: str) -> Any:
    """The parser, with one command or else with all."""
    app = typer.Typer(
        cls=_ByJob, add_completion=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_main)
    for name in [only] if only else COMMANDS:
        command = getattr(import_module(f"bjcalc.cli.commands.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=COMMANDS[name])
        else:
            app.command(name, cls=Command, rich_help_panel=COMMANDS[name])(command)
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
    """An exact blackjack calculator: it counts cards, and never simulates a hand's value.

    Examples:
      bjcalc ev --hand A7 --up 9
      bjcalc edge --rules "6D H17 DAS"
    """
