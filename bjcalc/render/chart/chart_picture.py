"""The one drawing of a chart, for PDF, SVG and PNG."""

import math
import textwrap
from hashlib import sha256
from itertools import accumulate
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjcalc.game.charts.chart import code
from bjcalc.render.backends.figure import default_style, figure_bytes
from bjcalc.render.blocks import INK, MUTED, Table
from bjcalc.render.chart.index_tags import tag
from bjcalc.render.chart.printed_chart import PAPERS, PrintedChart, colours
from bjcalc.render.chart.sections import HEADER_LINES, Section, Spot, height, panels

_POINTS = 72 / 25.4
_LETTER = 0.56
"""The width of an average letter, as a share of the font's size."""
_LEADING = 1.45
_UPRIGHT_COLUMNS = 13
"""A chart with more is printed across the page."""
_ROOMY_LINES, _CROWDED = 45, 0.78
"""A chart with more lines has its margins and its words shrunk by this much."""
_GUTTER = 0.035
_WORTH_A_PANEL = 1.15
"""Another panel must make the letters this much larger."""


class _Sizes(NamedTuple):
    """Sizes in points."""

    margin: float
    title: float
    text: float


class _Grid(NamedTuple):
    panels: list[list[Section]]
    size: float
    """Of the font."""
    stretch: float
    """The points that a column gets for each letter of its width."""
    height: float
    """Of a line."""


@default_style()
def chart_picture(sheet: PrintedChart, extension: str, paper: str) -> bytes:
    pocket = paper == "pocket"
    wide = max(len(section.columns) for section in sheet.sections) > _UPRIGHT_COLUMNS
    size = (PAPERS[paper][1], PAPERS[paper][0]) if wide else PAPERS[paper]
    scale = _Sizes(9, 8.5, 4.1) if pocket else _Sizes(40, 24, 9)
    crowded = wide or height(sheet.sections) > _ROOMY_LINES
    page = _Page(size, _Sizes(*(side * _CROWDED for side in scale)) if crowded else scale)
    page.heading(sheet._replace(rules=sheet.shorthand) if pocket and sheet.indices else sheet)
    page.footer(sheet)
    page.grid(sheet)
    # The digest says whether a stored PDF is up to date, without drawing it again.
    about = f"bjcalc chart {sha256(repr(sheet).encode()).hexdigest()[:16]}"
    return figure_bytes(page.figure, extension, dpi=400 if pocket else 150, about=about)


