"""What a log's faults cost the player."""

from collections import defaultdict
from functools import cache

from bjcalc.check.logs.payouts import right_net
from bjcalc.check.logs.replay import Replay
from bjcalc.game.cards import RANKS
from bjcalc.game.dealer import Ending
from bjcalc.game.hand import Hand
from bjcalc.game.moves import net
from bjcalc.game.round import INSURANCE_STAKE
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.readers.logs.logged_round import LoggedRound


class FaultCosts:
    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, shoe
        self.total = 0.0
        """The right nets less the logged ones, in the log's money."""
        self.priced = 0
        """The faulty rounds that have both."""
        self._endings = cache(self._endings_from)

    def add(self, logged: LoggedRound, replayed: Replay) -> None:
        if logged.net is None or replayed.play.fault:
            return
        if replayed.outcome:
            right = right_net(self.rules, logged, replayed.outcome)
        elif replayed.fault and replayed.fault[0] == "dealer_stop":
            right = logged.bet * self._mean_net(logged, replayed)
        else:
            return
        self.total += right - logged.net
        self.priced += 1

    def _mean_net(self, logged: LoggedRound, replayed: Replay) -> float:
        """In bets, had the dealer drawn on. It is approximate: the draws are from a full shoe."""
        assert replayed.play.hands
        endings = self._endings(Hand.of(logged.dealer)._replace(ranks=()))
        mean = sum(
            chance * float(net(self.rules, hand, effect, Ending.of(total, cards, replayed.shown)))
            for (total, cards), chance in endings.items()
            for hand, _, effect in replayed.play.hands.bets
        )
        return mean - (INSURANCE_STAKE * self.rules.hands_dealt if logged.insurance else 0)

    def _endings_from(self, dealer: Hand) -> dict[tuple[int, int], float]:
        """The chance of each final total and number of cards."""
        if not self.rules.dealer.draws_to(dealer):
            return {(dealer.total, dealer.size): 1}
        endings: dict[tuple[int, int], float] = defaultdict(float)
        for rank in RANKS:
            for ending, chance in self._endings(dealer.add(rank)).items():
                endings[ending] += chance * self.shoe.count(rank) / self.shoe.size
        return endings
