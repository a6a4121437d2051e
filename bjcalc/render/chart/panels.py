"""How much room a chart's sections take, and how they flow into panels."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from bjcalc.render.backends.fonts import ems
from bjcalc.render.chart.cell_lines import PrintedLine, Spot
from bjcalc.render.chart.index_tags import tag
from bjcalc.render.chart.sections import Section

HEADER_GAP = 0.3
"""Above a section's header, in lines."""
PADDING = 0.25
"""What a cell is wider than its text, in ems."""

Panel = list[Section]


def merit(size: float, complications: int) -> float:
    """Another panel, a broken section or the like must make the letters 15% larger."""
    return size / 1.15**complications


def is_bold(spot: Spot, *, tight: bool = False) -> bool:
    return not tight and spot.cell not in (None, ("hit",))


def part_ems(spot: Spot, *, tight: bool = False) -> list[float]:
    """The widths of a cell's code and of each of its indices."""
    code = ems(spot.text, bold=is_bold(spot, tight=tight))
    return [width + PADDING for width in (code, *(ems(tag(index)) for index in spot.indices))]


class Shape(NamedTuple):
    """A way to set sections. Widths are in ems, and heights in lines."""

    stacks_tags: bool
    """Whether indices stand below their cell's code, and not beside it."""
    tight: bool
    """Whether only titles are bold, and one that is wider than the labels gets its own line."""
    labels: float
    columns: list[float]

    @staticmethod
    def of(sections: Sequence[Section], *, stacks_tags: bool, tight: bool) -> "Shape":
        labels = [ems(line.label) for section in sections for line in section.lines]
        titles = [ems(section.title, bold=True) for section in sections if not tight]
        columns = [0.0] * max(section.indent + len(section.columns) for section in sections)
        for _, names, lines, indent in sections:
            for column, name in enumerate(names):
                spots = (line.spots[column] for line in lines)
                parts = (part_ems(spot, tight=tight) for spot in spots)
                widest = max(map(max if stacks_tags else sum, parts))
                header = ems(name, bold=not tight) + PADDING
                columns[indent + column] = max(columns[indent + column], widest, header)
        return Shape(stacks_tags, tight, max(*labels, *titles) + 2 * PADDING, columns)

    @property
    def width(self) -> float:
        return self.labels + sum(self.columns)

    def stretched(self, width: float) -> list[float]:
        """The columns, with the narrowest widened alike until the panel is so wide."""
        room, widest_first = width - self.labels, sorted(self.columns, reverse=True)
        kept = accumulate(widest_first[:-1], initial=0)
        even = min((room - used) / (len(self.columns) - n) for n, used in enumerate(kept))
        return [max(column, even) for column in self.columns]

    def line_height(self, line: PrintedLine) -> float:
        return 1 + (max(len(spot.indices) for spot in line.spots) if self.stacks_tags else 0)

    def header_height(self, section: Section) -> float:
        title_fits = ems(section.title, bold=True) < self.labels
        return HEADER_GAP + (1 if title_fits else 2)

    def height(self, panel: Panel) -> float:
        return sum(self.header_height(s) + sum(map(self.line_height, s.lines)) for s in panel)

    def flowed(
        self, sections: Sequence[Section], rooms: Sequence[float], *, breaks: bool
    ) -> list[Panel] | None:
        """The sections in panels of these heights, or None if they do not fit.

        If it `breaks`, a section may go on in the next panel, but a total's lines stay together.
        """
        waiting, panels = list(sections), []
        for room in rooms:
            panel: Panel = []
            while waiting and self.height([*panel, waiting[0]]) <= room:
                panel.append(waiting.pop(0))
            lines = waiting[0].lines if waiting and breaks else []
            for cut in range(len(lines) - 2, 1, -1):
                start = waiting[0]._replace(lines=lines[:cut])
                if not lines[cut].continues and self.height([*panel, start]) <= room:
                    panel.append(start)
                    waiting[0] = start._replace(lines=lines[cut:])
                    break
            panels.append(panel)
        return None if waiting else panels


def in_halves(sections: Sequence[Section]) -> list[Section]:
    """Every section's left columns, and then every section's right ones."""
    middle = (max(len(section.columns) for section in sections) + 1) // 2
    return [
        section._replace(
            columns=section.columns[half],
            lines=[line._replace(spots=line.spots[half]) for line in section.lines],
        )
        for half in (slice(middle), slice(middle, None))
        for section in sections
        if section.columns[half]
    ]