class _Page:
    """Fills from the top and from the bottom; the grid takes the room that is left between."""

    def __init__(self, millimetres: tuple[float, float], scale: _Sizes) -> None:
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

    def box(self, x: float, y: float, width: float, height: float, spot: Spot, size: float) -> None:
        fill, ink = colours(spot.cell)
        gap = self.scale.text / 7
        self.axes.add_patch(Rectangle((x, y), width, height, fc=fill, ec="white", lw=gap))
        size = min(size, width / _letters(spot._replace(indices=())))
        weight = "normal" if spot.cell in (None, ("hit",)) else "bold"
        middle = (x + width / 2, y + height / 2)
        self.text(*middle, spot.text, size, color=ink, ha="center", weight=weight)

    def cell(
        self, x: float, y: float, width: float, height: float, spot: Spot, size: float
    ) -> None:
        """Indices stand to the right of the code, each framed in the colour of its label play."""
        tags = [Spot(tag(index), index.cell) for index in spot.indices]
        scale = min(width / _letters(spot), size * 1.1)
        x_tags = x + width - scale * sum(map(_letters, tags))
        self.box(x, y, x_tags - x, height, spot, size)
        for label in tags:
            self.box(x_tags, y, scale * _letters(label), height, label, size)
            x_tags += scale * _letters(label)
        if tags:
            gap = self.scale.text / 10
            corner, sides = (x + gap, y + gap), (width - 2 * gap, height - 2 * gap)
            self.axes.add_patch(Rectangle(corner, *sides, fc="none", ec=INK, lw=gap, zorder=2))

    def wrapped(self, text: str) -> list[str]:
        return textwrap.wrap(text, int(self.width / (self.scale.text * _LETTER)))

    def heading(self, sheet: PrintedChart) -> None:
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
        """Take this many lines from the bottom of the free room, and return their middle."""
        self.bottom -= lines * self.line
        return self.bottom + lines * self.line / 2

    def footer(self, sheet: PrintedChart) -> None:
        small = " ".join([*sheet.notes, f"Computed by bjcalc for {sheet.shorthand}."])
        for line in reversed(self.wrapped(small)):
            self.text(self.left, self.rise(0.9), line, self.scale.text * 0.88, color=MUTED)
        self.rise(0.3)
        if sheet.exceptions:
            self.exceptions(sheet.exceptions)
        if sheet.exceptions_note:
            self.text(self.left, self.rise(1.2), sheet.exceptions_note, weight="bold")
        edge, *verdicts = sheet.verdicts
        for line in reversed([line for verdict in verdicts for line in self.wrapped(verdict)]):
            self.text(self.left, self.rise(1.05), line)
        self.text(self.left, self.rise(1.2), edge, self.scale.text * 1.1, weight="bold")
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

    def legend(self, sheet: PrintedChart) -> None:
        swatch, height = self.scale.text * 2.7, self.line * 1.25
        longest = max(len(meaning) for _, meaning in sheet.legend)
        columns = max(int(self.width / (swatch * 1.3 + longest * self.scale.text * _LETTER)), 1)
        rows = math.ceil(len(sheet.legend) / columns)
        top = self.rise(rows * 1.25) - rows * height / 2
        for index, (cell, meaning) in enumerate(sheet.legend):
            column, row = divmod(index, rows)
            x, y = self.left + column * self.width / columns, top + row * height
            self.box(x, y, swatch, height, Spot(code(cell), cell), self.scale.text)
            self.text(x + swatch * 1.2, y + height / 2, meaning)

    def grid(self, sheet: PrintedChart) -> None:
        middle = self.top + self.line / 2
        self.text(self.left + self.width, middle, sheet.across, color=MUTED, ha="right")
        self.top += self.line * 0.6
        layouts = [self.layout(panels(sheet.sections, count)) for count in (1, 2, 3)]
        best = max(layouts, key=lambda grid: grid.size / _WORTH_A_PANEL ** len(grid.panels))
        x = self.left
        for panel in best.panels:
            x = self.panel(panel, x, best) + _GUTTER * self.width

    def layout(self, laid_out: list[list[Section]]) -> _Grid:
        """The largest letters that these panels leave room for."""
        line = min((self.bottom - self.top) / max(map(height, laid_out)), self.line * 2.2)
        room = self.width * (1 - _GUTTER * (len(laid_out) - 1))
        labels = sum(map(_label_letters, laid_out))
        columns = sum(sum(_column_letters(panel)) for panel in laid_out)
        size = min(line * 0.66, self.scale.text * 1.35, room / (labels + columns))
        return _Grid(laid_out, size, (room - labels * size) / columns, min(line, size * 2.4))

    def panel(self, panel: list[Section], left: float, grid: _Grid) -> float:
        """Draw one panel, and return its right edge."""
        _, size, stretch, line_height = grid
        widths = [stretch * letters for letters in _column_letters(panel)]
        edges = list(accumulate(widths, initial=left + _label_letters(panel) * size))
        y = self.top
        for title, columns, lines, indent in panel:
            slots = list(zip(edges, widths, strict=False))[indent:]
            y += line_height * (HEADER_LINES - 1)
            self.text(left, y + line_height / 2, title, size, weight="bold")
            for name, (x, width) in zip(columns, slots, strict=False):
                self.text(
                    x + width / 2, y + line_height / 2, name, size, ha="center", weight="bold"
                )
            y += line_height
            self.axes.plot(
                [left, edges[indent + len(columns)]], [y, y], INK, lw=size / 12, zorder=3
            )
            for line in lines:
                self.text(left, y + line_height / 2, line.label, size)
                for spot, (x, width) in zip(line.spots, slots, strict=False):
                    self.cell(x, y, width, line_height, spot, size)
                y += line_height
        return edges[-1]


def _letters(spot: Spot) -> float:
    """The width of a cell's code and indices, in ems."""
    texts = [spot.text, *map(tag, spot.indices)]
    return sum(0.72 * len(text) - 0.3 * text.count("-") + 0.3 for text in texts)


def _column_letters(panel: list[Section]) -> list[float]:
    """Each column's width in ems. They are equal, except where indices need more room."""
    heading = max(len(name) for section in panel for name in section.columns)
    widths = [max(2.2, heading * 0.7)] * max(s.indent + len(s.columns) for s in panel)
    for section in panel:
        for line in section.lines:
            for column, spot in enumerate(line.spots, section.indent):
                widths[column] = max(widths[column], _letters(spot) if spot.indices else 0)
    return widths


def _label_letters(panel: list[Section]) -> float:
    """The width of a panel's labels, in ems."""
    widths = [len(line.label) * 0.58 for section in panel for line in section.lines]
    return max(*widths, *(len(section.title) * 0.66 for section in panel), 3.5) + 0.6
