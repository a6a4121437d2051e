"""Saving files as users do, and following a refusal's advice."""

import csv
import json
import re
from pathlib import Path

from openpyxl import Workbook


def write(name, rows):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def workbook(name, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title.replace("_", " "))
        for row in rows:
            sheet.append(row)
    book.save(name)
    return book


def following(cli, command, *headings):
    """Run a refused command again with the flags that it advises, and a heading for each NAME."""
    refused = cli(command)
    assert refused.status == 2
    flags = re.search(r'add ((?:--(?:column|sheet) (?:"[^"]+"|[^\s,]+) ?)+)', refused.err)[1]
    for heading in headings:
        assert repr(heading) in refused.err
        flags = flags.replace("NAME", f'"{heading}"', 1)
    return cli(f"{command} {flags} --json")
