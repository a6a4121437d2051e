from fractions import Fraction

import pytest

import bjcalc
from tests.support import close


@pytest.mark.slow
def test_ev(cli):
    result = cli("ev --hand A7 --up 9 --exact --verify --json").json
    expected = {"stand": -0.182777442880, "hit": -0.099038801610, "double": -0.286192680900}
    assert result["ev"] == close({**expected, "surrender": -0.5})
    assert result["best"] == "hit"
    assert float(Fraction(result["exact"]["ev"]["hit"])) == close(expected["hit"])
    assert result["verify"]["difference"] == 0


def test_edge(cli):
    result = cli("edge --json").json
    assert result["rules"] == "8D S17 DOA DAS SPL1 NRSA NHSA LS PEEK 3:2"
    assert result["house_edge"] == -result["ev"] == close(0.004099625668805955)
    assert result["rtp"] == close(0.995900374331194)
    assert result["rtp_total_wagered"] == close(1 + result["ev"] / result["average_wager"])


def test_edge_verified_in_fractions(cli):
    result = cli("edge --shoe '1 0 0 0 2 0 0 3 0 8' --exact --verify --json").json
    assert result["verify"]["difference"] == 0
    assert Fraction(result["exact"]["rtp"]) == 1 + Fraction(result["exact"]["ev"])


def test_dealer(cli):
    before = cli("dealer --up 11 --exact --json").json["exact"]["upcards"]
    assert before["A"]["blackjack"] == "128/415"
    after = cli("dealer --after-peek --json").json["upcards"]
    assert list(after) == ["A", *map(str, range(2, 11))]
    assert after["10"]["blackjack"] == 0


def test_flags_amend_the_game_and_assumptions_are_noted(cli):
    ran = cli("rules -r '6D DAS' --h17 --no-das --surrender late --json")
    assert ran.json["rules"] == "6D H17 DOA NDAS SPL3 NRSA NHSA LS PEEK 3:2"
    assert " ".join(ran.json["assumed"]) == "DOA SPL3 NRSA NHSA PEEK 3:2"


def test_seen_cards_leave_the_shoe(cli):
    seen = cli("ev --hand T6 --up T --decks 1 --seen '5 5 K' --json").json
    assert seen == cli("ev --hand T6 --up T --decks 1 --shoe 4,4,4,4,2,4,4,4,4,15 --json").json


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ev --hand AX --up 9", "unknown card 'AX'"),
        ("ev --hand 16 --up 9", "such as T6"),
        ("ev --hand A --up 9", "two cards or more"),
        ("ev --hand A7 --up 99", "not one card"),
        ("ev --hand T6T --up 9", "busted"),
        ("ev --hand A7", "--up"),
        ("ev --hand AAAA --up A --decks 1", "5 of rank A"),
        ("ev --hand A23 --up 5 --after-split", "one card"),
        ("ev --hand 23 --up A --shoe '1 1 1 0 0 0 0 0 0 20'", "peek rules this out"),
        ("edge -r H71", "did you mean H17"),
        ("edge -r 'H17 S17'", "conflict"),
        ("edge -r missing.toml", "missing.toml: No such file"),
        ("edge --decks 101", "1 to 100"),
        ("edge --splits cdx", "did you mean cdz"),
        ("edge --shoe '1 2 3'", "ten counts"),
        ("edge --shoe '4 4 4 4 4 4 4 4 4 -1'", "ten counts"),
        ("edge --shoe '0 0 0 0 0 0 0 0 0 5201'", "5,200"),
        ("edge --shoe '2 2 2 2 0 0 0 0 0 2'", "run out"),
        ("edge --decks INF --seen 5", "infinite"),
        ("dealer --after-peek --peek enhc", "no peek"),
        ("egde", "edge"),
        ("ev A7 9", "For example: bjcalc ev --hand A7 --up 9"),
        ("edge --rules 6D H17", "in quotes"),
        ("ev --rules '6D H17' --hand XX --up 9", "unknown card"),
        ("edge --seed 5 --rsa --seen X", "unknown card"),
        ("edge --seen 5 --seen 5", "--seen is given twice"),
        ("edge --h17 --s17", "--h17/--s17 is given twice"),
        ("check result --ev 0 --ev 1 --rounds 9", "--ev is given twice"),
        ("audit --open decks --seen 5", "decks cannot vary"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(line).refused(cause)


@pytest.mark.parametrize(
    "line",
    [
        "edge --seed 5",
        "edge --rsa",
        "edge --strategy mimic --splits cdz",
        "chart --tags zen",
        "edge -r 1D --penetration 50% --samples 100 --splits cdz",
    ],
)
def test_an_option_that_does_nothing_gets_a_note(cli, line):
    ran = cli(line)
    assert (ran.status, "has no effect" in ran.err) == (0, True)


def test_the_library_wants_rules():
    with pytest.raises(bjcalc.InputError, match=r"Rules\.parse"):
        bjcalc.solve("6D H17")


def test_a_narrow_terminal_cuts_no_figure(cli, monkeypatch):
    wide = cli("dealer").out
    monkeypatch.setenv("COLUMNS", "40")
    narrow = cli("dealer").out
    assert max(map(len, narrow.splitlines())) <= 40
    assert set(wide.split()) == set(narrow.split())


def test_colour_only_where_it_is_wanted(cli, monkeypatch):
    assert "\x1b" not in cli("edge").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b" in cli("edge").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in cli("edge").out


def test_every_public_name_loads():
    assert all(getattr(bjcalc, name).__name__ == name for name in bjcalc.__all__)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--decks 2 --h17 --double 10-11 --no-das", "2D H17 D10 NDAS SPL1 NRSA NHSA LS PEEK 3:2"),
        ("--max-hands 3 --rsa --surrender early", "8D S17 DOA DAS SPL2 RSA NHSA ES PEEK 3:2"),
        ("--hsa --peek obo --natural-pays 6:5", "8D S17 DOA DAS SPL1 NRSA HSA LS OBO 6:5"),
        ("--charlie 7", "8D S17 DOA DAS SPL1 NRSA NHSA LS PEEK 3:2 CHARLIE7"),
        (
            "-r 'H17 NDAS RSA HSA' --s17 --das --no-rsa --no-hsa",
            "8D S17 DOA DAS SPL1 NRSA NHSA LS PEEK 3:2",
        ),
    ],
)
def test_every_flag_sets_its_rule(cli, flags, words):
    assert cli(f"dealer {flags} --json").json["rules"] == words
