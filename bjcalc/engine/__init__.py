"""Exact values by counting cards. docs/method.md works a small case by hand.

The engine has three stages: `compile` turns rules into tables, `play` works back through them for
one shoe, and `results` works forward from the choices made. `kernel` does the dealer's arithmetic,
and `dealing` samples shoes on the compiled tables. Other layers see none of these, and come in by:

- `solve`, for a game or a hand, whose answer is in `values`;
- `questions`, for all else about a solution; `Tally` and `Unsplit` are its plain arrays;
- `table`, to deal shoes under a chart;
- `recursion`, which defines every value, to verify one.

A *mass* is a value times the chance of the cards that are out. A *column* is one thing that the
dealer may show: an upcard, two cards, or none.
"""
