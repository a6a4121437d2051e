"""A page of boxes and words, whatever draws it. Lengths are in points, from the top left."""

from typing import Literal, NamedTuple

from bjcalc.render.blocks import INK, Block, Picture

_BASELINE = 0.35
"""How far below the middle of a line its letters stand, in ems."""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str | None
    edge: str | None = None
    edge_width: float = 0


class Words(NamedTuple):
    x: float
    y: float
    """Of the middle of the line."""
    text: str
    size: float
    colour: str = INK
    bold: bool = False
    align: Literal["left", "center", "right"] = "left"

    @property
    def baseline(self) -> float:
        return self.y + _BASELINE * self.size


Mark = Box | Words


class Drawing(NamedTuple):
    width: float
    height: float
    marks: list[Mark]


class CutOut(NamedTuple):
    """A card in a document: its sides next to each other, each with an edge to cut along."""

    sides: list[Drawing]


DocumentBlock = Block | Picture | CutOut


def moved(marks: list[Mark], right: float, down: float) -> list[Mark]:
    return [mark._replace(x=mark.x + right, y=mark.y + down) for mark in marks]


def side_by_side(pages: list[Drawing]) -> Drawing:
    width, height, _ = pages[0]
    marks = [mark for n, page in enumerate(pages) for mark in moved(page.marks, n * width, 0)]
    return Drawing(width * len(pages), height, marks)
