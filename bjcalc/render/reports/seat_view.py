"""A seat as the page shows it: all of its words and figures, as data."""

import math
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from bjcalc.analysis.at_table.advice import (
    as_written,
    count_at,
    hand_in_turn,
    insurance_value,
    question,
)
from bjcalc.analysis.at_table.judging import Judgement
from bjcalc.analysis.at_table.seat import Seat
from bjcalc.analysis.values.dealer_outcomes import dealer_outcomes
from bjcalc.engine.hand_values import HandValues
from bjcalc.errors import InputError
from bjcalc.game.cards import RANKS, Card, card_name, hand_name
from bjcalc.game.count_systems import System
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import GiveUp, net
from bjcalc.game.round_so_far import RoundSoFar
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.numeric import TIE, Number
from bjcalc.render.numerals import decimal, percent, short
from bjcalc.render.words import short_string

Data = dict[str, Any]
_STANDARDS = {"chart": "The chart", "indices": "The chart with indices", "perfect": "Perfect play"}


def seat_view(seat: Seat, system: System) -> Data:
    """The cards, the count, and what the round waits for."""
    state, count = seat.round, count_at(seat, system)
    face_down = seat.face_down if state.outcome else []
    dealer = [*state.given.dealer, *face_down]
    seen = [card.rank for card in seat.seen]
    return {
        "steps": " ".join(seat.steps),
        "refused": seat.refused,
        "commands": seat.commands,
        "dealer": {
            "cards": _cards(dealer),
            "face_down": max(2 - len(dealer), 0) if state.is_dealt else 0,
            "total": _total(Hand.of(card.rank for card in dealer)) if len(dealer) > 1 else "",
            "in_turn": state.wanted == "dealer's card",
        },
        "hands": [_hand(state, place) for place in range(len(state.hands))],
        "prompt": _prompt(seat),
        "net": state.net,
        "seen": [[card_name(rank), seen.count(rank)] for rank in RANKS if rank in seen],
        "cards_out": as_written(seat.rules, seat.cards_out),
        "count": count
        and {
            "running": short(count.running),
            "true": short(math.floor(10 * count.true + TIE) / 10),
            "decks_left": decimal(count.decks_left, 1),
        },
    }


def advice_view(seat: Seat) -> Data:
    """The best play for the hand in turn, and how the dealer will end."""
    state = seat.round
    if not (state.choices or state.may_insure):
        return {}
    try:
        values = hand_in_turn(seat)
        view = _switch(values) if state.wanted == "switch" else _plays(values)
        if state.may_insure:
            ev = insurance_value(seat)
            verdict = "Insure: it gains" if ev > 0 else "No insurance: it loses"
            view["insurance"] = f"{verdict} {percent(abs(ev), 2)} of its stake."
        return view | {"command": _ev_command(seat), "dealer": _dealer_endings(seat)}
    except InputError as error:
        return {"error": str(error)}


def judgement_view(seat: Seat, judged: Judgement, standard: str) -> Data:
    """`seat` is as it was before the choice."""
    state, asked = seat.round, question(seat)
    hand = " and ".join(cards.replace(" ", ",") for cards in (asked.hand, asked.other) if cards)
    hand += f" against {asked.up.replace(' ', ',')}" if asked.up else ""
    about = "about " if judged.approximate else ""
    amount = f"{about}{decimal(abs(judged.cost), 2 if judged.approximate else 6)} of the bet"
    effect = f"cost {amount}" if judged.cost > 0 else f"gained {amount}, with just these cards left"
    is_right = judged.chosen == judged.right
    detail = f"{_STANDARDS[standard]} says {judged.right}. Choosing {judged.chosen} {effect}."
    early = not state.may_insure and seat.rules.early_surrender and "surrender" in judged.ev
    after_peek = seat.rules.dealer.peeks(state.shown) and not (early or state.may_insure)
    return {
        "right": is_right,
        "verdict": f"Right: {judged.right}" if is_right else f"Wrong: {judged.right} is right",
        "hand": hand,
        "detail": "" if is_right else detail,
        "cost": judged.cost,
        "cost_a_bet": judged.cost / seat.rules.hands_dealt,
        "cell": judged.cell,
        "topic": judged.topic,
        "bars": _bars(judged.ev, judged.right, ("split",) if judged.approximate else ()),
        "notes": [_what_values_are(after_peek=after_peek)],
        "command": _ev_command(seat),
    }


def _cards(cards: Iterable[Card]) -> list[Data]:
    return [card._asdict() for card in cards]


def _total(hand: Hand) -> str:
    if hand.natural or hand.busted:
        return "blackjack" if hand.natural else f"{hand.total}, bust"
    return f"soft {hand.total}" if hand.soft and hand.total < BLACKJACK else str(hand.total)


