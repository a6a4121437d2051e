"""Judging a log's rounds one by one: the rules, the payouts and the player."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from bjcalc.check.logs.misplays import Misplays
from bjcalc.check.logs.replay import FaultKind, Replay, readings, replay
from bjcalc.check.logs.seating import Seat
from bjcalc.check.logs.stacked import ExpectedDeals, off_its_shoe
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.formats.log.rounds import LoggedRound
from bjcalc.game.cards import ACE, PLAIN_CARDS, SUITS, Card
from bjcalc.game.dealer import natural_holes
from bjcalc.game.round import SWITCH_STEPS, insurance_net
from bjcalc.game.rules import Rules
from bjcalc.game.shoe import Shoe

MOST_LISTED = 1000
"""Of each kind of fault; the rest are only counted, so that memory does not grow."""
_PAYOUT_ROUNDING = 1e-6


@dataclass(frozen=True, kw_only=True)
class Fault:
    line: int
    kind: FaultKind
    message: str


class Judge:
    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, shoe
        self.expected: ExpectedDeals | None = None
        self.faults: list[Fault] = []
        self.fault_counts: Counter[FaultKind] = Counter()
        self.left_out: Counter[str] = Counter()
        """Rounds whose cards cannot be tested, by why."""
        self.rounds, self.net, self.bets, self.wagered = 0, 0.0, 0.0, 0.0
        self.saw_suits = self.saw_words = self.guessed = False
        self._with_stake = 0
        """The rounds whose net is too high by just the bet."""
        self.misplays = Misplays(rules, shoe)
        self._full = shoe == Shoe.of(rules)
        self._decks = rules.decks if self._full else float("inf")
        self._fewest = shoe.size if shoe.infinite and all(shoe.counts) else min(shoe.counts)
        self._replay = lru_cache(maxsize=20_000)(partial(replay, rules))
        self._readings = lru_cache(maxsize=20_000)(partial(readings, rules))

    def seats(self, rounds: Iterable[tuple[int, LoggedRound | InputError]]) -> Iterator[Seat]:
        """Judge them all, and pass on those that were dealt by chance."""
        gap = False
        for line, logged in rounds:
            self.rounds += 1
            if isinstance(logged, InputError):
                self.fault(line, "malformed", str(logged))
                why = "unreadable"
            elif impossible := self._impossible_card(logged):
                self.fault(line, "impossible_card", impossible)
                why = "impossible"
            else:
                stacked = bool(logged.marks.stack or self.expected)
                replayed = self._judge(line, logged, stacked=stacked)
                if not stacked:
                    yield Seat(line, logged, replayed, gap)
                    gap = False
                    continue
                why = "stacked"
            self.left_out[why] += 1
            gap = True

    def fault(self, line: int, kind: FaultKind, message: str) -> None:
        self.fault_counts[kind] += 1
        if self.fault_counts[kind] <= MOST_LISTED:
            self.faults.append(Fault(line=line, kind=kind, message=message))

    def replays(self, logged: LoggedRound) -> tuple[Replay, ...]:
        """The round as logged or, with no actions, each way that its cards can have been played."""
        cards = (
            logged.written[: len(logged.player)] if self.rules.sees_cards else _plain(logged.player)
        )
        self.saw_suits = self.saw_suits or bool(cards[0].suit)
        if logged.actions is not None:
            return (self._replay(cards, logged.dealer, logged.actions),)
        found = self._readings(cards, logged.dealer)
        self.guessed = self.guessed or any(own.decisions for own in found)
        return found

    def assumptions(self) -> Iterator[str]:
        if self.guessed:
            yield "the log has no actions, so a round passes if any legal ones fit it"
        if self._with_stake > self.rounds / 2:
            yield "a net is the gain alone, but most here seem to include the stake"
        if self.saw_words:
            yield "results in words say who won, so the amounts are not checked"
        if self.rules.paytable.sees_suits and not self.saw_suits:
            yield "the log gives no suits, so every hand counts as mixed"

    def _judge(self, line: int, logged: LoggedRound, *, stacked: bool) -> Replay:
        """Gives the replay that the test of the cards goes by."""
        found = self.replays(logged)
        fitting = [own for own in found if not own.fault and self._pays_right(logged, own)]
        replayed, self.saw_words = (fitting or found)[0], self.saw_words or logged.sign_only
        faults = list(self._faults(logged, replayed, pays_right=bool(fitting)))
        for kind, message in faults:
            self.fault(line, kind, message)
        if faults and logged.net - self._right_net(logged, replayed) == logged.bet:
            self._with_stake += 1
        if self.expected:
            self.expected.add(line, logged, replayed)
        self.net += self._right_net(logged, replayed) if logged.sign_only else logged.net
        self.bets += logged.bet * self.rules.hands_dealt
        if not (stacked or replayed.fault or len(fitting) > 1):
            self._value_choices(logged, replayed)
        # A net can tell a double from a hit only if it is no push, so it must not decide that.
        return next(own for own in found if len(found) == 1 or _shape(own) == _shape(replayed))

    def _faults(
        self, logged: LoggedRound, replayed: Replay, *, pays_right: bool
    ) -> Iterator[tuple[FaultKind, str]]:
        if logged.insurance and not self._insurable(logged):
            yield "illegal_action", "insurance is offered only against an ace"
            return
        if replayed.fault or not pays_right:
            right = f"the right net is {self._right_net(logged, replayed):+z.12g}"
            if replayed.fault:
                kind, message = replayed.fault
                yield kind, f"{message}; {right}" if replayed.outcome else message
                return
            said = (
                ("a push", "a win", "a loss")[int(logged.net)]
                if logged.sign_only
                else f"{logged.net:+z.12g}"
            )
            yield "wrong_payout", f"{_showdown(replayed, logged)}: {right}, not {said}"
        if logged.legal and (offer := _wrong_offer(replayed, logged)):
            yield "wrong_offer", offer
        if logged.marks.stack and (cause := off_its_shoe(logged, replayed)):
            yield "wrong_cards", cause

    def _insurable(self, logged: LoggedRound) -> bool:
        return logged.dealer[: self.rules.dealer_shows] == (ACE,)

    def _right_net(self, logged: LoggedRound, replayed: Replay) -> float:
        if not (outcome := replayed.outcome):
            return 0
        return logged.bet * (
            outcome.net + (logged.insurance and insurance_net(self.rules, outcome))
        )

    def _pays_right(self, logged: LoggedRound, replayed: Replay) -> bool:
        right = self._right_net(logged, replayed)
        if logged.sign_only:
            return (right > 0) - (right < 0) == logged.net
        return abs(logged.net - right) <= _PAYOUT_ROUNDING * logged.bet

    def _value_choices(self, logged: LoggedRound, replayed: Replay) -> None:
        bets = logged.bet * self.rules.hands_dealt
        dealt = logged.player[: 2 * self.rules.hands_dealt]
        self.wagered += bets
        self.misplays.add(replayed.decisions, logged.bet)
        if self._insurable(logged):
            self.misplays.add_insurance(dealt, bets, taken=logged.insurance)

    def _impossible_card(self, logged: LoggedRound) -> str:
        if len(cards := logged.player + logged.dealer) > self._fewest:
            try:
                self.shoe.require(cards)
            except ImpossibleError as error:
                return str(error)
        if len(logged.written) > self._decks or self.rules.remove:
            named = Counter(
                face + suit[:1] for face, suit in logged.written if suit or face in "JQK"
            )
            for name, count in named.items():
                if count > (held := self._copies(name)):
                    return f"that takes {count} of {name}, and the shoe holds {held}"
        return ""

    def _copies(self, name: str) -> float:
        """Of a face, or of a face in a suit."""
        if self._full and name.rstrip("shdc") not in self.rules.deck.faces:
            return 0
        return self._decks * (len(SUITS) if name in "JQK" else 1)


@lru_cache(maxsize=20_000)
def _plain(ranks: tuple[int, ...]) -> tuple[Card, ...]:
    return tuple(PLAIN_CARDS[rank] for rank in ranks)


def _shape(replayed: Replay) -> list[str]:
    return [bet.action for bet in replayed.outcome.bets] if replayed.outcome else []


def _showdown(replayed: Replay, logged: LoggedRound) -> str:
    assert replayed.outcome
    bets, _, dealer, played, _ = replayed.outcome
    hands = " and ".join(
        f"a {bet.action}"
        if bet.action in ("surrender", "rescue")
        else "a natural"
        if bet.hand.natural
        else f"{'a doubled ' if bet.hand.doubles else ''}{bet.hand.total}"
        for bet in bets
    )
    against = f" against {dealer.total}" if played else ""
    if dealer.natural:
        against = " against a natural"
    if len(logged.dealer) == 1 and natural_holes(logged.dealer):
        against = " with no hole card logged"
    return hands + against + (", insured" if logged.insurance else "")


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
