"""One side bet's figures, as exact fractions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bjcalc.analysis.side_bets.perfect_counter import PerfectCounter
from bjcalc.analysis.side_bets.target_edge import PayTable
from bjcalc.frozen import FrozenDict
from bjcalc.game.pays import LOSE
from bjcalc.game.side_bets.definition import SideRow

NOTHING = "anything else"


@dataclass(frozen=True, kw_only=True)
class SideLine:
    """One line of a side bet's pay table.

    Attributes:
        name: The line's name.
        probability: Its chance.
        pays: The net gain per unit staked: 0 for a push, -1 for a loss, and None for a jackpot of
            unknown size.
    """

    name: str
    probability: Fraction
    pays: Fraction | None

    @property
    def contribution(self) -> Fraction | None:
        """Its share of the bet's EV, per unit staked."""
        return None if self.pays is None else self.probability * self.pays


@dataclass(frozen=True, kw_only=True)
class SideBet:
    """One side bet's figures, as true fractions per unit staked.

    Attributes:
        probability: The chance that it wins. A push is no win.
        ev: Its EV per unit staked; None for a jackpot of unknown size.
        pays: What each row pays to 1.
        break_even: The jackpot at which the bet is fair, for a stake of 1; None if it has no
            jackpot.
        formulas: If they were asked for, the same figures as closed forms in the number of decks
            `d`.
        lines: A line for each row, and a last one for what loses.
        removal: By rank, the change in `ev` when one such card leaves the shoe.
        counter: With a penetration, what a perfect counter wins.
        tables: With a target, pay tables that come close to it.
    """

    probability: Fraction
    ev: Fraction | None
    pays: Mapping[str, Fraction]
    break_even: Fraction | None = None
    formulas: Mapping[str, str] | None = None
    lines: tuple[SideLine, ...] = ()
    removal: Mapping[str, float] | None = None
    counter: PerfectCounter | None = None
    tables: tuple[PayTable, ...] | None = None

    @property
    def variance(self) -> Fraction | None:
        """Its variance per unit staked."""
        if self.ev is None or not self.lines:
            return None
        squares = (line.probability * (line.pays or 0) ** 2 for line in self.lines)
        return sum(squares, Fraction(0)) - self.ev**2

    @property
    def sd(self) -> float | None:
        """Its standard deviation per unit staked."""
        return None if self.variance is None else math.sqrt(self.variance)


def figures(
    rows: Sequence[SideRow], chances: Sequence[Any], jackpot: Fraction | None
) -> dict[str, Any]:
    """The bet's `probability` and, where it has them, its `ev` and `break_even`.

    The rows' chances may be numbers or formulas, and the figures are then the same.
    """
    lines = list(zip(rows, chances, strict=True))
    ev_without_jackpot = (
        sum(chance * (row.pays + 1) for row, chance in lines if row.pays is not None) - 1
    )
    jackpot_share = sum(chance * row.jackpot for row, chance in lines if row.jackpot)
    by_name = {"probability": sum((chance for row, chance in lines if row.wins), Fraction(0))}
    if jackpot is not None or not any(row.jackpot for row in rows):
        by_name["ev"] = ev_without_jackpot + jackpot_share * (jackpot or 0) + Fraction(0)
    if jackpot_share:
        by_name["break_even"] = -ev_without_jackpot / jackpot_share
    return by_name


def priced(
    rows: Sequence[SideRow], chances: Sequence[Fraction], jackpot: Fraction | None
) -> SideBet:
    lines = [
        SideLine(name=row.name, probability=chance, pays=row.net(jackpot))
        for row, chance in zip(rows, chances, strict=True)
    ]
    pays = FrozenDict({line.name: line.pays for line in lines if line.pays is not None})
    lines.append(
        SideLine(name=NOTHING, probability=1 - sum(chances, Fraction(0)), pays=Fraction(LOSE))
    )
    by_name = figures(rows, chances, jackpot)
    return SideBet(
        probability=by_name["probability"],
        ev=by_name.get("ev"),
        break_even=by_name.get("break_even"),
        pays=pays,
        lines=tuple(lines),
    )


def decks_symbol() -> Any:
    import sympy

    return sympy.Symbol("d")


def closed_forms(forms: Mapping[str, Any]) -> Mapping[str, str]:
    import sympy

    return FrozenDict({name: str(sympy.factor(form)) for name, form in forms.items()})
