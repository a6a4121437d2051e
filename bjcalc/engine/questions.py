"""Shim."""

from bjcalc.engine.results.dealer_chances import dealer_hands, dealer_totals
from bjcalc.engine.results.moments import variance
from bjcalc.engine.results.switching import SwitchTable, switch_table
from bjcalc.engine.results.tally import Tally, Unsplit, tallied, unsplit_hands

__all__ = [
    "SwitchTable",
    "Tally",
    "Unsplit",
    "dealer_hands",
    "dealer_totals",
    "switch_table",
    "tallied",
    "unsplit_hands",
    "variance",
]
