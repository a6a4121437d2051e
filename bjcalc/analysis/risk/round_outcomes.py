"""A round's outcomes: by what happened, and by what it nets."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bjcalc.engine.results.moments import variance
from bjcalc.engine.results.round_endings import ROUNDING, OneHand, round_endings
from bjcalc.engine.solution import Solution
from bjcalc.frozen import FrozenDict
from bjcalc.game.moves import GiveUp, net
from bjcalc.game.pays import Ratio
from bjcalc.game.rules.pay_rows import felt_name
from bjcalc.game.rules.rules import Rules

NATURAL, DEALER_NATURAL, SPLIT = "player's natural", "dealer's natural", "split"
_BEFORE_PAYS = (NATURAL, DEALER_NATURAL, SPLIT, "surrender", "rescue")
_AFTER_PAYS = ("double", "bust", "dealer's bust", "showdown")
_RESULTS = {1: "won", 0: "pushed", -1: "lost"}
_NET_DIGITS = 9


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """One way that a round can end. A round counts under the first event that fits it.

    Attributes:
        event: What happened, and whether the round was won, pushed or lost.
        probability: Its chance.
        contribution: Its share of the round's EV, in initial bets.
    """

    event: str
    probability: float
    contribution: float


class Outcomes(NamedTuple):
    """In Switch, all but the variance are for one of the two hands."""

    events: tuple[Outcome, ...]
    distribution: Mapping[float, float]
    approximated: float
    variance: float
    by_dealer: tuple[Mapping[float, float], ...]
    """The parts of `distribution` for each thing that the dealer shows and each way to end."""


def outcomes(solved: Solution) -> Outcomes:
    rules, endings = solved.rules, round_endings(solved)
    ways = [
        (
            _event(rules, way),
            float(net(rules, way.hand, way.effect, way.ending)),
            way.chance,
            way.dealer,
        )
        for way in endings.unsplit
    ]
    ways += [
        (DEALER_NATURAL if way.dealer_natural else SPLIT, way.net, way.chance, way.dealer)
        for way in endings.split
    ]
    by_dealer: dict[Hashable, dict[float, float]] = defaultdict(lambda: defaultdict(float))
    by_net: dict[float, float] = defaultdict(float)
    by_event: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0, 0.0])
    exact_nets: dict[float, float] = {}
    for event, own_gain, chance, dealer in ways:
        gain = exact_nets.setdefault(round(own_gain, _NET_DIGITS), own_gain) + 0.0
        by_net[gain] += chance
        by_dealer[dealer][gain] += chance
        sums = by_event[event, _result(gain)]
        sums[:] = sums[0] + chance, sums[1] + chance * gain
    order = dict.fromkeys([*_BEFORE_PAYS, *map(felt_name, rules.pays), *_AFTER_PAYS])
    of_rows = {(felt_name(row), _result(row.pays)) for row in rules.pays}
    events = tuple(
        Outcome(event=f"{event}, {result}", probability=chance, contribution=share)
        for event in order
        for result in _RESULTS.values()
        for chance, share in [by_event[event, result]]
        if chance > ROUNDING or (event, result) in of_rows
    )
    distribution = FrozenDict({gain: p for gain, p in sorted(by_net.items()) if p > ROUNDING})
    if endings.approximated or rules.switch:
        spread = variance(solved)
    else:
        spread = max(sum(chance * gain**2 for gain, chance in by_net.items()) - solved.ev**2, 0)
    return Outcomes(events, distribution, endings.approximated, spread, tuple(by_dealer.values()))


def _result(gain: float | Ratio) -> str:
    return _RESULTS[(gain > 0) - (gain < 0)]


def _event(rules: Rules, way: OneHand) -> str:
    hand, effect, ending = way.hand, way.effect, way.ending
    row = min(rules.paytable.matching(hand, ending), default=len(rules.pays))
    if row < len(rules.pays) and not (hand.busted or isinstance(effect, GiveUp)):
        return felt_name(rules.pays[row])
    if hand.natural or ending.natural:
        return NATURAL if hand.natural else DEALER_NATURAL
    if isinstance(effect, GiveUp):
        return "rescue" if hand.doubles else "surrender"
    if hand.doubles:
        return "double"
    return "bust" if hand.busted else "dealer's bust" if ending.busted else "showdown"
