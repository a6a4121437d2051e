"""The array dealer and `play_round` deal the same stacked shoes alike, round by round."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bjcalc import Chart, Rules, Shoe, solve
from bjcalc.engine.dealing.charted_game import ChartedGame
from bjcalc.game.charts.rows import COLUMNS, ROWS
from bjcalc.game.round import play_round
from tests.brute_force import StackedTable, chart_player
from tests.mixes import mixed_game

TOTALS = [
    ("stand",),
    ("hit",),
    ("hit",),
    ("double", "hit"),
    ("surrender", "hit"),
    ("triple", "hit"),
]
PAIRS = [(), ("split",), ("split",), ("split",), ("surrender", "split")]


def assert_dealt_alike(rules, shoe, seed):
    """A chart drawn at random reaches the moves that a good one would avoid."""
    random = Random(seed)
    chart = Chart.of(
        lambda row, _: random.choice(PAIRS if row.kind == "pair" else TOTALS),
        ROWS,
        COLUMNS[rules.dealer_shows],
    )
    solved = solve(rules, shoe=shoe, chart=chart)
    player = chart_player(chart)

    if rules.switch:
        table = solved._play.switches.reshape(10, 10, 10, 10, -1)
        player.switches = lambda first, second, shown: table[
            (*(rank - 1 for rank in (*first, *second)), rules.dealer.showings.index(shown))
        ]
    generator = np.random.default_rng(seed)
    shoes = generator.permuted(np.tile(np.repeat(range(10), shoe.counts), (8, 1)), axis=1)
    game, cut = ChartedGame(solved, chart), shoe.size - 120
    dealt = game.deal(shoes, cut, generator)

    most_hands = 0
    for number, cards in enumerate((shoes + 1).tolist()):
        left, expected = iter(cards), []
        while (depth := len(cards) - left.__length_hint__()) < cut:
            played = play_round(rules, StackedTable(left, player))
            expected.append((depth, pytest.approx(played.net / rules.hands_dealt)))
            most_hands = max(most_hands, len(played.bets))
        own = dealt.shoe == number
        assert list(zip(dealt.depth[own], dealt.net[own], strict=True)) == expected
    return most_hands


@settings(max_examples=15)
@given(st.integers(0, 10**9))
def test_random_mixes_of_rules(seed):
    """Suits and faces are left out, as the array dealer draws those by their shares."""
    rules, shoe = mixed_game(seed, suits=False)
    scale = 400 // shoe.size
    assert_dealt_alike(rules.amend(pairs="value"), Shoe([n * scale for n in shoe.counts]), seed)


@pytest.mark.parametrize(
    "words",
    [
        'SPL3 RSA HSA free_split="A 8 10" free_double="9-11" ENHC',
        "SPL3 ES OBO",
        pytest.param("switch SPL2", marks=pytest.mark.slow),
    ],
)
def test_resplits(words):
    shoe = Shoe((50, 0, 40, 0, 0, 0, 0, 150, 0, 160))
    assert assert_dealt_alike(Rules.parse(words), shoe, seed=1) >= 4
