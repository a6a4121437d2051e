"""The rules themselves, in tables written by hand. Every evaluator shares them."""

from fractions import Fraction

import pytest

from bjcalc import Rules, settle
from bjcalc.game.cards import parse_cards, parse_faces
from bjcalc.game.dealer import Ending
from bjcalc.game.draws import with_cards
from bjcalc.game.hand import Hand
from bjcalc.game.moves import STAND, Draw, moves, net
from bjcalc.game.round import play_round
from tests.brute_force import StackedTable


def hand_of(text, rules):
    """Cards, then any of: split, free (a free split hand), doubled, free-doubled."""
    cards, *marks = text.split()
    first, second, *draws = parse_faces(cards)
    hand = Hand(split_from=first.rank if {"split", "free"} & set(marks) else 0)
    hand = hand._replace(stake=0, free=1) if "free" in marks else hand
    hand = with_cards(rules, hand, first, second)
    for mark in marks:
        whole = hand.stake + hand.free
        doubles = {"doubled": Draw(stake=whole), "free-doubled": Draw(free=whole)}
        hand = doubles.get(mark, Draw()).staked(hand)
    for card in draws:
        hand = hand.add(card.rank, card.suit)
    return hand


@pytest.mark.parametrize(
    ("words", "hand", "up", "legal"),
    [
        ("", "T6", 10, "stand hit double surrender"),
        ("", "88", 1, "stand hit double split surrender"),
        ("", "835", 10, "stand hit"),
        ("", "AK", 5, "stand"),
        ("", "777", 5, "stand"),
        ("", "83 split", 5, "stand hit double"),
        ("", "88 split", 5, "stand hit double"),
        ("", "562 doubled", 5, "stand"),
        ("SPL2", "88 split", 5, "stand hit double split"),
        ("NDAS", "83 split", 5, "stand hit"),
        ("", "A5 split", 5, "stand"),
        ("HSA", "A5 split", 5, "stand hit double"),
        ("SPL3", "AA split", 5, "stand"),
        ("SPL3 RSA", "AA split", 5, "stand split"),
        ("SPL0 NS ND", "88", 5, "stand hit"),
        ("ES10", "T6", 1, "stand hit double"),
        ("ES10", "T6", 9, "stand hit double surrender"),
        ("DAN", "235", 5, "stand hit double"),
        ("CHARLIE5 play_21=true", "22222", 5, "stand"),
        ("NS D8", "53", 5, "stand hit double"),
        ("NS D8", "52", 5, "stand hit"),
        ("NS D11", "64", 5, "stand hit"),
        ("NS D9", "A8", 5, "stand hit"),
        ("NS D9 double_soft=19-20", "A8", 5, "stand hit double"),
        ("NS double_soft=19-20", "A7", 5, "stand hit"),
        ("NS double_to=4", "65", 5, "stand hit double triple quadruple"),
        ("double_to=3 max_doubles=2", "652 doubled", 5, "stand double"),
        ("D11 max_doubles=2", "6522 doubled doubled", 5, "stand"),
        ("hit_after_double=true", "652 doubled", 5, "stand hit"),
        ("rescue=true surrender_any_cards=true", "652 doubled", 5, "stand rescue"),
        ("rescue=true", "65T doubled", 5, "stand"),
        ("surrender_any_cards=true", "835", 5, "stand hit surrender"),
        ("surrender_any_cards=true", "835 split", 5, "stand hit"),
        ("surrender_after_split=true", "83 split", 5, "stand hit double surrender"),
        ("surrender_after_split=true", "A3 split", 5, "stand"),
        ("NS ND min_stand=15", "A3", 5, "hit"),
        ("NS ND min_stand=15", "T5", 5, "stand hit"),
        ("min_stand=15", "652 doubled", 5, "stand"),
        ("NS play_21=true", "AK", 5, "stand hit double"),
        ("play_21=true rescue=true", "65T doubled", 5, "stand rescue"),
        ("NS ND", "KQ", 5, "stand hit split"),
        ("NS ND pairs=rank", "KQ", 5, "stand hit"),
        ("NS ND pairs=rank", "QQ", 5, "stand hit split"),
    ],
)
def test_moves(words, hand, up, legal):
    hand = hand_of(hand, rules := Rules.parse(words))
    assert " ".join(moves(rules, hand, (up,), 2 if hand.split_from else 1)) == legal


@pytest.mark.parametrize(
    ("words", "hand", "action", "real", "free"),
    [
        ("", "65", "double", 1, 0),
        ("double_to=4", "65", "quadruple", 3, 0),
        ("max_doubles=2", "652 doubled", "double", 2, 0),
        ("free-bet", "65", "double", 0, 1),
        ("free-bet", "A9", "double", 1, 0),
        ("free-bet", "83 free", "double", 0, 1),
        ("free-bet", "84 free", "double", 1, 0),
        ("free-bet double_to=3", "65", "triple", 2, 0),
        ("free-bet max_doubles=2", "542 free-doubled", "double", 2, 0),
    ],
)
def test_what_a_double_adds(words, hand, action, real, free):
    rules = Rules.parse(words)
    assert moves(rules, hand_of(hand, rules), (5,))[action] == Draw(real, free)


