"""Places where a calculator goes wrong quietly."""

import gc
import pickle
import weakref
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

import pytest

from bjcalc import Chart, ImpossibleError, Rules, Shoe, dealer_outcomes, risk, solve, solve_hand
from bjcalc.engine.compile.compiled_game import compile_game
from bjcalc.engine.recursion import Recursion
from bjcalc.game import moves
from bjcalc.game.moves import Draw, GiveUp, Split, Stand
from bjcalc.game.round import play_round
from bjcalc.game.rules.registry import CLASSIC_RULES, RULES
from bjcalc.game.situation import Situation
from tests.brute_force import StackedTable, chart_player, every_round, mean
from tests.support import close


@pytest.mark.parametrize("rule", CLASSIC_RULES)
def test_every_word_changes_the_result(rule):
    game = Rules.parse("6D DAS SPL3 LS")
    evs = [solve(game.amend(**{rule: word.text})).ev for word in RULES[rule].usual]
    if rule == "peek":  # OBO costs what PEEK does, and differs in what a hand's value is given
        evs = [
            solve_hand(game.amend(peek=w.text), "65", 1).ev["double"] + evs[i]
            for i, w in enumerate(RULES[rule].usual)
        ]
    assert len({round(ev, 13) for ev in evs}) == len(evs)


def test_a_shoe_that_could_run_out_is_refused():
    with pytest.raises(ImpossibleError, match="run out"):
        solve(shoe=[4, 4, 4, 2, 0, 0, 0, 0, 0, 2])


def test_a_short_shoe_serves_the_hands_that_it_can_finish():
    shoe = [0, 0, 0, 0, 0, 0, 0, 0, 1, 4]
    assert solve_hand(Rules(), "T9", up=10, shoe=shoe, exact=True).ev["stand"] == -1
    with pytest.raises(ImpossibleError, match="run out"):
        solve_hand(Rules(), "TT", up=10, shoe=shoe)


def test_half_a_deck_lasts_a_round_with_resplits():
    rules, shoe = Rules.parse("SPL3 RSA"), [2] * 9 + [8]
    assert solve(rules, shoe=shoe).ev == close(float(solve(rules, shoe=shoe, exact=True).ev))


def test_a_shoe_of_tens_always_pushes():
    assert solve(shoe=[0] * 9 + [20], exact=True).ev == 0


def test_rounding_breaks_no_tie():
    assert solve(shoe="0 0 0 3 0 0 0 4 4 0", splits="cdz").ev == close(0.201645, 1e-6)


def test_what_the_peek_rules_out_is_refused():
    shoe = [1, 0, 0, 0, 1, 1, 0, 0, 0, 13]
    with pytest.raises(ImpossibleError, match="peek"):
        solve(shoe=shoe).hand("56", up="A")
    ev = solve_hand(Rules(peek="ENHC"), "56", up="A", shoe=shoe).ev
    assert ev == close({"stand": -1, "hit": -1, "double": -2, "surrender": -1})


def test_a_chance_found_as_a_remainder_is_never_negative():
    for tens in range(3, 40):
        upcards = dealer_outcomes(shoe=[0] * 7 + [0, 7, tens]).upcards
        assert all(0 <= chances["bust"] < 1e-15 for chances in upcards.values())


def test_exact_values_of_the_largest_shoe_do_not_overflow():
    rules = Rules(decks=100, max_hands=4)
    exact = solve_hand(rules, "77", up=7, exact=True).ev
    assert solve_hand(rules, "77", up=7).ev == close({a: float(v) for a, v in exact.items()})


def test_obo_loses_one_bet_however_many_hands():
    natural = Fraction(32, 413)
    peek, obo = (
        solve_hand(Rules(peek=peek, max_hands=4), "88", up=10, exact=True).ev["split"]
        for peek in ("PEEK", "OBO")
    )
    assert obo == peek * (1 - natural) - natural


def test_a_natural_reports_its_payout():
    assert solve_hand(Rules(), "AK", up="A").ev == {"stand": 1.5}
    assert solve_hand(Rules(peek="ENHC"), "AK", up="A", exact=True).ev == {
        "stand": Fraction(3, 2) * (1 - Fraction(127, 413))
    }
    assert solve_hand(Rules(), "AK", up=6, after_split=True).ev["stand"] < 1


