"""The report on an engine that was played."""

from collections.abc import Iterator

from bjcalc.check.check_engine import EngineCheck
from bjcalc.check.logs.manners import deals_hole_last
from bjcalc.render.backends.json_data import as_data, json_text
from bjcalc.render.blocks import Block, Text, sentence
from bjcalc.render.report import Report, game_report, joined
from bjcalc.render.reports.rounds_report import (
    fault_heading,
    likely_cause,
    rounds_data,
    rounds_verdict,
)

_MANNERS = {
    "splits_together": (
        "gives a split hand its second card when its turn comes",
        "gives both split hands their second card at once",
    ),
    "resplits_last": ("plays a resplit hand next", "plays a resplit hand last"),
    "insurance": ("has no insurance", "offers insurance"),
}
"""For each field of a manner: its words when false, and when true."""


def engine_check_report(check: EngineCheck) -> Report:
    blocks: list[Block] = [
        rounds_verdict(check),
        *likely_cause(check, "In the random rounds"),
        Text(sentence(f"the engine {'; '.join(_manner_in_words(check))}")),
        Text(
            f"It played {check.stacked_rounds:,} stacked rounds, {check.forbidden_rounds:,} with "
            f"an action that the rules forbid, and {check.random_rounds:,} with random cards and "
            "choices.",
            "note",
        ),
    ]
    for faulty in check.shortest:
        lines = {"Sent": faulty.request, "It answered": faulty.answer, "Right": faulty.right}
        blocks += [
            fault_heading(faulty.kind, check.fault_counts[faulty.kind]),
            Text(f"The shortest: {faulty.message}."),
        ]
        for label, line in lines.items():
            blocks += [Text(f"{label}:", "note"), Text(json_text(line, indent=None), "code")]
    data = rounds_data(check) | as_data(
        check, "manner immaterial stacked_rounds forbidden_rounds random_rounds shortest"
    )
    report = Report(blocks, data, check.agrees)
    return joined(game_report("Engine check", check.rules, check.shoe), report)


def _manner_in_words(check: EngineCheck) -> Iterator[str]:
    hole = ", with the hole card last" if deals_hole_last(check.manner) else ""
    yield f"deals {check.manner.order}{hole}"
    for field, (if_false, if_true) in _MANNERS.items():
        if field not in check.immaterial:
            yield if_true if getattr(check.manner, field) else if_false
        if field == "splits_together" and check.manner.waiting_hand_first:
            yield "serves the hand that waits first"
