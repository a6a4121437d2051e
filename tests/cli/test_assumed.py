"""Every report says what nobody stated."""

import pickle

import pytest

from bjcalc import Rules

SMALL = "--shoe '4 0 0 0 4 4 0 4 4 24'"


def assumed(ran):
    return " ".join(ran.out.split()).partition("Assumed: ")[2].partition(".")[0]


@pytest.mark.parametrize(
    "command",
    [
        "ev --hand A7 --up 9",
        "dealer",
        "edge",
        "chart",
        "rules",
        "side",
        f"risk {SMALL}",
        f"par {SMALL}",
        "check result --ev 0 --rounds 100",
    ],
)
def test_flags_and_shorthand_each_say_what_they_assume(cli, command):
    flags, shorthand = cli(f"{command} --decks 6 --h17"), cli(f"{command} -r '6D H17'")
    assert all(rule in assumed(flags) for rule in ("late surrender", "split once"))
    assert all(rule in assumed(shorthand) for rule in ("no surrender", "split to four hands"))
    assert not any(rule in assumed(flags) + assumed(shorthand) for rule in ("decks", "soft 17"))
    assert flags.out.splitlines()[2].startswith("Assumed") or command == "chart"
    assert flags.err == shorthand.err == ""


def test_a_preset_assumes_nothing_and_a_file_what_it_omits(cli, tmp_path):
    assert not assumed(cli("edge -r 'european H17'"))
    (tmp_path / "game.toml").write_text('soft17 = "H17"\ndas = true')
    said = assumed(cli("edge -r game.toml --surrender late"))
    assert "8 decks" in said
    assert not any(rule in said for rule in ("soft 17", "after split", "surrender"))


def test_json_and_output_without_a_heading_say_it_too(cli):
    assert cli("edge -r '6D H17 DAS LS SPL1' --json").json["assumed"] == [
        "DOA",
        "NHSA",
        "PEEK",
        "3:2",
    ]
    note = cli("sweep --h17 --vary decks=1").err
    assert "late surrender" in note
    assert "decks" not in note


def test_what_was_assumed_changes_no_game():
    named, assumed = Rules.parse("blackjack-surrender"), Rules.parse("")
    assert named == assumed
    assert (pickle.loads(pickle.dumps(named)).assumed, assumed.assumed[0]) == ((), "decks")


def test_a_penetration_that_is_surely_a_percentage_is_not_taken_for_cards(cli):
    assert cli("edge --penetration 75").refused("75% or '75 cards'")
    line = "side any-pair --samples 100 --json --penetration"
    assert cli(f"{line} '75 cards'").json["bets"]["Any Pair"]["counter"]["penetration"] == 75
    assert cli(f"{line} 75 --decks 2").status == 0