def test_early_surrender_is_chosen_before_the_peek():
    values = solve_hand(Rules(surrender="ES"), "T2", up="A", exact=True)
    natural = Fraction(127, 413)
    assert values.before_peek == {
        "surrender": -0.5,
        "play": values.ev["hit"] * (1 - natural) - natural,
    }
    assert values.ev["hit"] > -0.5
    assert values.best == "surrender"


def test_results_are_read_only_and_pickle():
    values = solve_hand(Rules(), "A7", up=9)
    with pytest.raises(TypeError):
        values.ev["hit"] = 0
    assert pickle.loads(pickle.dumps(values)) == values


def test_es10_offers_surrender_against_everything_but_an_ace():
    solution = solve(Rules.parse("8D DAS ES10"))
    assert [up for up in range(1, 11) if "surrender" not in solution.hand("T6", up).ev] == [1]
    assert solution.ev == close(-0.00186081, 5e-9)


@pytest.mark.slow
def test_resplitting_tens_by_rank_equals_dealing_real_faces():
    """Where two rules meet: a third ten resplits only if it has the face of the first two."""
    rules = Rules.parse("1D SPL2 NS pairs=rank")
    shoe = Shoe.of(rules, "0 0 0 0 0 3 0 0 0 13")
    chart = Chart.of(lambda row, _: ("split",) if row.kind == "pair" else ("stand",))
    rounds = list(every_round(rules, shoe, chart_player(chart)))
    assert solve(rules, shoe=shoe, chart=chart, exact=True).ev == mean(rounds)
    dealt = Counter()
    for chance, played in rounds:
        dealt[played.net] += float(chance)
    assert max(dealt) == 3
    assert risk(rules, shoe=shoe, strategy=chart).distribution == close(dict(dealt))


@dataclass(frozen=True)
class Swap:
    """An effect that no evaluator knows."""


def test_an_effect_of_an_unknown_kind_is_an_error_in_every_evaluator(monkeypatch):
    monkeypatch.setitem(moves._SURRENDERS, False, Swap())
    rules = Rules.parse("SPL0 LS 9:7")  # which no cache has met
    shoe = Shoe.of(rules, "0 0 0 0 4 0 0 0 0 8")
    situation = Situation(cards=(10, 5), up=10)
    with pytest.raises(AssertionError, match="Swap"):
        solve(rules, shoe=shoe)
    with pytest.raises(AssertionError, match="Swap"):
        Recursion(rules, shoe, (10,), "cdp1", exact=False).values(situation)
    with pytest.raises(AssertionError, match="Swap"):
        play_round(rules, StackedTable([10, 10, 5, 10], lambda *_: "surrender"))


def test_effects_of_different_kinds_are_never_equal():
    assert len({Stand(), Draw(), GiveUp(0, safe=False), Split(free=False)}) == 4


@pytest.mark.parametrize("splits", ["cdp1", "full"])
def test_a_sweep_frees_its_games_without_the_collector(splits):
    """The command collects garbage seldom, so a game in a reference cycle would stay."""
    rules = Rules.parse("1D SPL1 NDAS D11 4:3")
    gc.disable()
    try:
        solution = solve(rules, shoe="1 1 0 0 0 0 1 2 1 9", splits=splits)
        graph = weakref.ref(solution._play.game.graph)
        del solution
        for pays in range(2, 7):
            compile_game(Rules.parse(f"1D SPL0 ND {pays}:1"), ())
        assert graph() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("cards", ["Q J", "10 K", "K K"])
def test_two_tens_after_a_split_where_pairs_go_by_rank(cards):
    """A hard 20 stands, so it is worth what it is in any game with the same three tens out."""
    by_rank = Rules.parse("6D DAS pairs=rank")
    values = solve_hand(by_rank, cards, 6, after_split=True, splits="cdz")
    plain = solve_hand(Rules.parse("6D DAS"), "T T", 6, shoe=Shoe.of(by_rank).without("T"))
    assert values.ev["stand"] == close(plain.ev["stand"])
