"""An exact blackjack calculator.

    >>> import bjcalc
    >>> bjcalc.solve(bjcalc.Rules()).hand("A7", up="9").best
    'hit'

EVs are fractions of the initial bet, from the player's side: floats, or `Fraction`s where a
call is given `exact=True`. A round's EV is unconditional. A hand's EVs are given that the
dealer has no blackjack, wherever the dealer peeks under that upcard. Results are immutable, and bad
input raises `InputError`. docs/reference/library.md lists all that is public.
"""

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
