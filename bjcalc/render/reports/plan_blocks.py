"""A counter's plan: what to bet, what it wins, what it risks, and a card to carry."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from bjcalc.analysis.counting.betting import Betting
from bjcalc.analysis.counting.count_result import Counting
from bjcalc.analysis.counting.counted_plays import CountedPlays
from bjcalc.analysis.counting.money import Money, SafeSpread
from bjcalc.analysis.strategy.valued_chart import value_chart
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.chart.cell_lines import Spot
from bjcalc.render.chart.chart_formats import chart_blocks
from bjcalc.render.chart.index_tags import count_name
from bjcalc.render.chart.printed_chart import printed_chart
from bjcalc.render.drawing import CutOut, DocumentBlock
from bjcalc.render.numerals import decimal, margin, numeral, percent, rough_chance, short, signed

_Row = tuple[str, str, str]


def plan_blocks(counting: Counting) -> list[Block]:
    betting, money = counting.betting, counting.money
    if not (betting and money):
        example = "--spread 25-300 --chip 25 --bankroll 20000"
        return [Text(f"For what to bet, what it wins and what it risks, add your own {example}.")]
    no_chip = betting.best and not money.chip and any(bet % betting.unit for bet in money.ramp)
    figures = _Figures(betting, money)
    return [
        Text(f"What to bet{': the best ramp' if betting.best else ''}", "heading"),
        _bets_table(counting, betting, money),
        *([Text("For bets that chips can make, add --chip.", "note")] if no_chip else []),
        Text("What it wins (sampled)", "heading"),
        Table(list(figures.winnings()), align="<><", strong=0),
        Text(
            "Amounts are in the same units as the bets, and ± is one standard error. N0 is the "
            "play after which the expected win is one standard deviation. SCORE is 1,000,000 / N0.",
            "note",
        ),
        Text("What it risks (approximate)", "heading"),
        *([Table(risks, align="<><")] if (risks := list(figures.risks())) else []),
        *_warnings(betting, money),
        Text("Ruin is approximate (a Brownian motion), for bets that are never resized.", "note"),
    ]


def amount(money: float) -> str:
    """As it would be typed."""
    return numeral(f"{money:,.10g}", money)


def _steps(betting: Betting, money: Money) -> list[tuple[str, float]]:
    """Each run of counts, in words, and its bet."""
    lowest = min(
        betting.ramp_from, betting.ramp_from if betting.wong_in is None else betting.wong_in - 1
    )
    highest = max(betting.ramp_from + len(betting.ramp) - 1, betting.wong_in or lowest)
    runs = [
        (bet, list(counts)) for bet, counts in groupby(range(lowest, highest + 1), betting.bet_at)
    ]
    in_money, steps = {0.0: 0.0, **dict(zip(betting.ramp, money.ramp, strict=True))}, []
    for bet, counts in runs:
        first, last = short(counts[0]), short(counts[-1])
        match lowest in counts, highest in counts:
            case True, True:
                words = "any"
            case True, False:
                words = f"{last} or less"
            case False, True:
                words = f"{first} or more"
            case _:
                words = str(first) if first == last else f"{first} to {last}"
        steps.append((words, in_money[bet]))
    return steps


def _count_name(counting: Counting) -> str:
    return count_name(true_count=bool(counting.dealing and counting.dealing.true_count))


def _bets_table(counting: Counting, betting: Betting, money: Money) -> Table:
    rows = [
        [counts, amount(bet), amount(bet / money.chip) if money.chip else ""]
        for counts, bet in _steps(betting, money)
    ]
    header = [_count_name(counting), "bet", f"chips of {amount(money.chip or 0)}"]
    return Table(rows, header).without_empty_columns()


class _Figures:
    """Rows of a name, a figure and its standard error."""

    def __init__(self, betting: Betting, money: Money) -> None:
        self.betting, self.money = betting, money
        self.hundreds_an_hour = money.rounds_per_hour / 100

    def _in_money(
        self, units: float, error: float, places: int, write: Callable[[float, int], str] = decimal
    ) -> tuple[str, str]:
        """From smallest bets, in which so many decimal `places` are wanted."""
        unit = self.betting.unit
        places = max(places - math.floor(math.log10(unit)), 0)
        return write(units * unit, places), margin(error * unit, places)

    def _over(self, hundreds: float, when: str, places: int) -> Iterator[_Row]:
        """The win and its standard deviation, over so many hundred rounds."""
        bet, root = self.betting, math.sqrt(hundreds)
        win = self._in_money(bet.win_per_100 * hundreds, bet.win_error * hundreds, places, signed)
        sd = self._in_money(bet.sd_per_100 * root, bet.sd_error * root, places - 2)
        yield f"Win {when}", *win
        yield f"Standard deviation {when}", *sd

    def winnings(self) -> Iterator[_Row]:
        bet, money, pace = self.betting, self.money, self.money.rounds_per_hour
        yield from self._over(self.hundreds_an_hour, f"per hour of {pace:g} rounds", 3)
        if money.hours:
            yield from self._over(self.hundreds_an_hour * money.hours, self._trip, 1)
        yield "Average bet", *self._in_money(bet.average_bet, bet.average_bet_error, 3)
        if bet.played_share < 1 - 1e-9:
            yield "Rounds played", f"about {percent(bet.played_share, 1)}", ""
        if bet.n0 and money.hours_to_n0:
            yield "N0, in hours", decimal(money.hours_to_n0, 0), margin(bet.n0_error / pace, 0)
            yield "N0, in rounds", decimal(bet.n0, 0), margin(bet.n0_error, 0)
        yield "SCORE", decimal(bet.score, 1), margin(bet.score_error, 1)

    @property
    def _trip(self) -> str:
        return f"in a trip of {self.money.hours:,g} hour{'' if self.money.hours == 1 else 's'}"

    def risks(self) -> Iterator[_Row]:
        bet, money = self.betting, self.money
        if bet.risk_of_ruin is not None and money.bankroll:
            name = f"Risk of ruin with {amount(money.bankroll)}"
            error = margin(bet.risk_of_ruin_error, 2, in_percent=True)
            yield f"{name}, playing for good", percent(bet.risk_of_ruin, 2), error
            if money.trip_ruin is not None:
                yield f"{name}, {self._trip}", rough_chance(money.trip_ruin), ""
        if needed := bet.bankroll_for_risk:
            name = f"Bankroll for a risk of {100 * bet.risk:g}%"
            yield name, *self._in_money(needed, bet.bankroll_for_risk_error, 0)


def _warnings(betting: Betting, money: Money) -> Iterator[Text]:
    if not betting.n0:
        yield Text("These bets do not win, so ruin is certain in the end.", "bad")
    elif not money.bankroll:
        yield Text("For the risk of ruin with your own bankroll, add --bankroll.", "note")
    if safe := money.safe_spread:
        yield Text(_too_small(betting, money, safe), "bad")


def _too_small(betting: Betting, money: Money, safe: SafeSpread) -> str:
    chips = ", with smaller chips" if money.chip and not safe.in_chips else ""
    return (
        f"This bankroll is too small for a risk of {100 * betting.risk:g}%. The largest spread "
        f"that meets it is {safe.smallest:.10g}-{safe.largest:.10g}{chips}. That wins about "
        f"{safe.win_per_hour:,.2f} an hour, at a risk of {percent(safe.risk_of_ruin, 1)}."
    )


def card_blocks(counting: Counting, *, drawn: bool) -> list[DocumentBlock]:
    """The bets, and the chart with its indices: `drawn` to be cut out, or else as tables."""
    dealing, betting, money = counting.dealing, counting.betting, counting.money
    if not dealing:
        return []
    valued = value_chart(counting.rules, strategy=counting.chart, shoe=counting.shoe)
    plays = CountedPlays.of(counting) if dealing.plays else None
    sheet = printed_chart(replace(valued, strategy=dealing.strategy), indices=plays)
    heading = Text("A card to carry", "heading")
    if not drawn:
        bets = [_bets_table(counting, betting, money)] if betting and money else []
        return [heading, *bets, *chart_blocks(sheet)]
    from bjcalc.render.chart.chart_layout import chart_sides

    if betting and money:
        steps = tuple((Spot(amount(bet), None), f"at {at}") for at, bet in _steps(betting, money))
        sheet = sheet._replace(bets=steps, bets_title=f"Bets, by the {_count_name(counting)}")
    return [heading, CutOut(chart_sides(sheet, "pocket"))]
