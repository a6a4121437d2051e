"""Judging a log of rounds: the rules, the payouts, the cards and the player."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

from bjcalc.check.logs.fairness import Fairness, Frequency
from bjcalc.check.logs.misplays import Misplay, Misplays
from bjcalc.check.logs.replay import FaultKind, Replay, replay
from bjcalc.engine.solve import solve
from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.formats.files import FileName
from bjcalc.formats.rounds import LoggedRound, read_rounds
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import ACE, PLAIN_CARDS, SUITS, Card
from bjcalc.game.dealer import natural_holes
from bjcalc.game.round import SWITCH_STEPS, insurance_net
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.progress import track

MOST_LISTED = 1000
"""Of each kind of fault; the rest are only counted, so that memory does not grow."""
_MOST_UNREAD = 20
_PAYOUT_ROUNDING = 1e-6


@dataclass(frozen=True, kw_only=True)
class Fault:
    line: int
    kind: FaultKind
    message: str


@dataclass(frozen=True, kw_only=True)
class RoundsCheck:
    rules: Rules
    shoe: Shoe
    rounds: int
    faults: tuple[Fault, ...]
    """The first 1,000 of each kind, in order of line."""
    fault_counts: Mapping[FaultKind, int]
    frequencies: tuple[Frequency, ...]
    """Each round is taken to start from a fresh shoe. Stacked rounds, which give their
    `shoe`, are left out. So is the dealer's side if the dealer ever stops short."""
    false_alarms: float
    """At most this share of honest logs raises an alarm."""
    misplays: tuple[Misplay, ...]
    """Dearest first."""
    wagered: float
    """The initial bets of the rounds whose choices were valued."""
    assumptions: tuple[str, ...]

    @property
    def fair(self) -> bool:
        return not any(frequency.alarm for frequency in self.frequencies)

    @property
    def misplay_cost(self) -> float:
        return sum(misplay.cost for misplay in self.misplays)

    @property
    def agrees(self) -> bool:
        return self.fair and not self.faults


def check_rounds(
    path: FileName,
    rules: Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    false_alarms: float = 0.001,
) -> RoundsCheck:
    if not 0 < false_alarms < 1:
        raise InputError(f"a false-alarm rate lies between 0 and 1, unlike {false_alarms:g}")
    judge = _Judge(rules, Shoe.of(rules, shoe))
    faults: list[Fault] = []
    counts: Counter[FaultKind] = Counter()
    rounds = 0
    for line, logged in track(read_rounds(path), "Rounds"):
        rounds += 1
        for kind, message in judge.faults(logged):
            counts[kind] += 1
            if counts[kind] <= MOST_LISTED:
                faults.append(Fault(line=line, kind=kind, message=message))
    if counts["malformed"] == rounds:
        cause = f"; line {faults[0].line}: {faults[0].message}" if faults else ""
        raise InputError(f"{path}: it holds no readable round{cause}")
    return RoundsCheck(
        rules=rules,
        shoe=judge.shoe,
        rounds=rounds,
        faults=tuple(faults),
        fault_counts=FrozenDict(counts),
        frequencies=judge.fairness.frequencies(false_alarms, with_dealer=not counts["dealer_stop"]),
        false_alarms=false_alarms,
        misplays=judge.misplays.dearest_first(),
        wagered=judge.wagered,
        assumptions=tuple(judge.assumptions()),
    )


