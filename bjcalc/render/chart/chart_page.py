"""A chart as HTML: a page of its own, or a part of the calculator's."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from bjcalc.game.charts.chart import code
from bjcalc.game.charts.rows import Family, cell_name
from bjcalc.game.moves import ACTIONS
from bjcalc.render.backends.markup import html
from bjcalc.render.chart.index_tags import tag
from bjcalc.render.chart.printed_chart import PrintedChart, colours
from bjcalc.render.chart.sections import DASH, PrintedLine, Section, Spot, height, panels, row_label
from bjcalc.render.numerals import decimal, signed

if TYPE_CHECKING:
    from bjcalc.analysis.strategy.cell_values import CellValues
    from bjcalc.analysis.strategy.valued_chart import ValuedChart

_MOST_LINES = 48
"""A page with more gets two panels, if its tables are narrow enough."""
_MOST_COLUMNS = 10


class _ActionValue(NamedTuple):
    action: str
    ev: str
    remark: str


def chart_page(valued: ValuedChart, sheet: PrintedChart, data: dict[str, Any]) -> str:
    """A whole page. It embeds `data` as JSON, so that `read_chart` can open it."""
    return html("chart.html", **_parts(valued, sheet), data=data)


def chart_fragment(valued: ValuedChart, sheet: PrintedChart) -> str:
    return html("chart_grid.html", **_parts(valued, sheet))


def _parts(valued: ValuedChart, sheet: PrintedChart) -> dict[str, Any]:
    columns = max(section.indent + len(section.columns) for section in sheet.sections)
    tall = height(sheet.sections) > _MOST_LINES
    laid_out = panels(sheet.sections, 2 if tall and columns <= _MOST_COLUMNS else 1)
    spots = [spot for section in sheet.sections for line in section.lines for spot in line.spots]
    return {
        "sheet": sheet,
        "panels": [(panel, _longest_label(panel)) for panel in laid_out],
        "columns": columns,
        "letters": max(len(t) for s in spots for t in (s.text, *map(tag, s.indices))),
        "lines": max(height(panel) + _index_lines(panel) for panel in laid_out),
        "footer_lines": len(sheet.verdicts) + len(" ".join([sheet.rules, *sheet.notes])) / 90,
        "code": code,
        "tag": tag,
        "colours": colours,
        "meanings": dict(sheet.legend),
        "as_cards": _as_cards,
        "cell_names": lambda spot: ";".join(cell_name(*place) for place in spot.places),
        "values": partial(_values, valued),
    }


def _values(valued: ValuedChart, spot: Spot) -> list[tuple[str, list[_ActionValue]]]:
    """For each total and kind of hand that a cell stands for: each action's value and cost."""
    return [
        (f"{row_label(valued.chart, row, DASH)}, {values.hands}", _action_values(values))
        for row, column in spot.places
        for values in valued.values.get((row, column), ())
    ]


def _action_values(values: CellValues) -> list[_ActionValue]:
    ev, played = values.ev, values.played
    return [
        _ActionValue(
            action,
            signed(ev[action], 4),
            "played" if action == played else _cost(ev[played] - ev[action]),
        )
        for action in ACTIONS
        if action in ev
    ]


def _cost(cost: float) -> str:
    return f"{'costs' if cost >= 0 else 'gains'} {decimal(abs(cost), 4)}"


def _as_cards(line: PrintedLine) -> str:
    """`A,7` for soft 18, on the line for two cards."""
    rows = [row for row, _ in line.spots[0].places]
    if not rows or line.continues or Family.of(rows[0].kind) != Family("soft"):
        return ""
    ends = dict.fromkeys(row.value - 11 for row in (rows[0], rows[-1]))
    return "A," + DASH.join("A" if partner == 1 else str(partner) for partner in ends)


def _index_lines(panel: list[Section]) -> float:
    """How much taller its indices make a page, as they stand below their cells' codes."""
    lines = (line for section in panel for line in section.lines)
    return 0.7 * sum(max(len(spot.indices) for spot in line.spots) for line in lines)


def _longest_label(panel: list[Section]) -> int:
    return max(len(text) for s in panel for text in (s.title, *(line.label for line in s.lines)))
