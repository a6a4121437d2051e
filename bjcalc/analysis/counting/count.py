"""Card counting: how well a system tracks the game, where plays change, and what it all earns."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.betting import Bets, Betting, betting
from bjcalc.analysis.counting.break_even import CountEdge, Index, Mixes, by_mix
from bjcalc.analysis.counting.by_count import AtCount
from bjcalc.analysis.counting.counter import Counter
from bjcalc.analysis.counting.dealt_shoes import Player
from bjcalc.analysis.counting.efficiency import leads, playing_efficiency
from bjcalc.analysis.counting.sampler import Sampler, usual_cut
from bjcalc.analysis.strategy.strategies import Strategy, chart_for, strategy_name
from bjcalc.arguments import public
from bjcalc.engine.solution import solve
from bjcalc.errors import InputError, unknown
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import RANKS, TEN, card_name
from bjcalc.game.charts.chart import Chart
from bjcalc.game.charts.indices import PUBLISHED, IndexPlay, applies, published_counts_hold
from bjcalc.game.count_systems import System, SystemLike
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.progress import track

Indices = str | int | Iterable[IndexPlay]
"""`none`, `insurance`, `i18`, `fab4` or a sum of them; the game's own best so many; or plays."""


@dataclass(frozen=True, kw_only=True)
class Dealing:
    """How the shoes behind the sampled figures were dealt and played."""

    penetration: int
    """The cards in front of the cut card."""
    strategy: str
    plays: tuple[IndexPlay, ...]
    """The departures from that chart. Insurance is taken only if it is among them."""
    ignored: tuple[IndexPlay, ...]
    """Those that were asked for, but that this game does not offer."""
    no_gain: tuple[IndexPlay, ...]
    """Those that it offers, but that were left out as no count makes them gain."""
    true_count: bool
    """Whether the counts are per deck unseen, or running counts."""
    rounding: str
    irc: float
    shoes: int
    rounds: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class Counting:
    """Effects of removal are exact. `edges` are for a full-size shoe with the expected mix at each
    count, without insurance. `by_count` and `betting` are for shoes as they are dealt."""

    rules: Rules
    shoe: Shoe
    system: str
    tags: Mapping[str, float]
    removal: Mapping[str, float]
    """The change in best play's EV when one card of each rank that it holds leaves the shoe."""
    betting_correlation: float
    insurance_correlation: float
    edges: tuple[CountEdge, ...]
    indices: tuple[Index, ...]
    """Most valuable first. Where shoes were dealt, only those that gain beyond doubt."""
    playing_efficiency: float
    dealing: Dealing | None = None
    by_count: tuple[AtCount, ...] = ()
    betting: Betting | None = None


