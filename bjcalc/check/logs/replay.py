"""Replaying one logged round under the rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Literal, NamedTuple

from bjcalc.game.cards import Card, hand_name
from bjcalc.game.dealer import Shown, as_up
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action
from bjcalc.game.round import (
    SWITCH_STEPS,
    DealerHand,
    PlayedHands,
    PlayedRound,
    Step,
    Turn,
    TwoCards,
    dealer_hand,
    play_hands,
    settle_hands,
)
from bjcalc.game.rules.rules import Rules
from bjcalc.game.situation import Situation
from bjcalc.readers.logs.split_hands import Hands, orders_of_play

FaultKind = Literal[
    "malformed",
    "impossible_card",
    "illegal_action",
    "unfinished_hand",
    "dealer_stop",
    "dealer_draw",
    "wrong_offer",
    "wrong_payout",
    "wrong_cards",
    "missing_deal",
    "played_otherwise",
]
_Fault = tuple[FaultKind, str]

_NO_NATURAL = 2
"""Stands in for a hole card that the log does not show."""
_MOST_TRIES = 2000
_PLAIN_STEPS = ("hit", "stand", "keep")


@dataclass(frozen=True, eq=False)
class Decision:
    """Hashes by identity: rounds that make the same choice at the same turn share one."""

    situation: Situation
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
    """The player's half of a replay. Many rounds share one, and it hashes by identity."""

    cards: tuple[Card, ...]
    shown: Shown
    peeked: bool
    """Whether a peek found a natural."""
    hands: PlayedHands | None = None
    """None if they cannot be played to their end."""
    fault: _Fault | None = None
    """None if the actions use up just the player's cards."""
    decisions: tuple[Decision, ...] = ()
    draws: tuple[Drawn, ...] = ()
    offer: tuple[Step, ...] | None = None
    """The choice that comes after the last action, if any; None if the actions cannot be played."""


class Replay(NamedTuple):
    play: LoggedPlay
    outcome: PlayedRound | None
    """None if the round cannot be played to its end."""
    fault: _Fault | None

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return () if self.fault else self.play.decisions

    @property
    def draws(self) -> tuple[Drawn, ...]:
        return self.play.draws


class _Stuck(Exception):
    """The replay cannot go on. Its arguments are the kind of fault and the message."""


def replay(
    rules: Rules, player: tuple[Card, ...], dealer: tuple[int, ...], actions: tuple[Step, ...]
) -> Replay:
    if len(dealer) < rules.dealer_shows:
        fault: _Fault = ("malformed", "the dealer shows two cards in this game, and it gives one")
        return Replay(LoggedPlay(player, dealer, peeked=False), None, fault)
    opening = _opening(rules, dealer)
    play = _logged_play(rules, player, opening.shown, opening.ends_at_peek, actions)
    return _with_dealer(play, opening, dealer)


def _opening(rules: Rules, dealer: tuple[int, ...]) -> DealerHand:
    return dealer_hand(rules, dealer[:2] if len(dealer) > 1 else (*dealer, _NO_NATURAL))


@lru_cache(maxsize=30_000)
def _logged_play(
    rules: Rules, player: tuple[Card, ...], shown: Shown, peeked: bool, actions: tuple[Step, ...]
) -> LoggedPlay:
    """Play the logged actions. If they do not fit, the attempt that got furthest has the fault.

    A log may leave out the stands that the rules force, or write them, or write one after a
    double too. Each habit is tried in turn.
    """
    attempts = []
    for logged_stands in ((), ("forced",), ("forced", "double")):
        logged = _LoggedPlayer(player, actions, logged_stands)
        play = logged.play(rules, shown, peeked=peeked)
        if not play.fault:
            return play
        attempts.append((logged.cards_used, play))
    _, furthest = max(attempts, key=itemgetter(0))
    return furthest


def _with_dealer(play: LoggedPlay, opening: DealerHand, dealer: tuple[int, ...]) -> Replay:
    """A dealer may play out a hand that decides nothing, but never past a standing total."""
    if not play.hands:
        return Replay(play, None, play.fault)
    try:
        outcome = settle_hands(play.hands, opening, iter(dealer[2:]).__next__)
    except StopIteration:
        total = _total(Hand.of(dealer))
        cause = f"the dealer stops on {hand_name(dealer)}, but must draw on {total}"
        return Replay(play, None, play.fault or ("dealer_stop", cause))
    for count in range(outcome.dealer.size, len(dealer)):
        reached = dealer_hand(opening.rules, dealer[:count])
        if not reached.draws:
            cards, total = hand_name(reached.cards), _total(reached.hand)
            cause = f"the dealer draws to {cards}, but must stop on {total}"
            return Replay(play, outcome, play.fault or ("dealer_draw", cause))
    return Replay(play, outcome, play.fault)


