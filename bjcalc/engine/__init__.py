"""Exact values by counting cards. `recursion` defines them, and `solve` is the door to the engine.

The engine has three stages: `compile` turns rules into tables, `play` works back through them for
one shoe, and `results` works forward from the choices made. `kernel` does the dealer's arithmetic.

A *mass* is a value times the chance of the cards that are out. A *column* is one thing that the
dealer may show: an upcard, two cards, or none. docs/method.md works a small case by hand.
"""
