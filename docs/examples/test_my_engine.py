"""An engine's own test suite can hold it to its rules. Run this with pytest."""

from adapter_blackjack21 import play

import bjcalc


def test_the_engine_plays_its_game():
    check = bjcalc.check_engine(play, bjcalc.Rules.parse("8D S17 DAS SPL7 LS"), rounds=2000)
    assert check.agrees, str(bjcalc.report(check))
