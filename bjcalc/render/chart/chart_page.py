"""A chart as HTML: a page of its own, or a part of the calculator's."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from bjcalc.game.charts.rows import Family, cell_name
from bjcalc.game.moves import ACTIONS
from bjcalc.render.backends.fonts import ems, wrapped
from bjcalc.render.backends.markup import html
from bjcalc.render.chart.cell_lines import DASH, PrintedLine, Spot, row_label
from bjcalc.render.chart.index_tags import tag
from bjcalc.render.chart.panels import Panel, Shape, merit
from bjcalc.render.chart.printed_chart import PrintedChart, colours
from bjcalc.render.numerals import decimal, signed

if TYPE_CHECKING:
    from bjcalc.analysis.strategy.cell_values import CellValues
    from bjcalc.analysis.strategy.valued_chart import ValuedChart

_UPRIGHT, _UPRIGHT_COLUMNS = (700, 955), 13
"""The pixels inside the margins of both A4 and Letter. A chart with more columns lies across."""
_PRINT_SIZES = [half_pixels / 2 for half_pixels in range(28, 15, -1)]
"""Down to 6 points."""
_PRINTED_LINE, _PRINTED_WORDS, _PRINTED_GUTTER = 1.45, 1.3, 1.5
"""In ems, as chart.css has them."""
_WIDEST_ON_A_PHONE = 34
"""In ems. A wider chart scrolls sideways, rather than shrink further."""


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
    sections = sheet.drawn_sections
    shape = Shape.of(sections, stacks_tags=True, tight=False)
    lies_across = len(shape.columns) > _UPRIGHT_COLUMNS
    print_size, panels = _in_print(sheet, shape, *sorted(_UPRIGHT, reverse=lies_across))
    labels = [text for s in sections for text in (s.title, *(line.label for line in s.lines))]
    longest_word = max(ems(word, bold=True) for label in labels for word in label.split())
    return {
        "sheet": sheet,
        "panels": panels,
        "shape": shape,
        "longest_word": longest_word,
        "scrolls": longest_word + sum(shape.columns) > _WIDEST_ON_A_PHONE,
        "lies_across": lies_across,
        "print_size": print_size,
        "tag": tag,
        "colours": colours,
        "meanings": {spot.code: meaning for spot, meaning in sheet.legend},
        "as_cards": _as_cards,
        "buts": _buts,
        "cell_names": lambda spot: ";".join(cell_name(*place) for place in spot.places),
        "values": partial(_values, valued),
    }


def _in_print(
    sheet: PrintedChart, shape: Shape, width: int, height: int
) -> tuple[float, list[Panel]]:
    """The largest letters that fit one page, and the panels. If none do, it takes more pages."""
    sections, fitting = sheet.drawn_sections, []
    for size, across, breaks in product(_PRINT_SIZES, (1, 2), (False, True)):
        room = height / size - _PRINTED_WORDS * _lines_of_words(sheet, width / size)
        panels = shape.flowed(sections, [room / _PRINTED_LINE] * across, breaks=breaks)
        if panels and all(panels) and across * (shape.width + _PRINTED_GUTTER) <= width / size:
            fitting.append((merit(size, across - 1 + breaks), size, panels))
    return max(fitting, key=itemgetter(0), default=(0, _PRINT_SIZES[-1], [sections]))[1:]


def _lines_of_words(sheet: PrintedChart, width: float) -> float:
    """About how many lines all but the grid takes. The title and the gaps take seven."""
    notes = " ".join([*sheet.key, *sheet.notes, sheet.shorthand, "and a few words more" * 4])
    paragraphs = [f"{sheet.subtitle}: {sheet.rules}", *sheet.verdicts, *sheet.advice, notes]
    exceptions = 4 + len(sheet.exceptions.rows) / (width // 23) if sheet.exceptions else 0
    legend = len(sheet.legend) / (width // 16)
    return 7 + legend + exceptions + sum(len(wrapped(text, width)) for text in paragraphs)


def _buts(spot: Spot) -> Iterator[str]:
    """Where a cell's play does not hold."""
    if spot.hits_from:
        yield f"But hit with {spot.hits_from} cards or more."
    for row, cell in spot.overrides:
        yield f"But {', else '.join(cell)} with {row}."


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
    """`A,7` for soft 18, on the line for two cards. Two aces are a pair, and A,10 a natural."""
    rows = [row for row, _ in line.spots[0].places if Family.of(row.kind) == Family("soft")]
    partners = [row.value - 11 for row in rows if 12 < row.value < 21]
    if line.continues or not partners:
        return ""
    return f"A,{DASH.join(map(str, dict.fromkeys((partners[0], partners[-1]))))}"
