"""An audit's verdict, and the report that a test lab can sign."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bjcalc.analysis.audit.explanations import NEARBY, Search
from bjcalc.analysis.audit.stated_rtp import (
    FIGURES,
    PLAYS,
    TOTAL,
    Audit,
    Evidence,
    Reading,
    evidence_for,
)
from bjcalc.game.rules.idle_rules import idle_rules
from bjcalc.game.rules.rule_values import listed
from bjcalc.game.rules.rules import SPLITS
from bjcalc.game.rules.shorthand import read_word
from bjcalc.render.backends.json_data import as_data
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.numerals import fraction, margin, percent, plural
from bjcalc.render.report import DOCUMENTS, Report, as_document, game_report, joined, with_formats
from bjcalc.render.reports.origin import command_for, origin_blocks, origin_data
from bjcalc.render.reports.par_report import par_sections
from bjcalc.render.words import named_game

_PLAYS = {
    "cdp1": "best play",
    "cdz": "best play with split hands as unsplit",
    "basic": "basic strategy",
}
_BASES = {"": "per initial bet", TOTAL: "per total wagered"}
_WEAK = 0.2
"""A fit that chance gives this often is no evidence."""


def audit_report(audit: Audit, *, name: str | None = None) -> Report:
    """It prints as the verdict, and is saved as the whole report."""
    audit = replace(audit, game=named_game(audit.game, name))
    return with_formats(_verdict_report(audit), DOCUMENTS, partial(_signed_document, audit))


def _verdict_report(audit: Audit) -> Report:
    as_given = audit.readings[0]
    figures = [
        [_PLAYS[play], *(_marked(audit, as_given, play + basis) for basis in _BASES)]
        for play in PLAYS
    ]
    blocks: list[Block] = [
        Text(_verdict(audit), "good" if audit.agrees else "bad"),
        Table(figures, ["RTP, rules as given", *_BASES.values()]),
    ]
    if cut := audit.cut_card:
        change = f"{percent(cut.change, 4, '+')} {margin(cut.standard_error, 4, in_percent=True)}"
        blocks.append(
            Text(
                f"Sampled, not exact: every figure includes {change} for a cut card after "
                f"{cut.penetration} cards, as measured under basic strategy. A fit may be two "
                "standard errors further off.",
                "note",
            )
        )
    if audit.bound is not None:
        bound = f"No play of one box can beat {percent(audit.bound, 8)} under the rules as given"
        blocks.append(Text(f"{bound}: there, {SPLITS['full']}.", "strong"))
    if audit.game.open:
        rows = [
            [_meanings(r.words), _rtp(audit, r.figures[audit.headline]), _fit(audit, r)]
            for r in audit.readings
        ]
        blocks += [
            Text("Each interpretation of the rules that are left open", "heading"),
            Table(rows, ["interpretation", "RTP", f"{_stated(audit)} fits"], "<><"),
        ]
    if audit.search and audit.search.explanations:
        values = [_rtp(audit, e.value) for e in audit.search.explanations]
        blocks += search_blocks(audit.search, values)
    title = f"RTP audit: {audit.game.name}" if audit.game.name else "RTP audit"
    start = game_report(title, audit.game.rules, audit.shoe, words=not audit.evidence)
    return joined(start, Report(blocks, _data(audit), audit.agrees))


def _data(audit: Audit) -> dict[str, Any]:
    readings = [
        as_data(reading, rtp=reading.figures[audit.splits], agrees=bool(reading.fits))
        for reading in audit.readings
    ]
    data = as_data(audit, "stated computed bound agrees open basis", open=audit.game.open)
    data |= {"readings": readings, **search_data(audit.search), "edge_slip": audit.edge_slip}
    if audit.cut_card:
        data["cut_card"] = as_data(audit.cut_card, "penetration change standard_error")
    if audit.evidence:
        data["exact"] = {"computed": fraction(audit.evidence.rtp)}
    return data


def _signed_document(audit: Audit, extension: str) -> str | bytes:
    """The verdict, a par sheet's sections, and what only an audit has."""
    evidence = audit.evidence or evidence_for(audit.game, audit.shoe, audit.splits)
    evidence = replace(evidence, par=replace(evidence.par, game=audit.game))
    blocks = [
        Text("A figure fits if it rounds to the stated one.", "note"),
        *_evidence(audit, evidence),
        *origin_blocks(origin_data(audit.game, (), _command(audit, extension))),
    ]
    verdict = _verdict_report(replace(audit, evidence=evidence))
    return as_document(joined(verdict, Report(blocks, {})), extension)


