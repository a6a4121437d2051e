"""Choosing among actions, in every state at once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bjcalc.numeric import Array


class Choices(NamedTuple):
    choice: Array
    """[state, column]: the action taken."""
    options: Array
    """[action, state, column]: each action's payout; never set where no column offers it."""
    payout: Array
    """[state, column]: that of the action taken, with rows of zeros after the last state."""


def first_best(options: Mapping[int, Array], legal: Mapping[int, Array], slack: Array) -> Array:
    """The best legal option. A later one must be ahead by more than `slack`."""
    first, *later = options
    choice, best, any_legal = np.full(slack.shape, first, np.int8), options[first], legal[first]
    for option in later:
        wins = legal[option] & ((options[option] > best + slack) | ~any_legal)
        choice = np.maximum(choice, wins * np.int8(option))
        if option != later[-1]:
            best, any_legal = np.where(wins, options[option], best), any_legal | wins
    return choice


def pick(options: Mapping[int, Array], choice: Array) -> Array:
    first, *later = options
    picked = options[first]
    for option in later:
        picked = np.where(choice == option, options[option], picked)
    return picked
