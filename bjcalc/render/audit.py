"""An audit's verdict, and the report that a test lab can sign."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict

import bjcalc
from bjcalc.analysis.audit.changes import Explanation
from bjcalc.analysis.audit.stated_rtp import PLAYS, TOTAL, Audit, Evidence, Reading
from bjcalc.game.rules import SPLITS
from bjcalc.game.shoe import Shoe
from bjcalc.game.spec.shorthand import read_word
from bjcalc.render.markup import html, markdown
from bjcalc.render.report import (
    Block,
    Report,
    Table,
    Text,
    decimal,
    fraction,
    game_report,
    percent,
    sentence,
)
from bjcalc.render.risk import distribution_blocks
from bjcalc.render.words import assumed_note, rules_in_words

EXTENSIONS = ("html", "md")
_PLAYS = {"cdp1": "best play (cdp1)", "cdz": "best play (cdz)", "basic": "the best chart"}


def audit_report(audit: Audit) -> Report:
    given = audit.readings[0]
    figures = [
        [_PLAYS[play], *(_marked(audit, given, play + basis) for basis in ("", TOTAL))]
        for play in PLAYS
    ]
    blocks: list[Block] = [
        Text(_verdict(audit), "good" if audit.agrees else "bad"),
        Table(figures, ["RTP, rules as given", "per initial bet", "per total wagered"]),
    ]
    if audit.bound is not None:
        bound = f"No play of one box can beat {percent(audit.bound, 8)} under the rules as given"
        blocks.append(Text(f"{bound}: there, {SPLITS['full']}.", "strong"))
    if audit.game.open:
        rows = [
            [" ".join(r.words), _rtp(audit, r.figures[audit.splits]), _fit(audit, r)]
            for r in audit.readings
        ]
        blocks += [
            Text(f"Each reading of the open rules ({', '.join(audit.game.open)})", "heading"),
            Table(rows, ["reading", "best play", f"{_stated(audit)} fits"], "<><"),
        ]
    if audit.explanations:
        values = [f"{_rtp(audit, e.value)}, {_fitting([e.figure])}" for e in audit.explanations]
        blocks += explanation_blocks(audit.explanations, values)
    data = {
        "stated": float(audit.stated),
        "computed": audit.computed,
        "bound": audit.bound,
        "agrees": audit.agrees,
        "open": audit.game.open,
        "readings": [
            {
                **asdict(reading),
                "rules": str(reading.rules),
                "rtp": reading.figures[audit.splits],
                "agrees": bool(reading.fits),
            }
            for reading in audit.readings
        ],
        "explanations": explanation_data(audit.explanations),
        **({"exact": {"computed": fraction(audit.evidence.rtp)}} if audit.evidence else {}),
    }
    title = "RTP audit" + f": {audit.game.name}" * bool(audit.game.name)
    return game_report(title, audit.game.rules, audit.shoe).extended(
        Report(blocks, data, audit.agrees)
    )


def audit_file(audit: Audit, extension: str) -> str:
    blocks = [*audit_report(audit).blocks, *_assumptions(audit)]
    if audit.evidence:
        blocks += _evidence(audit.evidence)
    blocks += [
        Text("Reproducing this report", "heading"),
        Text(f"Computed by bjcalc {bjcalc.__version__} with:"),
        Text(_command(audit, extension), "code"),
    ]
    return markdown(blocks) if extension == "md" else html("report.html", blocks=blocks)


def explanation_blocks(explanations: Sequence[Explanation], values: Sequence[str]) -> list[Block]:
    title = "Changes that would explain it"
    if not explanations[0].fits:
        title = "No change of one or two rules was found to explain it. The nearest"
    rows = [[" ".join(e.changes), value] for e, value in zip(explanations, values, strict=True)]
    return [Text(title, "heading"), Table(rows, ["with", "it would be"], "<")]


def explanation_data(explanations: Sequence[Explanation]) -> list[dict[str, object]]:
    return [{**asdict(e), "rules": str(e.rules)} for e in explanations]


def _stated(audit: Audit) -> str:
    return f"{audit.stated.scaleb(2):f}%"


def _rtp(audit: Audit, value: float) -> str:
    """Two digits finer than the stated figure."""
    return percent(value, min(max(-int(audit.stated.as_tuple().exponent), 4), 10))


def _marked(audit: Audit, reading: Reading, figure: str) -> str:
    return "fits " * (figure in reading.fits) + _rtp(audit, reading.figures[figure])


def _fitting(figures: Sequence[str]) -> str:
    bases = {"": "per initial bet", TOTAL: "per total wagered"}
    plays = {basis: [_PLAYS[p] for p in PLAYS if p + basis in figures] for basis in bases}
    return "; ".join(f"{', '.join(plays[b])}, {name}" for b, name in bases.items() if plays[b])


def _fit(audit: Audit, reading: Reading) -> str:
    """What fits and, where that is not best play's RTP, its figure."""
    if not reading.fits or audit.splits in reading.fits:
        return _fitting(reading.fits) or "nothing"
    return f"{_fitting(reading.fits)} ({_rtp(audit, reading.figures[reading.fits[0]])})"


def _verdict(audit: Audit) -> str:
    stated, computed = _stated(audit), _rtp(audit, audit.computed)
    if not audit.agrees:
        return f"The stated {stated} does not hold. Best play returns {computed}."
    if not audit.game.open:
        return f"The stated {stated} holds, for {_fitting(audit.readings[0].fits)}."
    fitting = [", ".join(read_word(w).meaning for w in r.words) for r in audit.readings if r.fits]
    if len(fitting) == len(audit.readings):
        return f"The stated {stated} holds under every reading of the open rules."
    return f"The stated {stated} holds only if read as: {'; or as: '.join(fitting)}."


def _assumptions(audit: Audit) -> list[Block]:
    assumed = assumed_note(audit.game)
    return [
        Text("Rules and assumptions", "heading"),
        Text(rules_in_words(audit.game.rules) + f" ({assumed})" * bool(assumed) + "."),
        Text(
            "Every figure is computed by counting cards, for one box off the top of the shoe, with "
            "no insurance or side bet. A figure fits if it rounds to the stated one. The total "
            "wagered counts every stake placed, refunded or not."
        ),
        *(Text(sentence(f"under {name}, {SPLITS[name]}")) for name in SPLITS if name in PLAYS),
    ]


def _evidence(evidence: Evidence) -> list[Block]:
    worth = [
        [text, read_word(text).meaning, percent(change, 4, "+")]
        for text, change in evidence.rule_values.items()
    ]
    return [
        Text("The exact RTP", "heading"),
        Text(f"Under best play ({evidence.risk.splits}), per initial bet, for the rules as given:"),
        Text(fraction(evidence.rtp), "code"),
        Text("What each rule is worth", "heading"),
        Table(worth, ["instead", "meaning", "change in RTP"], "<<>"),
        Text("The outcome of a round", "heading"),
        Text(f"Its standard deviation is {decimal(evidence.risk.sd, 9)} bets."),
        *distribution_blocks(evidence.risk),
    ]


def _command(audit: Audit, extension: str) -> str:
    rules = audit.game.rules
    words = ["bjcalc", "audit", "--rules", str(rules), "--rtp", _stated(audit)]
    words += ["--open", ",".join(audit.game.open)] * bool(audit.game.open)
    words += ["--shoe", str(audit.shoe)] * (audit.shoe != Shoe.of(rules))
    splits = audit.splits if audit.bound is None else "full"
    return shlex.join([*words, "--splits", splits, "-o", f"audit.{extension}"])
