"""Reports on side bets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bjcalc.render.report import (
    Block,
    Report,
    Table,
    Text,
    decimal,
    exact_lines,
    fraction,
    game_report,
    percent,
    with_exact,
)

if TYPE_CHECKING:
    from bjcalc.analysis.side.bets import SideBet, SideBets
    from bjcalc.analysis.side.insurance import Wager

_TITLES = {
    "insurance": "Insurance, with only the ace out",
    "even_money": "Even money: the chance of the dealer's natural, and the gain over declining",
    "jackpot": "The jackpot, for a stake of 1",
    "perfect_pairs": "Perfect Pairs",
    "21+3": "21+3",
}


def side_report(side: SideBets) -> Report:
    blocks: list[Block] = []
    for name, bet in side.bets.items():
        blocks += [Text(_TITLES[name], "heading"), *_bet_blocks(bet)]
    blocks += [Text("Not priced", "heading")] * bool(side.refused)
    blocks += [Text(f"{name}: {why}.") for name, why in side.refused.items()]
    figures: dict[str, object] = {
        "bets": {
            name: {"probability": bet.probability, "ev": bet.ev}
            | ({"break_even": bet.break_even} if bet.break_even else {})
            for name, bet in side.bets.items()
        }
    }
    if (rtp := side.rtp_with_jackpot) is not None:
        figures["rtp_with_jackpot"] = rtp
        blocks.append(
            Text(f"RTP of the main bet and the jackpot together: {percent(rtp)}", "heading")
        )
        blocks += exact_lines({"rtp_with_jackpot": rtp})
    data = with_exact(figures)
    data["refused"] = side.refused
    for name, bet in side.bets.items():
        data["bets"][name] |= {"pays": bet.pays} | (
            {"formulas": bet.formulas} if bet.formulas else {}
        )
    return game_report("Side bets", side.rules, side.shoe).extended(Report(blocks, data))


def insurance_report(wager: Wager) -> Report:
    advice = "take it" if wager.ev > 0 else "decline it"
    value = f"{percent(wager.ev, 4, '+')} of its stake ({fraction(wager.ev)})"
    data = {"insurance": {"probability": wager.probability, "ev": wager.ev}}
    return Report([Text(f"Insurance returns {value}: {advice}.")], data)


def _bet_blocks(bet: SideBet) -> list[Block]:
    rows = [["chance", percent(bet.probability, 6), fraction(bet.probability)]]
    if bet.ev is not None:
        rows.append(["value", percent(bet.ev, 6, "+"), fraction(bet.ev)])
    if bet.break_even:
        rows.append(["breaks even at", decimal(bet.break_even, 2), fraction(bet.break_even)])
    pays = ", ".join(f"{hand} {float(pay):,.15g}" for hand, pay in bet.pays.items())
    notes = [Text(f"Pays to 1: {pays}.", "note")] * (len(bet.pays) > 1)
    forms = [Text(f"{name} with d decks = {form}") for name, form in (bet.formulas or {}).items()]
    return [*notes, Table(rows, align="<><"), *forms]
