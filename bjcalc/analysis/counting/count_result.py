"""What `count` finds."""

from collections.abc import Mapping
from dataclasses import dataclass

from bjcalc.analysis.counting.betting import Betting
from bjcalc.analysis.counting.break_even import Index
from bjcalc.analysis.counting.by_count import AtCount
from bjcalc.analysis.counting.money import Money
from bjcalc.game.charts.chart import Chart
from bjcalc.game.charts.indices import IndexPlay
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe


@dataclass(frozen=True, kw_only=True)
class CountEdge:
    """The player's edge at one true count, on a full-size shoe with the expected mix. Approximate.

    Attributes:
        true_count: The true count.
        basic: A round's EV under the fixed chart, in initial bets.
        optimal: The same under best play for that count.
    """

    true_count: float
    basic: float
    optimal: float


@dataclass(frozen=True, kw_only=True)
class Dealing:
    """How the shoes behind a counter's sampled figures were dealt and played.

    Attributes:
        penetration: The cards in front of the cut card.
        strategy: The strategy: `basic`, `mimic`, `never-bust`, or `chart` for a given one.
        plays: The index plays that were used. Insurance is taken only if it is among them.
        ignored: The plays that were asked for, but that this game does not offer.
        no_gain: The plays that were left out because they gain at no count.
        sampled_plays: Whether the plays' counts were found by sampling, and not given.
        true_count: True if the counts are true counts, and false if they are running counts.
        rounding: How a count becomes a whole number: `floor`, `truncate` or `nearest`.
        irc: The initial running count.
        shoes: The number of shoes dealt.
        rounds: The number of rounds dealt.
        seed: The seed of the sampling.
    """

    penetration: int
    strategy: str
    plays: tuple[IndexPlay, ...]
    ignored: tuple[IndexPlay, ...]
    no_gain: tuple[IndexPlay, ...]
    sampled_plays: bool
    true_count: bool
    rounding: str
    irc: float
    shoes: int
    rounds: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class Counting:
    """What a counting system is worth in a game.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        system: The system's name.
        tags: What each rank adds to the running count.
        removal: By rank, the exact change in best play's EV when one such card leaves the shoe, in
            initial bets.
        betting_correlation: The correlation of the tags with the effects of removal.
        insurance_correlation: The correlation of the tags with what helps insurance.
        edges: The edge at each true count, on a full-size shoe and without insurance.
        indices: Where plays change, the most valuable first. If shoes were dealt, only those that
            clearly gain.
        playing_efficiency: Griffin's measure of how well the tags guide play, from 0 to 1.
            Approximate.
        dealing: How the sampled shoes were dealt and played; None if none were.
        by_count: The frequency, edge and variance of each count, as shoes are dealt.
        betting: What the bets win and risk, in smallest bets; None without bets.
        money: The same in money and hours.
        chart: The chart that is played, and that the indices depart from.
    """

    rules: Rules
    shoe: Shoe
    system: str
    tags: Mapping[str, float]
    removal: Mapping[str, float]
    betting_correlation: float
    insurance_correlation: float
    edges: tuple[CountEdge, ...]
    indices: tuple[Index, ...]
    playing_efficiency: float
    dealing: Dealing | None
    by_count: tuple[AtCount, ...]
    betting: Betting | None
    money: Money | None
    chart: Chart
