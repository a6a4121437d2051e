"""What a player's choices cost against best play."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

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
        self._cached_cost = lru_cache(maxsize=50_000)(self._cost_of)

    @cached_property
    def solution(self) -> Solution:
        return solve(self.rules, shoe=self.shoe)

    def add(self, decisions: tuple[Decision, ...], bet: float) -> None:
        for decision in decisions:
            if misplay := self._cached_cost(decision):
                self._record(*misplay, bet)

    def add_insurance(self, cards: tuple[int, ...], bet: float, *, taken: bool) -> None:
        gain = INSURANCE_STAKE * self._insurance_ev(cards) * (1 if taken else -1)
        if gain < 0:
            choices = ("insure", "decline") if taken else ("decline", "insure")
            self._record(_MisplayKey("any hand", ACE, *choices), -gain, bet)

    def costliest_first(self) -> tuple[Misplay, ...]:
        return tuple(
            Misplay(**choice._asdict(), times=self.times[choice], cost=cost)
            for choice, cost in sorted(self.cost.items(), key=lambda item: -item[1])
        )

    def _record(self, choice: _MisplayKey, cost: float, bet: float) -> None:
        self.times[choice] += 1
        self.cost[choice] = self.cost.get(choice, 0) + cost * bet

    def _cost_of(self, decision: Decision) -> tuple[_MisplayKey, float] | None:
        """What the decision loses against best play, in bets; None if it is a best play."""
        situation, legal, action = decision.situation, decision.legal, decision.action
        values, hand = values_of(self.solution, situation), _in_words(situation.hand)
        if legal == SWITCH_STEPS and values.switch:
            hand = "any two hands"
            ev = {choice: 2 * value for choice, value in values.switch.items()}
        else:
            ev = {choice: value for choice, value in values.ev.items() if choice in legal}
        best = max(ev, key=ev.__getitem__)
        cost = ev[best] - ev[action]
        if (
            before_peek := values.before_peek
        ):  # surrender was weighed before the peek, the rest after it
            playing = {choice: value for choice, value in ev.items() if choice != "surrender"}
            gain_by_surrender, best = before_peek["surrender"] - before_peek["play"], values.best
            loss_after_peek = max(playing.values()) - ev[action]
            cost = (
                -gain_by_surrender
                if action == "surrender"
                else max(gain_by_surrender, 0) + loss_after_peek
            )
        if cost <= TIE:
            return None
        return _MisplayKey(hand, column_of(situation.shown), action, best), cost


def _in_words(hand: Hand) -> str:
    if hand.doubles:
        return f"{hand}, doubled"
    return f"{hand}, on a free bet" if hand.free else str(hand)
