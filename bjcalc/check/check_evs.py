"""Judging another program's table of EVs."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from bjcalc.analysis.audit.neighbours import Closest
from bjcalc.arguments import public
from bjcalc.check.evs.comparison import ROUNDING, Mismatch, compare, mismatches_in, with_tolerances
from bjcalc.check.evs.diagnosis import Diagnosis, action_that_fits, diagnose, question_the_guesses
from bjcalc.errors import InputError
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, Splits, refuse_full
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.layouts.sources import Source
from bjcalc.readers.charts.read_evs import read_evs
from bjcalc.readers.files import name_of, naming
from bjcalc.readers.tables.headings import ColumnNames


@dataclass(frozen=True, kw_only=True)
class EvsCheck:
    """Another program's EVs, held against bjcalc's.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        compared: The number of values compared.
        skipped: The number of values for plays that the rules forbid, or for hands that the shoe
            cannot deal.
        tolerance: The most that any value was allowed to be off, in initial bets.
        least_tolerance: The same for the values with the most decimal places.
        mismatches: The values that are off by more than their tolerance, the furthest first.
        diagnosis: The likely causes, in words.
        fits_better: The game that the diagnosis points to, or None.
        noise: If the values look simulated, the standard deviation of their errors in initial bets;
            else None.
        outliers: The values that noise does not explain.
        assumptions: What was assumed in reading the values.
    """

    rules: Rules
    shoe: Shoe
    compared: int
    skipped: int
    tolerance: float
    least_tolerance: float
    mismatches: tuple[Mismatch, ...]
    diagnosis: tuple[str, ...]
    fits_better: Closest | None
    noise: float | None
    outliers: tuple[Mismatch, ...]
    assumptions: tuple[str, ...]

    @property
    def agrees(self) -> bool:
        """Whether every value is within its tolerance."""
        return not self.mismatches


@public
def check_evs(
    path: Source,
    rules: Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    tolerance: float | None = None,
    columns: ColumnNames | None = None,
    sheet: str | None = None,
) -> EvsCheck:
    """Compare another program's EVs with bjcalc's, and diagnose any that differ.

    A value may be off by `tolerance` or, with none, by a unit in its last place up to 0.005.
    """
    if tolerance is not None and not 0 <= tolerance < 100:
        raise InputError(f"the tolerance is a share of the bet, such as 1e-4, not {tolerance:g}")
    shoe = Shoe.of(rules, shoe)
    splits = refuse_full(splits, "are too slow to diagnose with")
    values, assumptions = read_evs(path, rules.dealer_shows, columns, sheet)
    values = with_tolerances(values, tolerance, assumptions)

    actions_in_name = labels.actions_in(Path(name_of(path)).stem)
    if action := action_that_fits(values, actions_in_name, rules, shoe, splits, by_factor=1):
        values = [value if value.action else replace(value, action=action) for value in values]
        assumptions.append(f"its values are those of {action}, as the file's name says")
    elif any(value.total and not value.action for value in values):
        assumptions.append("values under no action's name are those of the best action")
    if not shoe.infinite and any(value.total for value in values):
        assumptions.append("a total is held against the mean of its shortest hands, pairs apart")

    compared = compare(values, rules, shoe, splits)
    if not compared:
        raise InputError(f"{name_of(path)}: none of its values is for a legal play under {rules}")
    if lines := [pair.stated.line for pair in compared if math.isnan(pair.stated.value)]:
        raise InputError(f"{name_of(path)}: line {lines[0]}: a legal play's value is NaN")
    mismatches = mismatches_in(compared)
    diagnosis, hints = Diagnosis(), []
    if mismatches:
        diagnosis = diagnose(compared, rules, shoe, splits)
        fitting = diagnosis.closest or Closest((), rules, shoe, splits, len(mismatches))
        if diagnosis.noise:
            values = list(map(diagnosis.noise.allowed_in, values))
        with naming(path):
            hints = question_the_guesses(values, fitting.rules, fitting.shoe, fitting.splits)
    tolerances = [max(pair.stated.precision, ROUNDING) for pair in compared]
    return EvsCheck(
        rules=rules,
        shoe=shoe,
        compared=len(compared),
        skipped=len(values) - len(compared),
        tolerance=max(tolerances),
        least_tolerance=min(tolerances),
        mismatches=tuple(mismatches),
        diagnosis=(*diagnosis.causes, *hints),
        fits_better=diagnosis.closest,
        noise=diagnosis.noise.standard_deviation if diagnosis.noise else None,
        outliers=diagnosis.outliers,
        assumptions=tuple(assumptions),
    )
