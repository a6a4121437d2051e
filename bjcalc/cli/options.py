"""The kinds of option, and the options that several commands take."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from bjcalc.errors import InputError
from bjcalc.written import read_amount, read_count, read_money, read_share, read_whole


def option(*names: str, metavar: str | None = None, help: str, panel: str | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)


def _number_option(read: Callable[[str, Any], Any], name: str, metavar: str, help: str) -> Any:
    def parse(text: str) -> Any:
        try:
            return read("it", text)
        except InputError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(name, metavar=metavar, help=help, parser=parse)


def whole_option(name: str, *, help: str) -> Any:
    return _number_option(read_whole, name, "N", help)


def amount_option(name: str, *, metavar: str = "N", help: str) -> Any:
    return _number_option(
        lambda subject, text: float(read_amount(subject, text)), name, metavar, help
    )


def money_option(name: str, *, help: str) -> Any:
    return _number_option(
        lambda subject, text: float(read_money(subject, text)), name, "AMOUNT", help
    )


def share_option(name: str, *, metavar: str, help: str) -> Any:
    return _number_option(read_share, name, metavar, help)


def count_option(name: str, *, help: str) -> Any:
    return _number_option(read_count, name, "N", help)


def penetration_option(help: str) -> Any:
    return typer.Option("--penetration", metavar="75%|4.5/6|CARDS", help=help)


def assignments(texts: list[str] | None) -> dict[str, str]:
    """The values of an option that is repeated, each as `name=value`."""
    return {name: value for name, _, value in (text.partition("=") for text in texts or ())}


FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", show_default=False, help="The file to check.")
]
Columns = Annotated[
    list[str] | None,
    option("--column", metavar="FIELD=NAMES", help="Which column of the file holds a field."),
]
SheetName = Annotated[
    str | None, option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
]
Exact = Annotated[bool, option("--exact", help="Also give true fractions.")]
Verify = Annotated[bool, option("--verify", help="Check the result by a second, slower method.")]
Penetration = Annotated[str | None, penetration_option("Deal to a cut card (sampled).")]
Samples = Annotated[
    int | None, whole_option("--samples", help="How many shoes to deal, where figures are sampled.")
]
Seed = Annotated[int, whole_option("--seed", help="The seed for sampled figures.")]
Jackpot = Annotated[
    str | None, option("--jackpot", metavar="AMOUNT", help="The jackpot's size, for a stake of 1.")
]
Name = Annotated[
    str | None, option("--name", metavar="TEXT", help="The game's name, for the title.")
]
IndexSet = Annotated[
    str | None,
    option(
        "--indices",
        metavar="SET",
        help="none, insurance, i18, fab4, i18+fab4, a number or a CSV file. "
        "`count` insures by default.",
    ),
]
Spread = Annotated[
    str | None,
    option(
        "--spread",
        metavar="1-12",
        help="The smallest and largest bet. Finds the best ramp between them.",
    ),
]
Irc = Annotated[
    float | None,
    count_option(
        "--irc", help="Initial running count. Plays and bets then go by the running count."
    ),
]
SystemName = Annotated[
    str,
    option(
        "--system",
        "--tags",
        metavar="NAME|TAGS",
        help="The counting system: hi-lo, ko, zen..., or ten tags from ace to ten.",
    ),
]
RoundsPerHour = Annotated[
    float, amount_option("--rounds-per-hour", help="Rounds dealt in an hour, played or watched.")
]
