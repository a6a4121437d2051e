"""The report on a log of rounds, and deals as a file."""

from collections.abc import Iterator, Sequence
from typing import Any

from bjcalc.check.check_rounds import RoundsCheck
from bjcalc.check.deals.deals import Deal
from bjcalc.game.charts.rows import column_name
from bjcalc.render.backends.json_data import as_data, json_text
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.numerals import decimal, percent, plural, signed
from bjcalc.render.report import DEAL_FORMATS, Report, game_report, joined, with_formats
from bjcalc.render.reports.verdicts import SHOWN, assumed, more, verdict
from bjcalc.render.words import short_string

_FEW_ROUNDS = 1000
_CLOSE_EDGES = 0.0005
_SHUFFLES = {
    "every round": "This assumes a fresh shoe each round; if it is dealt down, see --penetration.",
    "counted": "Each round is tested against its shoe's counts.",
    "marked": "The shoe is followed down from each shuffle that the log marks.",
    "at the cut card": "The shoe is followed down to the cut card, which the log matches.",
    "unplaced": "The shuffles could not be placed, so the test widens its limits.",
}


def rounds_check_report(check: RoundsCheck) -> Report:
    blocks: list[Block] = [
        rounds_verdict(check),
        *likely_cause(check, "In this log"),
        Text(f"The mean net is {percent(check.mean_net, 3, '+')} of the initial bet."),
    ]
    for kind, count in check.fault_counts.items():
        rows = [[f"line {f.line}", f.message] for f in check.faults if f.kind == kind][:SHOWN]
        blocks += [fault_heading(kind, count), Table(rows, align="<"), *more(count)]
    blocks += [*_fairness(check), *_misplays(check), *assumed(check.assumptions)]
    report = Report(blocks, rounds_data(check), check.agrees)
    return joined(game_report("Rounds check", check.rules, check.shoe), report)


def rounds_data(check: RoundsCheck) -> dict[str, Any]:
    return as_data(
        check,
        "agrees rounds faults fault_counts fits_better better_fit fault_cost unpriced_rounds fair "
        "false_alarms frequencies worths shuffles left_out untested mean_net misplay_cost misplays "
        "wagered assumptions",
        misplays=[as_data(misplay, up=column_name(misplay.up)) for misplay in check.misplays],
    )


def rounds_verdict(check: RoundsCheck) -> Text:
    findings = (
        f"{plural(sum(check.fault_counts.values()), 'fault')} in {plural(check.rounds, 'round')}"
    )
    if not check.fair:
        findings += ", and the cards look unfair"
    if check.untested:
        findings += f". Not tested: {'; '.join(check.untested)}"
    return verdict(check.agrees, findings)


def fault_heading(kind: str, count: int) -> Text:
    return Text(f"{kind.replace('_', ' ').capitalize()}: {count:,}", "heading")


def likely_cause(check: RoundsCheck, where: str) -> Iterator[Text]:
    """The game that explains the faults and, if it leaves any, what they cost."""
    if fit := check.better_fit:
        rounds = "These" if fit.rounds == check.rounds else f"{fit.rounds:,} of these"
        left = plural(fit.faulty_rounds, "faulty round") if fit.faulty_rounds else "no fault"
        places = 2 if abs(fit.house_edge - fit.named_house_edge) >= _CLOSE_EDGES else 4
        edges = f"{percent(fit.house_edge, places)}, not {percent(fit.named_house_edge, places)}"
        game = short_string(fit.rules)
        yield Text(f"{rounds} rounds fit {game} with {left}. Its house edge is {edges}.", "strong")
    elif check.faults:
        yield Text("No change of the rules explains these faults.")
    if check.fault_cost is not None and (not fit or fit.faulty_rounds):
        effect = "cost the player" if check.fault_cost >= 0 else "gave the player"
        unpriced = plural(check.unpriced_rounds, "faulty round")
        apart = f", leaving out {unpriced} with no right net" if check.unpriced_rounds else ""
        share = percent(abs(check.fault_cost), 3)
        yield Text(f"{where}, the faults {effect} {share} of the bet a round{apart}.")


class DealsReport(Report):
    """Stacked deals, as JSON with one to a line."""

    def __init__(self, deals: Sequence[Deal]) -> None:
        lines = [Text(json_text(deal, indent=None), "code") for deal in deals]
        super().__init__(lines, {"deals": deals})
        self._lines = "\n".join(line.text for line in lines)
        with_formats(self, DEAL_FORMATS, lambda _: self._lines + "\n")

    def text(self, *, colour: bool = False) -> str:
        return self._lines


def _fairness(check: RoundsCheck) -> list[Block]:
    reasons = ", ".join(f"{count:,} {why}" for why, count in check.left_out.items())
    left_out = [Text(f"Rounds left out: {reasons}.")] if reasons else []
    if not check.frequencies:
        return [Text("The cards were not tested", "heading"), *left_out]
    furthest = sorted(check.frequencies, key=lambda f: (not f.alarm, -abs(f.z)))
    alarms = [frequency for frequency in furthest if frequency.alarm]
    counts = [
        [f.event, f"{f.observed:,}", decimal(f.expected, 1), signed(f.z, 1), _alarm(f.alarm)]
        for f in furthest[: max(3, len(alarms))]
    ]
    worths = [[w.cards, signed(w.luck, 1), signed(w.z, 1), _alarm(w.alarm)] for w in check.worths]
    bound = "at most about" if check.shuffles == "unplaced" else "at most"
    return [
        Text(_on_the_cards(check), "heading"),
        *left_out,
        Table(counts, ["furthest off", "seen", "expected", "z", ""], "<>>><"),
        *([Table(worths, ["luck of", "above expected", "z", ""], "<>><")] if worths else []),
        Text(
            f"{_SHUFFLES[check.shuffles]} An honest log raises an alarm with chance {bound} "
            f"{check.false_alarms:g}, whatever the player's strategy.",
            "note",
        ),
    ]


def _on_the_cards(check: RoundsCheck) -> str:
    if not check.fair:
        return "The cards look unfair"
    if check.rounds - sum(check.left_out.values()) < _FEW_ROUNDS:
        return "The cards raise no alarm, but so few rounds can show little"
    with_dealer = any(f.event.startswith("dealer") for f in check.frequencies)
    return "The cards look fair" if with_dealer else "The player's cards look fair"


def _misplays(check: RoundsCheck) -> list[Block]:
    if not check.misplays:
        return [Text("The player made no misplay", "heading")] if check.wagered else []
    share = percent(check.misplay_cost / check.wagered, 3)
    rows = [
        [m.hand, column_name(m.up), m.played, m.best, f"{m.times:,}", decimal(m.cost, 2)]
        for m in check.misplays[:5]
    ]
    return [
        Text(f"Misplays cost {decimal(check.misplay_cost, 2)}, or {share} of the bets", "heading"),
        Table(rows, ["costliest", "up", "played", "best", "times", "cost"], "<><<>"),
    ]


def _alarm(raised: bool) -> str:
    return "alarm" if raised else ""
