"""The player's half of a logged round: its cards and actions, played under the rules."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from bjcalc.game.cards import Card, hand_name
from bjcalc.game.dealer import Shown
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action
from bjcalc.game.round import (
    SWITCH_STEPS,
    PlayedHands,
    Step,
    Turn,
    TwoCards,
    play_hands,
)
from bjcalc.game.rules.rules import Rules
from bjcalc.game.situation import Situation

FaultKind = Literal[
    "malformed",
    "impossible_card",
    "illegal_action",
    "refused_action",
    "unfinished_hand",
    "dealer_stop",
    "dealer_draw",
    "wrong_offer",
    "wrong_payout",
    "wrong_cards",
    "missing_deal",
    "played_otherwise",
]
KindAndCause = tuple[FaultKind, str]


@dataclass(frozen=True, eq=False)
class Decision:
    """Hashes by identity: rounds that make the same choice at the same turn share one."""

    situation: Situation
    """Without the dealer's cards."""
    legal: tuple[Step, ...]
    action: Step


class Drawn(NamedTuple):
    """A card that the player got after the deal."""

    before: Turn
    """The hand that acted last."""
    after: Turn
    split: bool
    """Whether it came right after a split."""


@dataclass(frozen=True, eq=False, slots=True)
class LoggedPlay:
    """The player's half of a replay, which rounds share whatever the upcard. Hashes by identity."""

    cards: tuple[Card, ...]
    peeked: bool
    """Whether a peek found a natural."""
    hands: PlayedHands | None = None
    """None if they cannot be played to their end."""
    fault: KindAndCause | None = None
    """None if the actions use up just the player's cards."""
    decisions: tuple[Decision, ...] = ()
    draws: tuple[Drawn, ...] = ()
    offer: tuple[Step, ...] | None = None
    """The choice that comes after the last action, if any; None if the actions cannot be played."""


class _Stuck(Exception):
    """The replay cannot go on. Its arguments are the kind of fault and the message."""


class LoggedPlayer:
    """A player whose cards and choices come from a logged round."""

    def __init__(
        self, cards: tuple[Card, ...], actions: tuple[Step, ...], logged_stands: tuple[str, ...]
    ) -> None:
        self.cards, self.cards_used = cards, 2
        self.logged_stands = logged_stands
        """When the log writes a stand that is no choice: if "forced", and after a "double"."""
        self.actions = list(reversed(actions))
        """Those still to be played, the next one last."""
        self.decisions: list[Decision] = []
        self.draws: list[Drawn] = []
        self.last: tuple[Turn, Action]
        self.offer: tuple[Step, ...] | None = None
        self.boxes: list[tuple[int, ...]] = []
        """In Switch: the two cards of the box that is being played, and those of the other."""

    def play(self, rules: Rules, shown: Shown, *, peeked: bool) -> LoggedPlay:
        hands = fault = None
        try:
            hands = play_hands(rules, self, (self.cards[0], self.cards[1]), shown, peeked=peeked)
            self.require_done(hands, peeked=peeked)
        except _Stuck as stuck:
            fault = stuck.args
        decisions, draws = tuple(self.decisions), tuple(self.draws)
        return LoggedPlay(self.cards, peeked, hands, fault, decisions, draws, self.offer)

    def player_card(self) -> Card:
        if self.cards_used == len(self.cards):
            raise _Stuck("unfinished_hand", "the actions call for more cards than the player has")
        self.cards_used += 1
        return self.cards[self.cards_used - 1]

    def decide(self, turn: Turn) -> Action:
        if turn.as_dealt:
            self.boxes.reverse()
        else:
            self.draws.append(Drawn(self.last[0], turn, self.last[1] == "split"))
        if turn.legal == ("stand",):
            action: Action = "stand"
            if self.logged_stands and (turn.hand.doubles or not turn.hand.busted):
                self.skip_stand("double" if turn.hand.doubles else "forced")
        else:
            step = self.actions.pop() if self.actions else None
            if step is None or step not in turn.legal:
                raise self.stuck_at(turn, step)
            action = step
            self.decisions.append(_decision(turn, action, self.boxes[1] if self.boxes else ()))
        self.last = (turn, action)
        return action

    def stuck_at(self, turn: Turn, step: Step | None) -> _Stuck:
        hand, ranks = turn.hand, [card.rank for card in self.cards[: self.cards_used]]
        dealt = self.boxes[0] if self.boxes else ranks[:2]
        start = (hand.split_from,) if hand.split_from else dealt
        drawn = ranks[len(ranks) - (hand.size - len(start)) :]
        holding = f"{hand_name([*start, *drawn])} ({total_name(hand)})"
        holding += " after a split" if hand.split_from else ""
        if step is None:
            self.offer = self.offer or turn.legal
            return _Stuck("unfinished_hand", f"the actions end, but {holding} still has a choice")
        allowed = ", ".join(turn.legal)
        return _Stuck("illegal_action", f"{step} on {holding}; the rules allow {allowed}")

    def surrenders_early(self, turn: Turn) -> bool:
        if self.actions[-1:] != ["surrender"]:
            return False
        return bool(self.decide(turn))

    def switches(self, first: TwoCards, second: TwoCards, shown: Shown) -> bool:
        """A log may leave out `keep`."""
        self.offer = None if self.actions else SWITCH_STEPS
        step = self.actions.pop() if self.actions and self.actions[-1] in SWITCH_STEPS else "keep"
        a, b, c, d = (card.rank for card in (*first, *second))  # a switch swaps b and d
        self.decisions.append(_switch_decision((a, b), (c, d), step))
        # Each box's first turn reverses these, so the first box comes last here.
        self.boxes = [(c, b), (a, d)] if step == "switch" else [(c, d), (a, b)]
        return step == "switch"

    def skip_stand(self, occasion: str) -> None:
        if occasion in self.logged_stands and self.actions[-1:] == ["stand"]:
            self.actions.pop()

    def require_done(self, hands: PlayedHands, *, peeked: bool) -> None:
        for bet in hands.bets if peeked else ():
            if bet.hand.natural:
                self.skip_stand("forced")
        if self.actions:
            last_hand = f"the last hand was over at {hands.bets[-1].hand.total}"
            over = "the peek found a natural" if peeked else last_hand
            raise _Stuck("illegal_action", f"{self.actions[-1]} after {over}")
        self.offer = self.offer or ()
        if extra := self.cards[self.cards_used :]:
            raise _Stuck(
                "illegal_action",
                f"no action draws the player's {hand_name(card.rank for card in extra)}",
            )


@lru_cache(maxsize=50_000)
def _decision(turn: Turn, action: Action, other: tuple[int, ...]) -> Decision:
    return Decision(Situation.of(turn.hand, (), other), turn.legal, action)


@lru_cache(maxsize=50_000)
def _switch_decision(cards: tuple[int, int], other: tuple[int, int], step: Step) -> Decision:
    return Decision(Situation(cards=cards, up=None, other=other), SWITCH_STEPS, step)


def total_name(hand: Hand) -> str:
    return f"soft {hand.total}" if hand.soft else str(hand.total)
