"""Reports on risk."""

from collections.abc import Mapping
from functools import partial

from bjcalc.analysis.risk.risk import Risk
from bjcalc.analysis.risk.session import Session
from bjcalc.errors import InputError
from bjcalc.render.backends.json_data import as_data, if_present
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.numerals import (
    decimal,
    numeral,
    one_in,
    percent,
    plural,
    rough_chance,
    rtp_places,
    short,
    signed,
)
from bjcalc.render.report import PICTURES, Report, game_report, joined, with_formats
from bjcalc.render.reports.value_reports import STRATEGIES, strategy_note, switch_note


def risk_report(risk: Risk) -> Report:
    figures = [["Mean", signed(risk.ev, 9)], ["Standard deviation", decimal(risk.sd, 9)]]
    figures.append(["Variance of one box", decimal(risk.box_variance, 9)])
    if risk.covariance is not None:
        figures.append(["Covariance of two boxes", decimal(risk.covariance, 9)])
    blocks: list[Block] = [Table(figures)]
    if risk.distribution is None:
        why = "several boxes" if risk.boxes > 1 else "Switch"
        blocks.append(Text(f"The distribution of the net result is not given for {why}."))
    else:
        blocks += distribution_blocks(risk.distribution, risk.approximated)
    blocks.append(
        Text("In initial bets, off the top of the shoe, with no insurance taken.", "note")
    )
    blocks += [strategy_note(risk.strategy, risk.splits), *switch_note(risk.rules)]
    data = as_data(
        risk, "strategy splits boxes ev sd box_variance covariance distribution approximated"
    )
    if risk.session:
        blocks += _session_blocks(risk, risk.session)
        data["session"] = as_data(risk.session, "rounds exact ahead percentiles rtp_band normal")
    data |= if_present(risk, "ruin")
    boxes = f" at {risk.boxes} boxes" if risk.boxes > 1 else ""
    title = f"One round{boxes} under {STRATEGIES[risk.strategy]}"
    report = joined(game_report(title, risk.rules, risk.shoe), Report(blocks, data))
    return with_formats(report, PICTURES, partial(_plot, risk))


def _plot(risk: Risk, extension: str) -> bytes:
    from bjcalc.render.reports.plots import risk_plot

    if not (risk.distribution or risk.session):
        raise InputError("for several boxes or Switch, only a session can be drawn; give rounds")
    return risk_plot(risk, extension, session_method(risk, risk.session) if risk.session else "")


def distribution_blocks(distribution: Mapping[float, float], approximated: float) -> list[Block]:
    rows = [
        [
            short(net),
            chance_text(chance, rough=bool(approximated)),
            _one_in(chance, rough=bool(approximated)),
        ]
        for net, chance in distribution.items()
    ]
    caveat = (
        f"Not exact for {percent(approximated, 2)} of rounds, which have many hands: their nets "
        "are built from one hand's and two hands' exact chances. The mean and the standard "
        "deviation are exact."
    )
    return [
        Table(rows, ["net", "chance", "1 in"], ">"),
        *([Text(caveat, "note")] if approximated else []),
    ]


def _one_in(chance: float, *, rough: bool) -> str:
    """With no more digits than the chance is good for."""
    if chance < (1e-5 if rough else 1e-12):
        return ""
    return one_in(1 / float(f"{1 / chance:.{2 if rough and chance < 1e-3 else 6}g}"))


def chance_text(chance: float, *, rough: bool) -> str:
    """With resplits, a chance is good to six places."""
    places = 6 if rough else 9
    if chance > 10**-places:
        return decimal(chance, places)
    return numeral(f"{chance:.{0 if rough else 1}e}", chance)


def session_method(risk: Risk, session: Session) -> str:
    if session.normal:
        return "Approximate: a normal distribution with the exact mean and standard deviation"
    if risk.distribution is None:
        return "Approximate: hands taken as independent given the dealer's"
    how = "Exact" if session.exact else "Nearly exact"
    return f"{how}, from one round's distribution"


def _session_blocks(risk: Risk, session: Session) -> list[Block]:
    rough = session.normal or risk.distribution is None
    places = 3 if session.exact else rtp_places(session.rounds)
    low, high = (percent(rtp, places) for rtp in session.rtp_band)
    nets = {share: round(net, 0 if rough else 1) for share, net in session.percentiles.items()}
    rows = [
        [f"{100 * share:g}%", signed(net, 0 if rough else 1) if net else "0"]
        for share, net in nets.items()
    ]
    ahead = _session_chance(session.ahead, exact=session.exact, rough=rough)
    blocks: list[Block] = [
        Text(f"After {plural(session.rounds, 'round')}, each from a fresh shoe", "heading"),
        Text(f"{session_method(risk, session)}.", "note"),
        Table(rows, ["percentile", "net"], ">"),
        Text(f"Chance of being ahead: {ahead}", "strong"),
        Text(f"An honest game's measured RTP falls between {low} and {high}, 95 times in 100."),
    ]
    if ruin := risk.ruin:
        how = "exact" if ruin.exact else "approximate" if rough else "nearly exact"
        how = "approximate, as a Brownian motion" if ruin.brownian else how
        chance = _session_chance(ruin.chance, exact=ruin.exact, rough=rough or ruin.brownian)
        lost = f"Chance of losing {ruin.bankroll:,g} bets on the way: {chance} ({how})"
        blocks.append(Text(lost, "strong"))
    return blocks


def _session_chance(chance: float, *, exact: bool, rough: bool) -> str:
    return rough_chance(chance) if rough else percent(chance, 4 if exact else 1)
