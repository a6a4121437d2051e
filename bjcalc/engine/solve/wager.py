"""The stakes that a strategy places."""

from collections.abc import Sequence

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.kernel.multisets import distinct
from bjcalc.engine.solve.plan import Plan
from bjcalc.numeric import Array, Number


def average_wager(plans: Sequence[Plan]) -> Number:
    """Every real stake placed in a round, refunded or not, in initial bets."""
    return 1 + plans[0].masses.weights.value(sum(map(_added_stakes, plans)))


def _added_stakes(plan: Plan) -> Number:
    """The mass of the stakes beyond the first bet, which is placed whatever the peek finds."""
    game, dealt = plan.masses.game, plan.deals_begun()
    deals, split_starts = distinct(game.deals.state), distinct(game.splits.state)
    # The split hands below count the first bet again, so it is taken off where the deal splits.
    first_bets = _mass_of(plan, deals, dealt[deals] * (plan.choice[deals] == SPLIT))
    added = _doubles(plan, dealt) - first_bets
    if plan.split_stakes is not None:
        return added + (plan.times_split() * plan.split_stakes).sum()
    for extra in plan.extras_in_use():
        begun = plan.split_hands_begun(extra)
        stakes = begun[split_starts] * game.graph.stake[split_starts, None]
        added += _mass_of(plan, split_starts, stakes, extra) + _doubles(plan, begun, extra)
    return added


def _doubles(plan: Plan, begun: Array, extra: int = 0) -> Number:
    """The mass of the stakes that hands add after they have begun."""
    game = plan.masses.game
    may_double = np.flatnonzero(game.kinds.added.max(0)[game.graph.kind])
    added = game.kinds.added[plan.choice[may_double], game.graph.kind[may_double, None]]
    return _mass_of(plan, may_double, plan.follow(begun)[may_double] * added, extra)


def _mass_of(plan: Plan, states: Array, stakes: Array, extra: int = 0) -> Number:
    """`stakes` is [state, column]. A stake is placed only if the hand gets to act."""
    return (stakes * plan.masses.played(plan.masses.rows(states, extra))).sum()
