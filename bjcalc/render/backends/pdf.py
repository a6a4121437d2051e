"""A report as a PDF on A4. A heading stays with what follows it, and a table with its header."""

import io
from collections.abc import Sequence
from html import escape
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import KeepTogether, Paragraph, SimpleDocTemplate
from reportlab.platypus import Table as Grid

from bjcalc.render.backends.figure import BOLD_FONT, PLAIN_FONT, font_file
from bjcalc.render.blocks import INK, MUTED, Block, Table, Text

_MARGIN, _SIZE, _PADDING = 48, 8.5, 5
_WIDTH = A4[0] - 2 * _MARGIN - 12
_COLOURS = {"note": MUTED, "good": "#00725a", "bad": "#b3261e"}


def pdf(blocks: Sequence[Block]) -> bytes:
    for font in (PLAIN_FONT, BOLD_FONT):
        registerFont(TTFont(font, font_file(font)))
    story, waiting = [], []
    for place, block in enumerate(blocks):
        waiting.append(
            _table(block) if isinstance(block, Table) else _paragraph(block, title=not place)
        )
        if isinstance(block, Table) or not (block.tone == "heading" or block.text.endswith(":")):
            story.append(KeepTogether(waiting))
            waiting = []
    saved, title = io.BytesIO(), blocks[0].text if isinstance(blocks[0], Text) else ""
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
    pages = SimpleDocTemplate(
        saved, pagesize=A4, title=title, author="bjcalc", invariant=True, **margins
    )
    pages.build([*story, *waiting], onFirstPage=_number, onLaterPages=_number)
    return saved.getvalue()


def _number(canvas: Any, pages: Any) -> None:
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
    lines = [
        list(map(str, line)) for line in ([table.header] if table.header else []) + list(table.rows)
    ]
    widths = [
        max(stringWidth(text, BOLD_FONT, _SIZE) for text in own) + 2 * _PADDING
        for own in zip(*lines, strict=True)
    ]
    words = [column for column in range(len(widths)) if not table.right_aligned(column)]
    wraps = (
        max(words, key=widths.__getitem__)
        if words and not table.fills and sum(widths) > _WIDTH
        else None
    )
    if wraps is not None:
        widths[wraps] = min(widths[wraps], max(_WIDTH - sum(widths) + widths[wraps], _WIDTH / 4))
    if table.fills:
        widths = [max(widths[0], 90), *[max(*widths[1:], 28)] * (len(widths) - 1)]
    scale = min(_WIDTH / sum(widths), 1)
    size, first = _SIZE * scale, 1 if table.header else 0
    style: list[tuple[Any, ...]] = [
        ("FONT", (0, 0), (-1, -1), PLAIN_FONT, size, size * 1.2),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        *((f"{side}PADDING", (0, 0), (-1, -1), 1.5) for side in ("TOP", "BOTTOM")),
        *((f"{side}PADDING", (0, 0), (-1, -1), _PADDING * scale) for side in ("LEFT", "RIGHT")),
        ("LINEBELOW", (0, 0), (-1, -1), 0.3, "#dde1e5"),
    ]
    for row in [0] * first + ([] if table.strong is None else [table.strong + first]):
        style.append(("FONT", (0, row), (-1, row), BOLD_FONT, size, size * 1.2))
    for column in range(len(widths)):
        side = (
            "CENTER"
            if table.fills and column
            else "RIGHT"
            if table.right_aligned(column)
            else "LEFT"
        )
        style.append(("ALIGN", (column, 0), (column, -1), side))
    for row, line in enumerate(lines[first:], first):
        for column, text in enumerate(line[1:], 1) if table.fills else ():
            fill, ink = (table.fills or {})[text]
            style += [
                (what, (column, row), (column, row), c)
                for what, c in (("BACKGROUND", fill), ("TEXTCOLOR", ink))
            ]
        if wraps is not None:
            line[wraps] = Paragraph(
                escape(line[wraps]),
                ParagraphStyle("cell", fontName=PLAIN_FONT, fontSize=size, leading=size * 1.2),
            )
    return Grid(
        lines,
        [w * scale for w in widths],
        style=style,
        repeatRows=first,
        hAlign="LEFT",
        spaceBefore=2,
        spaceAfter=7,
    )
