"""Reports in the terminal: wrapped to its width, and in colour where there is colour."""

import re
import shutil
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from typer import style

from bjcalc.render.blocks import Block, Table, Text, Tone
from bjcalc.written import printable

_COLOURS = {"good": "green", "bad": "red"}
_INDENT, _GAP = "  ", "  "
_NARROWEST_PROSE = 16
_ESCAPE_CODE = re.compile(r"\x1b\[[\d;]*m")


def terminal_width() -> int:
    return max(shutil.get_terminal_size((100, 24)).columns, 30)


def terminal_text(blocks: Sequence[Block], *, colour: bool = False) -> str:
    """Figures are never cut or broken, however narrow the terminal."""
    width, lines = terminal_width(), []
    grids = [block for block in blocks if isinstance(block, Table) and block.fills]
    rows = (row for grid in grids for row in (grid.header, *grid.rows))
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    for before, block in zip([None, *blocks], blocks, strict=False):
        runs_on = isinstance(before, Text) and isinstance(block, Text) and block.tone != "heading"
        if before and not runs_on:
            lines.append("")
        if isinstance(block, Text):
            lines += _paragraph(block, width)
        elif block.fills:
            lines += _grid(block, widths, width, block.fills if colour else {})
        else:
            lines += _table(block, width)
    text = "\n".join(lines)
    return text if colour else _ESCAPE_CODE.sub("", text)


def _toned(text: str, tone: Tone) -> str:
    if tone == "plain":
        return text
    return style(text, dim=True) if tone == "note" else style(text, _COLOURS.get(tone), bold=True)


def _wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(
        printable(text), width, break_long_words=False, break_on_hyphens=False
    ) or [""]


def _paragraph(block: Text, width: int) -> list[str]:
    if block.tone == "code":  # it is there to be copied
        return printable(block.text).splitlines() or [""]
    return [_toned(line, block.tone) for line in _wrap(block.text, width)]


def _grid(
    table: Table, widths: list[int], width: int, fills: Mapping[str, tuple[str, str]]
) -> Iterator[str]:
    """A chart's section. `widths` are those of all sections' columns, so that they line up."""
    labels, *longest = widths
    roomy = labels + sum(max(cell + 1, 4) for cell in longest) + len(_INDENT) < width
    sizes = [max(cell + 1, 4 if roomy else 3) for cell in longest]
    for index, (label, *cells) in enumerate([table.header, *table.rows]):
        padded = [f" {text}".ljust(size) for text, size in zip(cells, sizes, strict=False)]
        if index > 0 and fills:
            paints = (map(_nearest_colour, fills[text]) for text in cells)
            padded = [
                style(text, ink, fill) for text, (fill, ink) in zip(padded, paints, strict=True)
            ]
        line = f"{_INDENT if roomy else ''}{label:<{labels}} {''.join(padded)}".rstrip()
        yield _toned(line, "plain" if index else "strong")


def _nearest_colour(colour: str) -> int:
    """The closest of a terminal's 6 x 6 x 6 colours."""
    levels = (0, 95, 135, 175, 215, 255)
    red, green, blue = (
        min(range(6), key=lambda step: abs(levels[step] - part))
        for part in bytes.fromhex(colour[1:])
    )
    return 16 + 36 * red + 6 * green + blue


def _table(table: Table, width: int) -> Iterator[str]:
    """A table that is too wide wraps its last column of prose, or continues below."""
    rows = [list(map(printable, row)) for row in table.lines]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for part, columns in enumerate(_column_groups(table, widths, width)):
        if part:
            yield ""
        for index, row in enumerate(rows, -1 if table.header else 0):
            *lead, last = (
                row[c].rjust(widths[c]) if table.right_aligned(c) else row[c].ljust(widths[c])
                for c in columns
            )
            start = _INDENT + "".join(cell + _GAP for cell in lead)
            is_figure = table.right_aligned(columns[-1])
            tone: Tone = "note" if index < 0 else "strong" if index == table.strong else "plain"
            for line in (
                [last] if is_figure else _wrap(last, max(width - len(start), _NARROWEST_PROSE))
            ):
                yield _toned((start + line).rstrip(), tone)
                start = " " * len(start)


def _column_groups(table: Table, widths: list[int], width: int) -> list[list[int]]:
    """Runs of columns that fit side by side, each led by the first column."""
    groups = [[0]]
    for column in range(1, len(widths)):
        wraps = column == len(widths) - 1 and not table.right_aligned(column)
        needed = min(widths[column], _NARROWEST_PROSE) if wraps else widths[column]
        used = len(_INDENT) + sum(widths[c] + len(_GAP) for c in groups[-1])
        if used + needed > width and len(groups[-1]) > 1:
            groups.append([0])
        groups[-1].append(column)
    return groups
