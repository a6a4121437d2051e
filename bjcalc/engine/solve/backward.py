"""The backward pass: every move but splitting, valued from 21 down to the first card."""

import numpy as np

from bjcalc.engine.compile.graph import Edges
from bjcalc.engine.solve.choices import Choices, first_best, pick
from bjcalc.engine.solve.masses import Masses
from bjcalc.game.moves import ACTIONS
from bjcalc.numeric import Array

_SPARE_ROWS = 8
"""Rows of zeros after the last state. Busts lead to the first, and vectors may read the rest."""


def work_back(
    masses: Masses,
    extra: int = 0,
    *,
    given: Array | None = None,
    models: Array | None = None,
    wanted: Array | None = None,
) -> Choices:
    """Follow the `given` choices, or else choose the best.

    With `models`, each state chooses by the payouts of another state with the same cards.
    `wanted` is [action, state], where only those payouts will be read.
    """
    game, dtype = masses.game, masses.weights.dtype
    count, columns = game.graph.count, len(game.showings)
    choice = np.zeros((count, columns), np.int8) if given is None else given
    options = np.empty((len(ACTIONS), count, columns), dtype)  # most games use half of its pages
    payout = np.zeros((count + _SPARE_ROWS, columns), dtype)
    choices = Choices(choice, options, payout)
    if masses.by_loops:
        from bjcalc.engine.fast import backward_loops

        judged = (np.arange(count) if models is None else models).astype(np.uint32)
        rows, chooses = masses.rows(slice(None), extra), given is None
        backward_loops.work_back(choices, game.loop_tables, masses.planes, rows, judged, chooses)
        return choices

    for action in {action for action, _, _ in game.ends}:
        options[action] = 0
    for action, settlement, ending in game.ends:
        states = ending if wanted is None else ending[wanted[action, ending]]
        if len(states):
            options[action, states] = masses.payout(masses.rows(states, extra), settlement)

    for level, legal, draws in reversed(game.graph.levels):
        actions = [action for action in legal if wanted is None or wanted[action, level].any()]
        for action in draws.keys() & actions:
            rows = masses.rows(level, extra)
            _draw(masses, payout, draws[action], rows, options[action, level])
        if given is None:
            judged = level if models is None else models[level]
            slack = masses.weights.slack(masses.dealt(masses.rows(judged)))
            choice[level] = first_best({a: options[a, judged] for a in legal}, legal, slack)
        if actions:
            payout[level] = pick({a: options[a, level] for a in actions}, choice[level])
    return choices


def _draw(masses: Masses, payout: Array, edges: Edges, rows: Array, out: Array) -> None:
    """A draw pays out what its children do, less the stake that it adds."""
    children = payout.take(edges.children, 0)
    if edges.share is not None:
        children *= masses.shares[edges.share][..., None]
    children.sum(0, out=out)
    if edges.added.any():
        out -= edges.added[:, None] * masses.contested(rows)
