"""Side bets on more of the deal than the first three cards."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

from bjcalc import InputError, Rules, SideBetDefinition, read_side_bet, side_bets
from bjcalc.analysis.side_bets.card_counts import one_deck
from bjcalc.analysis.side_bets.side_bets import terms_of
from bjcalc.game.side_bets.bet_files import parse_side_bet
from tests.support import ROOT, close, reference


def priced(bet, rules="6D", **options):
    (only,) = side_bets(Rules.parse(rules), bets=bet, **options).bets.values()
    return only


def made(on, *rows):
    return parse_side_bet(f'on = "{on}"\npays = [{", ".join(rows)}]', "made")


@pytest.mark.parametrize("row", reference("more_side_bets/values"), ids=lambda row: row["file"])
def test_reference_figures(row):
    path = ROOT / "tests/reference/more_side_bets" / row["file"]
    bet = priced(
        read_side_bet(path if path.exists() else path.stem), row["rules"], seen=row["seen"]
    )
    expected = [float(row[name]) for name in ("ev", "probability", "sd")]
    assert [float(bet.ev), float(bet.probability), bet.sd] == close(expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["super-sevens", "bust-it", "super-match"])
def test_targets_and_counters(name):
    bet = priced(name, target="4%", penetration="75%", samples=500)
    assert float(bet.tables[0].house_edge) == close(0.04, 0.002)
    assert 0 < bet.counter.bet_share < 0.6


LEFT = [(face, suit) for face in ("A", "Q", "K") for suit in "shdc"]
KINGS_QUEENS_ACES = '1D remove="2 3 4 5 6 7 8 9 10 J"'


def is_natural(cards):
    return sum(face == "A" for face, _ in cards) == 1


def suited(cards):
    return len({suit for _, suit in cards}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("on", "rows"),
    [
        (
            "hit",
            {
                "natural = true, total = 12": lambda p, d: is_natural(p[:2]) and p[2][0] == "A",
                'on = "first", ranks = "K", dealer_up = "A"': lambda p, d: (
                    p[0][0] + d[0][0] == "KA"
                ),
                'shape = "straight"': lambda p, d: len({face for face, _ in p[:3]}) == 3,
                'on = "hand", dealer = {natural = true}': lambda p, d: is_natural(d),
            },
        ),
        (
            "hand",
            {
                'suit = "same", dealer = {ranks = "K Q", suit = "same"}': lambda p, d: (
                    suited(p[:2]) and suited(d) and {d[0][0], d[1][0]} == {"K", "Q"}
                ),
                'on = "three", shape = "trips"': lambda p, d: p[0][0] == p[1][0] == d[0][0],
                "natural = false, dealer_natural = true": lambda p, d: (
                    is_natural(d) and not is_natural(p[:2])
                ),
            },
        ),
    ],
)
def test_mixed_rows_equal_listing_the_cards(on, rows):
    rules, paid = Rules.parse(KINGS_QUEENS_ACES), Counter()
    for cards in permutations(LEFT, 5):
        paid[next((row for row, holds in rows.items() if holds(cards[:3], cards[3:])), "")] += 1
    terms = terms_of(made(on, *(f"{{{row}, pays = 1}}" for row in rows)), rules.dealer)
    chances = terms.chances(one_deck(rules), infinite=False)
    assert chances == [Fraction(paid[row], paid.total()) for row in rows]


def test_a_natural_is_no_likelier_for_being_asked_of_another_bet():
    chance = Fraction(2 * 24 * 96, 312 * 311)
    for on in ("first", "four", "dealer"):
        assert priced(made(on, "{natural = true, pays = 1}")).probability == chance


@pytest.mark.slow
def test_a_function_of_four_cards():
    def pays(cards):
        return 8 if sorted(Counter(card.face for card in cards).values()) == [2, 2] else None

    by_function = priced(SideBetDefinition(name="two pair", on="four", pays=pays), "1D")
    assert by_function.probability == Fraction(78 * 36, 270_725)


def test_for_1_includes_the_stake():
    assert made("hand", '{total = 20, pays = "25 for 1"}').rows[0].pays == 24


@pytest.mark.parametrize(
    ("on", "row", "cause"),
    [
        ("dealer", 'on = "hand"', "'hand' does not mix with a bet on 'dealer'"),
        ("hit", 'on = "four"', "does not mix"),
        ("hit", "dealer = {total = 20}", 'dealer is for a row on "hand"'),
        ("hand", "dealer = {totl = 20}", "dealer: unknown condition"),
        ("hit", 'on = "first", shape = "pair"', "sees only the player's first card"),
    ],
)
def test_a_bad_row_is_named(on, row, cause):
    with pytest.raises(InputError, match=f"row 1: .*{cause}"):
        priced(made(on, f"{{{row}, pays = 1}}"))


def test_a_pay_table_written_for_1():
    bet = priced(read_side_bet(ROOT / "tests/samples/side-for-one.toml"))
    assert float(bet.ev) == close(-0.06010388, 1e-8)
