"""What each choice at a seat is worth, given every card seen, and the count."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from bjcalc.analysis.at_table.seat import Seat
from bjcalc.analysis.counting.counter import CardCounter
from bjcalc.analysis.side_bets.insurance import insurance
from bjcalc.engine.hand_values import HandValues
from bjcalc.engine.solution import solve_situation
from bjcalc.game.cards import Card, card_name
from bjcalc.game.count_systems import System
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.game.situation import Situation


class Question(NamedTuple):
    """The options of `bjcalc ev` for the hand in turn."""

    rules: Rules
    hand: str
    up: str
    other: str
    after_split: bool
    doubled: bool
    free: bool
    seen: str


class Count(NamedTuple):
    running: float
    true: float
    """Per deck unseen, with the tags of an unbalanced system centred on zero."""
    decks_left: float
    for_indices: int
    """The floored true count, or the running count of an unbalanced system."""


def as_written(rules: Rules, cards: Iterable[Card]) -> str:
    """With faces and suits only where the game looks at them."""
    return " ".join(str(card) if rules.sees_cards else card_name(card.rank) for card in cards)


def question(seat: Seat) -> Question:
    """For a seat that has a choice to make."""
    state, rules = seat.round, seat.rules
    turn = state.turn
    hand = turn.hand if turn else None
    cards = state.hands[state.in_turn if turn else 0]
    other = state.hands[1] if rules.switch and not turn else []
    after_split = bool(hand and hand.split_from)
    on_table = [*cards, *other, *state.given.dealer]
    if after_split:  # the question itself counts one more pair card
        others = (held[0] for held in state.hands if held is not cards)
        on_table.append(next(card for card in others if card.rank == cards[0].rank))
    seen = seat.cards_out[::-1]  # the table's cards came last
    for card in on_table if seen else ():
        seen.remove(card)
    if turn and turn.hands > 2 and turn.hand.pair:  # it is asked as one of two hands
        rules = rules.amend(max_hands=rules.max_hands - (turn.hands - 2))
    return Question(
        rules=rules,
        hand=as_written(rules, cards),
        up=as_written(rules, state.given.dealer),
        other=as_written(rules, other),
        after_split=after_split,
        doubled=bool(hand and hand.doubles),
        free=state.on_free_bet[state.in_turn] if turn else False,
        seen=as_written(rules, reversed(seen)),
    )


def hand_in_turn(seat: Seat) -> HandValues:
    asked = question(seat)
    shoe = Shoe.of(asked.rules).without(asked.seen)
    situation = Situation.read(
        asked.rules,
        shoe,
        asked.hand,
        asked.up,
        after_split=asked.after_split,
        doubled=asked.doubled,
        free=asked.free,
        other=asked.other or None,
    )
    if turn := seat.round.turn:  # the round knows what the cards alone cannot tell
        hand = turn.hand
        situation = replace(
            situation,
            stake=hand.stake,
            free=hand.free,
            doubles=hand.doubles,
            switched=hand.switched,
        )
    return solve_situation(asked.rules, shoe, situation)


def insurance_value(seat: Seat) -> Fraction:
    """Per unit staked."""
    shoe = (
        seat.full_shoe if seat.full_shoe.infinite else seat.full_shoe.without(map(str, seat.seen))
    )
    return insurance(shoe, map(str, seat.given.player)).ev


def count_at(seat: Seat, system: System) -> Count | None:
    """With the cards on the table counted. None where there is nothing to count."""
    shoe, out = seat.full_shoe, seat.cards_out
    if shoe.infinite or len(out) == shoe.size:
        return None
    counter = CardCounter.of(system, seat.rules, shoe, "floor", None)
    tags, unseen = sum(system.tags[card.rank - 1] for card in out), shoe.size - len(out)
    decks_left = unseen / seat.rules.deck.size
    return Count(
        running=counter.start + tags,
        true=(tags - system.mean_tag(shoe) * len(out)) / decks_left,
        decks_left=decks_left,
        for_indices=int(counter.at(tags, unseen)),
    )
