"""PDFs: a report on A4, or drawings on pages of their own size."""

import io
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Image, KeepTogether, Paragraph, SimpleDocTemplate
from reportlab.platypus import Table as Grid

from bjcalc.render.backends.fonts import font
from bjcalc.render.blocks import INK, MUTED, Picture, Table, Text
from bjcalc.render.drawing import Box, CutOut, DocumentBlock, Drawing, side_by_side

PLAIN_FONT, BOLD_FONT = (font(bold=bold).fontName for bold in (False, True))
_MARGIN, _SIZE, _PADDING = 48, 8.5, 5
_WIDTH, _TALLEST_PICTURE = A4[0] - 2 * _MARGIN - 12, 690
_COLOURS = {"note": MUTED, "good": "#00725a", "bad": "#b3261e"}


def pdf(blocks: Sequence[DocumentBlock]) -> bytes:
    """A heading stays with what follows it, and a table with its header."""
    _register_fonts()
    story, waiting = [], []
    for index, block in enumerate(blocks):
        waiting += _flowables(block, is_first=index == 0)
        if not _introduces_the_next(block):
            story.append(KeepTogether(waiting))
            waiting = []
    saved, title = io.BytesIO(), blocks[0].text if isinstance(blocks[0], Text) else ""
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
    pages = SimpleDocTemplate(
        saved,
        pagesize=A4,
        title=title,
        author="bjcalc",
        invariant=True,
        initialFontName=PLAIN_FONT,
        **margins,
    )
    pages.build([*story, *waiting], onFirstPage=_page_number, onLaterPages=_page_number)
    return saved.getvalue()


def drawings_pdf(pages: Sequence[Drawing], title: str, keywords: str) -> bytes:
    _register_fonts()
    saved = io.BytesIO()
    canvas = Canvas(saved, pages[0][:2], invariant=True, initialFontName=PLAIN_FONT)
    canvas.setTitle(title)
    canvas.setAuthor("bjcalc")
    canvas.setKeywords(keywords)
    for page in pages:
        _draw(canvas, page)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def _register_fonts() -> None:
    for bold in (False, True):
        registerFont(font(bold=bold))


def _draw(canvas: Any, drawing: Drawing) -> None:
    """A PDF measures upwards, from the bottom."""
    write = {
        "left": canvas.drawString,
        "center": canvas.drawCentredString,
        "right": canvas.drawRightString,
    }
    for mark in drawing.marks:
        if isinstance(mark, Box):
            canvas.setFillColor(mark.fill or INK)
            canvas.setStrokeColor(mark.edge or INK)
            canvas.setLineWidth(mark.edge_width)
            bottom = drawing.height - mark.y - mark.height
            canvas.rect(mark.x, bottom, mark.width, mark.height, bool(mark.edge), bool(mark.fill))
        else:
            canvas.setFillColor(mark.colour)
            canvas.setFont(BOLD_FONT if mark.bold else PLAIN_FONT, mark.size)
            write[mark.align](mark.x, drawing.height - mark.baseline, mark.text)


class _Sides(Flowable):  # type: ignore[misc]
    """Some of a card's sides, next to each other."""

    def __init__(self, sides: list[Drawing]) -> None:
        super().__init__()
        framed = [side._replace(marks=[*side.marks, _edge_of(side)]) for side in sides]
        self.drawing = side_by_side(framed)
        self.width, self.height, _ = self.drawing

    def draw(self) -> None:
        _draw(self.canv, self.drawing)


def _edge_of(side: Drawing) -> Box:
    return Box(0, 0, side.width, side.height, None, MUTED, 0.3)


