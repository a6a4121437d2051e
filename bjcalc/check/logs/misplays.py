"""What a player's choices cost against best play."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from bjcalc.analysis.side_bets.insurance import insurance
from bjcalc.check.logs.logged_player import Decision, LoggedPlay
from bjcalc.engine.solution import Solution, evs_of, solve, values_of
from bjcalc.game.cards import ACE
from bjcalc.game.charts.rows import Column, column_of
from bjcalc.game.dealer import Shown, as_up
from bjcalc.game.hand import Hand
from bjcalc.game.round import INSURANCE_STAKE, SWITCH_STEPS
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.game.situation import Situation
from bjcalc.numeric import TIE
from bjcalc.progress import track

_MOST_WAITING = 100_000
"""Rounds are valued together, up to this many, so that each decision is valued once."""


class _MisplayKey(NamedTuple):
    """Misplays that agree in all of this are reported as one."""

    hand: str
    up: Column
    played: str
    best: str


@dataclass(frozen=True, kw_only=True)
class Misplay:
    hand: str
    up: Column
    played: str
    best: str
    times: int
    cost: float
    """The expected loss of all those times together, in the log's money."""


class Misplays:
    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, shoe
        self.times: Counter[_MisplayKey] = Counter()
        self.cost: dict[_MisplayKey, float] = {}
        self._insurance_ev = lru_cache(lambda cards: float(insurance(shoe, cards).ev))
        self._unvalued: defaultdict[tuple[LoggedPlay, Shown], list[float]] = defaultdict(list)
        """The bet of each round in which a play came."""
        self._waiting = 0
        """How many rounds those are."""

    @cached_property
    def solution(self) -> Solution:
        return solve(self.rules, shoe=self.shoe)

    def add(self, play: LoggedPlay, shown: Shown, bet: float) -> None:
        self._unvalued[play, shown].append(bet)
        self._waiting += 1
        if self._waiting > _MOST_WAITING:
            self._value_plays()

    def add_insurance(self, cards: tuple[int, ...], bet: float, *, taken: bool) -> None:
        gain = INSURANCE_STAKE * self._insurance_ev(cards) * (1 if taken else -1)
        if gain < 0:
            choices = ("insure", "decline") if taken else ("decline", "insure")
            self._record(_MisplayKey("any hand", ACE, *choices), -gain * bet, times=1)

    def costliest_first(self) -> tuple[Misplay, ...]:
        self._value_plays()
        return tuple(
            Misplay(**choice._asdict(), times=self.times[choice], cost=cost)
            for choice, cost in sorted(self.cost.items(), key=lambda item: -item[1])
        )

    def _record(self, choice: _MisplayKey, cost: float, times: int) -> None:
        self.times[choice] += times
        self.cost[choice] = self.cost.get(choice, 0) + cost

    def _value_plays(self) -> None:
        bets_on: defaultdict[tuple[Decision, Shown], list[float]] = defaultdict(list)
        for (play, shown), bets in self._unvalued.items():
            for decision in play.decisions:
                bets_on[decision, shown] += bets
        for (decision, shown), bets in track(bets_on.items(), "Misplays"):
            if misplay := _misplay(self.solution, decision, shown):
                choice, cost = misplay
                self._record(choice, cost * sum(bets), times=len(bets))
        self._unvalued.clear()
        self._waiting = 0


def _misplay(
    solution: Solution, decision: Decision, shown: Shown
) -> tuple[_MisplayKey, float] | None:
    """The misplay and its cost in bets; None for a best play."""
    situation = replace(decision.situation, up=as_up(shown))
    best, cost = _best_and_cost(solution, situation, decision)
    if cost <= TIE:
        return None
    hand = "any two hands" if decision.legal == SWITCH_STEPS else _in_words(situation.hand)
    return _MisplayKey(hand, column_of(shown), decision.action, best), cost


def _best_and_cost(
    solution: Solution, situation: Situation, decision: Decision
) -> tuple[str, float]:
    """The best play, and what the decision loses against it, in bets."""
    legal, action = decision.legal, decision.action
    ev: dict[str, float]
    if legal == SWITCH_STEPS:
        means = values_of(solution, situation).switch or {}
        ev = {choice: 2 * mean for choice, mean in means.items()}
    else:
        ev = {choice: ev for choice, ev in evs_of(solution, situation).items() if choice in legal}
    if not (solution.rules.early_surrender and "surrender" in legal):
        best = max(ev, key=ev.__getitem__)
        return best, ev[best] - ev[action]
    values = values_of(solution, situation)
    assert values.before_peek
    # Surrender was weighed before the peek, and the rest after it.
    gain_by_surrender = values.before_peek["surrender"] - values.before_peek["play"]
    if action == "surrender":
        return values.best, -gain_by_surrender
    best_after_peek = max(value for choice, value in ev.items() if choice != "surrender")
    return values.best, max(gain_by_surrender, 0) + best_after_peek - ev[action]


def _in_words(hand: Hand) -> str:
    if hand.doubles:
        return f"{hand}, doubled"
    return f"{hand}, on a free bet" if hand.free else str(hand)