@public
def count(
    rules: Rules = DEFAULT_RULES,
    *,
    system: SystemLike = "hi-lo",
    shoe: ShoeLike = None,
    penetration: str | float | None = None,
    strategy: Strategy = "basic",
    indices: Indices | None = None,
    spread: str | float | None = None,
    ramp: str | Iterable[float] | None = None,
    ramp_from: int = 0,
    wong_in: int | None = None,
    bankroll: float | None = None,
    risk: float = 0.05,
    rounding: str = "floor",
    irc: float | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Counting:
    """Shoes are dealt if there is a `penetration`; with bets or indices, it is by default 75%, or
    as much as leaves cards for the last round.

    With no `indices`, the player insures by the count and otherwise follows the chart. `bankroll`
    is in the same units as `spread` or `ramp`.
    """
    shoe, tagged = Shoe.of(rules, shoe), System.of(system)
    tagged.require_countable(shoe)
    counter = Counter.of(tagged, rules, shoe, rounding, irc)
    bets = Bets.read(spread, ramp, ramp_from, wong_in, bankroll, risk)
    insurance = "insurance" if rules.dealer_shows == 1 else "none"
    wanted = _wanted(insurance if indices is None else indices, rules, shoe, counter)
    if penetration is None and (bets or (indices is not None and (wanted.plays or wanted.most))):
        penetration = usual_cut(rules, shoe)
    sampler = None if penetration is None else Sampler(rules, shoe, penetration, samples, seed)
    if (chart := chart_for(rules, shoe, strategy)) is None:
        raise InputError("a counter departs from a fixed strategy: basic or a chart, not optimal")

    if sampler is None:
        return _tracking(rules, shoe, tagged, by_mix(rules, shoe, tagged, chart, lambda *_: None))
    player = Player(solve(rules, shoe=shoe, chart=chart), chart, counter)
    mixes = by_mix(rules, shoe, tagged, chart, player.learn)
    own = {
        _for_game(IndexPlay(row, i.up, i.action, i.true_count, i.below), rules): i
        for i, row in mixes.indices
    }
    asked = own if wanted.most else wanted.plays
    offered = [play for play in asked if applies(play, rules, chart)]
    finds_counts = offered and (wanted.most or wanted.needs_own_counts)
    plays = sampler.best_plays(player, offered, bets, wanted.most) if finds_counts else offered
    table, staked, ranking = sampler.sample(player, plays, bets)
    ranked = (
        replace(own[candidate], count=int(play.count), gain=gain)
        for candidate, play, gain in ranking.gaining(own, settled=plays if finds_counts else ())
    )
    played = {play.choice for play in plays}
    no_gain = [play for play in offered if play.choice not in played]
    dealing = Dealing(
        penetration=sampler.cut,
        strategy=strategy_name(strategy),
        plays=tuple(plays),
        ignored=tuple(play for play in wanted.plays if not applies(play, rules, chart)),
        no_gain=() if wanted.most else tuple(no_gain),
        true_count=counter.true_count,
        rounding=counter.rounding,
        irc=counter.start,
        shoes=table.shoes,
        rounds=table.rounds,
        seed=seed,
    )
    return replace(
        _tracking(rules, shoe, tagged, mixes),
        indices=tuple(ranked),
        dealing=dealing,
        by_count=table.rows(),
        betting=bets and betting(table, bets, staked, true_count=counter.true_count),
    )


class CountedPlays(NamedTuple):
    plays: tuple[IndexPlay, ...]
    counter: Counter
    sampled: bool
    """Whether their counts were found here, and not given."""
    left_out: tuple[IndexPlay, ...]
    """Those that the game lacks, or in which they gain nothing."""


def index_plays(
    rules: Rules,
    shoe: Shoe,
    chart: Chart,
    indices: Indices,
    system: SystemLike,
    irc: float | None,
    spread: str | None,
) -> CountedPlays:
    """Those of `indices` that the game offers, for a chart to print."""
    counter = Counter.of(System.of(system), rules, shoe, "floor", irc)
    wanted = _wanted(indices, rules, shoe, counter)
    if not (wanted.most or wanted.needs_own_counts):
        offered = tuple(play for play in wanted.plays if applies(play, rules, chart))
        lacked = tuple(play for play in wanted.plays if play not in offered)
        return CountedPlays(offered, counter, sampled=False, left_out=lacked)
    dealing = count(
        rules, system=system, shoe=shoe, strategy=chart, indices=indices, spread=spread, irc=irc
    ).dealing
    assert dealing
    left_out = dealing.ignored + dealing.no_gain
    return CountedPlays(dealing.plays, counter, sampled=True, left_out=left_out)


class _WantedPlays(NamedTuple):
    plays: tuple[IndexPlay, ...] = ()
    needs_own_counts: bool = False
    """Whether their counts are the book's, which are for another game or another count."""
    most: int = 0


def _wanted(indices: Indices, rules: Rules, shoe: Shoe, counter: Counter) -> _WantedPlays:
    if not isinstance(indices, str | int):
        return _WantedPlays(tuple(_for_game(play, rules) for play in indices))
    if re.fullmatch(r"\d{1,4}", str(indices).strip()):
        return _WantedPlays(most=int(indices))
    plays: dict[IndexPlay, None] = {}
    for name in re.split(r"\s*[+,]\s*|\s+", str(indices).strip().lower()):
        if name not in PUBLISHED:
            advice = "use none, insurance, i18, fab4, i18+fab4, a number or a CSV file"
            raise unknown("set of indices", name or indices, PUBLISHED, advice)
        plays |= dict.fromkeys(PUBLISHED[name])
    by_the_book = counter.true_count and published_counts_hold(rules, shoe, counter.system)
    return _WantedPlays(
        tuple(_for_game(play, rules) for play in plays),
        needs_own_counts=bool(plays) and not by_the_book,
    )


def _for_game(play: IndexPlay, rules: Rules) -> IndexPlay:
    """Where the number of cards can pay, the chart's rows for longer hands keep their own plays."""
    pays_for_length = any(pay.cards for pay in rules.paytable.rows)
    return replace(play, any_length=False) if pays_for_length else play


def _tracking(rules: Rules, shoe: Shoe, system: System, mixes: Mixes) -> Counting:
    """How well the tags follow what each card is worth."""
    ranks, full = [rank for rank in RANKS if shoe.count(rank)], solve(rules, shoe=shoe)
    removal, changed_leads = [], []
    for rank in track(ranks, "Removing cards"):
        less = solve(rules, shoe=shoe.without([rank]))
        removal.append(less.ev - full.ev)
        changed_leads.append(leads(less)[0])
    tags, held = [system.tags[rank - 1] for rank in ranks], list(map(shoe.count, ranks))
    return Counting(
        rules=rules,
        shoe=shoe,
        system=system.name,
        tags=FrozenDict(zip(map(card_name, RANKS), system.tags, strict=True)),
        removal=FrozenDict(zip(map(card_name, ranks), removal, strict=True)),
        betting_correlation=_correlation(tags, removal, held),
        insurance_correlation=_correlation(tags, [rank != TEN for rank in ranks], held),
        playing_efficiency=playing_efficiency(*leads(full), changed_leads, tags, held),
        edges=mixes.edges,
        indices=tuple(index for index, _ in mixes.indices),
    )


def _correlation(tags: Sequence[float], effects: Sequence[float], cards: Sequence[int]) -> float:
    (tag, both), (_, effect) = np.cov(tags, effects, fweights=cards)
    return float(both / math.sqrt(tag * effect)) if effect > 0 else 0.0
