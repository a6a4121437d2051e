"""Card counting: how well a system tracks the game, where plays change, and what it all earns."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval

from bjcalc.analysis.counting.bets import Bets
from bjcalc.analysis.counting.betting import betting
from bjcalc.analysis.counting.break_even import Index, break_even_plays
from bjcalc.analysis.counting.count_result import CountEdge, Counting, Dealing
from bjcalc.analysis.counting.counter import CardCounter
from bjcalc.analysis.counting.dealt_shoes import CountingPlayer
from bjcalc.analysis.counting.efficiency import leads, playing_efficiency
from bjcalc.analysis.counting.fitted_ev import FittedEv, fitted_ev
from bjcalc.analysis.counting.money import money
from bjcalc.analysis.counting.sampler import Sampler, usual_cut
from bjcalc.analysis.counting.solved_shoes import SolvedShoes, solve_shoes
from bjcalc.analysis.counting.wanted_plays import Indices, for_game, wanted_plays
from bjcalc.analysis.strategy.strategies import Strategy, chart_for, strategy_name
from bjcalc.arguments import public
from bjcalc.engine.dealing.charted_game import ChartedGame
from bjcalc.engine.solution import Solution, expect_solves, solve, under_strategy
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import RANKS, TEN, card_name
from bjcalc.game.charts.chart import Chart
from bjcalc.game.charts.indices import IndexPlay, applies, decision
from bjcalc.game.count_systems import System, SystemLike
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike

_SOLVES = 32
"""About how many shoes are solved."""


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
    chip: float | None = None,
    rounds_per_hour: float = 100,
    hours: float | None = None,
    rounding: str = "floor",
    irc: float | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Counting:
    """What a counting system is worth: the edge by count, indices, and a plan for bets.

    Shoes are dealt if there is a `penetration`; with bets or indices, it is by default 75%, or as
    much as leaves cards for the last round.

    With no `indices`, the player insures by the count and otherwise follows the chart. `bankroll`
    and `chip` are in the same units as `spread` or `ramp`. `hours` are a trip's.
    """
    shoe, tagged = Shoe.of(rules, shoe), System.of(system)
    tagged.require_countable(shoe)
    counter = CardCounter.of(tagged, rules, shoe, rounding, irc)
    bets = Bets.read(
        spread=spread,
        ramp=ramp,
        ramp_from=ramp_from,
        wong_in=wong_in,
        bankroll=bankroll,
        risk=risk,
        chip=chip,
        rounds_per_hour=rounds_per_hour,
        hours=hours,
    )
    insurance = "insurance" if rules.dealer_shows == 1 else "none"
    wanted = wanted_plays(insurance if indices is None else indices, rules, shoe, counter)
    if penetration is None and (bets or (indices is not None and (wanted.plays or wanted.most))):
        penetration = f"{usual_cut(rules, shoe)} cards"
    sampler = None if penetration is None else Sampler(rules, shoe, penetration, samples, seed)
    expect_solves(rules, _SOLVES)
    if (chart := chart_for(rules, shoe, strategy)) is None:
        raise InputError("a counter departs from a fixed strategy: basic or a chart, not optimal")

    best = solve(rules, shoe=shoe)
    game = ChartedGame(under_strategy(best, chart), chart)
    solved = solve_shoes(rules, shoe, tagged, chart, game.switches)
    player, chart_ev = CountingPlayer(game, counter, solved.mixes), fitted_ev(shoe, tagged, solved)
    true_counts = [mix.true_count for mix in solved.one_hand]
    break_evens = break_even_plays(
        rules, shoe, true_counts, [mix.choices for mix in solved.one_hand]
    )
    candidates = [for_game(play, rules) for play in break_evens]
    tracking = _tracking(best, tagged, solved, chart)
    if sampler is None:
        return replace(tracking, indices=_at_a_flat_bet(candidates, player, chart_ev, seed))

    offered = [
        play
        for play in (candidates if wanted.most else wanted.plays)
        if applies(play, rules, chart)
    ]
    plays, finds_counts = offered, offered and (wanted.most or wanted.needs_own_counts)
    if finds_counts:
        gaining = sampler.trial(player, chart_ev, bets).gaining(offered)
        plays = [best_count.play for best_count in gaining[: wanted.most or None]]
    table, staked, ranking = sampler.sample(player, chart_ev, plays, bets)
    indices_found = (
        _index(candidate, gain, int(play.count))
        for candidate, play, gain in ranking.gaining(
            candidates, settled=plays if finds_counts else ()
        )
    )
    played = {decision(play) for play in plays}
    dealing = Dealing(
        penetration=sampler.cut,
        strategy=strategy_name(strategy),
        plays=tuple(plays),
        ignored=tuple(play for play in wanted.plays if not applies(play, rules, chart)),
        no_gain=()
        if wanted.most
        else tuple(play for play in offered if decision(play) not in played),
        sampled_plays=bool(finds_counts),
        true_count=counter.true_count,
        rounding=counter.rounding,
        irc=counter.start,
        shoes=table.shoes,
        rounds=table.rounds,
        seed=seed,
    )
    bet = bets and betting(table, bets, staked, true_count=counter.true_count)
    return replace(
        tracking,
        indices=tuple(indices_found),
        dealing=dealing,
        by_count=table.rows(),
        betting=bet,
        money=money(table, bets, bet, true_count=counter.true_count) if bets and bet else None,
    )


def _at_a_flat_bet(
    candidates: list[IndexPlay], player: CountingPlayer, chart_ev: FittedEv, seed: int
) -> tuple[Index, ...]:
    """Every break-even count, ranked on shoes that are dealt to the usual depth, if they can be."""
    rules, shoe, gains = player.rules, player.shoe, {}
    with suppress(ImpossibleError):
        ranking = Sampler(rules, shoe, f"{usual_cut(rules, shoe)} cards", None, seed).trial(
            player, chart_ev, None
        )
        gains = {gaining.asked: gaining.gain for gaining in ranking.gaining(candidates)}
    indices = (_index(play, gains.get(play, 0.0), None) for play in candidates)
    return tuple(sorted(indices, key=lambda index: -index.gain))


def _index(break_even: IndexPlay, gain: float, count: int | None) -> Index:
    return Index(
        hand=break_even.hand,
        up=break_even.up,
        true_count=break_even.count,
        below=break_even.below,
        action=break_even.action,
        gain=gain,
        count=count,
    )


def _tracking(best: Solution, system: System, solved: SolvedShoes, chart: Chart) -> Counting:
    """How well the tags follow what each card is worth."""
    ranks = [less.rank for less in solved.removals]
    removal = [less.best_ev - best.ev for less in solved.removals]
    tags, cards = [system.tags[rank - 1] for rank in ranks], list(map(best.shoe.count, ranks))
    changed_leads = [less.leads.lead for less in solved.removals]
    return Counting(
        rules=best.rules,
        shoe=best.shoe,
        system=system.name,
        tags=FrozenDict(zip(map(card_name, RANKS), system.tags, strict=True)),
        removal=FrozenDict(zip(map(card_name, ranks), removal, strict=True)),
        betting_correlation=_correlation(tags, removal, cards),
        insurance_correlation=_correlation(tags, [float(rank != TEN) for rank in ranks], cards),
        playing_efficiency=playing_efficiency(*leads(best), changed_leads, tags, cards),
        edges=_edges(solved),
        indices=(),
        dealing=None,
        by_count=(),
        betting=None,
        money=None,
        chart=chart,
    )


def _edges(solved: SolvedShoes) -> tuple[CountEdge, ...]:
    """Where Switch was solved for one hand alone, they come from a curve through the others."""
    known = {mix.true_count: (mix.chart_ev, mix.best_ev) for mix in solved.mixes}
    if missing := [mix.true_count for mix in solved.one_hand if mix.true_count not in known]:
        curve = polyfit(list(known), list(known.values()), len(known) - 1)
        basic, optimal = polyval(np.array(missing), curve).tolist()
        known |= zip(missing, zip(basic, optimal, strict=True), strict=True)
    return tuple(
        CountEdge(true_count=count, basic=basic, optimal=optimal)
        for count, (basic, optimal) in sorted(known.items())
    )


def _correlation(tags: Sequence[float], effects: Sequence[float], cards: Sequence[int]) -> float:
    (tag, both), (_, effect) = np.cov(tags, effects, fweights=cards)
    return float(both / math.sqrt(tag * effect)) if effect > 0 else 0.0
