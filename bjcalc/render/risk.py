"""Reports on risk."""

from collections.abc import Mapping
from dataclasses import asdict

from bjcalc.analysis.risk.round import Risk
from bjcalc.analysis.risk.session import Ruin, Session
from bjcalc.render.report import (
    Block,
    Report,
    Table,
    Text,
    decimal,
    game_report,
    numeral,
    percent,
    plural,
    short,
    signed,
)
from bjcalc.render.values import STRATEGIES, strategy_note, switch_note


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
    data = {
        **{name: getattr(risk, name) for name in ("strategy", "splits", "boxes", "ev", "sd")},
        "box_variance": risk.box_variance,
        "covariance": risk.covariance,
        "distribution": risk.distribution,
        "approximated": risk.approximated,
    }
    if risk.session:
        blocks += _session_blocks(risk.session, risk.ruin)
        data["session"] = {k: v for k, v in asdict(risk.session).items() if k != "curve"}
    if risk.ruin:
        data["ruin"] = asdict(risk.ruin)
    boxes = f" at {risk.boxes} boxes" if risk.boxes > 1 else ""
    title = f"One round{boxes} under {STRATEGIES[risk.strategy]}"
    return game_report(title, risk.rules, risk.shoe).extended(Report(blocks, data))


def distribution_blocks(distribution: Mapping[float, float], approximated: float) -> list[Block]:
    rows = [[short(net), _chance(chance)] for net, chance in distribution.items()]
    rough = (
        f"Not exact for {percent(approximated)} of rounds, which have many hands: their nets are "
        "built from one hand's and two hands' exact chances. The mean and deviation are exact."
    )
    return [Table(rows, ["net", "chance"], ">"), *([Text(rough, "note")] if approximated else [])]


def _chance(chance: float) -> str:
    return decimal(chance, 9) if chance > 1e-9 else numeral(f"{chance:.1e}", chance)


def session_method(session: Session) -> str:
    if session.normal:
        return "Approximate: a normal distribution with the exact mean and deviation"
    return f"{'Exact' if session.exact else 'Nearly exact'}, by convolving one round's distribution"


def _session_blocks(session: Session, ruin: Ruin | None) -> list[Block]:
    low, high = (percent(rtp, 3) for rtp in session.rtp_band)
    rows = [[f"{100 * share:g}%", signed(net, 1)] for share, net in session.percentiles.items()]
    blocks: list[Block] = [
        Text(f"After {plural(session.rounds, 'round')}, each from a fresh shoe", "heading"),
        Text(f"{session_method(session)}.", "note"),
        Table(rows, ["percentile", "net"], ">"),
        Text(f"Chance of being ahead: {percent(session.ahead)}", "strong"),
        Text(f"An honest game's measured RTP falls between {low} and {high}, 95 times in 100."),
    ]
    if ruin:
        how = "exact" if ruin.exact else "nearly exact"
        how = "approximate, as a Brownian motion" if ruin.brownian else how
        lost = f"Chance of losing {ruin.bankroll:,g} bets on the way: {percent(ruin.chance)}"
        blocks.append(Text(f"{lost} ({how})", "strong"))
    return blocks
