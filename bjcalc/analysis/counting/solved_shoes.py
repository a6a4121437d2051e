"""The shoes that counting solves exactly: the full one less each card, and one at each count.

A *mix* is a full-size shoe with the cards that are expected at a true count. Its counts need not be
whole.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.break_even import TwoCardChoices, two_card_choices
from bjcalc.analysis.counting.efficiency import Leads, leads
from bjcalc.engine.dealing.charted_game import action_evs, ev_with_switches
from bjcalc.engine.solution import solve, solve_mix, under_strategy
from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import RANKS
from bjcalc.game.charts.chart import Chart
from bjcalc.game.count_systems import System
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array
from bjcalc.parallel.pools import helpers

_STEPS = range(-10, 11)
"""The true counts, in steps that are about one of Hi-Lo's."""
_IN_FULL_EVERY = 4
"""Every so many steps, each action's EV is kept. Switch's two hands are solved only there."""


class LessACard(NamedTuple):
    rank: int
    counts: Sequence[float]
    best_ev: float
    dealt_ev: float
    """Under the chart and, in Switch, the full shoe's switches: as shoes are dealt."""
    leads: Leads


class AtMix(NamedTuple):
    true_count: float
    counts: Sequence[float]
    best_ev: float
    chart_ev: float
    dealt_ev: float
    choices: TwoCardChoices
    action_evs: Array | None
    """[state, what shows, playing on by the chart or by best play, action]"""


class SolvedShoes(NamedTuple):
    removals: list[LessACard]
    mixes: list[AtMix]
    """Those for which the whole game was solved."""
    one_hand: list[AtMix]
    """All the mixes. In Switch most are for one hand alone, which is all that a play needs."""


def solve_shoes(
    rules: Rules, shoe: Shoe, system: System, chart: Chart, switches: Array | None
) -> SolvedShoes:
    removals = [
        partial(_less_a_card, rules, shoe, chart, switches, rank)
        for rank in RANKS
        if shoe.count(rank)
    ]
    mixes, whole_game = [], []
    for steps in _STEPS:
        true_count, in_full = steps * system.step(shoe), steps % _IN_FULL_EVERY == 0
        game = rules if in_full else rules.amend(switch=False)
        with suppress(ImpossibleError):  # the count is out of this shoe's reach
            counts = system.counts_at(true_count, shoe, rules.deck)
            mixes.append(
                partial(_at_mix, game, shoe, system, chart, switches, true_count, counts, in_full)
            )
            whole_game.append(game == rules)
    with helpers(wanted=rules.switch) as pool:  # other games are solved before workers could start
        solved = pool.run_all([*removals, *mixes], "Solving shoes")
    at_mixes = solved[len(removals) :]
    return SolvedShoes(solved[: len(removals)], list(compress(at_mixes, whole_game)), at_mixes)


def _less_a_card(
    rules: Rules, shoe: Shoe, chart: Chart, switches: Array | None, rank: int
) -> LessACard:
    best = solve(rules, shoe=shoe.without([rank]))
    dealt_ev = ev_with_switches(under_strategy(best, chart), switches)
    return LessACard(rank, best.shoe.counts, best.ev, dealt_ev, leads(best))


def _at_mix(
    rules: Rules,
    shoe: Shoe,
    system: System,
    chart: Chart,
    switches: Array | None,
    true_count: float,
    counts: Sequence[float],
    in_full: bool,
) -> AtMix:
    best = solve_mix(rules, shoe, counts)
    played = under_strategy(best, chart)
    return AtMix(
        true_count=true_count,
        counts=counts,
        best_ev=best.ev,
        chart_ev=played.ev,
        dealt_ev=ev_with_switches(played, switches),
        choices=two_card_choices(best, system, true_count),
        action_evs=np.stack([action_evs(played), action_evs(best)], axis=2) if in_full else None,
    )
