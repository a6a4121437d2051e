"""The report on a strategy chart, with any indices printed on it."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from bjcalc.render.chart.chart_formats import chart_file, chart_report
from bjcalc.render.chart.index_tags import plays_in_words
from bjcalc.render.chart.printed_chart import parse_paper, printed_chart
from bjcalc.render.report import CHART_FORMATS, Report, with_formats

if TYPE_CHECKING:
    from bjcalc.analysis.counting.wanted_plays import Indices
    from bjcalc.analysis.strategy.valued_chart import ValuedChart
    from bjcalc.game.count_systems import SystemLike


def strategy_report(
    valued: ValuedChart,
    *,
    name: str | None = None,
    paper: str = "a4",
    indices: Indices | None = None,
    system: SystemLike | None = None,
    irc: float | None = None,
    spread: str | None = None,
) -> Report:
    """`indices` and the three after it are as in `count`. The system is by default the chart's."""
    paper, counted = parse_paper(paper), None
    if indices is not None:
        from bjcalc.analysis.counting.counted_plays import index_plays

        system = valued.system if system is None else system
        counted = index_plays(valued.rules, valued.shoe, valued.chart, indices, system, irc, spread)
    printed = printed_chart(valued, name or "", counted if counted and counted.plays else None)
    report = chart_report(valued, printed)
    if counted and counted.left_out:
        left_out = plays_in_words(counted.left_out)
        report.notes = [f"left out, as this game lacks them or they gain nothing: {left_out}"]
    return with_formats(report, CHART_FORMATS, partial(chart_file, valued, printed, paper=paper))
