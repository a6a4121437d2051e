"""Reports on side bets."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from bjcalc.game.side_bets.bet_files import pay_in_words
from bjcalc.numeric import TIE
from bjcalc.render.backends.json_data import as_data, if_present, with_exact
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.numerals import decimal, fraction, margin, numeral, one_in, percent
from bjcalc.render.report import Report, exact_lines, game_report, joined

if TYPE_CHECKING:
    from bjcalc.analysis.side_bets.pricing import SideBet, SideLine
    from bjcalc.analysis.side_bets.side_bets import SideBets

_TITLES = {
    "insurance": "Insurance, with only the ace out",
    "even_money": "Even money: the chance of the dealer's blackjack, and the gain over declining",
    "jackpot": "The jackpot, for a stake of 1",
    "perfect_pairs": "Perfect Pairs",
}
_LONGEST_FRACTION = 40
"""In characters. Longer ones are only in JSON."""


def side_report(side: SideBets) -> Report:
    return joined(game_report("Side bets", side.rules, side.shoe), bets_report(side))


def bets_report(side: SideBets) -> Report:
    blocks: list[Block] = []
    for name, bet in side.bets.items():
        blocks += [Text(_TITLES.get(name, name), "heading"), *_bet_blocks(bet)]
        blocks += [*_count_blocks(bet), *_target_blocks(bet, side.target)]
    if side.refused:
        blocks.append(Text("Not priced", "heading"))
        blocks += [Text(f"{name}: {why}.") for name, why in side.refused.items()]
    figures: dict[str, object] = {"bets": {name: _figures(bet) for name, bet in side.bets.items()}}
    if (rtp := side.rtp_with_jackpot) is not None:
        figures["rtp_with_jackpot"] = rtp
        together = f"RTP of the main bet and the jackpot together: {percent(rtp)}"
        blocks += [Text(together, "heading"), *exact_lines({"rtp_with_jackpot": rtp})]
    data = with_exact(figures)
    data["refused"] = side.refused
    for name, bet in side.bets.items():
        data["bets"][name] |= _details(bet)
    return Report(blocks, data)


def _figures(bet: SideBet) -> dict[str, Any]:
    return as_data(bet, "probability ev") | if_present(bet, "break_even")


def _details(bet: SideBet) -> dict[str, Any]:
    lines = [with_exact(as_data(line, contribution=line.contribution)) for line in bet.lines]
    return as_data(bet, "pays sd", lines=lines) | if_present(bet, "formulas removal counter tables")


def _short_fraction(value: Fraction) -> str:
    return fraction(value) if len(fraction(value)) <= _LONGEST_FRACTION else ""


def _pay(pay: Fraction | None) -> str:
    if pay is None:
        return "jackpot"
    return numeral(pay_in_words(pay), pay) if pay > 0 else pay_in_words(pay)


def _line(line: SideLine) -> list[str]:
    share = "" if line.contribution is None else percent(line.contribution, 6, "+")
    chance = percent(line.probability, 6)
    return [
        line.name,
        _pay(line.pays),
        chance,
        one_in(line.probability),
        share,
        _short_fraction(line.probability),
    ]


def _bet_blocks(bet: SideBet) -> list[Block]:
    blocks: list[Block] = []
    if len(bet.lines) > 2:
        header = ["line", "pays to 1", "chance", "1 in", "contribution", "exact chance"]
        blocks.append(Table(list(map(_line, bet.lines)), header, "<>>>><").without_empty_columns())
    if any(line.pays == 0 for line in bet.lines):
        blocks.append(
            Text("A pay of 0 is a push, which is no win. For a loss, write lose.", "note")
        )
    rows = [
        [
            "hit rate" if bet.lines else "chance",
            percent(bet.probability, 6),
            _short_fraction(bet.probability),
        ]
    ]
    if bet.ev is not None:
        name, value = ("house edge", -bet.ev) if bet.lines else ("EV", bet.ev)
        rows.append([name, percent(value, 6), _short_fraction(value)])
    if bet.sd is not None:
        rows.append(["standard deviation", decimal(bet.sd), ""])
    if bet.break_even:
        rows.append(["breaks even at", decimal(bet.break_even, 2), _short_fraction(bet.break_even)])
    blocks.append(Table(rows, align="<><").without_empty_columns())
    if bet.lines and bet.ev is not None and bet.ev > 0:
        blocks.append(Text("This pay table favours the player, with these cards.", "strong"))
    return blocks + [
        Text(f"{name} with d decks = {form}") for name, form in (bet.formulas or {}).items()
    ]


def _count_blocks(bet: SideBet) -> list[Block]:
    blocks: list[Block] = []
    if bet.removal and max(map(abs, bet.removal.values())) < TIE:
        blocks.append(Text("Removing one card, of any rank, does not change its EV."))
    elif bet.removal:
        blocks += [Text("Removing one card changes its EV by:"), _by_rank(bet.removal)]
    if counter := bet.counter:
        wins = f"{decimal(counter.win_per_100, 3)} {margin(counter.standard_error, 3)}"
        share = percent(counter.bet_share, 1)
        blocks += [
            Text(
                f"A perfect counter wins {wins} stakes per 100 rounds, and bets on {share}.",
                "strong",
            ),
            Text(
                f"Sampled, not exact: ± is one standard error, over {counter.samples:,} shoes "
                f"(seed {counter.seed}) dealt to any depth up to {counter.penetration} cards.",
                "note",
            ),
        ]
    return blocks


def _by_rank(effects: Mapping[str, float]) -> Table:
    return Table(
        [[rank, percent(effect, 4, "+")] for rank, effect in effects.items()],
        ["rank", "effect"],
        ">",
    )


def _target_blocks(bet: SideBet, target: Fraction | None) -> list[Block]:
    if not bet.tables or target is None:
        return []
    rows = [
        [percent(t.house_edge), "/".join(map(pay_in_words, t.pays)).replace(",", "")]
        for t in bet.tables
    ]
    return [
        Text(
            f"Pay tables for a house edge of {float(100 * target):g}%. The later ones change less:"
        ),
        Table(rows, ["house edge", "pays"], "><"),
    ]
