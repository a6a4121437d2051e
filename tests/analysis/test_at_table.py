"""A seat at the table: following a round, and practice."""

from collections import Counter
from random import Random

import pytest

from bjcalc import Rules, Shoe, preset_names, solve_hand
from bjcalc.analysis.at_table.advice import count_at, hand_in_turn
from bjcalc.analysis.at_table.judging import judge, practice_choices
from bjcalc.analysis.at_table.practice import choose, start_round
from bjcalc.analysis.at_table.seat import Seat
from bjcalc.game.count_systems import System
from bjcalc.game.round import play_round
from bjcalc.render.reports.seat_view import advice_view, judgement_view, seat_view
from tests.support import close

HI_LO = System.of("hi-lo")
GAMES = [*preset_names(), "ENHC", "ES", "1D H17 SPL3 RSA"]


def seat_after(steps, game=""):
    return Seat(Rules.parse(game), steps.split())


@pytest.mark.parametrize(
    ("game", "steps", "net"),
    [
        ("", "A T 6", 1.5),
        ("", "A T A insure 5", 1),
        ("", "T 9 A insure blackjack", 0),
        ("", "T 6 T surrender", -0.5),
        ("", "T 6 T 9", -1),
        ("", "8 8 6 split 3 double T T stand T 3", 1),
        ("ENHC", "6 5 T double T A", -2),
        ("ES", "T 6 A surrender", -0.5),
        ("free-bet", "6 5 6 double 2 T 2", -1),
        ("free-bet", "T T 6 stand T 6", 0),
        ("switch", "T 5 6 T 7 switch stand double 9 T", 3),
        ("double-exposure", "T 9 T 9 stand", -1),
        ("pontoon", "A T stand 9 9", 2),
    ],
)
def test_worked_rounds(game, steps, net):
    seat = seat_after(steps, game)
    assert (seat.refused, seat.round.net) == ("", net)


@pytest.mark.parametrize(
    ("game", "steps", "cause"),
    [
        ("", "T 6 T split", "no choice now"),
        ("", "T 9 A stand K", "the peek would have found"),
        ("1D", "5 5 5 x5 x5", "no 5 is left"),
        ("", "T 6 ?", "neither a card nor a choice"),
    ],
)
def test_a_step_that_cannot_be_is_left_out(game, steps, cause):
    seat = seat_after(steps, game)
    assert cause in seat.refused
    assert seat.steps == seat_after(steps.rpartition(" ")[0], game).steps


def test_the_count_holds_the_table_and_past_rounds_until_a_shuffle():
    steps = "5 6 4 double 3 T 5 next 2 A 9"
    assert count_at(seat_after(steps, "1D"), HI_LO)[:2] == close((4, 4 * 52 / 43))
    assert count_at(seat_after(f"{steps} clear", "1D"), HI_LO).running == 4
    assert seat_after(f"{steps} shuffle", "1D").cards_out == []


def test_the_last_hand_allowed_is_not_split_again():
    steps = "8 8 6 split 8 split 8"
    assert "split" in hand_in_turn(seat_after(steps, "SPL3")).ev
    assert "split" not in hand_in_turn(seat_after(steps, "SPL2")).ev


class Replay:
    """A settled seat's cards and choices, for `play_round`."""

    def __init__(self, seat):
        self.player, self.choices = list(seat.given.player), list(seat.given.choices)
        self.dealer = [card.rank for card in (*seat.given.dealer, *seat.face_down)]

    def player_card(self):
        return self.player.pop(0)

    def dealer_card(self):
        return self.dealer.pop(0)

    def decide(self, turn):
        return "stand" if turn.legal == ("stand",) else self.choices.pop(0)

    def surrenders_early(self, _):
        return bool(self.choices and self.choices.pop())

    def switches(self, *_):
        return self.choices.pop(0) == "switch"


@pytest.mark.parametrize("game", [pytest.param(game, marks=pytest.mark.slow) for game in GAMES])
def test_random_practice_is_judged_and_settled_as_a_whole_round_is(game):
    rules, random = Rules.parse(game), Random(1)
    seat = Seat(rules)
    for number in range(40):
        start_round(seat, "pair" if number % 2 else "any", (), random)
        while choices := practice_choices(seat):
            choice = random.choice(choices)
            if number < 8:
                judged = judge(seat, choice, "perfect", HI_LO)
                assert judged.cost >= 0
                assert judgement_view(seat, judged, "perfect")["right"] == (judged.cost == 0)
                assert "error" not in advice_view(seat)
            choose(seat, choice, random)
        assert seat.round.outcome.net == play_round(rules, replay := Replay(seat)).net
        assert replay.player == replay.choices == []
        assert seat_view(Seat(rules, seat.steps), HI_LO) == seat_view(seat, HI_LO)


@pytest.mark.parametrize(
    ("standard", "seen", "right"),
    [("chart", "5" * 20, "hit"), ("indices", "5" * 20, "stand"), ("indices", "T" * 20, "hit")],
)
def test_sixteen_against_a_ten(standard, seen, right):
    rules = Rules.parse("6D S17 NS")
    seat = Seat(rules, [*(f"x{card}" for card in seen), "T", "6", "T"])
    wrong = "stand" if right == "hit" else "hit"
    judged = judge(seat, wrong, standard, HI_LO)
    ev = solve_hand(rules, "T6", "T", shoe=Shoe.of(rules).without(seen)).ev
    assert (judged.right, judged.cost) == (right, close(ev[right] - ev[wrong]))


def test_missed_hands_come_back_and_their_weight_undoes_it():
    rules, random, dealt, weights = Rules.parse("8D"), Random(2), Counter(), Counter()
    for _ in range(200):
        seat = Seat(rules)
        weight = start_round(seat, "any", ["soft 18 against 9"], random)
        ranks = sorted(card.rank for card in seat.given.player[:2]), seat.round.shown
        is_missed = ranks == ([1, 7], (9,))
        dealt[is_missed] += 1
        weights[is_missed] = weight
    chance = 2 * 32**3 / (416 * 415 * 414)
    assert 45 < dealt[True] < 90
    assert weights[True] == close(chance / (1 / 3 + 2 / 3 * chance))
    assert weights[False] == close(3 / 2)


def test_one_part_of_the_chart():
    seat, random = Seat(Rules()), Random(3)
    for _ in range(30):
        start_round(seat, "pair", (), random)
        assert len({card.rank for card in seat.given.player[:2]}) == 1
