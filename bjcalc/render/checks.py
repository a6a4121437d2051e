"""Reports on other programs' charts, tables, rounds and results."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from bjcalc.analysis.audit.changes import Closest
from bjcalc.check.chart import ChartCheck
from bjcalc.check.evs import EvsCheck
from bjcalc.check.logs.deals import Deal
from bjcalc.check.logs.rounds import RoundsCheck
from bjcalc.check.result import ALARM, ResultCheck
from bjcalc.game.cards import hand_name
from bjcalc.game.chart import code
from bjcalc.game.dealer import as_shown, shown_name
from bjcalc.game.rows import column_name
from bjcalc.render.audit import search_blocks, search_data
from bjcalc.render.report import (
    Block,
    Report,
    Table,
    Text,
    decimal,
    game_report,
    percent,
    plural,
    sentence,
    signed,
)
from bjcalc.render.values import STRATEGIES

_SHOWN = 10
"""Long lists stop here for people. JSON has the rest."""
_STACKED = "A round that gives its `shoe` counts as stacked, and is left out."


def chart_check_report(check: ChartCheck, assumptions: Sequence[str]) -> Report:
    mistakes = [
        {
            "hand": str(m.row),
            "up": column_name(m.up),
            "chart": code(m.chart),
            "best": code(m.best),
            "cost": m.cost,
        }
        for m in check.mistakes
    ]
    loses = f"it loses {percent(check.loss, 6)} a round to the best chart"
    blocks: list[Block] = [
        _verdict(check.agrees, f"{loses}, and the tolerance is {100 * check.tolerance:g}%"),
        Table(
            [
                ["House edge", percent(-check.ev, 6)],
                ["With the best chart", percent(-check.best_ev, 6)],
            ]
        ),
    ]
    if mistakes:
        rows = [
            [str(m.row), column_name(m.up), code(m.chart), code(m.best), percent(m.cost, 6)]
            for m in check.mistakes
        ]
        blocks.append(Table(rows, ["hand", "up", "chart", "best", "cost a round"], "<><<>"))
    if closest := check.fits_better:
        cells = plural(int(closest.distance), "cell")
        words = " ".join(closest.changes)
        blocks.append(
            Text(
                f"This looks like a chart for {words}: from that game's it differs in {cells}.",
                "strong",
            )
        )
    data = {
        "agrees": check.agrees,
        "ev": check.ev,
        "house_edge": -check.ev,
        "best_ev": check.best_ev,
        "loss": check.loss,
        "mistakes": mistakes,
        "assumptions": assumptions,
        "fits_better": _closest_data(check.fits_better),
    }
    report = Report([*blocks, *_assumed(assumptions)], data, check.agrees)
    return game_report("Chart check", check.rules, check.shoe).extended(report)


def evs_check_report(check: EvsCheck) -> Report:
    mismatches = [
        {
            "line": m.stated.line,
            "hand": hand_name(m.stated.cards),
            "up": shown_name(as_shown(m.stated.up)),
            "action": m.stated.action or "best",
            "value": m.stated.value,
            "expected": m.expected,
        }
        for m in check.mismatches
    ]
    count = (
        f"{len(mismatches):,} of {plural(check.compared, 'value')} are off at their own precision"
    )
    blocks: list[Block] = [_verdict(check.agrees, count)]
    if check.skipped:
        blocks.append(Text(f"Skipped {check.skipped:,} for plays that cannot arise here.", "note"))
    if mismatches:
        rows = [
            [f"{item:+.9g}" if isinstance(item, float) else str(item) for item in mismatch.values()]
            for mismatch in mismatches[:_SHOWN]
        ]
        blocks += [Table(rows, list(mismatches[0]), "><><>"), *_more(len(mismatches))]
        blocks += [Text("Diagnosis", "heading"), *map(Text, map(sentence, check.diagnosis))]
        if closest := check.fits_better:
            remain = plural(int(closest.distance), "value")
            game = f"{closest.rules} with --splits {closest.splits}"
            blocks.append(Text(f"Under {game}, {remain} would be off.", "strong"))
        elif not check.diagnosis:
            blocks.append(Text("None of the usual causes fits this pattern."))
    data = {
        "agrees": check.agrees,
        "compared": check.compared,
        "skipped": check.skipped,
        "mismatches": mismatches,
        "diagnosis": check.diagnosis,
        "fits_better": _closest_data(check.fits_better),
        "assumptions": check.assumptions,
    }
    report = Report([*blocks, *_assumed(check.assumptions)], data, check.agrees)
    return game_report("EV table check", check.rules, check.shoe).extended(report)


def rounds_check_report(check: RoundsCheck) -> Report:
    found = (
        f"{plural(sum(check.fault_counts.values()), 'fault')} in {plural(check.rounds, 'round')}"
    )
    blocks: list[Block] = [
        _verdict(check.agrees, found + ", and the cards look unfair" * (not check.fair))
    ]
    for kind, count in check.fault_counts.items():
        rows = [[f"line {f.line}", f.message] for f in check.faults if f.kind == kind][:_SHOWN]
        title = f"{kind.replace('_', ' ').capitalize()}: {count:,}"
        blocks += [Text(title, "heading"), Table(rows, align="<"), *_more(count)]
    data = {
        "agrees": check.agrees,
        "rounds": check.rounds,
        "faults": list(map(asdict, check.faults)),
        "fault_counts": check.fault_counts,
        "fair": check.fair,
        "false_alarms": check.false_alarms,
        "frequencies": list(map(asdict, check.frequencies)),
        "misplay_cost": check.misplay_cost,
        "misplays": [{**asdict(m), "up": column_name(m.up)} for m in check.misplays],
        "assumptions": check.assumptions,
    }
    blocks += [*_fairness(check), *_misplays(check), *_assumed(check.assumptions)]
    report = Report(blocks, data, check.agrees)
    return game_report("Rounds check", check.rules, check.shoe).extended(report)


def result_check_report(check: ResultCheck) -> Report:
    verdict = "noise can explain the gap" if check.agrees else "the gap is more than noise"
    rows = [
        [f"Measured over {plural(check.rounds, 'round')}", signed(check.measured, 8)],
        [f"Exact, under {STRATEGIES[check.strategy]}", signed(check.expected, 8)],
        ["Standard error", decimal(check.standard_error, 8)],
    ]
    blocks: list[Block] = [
        _verdict(check.agrees, f"z is {signed(check.z, 2)}, so {verdict}"),
        Table(rows),
    ]
    if check.rounds_needed:
        needed = plural(check.rounds_needed, "round")
        blocks.append(Text(f"A gap of this size reaches {ALARM} standard errors after {needed}."))
    blocks.append(
        Text("This assumes one box and a fresh shoe each round; a cut card costs more.", "note")
    )
    if check.slip:
        blocks.append(Text(f"The figure would pass as {check.slip}.", "strong"))
    if check.search and check.explanations:
        blocks += search_blocks(check.search, [signed(e.value, 8) for e in check.explanations])
    names = "agrees strategy measured rounds expected standard_error z rounds_needed slip"
    data = {name: getattr(check, name) for name in names.split()}
    data |= search_data(check.search)
    return game_report("Result check", check.rules, check.shoe).extended(
        Report(blocks, data, check.agrees)
    )


def deals_text(deals: Iterable[Deal]) -> str:
    return "".join(json.dumps(asdict(deal)) + "\n" for deal in deals)


def _verdict(agrees: bool, text: str) -> Text:
    return Text(f"Passes: {text}.", "good") if agrees else Text(f"Fails: {text}.", "bad")


def _more(count: int) -> list[Text]:
    return [Text(f"And {count - _SHOWN:,} more: see --json.", "note")] * (count > _SHOWN)


def _assumed(assumptions: Sequence[str]) -> list[Text]:
    return [Text("Assumed", "heading"), *(Text(f"- {a}") for a in assumptions)] * bool(assumptions)


def _closest_data(closest: Closest | None) -> dict[str, object] | None:
    if closest is None:
        return None
    return {
        "changes": closest.changes,
        "rules": str(closest.rules),
        "splits": closest.splits,
        "differences": closest.distance,
    }


def _fairness(check: RoundsCheck) -> list[Block]:
    if not check.frequencies:
        return [Text("The cards were not tested", "heading"), Text(_STACKED, "note")]
    furthest = sorted(check.frequencies, key=lambda f: (not f.alarm, -abs(f.z)))
    rows = [
        [f.event, f"{f.observed:,}", decimal(f.expected, 1), signed(f.z, 1), "alarm" * f.alarm]
        for f in furthest[: max(3, sum(f.alarm for f in furthest))]
    ]
    return [
        Text(f"The cards look {'fair' if check.fair else 'unfair'}", "heading"),
        Table(rows, ["furthest off", "seen", "expected", "z", ""], "<>>><"),
        Text(
            f"This assumes a fresh shoe each round. An honest log raises an alarm with chance at "
            f"most {check.false_alarms:g}, whatever the player's strategy. {_STACKED}",
            "note",
        ),
    ]


def _misplays(check: RoundsCheck) -> list[Block]:
    if not check.misplays:
        return [Text("The player made no misplay", "heading")] * bool(check.wagered)
    share = percent(check.misplay_cost / check.wagered, 3)
    rows = [
        [m.hand, column_name(m.up), m.played, m.best, f"{m.times:,}", decimal(m.cost, 2)]
        for m in check.misplays[:5]
    ]
    return [
        Text(f"Misplays cost {decimal(check.misplay_cost, 2)}, or {share} of the bets", "heading"),
        Table(rows, ["dearest", "up", "played", "best", "times", "cost"], "<><<>"),
    ]
