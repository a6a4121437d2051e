"""A chart in each format."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bjcalc.formats.chart import FORMAT
from bjcalc.game.cards import UPCARDS, card_name, hand_name
from bjcalc.game.chart import code
from bjcalc.game.moves import ACTIONS
from bjcalc.render.markup import html, markdown
from bjcalc.render.output import PICTURES, csv_text
from bjcalc.render.report import Block, Report, Table, Text, decimal, game_report, signed
from bjcalc.render.sheet import UPCARD_NAMES, Line, Sheet, codes, colours, exceptions_table

if TYPE_CHECKING:
    from bjcalc.analysis.strategy.valued import ValuedChart

EXTENSIONS = (*PICTURES, "html", "md", "csv", "json")


def chart_report(valued: ValuedChart, sheet: Sheet) -> Report:
    fills = {code(cell): colours(cell) for cell, _ in sheet.legend}
    blocks: list[Block] = [
        Text(" · ".join(filter(None, (sheet.title, sheet.subtitle))), "heading"),
        Text(f"Rules: {sheet.shorthand}", "note"),
        Text(sheet.rules),
    ]
    for title, lines in sheet.sections:
        rows = [[line.label, *codes(line.cells)] for line in lines]
        blocks.append(Table(rows, [title, *UPCARD_NAMES], "<", fills=fills))
    blocks += [
        Text(" · ".join(f"{code(cell)}: {meaning.lower()}" for cell, meaning in sheet.legend)),
        Text(" ".join(sheet.notes)),
        Text(sheet.insurance),
        Text(sheet.edge, "strong"),
    ]
    if sheet.exceptions_note:
        blocks += [Text(sheet.exceptions_note, "heading"), *filter(None, [sheet.exceptions])]
    return Report(blocks, _data(valued, sheet))


def chart_file(valued: ValuedChart, sheet: Sheet, extension: str, paper: str = "a4") -> str | bytes:
    match extension:
        case "json":
            return chart_report(valued, sheet).json() + "\n"
        case "md":
            return markdown(chart_report(valued, sheet).blocks)
        case "csv":
            return _csv(valued, sheet)
        case "html":
            return _html(valued, sheet)
    from bjcalc.render.chart_picture import chart_picture

    return chart_picture(sheet, extension, paper)


def _data(valued: ValuedChart, sheet: Sheet) -> dict[str, Any]:
    chart = valued.chart
    data = {
        "format": FORMAT,
        "title": sheet.title,
        **game_report("", valued.rules, valued.shoe).data,
        "strategy": valued.strategy,
        "ev": valued.ev,
        "house_edge": -valued.ev,
        "insurance_ev": None if valued.insurance is None else float(valued.insurance),
        "chart": {
            str(row): dict(zip(UPCARD_NAMES, codes(chart.line(row)), strict=True))
            for row in chart.rows
        },
    }
    if valued.true_count is not None:
        data |= {"true_count": valued.true_count, "system": valued.system}
    if valued.exceptions is not None:
        data["exceptions"] = [
            {
                "hand": hand_name(e.cards),
                "up": card_name(e.up),
                "chart": e.chart,
                "best": e.best,
                "gain": e.gain,
            }
            for e in valued.exceptions
        ]
    return data


def _csv(valued: ValuedChart, sheet: Sheet) -> str:
    """Each note is one quoted cell that starts with a word, so no spreadsheet finds a formula."""
    rows = [[str(row), *codes(valued.chart.line(row))] for row in valued.chart.rows]
    notes = [f"Game: {sheet.title}", f"Rules: {sheet.shorthand}", sheet.edge, sheet.insurance]
    notes += [*sheet.notes, *(f"Code {code(cell)}: {text.lower()}" for cell, text in sheet.legend)]
    if table := exceptions_table(valued):
        notes += ["Exception: {} against {}: {}, not {}, gains {}".format(*r) for r in table.rows]
    table_text = csv_text([["hand", *UPCARD_NAMES], *rows, []])
    return table_text + csv_text(([note] for note in notes), quote_all=True)


def _html(valued: ValuedChart, sheet: Sheet) -> str:
    def details(line: Line, column: int) -> dict[str, Any]:
        """A line for each total and kind of hand, with each action's value and cost."""
        found = [
            (row, values)
            for row in line.rows
            for values in valued.values.get((row, UPCARDS[column]), ())
        ]
        actions = [action for action in ACTIONS if any(action in v.ev for _, v in found)]
        lines = [
            (
                f"{row}, {'as dealt' if v.first_two_cards else 'after a hit or split'}",
                [
                    _value(v.ev[a], v.ev[v.played], a == v.played) if a in v.ev else None
                    for a in actions
                ],
            )
            for row, v in found
        ]
        return {"actions": actions, "lines": lines}

    return html(
        "chart.html",
        sheet=sheet,
        ups=UPCARD_NAMES,
        code=code,
        colours=colours,
        details=details,
        lines=sum(len(section.lines) + 1 for section in sheet.sections),
        labels=max(len(line.label) for section in sheet.sections for line in section.lines),
        data=_data(valued, sheet),
    )


def _value(ev: float, played: float, is_played: bool) -> tuple[str, str]:
    verb = "costs" if ev <= played else "gains"
    return signed(ev, 4), "played" if is_played else f"{verb} {decimal(abs(played - ev), 4)}"
