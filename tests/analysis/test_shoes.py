"""Compiled charts and the cut card."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bjcalc import (
    CompiledChart,
    InputError,
    Rules,
    Shoe,
    cut_card_edge,
    solve,
)
from bjcalc.game.cards import PLAIN_CARDS
from bjcalc.game.round import play_round
from tests.brute_force import chart_player, every_deal, every_round, mean, net
from tests.support import TEXTBOOK, any_charts, any_rules, close


@pytest.mark.slow
@settings(max_examples=4)
@given(any_rules(), any_charts(), st.sampled_from([8, 1, "INF"]))
def test_a_compiled_chart_equals_the_engine(rules, chart, decks):
    rules, random = rules.amend(decks=decks), np.random.default_rng(0)
    shoes = random.integers(0, 30, (6, 10)) * (random.random((6, 10)) < 0.7) + 14 * (
        np.arange(10) == 9
    )
    expected = [solve(rules, shoe=shoe, chart=chart).ev for shoe in shoes]
    assert CompiledChart(rules, chart).ev(shoes) == close(expected)


def test_a_compiled_chart_gives_an_outside_figure_and_checks_its_shoes():
    compiled = CompiledChart(Rules(), TEXTBOOK)
    assert compiled.ev([20, 9, 14, 12, 10, 15, 17, 13, 16, 70]) == close(0.036833064042030)
    for bad in ([[9] * 10, [1] * 5 + [0] * 5], [[9] * 10, [9.5] * 10], [[9] * 10, [np.nan] * 10]):
        with pytest.raises(InputError, match="shoe 1"):
            compiled.ev(bad)


@pytest.mark.slow
def test_the_cut_card_at_three_quarters():
    # -0.0184% +- 0.0004% comes from a separate implementation, over 20,000 shoes.
    edge = cut_card_edge(penetration="75%", strategy=TEXTBOOK, samples=1500)
    assert edge.change == close(-0.000184, 3 * np.hypot(edge.standard_error, 0.000004))
    assert edge.standard_error < 2e-5


@pytest.mark.slow
def test_one_deck_agrees_with_a_plain_simulation():
    """A fixed number of rounds has no cut-card effect, which takes most noise out of the rest."""
    rules, random = Rules(decks=1), np.random.default_rng(1)
    deck, choose = np.repeat(range(1, 11), [4] * 9 + [16]), cache(TEXTBOOK.action)

    class Table:
        def dealer_card(self):
            return cards.pop()

        def player_card(self):
            return PLAIN_CARDS[cards.pop()]

        def decide(self, turn):
            return choose(turn.hand, *turn.shown, turn.legal)

    top, gains, rounds = solve(rules, chart=TEXTBOOK).ev, [], []
    for _ in range(1_000_000):
        cards, nets = random.permutation(deck).tolist(), []
        while len(cards) > 52 - 21:
            nets.append(play_round(rules, Table()).net - top)
        rounds.append(len(nets))
        while len(nets) < 4:
            nets.append(play_round(rules, Table()).net - top)
        gains.append(sum(nets[: rounds[-1]]) - sum(nets[:4]))
    change, error = np.sum(gains) / np.sum(rounds), np.std(gains) / np.mean(rounds) / 1000
    edge = cut_card_edge(rules, penetration="40%", strategy=TEXTBOOK)
    assert edge.change == close(change, 3 * np.hypot(error, edge.standard_error))
    assert edge.change < -6 * error


def test_the_cut_card_is_seeded_and_says_that_it_samples(cli):
    line = "edge --decks 2 --penetration 70 --samples 100"
    first, again, other = (cli(f"{line} --seed {seed} --json").json for seed in (1, 1, 2))
    assert first == again != other
    assert first["standard_error"] > 0
    assert "Sampled" in cli(line).out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("edge --penetration 99%", "too few"),
        ("edge --penetration 500", "too few"),
        ("edge --penetration deep", "75%, 4.5/6 or 312"),
        ("edge --penetration 75% --strategy optimal", "fixed strategy"),
        ("edge --penetration 75% --exact", "sampled"),
        ("edge --penetration 75% --decks INF", "infinite"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(line).refused(cause)


@pytest.mark.slow
def test_a_shallow_cut_card_equals_dealing_every_shoe():
    """With few cards left, the EV is far from linear in them. Two rounds start within five."""
    rules = Rules(max_hands=1)
    shoe, player = Shoe((2, 0, 0, 0, 0, 2, 0, 0, 0, 12)), chart_player(TEXTBOOK)
    total = rounds = 0
    for chance, cards, outcome in every_deal(rules, shoe, player):
        total, rounds = total + chance * net(outcome), rounds + chance
        if len(cards) < 5:
            rest = shoe.without(cards)
            total, rounds = total + chance * mean(every_round(rules, rest, player)), rounds + chance
    edge = cut_card_edge(rules, shoe=shoe, strategy=TEXTBOOK, penetration=5, samples=20_000)
    assert edge.ev == close(float(total / rounds), 3 * edge.standard_error)
