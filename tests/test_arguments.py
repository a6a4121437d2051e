"""An argument of the wrong type is named, in every public function."""

import inspect
import io

import pytest

import bjcalc
from bjcalc import InputError, Rules

TINY = Rules.parse("1D SPL0")
SOUND = {
    "rules": TINY,
    "game": bjcalc.Game(rules=TINY),
    "cards": "T6",
    "up": "T",
    "hands": ["T6"],
    "ups": ["T"],
    "shoes": [(4,) * 9 + (16,)],
    "games": [TINY],
    "ev": 0.0,
    "rounds": 100,
    "penetration": "50%",
    "player": "T T",
    "dealer": "T 9",
    "actions": "stand",
    "name": "european",
}
FUNCTIONS = [name for name in bjcalc.__all__ if inspect.isfunction(getattr(bjcalc, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_argument_that_must_be_given(name):
    function = getattr(bjcalc, name)
    first, *others = inspect.signature(function).parameters.values()
    needed = [p.name for p in others if p.default is p.empty and p.kind is not p.VAR_POSITIONAL]
    positions = [first.name, *needed]
    for wrong in positions:
        given = {own: SOUND.get(own, io.StringIO()) for own in positions} | {wrong: object()}
        with pytest.raises(InputError):
            list(function(given.pop(first.name), **given))


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: bjcalc.solve(shoe=6), "shoe cannot be 6"),
        (lambda: bjcalc.solve(TINY, chart="basic"), "chart cannot be 'basic'"),
        (lambda: bjcalc.solve_hand(TINY, 16, 10), "16"),
        (lambda: bjcalc.risk(TINY, rounds="1000"), "rounds cannot be '1000'; it takes float"),
        (lambda: bjcalc.count(TINY, spread=8, bankroll="50"), "bankroll cannot be '50'"),
        (lambda: bjcalc.sweep_rules([TINY], jobs="2"), "jobs cannot be '2'"),
        (lambda: Rules.parse(6), "cannot be 6; it takes str"),
        (lambda: bjcalc.solve(TINY).hand(None, "9"), "None"),
    ],
)
def test_the_message(call, said):
    with pytest.raises(InputError, match=said):
        call()


def test_it_is_a_type_error_too():
    with pytest.raises(TypeError, match="shoe cannot be"):
        bjcalc.solve(shoe=6)
    with pytest.raises(TypeError, match="missing 1 required"):
        bjcalc.solve_hand(TINY)