class _Judge:
    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe, self.wagered = rules, shoe, 0.0
        self.unread: set[str] = set()
        self.saw_suits = False
        self.decks = rules.decks if shoe == Shoe.of(rules) else float("inf")
        self.fewest = shoe.size if shoe.infinite and all(shoe.counts) else min(shoe.counts)
        self.replay = lru_cache(maxsize=20_000)(partial(replay, rules))
        self.fairness, self.misplays = Fairness(rules, shoe), Misplays(solve(rules, shoe=shoe))

    def faults(self, logged: LoggedRound | InputError) -> Iterator[tuple[FaultKind, str]]:
        if isinstance(logged, InputError):
            yield "malformed", str(logged)
            return
        if len(self.unread) < _MOST_UNREAD:
            self.unread |= logged.unread
        if impossible := self.impossible_card(logged):
            yield "impossible_card", impossible
            return
        rules, insurable = self.rules, logged.dealer[: self.rules.dealer_shows] == (ACE,)
        cards = logged.written[: len(logged.player)] if rules.sees_cards else _plain(logged.player)
        self.saw_suits = self.saw_suits or bool(cards[0].suit)
        replayed = self.replay(cards, logged.dealer, logged.actions)
        outcome, decisions, fault = replayed
        if not logged.stacked:
            self.fairness.add(logged.player, logged.dealer, outcome)
        if logged.insurance and not insurable:
            yield "illegal_action", "insurance is offered only against an ace"
            return
        right = 0.0
        if outcome:
            right = logged.bet * (outcome.net + logged.insurance * insurance_net(rules, outcome))
        if fault:
            kind, message = fault
            yield kind, message + f"; the right net is {right:+z.12g}" * bool(outcome)
            return
        if abs(logged.net - right) > _PAYOUT_ROUNDING * logged.bet:
            nets = f"the right net is {right:+z.12g}, not {logged.net:+z.12g}"
            yield "wrong_payout", f"{_showdown(replayed, logged)}: {nets}"
        if logged.legal and (offer := _wrong_offer(replayed, logged)):
            yield "wrong_offer", offer
        bets, dealt = logged.bet * rules.hands_dealt, logged.player[: 2 * rules.hands_dealt]
        self.wagered += bets
        self.misplays.add(decisions, logged.bet)
        if insurable:
            self.misplays.add_insurance(dealt, ACE, bets, taken=logged.insurance)

    def assumptions(self) -> Iterator[str]:
        yield from (f"the field {quote(name)} is not read" for name in sorted(self.unread))
        if self.rules.paytable.sees_suits and not self.saw_suits:
            yield "the log gives no suits, so every hand counts as mixed"

    def impossible_card(self, logged: LoggedRound) -> str:
        if len(cards := logged.player + logged.dealer) > self.fewest:
            try:
                self.shoe.require(cards)
            except ImpossibleError as error:
                return str(error)
        if len(logged.written) > self.decks or self.rules.remove:
            named = Counter(
                face + suit[:1] for face, suit in logged.written if suit or face in "JQK"
            )
            for name, count in named.items():
                if count > (held := self.copies(name)):
                    return f"that takes {count} of {name}, and the shoe holds {held}"
        return ""

    def copies(self, name: str) -> float:
        """Of a face, or of a face in a suit."""
        if self.shoe == Shoe.of(self.rules) and name.rstrip("shdc") not in self.rules.deck.faces:
            return 0
        return self.decks * (len(SUITS) if name in "JQK" else 1)


@lru_cache(maxsize=20_000)
def _plain(ranks: tuple[int, ...]) -> tuple[Card, ...]:
    return tuple(PLAIN_CARDS[rank] for rank in ranks)


def _showdown(replayed: Replay, logged: LoggedRound) -> str:
    assert replayed.outcome
    bets, _, dealer, played, _ = replayed.outcome
    hands = " and ".join(
        f"a {bet.action}"
        if bet.action in ("surrender", "rescue")
        else "a natural"
        if bet.hand.natural
        else f"{'a doubled ' * (bet.hand.doubles > 0)}{bet.hand.total}"
        for bet in bets
    )
    against = " against a natural" if dealer.natural else f" against {dealer.total}" * played
    if len(logged.dealer) == 1 and natural_holes(logged.dealer):
        against = " with no hole card logged"
    return hands + against + ", insured" * logged.insurance


def _wrong_offer(replayed: Replay, logged: LoggedRound) -> str:
    choices = [
        offered for offered in logged.legal or () if not {*offered} <= {"stand", *SWITCH_STEPS}
    ]
    decisions = [decision for decision in replayed.decisions if decision.legal != SWITCH_STEPS]
    for step, (decision, offered) in enumerate(zip(decisions, choices, strict=False), 1):
        if set(offered) != set(decision.legal):
            allowed = ", ".join(decision.legal)
            return f"step {step} offers {', '.join(offered)}; the rules allow {allowed}"
    return ""
