"""The stakes that a strategy places."""

from collections.abc import Sequence

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.kernel.multisets import distinct
from bjcalc.engine.solve.plan import Plan
from bjcalc.engine.solve.starts import deal_starts, extras_in_use, split_hands_begun, times_split
from bjcalc.numeric import Array, Number


def average_wager(plans: Sequence[Plan]) -> Number:
    """Every real stake placed in a round, refunded or not, in initial bets."""
    return 1 + plans[0].masses.weights.value(sum(map(_raised, plans)))


def _raised(plan: Plan) -> Number:
    """The first bet is placed whatever the peek finds, and a split counts it a second time."""
    dealt, deals = deal_starts(plan), distinct(plan.masses.game.deals.state)
    raised = _doubles(plan, dealt) - _placed(
        plan, deals, dealt[deals] * (plan.choice[deals] == SPLIT)
    )
    if plan.split_stakes is not None:
        return raised + (times_split(plan) * plan.split_stakes).sum()
    graph, starts = plan.masses.game.graph, distinct(plan.masses.game.splits.state)
    for extra in extras_in_use(plan):
        begun = split_hands_begun(plan, extra)
        raised += _placed(plan, starts, begun[starts] * graph.stake[starts, None], extra)
        raised += _doubles(plan, begun, extra)
    return raised


def _doubles(plan: Plan, begun: Array, extra: int = 0) -> Number:
    game = plan.masses.game
    states = np.flatnonzero(game.kinds.added.max(0)[game.graph.kind])
    added = game.kinds.added[plan.choice[states], game.graph.kind[states, None]]
    return _placed(plan, states, plan.follow(begun)[states] * added, extra)


def _placed(plan: Plan, states: Array, stakes: Array, extra: int = 0) -> Number:
    return (stakes * plan.masses.played(plan.masses.rows(states, extra))).sum()