def _flowables(block: DocumentBlock, *, is_first: bool) -> list[Any]:
    match block:
        case Table():
            return [_table(block)]
        case Picture():
            return [Image(io.BytesIO(block.png), _WIDTH, _TALLEST_PICTURE, kind="proportional")]
        case CutOut(sides):
            across = int(_WIDTH // sides[0].width)
            return [_Sides(sides[first:][:across]) for first in range(0, len(sides), across)]
    return [_paragraph(block, title=is_first)]


def _introduces_the_next(block: DocumentBlock) -> bool:
    return isinstance(block, Text) and (block.tone == "heading" or block.text.endswith(":"))


def _page_number(canvas: Any, pages: Any) -> None:
    canvas.setFont(PLAIN_FONT, _SIZE)
    canvas.drawRightString(A4[0] - _MARGIN, _MARGIN / 2, str(pages.page))


def _paragraph(block: Text, *, title: bool) -> Any:
    size = 18 if title else 11.5 if block.tone == "heading" else _SIZE
    style = ParagraphStyle(
        block.tone,
        fontName=PLAIN_FONT if block.tone in ("plain", "note", "code") else BOLD_FONT,
        fontSize=size,
        leading=size * 1.35,
        spaceBefore=14 if block.tone == "heading" else 0,
        spaceAfter=4,
        textColor=_COLOURS.get(block.tone, INK),
    )
    return Paragraph(escape(block.text), style)


def _table(table: Table) -> Any:
    """A table that is too wide first wraps its widest column of words, and then shrinks."""
    widths, wrapping = _column_widths(table)
    scale = min(_WIDTH / sum(widths), 1)
    size, header_rows = _SIZE * scale, 1 if table.header else 0
    lines: list[list[Any]] = [list(map(str, line)) for line in table.lines]
    if wrapping is not None:
        in_a_cell = ParagraphStyle("cell", fontName=PLAIN_FONT, fontSize=size, leading=size * 1.2)
        for line in lines[header_rows:]:
            line[wrapping] = Paragraph(escape(line[wrapping]), in_a_cell)
    return Grid(
        lines,
        [width * scale for width in widths],
        style=list(_table_style(table, scale, header_rows)),
        repeatRows=header_rows,
        hAlign="LEFT",
        spaceBefore=2,
        spaceAfter=7,
    )


def _column_widths(table: Table) -> tuple[list[float], int | None]:
    """In points, and the column that must wrap, if one must."""
    widths = [
        max(stringWidth(text, BOLD_FONT, _SIZE) for text in column) + 2 * _PADDING
        for column in zip(*table.lines, strict=True)
    ]
    if table.fills:  # a chart, whose cells are all as wide
        labels, *cells = widths
        return [max(labels, 90), *[max(*cells, 28)] * len(cells)], None
    of_words = [column for column in range(len(widths)) if not table.right_aligned(column)]
    if not of_words or sum(widths) <= _WIDTH:
        return widths, None
    wrapping = max(of_words, key=widths.__getitem__)
    room = _WIDTH - sum(widths) + widths[wrapping]
    widths[wrapping] = min(widths[wrapping], max(room, _WIDTH / 4))
    return widths, wrapping


def _table_style(table: Table, scale: float, header_rows: int) -> Iterator[tuple[Any, ...]]:
    """reportlab's commands. Each names its first and last cell, as (column, row)."""
    size, everywhere = _SIZE * scale, ((0, 0), (-1, -1))
    yield "FONT", *everywhere, PLAIN_FONT, size, size * 1.2
    yield "VALIGN", *everywhere, "TOP"
    for side in ("TOP", "BOTTOM"):
        yield f"{side}PADDING", *everywhere, 1.5
    for side in ("LEFT", "RIGHT"):
        yield f"{side}PADDING", *everywhere, _PADDING * scale
    yield "LINEBELOW", *everywhere, 0.3, "#dde1e5"
    strong_rows = [] if table.strong is None else [header_rows + table.strong]
    for row in [*range(header_rows), *strong_rows]:
        yield "FONT", (0, row), (-1, row), BOLD_FONT, size, size * 1.2
    for column in range(len(table.rows[0])):
        side = "RIGHT" if table.right_aligned(column) else "LEFT"
        yield "ALIGN", (column, 0), (column, -1), "CENTER" if table.fills and column > 0 else side
    if table.fills:
        for row, line in enumerate(table.rows, header_rows):
            for column, text in enumerate(line[1:], 1):
                fill, ink = table.fills[text]
                yield "BACKGROUND", (column, row), (column, row), fill
                yield "TEXTCOLOR", (column, row), (column, row), ink
