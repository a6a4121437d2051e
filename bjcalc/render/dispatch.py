"""The one way from a result to its report."""

import inspect
from collections.abc import Iterator
from importlib import import_module
from reprlib import repr as abridged
from typing import Any

import bjcalc
from bjcalc.arguments import WrongTypeError, public
from bjcalc.errors import unknown
from bjcalc.render.report import Report

_MAKERS = {
    "HandValues": "value_reports.hand_report",
    "DealerOutcomes": "value_reports.dealer_report",
    "Edge": "value_reports.edge_report",
    "CutCardEdge": "value_reports.cut_card_report",
    "Verification": "value_reports.verification_report",
    "ValuedChart": "strategy_report.strategy_report",
    "Game": "rules_report.rules_report",
    "Rules": "rules_report.rules_report",
    "Risk": "risk_report.risk_report",
    "Counting": "counting_report.count_report",
    "ParSheet": "par_report.par_report",
    "Comparison": "compare_report.compare_report",
    "Audit": "audit_report.audit_report",
    "SideBets": "side_bet_report.side_report",
    "ChartCheck": "check_reports.chart_check_report",
    "EvsCheck": "check_reports.evs_check_report",
    "ResultCheck": "check_reports.result_check_report",
    "RoundsCheck": "rounds_report.rounds_check_report",
    "EngineCheck": "engine_report.engine_check_report",
    "Sweep": "sweep_output.SweepReport",
    "ReferenceTables": "table_files.TablesReport",
}
"""By the result's class, its function in `reports/`. They are names so that only one is loaded."""
_MAKERS_FOR_MANY = {"Deal": "rounds_report.DealsReport", "Swept": "sweep_output.swept_report"}


@public
def report(result: object, **options: Any) -> Report:
    """What the result's command says: print it, show it in a notebook, or `save` it.

    These results take options:
      HandValues, Edge       verification: what `verify_hand` or `verify_edge` gave
      ValuedChart            name, paper, and indices with its system, irc and spread
      Counting               all_indices
      ParSheet, Audit, Game, Rules, ReferenceTables       name
    """
    if isinstance(result, Iterator):
        result = list(result)
    module, _, name = _maker_for(result).partition(".")
    maker = getattr(import_module(f"bjcalc.render.reports.{module}"), name)
    _, *accepted = inspect.signature(maker).parameters
    for option in options:
        if option not in accepted:
            raise unknown("option", option, accepted, "" if accepted else "this report takes none")
    made: Report = maker(result, **options)
    return made


def _maker_for(result: object) -> str:
    is_many = type(result) in (list, tuple)
    items, makers = (result, _MAKERS_FOR_MANY) if is_many else ([result], _MAKERS)
    classes = set(map(type, items))  # type: ignore[call-overload]
    for name, maker in makers.items():
        if name in (kind.__name__ for kind in classes) and classes == {getattr(bjcalc, name)}:
            return maker
    raise WrongTypeError(
        f"report: {abridged(result)} is not a result that a command reports; "
        "give what a call such as house_edge, solve_hand or value_chart returns"
    )
