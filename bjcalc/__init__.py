"""An exact blackjack calculator.

    >>> import bjcalc
    >>> bjcalc.solve(bjcalc.Rules()).hand("A7", up="9").best
    'hit'

Values are fractions of the initial bet, from the player's side: floats, or `Fraction`s where a
call is given `exact=True`. A round's value is unconditional. A hand's values are given that the
dealer has no natural, wherever the dealer peeks under that upcard. Results are immutable, and bad
input raises `InputError`. Only the names in `__all__` are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from bjcalc.analysis.audit import Audit as Audit
    from bjcalc.analysis.audit import Evidence as Evidence
    from bjcalc.analysis.audit import Reading as Reading
    from bjcalc.analysis.audit import audit as audit
    from bjcalc.analysis.changes import Explanation as Explanation
    from bjcalc.analysis.chart import CellValues as CellValues
    from bjcalc.analysis.chart import ChartException as ChartException
    from bjcalc.analysis.chart import ValuedChart as ValuedChart
    from bjcalc.analysis.chart import value_chart as value_chart
    from bjcalc.analysis.compiled import CompiledChart as CompiledChart
    from bjcalc.analysis.count import CountEdge as CountEdge
    from bjcalc.analysis.count import Counting as Counting
    from bjcalc.analysis.count import Index as Index
    from bjcalc.analysis.count import count as count
    from bjcalc.analysis.cut_card import CutCardEdge as CutCardEdge
    from bjcalc.analysis.cut_card import cut_card_edge as cut_card_edge
    from bjcalc.analysis.dealer import DealerOutcomes as DealerOutcomes
    from bjcalc.analysis.dealer import dealer_outcomes as dealer_outcomes
    from bjcalc.analysis.edge import Edge as Edge
    from bjcalc.analysis.edge import house_edge as house_edge
    from bjcalc.analysis.insurance import Wager as Wager
    from bjcalc.analysis.insurance import insurance as insurance
    from bjcalc.analysis.risk import Risk as Risk
    from bjcalc.analysis.risk import risk as risk
    from bjcalc.analysis.session import Ruin as Ruin
    from bjcalc.analysis.session import Session as Session
    from bjcalc.analysis.side import SideBet as SideBet
    from bjcalc.analysis.side import SideBets as SideBets
    from bjcalc.analysis.side import side_bets as side_bets
    from bjcalc.analysis.strategy import best_chart as best_chart
    from bjcalc.analysis.sweep import Swept as Swept
    from bjcalc.analysis.sweep import rule_grid as rule_grid
    from bjcalc.analysis.sweep import sweep_rules as sweep_rules
    from bjcalc.analysis.sweep import sweep_shoes as sweep_shoes
    from bjcalc.analysis.tables import ReferenceTables as ReferenceTables
    from bjcalc.analysis.tables import reference_tables as reference_tables
    from bjcalc.analysis.verify import Verification as Verification
    from bjcalc.analysis.verify import verify_edge as verify_edge
    from bjcalc.analysis.verify import verify_hand as verify_hand
    from bjcalc.check.chart import ChartCheck as ChartCheck
    from bjcalc.check.chart import Mistake as Mistake
    from bjcalc.check.chart import check_chart as check_chart
    from bjcalc.check.deals import Deal as Deal
    from bjcalc.check.deals import deals as deals
    from bjcalc.check.evs import EvsCheck as EvsCheck
    from bjcalc.check.evs import Mismatch as Mismatch
    from bjcalc.check.evs import check_evs as check_evs
    from bjcalc.check.result import ResultCheck as ResultCheck
    from bjcalc.check.result import check_result as check_result
    from bjcalc.check.rounds import Fault as Fault
    from bjcalc.check.rounds import RoundsCheck as RoundsCheck
    from bjcalc.check.rounds import check_rounds as check_rounds
    from bjcalc.engine.situation import HandValues as HandValues
    from bjcalc.engine.solve import Solution as Solution
    from bjcalc.engine.solve import solve as solve
    from bjcalc.engine.solve import solve_hand as solve_hand
    from bjcalc.errors import AmbiguousError as AmbiguousError
    from bjcalc.errors import ImpossibleError as ImpossibleError
    from bjcalc.errors import InputError as InputError
    from bjcalc.formats.chart import ChartReading as ChartReading
    from bjcalc.formats.chart import read_chart as read_chart
    from bjcalc.formats.rules import read_game as read_game
    from bjcalc.game.chart import Chart as Chart
    from bjcalc.game.chart import Row as Row
    from bjcalc.game.game import Game as Game
    from bjcalc.game.game import preset as preset
    from bjcalc.game.game import preset_names as preset_names
    from bjcalc.game.rules import Rules as Rules
    from bjcalc.game.shoe import Shoe as Shoe

# Each module loads when one of its names is first used, so that commands start quickly.
_PUBLIC = {
    "analysis.audit": "Audit Evidence Reading audit",
    "analysis.changes": "Explanation",
    "analysis.chart": "CellValues ChartException ValuedChart value_chart",
    "analysis.compiled": "CompiledChart",
    "analysis.count": "CountEdge Counting Index count",
    "analysis.cut_card": "CutCardEdge cut_card_edge",
    "analysis.dealer": "DealerOutcomes dealer_outcomes",
    "analysis.edge": "Edge house_edge",
    "analysis.insurance": "Wager insurance",
    "analysis.risk": "Risk risk",
    "analysis.session": "Ruin Session",
    "analysis.side": "SideBet SideBets side_bets",
    "analysis.strategy": "best_chart",
    "analysis.sweep": "Swept rule_grid sweep_rules sweep_shoes",
    "analysis.tables": "ReferenceTables reference_tables",
    "analysis.verify": "Verification verify_edge verify_hand",
    "check.chart": "ChartCheck Mistake check_chart",
    "check.deals": "Deal deals",
    "check.evs": "EvsCheck Mismatch check_evs",
    "check.result": "ResultCheck check_result",
    "check.rounds": "Fault RoundsCheck check_rounds",
    "engine.situation": "HandValues",
    "engine.solve": "Solution solve solve_hand",
    "errors": "AmbiguousError ImpossibleError InputError",
    "formats.chart": "ChartReading read_chart",
    "formats.rules": "read_game",
    "game.chart": "Chart Row",
    "game.game": "Game preset preset_names",
    "game.rules": "Rules",
    "game.shoe": "Shoe",
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names.split()}
__all__ = sorted(_MODULE_OF)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'bjcalc' has no attribute {name!r}")
        return getattr(import_module(f"bjcalc.{_MODULE_OF[name]}"), name)
