"""Cards and actions that are written in words."""

import pytest

import bjcalc
from bjcalc.game.cards import Card, parse_faces
from bjcalc.readers.logs.read_rounds import read_actions


@pytest.mark.parametrize(
    "text",
    [
        "King of Hearts, 9 of Clubs",
        "KING_OF_HEARTS NINE_OF_CLUBS",
        "king hearts; nine clubs",
        "KingHearts NineClubs",
        "K of ♥, 9 of ♣",
        "Hearts King, Clubs 9",
        "heart-K club-9",
        "HK C9",
        "hkc9",
        "♥K ♣9",
    ],
)
def test_cards_in_words_and_with_the_suit_first(text):
    assert parse_faces(text) == [Card("K", "hearts"), Card("9", "clubs")]


@pytest.mark.parametrize("text", ["often", "H12", "H8S", "of Hearts", "Queen of Cups", "aces 9"])
def test_words_that_are_no_cards(text):
    with pytest.raises(bjcalc.InputError, match="unknown card"):
        parse_faces(text)


def test_actions_in_any_tense():
    written = "Player splits, doubled down, then hits and Stood; stays; surrendered"
    assert read_actions(written) == ("split", "double", "hit", "stand", "stand", "surrender")
