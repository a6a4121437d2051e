"""The engine against figures from elsewhere."""

from fractions import Fraction

import pytest

from bjcalc import Rules, dealer_outcomes, house_edge, solve, solve_hand, verify_edge
from tests.support import close, reference

DEFAULT_GAME = Fraction(
    -163865755017065397911971245064634080125023669, 39970906676655790315039041394254159919343867625
)


@pytest.mark.parametrize("row", reference("games"), ids=lambda row: row["rules"])
def test_games(row):
    solution = solve(Rules.parse(row["rules"]), shoe=row["shoe"] or None, splits=row["splits"])
    assert solution.ev == close(row["ev"])


@pytest.mark.parametrize(
    ("rules", "ev"),
    [
        ("", -0.004099625668805955),
        ("NDAS", -0.005313837810177),
        ("progressive", -0.004857803589473),
    ],
)
def test_the_two_casino_games(rules, ev):
    assert solve(Rules.parse(rules)).ev == close(ev)


def test_the_default_games_fraction():
    assert solve(exact=True).ev == DEFAULT_GAME


@pytest.mark.slow
def test_the_recursion_on_a_whole_deck():
    assert verify_edge(house_edge(Rules.parse("1D H17 DAS SPL2 RSA LS"))).agrees


@pytest.mark.parametrize(
    ("name", "up", "tolerance"),
    [("default_game_hands", "up", 1e-12), ("published_hands", "upcard", 1e-6)],
)
def test_two_card_hands(name, up, tolerance):
    solution = solve()
    rows = [row for row in reference(name) if {row["card1"], row["card2"]} != {"1", "10"}]
    assert len(rows) == 540
    for row in rows:
        ev = solution.hand([row["card1"], row["card2"]], up=row[up]).ev
        for action in filter(row.get, ("stand", "hit", "double", "split")):
            assert ev[action] == close(row[action], tolerance), row


@pytest.mark.parametrize("row", reference("published_edges"), ids=lambda row: row["rules"])
def test_published_edges(row):
    assert -100 * solve(Rules.parse(row["rules"])).ev == close(row["house_edge_percent"], 2e-5)


def test_published_dealer():
    for row in reference("published_dealer"):
        rules = Rules(decks=int(row["decks"]), soft17="H17" if row["h17"] == "1" else "S17")
        dealer = dealer_outcomes(
            rules, up=row["upcard"], after_peek=row["conditioned_no_bj"] == "1"
        )
        (chances,) = dealer.upcards.values()
        for outcome, chance in chances.items():
            assert chance == close(row.get(outcome, row.get(f"p{outcome}")) or "0", 2e-6), row


def test_choices_do_not_see_the_hole_card():
    ev = solve_hand(Rules.parse("6D S17"), "A8", up=10).ev
    assert ev == close({"stand": 0.063321, "hit": -0.087616, "double": -0.233592}, 1e-6)


def test_best_play_stops_resplitting_when_that_is_worth_more():
    assert solve_hand(Rules.parse("6D DAS"), "TT", up=6).ev["split"] == close(0.5668, 5e-5)
