"""Card counting: effects of removal, how well a system tracks them, and when plays change."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from bjcalc.analysis.side.insurance import insurance_ev
from bjcalc.analysis.strategy.search import best_chart
from bjcalc.engine.questions import unsplit_hands
from bjcalc.engine.solve import Solution, replay, solve, solve_mix
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import ACE, RANKS, TEN, card_name
from bjcalc.game.chart import ROWS, own_row
from bjcalc.game.counting import System, SystemLike
from bjcalc.game.deck import Deck
from bjcalc.game.moves import ACTIONS
from bjcalc.game.round import INSURANCE_STAKE
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import Array
from bjcalc.progress import track

PENETRATION = 0.75
"""How deep the shoe is taken to be dealt, for how often each count arises."""
SURRENDER = ACTIONS.index("surrender")
_STEPS = range(-10, 11)
_HI_LO_SPREAD = math.sqrt(10 / 13)


@dataclass(frozen=True, kw_only=True)
class CountEdge:
    true_count: float
    basic: float
    """The player's EV with the full shoe's best chart."""
    optimal: float
    """The same with best play for that count."""


@dataclass(frozen=True, kw_only=True)
class Index:
    """A true count, with the hand's own cards counted, at which a two-card play changes."""

    hand: str
    """A chart's row, or `insurance`."""
    up: int
    true_count: float
    below: str
    action: str
    """The play at or above the index."""
    gain: float
    """The EV a round that knowing it is worth, at a flat bet."""


@dataclass(frozen=True, kw_only=True)
class Counting:
    """Effects of removal are exact. Edges and indices are for the expected mix at each count."""

    rules: Rules
    shoe: Shoe
    system: str
    tags: Mapping[str, float]
    removal: Mapping[str, float]
    """The change in best play's EV when one card of each rank leaves the shoe."""
    betting_correlation: float
    insurance_correlation: float
    edges: tuple[CountEdge, ...]
    indices: tuple[Index, ...]
    """Most valuable first."""


def count(
    rules: Rules = DEFAULT_RULES, *, system: SystemLike = "hi-lo", shoe: ShoeLike = None
) -> Counting:
    shoe, counter = Shoe.of(rules, shoe), System.of(system)
    step = float(f"{counter.spread(shoe) / _HI_LO_SPREAD:.1g}")
    if not all(shoe.counts):
        raise InputError("counting needs a shoe that holds every rank")
    full, chart = solve(rules, shoe=shoe).ev, best_chart(rules, shoe=shoe)
    removal = [
        solve(rules, shoe=shoe.without([r])).ev - full for r in track(RANKS, "Removing cards")
    ]
    edges, choices = [], []
    for true_count in track([step * n for n in _STEPS], "True counts"):
        with suppress(ImpossibleError):
            mix = counter.counts_at(true_count, shoe, rules.deck)
            best = solve_mix(rules, shoe, mix)
            basic = replay(best, chart).ev
            edges.append(CountEdge(true_count=true_count, basic=basic, optimal=best.ev))
            choices.append(_choices(best, mix, counter.balanced(shoe)))
    counts = np.array([edge.true_count for edge in edges])
    indices = _indices(counts, _frequencies(counts, step, counter, shoe), choices, shoe)
    names = list(map(card_name, RANKS))
    return Counting(
        rules=rules,
        shoe=shoe,
        system=counter.name,
        tags=FrozenDict(zip(names, counter.tags, strict=True)),
        removal=FrozenDict(zip(names, removal, strict=True)),
        betting_correlation=_correlation(counter.tags, removal, shoe),
        insurance_correlation=_correlation(counter.tags, [rank != TEN for rank in RANKS], shoe),
        edges=tuple(edges),
        indices=tuple(sorted(indices, key=lambda index: -index.gain)),
    )


def _correlation(tags: Sequence[float], effects: Sequence[float], shoe: Shoe) -> float:
    (tag, both), (_, effect) = np.cov(tags, effects, fweights=shoe.counts)
    return float(both / math.sqrt(tag * effect)) if effect > 0 else 0.0


@dataclass(frozen=True)
class _Choice:
    masses: dict[str, float]
    seen: float
    """What the hand's cards and the upcard add to the running count, on average."""


_Choices = dict[tuple[str, int, bool], _Choice]
"""By hand, upcard and whether it is the choice to surrender, which is weighed on its own."""


def _choices(best: Solution, mix: Sequence[float], tags: list[float]) -> _Choices:
    deals = unsplit_hands(best, longest=2)
    options, dealt = deals.masses.actions * deals.orders, deals.masses.dealt * deals.orders
    held = np.array([sum(tags[rank - 1] for rank in hand.ranks) for hand in deals.hands])
    rows = list(map(own_row, deals.hands))
    choices: _Choices = {}
    for row in ROWS:
        members = [index for index, own in enumerate(rows) if own == row]
        for up in RANKS if members else ():
            weights, legal = dealt[members, up - 1], deals.legal[:, members[0], up - 1]
            seen = tags[up - 1] + held[members] @ weights / max(weights.sum(), 1e-300)
            mass = options[:, members, up - 1].sum(1).tolist()
            plays: dict[str, float] = {ACTIONS[a]: mass[a] for a in range(SURRENDER) if legal[a]}
            choices[str(row), up, False] = _Choice(plays, seen)
            if legal[SURRENDER]:
                either = {"play": max(plays.values()), "surrender": mass[SURRENDER]}
                choices[str(row), up, True] = _Choice(either, seen)
    insured = (
        INSURANCE_STAKE * mix[ACE - 1] / sum(mix) * insurance_ev(mix[TEN - 1] / (sum(mix) - 1))
    )
    choices["insurance", ACE, False] = _Choice({"decline": 0, "insure": insured}, tags[ACE - 1])
    return choices


def _frequencies(counts: Array, step: float, counter: System, shoe: Shoe) -> Array:
    """How often each count arises, as a mixture of normal distributions over the depths dealt."""
    depths = (np.arange(20) + 0.5) / 20 * PENETRATION
    spreads = Deck().size * counter.spread(shoe) * np.sqrt(depths / (1 - depths) / (shoe.size - 1))
    bounds = [-math.inf, *(counts[1:] - step / 2), math.inf]
    return np.diff([np.mean([NormalDist(0, s).cdf(bound) for s in spreads]) for bound in bounds])


def _indices(
    counts: Array, frequency: Array, choices: list[_Choices], shoe: Shoe
) -> Iterator[Index]:
    """Wherever the best action differs between neighbouring counts, interpolate to the tie."""
    for key in choices[0]:
        hand, up, _ = key
        actions = list(choices[0][key].masses)
        masses = np.array([list(choice[key].masses.values()) for choice in choices])
        best = masses.argmax(1)
        for at in np.flatnonzero(np.diff(best)):
            lead = masses[:, best[at + 1]] - masses[:, best[at]]
            tie = np.interp(0, lead[at : at + 2], counts[at : at + 2])
            cards = 1 if hand == "insurance" else 3
            running = tie * shoe.size / Deck().size + choices[at][key].seen
            beyond = counts > tie if tie > 0 else counts < tie  # away from the count of 0
            departures = np.maximum(lead if tie > 0 else -lead, 0) * beyond
            yield Index(
                hand=hand,
                up=up,
                true_count=float(running * Deck().size / (shoe.size - cards)),
                below=actions[best[at]],
                action=actions[best[at + 1]],
                gain=float(frequency @ departures),
            )
