"""A report as a workbook, with a sheet for each heading. Figures are numbers, and text is text."""

import io
import re
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.drawing.image import Image
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from bjcalc.render.blocks import Picture, Table, Text
from bjcalc.render.drawing import DocumentBlock
from bjcalc.render.numerals import Numeral
from bjcalc.written import printable

_LONGEST_TITLE = 28
_TEXT_COLUMNS, _LETTERS_A_LINE, _LINE_POINTS = 12, 110, 15


def workbook(blocks: Sequence[DocumentBlock]) -> bytes:
    """The title shares the first section's sheet."""
    book = Workbook()
    sheet, is_first_heading = book.worksheets[0], True
    for index, block in enumerate(blocks):
        if index > 0 and isinstance(block, Text) and block.tone == "heading":
            sheet = sheet if is_first_heading else book.create_sheet()
            sheet.title, is_first_heading = _sheet_title(block.text), False
        if isinstance(block, Table):
            _table(sheet, block)
        elif isinstance(block, Picture):
            picture = Image(io.BytesIO(block.png))
            picture.width, picture.height = picture.width // 2, picture.height // 2
            sheet.add_image(picture, f"A{_next_row(sheet) + 1}")
        elif isinstance(block, Text):
            _paragraph(sheet, block)
        else:
            raise TypeError("a workbook holds no drawing")
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def _sheet_title(heading: str) -> str:
    """Short, and without the signs that Excel refuses in a title."""
    plain = re.sub(r"[^\w +,.()-]|(?<!\w)'", " ", heading.replace("'s", ""))
    return plain[:_LONGEST_TITLE].strip() or "Sheet"


def _next_row(sheet: Worksheet) -> int:
    is_empty = sheet["A1"].value is None and sheet.max_row == 1
    return 1 if is_empty else sheet.max_row + 1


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
    lines, top = table.lines, _next_row(sheet) + 1
    first_of_body = top + 1 if table.header else top
    for row, line in enumerate(lines, top):
        is_header = bool(table.header) and row == top
        is_strong = row - first_of_body == table.strong
        for column, text in enumerate(line, 1):
            _write(sheet, row, column, text, bold=is_header or is_strong)
            cell, size = sheet.cell(row, column), sheet.column_dimensions[get_column_letter(column)]
            cell.alignment = Alignment(
                horizontal="right" if table.right_aligned(column - 1) else "left"
            )
            size.width = max(size.width, len(text) + 2)
            if table.fills and not is_header and column > 1:
                fill, ink = (colour.removeprefix("#") for colour in table.fills[text])
                cell.fill = PatternFill("solid", fgColor=fill)
                cell.font = Font(name="Calibri", color=ink)
    sheet.cell(top + len(lines), 1)  # leaves an empty row below
