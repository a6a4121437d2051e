"""The backward pass as plain loops, for numba to compile."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from bjcalc.engine.fast.compiling import compiled, entry_point
from bjcalc.engine.fast.vectors import WIDTH, add_scaled, load, store, zeros
from bjcalc.numeric import TIE, Array

if TYPE_CHECKING:
    from bjcalc.engine.compile.loop_tables import LoopTables
    from bjcalc.engine.solve.choices import Choices


@entry_point
def work_back(
    choices: Choices, moves: LoopTables, planes: Array, rows: Array, models: Array, chooses: bool
) -> None:
    """Fills `choices`. Its `choice` stays as it is unless it `chooses`."""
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
    """Each offered action's payout, for one level of states."""
    options, payout, columns = choices.options, choices.payout, len(moves.contested)
    total = np.empty(columns + WIDTH)
    for state in range(start, stop):
        kind, row = moves.kind[state], rows[state]
        for nth in range(moves.offered[kind]):
            action = moves.actions[kind, nth]
            settlement = moves.ends[action, kind]
            if settlement >= 0:  # the move ends the hand
                for column in range(columns):
                    paid = 0.0
                    for plane in range(moves.planes[settlement]):
                        paid += (
                            moves.factors[settlement, plane, column] * planes[plane, row, column]
                        )
                    options[action, state, column] = paid
                continue
            children, added = moves.children[moves.draw[action], state], moves.added[action, kind]
            for first_column in range(0, columns, WIDTH):
                vector = zeros()
                for slot in range(moves.slots[action, kind]):
                    of_child = load(payout, children[slot] * columns + first_column)
                    vector = add_scaled(vector, moves.shares[action, kind, slot], of_child)
                store(total, first_column, vector)
            for column in range(columns):
                options[action, state, column] = (
                    total[column] - added * planes[moves.contested[column], row, column]
                )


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


@entry_point
def payouts(choice: Array, moves: LoopTables, planes: Array, rows: Array, starts: Array) -> Array:
    """[start, column, extra]: the payouts of the actions taken, for each extra's `rows` at once.

    Only the hands that the choices reach from the states `starts` are valued.
    """
    columns, extras = len(moves.contested), len(rows)
    reached = _reached(choice, moves, starts)
    payout = np.empty((len(choice) + 1, columns, extras))
    payout[-1] = 0  # for busts
    for state in moves.split[::-1]:
        kind = moves.kind[state]
        for column in range(columns):
            if not reached[state, column]:
                continue
            action = np.uint32(choice[state, column])
            settlement, added = moves.ends[action, kind], moves.added[action, kind]
            for extra in range(extras):
                row, total = rows[extra, state], 0.0
                if settlement >= 0:  # the move ends the hand
                    for plane in range(moves.planes[settlement]):
                        total += (
                            moves.factors[settlement, plane, column] * planes[plane, row, column]
                        )
                else:
                    for slot in range(moves.slots[action, kind]):
                        child = moves.children[moves.draw[action], state, slot]
                        total += moves.shares[action, kind, slot] * payout[child, column, extra]
                    if added:
                        total -= added * planes[moves.contested[column], row, column]
                payout[state, column, extra] = total
    at_starts: Array = payout[starts]
    return at_starts


@compiled
def _reached(choice: Array, moves: LoopTables, starts: Array) -> Array:
    """[state, column]: whether the choices lead there. The last row is for busts."""
    reached = np.zeros((len(choice) + 1, len(moves.contested)), np.bool_)
    reached[starts] = True
    for state in moves.split:
        kind = moves.kind[state]
        for column in range(len(moves.contested)):
            action = np.uint32(choice[state, column])
            if reached[state, column] and moves.ends[action, kind] < 0:
                for slot in range(moves.slots[action, kind]):
                    reached[moves.children[moves.draw[action], state, slot], column] = True
    return reached
