"""Deals and logs of variants."""

import json
from dataclasses import asdict
from functools import cache
from random import Random

import pytest

from bjcalc import Rules, check_rounds, deals, preset_names
from bjcalc.check.logs.replay import replay
from bjcalc.game.cards import Card
from bjcalc.game.round import play_round
from bjcalc.readers.logs.read_rounds import read_rounds
from tests.mixes import mixed_rules
from tests.support import close, variant

VARIANTS = [name for name in preset_names() if variant(name).variant_rules]
dealt = cache(deals)


@pytest.fixture
def log(tmp_path):
    def write(rounds):
        path = tmp_path / "log.jsonl"
        path.write_text("".join(json.dumps(found) + "\n" for found in rounds))
        return path

    return write


def rows_reached(rules, path):
    for _, logged in read_rounds(path, []):
        cards = logged.written[: len(logged.player)]
        outcome = replay(rules, cards, logged.dealer, logged.actions).outcome
        for hand, action, _ in outcome.bets:
            if action == "stand" and not hand.busted:
                yield min(rules.paytable.matching(hand, outcome.ending), default=None)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        name if name in ("spanish-21", "pontoon") else pytest.param(name, marks=pytest.mark.slow)
        for name in (*VARIANTS, "mixed-1", "mixed-2", "mixed-3")
    ],
)
def test_deals_reach_every_row_and_pass_only_under_their_own_rules(name, log):
    rules = variant(name)
    path = log(map(asdict, dealt(rules)))
    assert check_rounds(path, rules).faults == ()
    assert set(rows_reached(rules, path)) >= set(range(len(rules.pays)))
    classic = rules.amend(**dict.fromkeys(rules.variant_rules))
    assert check_rounds(path, classic).faults


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_random_games_deals_pass(seed, log):
    rules = mixed_rules(Random(seed), max_hands=3, suits=seed < 6, switch=seed >= 6)
    assert check_rounds(log(map(asdict, deals(rules))), rules).faults == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "player", "dealer", "actions", "net", "fault"),
    [
        ("spanish-21", "6s 7s 8s", "9 K", "hit", 3, None),
        ("spanish-21", "6s 7s 8h", "9 K", "hit", 3, "wrong_payout"),
        ("spanish-21", "6s 5d 2h", "K 9", "double rescue", -1, None),
        ("spanish-21", "10s 9d", "9 K", "stand", 0, "impossible_card"),
        ("free-bet", "8 8 T 3 2", "9 T", "split stand double", -1, None),
        ("free-bet", "T T", "6 T 6", "stand", 1, "wrong_payout"),
        ("power", "6 5 K", "6 K K", "quadruple", 4, None),
        ("pontoon", "T 4", "T 7", "stand", -1, "illegal_action"),
        ("double-exposure", "T 6 T", "T", "hit", -1, "malformed"),
        ("switch SPL0", "T 6 5 T 9", "9 T", "switch stand double", 3, None),
        ("switch SPL0", "T 8 9 T", "9 T", "stand stand", -1, None),
    ],
)
def test_rounds_by_hand(name, player, dealer, actions, net, fault, log):
    sound = {"player": "A K A K" if "switch" in name else "9 2 Q", "dealer": "A K", "net": 0}
    path = log([{"player": player, "dealer": dealer, "actions": actions, "net": net}, sound])
    faults = [f.kind for f in check_rounds(path, variant(name)).faults if f.line == 1]
    assert faults == [fault] * bool(fault)


def test_a_missed_switch_is_priced(log, cli):
    path = log([{"player": "T 6 5 T", "dealer": "9 T", "actions": "keep stand stand", "net": -2}])
    dearest = check_rounds(path, variant("switch SPL0")).misplays[0]
    values = cli("ev -r 'switch SPL0' --hand T6 --other 5T --up 9 --json").json["switch"]
    assert (dearest.played, dearest.best) == ("keep", "switch")
    assert dearest.cost == close(2 * (values["switch"] - values["keep"]))


class Dealt:
    """An honest table, whose player stands just when ahead of all that the dealer shows."""

    def __init__(self, rules, random, rigged):
        self.random, self.rigged = random, rigged
        self.shoe = [face for face in rules.deck.faces for _ in range(4 * rules.decks)]
        self.player, self.dealer, self.actions = [], [], []
        self.net = play_round(rules, self).net

    def draw(self):
        return Card(self.shoe.pop(self.random.randrange(len(self.shoe))))

    def player_card(self):
        self.player.append(self.draw())
        return self.player[-1]

    def dealer_card(self):
        card = self.draw()
        self.dealer.append(
            self.draw() if self.rigged and self.dealer[1:] and card.rank == 10 else card
        )
        return self.dealer[-1].rank

    def decide(self, turn):
        if turn.legal == ("stand",):
            return "stand"
        ahead = turn.hand.total > max(sum(turn.shown), 11) and "stand" in turn.legal
        self.actions.append("stand" if ahead else "hit")
        return self.actions[-1]

    def logged(self):
        cards = {"player": list(map(str, self.player)), "dealer": list(map(str, self.dealer))}
        return {**cards, "actions": self.actions, "net": self.net}


@pytest.mark.slow
@pytest.mark.parametrize("words", ["double-exposure 1D SPL0", "pontoon 1D SPL0"])
@pytest.mark.parametrize("rigged", [False, True])
def test_the_cards_are_tested_whatever_the_dealer_shows(words, rigged, log):
    rules, random = Rules.parse(words), Random(0)
    check = check_rounds(log(Dealt(rules, random, rigged).logged() for _ in range(10_000)), rules)
    assert (check.faults, check.fair) == ((), not rigged)
    assert rigged or max(abs(frequency.z) for frequency in check.frequencies) < 3.5