def _hand(state: RoundSoFar, place: int) -> Data:
    cards, bet = state.hands[place], state.finished[place] if place < len(state.finished) else None
    in_turn = state.wanted == "switch" or (
        place == state.in_turn and state.wanted in ("move", "player's card")
    )
    hand = bet.hand if bet else state.turn.hand if state.turn and in_turn else None
    total = _total(hand or Hand.of(card.rank for card in cards)) if len(cards) > 1 else ""
    marks = [total, "free bet" if state.on_free_bet[place] else ""]
    marks += [f"{hand.stake + hand.free} bets"] if hand and hand.doubles else []
    marks += ["given up"] if bet and isinstance(bet.effect, GiveUp) else []
    if bet and state.outcome and state.outcome.dealer_played and len(state.hands) > 1:
        marks.append(short(float(net(state.rules, bet.hand, bet.effect, state.outcome.ending))))
    return {"cards": _cards(cards), "total": ", ".join(filter(None, marks)), "in_turn": in_turn}


def _prompt(seat: Seat) -> Data:
    state = seat.round
    if (gain := state.net) is not None:
        bets = f"{abs(gain):g} bet{'' if abs(gain) == 1 else 's'}"
        result = "Push" if not gain else f"You {'win' if gain > 0 else 'lose'} {bets}"
        return {"title": result, "detail": "With the insurance." if state.given.insured else ""}
    titles = {
        "player's card": "Your next card?" if state.given.player else "Your first card?",
        "dealer's card": "The dealer's next card?" if state.given.dealer else "The dealer's card?",
        "switch": "Keep or switch?",
        "move": "Your play?",
    }
    detail = "Add the last card's suit: it can matter." if seat.lacks_suit else ""
    return {"title": titles[state.wanted], "detail": detail}


def _bars(ev: Mapping[Any, Number], best: str, rough: Iterable[str] = ()) -> list[Data]:
    return [
        {"name": name, "value": float(value), "strong": name == best, "approximate": name in rough}
        for name, value in ev.items()
    ]


def _what_values_are(*, after_peek: bool) -> str:
    condition = ", once the dealer is known to have no blackjack" if after_peek else ""
    return f"What each choice wins on average, in bets{condition}."


def _plays(values: HandValues) -> Data:
    lead = "is all that is left"
    if values.margin is not None:
        lead = f"is best, by {decimal(values.margin, 2 if values.approximate else 4)} bets"
    notes = [_what_values_are(after_peek=values.after_peek)]
    if values.before_peek:
        playing = decimal(values.before_peek["play"], 6, "+")
        notes.append(f"Before the peek, playing on is worth {playing}.")
    if values.approximate:
        notes.append("A split is valued over all suits of the pair, so it is approximate.")
    bars = _bars(values.ev, values.best, values.approximate)
    return {"best": values.best, "lead": lead, "title": "Each play", "bars": bars, "notes": notes}


def _switch(values: HandValues) -> Data:
    means, plays = values.switch, values.switch_plays
    assert means and plays
    best = "switch" if means["switch"] > means["keep"] + TIE else "keep"
    hands = values.situation.pairings(values.rules)[best]
    then = (
        f"{play} {hand_name(hand.cards)}" for play, hand in zip(plays[best], hands, strict=True)
    )
    return {
        "best": best,
        "lead": f"then {' and '.join(then)}",
        "title": "Keeping and switching",
        "bars": _bars(means, best),
        "notes": [
            f"{_what_values_are(after_peek=values.after_peek)} It is the mean of both hands."
        ],
    }


def _dealer_endings(seat: Seat) -> Data:
    """A busted total that is paid in its own way, such as a 22 that pushes, has its own bar."""
    rules, state = seat.rules, seat.round
    seen = as_written(rules, [*seat.seen, *state.given.player] if seat.cards_out else [])
    up, after_peek = as_written(rules, state.given.dealer), rules.dealer.peeks(state.shown)
    shoe = seat.full_shoe.without(seen)
    outcomes = dealer_outcomes(rules, up=up or None, after_peek=after_peek, shoe=shoe)
    (chances,) = outcomes.upcards.values()
    paid_apart = next(iter(outcomes.paid_apart.values()), {})
    own_bars = {n: p for n, p in paid_apart.items() if n.isdecimal() and int(n) > BLACKJACK}
    bust = {"other busts" if own_bars else "bust": chances["bust"] - sum(own_bars.values())}
    endings = {name: p for name, p in chances.items() if name != "bust"} | own_bars | bust
    return {
        "bars": _bars({name: p for name, p in endings.items() if p > 0}, *bust),
        "command": _command("dealer", rules, up=up, after_peek=after_peek, seen=seen),
    }


def _ev_command(seat: Seat) -> str:
    return _command("ev", **question(seat)._asdict())


def _command(name: str, rules: Rules, **options: str | bool) -> str:
    words = ["bjcalc", name]
    game = {"rules": "" if rules == DEFAULT_RULES else short_string(rules)}
    for option, value in (game | options).items():
        flag = f"--{option.replace('_', '-')}"
        words += [] if not value else [flag] if value is True else [flag, value]
    return shlex.join(words)
