"""Holding a stated RTP against the computed one."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import product

from bjcalc.analysis.audit.explanations import Search, explain
from bjcalc.analysis.audit.neighbours import changed, measure_changes, single_changes
from bjcalc.analysis.audit.par_sheet import ParSheet, par_sheet
from bjcalc.analysis.counting.cut_card import CutCardEdge, cut_card_edge
from bjcalc.analysis.strategy.best_chart import improved_chart
from bjcalc.arguments import public
from bjcalc.engine.solution import solve, under_strategy
from bjcalc.errors import ConflictError, InputError, unknown
from bjcalc.frozen import FrozenDict
from bjcalc.game.rules.game import Game, parse_open, preset
from bjcalc.game.rules.registry import RULES
from bjcalc.game.rules.rules import Rules, Splits, splits_for
from bjcalc.game.rules.rules_files import DEFAULT_PRESET
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.game.stated_figures import parse_edge, parse_rtp
from bjcalc.numeric import TIE
from bjcalc.parallel.pools import helpers
from bjcalc.progress import track

MAX_READINGS = 200
PLAYS = ("cdp1", "cdz", "basic")
TOTAL = "_total_wagered"
"""A figure is named for its play. With this suffix it is per total wagered, not per initial bet."""
FIGURES = (*PLAYS, *(play + TOTAL for play in PLAYS))
_BASIS_WORDS = {
    "initial": PLAYS,
    "total": FIGURES[len(PLAYS) :],
    "best": ("cdp1", "cdz", "cdp1" + TOTAL, "cdz" + TOTAL),
    **{
        word: (play, play + TOTAL)
        for word, play in zip(("cdp1", "cdz", "chart"), PLAYS, strict=True)
    },
}
_FAR, _NEAR = 0.1, 0.03
"""A stated RTP this far off is an edge by mistake, if as an edge in percent it is this near."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """One interpretation of the rules that a rules page leaves open.

    Attributes:
        rules: The rules under it.
        words: The shorthand words that settle the open rules.
        figures: The RTP under each of `cdp1`, `cdz` and `basic`, per initial bet and per total
            wagered.
        fits: The names of the figures that round to the stated one.
    """

    rules: Rules
    words: tuple[str, ...]
    figures: Mapping[str, float]
    fits: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What an audit's written report adds, for the rules as given.

    Attributes:
        rtp: Best play's RTP per initial bet, as a true fraction.
        rule_values: By shorthand word, what that change of the rules would add to the RTP.
        par: The game's par sheet.
    """

    rtp: Fraction
    rule_values: Mapping[str, float]
    par: ParSheet


@dataclass(frozen=True, kw_only=True)
class Audit:
    """A stated RTP, held against the game's own figures.

    Attributes:
        game: The game that was audited.
        shoe: The shoe that the rounds start from.
        splits: How split hands are played: `cdp1`, `cdz` or `full`.
        stated: The stated RTP, as a fraction of the bet, with the digits that were given.
        computed: Best play's RTP per initial bet, under the rules as given.
        bound: With `full` splits, the RTP that no play of one box can beat; else None.
        readings: Each interpretation of the open rules. The first is the rules as given.
        evidence: What a written report adds; None unless it was asked for.
        basis: The names of the figures that may fit.
        search: If nothing fits, the nearest changes of one or two rules; else None.
        cut_card: With a penetration, the cut card's sampled effect, which is in every figure.
        edge_slip: Whether the stated RTP looks like a house edge in percent.
        stated_as_edge: Whether a house edge was stated. `stated` is then the RTP that it makes.
    """

    game: Game
    shoe: Shoe
    splits: Splits
    stated: Decimal
    computed: float
    bound: float | None
    readings: tuple[Reading, ...]
    evidence: Evidence | None
    basis: tuple[str, ...]
    search: Search | None
    cut_card: CutCardEdge | None
    edge_slip: bool
    stated_as_edge: bool

    @property
    def headline(self) -> str:
        """The name of the figure that the report leads with."""
        return next((name for name in self.basis if name.startswith(self.splits)), self.basis[0])

    @property
    def basis_words(self) -> str:
        """The basis, as `--basis` takes it."""
        return " ".join(
            word for word, figures in _BASIS_WORDS.items() if set(self.basis) <= set(figures)
        )

    @property
    def agrees(self) -> bool:
        """Whether the stated figure fits some interpretation of the rules."""
        return any(reading.fits for reading in self.readings)


