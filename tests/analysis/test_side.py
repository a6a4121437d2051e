from fractions import Fraction

import pytest
import sympy

from bjcalc import Rules, side_bets
from tests.support import close, reference


@pytest.mark.parametrize("row", reference("side_bets"), ids=lambda row: "-".join(row.values()))
def test_published_edges(row):
    pairs = row["bet"] == "perfect-pairs"
    table = {"perfect_pairs" if pairs else "twenty_one_plus_three": row["pays_to_1"]}
    bet = side_bets(Rules(decks=row["decks"]), **table).bets["perfect_pairs" if pairs else "21+3"]
    printed = row["house_edge_pct"]
    assert f"{float(-100 * bet.ev):.{len(printed.split('.')[1])}f}" == printed


def test_insurance_and_the_jackpot(cli):
    result = cli("side -r progressive --jackpot 2000 --bet 10 --json").json
    exact = result["exact"]["bets"]
    assert exact["insurance"] == {"probability": "128/415", "ev": "-31/415"}
    assert exact["even_money"]["ev"] == str(1 - Fraction(3, 2) * Fraction(286, 413))
    assert exact["jackpot"]["probability"] == "4/5395"
    assert result["bets"]["jackpot"]["break_even"] == 1348.75
    assert result["rtp_with_jackpot"] == close((10 * (1 - 0.004857803589473) + 8000 / 5395) / 11)


def test_formulas_hold_for_any_shoe():
    general = side_bets(jackpot=500, formulas=True).bets
    for decks, d in ((1, 1), (6, 6), ("INF", sympy.oo)):
        for name, bet in side_bets(Rules(decks=decks), jackpot=500).bets.items():
            assert sympy.limit(general[name].formulas["ev"], "d", d) == bet.ev


def test_a_shoe_of_ranks_prices_only_insurance(cli):
    result = cli("side --decks 1 --seen '2 3 4 5' --json").json
    assert result["exact"]["bets"]["insurance"]["ev"] == "1/47"
    assert "suits" in result["refused"]["jackpot"]


def test_ev_against_an_ace_shows_insurance(cli):
    assert cli("ev --hand TT --up A --json").json["insurance"]["ev"] == close(3 * 126 / 413 - 1)
    assert "insurance" not in cli("ev --hand TT --up T --json").json


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--jackpot -5", "from 0 to"),
        ("--perfect-pairs 25/12", "takes 3 figures"),
        ("--21plus3 9/9/9/9/x", "plain number"),
        ("--bet 10", "needs a jackpot"),
        ("--jackpot 9 --seen 5", "suits"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(f"side {line}").refused(cause)
