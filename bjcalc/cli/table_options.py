"""`--column` and `--sheet`, for the tables that `--strategy`, `--indices` and `--shoes` name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, TypedDict

from bjcalc.cli.options import Columns, assignments, option
from bjcalc.errors import AmbiguousError, InputError
from bjcalc.readers.files import names_a_file


class TableChoice(TypedDict, total=False):
    """A reader's keyword arguments."""

    columns: dict[str, str]
    sheet: str


TableChoices = Mapping[str, TableChoice]
"""By the option that names the table: `strategy`, `indices` or `shoes`."""


def table_choices(
    strategy: list[str] | None,
    strategy_names: list[str] | None,
    indices: str | None,
    shoes: Path | None,
    column: Columns = None,
    sheet: Annotated[
        list[str] | None, option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
    ] = None,
) -> TableChoices:
    """Where a command reads two tables, each value starts with its table: `indices:Final`."""
    choices = {table: TableChoice() for table in ("strategy", "indices", "shoes")}
    if not (column or sheet):
        return choices
    is_read = {
        "strategy": any(map(names_a_file, strategy or strategy_names or ())),
        "indices": indices and names_a_file(indices),
        "shoes": shoes,
    }
    tables = [table for table in choices if is_read[table]]
    for text in column or ():
        table, assignment = _with_table("--column", text, tables)
        choices[table].setdefault("columns", {}).update(assignments([assignment]))
    for text in sheet or ():
        table, name = _with_table("--sheet", text, tables)
        choices[table]["sheet"] = name
    return choices


def _with_table(flag: str, text: str, tables: list[str]) -> tuple[str, str]:
    table, _, rest = text.partition(":")
    if rest and table in tables:
        return table, rest
    if not tables:
        raise InputError(f"{flag} is for a file, and no option names one")
    if len(tables) > 1:
        either = " or ".join(f'{flag} "{table}:{text}"' for table in tables)
        raise AmbiguousError(f"two files are read, so say which is meant: {either}")
    return tables[0], text
