from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings

from bjcalc import Rules, Shoe, solve, solve_hand
from bjcalc.game.round import play_round
from bjcalc.game.shoe import left_after
from tests.brute_force import OutOfCards, StackedTable, net
from tests.support import close, reference, small_games


@pytest.mark.slow
def test_the_default_game():
    solution = solve(splits="full")
    assert solution.ev == close(-0.004099362351027)
    for row in reference("default_game_full_splits"):
        assert solution.hand([row["pair"]] * 2, row["up"]).ev["split"] == close(row["split"]), row


@pytest.mark.parametrize(
    "row", [r for r in reference("default_game_full_splits") if r["up"] == "7"][:3]
)
def test_single_splits(row):
    values = solve_hand(Rules(), [row["pair"]] * 2, row["up"], splits="full")
    assert values.ev["split"] == close(row["split"])


class MustChoose(Exception):
    pass


def search(rules, shoe, pair, up):
    """Try every action after every order of cards, never looking at the hole card.

    Gives the best mean net of splitting, with the dealer's naturals in it.
    """

    def run(cards, actions):
        script = iter(actions)

        def player(turn, _):
            legal = turn.legal
            if len(legal) > 1 and (action := next(script, None)) is None:
                raise MustChoose(legal)
            return action if len(legal) > 1 else legal[0]

        return play_round(rules, StackedTable(cards, player))

    @cache
    def worth(holes, drawn, actions):
        """`holes` are the hole cards still possible, with their joint chances with `drawn`."""
        total, waiting, legal = Fraction(0), [], None
        for hole, chance in holes:
            try:
                total += chance * net(run((pair, up, pair, hole, *drawn), actions))
            except OutOfCards:
                waiting.append((hole, chance))
            except MustChoose as choice:
                waiting.append((hole, chance))
                (legal,) = choice.args
        if legal:
            choices = legal if actions else ("split",)
            return total + max(worth(tuple(waiting), drawn, (*actions, a)) for a in choices)
        for card in range(1, 11) if waiting else ():
            lefts = [(h, p, left_after(shoe, (pair, pair, up, h, *drawn))) for h, p in waiting]
            onward = tuple(
                (h, p * left[card - 1] / sum(left)) for h, p, left in lefts if left[card - 1]
            )
            total += worth(onward, (*drawn, card), actions) if onward else 0
        return total

    left = left_after(shoe, (pair, pair, up))
    return worth(tuple((h, Fraction(n, sum(left))) for h, n in enumerate(left, 1) if n), (), ())


@pytest.mark.parametrize(
    ("words", "shoe", "pair", "up"),
    [
        ("PEEK", "1 0 0 0 2 0 0 3 0 5", 8, 10),
        ("ENHC", "1 0 0 0 2 0 0 3 0 5", 8, 10),
        ("OBO H17", "2 0 0 0 0 3 0 0 2 5", 6, 1),
        ("PEEKA HSA", "3 0 0 0 0 0 2 0 0 7", 1, 10),
        ("PEEK DAN CHARLIE5", "1 3 0 0 0 1 0 0 0 7", 2, 6),
        ("PEEK NDAS", "3 0 0 0 1 0 0 0 2 6", 1, 1),
    ],
)
def test_equals_a_search_of_every_play(words, shoe, pair, up):
    rules = Rules.parse(f"NS {words}")
    shoe = Shoe.of(rules, shoe)
    value = solve_hand(rules, [pair] * 2, up, shoe=shoe, splits="full").ev["split"]
    left = shoe.without([pair, pair, up])
    natural = left.count(11 - up) / left.size if rules.dealer.peeks((up,)) else 0
    assert value * (1 - natural) - natural == close(float(search(rules, shoe, pair, up)))


@settings(max_examples=15)
@given(small_games(max_hands=2, ranks=6))
def test_never_less_than_cdp1(game):
    rules, shoe = game
    full, usual = (solve(rules, shoe=shoe, splits=splits) for splits in ("full", "cdp1"))
    assert all(full.by_upcard[up] >= ev - 1e-12 for up, ev in usual.by_upcard.items())


@pytest.mark.slow
def test_sight_gains_nothing_from_an_infinite_shoe():
    rules, shoe = Rules(decks="INF", peek="PEEKA"), [1, 0, 1, 0, 0, 1, 0, 1, 0, 4]
    full, usual = (solve(rules, shoe=shoe, splits=splits) for splits in ("full", "cdp1"))
    assert (full.ev, full.average_wager) == close((usual.ev, usual.average_wager))


@pytest.mark.slow
def test_the_audit_quotes_the_bound(cli):
    game = "--shoe '1 0 0 0 2 0 0 3 0 5' --splits full --json"
    assert cli(f"audit {game}").json["bound"] == close(cli(f"edge {game}").json["rtp"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("edge --max-hands 3", "one split"),
        ("audit --max-hands 4", "one split"),
        ("edge --exact", "floats"),
        ("ev --hand 99 --up 7 --verify", "no plain recursion"),
        ("ev --hand T3 --up 7 --after-split", "depends on the other"),
        ("risk", "no standard deviation"),
    ],
)
def test_what_it_refuses(cli, line, cause):
    assert cli(f"{line} --splits full").refused(cause)
