"""A report as a workbook, with a sheet for each heading. Figures are numbers, and text is text."""

import io
import re
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.numerals import Numeral
from bjcalc.written import printable

_LONGEST_TITLE = 28
_TEXT_COLUMNS, _LETTERS_A_LINE, _LINE_POINTS = 12, 110, 15


def workbook(blocks: Sequence[Block]) -> bytes:
    """The title shares the first section's sheet."""
    book = Workbook()
    sheet, sections = book.worksheets[0], 0
    for place, block in enumerate(blocks):
        if place and isinstance(block, Text) and block.tone == "heading":
            sheet, sections = book.create_sheet() if sections else sheet, sections + 1
            sheet.title = (
                re.sub(r"[^\w +,.()-]|(?<!\w)'", " ", block.text.replace("'s", ""))[
                    :_LONGEST_TITLE
                ].strip()
                or "Sheet"
            )
        if isinstance(block, Table):
            _table(sheet, block)
        else:
            _paragraph(sheet, block)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _next_row(sheet: Worksheet) -> int:
    return sheet.max_row + 1 if sheet["A1"].value is not None or sheet.max_row > 1 else 1


def _write(sheet: Worksheet, row: int, column: int, text: str, *, bold: bool) -> None:
    cell = sheet.cell(row, column)
    cell.font = Font(name="Calibri", size=11, bold=bold)
    if isinstance(text, Numeral):
        digits = "#,##0" + ("." + "0" * text.places if text.places else "")
        cell.value = text.value
        cell.number_format = (
            "General" if text.places is None else digits + ("%" if "%" in text else "")
        )
    else:
        cell.value = printable(text)
        cell.data_type = "s"  # or a leading = would make it a formula


def _paragraph(sheet: Worksheet, block: Text) -> None:
    row = _next_row(sheet)
    _write(sheet, row, 1, block.text, bold=block.tone in ("heading", "strong", "good", "bad"))
    sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_TEXT_COLUMNS)
    sheet.cell(row, 1).alignment = Alignment(wrap_text=True, vertical="top")
    sheet.row_dimensions[row].height = _LINE_POINTS * (len(block.text) // _LETTERS_A_LINE + 1)


def _table(sheet: Worksheet, table: Table) -> None:
    lines, top = [table.header, *table.rows] if table.header else table.rows, _next_row(sheet) + 1
    for row, line in enumerate(lines, top):
        place = row - top - (1 if table.header else 0)
        for column, text in enumerate(line, 1):
            _write(sheet, row, column, text, bold=place in (-1, table.strong))
            cell, size = sheet.cell(row, column), sheet.column_dimensions[get_column_letter(column)]
            cell.alignment = Alignment(
                horizontal="right" if table.right_aligned(column - 1) else "left"
            )
            size.width = max(size.width, len(text) + 2)
            if table.fills and place >= 0 and column > 1:
                fill, ink = (colour.removeprefix("#") for colour in table.fills[text])
                cell.fill = PatternFill("solid", fgColor=fill)
                cell.font = Font(name="Calibri", color=ink)
    sheet.cell(top + len(lines), 1)
