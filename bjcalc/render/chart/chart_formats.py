"""A chart in each format."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bjcalc.game.cards import UPCARDS
from bjcalc.game.charts.chart import Chart, code
from bjcalc.game.charts.indices import departures
from bjcalc.game.charts.rows import ROWS, Row, column_name, row_order
from bjcalc.game.dealer import as_shown, shown_name
from bjcalc.render.backends.markup import markdown
from bjcalc.render.backends.output import PICTURES, csv_text
from bjcalc.render.blocks import Block, Report, Table, Text, assumed_lines, game_report
from bjcalc.render.chart.chart_page import chart_page
from bjcalc.render.chart.index_tags import plays_data
from bjcalc.render.chart.printed_chart import (
    PrintedChart,
    colours,
    exception_hand,
    exceptions_table,
    switch_points,
)
from bjcalc.render.chart.sections import (
    row_label,
    with_tags,
)

if TYPE_CHECKING:
    from bjcalc.analysis.strategy.valued_chart import ValuedChart

EXTENSIONS = (*PICTURES, "html", "md", "csv", "json")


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
    for title, columns, lines, _ in sheet.sections:
        rows = [[line.label, *map(str, line.spots)] for line in lines]
        fills = {str(spot): colours(spot.cell) for line in lines for spot in line.spots}
        blocks.append(Table(rows, [title, *columns], "<", fills=fills))
    edge, *verdicts = sheet.verdicts
    blocks += [
        Text(" · ".join(f"{code(cell)}: {meaning.lower()}" for cell, meaning in sheet.legend)),
        Text(" ".join([f"Columns: {sheet.across[0].lower()}{sheet.across[1:]}.", *sheet.notes])),
        Text(edge, "strong"),
        *map(Text, verdicts),
    ]
    if sheet.exceptions_note:
        blocks += [Text(sheet.exceptions_note, "heading"), *filter(None, [sheet.exceptions])]
    return blocks


def chart_file(
    valued: ValuedChart, sheet: PrintedChart, extension: str, paper: str = "a4"
) -> str | bytes:
    match extension:
        case "json":
            return chart_report(valued, sheet).json() + "\n"
        case "md":
            return markdown(chart_report(valued, sheet).blocks)
        case "csv":
            return _csv(valued, sheet)
        case "html":
            return chart_page(valued, sheet, chart_data(valued, sheet))
    from bjcalc.render.chart.chart_picture import chart_picture

    return chart_picture(sheet, extension, paper)


def _codes(chart: Chart, row: Row) -> dict[str, str]:
    return dict(zip(map(column_name, chart.columns), map(code, chart.line(row)), strict=True))


def chart_data(valued: ValuedChart, sheet: PrintedChart) -> dict[str, Any]:
    chart = valued.chart
    data = {
        "format": _format_of(chart),
        "title": sheet.title,
        **game_report("", valued.rules, valued.shoe).data,
        "strategy": valued.strategy,
        "ev": valued.ev,
        "house_edge": -valued.ev,
        "best_ev": valued.best_ev,
        "insurance_ev": None if valued.insurance is None else float(valued.insurance),
        "chart": {str(row): _codes(chart, row) for row in sorted(chart.rows, key=row_order)},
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
        data |= {"true_count": valued.true_count, "system": valued.system}
    if sheet.indices:
        plays, counter = sheet.indices.plays, sheet.indices.counter
        data |= {"system": counter.system.name, "indices": plays_data(plays)}
        data |= {} if counter.true_count else {"irc": counter.start}
    if valued.exceptions is not None:
        data["exceptions"] = [
            {
                "hand": exception_hand(e),
                "up": shown_name(as_shown(e.up)),
                "chart": e.chart,
                "best": e.best,
                "gain": e.gain,
            }
            for e in valued.exceptions
        ]
    return data


def _csv(valued: ValuedChart, sheet: PrintedChart) -> str:
    """Each note is one quoted cell that starts with a word, so no spreadsheet finds a formula."""
    chart = valued.chart
    rows: list[list[str]] = [["hand", *map(column_name, chart.columns)]]
    tags = departures(chart, sheet.indices.plays) if sheet.indices else {}
    for row in sorted(chart.rows, key=row_order):
        places = [(row, column) for column in chart.columns]
        cells = (with_tags(code(chart.cells[place]), tags.get(place, ())) for place in places)
        rows.append([row_label(chart, row, "-"), *cells])
    for title, columns, lines, _ in switch_points(valued):
        rows += [[], [title, *columns]]
        rows += [[line.label, *(spot.text for spot in line.spots)] for line in lines]
    notes = [f"Game: {sheet.title}", f"Rules: {valued.rules}", *sheet.verdicts]
    notes += [note for note in sheet.notes if note[0].isalpha()]
    notes += [f"Code {code(cell)}: {text.lower()}" for cell, text in sheet.legend]
    if table := exceptions_table(valued):
        notes += ["Exception: {} against {}: {}, not {}, gains {}".format(*r) for r in table.rows]
    return csv_text([*rows, []]) + csv_text(([note] for note in notes), quote_all=True)


def _format_of(chart: Chart) -> int:
    """The first format that can hold it."""
    classic = chart.columns == UPCARDS and all(row._replace(cards=2) in ROWS for row in chart.rows)
    raises = any({"triple", "quadruple"} & {*cell} for cell in chart.cells.values())
    return 1 if classic and not raises else 2
