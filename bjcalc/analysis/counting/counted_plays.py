"""The index plays that a chart prints, and the count that they go by."""

from typing import NamedTuple

from bjcalc.analysis.counting.count import count
from bjcalc.analysis.counting.count_result import Counting
from bjcalc.analysis.counting.counter import CardCounter
from bjcalc.analysis.counting.wanted_plays import Indices, wanted_plays
from bjcalc.game.charts.chart import Chart
from bjcalc.game.charts.indices import IndexPlay, applies
from bjcalc.game.count_systems import System, SystemLike
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe


class CountedPlays(NamedTuple):
    plays: tuple[IndexPlay, ...]
    system: str
    irc: float | None
    """None if they go by the true count."""
    rounding: str
    sampled: bool
    """Whether their counts were found here, and not given."""
    left_out: tuple[IndexPlay, ...]
    """Those that the game lacks, or in which they gain nothing."""

    @staticmethod
    def of(counting: Counting) -> "CountedPlays":
        dealing = counting.dealing
        assert dealing
        return CountedPlays(
            plays=dealing.plays,
            system=counting.system,
            irc=None if dealing.true_count else dealing.irc,
            rounding=dealing.rounding,
            sampled=dealing.sampled_plays,
            left_out=dealing.ignored + dealing.no_gain,
        )


def index_plays(
    rules: Rules,
    shoe: Shoe,
    chart: Chart,
    indices: Indices,
    system: SystemLike,
    irc: float | None,
    spread: str | None,
) -> CountedPlays:
    """Those of `indices` that the game offers, for a chart to print."""
    counter = CardCounter.of(System.of(system), rules, shoe, "floor", irc)
    wanted = wanted_plays(indices, rules, shoe, counter)
    if not (wanted.most or wanted.needs_own_counts):
        offered = tuple(play for play in wanted.plays if applies(play, rules, chart))
        lacked = tuple(play for play in wanted.plays if play not in offered)
        start = None if counter.true_count else counter.start
        return CountedPlays(offered, counter.system.name, start, counter.rounding, False, lacked)
    counting = count(
        rules, system=system, shoe=shoe, strategy=chart, indices=indices, spread=spread, irc=irc
    )
    return CountedPlays.of(counting)