def replays_of_hands(
    rules: Rules, hands: Hands, dealer: tuple[int, ...], actions: tuple[Step, ...]
) -> list[tuple[tuple[Card, ...], Replay]]:
    """For split hands that are listed apart: each order of the cards that fits the actions best."""
    orders = islice(orders_of_play(hands), _MOST_TRIES)
    tried = [
        (cards, checked_against_hands(hands, replay(rules, cards, dealer, actions)))
        for cards in orders
    ]

    def fit(replayed: Replay) -> tuple[bool, int, int]:
        return not replayed.fault, _hands_made(hands, replayed), len(replayed.draws)

    best = max(fit(replayed) for _, replayed in tried)
    return [(cards, replayed) for cards, replayed in tried if fit(replayed) == best]


def checked_against_hands(hands: Hands, replayed: Replay) -> Replay:
    """The replay, with a fault if its actions make other hands than the log lists."""
    if replayed.fault or _hands_made(hands, replayed) == len(hands):
        return replayed
    made = " and ".join(map(hand_name, _hands_of(replayed)))
    cause = f"the actions make {made}, which are not the hands listed"
    return replayed._replace(outcome=None, fault=("illegal_action", cause))


def _hands_made(hands: Hands, replayed: Replay) -> int:
    """How many of the listed hands the replay makes."""
    listed = (tuple(sorted(card.rank for card in hand)) for hand in hands)
    return sum(made == hand for made, hand in zip(_hands_of(replayed), listed, strict=False))


def _hands_of(replayed: Replay) -> Iterator[tuple[int, ...]]:
    return (bet.hand.ranks for bet in replayed.outcome.bets) if replayed.outcome else iter(())


def possible_replays(
    rules: Rules, player: tuple[Card, ...], dealer: tuple[int, ...]
) -> tuple[Replay, ...]:
    """For a round with no actions: each legal way to draw just these cards, the plainest first.

    If there is none, the replay of hitting for every card shows why.
    """
    opening = _opening(rules, dealer)
    plays = _possible_plays(rules, player, opening.shown, opening.ends_at_peek)
    if plays and len(dealer) >= rules.dealer_shows:
        return tuple(_with_dealer(play, opening, dealer) for play in plays)
    hits: list[Step] = ["hit" for _ in player[2:]]
    return (replay(rules, player, dealer, tuple(hits)),)


@lru_cache(maxsize=30_000)
def _possible_plays(
    rules: Rules, player: tuple[Card, ...], shown: Shown, peeked: bool
) -> list[LoggedPlay]:
    fitting, waiting = [], [tuple[Step, ...]()]
    for actions in islice(waiting, _MOST_TRIES):  # the list grows
        play = _LoggedPlayer(player, actions, ()).play(rules, shown, peeked=peeked)
        waiting += [(*actions, step) for step in play.offer or ()]
        if not play.fault:
            unusual_steps = sum(step not in _PLAIN_STEPS for step in actions)
            fitting.append((unusual_steps, play))
    return [play for _, play in sorted(fitting, key=itemgetter(0))]


class _LoggedPlayer:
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
        return LoggedPlay(self.cards, shown, peeked, hands, fault, decisions, draws, self.offer)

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
        holding = f"{hand_name([*start, *drawn])} ({_total(hand)})"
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
        self.decisions.append(_switch_decision((a, b), (c, d), shown, step))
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
    return Decision(Situation.of(turn.hand, turn.shown, other), turn.legal, action)


@lru_cache(maxsize=50_000)
def _switch_decision(
    cards: tuple[int, int], other: tuple[int, int], shown: Shown, step: Step
) -> Decision:
    return Decision(Situation(cards=cards, up=as_up(shown), other=other), SWITCH_STEPS, step)


def _total(hand: Hand) -> str:
    return f"soft {hand.total}" if hand.soft else str(hand.total)
