"""Judging a log's rounds one by one: the rules, the payouts and the player."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from bjcalc.check.logs.better_fit import KeptRounds
from bjcalc.check.logs.card_limits import CardLimits
from bjcalc.check.logs.fault_costs import FaultCosts
from bjcalc.check.logs.logged_player import FaultKind, KindAndCause
from bjcalc.check.logs.misplays import Misplays
from bjcalc.check.logs.payouts import (
    fits_a_total_stake,
    is_paid_exactly,
    is_paid_to_the_cent,
    right_net,
    wrong_payout,
)
from bjcalc.check.logs.replay import (
    Replay,
    checked_against_hands,
    possible_replays,
    replay,
    replays_of_hands,
    wrong_offer,
)
from bjcalc.check.logs.seating import LoggedSeat
from bjcalc.check.logs.stacked import ExpectedDeals, off_its_shoe
from bjcalc.check.logs.stacked_or_shuffled import with_stacking
from bjcalc.errors import InputError
from bjcalc.game.cards import ACE, PLAIN_CARDS, Card
from bjcalc.game.rules.registry import MOST_HANDS
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.readers.logs.logged_round import LoggedRound, NumberedRound

MOST_LISTED = 1000
"""Of each kind of fault; the rest are only counted, so that memory does not grow."""


@dataclass(frozen=True, kw_only=True)
class Fault:
    """Something wrong with one round.

    Attributes:
        line: The round's line in the log.
        kind: The kind of fault, such as `wrong_payout`.
        message: What is wrong, in words.
    """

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
        self.misplays, self.costs = Misplays(rules, shoe), FaultCosts(rules, shoe)
        self.kept = KeptRounds[LoggedRound]()
        self._impossible_card = CardLimits(rules, shoe).broken_by
        self._sees_cards, self._hands_dealt = rules.sees_cards, rules.hands_dealt

    def seats(self, rounds: Iterable[NumberedRound]) -> Iterator[LoggedSeat]:
        """Judge them all, and pass on those that were dealt by chance."""
        after_gap = False
        for (line, logged), among_deals in with_stacking(rounds):
            if isinstance(logged, InputError):
                self.add_faulty(line, "malformed", str(logged))
                why = "unreadable"
            else:
                stacked = bool(self.expected or (among_deals and logged.marks.stack))
                logged = self.in_order_of_play(logged)
                replayed = self.add(line, logged, stacked=stacked)
                if replayed and not stacked:
                    yield LoggedSeat(line, logged, replayed, after_gap)
                    after_gap = False
                    continue
                why = "stacked" if replayed else "impossible"
            self.left_out[why] += 1
            after_gap = True

    def add(self, line: int, logged: LoggedRound, *, stacked: bool) -> Replay | None:
        """Record a round's faults. Gives its replay, unless the shoe cannot hold its cards."""
        faulty_before, replayed = self.faulty_rounds, None
        if impossible := self._impossible_card(logged):
            self.add_faulty(line, "impossible_card", impossible)
        else:
            self.rounds += 1
            replayed = self._judge(line, logged, stacked=stacked)
        self.kept.add(logged, faulty=self.faulty_rounds > faulty_before)
        return replayed

    def faults_of(self, logged: LoggedRound) -> list[KindAndCause]:
        """Just one round's faults, with nothing recorded."""
        if impossible := self._impossible_card(logged):
            return [("impossible_card", impossible)]
        logged = self.in_order_of_play(logged)
        replays = self.replays(logged)
        fitting = self._fitting(logged, replays)
        return list(self._faults(logged, (fitting or replays)[0], pays_right=bool(fitting)))

    def add_faulty(self, line: int, kind: FaultKind, message: str) -> None:
        """Record a round that cannot be replayed."""
        self.rounds += 1
        self.faulty_rounds += 1
        self.fault(line, kind, message)

    def fault(self, line: int, kind: FaultKind, message: str) -> None:
        self.fault_counts[kind] += 1
        if self.fault_counts[kind] <= MOST_LISTED:
            self.faults.append(Fault(line=line, kind=kind, message=message))

    def in_order_of_play(self, logged: LoggedRound) -> LoggedRound:
        """Put the cards of resplit hands in dealing order, going by the actions and the shoe."""
        if len(logged.hands) <= 2:
            return logged
        rules = self.rules
        if len(logged.hands) > rules.max_hands:  # the order is needed to name the split too many
            rules = rules.amend(max_hands=MOST_HANDS)
        tried = replays_of_hands(rules, logged.hands, logged.dealer, logged.actions or ())
        orders = [(logged.with_player(cards), replayed) for cards, replayed in tried]
        for reordered, replayed in orders:
            if not (replayed.fault or off_its_shoe(reordered, replayed)):
                return reordered
        furthest, _ = max(orders, key=lambda order: len(order[1].draws))
        return furthest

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
        fitting = self._fitting(logged, replays)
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
            self.costs.add(logged, replayed)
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

    def _fitting(self, logged: LoggedRound, replays: tuple[Replay, ...]) -> list[Replay]:
        return [other for other in replays if not other.fault and self._pays_right(logged, other)]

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
    ) -> Iterator[KindAndCause]:
        if logged.insurance and not self._insurable(logged):
            yield "illegal_action", "insurance is offered only against an ace"
            return
        if replayed.fault:
            kind, message = replayed.fault
            right = f"the right net is {self._right_net(logged, replayed):+z.12g}"
            yield kind, f"{message}; {right}" if replayed.outcome else message
            return
        if replayed.outcome and not pays_right:
            yield "wrong_payout", wrong_payout(self.rules, logged, replayed.outcome)
        if logged.legal and (offer := wrong_offer(replayed, logged)):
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


@lru_cache(maxsize=20_000)
def _plain_cards(ranks: tuple[int, ...]) -> tuple[Card, ...]:
    return tuple(PLAIN_CARDS[rank] for rank in ranks)


def _final_actions(replayed: Replay) -> list[str]:
    return [bet.action for bet in replayed.outcome.bets] if replayed.outcome else []
