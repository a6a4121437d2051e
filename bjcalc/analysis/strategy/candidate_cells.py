"""The cells that are worth trying in each row of a game's chart."""

import numpy as np

from bjcalc.game.charts.chart import Cell
from bjcalc.game.charts.rows import COLUMNS, Family, Row, column_of, example_of
from bjcalc.game.dealer import Shown
from bjcalc.game.moves import ACTIONS, RAISES, actions_of
from bjcalc.game.rules.rules import Rules
from bjcalc.numeric import Array


def candidates(rules: Rules) -> list[Cell]:
    """Simplest first."""
    offered = actions_of(rules)
    raises = [action for action in RAISES if action in offered]
    plain: list[Cell] = [("stand",), ("hit",)]
    plain += [(action, last) for action in raises for last in ("hit", "stand")]
    plain.append(("split",))
    rescues: list[Cell] = [("rescue",), ("double", "rescue")] if "rescue" in offered else []
    return [*plain, *(("surrender", *cell) for cell in plain), *rescues]


def suits_row(rules: Rules, cell: Cell, row: Row, *, never_bust: bool) -> bool:
    """Whether the cell makes sense there, and ends in an action that the row's hands may take."""
    family, hand = Family.of(row.kind), example_of(row)
    if "split" in cell:
        return family.base == "pair" and rules.max_hands > 1
    if never_bust and hand.hard > 11 and set(cell) & {"hit", *RAISES}:
        return cell == ("hit",) and hand.total < (rules.min_stand or 0)
    may_hit = rules.hit_after_double or not family.doubled
    if cell[-1] == "stand":
        return not may_hit or hand.total >= (rules.min_stand or 0)
    return may_hit if cell[-1] == "hit" else family.doubled


def first_legal(cells: list[Cell], legal: Array) -> Array:
    """[cell, hand, what shows]: the action that each cell plays."""
    plays = np.repeat(legal.argmax(0)[None], len(cells), axis=0)
    for played, cell in zip(plays, cells, strict=True):
        for action in map(ACTIONS.index, reversed(cell)):
            played[legal[action]] = action
    return plays


def column_members(rules: Rules) -> Array:
    """[what shows, chart's column]"""
    showings: tuple[Shown, ...] = rules.dealer.showings
    columns = COLUMNS[rules.dealer_shows]
    return np.array(
        [[column_of(shown) == column for column in columns] for shown in showings], float
    )
