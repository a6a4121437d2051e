"""Testing an engine by playing it: stacked rounds, forbidden actions, and then random rounds."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from bjcalc.arguments import WrongTypeError, public
from bjcalc.check.check_rounds import RoundsCheck
from bjcalc.check.deals.deals import as_deal, covering_rounds
from bjcalc.check.deals.odd_rounds import OddRound
from bjcalc.check.deals.scripted_rounds import Script
from bjcalc.check.engines.exchanges import Engine, Exchange, exchange
from bjcalc.check.engines.forbidden import forbidden_versions, tempting_rounds
from bjcalc.check.engines.probes import SPARE_CARDS, probe
from bjcalc.check.engines.referee import Referee
from bjcalc.check.logs.better_fit import KeptRounds, better_fit
from bjcalc.check.logs.judge import MOST_LISTED, Fault
from bjcalc.check.logs.logged_player import FaultKind
from bjcalc.check.logs.manners import Manner
from bjcalc.errors import InputError, quote
from bjcalc.frozen import FrozenDict
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe
from bjcalc.progress import track
from bjcalc.readers.logs.logged_round import LoggedRound

_MOST_ROUNDS = 10_000_000
_RANDOM_ROUND = Script(switch=None, fair=True)


@dataclass(frozen=True, kw_only=True)
class FaultyRound:
    """The shortest round that has one kind of fault.

    Attributes:
        kind: The kind of fault, such as `wrong_payout`.
        message: What is wrong, in words.
        cards: The number of cards that the engine dealt.
        request: What was sent to the adapter. It can be sent again.
        answer: What the adapter answered.
        right: The answer that was due.
    """

    kind: FaultKind
    message: str
    cards: int
    request: Mapping[str, Any]
    answer: Mapping[str, Any]
    right: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class EngineCheck(RoundsCheck):
    """An engine, played through an adapter. A fault's `line` is its round's number.

    Attributes:
        manner: How the engine was found to deal.
        immaterial: The fields of `manner` that make no difference in this game.
        stacked_rounds: The number of stacked rounds played.
        forbidden_rounds: The number of rounds with an action that the rules forbid.
        random_rounds: The number of random rounds. `mean_net` and `fault_cost` are for these.
        shortest: The shortest round with each kind of fault.
    """

    manner: Manner
    immaterial: tuple[str, ...]
    stacked_rounds: int
    forbidden_rounds: int
    random_rounds: int
    shortest: tuple[FaultyRound, ...]


@public
def check_engine(
    play: Callable[[dict[str, Any]], Mapping[str, Any]],
    rules: Rules = DEFAULT_RULES,
    *,
    rounds: int = 10_000,
    seed: int = 0,
) -> EngineCheck:
    """Play an engine through a function, and find each rule that it breaks.

    `play` takes a round's `shoe`, `actions`, `insurance` and `bet`, and gives it as a log would.

    `rounds` is the number of random ones, which follow the stacked ones.
    """
    if not callable(play):
        raise WrongTypeError(f"check_engine: play is a function, not {quote(play)}")
    if not 0 <= rounds <= _MOST_ROUNDS:
        raise InputError(f"the random rounds run from 0 to {_MOST_ROUNDS:,}, not {rounds:,}")
    trial = _Trial(play, rules)
    trial.play_stacked_rounds()
    trial.play_random_rounds(rounds, Random(seed))
    return trial.result()


class _Trial:
    def __init__(self, play: Engine, rules: Rules) -> None:
        self.play, self.rules, self.shoe = play, rules, Shoe.of(rules)
        self.manner, self.immaterial, self.lists_legal = probe(play, rules)
        self.referee = Referee(self.manner, rules, self.shoe)
        self.rounds, self.fault_counts = Counter[str](), Counter[FaultKind]()
        self.faults: list[Fault] = []
        self.shortest: dict[FaultKind, FaultyRound] = {}
        self.kept = KeptRounds[Exchange]()
        self.net = self.cost = 0.0
        self.priced = self.unpriced = 0

    def play_stacked_rounds(self) -> None:
        """An engine that lists the legal actions is judged by that list, and need not refuse."""
        rules, manner, random = self.rules, self.manner, Random(0)
        tempting = [OddRound(rules, self.shoe, random, script) for script in tempting_rounds(rules)]
        for played in track([*tempting, *covering_rounds(rules)], "Stacked rounds"):
            deal = as_deal(played, manner, SPARE_CARDS)
            if not self._passes(exchange(self.play, deal), "stacked"):
                continue
            for version in forbidden_versions(rules, manner, deal, at_choices=not self.lists_legal):
                self._passes(exchange(self.play, version, forbidden=True), "forbidden")

    def play_random_rounds(self, count: int, random: Random) -> None:
        for _ in track(range(count), "Random rounds"):
            played = OddRound(self.rules, self.shoe, random, _RANDOM_ROUND)
            answered = exchange(self.play, as_deal(played, self.manner, SPARE_CARDS))
            net = answered.logged.net if isinstance(answered.logged, LoggedRound) else None
            self.net += answered.deal.net if net is None else net
            if self._passes(answered, "random"):
                continue
            if net is None:
                self.unpriced += 1
            else:
                self.priced += 1
                self.cost += answered.deal.net - net

    def result(self) -> EngineCheck:
        bets = self.rounds["random"] * self.rules.hands_dealt
        return EngineCheck(
            rules=self.rules,
            shoe=self.shoe,
            rounds=self.rounds.total(),
            faults=tuple(self.faults),
            fault_counts=FrozenDict(self.fault_counts),
            frequencies=(),
            false_alarms=0,
            misplays=(),
            wagered=0,
            assumptions=(),
            worths=(),
            mean_net=self.net / (bets or 1),
            left_out=FrozenDict(stacked=self.rounds.total()),
            shuffles="every round",
            untested=tuple(self._untested()),
            better_fit=better_fit(self.rules, self.shoe, self.kept, self._fault_finder),
            fault_cost=self.cost / bets if self.priced else None,
            unpriced_rounds=self.unpriced,
            manner=self.manner,
            immaterial=self.immaterial,
            stacked_rounds=self.rounds["stacked"],
            forbidden_rounds=self.rounds["forbidden"],
            random_rounds=self.rounds["random"],
            shortest=tuple(self.shortest.values()),
        )

    def _passes(self, answered: Exchange, stage: str) -> bool:
        """Judge an answer, and record its faults."""
        self.rounds[stage] += 1
        faults = self.referee.faults(answered)
        self.kept.add(answered, faulty=bool(faults) and self.referee.cannot_explain(answered))
        for kind, message in faults:
            self.fault_counts[kind] += 1
            if self.fault_counts[kind] <= MOST_LISTED:
                self.faults.append(Fault(line=self.rounds.total(), kind=kind, message=message))
            if kind not in self.shortest or _cards(answered) < self.shortest[kind].cards:
                self.shortest[kind] = _faulty_round(answered, kind, message)
        return not faults

    def _fault_finder(self, rules: Rules, shoe: Shoe) -> Callable[[Exchange], bool]:
        return Referee(self.manner, rules, shoe).cannot_explain

    def _untested(self) -> Iterator[str]:
        yield "its shuffle (bjcalc stacks the shoe)"
        if not self.manner.insurance:
            yield "insurance (it has none)"


def _cards(answered: Exchange) -> int:
    if isinstance(answered.logged, LoggedRound):
        return len(answered.logged.written)
    return len(f"{answered.deal.player} {answered.deal.dealer}".split())


def _faulty_round(answered: Exchange, kind: FaultKind, message: str) -> FaultyRound:
    deal = answered.deal
    right = {"player": deal.player, "dealer": deal.dealer, "actions": deal.actions, "net": deal.net}
    refusal = {"error": f"{deal.actions.rpartition(' ')[2]} is not allowed"}
    return FaultyRound(
        kind=kind,
        message=message,
        cards=_cards(answered),
        request=answered.request,
        answer=json.loads(json.dumps(dict(answered.answer), default=str)),
        right=refusal if answered.forbidden else right,
    )
