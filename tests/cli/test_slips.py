"""What newcomers type, and would be misled by."""

from pathlib import Path

import numpy as np
import pytest

import bjcalc


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("edge -r '6D DAS SURRENDER'", "'SURRENDER'; write surrender=VALUE, or one of"),
        ("edge -r '6D NOSURRENDER'", "NS"),
        ("edge -r 'double deck H17'", "'double deck'; write the decks as 1D, 2D"),
        ("edge -r 'S17, Six-Deck'", "'Six-Deck'; write the decks as 1D, 2D"),
        ("compare default european", "the default game is the preset blackjack-surrender"),
        ("edge -r '6D 6/5'", "a payout as 3:2"),
        ("edge -r 6D H17 DAS", '--rules "2D H17 DAS"'),
        ("edge --strategy best", "optimal (best play)"),
        ("risk --rounds 100 --bankroll lots", "--bankroll 50"),
        ("side insurance", "name none"),
    ],
)
def test_a_refusal_says_what_to_write(cli, line, advice):
    assert cli(line).refused(advice)


@pytest.mark.parametrize(
    ("text", "advice"),
    [("soft17 = H17", "in quotes"), ('[[pays]]\npays = "push"\ndas = true', "above the first")],
)
def test_slips_in_a_rules_file(cli, text, advice):
    Path("game.toml").write_text(text)
    assert cli("edge -r game.toml").refused(advice)


def test_a_chart_that_depends_on_das_is_not_swept_across_it(cli):
    cli("chart -o chart.csv")
    text = Path("chart.csv").read_text()
    assert cli("sweep --vary das --strategy chart.csv").status == 0
    Path("chart.csv").write_text(text.replace("pair 4,H,H,H,P,P", "pair 4,H,H,H,Ph,Ph"))
    assert cli("sweep --vary das --strategy chart.csv").refused("only with DAS")


def test_a_side_bet_that_favours_the_player(cli):
    assert "favours the player" in cli("side match-the-dealer -r spanish-21").out
    assert "favours the player" not in cli("side match-the-dealer --decks 6").out


def test_a_short_log_in_money_with_the_stake_included(cli):
    rows = ["player,dealer,actions,bet,net", "T 9,T 8,stand,$10.00,$20.00", "T 7,T 8,stand,$10,$0"]
    Path("log.csv").write_text("\n".join(rows))
    ran = cli("check rounds log.csv")
    assert "the right net is +10, not +20" in ran.out
    assert "seem to include the stake" in ran.out
    assert "so few rounds" in ran.out


def test_numpys_integers_are_cards():
    (found,) = bjcalc.solve_hands(bjcalc.Rules(), np.array([[1, 7]]), np.array([9]))
    assert found.ev == bjcalc.solve_hand(bjcalc.Rules(), "A7", "9").ev
