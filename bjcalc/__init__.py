"""An exact blackjack calculator.

    >>> import bjcalc
    >>> bjcalc.solve(bjcalc.Rules()).hand("A7", up="9").best
    'hit'

Values are fractions of the initial bet, from the player's side: floats, or `Fraction`s where a
call is given `exact=True`. A round's value is unconditional. A hand's values are given that the
dealer has no natural, wherever the dealer peeks under that upcard. Results are immutable, and bad
input raises `InputError`. Only the names in `__all__` are public.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
