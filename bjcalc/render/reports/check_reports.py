"""Reports on other programs' charts, tables and results."""

import math
from collections.abc import Sequence
from typing import Any

from bjcalc.analysis.audit.neighbours import Closest
from bjcalc.check.check_chart import ChartCheck, Mistake
from bjcalc.check.check_evs import EvsCheck
from bjcalc.check.check_result import ALARM, ResultCheck, Suspect
from bjcalc.check.evs.comparison import Mismatch
from bjcalc.game.cards import hand_name
from bjcalc.game.charts.chart import code
from bjcalc.game.charts.rows import column_name
from bjcalc.game.dealer import as_shown, shown_name
from bjcalc.render.backends.json_data import as_data
from bjcalc.render.blocks import Block, Table, Text, sentence
from bjcalc.render.numerals import decimal, percent, plural, signed
from bjcalc.render.report import Report, game_report, joined
from bjcalc.render.reports.audit_report import search_blocks, search_data
from bjcalc.render.reports.value_reports import STRATEGIES
from bjcalc.render.reports.verdicts import SHOWN, assumed, more, verdict

_ANYTHING_FITS = 0.95
_MOST_CELLS_APART = 15
"""A chart that differs from a game's in more cells, of some 330, does not look like that game's."""
_LONGER = "hands of three cards or more, or after a split"


def chart_check_report(check: ChartCheck) -> Report:
    blocks: list[Block] = [
        verdict(check.agrees, _chart_verdict(check)),
        Table(
            [
                ["House edge", percent(-check.ev, 6)],
                ["With basic strategy", percent(-check.best_ev, 6)],
            ]
        ),
    ]
    if check.mistakes:
        rows = [
            [
                str(m.row),
                column_name(m.up),
                code(m.chart),
                code(m.best),
                percent(m.cost, 6),
                decimal(m.cost_per_hand, 4),
                _LONGER if m.fallback_only else "",
            ]
            for m in check.mistakes
        ]
        header = ["hand", "up", "chart", "best", "cost a round", "a hand", "only for"]
        blocks.append(Table(rows, header, "<><<>><").without_empty_columns())
    if (closest := check.fits_better) and closest.distance <= _MOST_CELLS_APART:
        cells = plural(int(closest.distance), "cell")
        words = " ".join(closest.changes)
        blocks.append(
            Text(
                f"This looks like a chart for {words}: from that game's it differs in {cells}.",
                "strong",
            )
        )
    data = as_data(
        check,
        "agrees ev house_edge best_ev loss tolerance cell_tolerance plainly_wrong mistakes "
        "assumptions",
        house_edge=-check.ev,
        plainly_wrong=len(check.plainly_wrong),
        mistakes=list(map(_mistake_data, check.mistakes)),
        fits_better=_closest_data(check.fits_better),
    )
    report = Report([*blocks, *assumed(check.assumptions)], data, check.agrees)
    return joined(game_report("Chart check", check.rules, check.shoe), report)


def _mistake_data(mistake: Mistake) -> dict[str, Any]:
    return as_data(
        mistake,
        "hand up chart best cost cost_per_hand fallback_only",
        hand=str(mistake.row),
        up=column_name(mistake.up),
        chart=code(mistake.chart),
        best=code(mistake.best),
    )


def _chart_verdict(check: ChartCheck) -> str:
    whole = (
        f"it loses {percent(check.loss, 6)} a round to basic strategy, "
        f"and the tolerance is {100 * check.tolerance:g}%"
    )
    if check.cell_tolerance is None:
        return whole
    count = len(check.plainly_wrong)
    cells = f"{plural(count, 'cell')} {'is' if count == 1 else 'are'}" if count else "no cell is"
    return f"{cells} plainly wrong (by {check.cell_tolerance:g} of the bet a hand); {whole}"


def _evs_verdict(check: EvsCheck) -> str:
    allowed = f"{check.tolerance:g}"
    if check.least_tolerance < check.tolerance:
        allowed = f"{check.least_tolerance:g} to {allowed}, by each value's places"
    off = f"{len(check.mismatches):,} of {plural(check.compared, 'value')} are off"
    skipped = f"; {check.skipped:,} more, for plays that cannot arise here, were not checked"
    return f"{off} by more than the tolerance of {allowed}{skipped if check.skipped else ''}"


def _mismatch_data(mismatch: Mismatch) -> dict[str, Any]:
    stated = mismatch.stated
    return {
        "line": stated.line,
        "hand": hand_name(stated.cards),
        "up": shown_name(as_shown(stated.up)),
        "action": stated.action or "best",
        "value": stated.value,
        "expected": mismatch.expected,
        "tolerance": stated.precision,
        "total": stated.total and str(stated.total),
    }


