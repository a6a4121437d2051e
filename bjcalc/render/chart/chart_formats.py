"""A chart in each format."""

from __future__ import annotations

from hashlib import sha256
from typing import TYPE_CHECKING, Any

from bjcalc.game.cards import UPCARDS
from bjcalc.game.charts.chart import Chart, code
from bjcalc.game.charts.indices import departures
from bjcalc.game.charts.rows import ROWS, column_name, row_order
from bjcalc.game.dealer import as_shown, shown_name
from bjcalc.render.backends.json_data import as_data
from bjcalc.render.backends.output import csv_text
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.chart.cell_lines import MARK, CellPrinter, row_label, with_tags
from bjcalc.render.chart.index_tags import plays_data
from bjcalc.render.chart.printed_chart import (
    FOLDING,
    PrintedChart,
    colours,
    exception_hand,
    exceptions_table,
    switch_points,
)
from bjcalc.render.drawing import side_by_side
from bjcalc.render.report import Report, as_document, assumed_lines, game_data

if TYPE_CHECKING:
    from bjcalc.analysis.strategy.valued_chart import ValuedChart


def chart_report(valued: ValuedChart, sheet: PrintedChart) -> Report:
    blocks: list[Block] = [
        Text(" · ".join(filter(None, (sheet.title, sheet.subtitle))), "heading"),
        Text(f"Rules: {sheet.shorthand}", "note"),
        *assumed_lines(valued.rules),
        Text(sheet.rules),
    ]
    return Report([*blocks, *chart_blocks(sheet)], chart_data(valued, sheet))


def chart_blocks(sheet: PrintedChart) -> list[Block]:
    blocks: list[Block] = []
    for title, names, lines, _ in sheet.sections:
        rows = [[line.label, *map(str, line.spots)] for line in lines]
        fills = {str(spot): colours(spot.cell) for line in lines for spot in line.spots}
        blocks.append(Table(rows, [title, *names], "<", fills=fills))
    edge, *verdicts = sheet.verdicts
    columns = f"Columns: {sheet.across[0].lower()}{sheet.across[1:]}."
    blocks += [
        Text(" · ".join(f"{spot.code}: {meaning.lower()}" for spot, meaning in sheet.legend)),
        Text(" ".join([columns, *sheet.key, *sheet.notes])),
        Text(edge, "strong"),
        *map(Text, [*verdicts, *sheet.advice]),
    ]
    if sheet.exceptions_note:
        blocks += [Text(sheet.exceptions_note, "heading"), *filter(None, [sheet.exceptions])]
    return blocks


def chart_file(
    valued: ValuedChart, sheet: PrintedChart, extension: str, paper: str = "a4"
) -> str | bytes:
    match extension:
        case "json" | "md":
            return as_document(chart_report(valued, sheet), extension)
        case "csv":
            return _csv(valued, sheet)
        case "html":
            from bjcalc.render.chart.chart_page import chart_page

            return chart_page(valued, sheet, chart_data(valued, sheet))
    return _picture(sheet, extension, paper)


def _picture(sheet: PrintedChart, extension: str, paper: str) -> bytes:
    from bjcalc.render.chart.chart_layout import chart_sides

    sides = chart_sides(sheet, paper)
    if extension == "pdf":
        from bjcalc.render.backends.pdf import drawings_pdf

        # The digest says whether a stored PDF is up to date, without drawing it again.
        digest = sha256(repr(sheet).encode()).hexdigest()[:16]
        return drawings_pdf(sides, sheet.title, f"bjcalc chart {digest}")
    from bjcalc.render.backends.figure import drawing_bytes

    return drawing_bytes(side_by_side(sides), extension, 400 if paper == "pocket" else 150)


def chart_codes(chart: Chart) -> dict[str, dict[str, str]]:
    """By the names of the row and of the column."""
    return {
        str(row): {column_name(column): code(chart.cells[row, column]) for column in chart.columns}
        for row in sorted(chart.rows, key=row_order)
    }


def chart_data(valued: ValuedChart, sheet: PrintedChart) -> dict[str, Any]:
    chart = valued.chart
    data = {
        "format": _format_of(chart),
        "title": sheet.title,
        **game_data(valued.rules, valued.shoe),
        **as_data(valued, "strategy ev house_edge best_ev", house_edge=-valued.ev),
        "insurance_ev": None if valued.insurance is None else float(valued.insurance),
        "chart": chart_codes(chart),
    }
    if valued.switch_table:
        ((_, columns, lines, _),) = switch_points(valued)
        points = {
            line.label: {
                up: int(s.text) for up, s in zip(columns, line.spots, strict=True) if s.text != "-"
            }
            for line in lines
        }
        data["switch_table"] = {"ev": valued.switch_table.ev, "points": points}
    if valued.true_count is not None:
        data |= as_data(valued, "true_count system")
    if indices := sheet.indices:
        data |= {"system": indices.system, "indices": plays_data(indices.plays)}
        data |= {} if indices.irc is None else {"irc": indices.irc}
    if valued.exceptions is not None:
        data["exceptions"] = [
            as_data(
                e, "hand up chart best gain", hand=exception_hand(e), up=shown_name(as_shown(e.up))
            )
            for e in valued.exceptions
        ]
    return data


def _csv(valued: ValuedChart, sheet: PrintedChart) -> str:
    """Each note is one quoted cell that starts with a word, so no spreadsheet finds a formula."""
    chart = valued.chart
    rows: list[list[str]] = [["hand", *map(column_name, chart.columns)]]
    tags = departures(chart, sheet.indices.plays) if sheet.indices else {}
    printer = CellPrinter(valued, tags)
    for row in sorted(chart.rows, key=row_order):
        cells = (
            with_tags(printer.code(row, column), tags.get((row, column), ()))
            for column in chart.columns
        )
        rows.append([row_label(chart, row, "-"), *cells])
    for title, columns, lines, _ in switch_points(valued):
        rows += [[], [title, *columns]]
        rows += [[line.label, *(spot.text for spot in line.spots)] for line in lines]
    notes = [f"Game: {sheet.title}", f"Rules: {valued.rules}", *sheet.verdicts, *sheet.advice]
    notes += [note for note in (*sheet.key, *sheet.notes) if not note.startswith((MARK, FOLDING))]
    notes += [f"Code {spot.code}: {text.lower()}" for spot, text in sheet.legend]
    if table := exceptions_table(valued):
        notes += ["Exception: {} against {}: {}, not {}, gains {}".format(*r) for r in table.rows]
    return csv_text([*rows, []]) + csv_text(([note] for note in notes), quote_all=True)


def _format_of(chart: Chart) -> int:
    """The first format that can hold it."""
    classic = chart.columns == UPCARDS and all(row._replace(cards=2) in ROWS for row in chart.rows)
    raises = any({"triple", "quadruple"} & {*cell} for cell in chart.cells.values())
    return 1 if classic and not raises else 2