@public
def audit(
    game: Game | Rules | None = None,
    *,
    rtp: str | float | Decimal | None = None,
    open: str | Iterable[str] | None = None,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    evidence: bool = False,
    edge: str | float | Decimal | None = None,
    basis: str | None = None,
    penetration: str | float | None = None,
) -> Audit:
    """Check a stated RTP or house edge against the game's own figures.

    `rtp` and `open` take the place of the game's own. `evidence` takes some seconds more.

    The digits of `rtp` are its precision, so give it as text: the float 99.60 is 99.6. `edge`
    states a house edge in its place, per initial bet. `basis` names the figures that may fit:
    `initial` or `total`, and `best` or `chart`.
    """
    game = Game(rules=game) if isinstance(game, Rules) else game or preset(DEFAULT_PRESET)
    if rtp is not None and edge is not None:
        raise InputError("give the stated figure once: as an RTP or as a house edge")
    stated = game.stated_rtp if rtp is None else parse_rtp(rtp)
    stated = stated if edge is None else 1 - parse_edge(edge)
    if stated is None:
        raise InputError(
            "there is no stated RTP to audit; give --rtp or --edge, or stated_rtp in a file"
        )
    names = game.open if open is None else parse_open(open if isinstance(open, str) else [*open])
    game = replace(game, stated_rtp=stated, open=names)
    rules, shoe, splits = game.rules, Shoe.of(game.rules, shoe), splits_for(game.rules, splits)
    bound = 1 + solve(rules, shoe=shoe, splits=splits).ev if splits == "full" else None
    splits = "cdp1" if splits == "full" else splits

    tolerance = max(10.0 ** int(stated.as_tuple().exponent) / 2, TIE)
    named, cut_card, change = _parse_basis(basis or "", of_edge=edge is not None), None, 0.0
    if penetration is not None:
        cut_card = cut_card_edge(rules, penetration=penetration, shoe=shoe)
        change, tolerance = cut_card.change, tolerance + 2 * cut_card.standard_error

    def measure(other: Rules, dealt: Shoe) -> Mapping[str, float]:
        return {name: rtp for name, rtp in _figures(other, dealt, change).items() if name in named}

    readings = _readings(
        game,
        shoe,
        change,
        lambda name, rtp: name in named and abs(rtp - float(stated)) <= tolerance,
    )
    computed, as_an_edge = readings[0].figures[splits], 1 - float(stated) / 100
    edge_slip = (
        edge is None and abs(float(stated) - computed) > _FAR and abs(as_an_edge - computed) < _NEAR
    )
    settled = edge_slip or any(reading.fits for reading in readings)
    search = None if settled else explain(rules, shoe, measure, float(stated), tolerance)
    return Audit(
        game=game,
        shoe=shoe,
        splits=splits,
        stated=stated,
        computed=computed,
        bound=bound,
        readings=readings,
        evidence=evidence_for(game, shoe, splits) if evidence else None,
        basis=named,
        search=search,
        cut_card=cut_card,
        edge_slip=edge_slip,
        stated_as_edge=edge is not None,
    )


def _parse_basis(basis: str, *, of_edge: bool) -> tuple[str, ...]:
    """A house edge is per initial bet unless the basis says otherwise."""
    words = re.findall(r"[a-z0-9]+", basis.lower().replace("basic", "chart"))
    named = PLAYS if of_edge and "total" not in words else FIGURES
    for word in words:
        if word not in (*_BASIS_WORDS, "per", "bet", "play", "wagered"):
            raise unknown("basis", word, _BASIS_WORDS)
        named = tuple(name for name in named if name in _BASIS_WORDS.get(word, FIGURES))
    if not named:
        raise InputError("name one basis: initial or total, and best or chart")
    return named


def _figures(rules: Rules, shoe: Shoe, cut_card_change: float) -> Mapping[str, float]:
    best = solve(rules, shoe=shoe)
    plays = best, under_strategy(best, splits="cdz"), under_strategy(best, improved_chart(best))
    named = dict(zip(PLAYS, plays, strict=True))
    figures = {name: 1 + play.ev + cut_card_change for name, play in named.items()}
    figures |= {
        name + TOTAL: 1 + (play.ev + cut_card_change) / play.average_wager
        for name, play in named.items()
    }
    return FrozenDict(figures)


def _readings(
    game: Game, shoe: Shoe, change: float, fit: Callable[[str, float], bool]
) -> tuple[Reading, ...]:
    choices = [
        dict.fromkeys((game.rules.word_as_written(name), *RULES[name].usual)) for name in game.open
    ]
    if (count := math.prod(map(len, choices))) > MAX_READINGS:
        raise InputError(
            f"the open rules have {count:,} interpretations; the limit is {MAX_READINGS}"
        )
    readings = []
    for words in track(list(product(*choices)), "Interpretations"):
        try:
            rules, dealt = changed(game.rules, shoe, words)
        except ConflictError:
            continue
        figures = _figures(rules, dealt, change)
        fits = tuple(name for name, value in figures.items() if fit(name, value))
        texts = tuple(word.text for word in words)
        readings.append(Reading(rules=rules, words=texts, figures=figures, fits=fits))
    return tuple(readings)


def evidence_for(game: Game, shoe: Shoe, splits: Splits) -> Evidence:
    rules, par = game.rules, par_sheet(game, shoe=shoe, splits=splits)
    ev = solve(rules, shoe=shoe, splits=splits, exact=True).ev

    def best_ev(other: Rules, dealt: Shoe) -> Mapping[str, float]:
        return {"ev": solve(other, shoe=dealt, splits=splits).ev}

    with helpers() as pool:
        others = measure_changes(rules, shoe, single_changes(rules), best_ev, pool)
    return Evidence(
        rtp=1 + ev,
        rule_values=FrozenDict(
            {word.text: figures["ev"] - ev for (word,), figures in others.items()}
        ),
        par=par,
    )