@pytest.mark.parametrize(
    ("words", "hand", "dealer", "gain"),
    [
        ("", "T9", "T8", "1"),
        ("", "T9", "T9", "0"),
        ("", "T9", "TT", "-1"),
        ("", "T2", "T6T", "1"),
        ("", "T6T", "T6T", "-1"),
        ("", "AK", "777", "3/2"),
        ("", "AK", "AK", "0"),
        ("", "AK split", "777", "0"),
        ("", "777", "AK", "-1"),
        ("", "659 doubled", "T9", "2"),
        ("ENHC", "659 doubled", "AK", "-2"),
        ("OBBO", "659 doubled", "AK", "-1"),
        ("OBBO", "T6T doubled", "AK", "-2"),
        ("CHARLIE5", "22222", "777", "1"),
        ("CHARLIE5", "22222", "AK", "-1"),
        ("spanish-21", "AK", "AK", "3/2"),
        ("spanish-21", "6s7s8s", "TT", "3"),
        ("spanish-21", "8h6h7h", "TT", "2"),
        ("spanish-21", "7s7s7h", "777", "3/2"),
        ("spanish-21", "6s7s8s doubled", "777", "2"),
        ("spanish-21", "23457", "TT", "3/2"),
        ("spanish-21", "AA23455", "TT", "3"),
        ("free-bet", "TT", "T6 6", "0"),
        ("free-bet", "AK", "T6 6", "3/2"),
        ("free-bet", "659 free-doubled", "T9", "2"),
        ("free-bet", "652 free-doubled", "T9", "-1"),
        ("free-bet", "8T free", "T9", "0"),
        ("free-bet", "845 free doubled", "T9", "-1"),
        ("double-exposure", "T9", "T9", "-1"),
        ("double-exposure", "AK", "AK", "1"),
        ("pontoon", "AK split", "TT", "2"),
        ("pontoon", "AK", "AK", "-1"),
        ("pontoon", "23457", "22223", "-1"),
        ("pontoon", "22223", "TT", "2"),
        ("super-fun-21", "AdKd", "TT", "2"),
        ("super-fun-21", "AhKh", "TT", "1"),
        ("gymnasium", "777", "AK", "0"),
        ('pays=[{dealer_up=7,tie=true,pays="5:1"}]', "T7", "7T", "5"),
        ('pays=[{dealer_up=7,tie=true,pays="5:1"}]', "T7", "T7", "0"),
        ('pays=[{tie=true,pays="5:1"}]', "777", "AK", "-1"),
    ],
)
def test_pays(words, hand, dealer, gain):
    cards = parse_cards(dealer)
    ending = Ending(Hand.of(cards).total, len(cards), cards[0])
    rules = Rules.parse(words)
    assert net(rules, hand_of(hand, rules), STAND, ending) == Fraction(gain)


@pytest.mark.parametrize(
    ("words", "cards", "actions", "gain"),
    [
        ("ENHC", "T A 6 T", "surrender", -1),
        ("ENHC ES", "T A 6 T", "surrender", -0.5),
        ("ENHC rescue=true", "5 A 6 T 2", "double rescue", -1),
        ("OBO", "8 A 8 T 3 9 T", "split double stand", -1),
        ("OBBO", "8 A 8 T 3 9 T", "split double stand", -2),
        ("free-bet", "8 9 8 T 3 2 T", "split double stand", -1),
        ("free-bet", "8 7 8 T T 3 9", "split stand double", 3),
        ("free-bet", "T 6 T T 6", "stand", 0),
        ("spanish-21", "A A K K", "", 1.5),
        ("dealer_shows=0 ENHC", "5 T 6 A", "", -1),
        ("dealer_max_cards=3", "T 2 2 2 3", "stand", 1),
    ],
)
def test_rounds(words, cards, actions, gain):
    script = iter(actions.split())
    table = StackedTable(
        parse_cards(cards), lambda turn, _: next(script) if turn.legal[1:] else turn.legal[0]
    )
    assert play_round(Rules.parse(words), table).net == gain
    assert not [*script, *table.cards]


def test_a_sure_win_is_not_held_against_a_dealers_hand_that_was_never_played():
    """15 ties no finished hand, so it is paid at once, though the dealer's two cards make 15."""
    rules = Rules.parse('pays=[{tie=false,dealer_natural=false,pays="2:1"}]')
    assert settle(rules, "T 5", "4 A", "stand").net == 2
