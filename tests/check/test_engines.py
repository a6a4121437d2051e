"""Engines that are played through `check_engine`: honest ones pass, and faulty ones are shown."""

import json
from itertools import product
from pathlib import Path

import pytest

from bjcalc import InputError, Rules, check_engine, preset_names, report
from bjcalc.game.cards import parse_faces
from bjcalc.game.round import play_round
from tests.check.small_engine import FAULTS
from tests.check.stacked_engine import Classic, FreeBet, Refused, SuitedBonus
from tests.support import close

ORDERS = ("PDPD", "PPDD", "DPDP", "PDP")
GAMES = {Classic: "", FreeBet: "free-bet", SuitedBonus: SuitedBonus.RULES}
MANNERS = list(product(GAMES, ORDERS, (False, True), (False, True), (True, False)))


def slow_but(cases, quick):
    return [
        c if n in quick else pytest.param(*c, marks=pytest.mark.slow) for n, c in enumerate(cases)
    ]


@pytest.mark.parametrize(
    ("engine", "order", "together", "last", "insurance"),
    slow_but([manner for manner in MANNERS if manner[0] != Classic or not manner[3]], {0, 15}),
)
def test_honest_engines_pass_in_every_manner(engine, order, together, last, insurance):
    play = engine(order=order, together=together, last=last, insurance=insurance)
    check = check_engine(play, Rules.parse(GAMES[engine]), rounds=100)
    assert check.agrees, str(report(check))
    found = check.manner
    assert (found.order, found.splits_together) == (order, together)
    # In Free Bet, new hands that have one card each are all alike, so their order shows nowhere.
    order_shows = engine is SuitedBonus or (engine is FreeBet and together)
    assert (found.resplits_last, found.insurance) == (last and order_shows, insurance)
    assert check.immaterial == (() if order_shows else ("resplits_last",))
    assert (check.random_rounds, check.fits_better, check.fault_cost) == (100, None, None)
    assert check.rounds == check.stacked_rounds + check.forbidden_rounds + 100


@pytest.mark.slow
@pytest.mark.parametrize(
    "habits",
    [
        {"order": "PHPD"},
        {"order": "PDPK"},
        {"flat": True},
        {"quiet": True},
        {"refuses": False},
        {"refuses": False, "quiet": True},
        {"lists_legal": True},
    ],
    ids=str,
)
def test_other_honest_habits(habits):
    check = check_engine(Classic(**habits), rounds=300)
    assert check.agrees, str(report(check))


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "lists_legal"), list(product(FAULTS, (False, True))))
def test_each_planted_fault_is_shown_by_a_short_round(fault, lists_legal):
    das = fault != "no-das does nothing"
    rules = Rules(das=das)
    faulty, honest = (Classic(f, das=das, lists_legal=lists_legal) for f in (fault, None))
    check = check_engine(faulty, rules, rounds=0)
    assert not check.agrees
    assert {shown.kind for shown in check.shortest} == set(check.fault_counts)
    assert min(shown.cards for shown in check.shortest) <= 10
    for shown in check.shortest:
        assert faulty(shown.request) == shown.answer != (right := honest(shown.request))
        assert right.get("net") == shown.right.get("net")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "named", "played"),
    [
        (Classic("the dealer hits soft 17"), {}, {"soft17": "H17"}),
        (Classic(), {"das": False}, {}),
        (Classic(), {"max_hands": 4}, {}),
        (Classic(surrender=False), {}, {"surrender": "NS"}),
    ],
)
def test_the_game_that_it_really_plays_is_named(engine, named, played):
    check = check_engine(engine, Rules(**named), rounds=200)
    assert Rules.parse(check.fits_better) == Rules(**played)
    assert (check.better_fit.rounds, check.better_fit.faulty_rounds) == (check.rounds, 0)
    assert "with no fault. Its house edge is" in " ".join(str(report(check)).split())


@pytest.mark.slow
def test_a_fault_that_no_rule_explains_is_priced():
    """Each insured natural pays half a bet too little."""
    engine, short_paid = Classic("insurance pays 1:1"), []

    def play(request):
        answer = engine(request)
        short_paid.append(answer.get("net") != Classic()(request).get("net"))
        return answer

    check = check_engine(play, rounds=1000)
    assert check.fits_better is None
    assert 0 < check.fault_cost == close(0.5 * sum(short_paid[-1000:]) / 1000)
    assert f"cost the player {check.fault_cost:.3%} of the bet" in str(report(check))


def test_refusing_a_legal_action_is_a_fault():
    def play(request):
        return {"error": "no"} if "double" in request["actions"] else Classic()(request)

    (shown,) = check_engine(play, rounds=0).shortest
    assert (shown.kind, shown.cards) == ("refused_action", 5)


@pytest.mark.parametrize(
    ("play", "cause"),
    [
        (lambda _: 1 / 0, "raised ZeroDivisionError"),
        (lambda _: [], "not an object"),
        (lambda _: {"player": "T T", "dealer": "T 9"}, "has no net"),
        (lambda _: {"player": "T T", "dealer": "T 9", "net": 1}, "fits no order of dealing"),
    ],
)
def test_a_function_that_plays_no_round(play, cause):
    with pytest.raises(InputError, match=cause + '.*"shoe"'):
        check_engine(play)


class OwnEngine:
    def __init__(self, rules):
        self.rules = rules

    def __call__(self, request):
        self.shoe, self.asked = iter(parse_faces(request["shoe"])), request["actions"].split()
        self.player, self.dealer, self.actions = [], [], []
        try:
            outcome = play_round(self.rules, self)
        except Refused:
            return {"error": "forbidden"}
        cards = {"player": " ".join(map(str, self.player)), "dealer": self.dealer}
        return cards | {"actions": self.actions, "insurance": False, "net": outcome.net}

    def player_card(self):
        self.player.append(next(self.shoe))
        return self.player[-1]

    def dealer_card(self):
        self.dealer.append(next(self.shoe).rank)
        return self.dealer[-1]

    def choose(self, legal):
        self.actions.append(self.asked.pop(0) if self.asked else legal[0])
        if self.actions[-1] not in legal:
            raise Refused
        return self.actions[-1]

    def decide(self, turn):
        return "stand" if turn.legal == ("stand",) else self.choose(turn.legal)

    def switches(self, *_):
        return self.choose(("keep", "switch")) == "switch"

    def surrenders_early(self, _):
        return self.asked[:1] == ["surrender"] and self.choose(["surrender"])


@pytest.mark.slow
@pytest.mark.parametrize("name", preset_names())
def test_every_preset_can_be_played(name):
    """This engine is bjcalc's own round, so it shows only that the protocol serves each game."""
    rules = Rules.parse(name)
    check = check_engine(OwnEngine(rules), rules, rounds=300)
    assert check.agrees, str(report(check))


@pytest.mark.slow
def test_deals_are_made_in_an_engines_manner(cli):
    flags = "--order PPDD --splits-together --resplits-last --no-insurance"
    cli(f"deals -r free-bet {flags} -o deals.jsonl")
    engine = FreeBet(order="PPDD", together=True, last=True, insurance=False)
    requests = map(json.loads, Path("deals.jsonl").read_text().splitlines())
    log = [json.dumps(engine(request) | {"shoe": request["shoe"]}) for request in requests]
    Path("log.jsonl").write_text("\n".join(log))
    ran = cli("check rounds log.jsonl -r free-bet --against deals.jsonl")
    assert ran.status == 0, ran.out
