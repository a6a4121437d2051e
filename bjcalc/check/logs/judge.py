"""Judging a log's rounds one by one: the rules, the payouts and the player."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from bjcalc.check.logs.logged_player import FaultKind
from bjcalc.check.logs.misplays import Misplays
from bjcalc.check.logs.payouts import (
    fits_a_total_stake,
    is_paid_exactly,
    is_paid_to_the_cent,
    right_net,
)
from bjcalc.check.logs.replay import (
    Replay,
    checked_against_hands,
    possible_replays,
    replay,
    replays_of_hands,
)
from bjcalc.check.logs.seating import Seat
from bjcalc.check.logs.stacked import ExpectedDeals, off_its_shoe
from bjcalc.check.logs.stacked_or_shuffled import with_stacking
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.game.cards import ACE, PLAIN_CARDS, SUITS, Card
from bjcalc.game.dealer import natural_holes
from bjcalc.game.round import SWITCH_STEPS, Bet
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.readers.logs.logged_round import LoggedRound, NumberedRound

MOST_LISTED = 1000
"""Of each kind of fault; the rest are only counted, so that memory does not grow."""
_RESULTS = {1: "a win", 0: "a push", -1: "a loss"}


@dataclass(frozen=True, kw_only=True)
class Fault:
    line: int
    kind: FaultKind
    message: str


class Judge:
    """Collects the faults of a log's rounds, and the totals that its report needs."""

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, shoe
        self.expected: ExpectedDeals | None = None
        self.faults: list[Fault] = []
        self.fault_counts: Counter[FaultKind] = Counter()
        self.left_out: Counter[str] = Counter()
        """Rounds whose cards cannot be tested, by reason."""
        self.rounds, self.net, self.bets, self.wagered = 0, 0.0, 0.0, 0.0
        self.faulty_rounds = 0
        self._bets_like_totals = 0
        """The wrong payouts that would be right if the bet took in doubles and splits."""
        self.saw_suits = self.saw_results_in_words = self.lacks_results = False
        self.guessed_actions = self._saw_rounding = False
        self._nets_with_stake = 0
        """The rounds whose net is too high by just the bet."""
        self.misplays = Misplays(rules, shoe)
        self._is_full_shoe = shoe == Shoe.of(rules)
        self._decks = rules.decks if self._is_full_shoe else float("inf")
        self._always_dealable = (
            shoe.size if shoe.infinite and all(shoe.counts) else min(shoe.counts)
        )
        """A round of no more cards than this cannot overdraw a rank."""
        self._sees_cards, self._hands_dealt = rules.sees_cards, rules.hands_dealt

    def seats(self, rounds: Iterable[NumberedRound]) -> Iterator[Seat]:
        """Judge them all, and pass on those that were dealt by chance."""
        after_gap = False
        for (line, logged), among_deals in with_stacking(rounds):
            self.rounds += 1
            if isinstance(logged, InputError):
                self.fault(line, "malformed", str(logged))
                why = "unreadable"
            elif impossible := self._impossible_card(logged):
                self.fault(line, "impossible_card", impossible)
                why = "impossible"
            else:
                stacked = bool(self.expected or (among_deals and logged.marks.stack))
                logged = self.in_order_of_play(logged)
                replayed = self._judge(line, logged, stacked=stacked)
                if not stacked:
                    yield Seat(line, logged, replayed, after_gap)
                    after_gap = False
                    continue
                why = "stacked"
            self.left_out[why] += 1
            if why != "stacked":
                self.faulty_rounds += 1
            after_gap = True

    def fault(self, line: int, kind: FaultKind, message: str) -> None:
        self.fault_counts[kind] += 1
        if self.fault_counts[kind] <= MOST_LISTED:
            self.faults.append(Fault(line=line, kind=kind, message=message))

    def in_order_of_play(self, logged: LoggedRound) -> LoggedRound:
        """Put the cards of resplit hands in dealing order, going by the actions and the shoe."""
        if len(logged.hands) <= 2:
            return logged
        tried = replays_of_hands(self.rules, logged.hands, logged.dealer, logged.actions or ())
        orders = [(logged.with_player(cards), replayed) for cards, replayed in tried]
        for reordered, replayed in orders:
            if not (replayed.fault or off_its_shoe(reordered, replayed)):
                return reordered
        return orders[0][0]

    def replays(self, logged: LoggedRound) -> tuple[Replay, ...]:
        """The round as logged or, with no actions, each way that its cards can have been played."""
        cards = (
            logged.written[: len(logged.player)]
            if self._sees_cards
            else _plain_cards(logged.player)
        )
        self.saw_suits = self.saw_suits or bool(cards[0].suit)
        if logged.actions is None:
            replays = possible_replays(self.rules, cards, logged.dealer)
            self.guessed_actions = self.guessed_actions or any(
                replayed.decisions for replayed in replays
            )
        else:
            replays = (replay(self.rules, cards, logged.dealer, logged.actions),)
        if not logged.hands:
            return replays
        checked = tuple(checked_against_hands(logged.hands, replayed) for replayed in replays)
        return tuple(replayed for replayed in checked if not replayed.fault) or checked

    @property
    def lacks_suits(self) -> bool:
        return self.rules.paytable.sees_suits and not self.saw_suits

    def bets_seem_totals(self) -> bool:
        return self._bets_like_totals > max(2, self.fault_counts["wrong_payout"] / 2)

    def assumptions(self) -> Iterator[str]:
        if self.guessed_actions:
            yield "the log has no actions, so a round passes if any legal ones fit it"
        if self._nets_with_stake > self.rounds / 2:
            yield "a net is the gain alone, but most here seem to include the stake"
        if self.bets_seem_totals():
            yield "a bet is the initial one, but those here seem to include doubles and splits"
        if self.saw_results_in_words:
            yield "results in words say who won, so the mean net takes their amounts from the rules"
        if self.lacks_results:
            yield "the log has no results, so the mean net takes them from the rules"
        if self._saw_rounding:
            yield "a payout that ends in part of a cent may be rounded up or down"
        if self.lacks_suits:
            yield "the log gives no suits, so every hand counts as mixed"

    def _judge(self, line: int, logged: LoggedRound, *, stacked: bool) -> Replay:
        """Record the round's faults, and return the replay for the test of the cards."""
        replays = self.replays(logged)
        fitting = [
            other for other in replays if not other.fault and self._pays_right(logged, other)
        ]
        replayed = (fitting or replays)[0]
        if logged.signs:
            self.saw_results_in_words = True
        elif logged.net is None:
            self.lacks_results = True
        faults = list(self._faults(logged, replayed, pays_right=bool(fitting)))
        for kind, message in faults:
            self.fault(line, kind, message)
        if faults:
            self.faulty_rounds += 1
            self._note_misreadings(logged, replayed, pays_right=bool(fitting))
        if self.expected:
            self.expected.add(line, logged, replayed)
        self.net += self._right_net(logged, replayed) if logged.net is None else logged.net
        self.bets += logged.bet * self._hands_dealt
        if not (stacked or replayed.fault or len(fitting) > 1):
            self._value_choices(logged, replayed)
        if len(replays) == 1:
            return replayed
        # A net tells a double from a hit only when it is not a push. Going by it would favour
        # doubles that won or lost, so take the plainest replay whose hands end in the same way.
        return next(other for other in replays if _final_actions(other) == _final_actions(replayed))

    def _note_misreadings(self, logged: LoggedRound, replayed: Replay, *, pays_right: bool) -> None:
        """Count the faults that another meaning of the log's net or bet would explain."""
        if logged.net == self._right_net(logged, replayed) + logged.bet:
            self._nets_with_stake += 1
        if pays_right or replayed.fault or not replayed.outcome:
            return
        if fits_a_total_stake(self.rules, logged, replayed.outcome):
            self._bets_like_totals += 1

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
            said = " and ".join(_RESULTS[sign] for sign in logged.signs) or f"{logged.net:+z.12g}"
            yield "wrong_payout", f"{_showdown(replayed, logged)}: {right}, not {said}"
        if logged.legal and (offer := _wrong_offer(replayed, logged)):
            yield "wrong_offer", offer
        if logged.marks.stack and (cause := off_its_shoe(logged, replayed)):
            yield "wrong_cards", cause

    def _insurable(self, logged: LoggedRound) -> bool:
        return logged.dealer[: self.rules.dealer_shows] == (ACE,)

    def _right_net(self, logged: LoggedRound, replayed: Replay) -> float:
        return right_net(self.rules, logged, replayed.outcome) if replayed.outcome else 0

    def _pays_right(self, logged: LoggedRound, replayed: Replay) -> bool:
        assert replayed.outcome
        if is_paid_exactly(self.rules, logged, replayed.outcome):
            return True
        rounded = is_paid_to_the_cent(self.rules, logged, replayed.outcome)
        self._saw_rounding = self._saw_rounding or rounded
        return rounded

    def _value_choices(self, logged: LoggedRound, replayed: Replay) -> None:
        bets = logged.bet * self._hands_dealt
        self.wagered += bets
        self.misplays.add(replayed.play, replayed.shown, logged.bet)
        if self._insurable(logged):
            dealt = logged.player[: 2 * self._hands_dealt]
            self.misplays.add_insurance(dealt, bets, taken=logged.insurance)

    def _impossible_card(self, logged: LoggedRound) -> str:
        """Why the shoe cannot hold the round's cards; empty if it can."""
        if len(cards := logged.player + logged.dealer) > self._always_dealable:
            try:
                self.shoe.require(cards)
            except ImpossibleError as error:
                return str(error)
        if len(logged.written) > self._decks or self.rules.remove:
            named = Counter(
                face + suit[:1] for face, suit in logged.written if suit or face in "JQK"
            )
            for name, count in named.items():
                if count > (copies := self._copies(name)):
                    return f"that takes {count} of {name}, and the shoe holds {copies}"
        return ""

    def _copies(self, name: str) -> float:
        """How many the shoe holds of a face, such as `K`, or of a card, such as `7h`."""
        if self._is_full_shoe and name.rstrip("shdc") not in self.rules.deck.faces:
            return 0
        return self._decks * (len(SUITS) if name in "JQK" else 1)


