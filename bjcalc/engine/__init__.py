"""Exact values by counting cards. docs/method.md works a small case by hand.

The engine has three stages: `compile` turns rules into tables, `solve` works back through them for
one shoe, and `results` works forward from the choices made. `kernel` does the dealer's arithmetic,
and `fast` has the same loops for numba. Other layers use only:

- `solution`, to solve a game or a hand, whose answer is in `hand_values`;
- `results`, for variance, outcomes, action rates and all else that follows from a solution;
- `dealing`, to sample shoes under a chart;
- `recursion`, which defines every value, to verify one.

A *mass* is an EV times the chance of the cards that are out. A *column* is one thing that the
dealer may show: an upcard, two cards, or none.
"""
