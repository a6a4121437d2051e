"""Whether a choice in practice was right, and what it cost with the cards as they lay."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from bjcalc.analysis.at_table.advice import count_at, hand_in_turn, insurance_value
from bjcalc.analysis.at_table.seat import Seat
from bjcalc.analysis.counting.counted_plays import CountedPlays, index_plays
from bjcalc.analysis.strategy.valued_chart import ValuedChart, value_chart
from bjcalc.engine.hand_values import HandValues
from bjcalc.errors import ImpossibleError, quote, unknown
from bjcalc.game.charts.chart import Chart, rows_consulted
from bjcalc.game.charts.indices import INSURANCE, IndexPlay, chart_at
from bjcalc.game.charts.rows import cell_name, column_of, is_pair_row, rows_of
from bjcalc.game.count_systems import System
from bjcalc.game.dealer import Shown, as_up
from bjcalc.game.hand import Hand
from bjcalc.game.round import INSURANCE_STAKE, Turn
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import left_after, natural_chance
from bjcalc.numeric import TIE

STANDARDS = ("chart", "indices", "perfect")
"""Basic strategy; the same with the Illustrious 18 and the Fab 4; or the best play for the shoe."""


class Judgement(NamedTuple):
    chosen: str
    right: str
    """By the standard. It is the chosen one if they are worth the same."""
    ev: Mapping[str, float]
    """Each choice's value in one hand's initial bets, with perfect play after it."""
    cell: str
    """The chart's cell that decides it; empty for insurance and for a switch."""
    topic: str
    """The openings that practise it."""
    approximate: bool

    @property
    def cost(self) -> float:
        """Below zero where these cards favour a departure from the standard."""
        return self.ev[self.right] - self.ev[self.chosen]


def practice_choices(seat: Seat) -> tuple[str, ...]:
    """Insurance is settled before the hand is played."""
    return ("insure", "decline") if seat.round.may_insure else seat.round.choices


def judge(seat: Seat, chosen: str, standard: str, system: System) -> Judgement:
    if standard not in STANDARDS:
        raise unknown("standard", standard, STANDARDS)
    if chosen not in practice_choices(seat):
        raise ImpossibleError(f"{quote(chosen)} is no choice now")
    state, rules = seat.round, seat.rules
    count = count_at(seat, system) if standard == "indices" else None
    plays = practice_indices(rules, system).plays if count else ()
    at_count = count.for_indices if count else 0
    opening = Hand.of(card.rank for card in state.given.player[:2])
    topic, cell, approximate = topic_of(opening, state.shown), "", False
    if state.may_insure:
        insured = rules.hands_dealt * INSURANCE_STAKE * float(insurance_value(seat))
        ev, by_standard = {"decline": 0.0, "insure": insured}, _insures(plays, at_count)
    elif turn := state.turn:
        values, chart = hand_in_turn(seat), chart_at(practice_chart(rules).chart, plays, at_count)
        ev, approximate = _on_one_footing(values), bool(values.approximate)
        by_standard = chart.action(turn.hand, as_up(turn.shown), turn.legal)
        cell = _deciding_cell(chart, turn)
        topic = topic if turn.hand.doubles else topic_of(turn.hand, turn.shown)
    else:
        ev = {choice: 2 * float(mean) for choice, mean in (hand_in_turn(seat).switch or {}).items()}
        by_standard = max(ev, key=ev.__getitem__)
    right = max(ev, key=ev.__getitem__) if standard == "perfect" else by_standard
    is_as_good = abs(ev[right] - ev[chosen]) <= TIE
    return Judgement(chosen, chosen if is_as_good else right, ev, cell, topic, approximate)


@lru_cache(maxsize=4)
def practice_chart(rules: Rules) -> ValuedChart:
    """In Switch, that of one hand alone, which has the same cells."""
    return value_chart(rules.amend(switch=False))


@lru_cache(maxsize=4)
def practice_indices(rules: Rules, system: System) -> CountedPlays:
    valued = practice_chart(rules)
    return index_plays(rules, valued.shoe, valued.chart, "i18+fab4", system.name, None, None)


def topic_of(hand: Hand, shown: Shown) -> str:
    """A pair, or else a total, against what the dealer shows."""
    plain = Hand(total=hand.total, soft=hand.soft, size=2, pair=hand.pair)
    return cell_name(rows_of(plain)[0], column_of(shown))


def _insures(plays: tuple[IndexPlay, ...], count: int) -> str:
    insures = any(play.row == INSURANCE and count >= play.count for play in plays)
    return "insure" if insures else "decline"


def _on_one_footing(values: HandValues) -> dict[str, float]:
    """Early surrender is weighed before the peek, so every other play must be too."""
    ev: dict[str, float] = {action: float(value) for action, value in values.ev.items()}
    if not (values.before_peek and values.after_peek):
        return ev
    shoe, situation = values.shoe, values.situation
    no_natural = 1 - float(natural_chance(shoe, left_after(shoe, situation.out), situation.shown))
    playing = {action: value for action, value in ev.items() if action != "surrender"}
    best_before, best_after = float(values.before_peek["play"]), max(playing.values())
    return ev | {a: best_before - no_natural * (best_after - v) for a, v in playing.items()}


def _deciding_cell(chart: Chart, turn: Turn) -> str:
    column, is_pair = column_of(turn.shown), "split" in turn.legal or not turn.hand.split_from
    rows = (row for row in rows_consulted(chart, turn.hand) if is_pair or not is_pair_row(row))
    return next((cell_name(row, column) for row in rows if chart.cells[row, column]), "")
