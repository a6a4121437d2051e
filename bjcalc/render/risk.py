"""Reports on risk."""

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
    blocks: list[Block] = [Table(figures), *distribution_blocks(risk)]
    blocks.append(
        Text("In initial bets, off the top of the shoe, with no insurance taken.", "note")
    )
    blocks += [strategy_note(risk.strategy, risk.splits), *switch_note(risk.rules)]
    data = {
        **{name: getattr(risk, name) for name in ("strategy", "splits", "boxes", "ev", "sd")},
        "box_variance": risk.box_variance,
        "covariance": risk.covariance,
        "distribution": risk.distribution,
    }
    if risk.session:
        blocks += _session_blocks(risk.session, risk.ruin)
        data["session"] = {k: v for k, v in asdict(risk.session).items() if k != "curve"}
    if risk.ruin:
        data["ruin"] = asdict(risk.ruin)
    boxes = f" at {risk.boxes} boxes" * (risk.boxes > 1)
    title = f"One round{boxes} under {STRATEGIES[risk.strategy]}"
    return game_report(title, risk.rules, risk.shoe).extended(Report(blocks, data))


def distribution_blocks(risk: Risk) -> list[Block]:
    if risk.distribution is None:
        why = "for several boxes" if risk.boxes > 1 else "with resplits"
        why = "for Switch" if risk.rules.switch else why
        return [Text(f"The distribution of the net result is not given {why}.")]
    rows = [[short(net), decimal(p, 9)] for net, p in risk.distribution.items()]
    return [Table(rows, ["net", "chance"], ">")]


def session_method(session: Session) -> str:
    if session.exact:
        return "Exact, by convolving one round's distribution"
    return "Approximate: a normal distribution with the exact mean and deviation"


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
        how = "exact" if ruin.exact else "approximate, as a Brownian motion"
        lost = f"Chance of losing {ruin.bankroll:,g} bets on the way: {percent(ruin.chance)}"
        blocks.append(Text(f"{lost} ({how})", "strong"))
    return blocks
