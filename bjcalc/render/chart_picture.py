"""The one drawing of a chart, for PDF, SVG and PNG."""

import textwrap
from hashlib import sha256
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjcalc.game.chart import Cell, code
from bjcalc.render.figure import figure_bytes
from bjcalc.render.report import Table
from bjcalc.render.sheet import INK, MUTED, PAPERS, UPCARD_NAMES, Sheet, colours

_POINTS = 72 / 25.4
_LETTER = 0.56
"""The width of an average letter, as a share of the font's size."""
_LEADING = 1.45


class _Scale(NamedTuple):
    """Sizes in points."""

    margin: float
    title: float
    text: float


def chart_picture(sheet: Sheet, extension: str, paper: str) -> bytes:
    pocket = paper == "pocket"
    page = _Page(PAPERS[paper], _Scale(9, 8.5, 4.1) if pocket else _Scale(40, 24, 9))
    page.heading(sheet)
    page.footer(sheet)
    page.grid(sheet)
    about = f"bjcalc chart {sha256(repr(sheet).encode()).hexdigest()[:16]}"
    return figure_bytes(page.figure, extension, dpi=400 if pocket else 150, about=about)


class _Page:
    """Fills from the top and from the bottom; the grid takes the room that is left between."""

    def __init__(self, millimetres: tuple[float, float], scale: _Scale) -> None:
        width, height = (side * _POINTS for side in millimetres)
        self.figure = Figure((width / 72, height / 72))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        self.axes.set_axis_off()
        self.scale, self.line = scale, scale.text * _LEADING
        self.left, self.width = scale.margin, width - 2 * scale.margin
        self.top, self.bottom = scale.margin, height - scale.margin

    def text(self, x: float, y: float, text: str, size: float = 0, **style: Any) -> None:
        style = {"color": INK, "va": "center_baseline", **style}
        self.axes.text(x, y, text, size=size or self.scale.text, parse_math=False, **style)

    def box(self, x: float, y: float, width: float, height: float, cell: Cell) -> None:
        fill, ink = colours(cell)
        gap = self.scale.text / 7
        self.axes.add_patch(Rectangle((x, y), width, height, fc=fill, ec="white", lw=gap))
        size, weight = min(height * 0.62, width * 0.36), "normal" if cell == ("hit",) else "bold"
        middle = (x + width / 2, y + height / 2)
        self.text(*middle, code(cell), size, color=ink, ha="center", weight=weight)

    def wrapped(self, text: str) -> list[str]:
        return textwrap.wrap(text, int(self.width / (self.scale.text * _LETTER)))

    def heading(self, sheet: Sheet) -> None:
        title = textwrap.shorten(sheet.title, 90, placeholder="…") or sheet.title[:90]
        size = min(self.scale.title, self.width / (len(title) * 0.72))
        self.text(self.left, self.top + self.scale.title / 2, title, size, weight="bold")
        self.top += self.scale.title * 1.3
        rules = sheet.rules.replace(" ", "~").replace("·~", "· ")  # lines break between rules
        for line in self.wrapped(": ".join(filter(None, (sheet.subtitle, rules)))):
            self.text(self.left, self.top + self.line / 2, line.replace("~", " "), color=MUTED)
            self.top += self.line
        self.top += self.line / 3

    def rise(self, lines: float) -> float:
        """Claim room above the footer so far, and give its middle."""
        self.bottom -= lines * self.line
        return self.bottom + lines * self.line / 2

    def footer(self, sheet: Sheet) -> None:
        small = " ".join([*sheet.notes, f"Computed by bjcalc for {sheet.shorthand}."])
        for line in reversed(self.wrapped(small)):
            self.text(self.left, self.rise(0.9), line, self.scale.text * 0.88, color=MUTED)
        self.rise(0.3)
        if sheet.exceptions:
            self.exceptions(sheet.exceptions)
        if sheet.exceptions_note:
            self.text(self.left, self.rise(1.2), sheet.exceptions_note, weight="bold")
        self.text(self.left, self.rise(1.1), sheet.insurance)
        self.text(self.left, self.rise(1.2), sheet.edge, self.scale.text * 1.1, weight="bold")
        self.rise(0.4)
        self.legend(sheet)
        self.rise(0.7)

    def exceptions(self, table: Table) -> None:
        rows = (len(table.rows) + 1) // 2
        top = self.rise(rows) - (rows - 1) * self.line / 2
        for index, (hand, up, play, _, gain) in enumerate(table.rows):
            column, row = divmod(index, rows)
            x, y = self.left + column * self.width * 0.52, top + row * self.line
            self.text(x, y, f"{hand} v {up}: {play}")
            self.text(x + self.width * 0.48, y, gain, color=MUTED, ha="right")

    def legend(self, sheet: Sheet) -> None:
        swatch, height = self.scale.text * 2.7, self.line * 1.25
        longest = max(len(meaning) for _, meaning in sheet.legend)
        columns = max(int(self.width / (swatch * 1.3 + longest * self.scale.text * _LETTER)), 1)
        rows = -(-len(sheet.legend) // columns)
        top = self.rise(rows * 1.25) - rows * height / 2
        for index, (cell, meaning) in enumerate(sheet.legend):
            column, row = divmod(index, rows)
            x, y = self.left + column * self.width / columns, top + row * height
            self.box(x, y, swatch, height, cell)
            self.text(x + swatch * 1.2, y + height / 2, meaning)

    def grid(self, sheet: Sheet) -> None:
        lines = [line for section in sheet.sections for line in section.lines]
        self.text(
            self.left + self.width,
            self.top + self.line / 2,
            "Dealer's upcard",
            color=MUTED,
            ha="right",
        )
        self.top += self.line * 0.6
        height = min(
            (self.bottom - self.top) / (len(lines) + 1.3 * len(sheet.sections)), self.line * 2.2
        )
        size = min(height * 0.62, self.scale.text * 1.35)
        labels = max(max(len(line.label) for line in lines) * size * 0.66, size * 5)
        width, y = (self.width - labels) / len(UPCARD_NAMES), self.top
        for section in sheet.sections:
            y += height * 0.3
            self.text(self.left, y + height / 2, section.title, size, weight="bold")
            for column, up in enumerate(UPCARD_NAMES):
                x = self.left + labels + (column + 0.5) * width
                self.text(x, y + height / 2, up, size, ha="center", weight="bold")
            y += height
            self.axes.plot([self.left, self.left + self.width], [y, y], INK, lw=size / 12, zorder=3)
            for line in section.lines:
                self.text(self.left, y + height / 2, line.label, size)
                for column, cell in enumerate(line.cells):
                    self.box(self.left + labels + column * width, y, width, height, cell)
                y += height
