"""Fitting a chart onto paper, with no type under 6 points.

The prose goes first. If the chart still does not fit, it takes another side.
"""

from collections.abc import Iterator
from itertools import product
from operator import attrgetter
from textwrap import shorten
from typing import NamedTuple

from bjcalc.errors import InputError
from bjcalc.render.blocks import INK, MUTED
from bjcalc.render.chart.chart_strips import Strip
from bjcalc.render.chart.panels import Panel, Shape, in_halves, merit
from bjcalc.render.chart.printed_chart import PAPERS, PrintedChart
from bjcalc.render.drawing import Drawing, moved

SMALLEST, _MOST_SIDES = 6.0, 12
_POINTS = 72 / 25.4
_UPRIGHT_COLUMNS, _ROOMY_LINES = 13, 36
"""A chart with more columns goes across the page, and one with more lines has smaller words."""
_LONGEST_SHORTHAND = 120
_EASY_TO_READ, _LEFT_BY_PROSE = 7, 0.9
"""Prose may shrink a grid's letters to this size or, where they are smaller, to this share."""
_GUTTER = 0.035
"""Between panels, as a share of the page's width."""


class _Style(NamedTuple):
    """In points."""

    margin: float
    title: float
    text: float
    largest_cell: float
    leading: float
    """The least height of a line, in ems."""


_ROOMY, _CROWDED = _Style(40, 24, 9, 12, 1.45), _Style(31, 18, 7, 10, 1.35)
_POCKET = _Style(7.5, 8, SMALLEST, 9, 1.17)


class _Grid(NamedTuple):
    panels: list[Panel]
    """Those of the first side, and then those of the next."""
    across: int
    """Panels on a side."""
    shape: Shape
    size: float
    footer_side: int
    merit: float


def chart_sides(sheet: PrintedChart, paper: str) -> list[Drawing]:
    page = _Page(sheet, paper)
    footers = [page.footer(page.prose[:kept]) for kept in range(len(page.prose), -1, -1)]
    for sides in range(1, _MOST_SIDES + 1):
        if not (bare := page.best_grid(sides, footers[-1])):
            continue
        for footer in footers:
            best = page.best_grid(sides, footer)
            if best and best.merit >= min(_EASY_TO_READ, _LEFT_BY_PROSE * bare.merit):
                return [page.side(number, best, footer) for number in range(sides)]
    raise InputError(f"this chart and its notes do not fit on {paper} paper; use a larger one")


class _Page:
    def __init__(self, sheet: PrintedChart, paper: str) -> None:
        self.sheet, self.sections, pocket = sheet, sheet.drawn_sections, paper == "pocket"
        is_wide = max(len(section.columns) for section in self.sections) > _UPRIGHT_COLUMNS
        is_long = sum(len(section.lines) for section in self.sections) > _ROOMY_LINES
        self.style = _POCKET if pocket else _CROWDED if is_wide or is_long else _ROOMY
        sides = sorted((side * _POINTS for side in PAPERS[paper]), reverse=is_wide)
        self.width, self.height = sides
        self.inner_width, self.inner_height = (side - 2 * self.style.margin for side in sides)
        self.heading = self._strip()
        self.heading.title(sheet.title, self.style.title)
        rules = shorten(sheet.shorthand, _LONGEST_SHORTHAND) if pocket else sheet.rules
        self.heading.paragraph(": ".join(filter(None, (sheet.subtitle, rules))), MUTED)
        if sheet.bets:
            self.heading.skip(0.25)
            self.heading.paragraph(sheet.bets_title, bold=True)
            self.heading.legend(sheet.bets)
        if not pocket:
            self.heading.caption(sheet.across)
        edge, *costs = sheet.verdicts
        self.prose = [
            (edge, INK),
            *([(f"{sheet.rules}.", MUTED)] if pocket else []),
            *((cost, INK) for cost in costs),
            (" ".join([*sheet.notes, f"Computed by bjcalc for {sheet.shorthand}."]), MUTED),
        ]
        """What may be left out, from the last up, each with its colour."""

    def _strip(self) -> Strip:
        return Strip(self.inner_width, self.style.text, self.style.text * self.style.leading)

    def footer(self, prose: list[tuple[str, str]]) -> Strip:
        sheet, strip = self.sheet, self._strip()
        strip.skip(0.4)
        strip.legend(sheet.legend)
        for text in filter(None, [" ".join(sheet.key), *sheet.advice]):
            strip.paragraph(text)
        if sheet.exceptions_note:
            strip.paragraph(sheet.exceptions_note, bold=True)
        if sheet.exceptions:
            strip.exceptions(sheet.exceptions)
        for number, (text, colour) in enumerate(prose):
            strip.paragraph(text, colour, bold=number == 0 and self.style != _POCKET)
        return strip

    def _room(self, side: int, footer_side: int, footer: Strip) -> float:
        heading = self.heading.height if side == 0 else 0
        return self.inner_height - heading - (footer.height if side == footer_side else 0)

    def _panel_width(self, across: int) -> float:
        return self.inner_width * (1 - _GUTTER * (across - 1)) / across

    def best_grid(self, sides: int, footer: Strip) -> _Grid | None:
        return max(self._grids(sides, footer), key=attrgetter("merit"), default=None)

    def _grids(self, sides: int, footer: Strip) -> Iterator[_Grid]:
        """Each way to set the sections on so many sides, in the largest letters that it allows."""
        for halves, tags, tight in product((False, True), repeat=3):
            sections = in_halves(self.sections) if halves else self.sections
            shape = Shape.of(sections, stacks_tags=tags, tight=tight)
            for across, footer_side, breaks in product((1, 2, 3), {0, sides - 1}, (False, True)):
                rooms = [self._room(side, footer_side, footer) for side in range(sides)]
                size = min(self.style.largest_cell, self._panel_width(across) / shape.width)
                while size >= SMALLEST and min(rooms) >= 0:
                    line = size * self.style.leading
                    lines = [room / line for room in rooms for _ in range(across)]
                    if panels := shape.flowed(sections, lines, breaks=breaks):
                        complications = across - 1 + 3 * halves + tags + tight + breaks
                        yield _Grid(
                            panels, across, shape, size, footer_side, merit(size, complications)
                        )
                        break
                    size = SMALLEST if SMALLEST < size < SMALLEST + 0.25 else size - 0.25

    def side(self, number: int, grid: _Grid, footer: Strip) -> Drawing:
        panels = grid.panels[number * grid.across :][: grid.across]
        tallest = max(map(grid.shape.height, panels))
        room = self._room(number, grid.footer_side, footer)
        line = min(room / max(tallest, 1), 2.2 * grid.size)
        marks, top = (list(self.heading.marks), self.heading.height) if number == 0 else ([], 0)
        for place, panel in enumerate(panels):
            strip = Strip(self._panel_width(grid.across), grid.size, line)
            strip.panel(panel, grid.shape)
            marks += moved(strip.marks, place * (strip.width + _GUTTER * self.inner_width), top)
        if number == grid.footer_side:
            marks += moved(footer.marks, 0, top + tallest * line)
        margin = self.style.margin
        return Drawing(self.width, self.height, moved(marks, margin, margin))
