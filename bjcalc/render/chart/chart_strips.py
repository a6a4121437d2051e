"""Drawing the parts of a printed chart, each as a strip that grows downwards."""

import math
from collections.abc import Sequence
from itertools import accumulate

from bjcalc.render.backends.fonts import ems, wrapped
from bjcalc.render.blocks import INK, MUTED, Table
from bjcalc.render.chart.cell_lines import Spot
from bjcalc.render.chart.index_tags import tag
from bjcalc.render.chart.panels import HEADER_GAP, Panel, Shape, is_bold, part_ems
from bjcalc.render.chart.printed_chart import colours
from bjcalc.render.drawing import Box, Mark, Words

_NO_BREAK = "\N{NO-BREAK SPACE}"


class Strip:
    """`size` is that of its letters, and `line` the height of a line of them."""

    def __init__(self, width: float, size: float, line: float) -> None:
        self.width, self.size, self.line = width, size, line
        self.height = 0.0
        self.marks: list[Mark] = []

    def skip(self, lines: float) -> float:
        """Take so many lines, and return the height of their middle."""
        self.height += lines * self.line
        return self.height - lines * self.line / 2

    def title(self, text: str, size: float) -> None:
        """It shrinks to fit one line, and is cut off once it is as small as the other words."""
        size = max(min(size, self.width / (ems(text, bold=True) + 1.5)), self.size)
        first, *rest = wrapped(text, self.width / size - 1, bold=True)
        middle = self.skip(1.25 * size / self.line)
        self.marks.append(Words(0, middle, f"{first}…" if rest else first, size, bold=True))

    def paragraph(self, text: str, colour: str = INK, *, bold: bool = False) -> None:
        """A list of rules breaks only between them."""
        if " · " in text:
            text = text.replace(" ", _NO_BREAK).replace(f"·{_NO_BREAK}", "· ")
        for line in wrapped(text, self.width / self.size, bold=bold):
            words = line.replace(_NO_BREAK, " ")
            self.marks.append(Words(0, self.skip(1), words, self.size, colour, bold))

    def caption(self, text: str) -> None:
        self.marks.append(Words(self.width, self.skip(1), text, self.size, MUTED, align="right"))

    def legend(self, entries: Sequence[tuple[Spot, str]]) -> None:
        """Swatches and their meanings, in as many columns as fit."""
        swatch = self.size * (max(part_ems(spot)[0] for spot, _ in entries) + 0.4)
        widest = swatch + self.size * (max(ems(meaning) for _, meaning in entries) + 0.8)
        columns = max(int(self.width / widest), 1)
        rows, top = math.ceil(len(entries) / columns), self.height
        for number, (spot, meaning) in enumerate(entries):
            column, row = divmod(number, rows)
            x, y = column * self.width / columns, top + row * self.line
            self._painted(Box(x, y, swatch, self.line, None), spot, bold=is_bold(spot))
            self.marks.append(
                Words(x + swatch + self.size / 3, y + self.line / 2, meaning, self.size)
            )
        self.skip(rows + 0.25)

    def exceptions(self, table: Table) -> None:
        entries = [(f"{hand} v {up}: {play}", gain) for hand, up, play, _, gain in table.rows]
        widest = self.size * (max(ems(f"{play}{gain}") for play, gain in entries) + 2)
        columns = min(max(int(self.width / widest), 1), 3)
        rows, top, width = math.ceil(len(entries) / columns), self.height, self.width / columns
        for number, (play, gain) in enumerate(entries):
            column, row = divmod(number, rows)
            x, y = column * width, top + (row + 0.5) * self.line
            self.marks.append(Words(x, y, play, self.size))
            self.marks.append(
                Words(x + width - self.size, y, gain, self.size, MUTED, align="right")
            )
        self.skip(rows + 0.25)

    def panel(self, panel: Panel, shape: Shape) -> None:
        size = self.size
        widths = [size * width for width in shape.stretched(self.width / size)]
        edges = list(accumulate(widths, initial=size * shape.labels))
        for section in panel:
            slots = list(zip(edges, widths, strict=False))[section.indent :]
            title_y = self.height + (HEADER_GAP + 0.5) * self.line
            self.marks.append(Words(0, title_y, section.title, size, bold=True))
            self.skip(shape.header_height(section) - 1)
            middle = self.skip(1)
            for name, (x, width) in zip(section.columns, slots, strict=False):
                self.marks.append(
                    Words(x + width / 2, middle, name, size, INK, not shape.tight, "center")
                )
            rule_end = edges[section.indent + len(section.columns)]
            rule = Box(0, self.height - size / 24, rule_end, size / 12, INK)
            for line in section.lines:
                top, lines = self.height, shape.line_height(line)
                self.marks.append(Words(0, self.skip(lines), line.label, size))
                for spot, (x, width) in zip(line.spots, slots, strict=False):
                    self._cell(Box(x, top, width, lines * self.line, None), spot, shape)
            self.marks.append(rule)

    def _cell(self, box: Box, spot: Spot, shape: Shape) -> None:
        """Each index is in the colour of its own play, and a frame holds it to its cell."""
        parts = [spot, *(Spot(tag(index), index.cell) for index in spot.indices)]
        shares = [1.0] * len(parts) if shape.stacks_tags else part_ems(spot, tight=shape.tight)
        starts = accumulate(shares, initial=0)
        for part, start, share in zip(parts, starts, shares, strict=False):
            start, share = start / sum(shares), share / sum(shares)
            if shape.stacks_tags:
                own = box._replace(y=box.y + start * box.height, height=share * box.height)
            else:
                own = box._replace(x=box.x + start * box.width, width=share * box.width)
            self._painted(own, part, bold=part is spot and is_bold(spot, tight=shape.tight))
        if spot.indices:
            inset = self.size / 14
            x, y, width, height = box[:4]
            sides = (width - 2 * inset, height - 2 * inset)
            self.marks.append(Box(x + inset, y + inset, *sides, None, INK, inset))

    def _painted(self, box: Box, spot: Spot, *, bold: bool) -> None:
        fill, ink = colours(spot.cell)
        middle = (box.x + box.width / 2, box.y + box.height / 2)
        self.marks += [
            box._replace(fill=fill, edge="#ffffff", edge_width=self.size / 10),
            Words(*middle, spot.text, self.size, ink, bold, "center"),
        ]
