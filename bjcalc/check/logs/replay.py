"""Replaying one logged round under the rules."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from bjcalc.check.logs.logged_player import (
    Decision,
    Drawn,
    KindAndCause,
    LoggedPlay,
    LoggedPlayer,
    total_name,
)
from bjcalc.game.cards import Card, hand_name
from bjcalc.game.dealer import Shown
from bjcalc.game.hand import Hand
from bjcalc.game.round import (
    SWITCH_STEPS,
    DealerHand,
    PlayedRound,
    Step,
    dealer_hand,
    settle_hands,
)
from bjcalc.game.rules.rules import Rules
from bjcalc.readers.logs.logged_round import LoggedRound
from bjcalc.readers.logs.split_hands import Hands, orders_of_play

_NO_NATURAL = 2
"""Stands in for a hole card that the log does not show."""
_MOST_TRIES = 2000
_PLAIN_STEPS = ("hit", "stand", "keep")


class Replay(NamedTuple):
    play: LoggedPlay
    shown: Shown
    outcome: PlayedRound | None
    """None if the round cannot be played to its end."""
    fault: KindAndCause | None

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return () if self.fault else self.play.decisions

    @property
    def draws(self) -> tuple[Drawn, ...]:
        return self.play.draws


def replay(
    rules: Rules, player: tuple[Card, ...], dealer: tuple[int, ...], actions: tuple[Step, ...]
) -> Replay:
    if len(dealer) < rules.dealer_shows:
        fault: KindAndCause = (
            "malformed",
            "the dealer shows two cards in this game, and it gives one",
        )
        return Replay(LoggedPlay(player, peeked=False), dealer, None, fault)
    opening = _opening(rules, dealer)
    play = _logged_play(rules, player, opening.seen_by_rules, opening.ends_at_peek, actions)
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
        logged = LoggedPlayer(player, actions, logged_stands)
        play = logged.play(rules, shown, peeked=peeked)
        if not play.fault:
            return play
        attempts.append((logged.cards_used, play))
    _, furthest = max(attempts, key=itemgetter(0))
    return furthest


def _with_dealer(play: LoggedPlay, opening: DealerHand, dealer: tuple[int, ...]) -> Replay:
    """A dealer may play out a hand that decides nothing, but never past a standing total."""
    if not play.hands:
        return Replay(play, opening.shown, None, play.fault)
    try:
        outcome = settle_hands(play.hands, opening, iter(dealer[2:]).__next__)
    except StopIteration:
        total = total_name(Hand.of(dealer))
        cause = f"the dealer stops on {hand_name(dealer)}, but must draw on {total}"
        return Replay(play, opening.shown, None, play.fault or ("dealer_stop", cause))
    for count in range(outcome.dealer.size, len(dealer)):
        reached = dealer_hand(opening.rules, dealer[:count])
        if not reached.draws:
            cards, total = hand_name(reached.cards), total_name(reached.hand)
            cause = f"the dealer draws to {cards}, but must stop on {total}"
            return Replay(play, opening.shown, outcome, play.fault or ("dealer_draw", cause))
    return Replay(play, opening.shown, outcome, play.fault)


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
    plays = _possible_plays(rules, player, opening.seen_by_rules, opening.ends_at_peek)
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
        play = LoggedPlayer(player, actions, ()).play(rules, shown, peeked=peeked)
        waiting += [(*actions, step) for step in play.offer or ()]
        if not play.fault:
            unusual_steps = sum(step not in _PLAIN_STEPS for step in actions)
            fitting.append((unusual_steps, play))
    return [play for _, play in sorted(fitting, key=itemgetter(0))]


def wrong_offer(replayed: Replay, logged: LoggedRound) -> str:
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
