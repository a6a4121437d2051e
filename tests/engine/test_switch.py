"""Blackjack Switch against an outside figure, the recursion, and dealing every round."""

from fractions import Fraction

import pytest

from bjcalc import (
    CompiledChart,
    Rules,
    Shoe,
    best_chart,
    house_edge,
    risk,
    solve,
    value_chart,
    verify_edge,
)
from bjcalc.game.cards import parse_cards
from bjcalc.game.round import play_round
from tests.brute_force import StackedTable, best_player, every_round, mean, net, wager
from tests.mixes import mixed_game
from tests.support import close


def agrees_with_dealing(rules, shoe, with_variance=True):
    edge = house_edge(rules, shoe=shoe, exact=True)
    assert verify_edge(edge).recursion["ev"] == edge.ev
    rounds = list(every_round(rules, shoe, best_player(rules, shoe)))
    assert (edge.ev, edge.average_wager) == (mean(rounds) / 2, wager(rounds) / 2)
    if with_variance:
        square = sum(chance * (net(outcome) / 2) ** 2 for chance, outcome in rounds)
        found = risk(rules, shoe=shoe)
        assert (found.ev, found.sd**2) == close((float(edge.ev), float(square - edge.ev**2)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "shoe"),
    [
        ("switch SPL1", "2 0 0 0 0 2 0 0 0 13"),
        pytest.param("switch SPL2 3:2 ENHC LS", "1 0 0 0 0 0 0 3 0 18", marks=pytest.mark.slow),
        ("switch SPL0 2:1 switched_natural=true", "2 0 0 0 1 0 0 0 1 7"),
    ],
)
def test_equals_dealing_every_round(words, shoe):
    rules = Rules.parse(words)
    agrees_with_dealing(rules, Shoe.of(rules, shoe))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(9))
def test_mixes_equal_dealing_every_round(seed):
    how = {"ranks": 3, "copies": 2, "lowest": 6, "max_hands": 1, "suits": False}
    agrees_with_dealing(*mixed_game(seed, **how, switch=True), with_variance=seed in (4, 5, 7, 8))


@pytest.mark.parametrize(
    ("words", "cards", "steps", "gain"),
    [
        ("switch", "T 9 6 T 5 T 9", "switch stand double", 1 + 2),
        ("switch", "A 6 5 T 9 T 6", "switch stand", 0 + 0),
        ("switch switched_natural=true", "A 6 5 T 9 T 6", "switch stand", 1 + 0),
        ("switch", "A A K K 9 9", "", 0 - 1),
    ],
)
def test_rounds_by_hand(words, cards, steps, gain):
    script = iter(steps.split())

    def player(turn, _):
        return next(script) if turn.legal[1:] else turn.legal[0]

    player.switches = lambda *_: next(script) == "switch"
    table = StackedTable(parse_cards(cards), player)
    assert play_round(Rules.parse(words), table).net == gain
    assert not [*script, *table.cards]


def test_a_hand_beside_the_other(cli):
    data = cli("ev -r switch --hand T6 --other 5T --up 9 --verify --json").json
    assert data["verify"]["agrees"]

    def alone(hand, seen):
        found = cli(f"ev -r 'switch switch=false' --hand {hand} --seen {seen} --up 9 --json").json
        return found["ev"]

    assert data["ev"] == close(alone("T6", "5T"))
    assert data["switch"] == close(
        {
            "keep": (max(alone("T6", "5T").values()) + max(alone("5T", "T6").values())) / 2,
            "switch": (max(alone("TT", "56").values()) + max(alone("56", "TT").values())) / 2,
        }
    )
    assert "Best: switch" in cli("ev -r switch --hand T6 --other 5T --up 9").out


def test_the_table_of_points_is_worth_what_following_it_deals():
    rules = Rules.parse("switch SPL0")
    shoe = Shoe.of(rules, "1 0 0 0 2 2 0 0 0 7")
    valued = value_chart(rules, shoe=shoe)
    points = {
        (h.total, h.soft, h.pair, h.switched): by for h, by in valued.switch_table.points.items()
    }

    def player(turn, _):
        return valued.chart.action(turn.hand, turn.shown, turn.legal)

    def worth(cards, shown, made):
        soft, pair = 1 in cards, cards[0] * (cards[0] == cards[1])
        return points[sum(cards) + 10 * soft, soft, pair, made and set(cards) == {1, 10}][shown]

    def switches(first, second, shown):
        (a, b), (c, d) = first, second
        kept = worth((a, b), shown, False) + worth((c, d), shown, False)
        return worth((a, d), shown, True) + worth((c, b), shown, True) > kept

    player.switches = switches
    assert valued.switch_table.ev == close(float(mean(every_round(rules, shoe, player)) / 2))
    assert valued.switch_table.ev <= valued.ev + 1e-12


@pytest.mark.slow
def test_a_compiled_chart_holds_its_switches():
    rules = Rules.parse('switch SPL1 remove="2 3 4"')
    chart = best_chart(rules)
    compiled, full = CompiledChart(rules, chart), Shoe.of(rules)
    assert compiled.ev(full.counts) == close(solve(rules, chart=chart).ev)
    rich = full.without("5" * 12)
    assert (
        0 <= solve(rules, shoe=rich, chart=chart).ev - compiled.ev(rich.counts) < Fraction(1, 1000)
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("risk -r switch --boxes 2", "several boxes"),
        ("edge -r 'switch SPL1' --splits full", "Switch"),
        ("edge -r 'switch ES'", "after the peek"),
        ("edge -r 'switch pairs=rank'", "ranks alone"),
        ("ev --hand T6 --other 5T --up 9", "only under switch"),
        ("ev -r switch --hand T6 --other 552 --up 9", "first two cards"),
    ],
)
def test_refusals(cli, line, cause):
    assert cli(line).refused(cause)
