"""What a player's choices cost against best play."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from bjcalc.analysis.side_bets.insurance import insurance
from bjcalc.check.logs.replay import Decision
from bjcalc.engine.solution import Solution, solve, values_of
from bjcalc.game.cards import ACE
from bjcalc.game.charts.rows import Column, column_of
from bjcalc.game.hand import Hand
from bjcalc.game.round import INSURANCE_STAKE, SWITCH_STEPS
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import TIE

_Name = tuple[str, Column, str, str]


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
        self.times: Counter[_Name] = Counter()
        self.cost: dict[_Name, float] = {}
        self._insurance = lru_cache(lambda cards: float(insurance(shoe, cards).ev))
        self._regret = lru_cache(maxsize=50_000)(self._value)

    @cached_property
    def solution(self) -> Solution:
        return solve(self.rules, shoe=self.shoe)

    def add(self, decisions: tuple[Decision, ...], bet: float) -> None:
        for decision in decisions:
            if regret := self._regret(decision):
                self._record(*regret, bet)

    def add_insurance(self, cards: tuple[int, ...], bet: float, *, taken: bool) -> None:
        gain = INSURANCE_STAKE * self._insurance(cards) * (1 if taken else -1)
        if gain < 0:
            choices = ("insure", "decline") if taken else ("decline", "insure")
            self._record(("any hand", ACE, *choices), -gain, bet)

    def dearest_first(self) -> tuple[Misplay, ...]:
        return tuple(
            Misplay(
                hand=name[0],
                up=name[1],
                played=name[2],
                best=name[3],
                times=self.times[name],
                cost=cost,
            )
            for name, cost in sorted(self.cost.items(), key=lambda item: -item[1])
        )

    def _record(self, name: _Name, cost: float, bet: float) -> None:
        self.times[name] += 1
        self.cost[name] = self.cost.get(name, 0) + cost * bet

    def _value(self, decision: Decision) -> tuple[_Name, float] | None:
        situation, legal, action = decision
        values, hand = values_of(self.solution, situation), _in_words(situation.hand)
        if legal == SWITCH_STEPS and values.switch:
            hand = "any two hands"
            ev = {choice: 2 * value for choice, value in values.switch.items()}
        else:
            ev = {choice: value for choice, value in values.ev.items() if choice in legal}
        best = max(ev, key=ev.__getitem__)
        cost = ev[best] - ev[action]
        if early := values.before_peek:  # surrender was weighed before the peek, the rest after it
            playing = {choice: value for choice, value in ev.items() if choice != "surrender"}
            lead, best = early["surrender"] - early["play"], values.best
            later = max(playing.values()) - ev[action]
            cost = -lead if action == "surrender" else max(lead, 0) + later
        return ((hand, column_of(situation.shown), action, best), cost) if cost > TIE else None


def _in_words(hand: Hand) -> str:
    return (
        f"{hand}, doubled" if hand.doubles else f"{hand}, on a free bet" if hand.free else str(hand)
    )
