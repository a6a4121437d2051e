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


FileArgument = Annotated[str, typer.Argument(metavar="FILE", show_default=False)]
Columns = Annotated[
    list[str] | None,
    option("--column", metavar="FIELD=NAMES", help="The headings of a field in the file."),
]
SheetName = Annotated[
    str | None, option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
]
Exact = Annotated[bool, option("--exact", help="Also give true fractions.")]
Verify = Annotated[bool, option("--verify", help="Recompute with the slow, plain recursion.")]
Penetration = Annotated[str | None, penetration_option("Deal to a cut card (sampled).")]
Samples = Annotated[
    int | None, whole_option("--samples", help="With a penetration: the shoes to deal.")
]
Seed = Annotated[int, whole_option("--seed", help="With a penetration: their seed.")]
Jackpot = Annotated[
    str | None, option("--jackpot", metavar="AMOUNT", help="Its size, for a stake of 1.")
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
    str | None, option("--spread", metavar="1-12", help="Bet the best ramp within this spread.")
]
Irc = Annotated[float | None, count_option("--irc", help="Go by the running count, from this one.")]
SystemName = Annotated[
    str,
    option(
        "--system",
        "--tags",
        metavar="NAME|TAGS",
        help="hi-lo, ko, zen..., or ten tags from the ace.",
    ),
]
RoundsPerHour = Annotated[
    float, amount_option("--rounds-per-hour", help="Rounds dealt in an hour, played or watched.")
]
