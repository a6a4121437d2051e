"""Judging an engine's answers, by the rules and by what it was asked."""

from collections.abc import Sequence

from bjcalc.check.engines.exchanges import Exchange, with_first_cards_as_in
from bjcalc.check.logs.judge import Judge
from bjcalc.check.logs.logged_player import KindAndCause
from bjcalc.check.logs.manners import Manner, deals_hole_last
from bjcalc.check.logs.replay import replay
from bjcalc.check.logs.stacked import PlayedDeal
from bjcalc.errors import InputError, quote
from bjcalc.game.cards import Card, parse_cards, parse_faces
from bjcalc.game.round import Step, dealer_hand
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.readers.logs.logged_round import LoggedRound
from bjcalc.readers.logs.read_rounds import read_actions
from bjcalc.readers.logs.split_hands import orders_of_play

_STAND: tuple[Step, ...] = ("stand",)


class Referee:
    def __init__(self, manner: Manner, rules: Rules, shoe: Shoe) -> None:
        self.manner, self.rules, self.judge = manner, rules, Judge(rules, shoe)

    def faults(self, answered: Exchange) -> list[KindAndCause]:
        """For an answer to a round that was made for these rules."""
        logged = answered.logged
        if answered.forbidden and not self.cannot_explain(answered):
            return []
        if logged is None:
            error = quote(answered.answer["error"])
            return [("refused_action", f"the rules allow every action, but it answers {error}")]
        if isinstance(logged, InputError):
            if answered.forbidden:
                return [("illegal_action", f"it plays {answered.deal.actions}, which is forbidden")]
            return [("malformed", str(logged))]
        logged = self.judge.in_order_of_play(self._as_played(answered, logged))
        return self.judge.faults_of(logged) or self._departures(answered, logged)

    def cannot_explain(self, answered: Exchange) -> bool:
        """Whether no honest engine with these rules, whichever they are, could have answered so.

        It may pass over a forbidden action, or play another. An answer with just the request's
        actions need not show that, so any actions that fit its cards will do.
        """
        if answered.logged is None:
            return not self._may_refuse(answered)
        if isinstance(answered.logged, InputError):
            return True
        logged = self._as_played(answered, answered.logged)
        readings, asked = [logged], read_actions(answered.deal.actions)
        if not answered.answer.get("actions") or logged.actions == asked:
            # The likeliest come first: the search among all actions gives up on a long round.
            stands = (_STAND * count for count in range(len(logged.hands) + 2))
            readings += [logged._replace(actions=asked[:-1] + rest) for rest in stands]
            readings.append(logged._replace(actions=None))
        return all(map(self.judge.faults_of, readings))

    def _may_refuse(self, answered: Exchange) -> bool:
        """Whether the request has an action that these rules forbid."""
        deal = answered.deal
        player, dealer = tuple(parse_faces(deal.player)), parse_cards(deal.dealer)
        play = replay(self.rules, player, dealer, read_actions(deal.actions)).play
        return play.offer is None and play.fault is not None and play.fault[0] == "illegal_action"

    def _as_played(self, answered: Exchange, logged: LoggedRound) -> LoggedRound:
        """Fill in what an honest answer may leave out, and drop what it may add."""
        sent = tuple(parse_faces(answered.deal.player))
        logged = with_first_cards_as_in(sent, logged._replace(actions=logged.actions or ()))
        orders = orders_of_play(logged.hands) if logged.hands else [logged.written]
        for cards in orders:
            if _ranks(cards[: len(logged.player)]) == _ranks(sent):
                logged = logged.with_player(sent)._replace(hands=())  # with their suits
        peeked = dealer_hand(self.rules, logged.dealer[:2]).ends_at_peek
        if peeked and deals_hole_last(self.manner):
            # With no card to peek at, it plays on. That is honest if the natural takes one bet.
            dealt = logged.with_player(sent[: 2 * self.rules.hands_dealt])
            gave_up = self.rules.early_surrender and logged.actions == ("surrender",)
            return dealt._replace(actions=logged.actions if gave_up else (), hands=(), legal=None)
        return logged

    def _departures(self, answered: Exchange, logged: LoggedRound) -> list[KindAndCause]:
        """A round may keep every rule, and yet not be the one that was asked for."""
        deal = answered.deal
        asked = logged._replace(
            player=parse_cards(deal.player),
            dealer=parse_cards(deal.dealer),
            insurance=deal.insurance,
        )
        expected = PlayedDeal(0, asked, read_actions(deal.actions))
        played = PlayedDeal.of(0, logged, self.judge.replays(logged)[0])
        if played.is_like(expected):
            return []
        same_choices = (played.steps, logged.insurance) == (expected.steps, deal.insurance)
        cause = f"the round is {expected}, not {played}"
        return [("wrong_cards" if same_choices else "played_otherwise", cause)]


def _ranks(cards: Sequence[Card]) -> list[int]:
    return [card.rank for card in cards]
