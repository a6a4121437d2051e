"""A round that is under way: where it stands, and what it waits for.

`round.py` plays it, until that asks for a card or a choice that has not been given yet.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from bjcalc.errors import ImpossibleError
from bjcalc.game.cards import ACE, Card
from bjcalc.game.dealer import Shown, natural_holes
from bjcalc.game.moves import Action, Split, ends_hand
from bjcalc.game.round import (
    SWITCH_STEPS,
    Bet,
    PlayedHands,
    PlayedRound,
    Step,
    Turn,
    TwoCards,
    dealer_hand,
    insurance_net,
    play_hands,
    settle_hands,
)
from bjcalc.game.rules.rules import Rules

Wanted = Literal["player's card", "dealer's card", "switch", "move", "nothing"]


class Given(NamedTuple):
    """What has happened in a round. Each part is in the order that it came."""

    player: tuple[Card, ...] = ()
    dealer: tuple[Card, ...] = ()
    choices: tuple[Step, ...] = ()
    """A hand that can only stand makes no choice."""
    insured: bool | None = None


@dataclass(kw_only=True)
class RoundSoFar:
    rules: Rules
    given: Given
    hands: list[list[Card]]
    """The cards of each of the player's hands, from the first to be played to the last."""
    on_free_bet: list[bool]
    """For each of them, whether a free split made it."""
    wanted: Wanted = "nothing"
    in_turn: int = 0
    """The place in `hands` of the hand that is to act, or to get a card."""
    turn: Turn | None = None
    """That hand, if it has a move to choose."""
    finished: list[Bet] = field(default_factory=list)
    outcome: PlayedRound | None = None
    """Once it is settled. A hole card that cannot matter may be a stand-in."""

    @property
    def shown(self) -> Shown:
        return self.rules.dealer.shown([card.rank for card in self.given.dealer])

    @property
    def hole(self) -> tuple[Card, ...]:
        """The dealer's cards that have been turned over, or drawn."""
        return self.given.dealer[self.rules.dealer_shows :]

    @property
    def is_dealt(self) -> bool:
        rules, given = self.rules, self.given
        return (
            len(given.player) >= 2 * rules.hands_dealt and len(given.dealer) >= rules.dealer_shows
        )

    @property
    def is_as_dealt(self) -> bool:
        return self.is_dealt and not (self.given.choices or self.hole)

    @property
    def may_insure(self) -> bool:
        return self.is_as_dealt and self.shown == (ACE,) and self.given.insured is None

    @property
    def awaits_peek(self) -> bool:
        """Whether a peek may yet end the round."""
        return self.is_as_dealt and self.rules.dealer.peeks(self.shown) and not self.outcome

    @property
    def choices(self) -> tuple[Step, ...]:
        return SWITCH_STEPS if self.wanted == "switch" else self.turn.legal if self.turn else ()

    @property
    def net(self) -> float | None:
        """The gain in one hand's initial bets, with any insurance; None until it is settled."""
        if self.outcome is None:
            return None
        return self.outcome.net + (
            insurance_net(self.rules, self.outcome) if self.given.insured else 0
        )


class _Waiting(Exception):
    """The round needs something that has not been given."""


@lru_cache(maxsize=256)
def round_so_far(rules: Rules, given: Given) -> RoundSoFar:
    """Refuses a natural that turns up after a peek would have found it."""
    dealt = [list(given.player[2 * hand : 2 * hand + 2]) for hand in range(rules.hands_dealt)]
    state = RoundSoFar(rules=rules, given=given, hands=dealt, on_free_bet=[False] * len(dealt))
    if len(given.player) < 2 * rules.hands_dealt:
        state.wanted, state.in_turn = "player's card", len(given.player) // 2
    elif not state.is_dealt:
        state.wanted = "dealer's card"
    else:
        with suppress(_Waiting):
            state.outcome = _Script(state).play()
    return state


class _Script:
    """Hands what was given to the round, and keeps `state` in step with it."""

    def __init__(self, state: RoundSoFar) -> None:
        self._state, self._rules = state, state.rules
        self._dealer = [card.rank for card in state.given.dealer]
        self._draws, self._choices = iter(self._dealer[2:]), list(state.given.choices)
        self._still_dealing = list(state.given.player[2 : 2 * self._rules.hands_dealt])
        self._later_cards = list(state.given.player[2 * self._rules.hands_dealt :])

    def play(self) -> PlayedRound:
        state, rules = self._state, self._rules
        dealer = dealer_hand(rules, tuple(self._dealer[:2])) if len(self._dealer) > 1 else None
        first, second = state.given.player[:2]
        if state.hole and not dealer:  # the first of two hidden cards, perhaps of a peek's natural
            with suppress(_Waiting):
                play_hands(rules, self, (first, second), state.shown, peeked=False)
            state.turn = None
            raise self._wait("dealer's card")
        peeked = bool(dealer and dealer.ends_at_peek)
        hands = play_hands(rules, self, (first, second), state.shown, peeked=peeked)
        if self._choices:
            raise ImpossibleError("the peek would have found that blackjack before you played")
        state.finished = list(hands.bets)
        return settle_hands(hands, dealer, self._draw) if dealer else self._without_hole(hands)

    def _without_hole(self, hands: PlayedHands) -> PlayedRound:
        """The outcome, if the dealer's hidden cards cannot change it."""
        state, rules = self._state, self._rules
        if hands.sure_net is None:
            raise self._wait("dealer's card")
        choices = state.given.choices
        is_early = rules.early_surrender and choices == ("surrender",)
        is_after_peek = rules.dealer.peeks(state.shown) and choices and not is_early
        for hole in () if is_after_peek else natural_holes(state.shown):
            natural = dealer_hand(rules, (*state.shown, *hole))
            if (
                state.given.insured
                or settle_hands(hands, natural, self._draw).net != hands.sure_net
            ):
                raise self._wait("dealer's card")
        no_natural = dealer_hand(rules, (*state.shown, 2, 2)[:2])
        return settle_hands(hands, no_natural, self._draw)

    def _wait(self, wanted: Wanted) -> _Waiting:
        self._state.wanted = wanted
        return _Waiting()

    def _draw(self) -> int:
        if rank := next(self._draws, None):
            return rank
        raise self._wait("dealer's card")

    def player_card(self) -> Card:
        if self._still_dealing:
            return self._still_dealing.pop(0)
        if not self._later_cards:
            raise self._wait("player's card")
        self._state.hands[self._state.in_turn].append(card := self._later_cards.pop(0))
        return card

    def decide(self, turn: Turn) -> Action:
        state = self._state
        if turn.legal == ("stand",):
            action: Action = "stand"
        elif self._choices:
            action = turn.legal[turn.legal.index(self._choices.pop(0))]
        else:
            state.turn = turn
            raise self._wait("move")
        effect = turn.moves[action]
        if isinstance(effect, Split):
            state.hands.insert(state.in_turn + 1, [state.hands[state.in_turn].pop()])
            state.on_free_bet.insert(state.in_turn + 1, effect.free)
        elif ends_hand(effect):
            state.finished.append(Bet(turn.hand, action, effect))
            state.in_turn += 1
        return action

    def surrenders_early(self, turn: Turn) -> bool:
        return self._choices == ["surrender"] and bool(self._choices.pop())

    def switches(self, first: TwoCards, second: TwoCards, shown: Shown) -> bool:
        if not self._choices:
            raise self._wait("switch")
        if self._choices.pop(0) == "keep":
            return False
        self._state.hands = [[first[0], second[1]], [second[0], first[1]]]
        return True
