"""The backward pass as plain loops, for numba to compile."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from bjcalc.engine.fast.compiling import compiled, entry_point
from bjcalc.numeric import TIE, Array

if TYPE_CHECKING:
    from bjcalc.engine.compile.loop_tables import LoopTables
    from bjcalc.engine.solve.choices import Choices


@entry_point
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


@entry_point
def payouts(choice: Array, moves: LoopTables, planes: Array, rows: Array, starts: Array) -> Array:
    """[start, column, extra]: the payouts of the actions taken, for each extra's `rows` at once.

    Only the hands that the choices reach from the states `starts` are valued.
    """
    columns, extras = len(moves.contested), len(rows)
    reached = np.zeros(len(choice) + 1, np.bool_)  # the last is for busts
    payout = np.empty((len(choice) + 1, extras))
    in_order = np.empty(len(moves.split), np.uint32)
    at_starts = np.empty((len(starts), columns, extras))
    for column in range(columns):
        reached[:], count = False, 0
        reached[starts] = True
        for state in moves.split:
            if reached[state]:
                in_order[count], count = state, count + 1
                action, kind = np.uint32(choice[state, column]), moves.kind[state]
                if moves.ends[action, kind] < 0:  # it draws
                    for slot in range(moves.slots[action, kind]):
                        reached[moves.children[moves.draw[action], state, slot]] = True

        payout[-1] = 0
        for state in in_order[:count][::-1]:
            action, kind = np.uint32(choice[state, column]), moves.kind[state]
            settlement = moves.ends[action, kind]
            for extra in range(extras):
                row, total = rows[extra, state], 0.0
                if settlement >= 0:
                    for plane in range(moves.planes[settlement]):
                        total += (
                            moves.factors[settlement, plane, column] * planes[plane, row, column]
                        )
                else:
                    for slot in range(moves.slots[action, kind]):
                        child = moves.children[moves.draw[action], state, slot]
                        total += moves.shares[action, kind, slot] * payout[child, extra]
                    if moves.added[action, kind]:
                        total -= (
                            moves.added[action, kind] * planes[moves.contested[column], row, column]
                        )
                payout[state, extra] = total
        at_starts[:, column] = payout[starts]
    return at_starts
