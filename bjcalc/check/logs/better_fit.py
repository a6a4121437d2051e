"""The game that faulty rounds fit better than the one named, if there is one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Generic, TypeVar

from bjcalc.analysis.audit.neighbours import descend, single_changes
from bjcalc.engine.solution import solve
from bjcalc.game.rules.game import preset
from bjcalc.game.rules.rules import Rules
from bjcalc.game.rules.rules_files import preset_names
from bjcalc.game.shoe import Shoe
from bjcalc.progress import track

R = TypeVar("R")
FaultFinder = Callable[[Rules, Shoe], Callable[[R], object]]
"""For a game, the test of whether a round has a fault in it."""

_MOST_KEPT, _MOST_FAULTY_KEPT = 100_000, 20_000
_FAULTY_SAMPLE, _SOUND_SAMPLE, _SEARCHES = 40, 300, 3
_MOST_LEFT = 0.75
"""Another game counts only if it leaves no more than this share of the faulty rounds."""
_FEWEST_FOR_A_PRESET = 10
"""Some preset or other happens to excuse almost any fault that occurs only a few times."""
_RARE_RULES = (
    "SPL4 SPL5 SPL6 SPL7 D8 D11 OBBO play_21=true pairs=rank double_soft=any "
    "surrender_after_split=true surrender_any_cards=true"
)
_TIES_ON_21 = (
    'pays=[{total=21,dealer_total=21,pays="push"}] '
    'pays=[{total=21,natural=false,dealer_natural=true,pays="push"}]'
)
"""Engines that compare totals alone, such as Gymnasium's, let a natural tie with another 21."""


@dataclass(frozen=True, kw_only=True)
class BetterFit:
    """A game under which fewer rounds have a fault.

    Attributes:
        rules: That game's rules.
        rounds: The rounds that were tried under it: all that can be read, unless the log is very
            long.
        faulty_rounds: How many of those still have a fault.
        house_edge: That game's house edge under best play, as a fraction of the bet.
        named_house_edge: The same for the game that was named.
    """

    rules: Rules
    rounds: int
    faulty_rounds: int
    house_edge: float
    named_house_edge: float


class KeptRounds(Generic[R]):
    """The first rounds of a log, to be tried under other rules."""

    def __init__(self) -> None:
        self.sound: list[R] = []
        self.faulty: list[R] = []

    def add(self, played: R, *, faulty: bool) -> None:
        kept, most = (self.faulty, _MOST_FAULTY_KEPT) if faulty else (self.sound, _MOST_KEPT)
        if len(kept) < most:
            kept.append(played)


def better_fit(
    rules: Rules, shoe: Shoe, kept: KeptRounds[R], finder: FaultFinder[R]
) -> BetterFit | None:
    """A sample steers the search, and its result is held against all the rounds.

    If some still fail, they join the sample for another search.
    """
    rounds, sound = kept.faulty + kept.sound, _spread(kept.sound, _SOUND_SAMPLE)
    best, fewest = (rules, shoe), len(kept.faulty)
    failing, suspect, tried = kept.faulty, list[R](), {best}
    for _ in range(_SEARCHES if failing else 0):
        suspect += _spread(failing, _FAULTY_SAMPLE)
        if (game := _closest_game(rules, shoe, suspect, sound, finder)) in tried:
            break
        tried.add(game)
        failing = list(filter(finder(*game), track(rounds, "Trying another game")))
        if len(failing) < fewest:
            best, fewest = game, len(failing)
        if not failing:
            break
    if best == (rules, shoe) or fewest > _MOST_LEFT * len(kept.faulty):
        return None
    return BetterFit(
        rules=best[0],
        rounds=len(rounds),
        faulty_rounds=fewest,
        house_edge=-solve(best[0], shoe=best[1]).ev,
        named_house_edge=-solve(rules, shoe=shoe).ev,
    )


def _closest_game(
    rules: Rules, shoe: Shoe, suspect: list[R], sound: list[R], finder: FaultFinder[R]
) -> tuple[Rules, Shoe]:
    """Change rule after rule, of the named game and of the preset that fits best.

    The fewest faults win, and then the fewest changes, of which taking a preset is two.
    """

    def faults(rounds: list[R], game: Rules, its_shoe: Shoe) -> int:
        return len(list(filter(finder(game, its_shoe), rounds)))

    def closest_to(start: Rules, its_shoe: Shoe, changes: int) -> tuple[float, int, Rules, Shoe]:
        least = inf

        def distance(game: Rules, its_shoe: Shoe, _splits: str) -> float:
            nonlocal least
            count = faults(suspect, game, its_shoe)
            if count < least:  # or else it has lost, whatever the sound rounds say
                count += faults(sound, game, its_shoe)
                least = min(least, count)
            return count

        closest = descend(start, its_shoe, _suspects(start), distance)
        return closest.distance, changes + len(closest.changes), closest.rules, closest.shoe

    ends = [closest_to(rules, shoe, 0)]
    few_changes_fit = ends[0][:2] <= (0, 2)
    if shoe == Shoe.of(rules) and len(suspect) >= _FEWEST_FOR_A_PRESET and not few_changes_fit:
        games = [(game, Shoe.of(game)) for game in (preset(name).rules for name in preset_names())]
        ends.append(closest_to(*min(games, key=lambda game: faults(suspect + sound, *game)), 2))
    return min(ends, key=lambda end: end[:2])[2:]


def _suspects(rules: Rules) -> str:
    """Each usual value of a classic rule, each other rule dropped, and a few rare ones."""
    words = [word.text for (word,) in single_changes(rules) if " " not in word.text]
    has_own_pays = len(rules.pays) > 1
    return " ".join([*words, _RARE_RULES, "" if has_own_pays else _TIES_ON_21])


def _spread(rounds: Sequence[R], count: int) -> list[R]:
    """About so many, evenly spaced."""
    return list(rounds[:: max(len(rounds) // count, 1)])
