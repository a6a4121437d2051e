"""Strategies as learners hold them: by Gymnasium's states and numbers."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from bjcalc.errors import InputError, quote
from bjcalc.game.charts.rows import Column, Row, is_pair_row
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.moves import ACTIONS, Action

State = tuple[int, int, int]
"""The player's sum, the upcard (1 for an ace), and 1 if an ace counts 11."""
Policy = Mapping[Any, Any] | Callable[..., Any]

GYM_ACTIONS: dict[str, Action] = {"0": "stand", "1": "hit"}
_SPELLINGS = {**GYM_ACTIONS, "false": "stand", "true": "hit", "stick": "stand"}


def state_of(row: Row, up: Column) -> State:
    assert isinstance(up, int)
    return row.value, up, int(row.kind == "soft")


def policy_cell(policy: Policy, row: Row, up: Column) -> tuple[Action, ...]:
    """Where a double or a surrender is not allowed, hard 17 and soft 18 stand, and the rest hit."""
    if is_pair_row(row):
        return ()
    total, _, soft = state = state_of(row, up)
    try:
        given = _ask(policy, state)
    except LookupError:
        if BLACKJACK > total >= 12:
            raise InputError(f"the policy has no action for {state}") from None
        return ("stand",) if total == BLACKJACK else ("hit",)
    text = str(given).lower().removesuffix(".0")
    name = _SPELLINGS.get(text, text)
    if name not in ACTIONS or name in ("split", "rescue"):
        raise InputError(
            f"the policy gives {quote(given)} for {state}; use 0, 1 or a total's action"
        )
    action = ACTIONS[ACTIONS.index(name)]
    if action in ("stand", "hit"):
        return (action,)
    return (action, "stand" if total >= (18 if soft else 17) else "hit")


def _ask(policy: Any, state: State) -> object:
    """A function takes the state whole, or as three arguments."""
    if not callable(policy):
        return policy[state]
    parameters = inspect.signature(policy).parameters.values()
    return policy(*state) if sum(p.default is p.empty for p in parameters) > 1 else policy(state)
