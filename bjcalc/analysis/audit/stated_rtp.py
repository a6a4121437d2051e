"""Holding a stated RTP against the computed one."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product

from bjcalc.analysis.audit.changes import (
    Explanation,
    changed,
    explain,
    measure_changes,
    single_changes,
)
from bjcalc.analysis.risk.round import Risk, risk
from bjcalc.analysis.strategy.search import improved_chart
from bjcalc.engine.solve import replay, solve, splits_for
from bjcalc.errors import InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.game import Game, parse_open, parse_rtp, preset
from bjcalc.game.rules import Rules, Splits
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.game.spec.documents import DEFAULT_PRESET
from bjcalc.game.spec.registry import RULES
from bjcalc.numeric import TIE
from bjcalc.progress import track

MAX_READINGS = 200
PLAYS = ("cdp1", "cdz", "basic")
TOTAL = "_total_wagered"
"""A figure is named for its play. With this suffix it is per total wagered, not per initial bet."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """One way to settle the open rules."""

    rules: Rules
    words: tuple[str, ...]
    """How it settles them."""
    figures: Mapping[str, float]
    """The RTP under each of `cdp1`, `cdz` and `basic`, per initial bet and per total wagered."""
    fits: tuple[str, ...]
    """The figures that round to the stated one."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What a signed report adds, for the rules as given."""

    rtp: Fraction
    rule_values: Mapping[str, float]
    """What each other word would add to the RTP."""
    risk: Risk


@dataclass(frozen=True, kw_only=True)
class Audit:
    game: Game
    shoe: Shoe
    splits: Splits
    stated: Decimal
    computed: float
    """Best play's RTP per initial bet, under the rules as given."""
    bound: float | None
    """With `full` splits: the RTP that no play of one box can beat. `splits` is then `cdp1`."""
    readings: tuple[Reading, ...]
    """The first is the rules as given."""
    explanations: tuple[Explanation, ...]
    """If nothing fits: the nearest changes of one or two rules."""
    evidence: Evidence | None

    @property
    def agrees(self) -> bool:
        return any(reading.fits for reading in self.readings)


def audit(
    game: Game | Rules | None = None,
    *,
    rtp: str | float | Decimal | None = None,
    open: str | Iterable[str] | None = None,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    evidence: bool = False,
) -> Audit:
    """`rtp` and `open` take the place of the game's own. `evidence` takes some seconds more.

    The digits of `rtp` are its precision, so give it as text: the float 99.60 is 99.6.
    """
    game = Game(rules=game) if isinstance(game, Rules) else game or preset(DEFAULT_PRESET)
    stated = game.stated_rtp if rtp is None else parse_rtp(rtp)
    if stated is None:
        raise InputError(
            "there is no stated RTP to audit; give --rtp 99.59, or stated_rtp in a file"
        )
    names = game.open if open is None else parse_open(open if isinstance(open, str) else [*open])
    game = Game(
        rules=game.rules, name=game.name, stated_rtp=stated, open=names, assumed=game.assumed
    )
    rules, shoe, splits = game.rules, Shoe.of(game.rules, shoe), splits_for(game.rules, splits)
    bound = 1 + solve(rules, shoe=shoe, splits=splits).ev if splits == "full" else None
    splits = "cdp1" if splits == "full" else splits

    tolerance = max(10.0 ** int(stated.as_tuple().exponent) / 2, TIE)
    readings = _readings(game, shoe, float(stated), tolerance)
    fits = any(reading.fits for reading in readings)
    return Audit(
        game=game,
        shoe=shoe,
        splits=splits,
        stated=stated,
        computed=readings[0].figures[splits],
        bound=bound,
        readings=readings,
        explanations=() if fits else explain(rules, shoe, _figures, float(stated), tolerance),
        evidence=_evidence(rules, shoe, splits) if evidence else None,
    )


def _figures(rules: Rules, shoe: Shoe) -> Mapping[str, float]:
    best = solve(rules, shoe=shoe)
    plays = best, replay(best, splits="cdz"), replay(best, improved_chart(best))
    named = dict(zip(PLAYS, plays, strict=True))
    figures = {name: 1 + play.ev for name, play in named.items()}
    figures |= {name + TOTAL: 1 + play.ev / play.average_wager for name, play in named.items()}
    return FrozenDict(figures)


def _readings(game: Game, shoe: Shoe, stated: float, tolerance: float) -> tuple[Reading, ...]:
    choices = [dict.fromkeys((game.rules.word(name), *RULES[name].usual)) for name in game.open]
    if (count := math.prod(map(len, choices))) > MAX_READINGS:
        raise InputError(f"the open rules have {count:,} readings; the limit is {MAX_READINGS}")
    readings = []
    for words in track(list(product(*choices)), "Readings"):
        rules, dealt = changed(game.rules, shoe, words)
        figures = _figures(rules, dealt)
        fits = tuple(name for name, value in figures.items() if abs(value - stated) <= tolerance)
        texts = tuple(word.text for word in words)
        readings.append(Reading(rules=rules, words=texts, figures=figures, fits=fits))
    return tuple(readings)


def _evidence(rules: Rules, shoe: Shoe, splits: Splits) -> Evidence:
    ev = solve(rules, shoe=shoe, splits=splits, exact=True).ev
    others = measure_changes(
        rules,
        shoe,
        single_changes(rules),
        lambda other, dealt: {"ev": solve(other, shoe=dealt, splits=splits).ev},
    )
    return Evidence(
        rtp=1 + ev,
        rule_values=FrozenDict({word.text: found["ev"] - ev for (word,), found in others.items()}),
        risk=risk(rules, shoe=shoe, splits=splits),
    )
