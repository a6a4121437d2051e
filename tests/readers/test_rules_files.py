from decimal import Decimal

import pytest

from bjcalc import InputError, Rules, read_game

FORMAT_1 = """format = 1
name = "House game"
stated_rtp = 99.50
open = ["das"]
decks = 6
soft17 = "H17"
surrender = "late"
natural_pays = "6:5"
"""


@pytest.mark.parametrize(
    "text", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n"), FORMAT_1.upper()]
)
def test_format_1(tmp_path, text):
    (tmp_path / "game.toml").write_bytes(text.encode())
    game = read_game(tmp_path / "game.toml")
    assert game.rules == Rules.parse("6D H17 LS 6:5")
    assert (game.name.lower(), game.open) == ("house game", ("das",))
    assert game.stated_rtp.as_tuple() == Decimal("0.9950").as_tuple()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"dekcs = 6", "did you mean decks"),
        (b"format = 3", "format '3'"),
        (b"format = 1\nrescue = true", "write format = 2"),
        (b"rescue = true\ndouble = 'none'", "rescue needs doubling"),
        (b"min_stand = 30", "min_stand"),
        (b"pays = [{totl = 21, pays = '2:1'}]", "row 1: .*did you mean total"),
        (b"pays = [{total = 21}]", "row 1: .*what it pays"),
        (b"pays = [{total = 22, pays = '2:1'}]", "row 1: .*never apply"),
        (b"pays = [{natural = true, cards = 3, pays = '2:1'}]", "row 1: .*never apply"),
        (b"pays = [{ranks = '6 7 8', total = 20, pays = '2:1'}]", "row 1: .*never apply"),
        (b"pays = [{total = 21, pays = 1}, {natural = true, pays = 2}]", "row 2: .*row 1 covers"),
        (b"pays = [{suit = 'same', cards = '3+', pays = '2:1'}]", "row 1: .*bound"),
        (b"pays = [" + b"{total = 21, pays = 1}," * 201 + b"]", "limit is 200"),
        (b"decks = ", "not valid TOML"),
        (b"decks = [6]", "value for decks"),
        (b"open = ['dass']", "did you mean das"),
        (b"", "names no rule"),
        ("decks = 6".encode("utf-16"), "UTF-8"),
    ],
)
def test_bad_files(tmp_path, data, cause):
    (tmp_path / "game.toml").write_bytes(data)
    with pytest.raises(InputError, match=f"game.toml: .*{cause}"):
        read_game(tmp_path / "game.toml")


def test_a_workbook_and_a_spaced_no_are_told_the_cause(cli, tmp_path):
    (tmp_path / "rules.xlsx").write_bytes(b"PK\x03\x04\xff")
    assert cli("edge -r rules.xlsx").refused("TOML text")
    assert cli("edge -r '6D H17 no DAS'").refused("NDAS")
