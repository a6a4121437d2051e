"""What a test lab looks for first: each wager's return, hit frequency, volatility and top win."""

from typing import NamedTuple

from bjcalc.analysis.audit.par_sheet import ParSheet
from bjcalc.analysis.side_bets.pricing import SideBet
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.numerals import decimal, numeral, one_in, percent

MAIN = "Main bet"


class WagerSummary(NamedTuple):
    """Per unit staked. A jackpot of unknown size leaves most of it None."""

    rtp: float | None
    house_edge: float | None
    hit_frequency: float
    sd: float | None
    largest_win: float | None


def wagers(par: ParSheet) -> dict[str, WagerSummary]:
    others = {"Insurance": par.insurance} if par.insurance else {}
    for name, bet in par.side.bets.items() if par.side else ():
        others[f"{name} (side bet)" if name in (MAIN, *others) else name] = bet
    main = WagerSummary(1 + par.ev, -par.ev, par.hit_frequency, par.sd, par.most_won)
    return {MAIN: main} | {name: _wager(bet) for name, bet in others.items()}


def _wager(bet: SideBet) -> WagerSummary:
    if bet.ev is None:
        return WagerSummary(None, None, float(bet.probability), None, None)
    largest = max(line.pays or 0 for line in bet.lines if line.probability)
    return WagerSummary(
        float(1 + bet.ev), float(-bet.ev), float(bet.probability), bet.sd, float(largest)
    )


def summary_blocks(par: ParSheet) -> list[Block]:
    tables = [Table(_rows(wager), [name, ""], strong=0) for name, wager in wagers(par).items()]
    basis = "The main bet is under best play, per initial bet. A hit is a net win."
    if par.insurance:
        basis += " Insurance is per unit staked on it, with only the dealer's ace out."
    if par.game.rules.switch:
        basis += " The hit frequency is that of one hand, and the largest win that of both."
    return [*tables, Text(basis, "note")]


def _rows(wager: WagerSummary) -> list[list[str]]:
    rtp, edge, hits, sd, largest = wager
    hit_rows = [["Hit frequency", percent(hits)], ["That is 1 in", one_in(hits)]]
    if rtp is None or edge is None or sd is None or largest is None:
        return [["RTP", "needs --jackpot"], *hit_rows]
    return [
        ["RTP", percent(rtp)],
        ["House edge", percent(edge)],
        *hit_rows,
        ["Volatility (standard deviation)", decimal(sd, 4)],
        ["Largest win, in bets", numeral(f"{largest:,.10g}", largest)],
    ]
