"""The backward pass as plain loops, for numba to compile."""

from numba import njit

from bjcalc.engine.compile.game import Moves
from bjcalc.engine.compile.payoffs import PLAYS_ON
from bjcalc.engine.kernel.dealer import DEALT
from bjcalc.engine.kernel.loops import compiled
from bjcalc.engine.play.backward import Policy
from bjcalc.numeric import TIE, Array


@compiled
def work_back(
    policy: Policy, moves: Moves, planes: Array, rows: Array, models: Array, chooses: bool
) -> None:
    """Fills a `policy` of zeros, whose choices stay as they are unless it `chooses`."""
    choice, options, payout = policy
    for level in range(len(moves.levels) - 2, -1, -1):
        for state in range(moves.levels[level], moves.levels[level + 1]):
            kind = moves.kind[state]
            for place in range(moves.offered[kind]):
                action = moves.actions[kind, place]
                if moves.ends[action, kind] == PLAYS_ON:
                    _draw(options, payout, moves, planes, rows[state], state, action)
                else:
                    _end(options, moves, planes, rows[state], state, action)

        for state in range(moves.levels[level], moves.levels[level + 1]):
            kind, model = moves.kind[state], models[state]
            for column in range(planes.shape[2]):
                if chooses:
                    slack = TIE * planes[DEALT, rows[model], column]
                    choice[state, column] = _best(options, moves, kind, model, column, slack)
                payout[state, column] = options[choice[state, column], state, column]


@njit(inline="always")
def _end(options: Array, moves: Moves, planes: Array, row: int, state: int, action: int) -> None:
    settlement = moves.ends[action, moves.kind[state]]
    for plane in range(moves.planes[settlement]):
        for column in range(planes.shape[2]):
            factor = moves.factors[settlement, plane, column]
            options[action, state, column] += factor * planes[plane, row, column]


@njit(inline="always")
def _draw(
    options: Array, payout: Array, moves: Moves, planes: Array, row: int, state: int, action: int
) -> None:
    kind, draw = moves.kind[state], moves.draw[action]
    for slot in range(moves.children.shape[2]):
        child, share = moves.children[draw, state, slot], moves.shares[action, kind, slot]
        if child < len(moves.kind):
            for column in range(planes.shape[2]):
                options[action, state, column] += share * payout[child, column]
    if moves.added[action, kind]:
        for column in range(planes.shape[2]):
            contested = planes[moves.contested[column], row, column]
            options[action, state, column] -= moves.added[action, kind] * contested


@njit(inline="always")
def _best(options: Array, moves: Moves, kind: int, state: int, column: int, slack: float) -> int:
    best, to_beat = 0, -1e300
    for place in range(moves.offered[kind]):
        action = moves.actions[kind, place]
        if moves.legal[action, kind, column] and options[action, state, column] > to_beat:
            best, to_beat = action, options[action, state, column] + slack
    return best