@lru_cache(maxsize=20_000)
def _plain_cards(ranks: tuple[int, ...]) -> tuple[Card, ...]:
    return tuple(PLAIN_CARDS[rank] for rank in ranks)


def _final_actions(replayed: Replay) -> list[str]:
    return [bet.action for bet in replayed.outcome.bets] if replayed.outcome else []


def _hand_in_words(bet: Bet) -> str:
    if bet.action in ("surrender", "rescue"):
        return f"a {bet.action}"
    if bet.hand.natural:
        return "a natural"
    return f"a doubled {bet.hand.total}" if bet.hand.doubles else str(bet.hand.total)


def _showdown(replayed: Replay, logged: LoggedRound) -> str:
    """How the round ended, as in "a doubled 19 against 20"."""
    assert replayed.outcome
    bets, _, dealer, played, _ = replayed.outcome
    hands = " and ".join(map(_hand_in_words, bets))
    against = f" against {dealer.total}" if played else ""
    if dealer.natural:
        against = " against a natural"
    if len(logged.dealer) == 1 and natural_holes(logged.dealer):
        against = " with no hole card logged"
    return hands + against + (", insured" if logged.insurance else "")


def _wrong_offer(replayed: Replay, logged: LoggedRound) -> str:
    """The first step at which the log lists other choices than the rules allow; or empty."""
    choices = [
        offered for offered in logged.legal or () if not {*offered} <= {"stand", *SWITCH_STEPS}
    ]
    decisions = [decision for decision in replayed.decisions if decision.legal != SWITCH_STEPS]
    for step, (decision, offered) in enumerate(zip(decisions, choices, strict=False), 1):
        if set(offered) != set(decision.legal):
            allowed = ", ".join(decision.legal)
            return f"step {step} offers {', '.join(offered)}; the rules allow {allowed}"
    return ""
