"""Forbidden moves: reference figures, rules restated, and random rows against other methods."""

import pytest

from bjcalc import (
    ImpossibleError,
    InputError,
    Rules,
    Shoe,
    best_chart,
    check_engine,
    house_edge,
    par_sheet,
    read_game,
    solve,
    solve_hand,
    verify_edge,
)
from bjcalc.game.hand import Hand
from bjcalc.game.moves import ACTIONS, moves
from tests.analysis.test_par import agrees_with_dealing
from tests.check.test_engines import OwnEngine
from tests.engine.test_dealers import assert_dealt_alike
from tests.engine.test_variants import all_three_agree, equals_the_recursion
from tests.mixes import mixed_game
from tests.support import ROOT, close, reference

FOLDER = ROOT / "tests/reference/forbid"


def forbidding(words, *rows):
    return Rules.parse(f"{words} forbid=[{','.join(f'{{action={row}}}' for row in rows)}]")


def seeds(count, quick):
    return [pytest.param(n, marks=[pytest.mark.slow] * (n >= quick)) for n in range(count)]


@pytest.mark.parametrize("game", reference("forbid/games"), ids=lambda game: game["file"])
def test_games_and_their_hands(game):
    rules = read_game(FOLDER / game["file"]).rules
    solution, expected = solve(rules), {}
    assert (solution.ev, Rules.parse(str(rules))) == (close(game["ev"]), rules)
    for row in (row for row in reference("forbid/hands") if row["file"] == game["file"]):
        expected.setdefault((row["hand"], row["dealer"]), {})[row["action"]] = float(row["ev"])
    for (hand, up), evs in expected.items():
        assert solution.hand(hand, up).ev == close(evs)
        assert solve_hand(rules, hand, up).ev == close(evs)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "row", "restated"),
    [
        ("2D DAS", '"double",split=true', "2D NDAS"),
        ("2D DAS RSA", '"split",split=true', "2D DAS SPL1"),
        ("2D DAS RSA", '"split",split_of="A"', "2D DAS NRSA"),
        ("2D ES", '"surrender",dealer_up="A"', "2D ES10"),
        ("2D DAN", '"double",cards="3+"', "2D"),
        ("2D", '"split"', "2D SPL0"),
        ("2D", '"double",soft=true', '2D double_soft="none"'),
    ],
)
def test_a_row_that_restates_a_rule(words, row, restated):
    rules, same = forbidding(words, row), Rules.parse(restated)
    for strategy in ("optimal", "basic"):
        assert house_edge(rules, strategy=strategy).ev == close(
            house_edge(same, strategy=strategy).ev
        )


@pytest.mark.parametrize(
    ("words", "row", "cards", "offered"),
    [
        ("double_to=3", '"double"', (5, 6), "stand hit triple surrender"),
        ("min_stand=15", '"hit",total=12', (10, 2), "stand double surrender"),
        ("min_stand=15", '"hit",total=12', (10, 3), "hit double surrender"),
        ("", '"hit"', (8,), "hit"),
    ],
)
def test_what_is_left(words, row, cards, offered):
    assert " ".join(moves(forbidding(words, row), Hand.of(cards), (6,))) == offered


@pytest.mark.parametrize("seed", seeds(40, quick=4))
def test_random_rows_equal_dealing_every_round(seed):
    rules, shoe = mixed_game(seed, ranks=3, copies=3, lowest=4, max_hands=2, suits=False, forbids=3)
    all_three_agree(rules, shoe, "cdz" if seed % 2 else "cdp1")
    if seed % 4 == 0:
        agrees_with_dealing(rules, shoe)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_random_rows_with_resplits_equal_the_recursion(seed):
    rules, shoe = mixed_game(100 + seed, copies=3, lowest=4, forbids=4)
    equals_the_recursion(rules, shoe, "cdz" if seed % 2 else "cdp1")
    charted = house_edge(rules, shoe=shoe, strategy="basic", exact=True)
    assert charted.ev == verify_edge(charted).recursion["ev"]
    if not rules.sees_cards:
        assert_dealt_alike(rules, Shoe([n * (400 // shoe.size) for n in shoe.counts]), seed)


@pytest.mark.slow
def test_rows_that_go_by_the_upcard():
    rules = forbidding(
        "SPL3 DAS",
        '"split",split=true,dealer_up=6',
        '"double",split=true,dealer_up=10',
        '"hit",dealer_up=8,total="13+"',
        '"split",dealer_up=3',
    )
    shoe = Shoe.of(rules, "0 0 2 0 0 2 0 5 0 10")
    all_three_agree(rules, shoe, "cdp1")
    assert assert_dealt_alike(rules, Shoe([20 * n for n in shoe.counts]), seed=1) == 4
    once, endless = rules.amend(max_hands=2), Shoe(shoe.counts, infinite=True)
    assert solve(once, shoe=endless, splits="full").ev == close(solve(once, shoe=endless).ev)


def test_the_chart_and_the_par_sheet_know_of_it():
    rules = forbidding("6D DAS", '"split",ranks="8 8"', '"double",split=true')
    assert not any(
        "split" in cell for (row, _), cell in best_chart(rules).cells.items() if row.value == 8
    )
    assert par_sheet(rules, shoe="0 0 0 0 0 2 0 2 0 12").most_staked == 4
    with pytest.raises(ImpossibleError, match="forbids splitting"):
        solve_hand(rules, "83", 6, after_split=True)


@pytest.mark.slow
def test_an_engine_that_ignores_a_rare_row_is_caught():
    rules = forbidding("6D DAS", '"hit",ranks="2 3 4 5",dealer_up=9')
    assert check_engine(OwnEngine(rules), rules, rounds=0).agrees
    assert not check_engine(OwnEngine(rules.amend(forbid=[])), rules, rounds=0).agrees


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('"stand"', f"use {', '.join(ACTIONS[1:-1])} or surrender"),
        ('"split",ranks="5 6"', "can never apply"),
        ('"hit",total=5,soft=true', "can never apply"),
        ('"hit",split=false,split_of=8', "can never apply"),
        ('"hit",cards=2,doubled=true', "can never apply"),
        ('"hit",suit="same"', "unknown condition"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    with pytest.raises(InputError, match=f"forbid, row 2: .*{cause}"):
        forbidding("", '"split"', row)


def test_a_row_without_effect_gets_a_note(cli):
    ran = cli("""edge -r 'NS forbid=[{action="double",total=9},{action="surrender",total=15}]'""")
    assert "row 2: it has no effect" in ran.err and "row 1" not in ran.err
