"""The engine's results, recomputed by the recursion that defines them."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from bjcalc.analysis.values.edge import Edge
from bjcalc.arguments import public
from bjcalc.engine.hand_values import HandValues
from bjcalc.engine.recursion import define_ev, define_hand
from bjcalc.frozen import FrozenDict
from bjcalc.game.rules.rules import Rules, Splits, refuse_full
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import Number

TOLERANCE = 1e-12
"""How far floats may differ. Fractions must be equal."""
_NO_RECURSION = "have no plain recursion to verify them"


@dataclass(frozen=True, kw_only=True)
class Verification:
    """The engine's EVs, held against those of the slow, plain recursion.

    Attributes:
        recursion: The recursion's EVs by name, in initial bets.
        difference: The largest gap between the two, in initial bets.
    """

    recursion: Mapping[str, Number]
    difference: Number

    @property
    def agrees(self) -> bool:
        """Whether they agree to rounding."""
        return bool(self.difference <= (0 if isinstance(self.difference, Fraction) else TOLERANCE))


@public
def verify_hand(
    rules: Rules, values: HandValues, *, shoe: ShoeLike = None, splits: Splits = "cdp1"
) -> Verification:
    """Recompute a hand's values, in fractions if they are fractions."""
    exact = isinstance(values.ev[values.best], Fraction)
    shoe, splits = Shoe.of(rules, shoe), refuse_full(splits, _NO_RECURSION)
    defined = define_hand(rules, shoe, values.situation, splits, exact=exact)
    ours, theirs = ({**hand.ev, **(hand.switch or {})} for hand in (values, defined))
    return Verification(
        recursion=FrozenDict(theirs),
        difference=max(abs(theirs[name] - value) for name, value in ours.items()),
    )


@public
def verify_edge(edge: Edge) -> Verification:
    """Recompute a round's value, in fractions if it is one. With 8 decks this takes minutes."""
    ev = define_ev(
        edge.rules,
        edge.shoe,
        refuse_full(edge.splits, _NO_RECURSION),
        edge.chart,
        exact=isinstance(edge.ev, Fraction),
    )
    return Verification(recursion=FrozenDict(ev=ev), difference=abs(ev - edge.ev))
