"""Side bets as data and as functions."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, permutations
from pathlib import Path
from random import Random

import pytest
import sympy

from bjcalc import InputError, Rules, SideBetDefinition, read_side_bet, side_bet_names, side_bets
from bjcalc.game.cards import SUITS, Card
from bjcalc.game.side_bets.bet_files import parse_side_bet
from tests.support import ROOT, close, reference


def priced(bet, words="6D", **how):
    (found,) = side_bets(Rules.parse(words), bets=bet, **how).bets.values()
    return found


def bet_of(on, *rows):
    return parse_side_bet(f'on = "{on}"\npays = [{", ".join("{" + r + "}" for r in rows)}]', "bet")


@pytest.mark.parametrize(
    "row", reference("side_bet_values"), ids=lambda r: f"{r['bet']} {r['rules']}"
)
def test_outside_figures(row):
    made_up = ROOT / "tests" / "reference" / f"{row['bet']}.toml"
    bet = priced(
        read_side_bet(made_up if made_up.exists() else row["bet"]), row["rules"], seen=row["seen"]
    )
    for name in ("ev", "probability", "sd"):
        assert float(getattr(bet, name)) == close(row[name])
    assert sum(line.probability for line in bet.lines) == 1
    assert sum(line.contribution for line in bet.lines) == bet.ev


@pytest.mark.parametrize(
    ("name", "words", "edge"),
    [
        ("lucky-ladies", "6D", "24.7089"),
        ("lucky-lucky", "6D", "2.66"),
        ("buster", "6D S17", "8.25"),
        ("buster", "8D H17", "6.17"),
        ("over-13", "6D", "6.555"),
        ("royal-match", "6D", "6.6658"),
        ("match-the-dealer-2d", "2D", "3.3124"),
        ("hot-3", "6D", "5.4894"),
        ("any-pair", "8D", "4.10"),
    ],
)
def test_published_edges(name, words, edge):
    """Wizard of Odds' figures; that of Over 13 is from 888casino's blog."""
    assert f"{float(-100 * priced(name, words).ev):.{len(edge.split('.')[1])}f}" == edge


@pytest.mark.parametrize(
    ("on", "row", "chance"),
    [
        ("hand", 'shape = "straight"', Fraction(13 * 16, 1326)),
        ("hand", 'holds = "T"', 1 - Fraction(36 * 35, 52 * 51)),
        ("hand", 'ranks = "10 T"', Fraction(6 + 4 * 12, 1326)),
        ("hand", 'colour = "black", hard_total = 2', Fraction(1, 1326)),
        ("hand", 'dealer_natural = true, dealer_up = "A"', Fraction(4 * 16, 52 * 51)),
        ("three", 'shape = "straight", holds = "A"', Fraction(2 * 64, 22100)),
        ("three", 'shape = "pair"', Fraction(3744 + 52, 22100)),
        ("dealer", 'ranks = "K Q"', Fraction(16 * 15, 52 * 51)),
        ("dealer", 'total = 21, cards = 2, colour = "same"', Fraction(2 * 16, 1326)),
    ],
)
def test_conditions_by_hand_on_one_deck(on, row, chance):
    assert priced(bet_of(on, f"{row}, pays = 1"), "1D").probability == chance


def test_a_function_equals_listing_a_short_deck():
    def pays(cards):
        first, _, up = cards
        return ("led", 9) if first.suit == up.suit else "push" if up.face == "K" else None

    rules, seen = Rules(decks=1, remove="2 3 4 5 6 10"), [Card("K", "spades"), Card("7", "hearts")]
    deck = [card for f in rules.deck.faces for s in SUITS if (card := Card(f, s)) not in seen]
    counts = Counter(map(pays, permutations(deck, 3)))
    bet = SideBetDefinition(name="mine", on="three", pays=pays)
    found = side_bets(rules, bets=bet, seen="Ks 7h").bets["mine"]
    assert [(line.name, line.probability * counts.total()) for line in found.lines] == [
        ("led", counts["led", 9]),
        ("pays push", counts["push"]),
        ("anything else", counts[None]),
    ]
    assert found.probability == found.lines[0].probability


def test_a_function_may_be_on_the_dealers_hand():
    bet = SideBetDefinition(
        name="b",
        on="dealer",
        pays=lambda cards: 2 if len(cards) == 3 and cards[0].rank == 6 else None,
    )
    assert priced(bet).ev == priced(bet_of("dealer", "cards = 3, dealer_up = 6, pays = 2")).ev


@pytest.mark.parametrize("name", ["lucky-ladies", "hot-3", "match-the-dealer"])
def test_formulas_hold_for_spanish_decks(name):
    form = sympy.sympify(priced(name, "spanish-21", formulas=True).formulas["ev"])
    for decks, d in (("1D", 1), ("8D", 8), ("INF", sympy.oo)):
        assert sympy.limit(form, "d", d) == priced(name, f"spanish-21 {decks}").ev


def test_a_zero_pushes_and_lose_loses(cli):
    pushes, loses = (
        cli(f"side --decks 6 --21plus3 270/180/90/{low}/{low} --json").json["bets"]["21+3"]
        for low in ("0", "lose")
    )
    assert (loses["ev"], loses["probability"]) == close((-0.1107290178963242, 0.007316508820502182))
    assert (pushes["ev"], pushes["probability"]) == close((-0.0213, loses["probability"]), 5e-5)
    assert "0 is a push" in cli("side --21plus3 270/180/90/0/0").out


def test_a_share_of_the_jackpot_keeps_the_stake(cli):
    Path("j.toml").write_text(
        'on = "hand"\npays = [{ranks = "A A", jackpot = "10%"}, {holds = "A", pays = 1}]'
    )
    assert cli("side j.toml --decks 1 --json").json["bets"]["j"]["ev"] is None
    found = cli("side j.toml --decks 1 --jackpot 1000 --json").json["bets"]["j"]
    assert found["ev"] == close((6 * 100 + 192 * 2) / 1326 - 1)
    assert found["break_even"] == close((1326 - 384) / 0.6, 1e-9)


def test_effects_of_removal_are_means_over_the_suits():
    whole = priced("lucky-ladies")
    less = [priced("lucky-ladies", seen=f"Q{suit}").ev for suit in "shdc"]
    assert whole.removal["Q"] == close(float(sum(less) / 4 - whole.ev))
    assert priced("buster").removal["6"] == close(
        float(priced("buster", seen="6").ev - priced("buster").ev)
    )


@pytest.mark.slow
def test_a_perfect_counter_agrees_with_counting_by_hand():
    """Two red cards pay three to one."""
    found = priced(bet_of("hand", 'colour = "red", pays = 3'), "1D", penetration=30).counter
    random, gains = Random(1), []
    for _ in range(100_000):
        left = random.sample(range(52), 52 - random.randrange(30))
        red, size = sum(card < 26 for card in left), len(left)
        gains.append(max(4 * red * (red - 1) / (size * (size - 1)) - 1, 0))
    assert found.win_per_100 == close(100 * sum(gains) / len(gains), 4 * found.standard_error)
    assert 0 < found.standard_error < 0.02 * found.win_per_100


@pytest.mark.parametrize(
    ("name", "target"), [("lucky-ladies", "4%"), ("royal-match", "0.1"), ("buster", "3")]
)
def test_tables_for_a_target(name, target):
    result = side_bets(Rules(decks=6), bets=name, target=target)
    (bet,) = result.bets.values()
    misses = [abs(table.house_edge - result.target) for table in bet.tables]
    assert misses == sorted(misses)
    assert misses[0] < 0.002
    given = list(bet.pays.values())
    for table in bet.tables:
        assert all(pay.denominator == 1 for pay in table.pays)
        assert [a > b for a, b in pairwise(table.pays)] == [a > b for a, b in pairwise(given)]
        assert priced(read_side_bet(name).paying(table.pays)).ev == -table.house_edge


def test_every_shipped_bet_reports_alone(cli):
    for name in side_bet_names():
        assert list(cli(f"side {name} --json").json["bets"]) == [read_side_bet(name).name]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pays = [{total = 20, pays = 4}]", "which cards"),
        ('on = "hand"', "list of rows"),
        (
            'on = "hand"\npays = [{total = 20, pays = 4}, {totl = 9, pays = 1}]',
            "row 2: unknown condition",
        ),
        ('on = "hand"\npays = [{total = 20}]', "row 1: give one of"),
        ('on = "hand"\npays = [{total = 20, pays = -4}]', "row 1: pays cannot be"),
        ('on = "hand"\npays = [{shape = "trips", pays = 4}]', "row 1: it can never apply"),
        (
            'on = "hand"\npays = [{total = 20, pays = 4}, {ranks = "Q Q", pays = 9}]',
            "row 2: it can never",
        ),
        ('on = "dealer"\npays = [{shape = "pair", pays = 4}]', "row 1: shape does not apply"),
        ('on = "dealer"\npays = [{total = 27, pays = 4}]', "row 1: it can never"),
        ('format = 2\non = "hand"', "format"),
    ],
)
def test_bad_files(cli, text, cause):
    Path("bet.toml").write_text(text)
    assert cli("side bet.toml").refused(cause)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lucky-ladys", "did you mean lucky-ladies"),
        ("lucky-ladies --seen Q", "Qh 7s"),
        ("lucky-ladies --decks 1 --seen 'Qh Qh'", "too few of Qh"),
        ("any-pair --shoe '4 4 4 4 4 4 4 4 4 15'", "only by ranks"),
        ("buster --formula", "not for bets on the dealer"),
        ("buster --penetration 100%", "too few"),
        ("jackpot --target 4%", "--jackpot"),
    ],
)
def test_refusals(cli, line, cause):
    assert cli(f"side {line}").refused(cause)


def test_a_function_that_returns_no_pay():
    with pytest.raises(InputError, match="True or False"):
        priced(lambda cards: cards[0].suit == cards[1].suit)