def search_blocks(search: Search, values: Sequence[str]) -> list[Block]:
    explanations, fits = search.explanations, search.explanations[0].fits
    title = (
        "Changes that would fit it"
        if fits
        else "No change of one or two rules fits it. The nearest"
    )
    rows = [
        [
            " ".join(e.changes),
            value,
            "; ".join(filter(None, (_meanings(e.changes), _in_words([e.figure])))),
        ]
        for e, value in zip(explanations, values, strict=True)
    ]
    tried = f"Tried: {plural(search.singles, 'change')} of one rule"
    tried += f" and {search.pairs:,} of two" if search.pairs else ""
    chance = (
        f"By chance alone, these fit {percent(search.chance_fit, 0)} of all figures within "
        f"{100 * NEARBY:g} points of this one"
    )
    weak = ", so a fit is little evidence" if fits and search.chance_fit >= _WEAK else ""
    order = (
        " Rules that are often left unstated come first."
        if fits and any(e.often_unstated for e in explanations)
        else ""
    )
    return [
        Text(title, "heading"),
        Table(rows, ["with", "it would be", "that is"], "<><"),
        Text(f"{tried}. {chance}{weak}.{order}", "strong" if weak else "note"),
    ]


def search_data(search: Search | None) -> dict[str, object]:
    if search is None:
        return {"explanations": [], "search": None}
    counts = as_data(search, "singles pairs chance_fit")
    return {"explanations": search.explanations, "search": counts}


def _meanings(words: Sequence[str]) -> str:
    return ", ".join(read_word(word).meaning for word in words)


def _stated(audit: Audit) -> str:
    return f"{audit.stated.scaleb(2):f}%"


def _rtp(audit: Audit, value: float) -> str:
    """Two digits finer than the stated figure."""
    places_as_a_fraction = -int(audit.stated.as_tuple().exponent)
    return percent(value, min(max(places_as_a_fraction, 4), 10))


def _marked(audit: Audit, reading: Reading, figure: str) -> str:
    rtp = _rtp(audit, reading.figures[figure])
    return f"fits {rtp}" if figure in reading.fits else rtp


def _in_words(figures: Sequence[str]) -> str:
    said = []
    for suffix, basis in _BASES.items():
        plays = [play for play in PLAYS if play + suffix in figures]
        plays = [play for play in plays if play != "cdz" or "cdp1" not in plays]
        said += [f"{listed(map(_PLAYS.get, plays))}, {basis}"] if plays else []
    return "; ".join(said)


def _fit(audit: Audit, reading: Reading) -> str:
    """What fits and, where that is not the RTP beside it, its figure."""
    if not reading.fits or audit.headline in reading.fits:
        return _in_words(reading.fits) or "nothing"
    return f"{_in_words(reading.fits)} ({_rtp(audit, reading.figures[reading.fits[0]])})"


def _verdict(audit: Audit) -> str:
    stated = f"The stated {_stated(audit)}"
    if audit.stated_as_edge:
        stated = f"The stated house edge of {(1 - audit.stated).scaleb(2):f}%"
    if audit.edge_slip:
        advice = f"{audit.stated} is surely a house edge: give --edge {audit.stated}%"
        return f"An RTP of {_stated(audit)} cannot hold. {advice}."
    dealt = " with the cut card" if audit.cut_card else ""
    if not audit.agrees:
        rtp = audit.readings[0].figures[audit.headline]
        name, figure = ("house edge", 1 - rtp) if audit.stated_as_edge else ("RTP", rtp)
        where = "on any basis" if audit.basis == FIGURES else f"for {_in_words(audit.basis)}"
        headline = _in_words([audit.headline])
        truth = f"The {name} is {_rtp(audit, figure)} for {headline}"
        return f"{stated} does not hold{dealt} {where}. {truth}."
    fitting = [reading for reading in audit.readings if reading.fits]
    holds = f"{stated} holds{dealt} for {_in_words([name for r in fitting for name in r.fits])}"
    if not audit.game.open:
        return f"{holds}."
    if len(fitting) == len(audit.readings):
        return f"{holds}, under every interpretation of the open rules."
    return f"{holds}, but only if read as: {'; or as: '.join(_meanings(r.words) for r in fitting)}."


def _evidence(audit: Audit, evidence: Evidence) -> list[Block]:
    rules = audit.game.rules
    changes = [
        [word.meaning, percent(change, 4, "+")]
        for text, change in evidence.rule_values.items()
        if (word := read_word(text)).rule not in idle_rules(rules)
        and (abs(change) > 1e-12 or word.rule == "peek")
    ]
    return [
        *par_sections(evidence.par),
        Text("What each rule is worth", "heading"),
        Table(changes, ["instead", "change in RTP"]),
        Text("The exact RTP", "heading"),
        Text("Under best play, per initial bet and off the top, for the rules as given:"),
        Text(fraction(evidence.rtp), "code"),
    ]


def _command(audit: Audit, extension: str) -> str:
    game, splits = audit.game, audit.splits if audit.bound is None else "full"
    options = {
        "--rtp": _stated(audit),
        "--open": ",".join(game.open).replace("_", "-"),
        "--basis": "" if audit.basis == FIGURES else audit.basis_words,
        "--penetration": f"{audit.cut_card.penetration} cards" if audit.cut_card else "",
        "--splits": "" if splits == "cdp1" else splits,
        "-o": f"audit.{extension}",
    }
    return command_for("audit", game, audit.shoe, options.items())
