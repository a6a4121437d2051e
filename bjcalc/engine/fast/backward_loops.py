"""The backward pass as plain loops, for numba to compile."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from bjcalc.engine.fast.kernel_loops import compiled
from bjcalc.numeric import TIE, Array

if TYPE_CHECKING:
    from bjcalc.engine.compile.loop_tables import LoopTables
    from bjcalc.engine.solve.choices import Choices


@compiled
def work_back(
    choices: Choices, moves: LoopTables, planes: Array, rows: Array, models: Array, chooses: bool
) -> None:
    """Fills `choices`, which starts as zeros. Its `choice` stays as it is unless it `chooses`."""
    for level in range(len(moves.levels) - 2, -1, -1):
        start, stop = moves.levels[level], moves.levels[level + 1]
        _value(choices, moves, planes, rows, start, stop)
        if chooses:
            _choose(choices, moves, planes, rows, models, start, stop)
        for state in range(start, stop):
            for column in range(len(moves.contested)):
                action = choices.choice[state, column]
                choices.payout[state, column] = choices.options[action, state, column]


@compiled
def _value(
    choices: Choices, moves: LoopTables, planes: Array, rows: Array, start: int, stop: int
) -> None:
    options, payout, columns = choices.options, choices.payout, len(moves.contested)
    for state in range(start, stop):
        kind, row = moves.kind[state], rows[state]
        for nth in range(moves.offered[kind]):
            action = moves.actions[kind, nth]
            settlement = moves.ends[action, kind]
            if settlement >= 0:  # the move ends the hand
                for plane in range(moves.planes[settlement]):
                    for column in range(columns):
                        factor = moves.factors[settlement, plane, column]
                        options[action, state, column] += factor * planes[plane, row, column]
                continue
            for slot in range(moves.slots[action, kind]):
                child = moves.children[moves.draw[action], state, slot]
                share = moves.shares[action, kind, slot]
                if child < len(payout):
                    for column in range(columns):
                        options[action, state, column] += share * payout[child, column]
            if moves.added[action, kind]:
                for column in range(columns):
                    contested = planes[moves.contested[column], row, column]
                    options[action, state, column] -= moves.added[action, kind] * contested


@compiled
def _choose(
    choices: Choices,
    moves: LoopTables,
    planes: Array,
    rows: Array,
    models: Array,
    start: int,
    stop: int,
) -> None:
    dealt = planes[0]
    to_beat = np.empty(len(moves.contested))
    for state in range(start, stop):
        kind, model = moves.kind[state], models[state]
        to_beat[:] = -np.inf
        for nth in range(moves.offered[kind]):
            action = moves.actions[kind, nth]
            for column in range(len(moves.contested)):
                payout = choices.options[action, model, column]
                if moves.legal[action, kind, column] and payout > to_beat[column]:
                    choices.choice[state, column] = action
                    to_beat[column] = payout + TIE * dealt[rows[model], column]


@compiled
def payouts(choice: Array, moves: LoopTables, planes: Array, rows: Array) -> Array:
    """[state, column, extra]: just those of the actions taken, for each extra's `rows` at once."""
    payout = np.zeros((*choice.shape, len(rows)))
    for state in moves.split[::-1]:
        kind = moves.kind[state]
        for column in range(len(moves.contested)):
            action = np.uint32(choice[state, column])
            settlement, added = moves.ends[action, kind], moves.added[action, kind]
            if settlement >= 0:  # the move ends the hand
                for extra in range(len(rows)):
                    row, total = rows[extra, state], 0.0
                    for plane in range(moves.planes[settlement]):
                        factor = moves.factors[settlement, plane, column]
                        total += factor * planes[plane, row, column]
                    payout[state, column, extra] = total
                continue
            for slot in range(moves.slots[action, kind]):
                child = moves.children[moves.draw[action], state, slot]
                share = moves.shares[action, kind, slot]
                if child < len(payout):
                    for extra in range(len(rows)):
                        payout[state, column, extra] += share * payout[child, column, extra]
            for extra in range(len(rows) if added else 0):
                contested = planes[moves.contested[column], rows[extra, state], column]
                payout[state, column, extra] -= added * contested
    return payout