def _mismatch_table(mismatches: Sequence[Mismatch]) -> list[Block]:
    header = ["line", "hand", "up", "action", "value", "expected"]
    entries = map(_mismatch_data, mismatches[:SHOWN])
    shown = (entry | {"hand": entry["total"] or entry["hand"]} for entry in entries)
    rows = [[_cell(entry[name]) for name in header] for entry in shown]
    return [Table(rows, header, "><><>"), *more(len(mismatches))]


def evs_check_report(check: EvsCheck) -> Report:
    blocks: list[Block] = [verdict(check.agrees, _evs_verdict(check))]
    if check.mismatches:
        blocks += _mismatch_table(check.mismatches)
        blocks += [Text("Diagnosis", "heading"), *map(Text, map(sentence, check.diagnosis))]
        if closest := check.fits_better:
            remain = plural(int(closest.distance), "value")
            game = f"{closest.rules} with --splits {closest.splits}"
            beyond = " by more than the noise" if check.noise else ""
            blocks.append(Text(f"Under {game}, {remain} would be off{beyond}.", "strong"))
        elif not check.diagnosis:
            blocks.append(Text("None of the usual causes fits this pattern."))
    if check.outliers:
        blocks += [Text("Outliers, beyond the noise", "heading"), *_mismatch_table(check.outliers)]
    data = as_data(
        check,
        "agrees compared skipped tolerance least_tolerance mismatches diagnosis fits_better "
        "noise outliers assumptions",
        mismatches=list(map(_mismatch_data, check.mismatches)),
        outliers=list(map(_mismatch_data, check.outliers)),
        fits_better=_closest_data(check.fits_better),
    )
    report = Report([*blocks, *assumed(check.assumptions)], data, check.agrees)
    return joined(game_report("EV table check", check.rules, check.shoe), report)


def result_check_report(check: ResultCheck) -> Report:
    cause = "noise can explain the gap" if check.agrees else "the gap is more than noise"
    cut, strategy = check.cut_card, STRATEGIES[check.strategy]
    basis = f"Sampled, dealing {cut.penetration} cards" if cut else "Exact"
    rows = [
        [f"Measured over {plural(check.rounds, 'round')}", signed(check.measured, 8)],
        [f"{basis}, under {strategy}", signed(check.expected, 8)],
        ["Standard error", decimal(check.standard_error, 8)],
    ]
    if cut:
        simulators_error = math.sqrt(check.standard_error**2 - cut.standard_error**2)
        rows.append(["  the simulator's", decimal(simulators_error, 8)])
        rows.append(["  the cut card's", decimal(cut.standard_error, 8)])
    blocks: list[Block] = [
        verdict(check.agrees, f"z is {signed(check.z, 2)}, so {cause}"),
        Table(rows),
    ]
    if check.agrees:
        unseen = percent(ALARM * check.standard_error)
        blocks.append(Text(f"A fault worth less than {unseen} a round could pass this check."))
    if check.rounds_needed:
        needed = plural(check.rounds_needed, "round")
        blocks.append(Text(f"A gap of this size reaches {ALARM} standard errors after {needed}."))
    fresh = "" if cut else ", and a fresh shoe each round (see --penetration)"
    blocks += [Text(f"This assumes one box{fresh}.", "note"), *map(_suspect, check.suspects)]
    if check.slip:
        blocks.append(Text(f"The figure would pass as {check.slip}.", "strong"))
    if check.search and check.search.chance_fit >= _ANYTHING_FITS:
        blocks.append(Text("Many other rules would fit a mean this noisy; --json lists some."))
    elif check.search and check.search.explanations:
        blocks += search_blocks(
            check.search, [signed(e.value, 8) for e in check.search.explanations]
        )
    data = as_data(
        check, "agrees strategy measured rounds expected standard_error z rounds_needed slip"
    )
    data |= search_data(check.search) | as_data(check, "suspects")
    if cut:
        data |= {"penetration": cut.penetration, "cut_card_error": cut.standard_error}
    return joined(
        game_report("Result check", check.rules, check.shoe), Report(blocks, data, check.agrees)
    )


def _cell(item: object) -> str:
    return f"{item:+.9g}" if isinstance(item, float) else str(item)


def _suspect(suspect: Suspect) -> Text:
    cut = f"a cut card after {suspect.penetration} cards (sampled; see --penetration)"
    dealing = cut if suspect.penetration else "a fresh shoe each round"
    how = f"{STRATEGIES[suspect.strategy]} and {dealing}"
    return Text(f"The same rules fit it with {how}: {signed(suspect.ev, 8)}.", "strong")


def _closest_data(closest: Closest | None) -> dict[str, object] | None:
    if closest is None:
        return None
    return as_data(closest, "changes rules splits", differences=closest.distance)
