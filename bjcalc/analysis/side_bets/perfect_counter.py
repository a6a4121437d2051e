"""Whether a side bet can be counted: effects of removal, and what a perfect counter wins."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bjcalc.analysis.side_bets.bet_terms import BetTerms
from bjcalc.analysis.side_bets.cases import FACE_OF, FACES
from bjcalc.errors import ImpossibleError
from bjcalc.frozen import FrozenDict
from bjcalc.numeric import Array
from bjcalc.progress import track

_BATCH = 500
_SAMPLES, _FEWEST_SAMPLES, _MOST_WORK = 40_000, 4_000, 1e9
"""By default, a bet with many terms gets fewer sampled shoes."""


@dataclass(frozen=True, kw_only=True)
class PerfectCounter:
    """What a player wins who knows every card gone, and stakes 1 whenever a side bet gains.
    Sampled.

    Attributes:
        penetration: The cards in front of the cut card. Rounds start at every depth before it
            alike.
        win_per_100: The win in 100 rounds dealt, in stakes.
        standard_error: The standard error of `win_per_100`.
        bet_share: The share of rounds on which the bet is made.
        samples: The number of shoes dealt.
        seed: The seed of the sampling.
    """

    penetration: int
    win_per_100: float
    standard_error: float
    bet_share: float
    samples: int
    seed: int


def effects_of_removal(
    terms: BetTerms, shoe: Array, nets: Sequence[Fraction]
) -> Mapping[str, float]:
    """The change in the bet's value when one card of each rank goes, averaged over its suits."""
    cards = np.flatnonzero(shoe)
    one_removed = shoe - np.eye(len(shoe), dtype=int)[cards]  # [the card removed, card]
    evs = terms.values(np.vstack([shoe, one_removed]), nets)
    effects = evs[1:] - evs[0]
    sums = np.bincount(FACE_OF[cards], shoe[cards] * effects)  # [face]
    counts = np.bincount(FACE_OF[cards], shoe[cards])
    return FrozenDict(
        {FACES[face]: float(sums[face] / counts[face]) for face in np.flatnonzero(counts)}
    )


def counter(
    terms: BetTerms, shoe: Array, nets: Sequence[Fraction], cut: int, samples: int | None, seed: int
) -> PerfectCounter:
    """Deal shoes to random depths before the cut card, and price the bet on what is left."""
    if shoe.sum() - cut + 1 < len(terms.drawn):
        raise ImpossibleError(f"dealing {cut} of {shoe.sum()} cards leaves too few for this bet")
    affordable = int(_MOST_WORK / max(terms.drawn.size, 1))
    samples = samples or min(max(affordable, _FEWEST_SAMPLES), _SAMPLES)
    random, cards = np.random.default_rng(seed), np.repeat(np.arange(len(shoe)), shoe)
    batches = []
    for start in track(range(0, samples, _BATCH), "Dealing shoes"):
        depths = random.integers(cut, size=min(_BATCH, samples - start))
        gone = [
            np.bincount(random.choice(cards, depth, replace=False), minlength=len(shoe))
            for depth in depths
        ]
        batches.append(terms.values(shoe - np.array(gone), nets))
    gains = np.maximum(np.concatenate(batches), 0)
    return PerfectCounter(
        penetration=cut,
        win_per_100=100 * float(gains.mean()),
        standard_error=100 * float(gains.std(ddof=1)) / math.sqrt(samples),
        bet_share=float((gains > 0).mean()),
        samples=samples,
        seed=seed,
    )
