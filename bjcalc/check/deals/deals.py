"""Stacked rounds that together reach every rule and edge case, for testing an engine."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, cycle, islice
from random import Random

from bjcalc.arguments import public
from bjcalc.check.deals.odd_rounds import EdgeCase, OddRound
from bjcalc.check.deals.scripted_rounds import Script, rare_rounds, scripts_for, scripts_meeting
from bjcalc.check.logs.manners import Manner, in_shoe_order, read_order
from bjcalc.check.logs.replay import replay
from bjcalc.game.cards import TEN, Card, parse_cards
from bjcalc.game.round import (
    Step,
    insurance_net,
)
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe
from bjcalc.progress import track

_SEED, _RANDOM_ROUNDS = 21, 2000
_GENERATIONS, _RAREST = 170, 40
_SEARCHES, _SCRIPTS_PER_SEARCH = 5, 50


@dataclass(frozen=True, kw_only=True)
class Deal:
    """A stacked round, as a log would give it.

    Attributes:
        shoe: The cards in dealing order.
        player: The player's cards, in the order of play.
        dealer: The dealer's cards, the upcard first.
        actions: The player's actions, in order.
        legal: The choices on offer at each action.
        insurance: Whether the player insures.
        bet: The initial bet.
        net: The right result, in the units of the bet.
    """

    shoe: str
    player: str
    dealer: str
    actions: str
    legal: tuple[tuple[Step, ...], ...]
    insurance: bool
    bet: int = 1
    net: float


@public
def deals(
    rules: Rules = DEFAULT_RULES,
    *,
    order: str = "PDPD",
    splits_together: bool = False,
    waiting_hand_first: bool = False,
    resplits_last: bool = False,
    insurance: bool = True,
) -> tuple[Deal, ...]:
    """Stacked rounds that together reach every rule and edge case, for testing an engine.

    The same rules always give the same rounds. The options are the fields of a `Manner`.
    """
    manner = Manner(
        order=read_order(order),
        splits_together=splits_together or waiting_hand_first,
        waiting_hand_first=waiting_hand_first,
        resplits_last=resplits_last,
        insurance=insurance,
    )
    return tuple(as_deal(played, manner) for played in covering_rounds(rules))


def covering_rounds(rules: Rules) -> list[OddRound]:
    """Many odd rounds are dealt from a fixed seed, and a few that meet every edge case are kept."""
    return sorted(_fewest_covering(_shortest_by_edge_case(rules)), key=_short_and_low_first)


def _shortest_by_edge_case(rules: Rules) -> dict[EdgeCase, OddRound]:
    """For each edge case that turns up, the round that meets it with the fewest cards.

    Random rounds come first, and then scripts for what chance misses. Rare cases lie close to one
    another, so last the rounds of the cases that have had the least attention are varied.
    """
    random, shoe = Random(_SEED), Shoe.of(rules)
    shortest: dict[EdgeCase, OddRound] = {}
    attention: Counter[EdgeCase] = Counter()  # times met, plus times varied

    def play(script: Script) -> None:
        played = OddRound(rules, shoe, random, script)
        attention.update(played.edge_cases.keys())
        for case in played.edge_cases:
            if case not in shortest or len(played.cards) < len(shortest[case].cards):
                shortest[case] = played

    for _ in track(range(_RANDOM_ROUNDS), "Dealing"):
        play(Script(switch=None))
    for rare_round in rare_rounds(rules):
        play(rare_round)
    for row in track(range(len(rules.pays)), "Rows of pays"):
        searches = (scripts_for(rules, row, random) for _ in range(_SEARCHES))
        scripts = chain.from_iterable(islice(search, _SCRIPTS_PER_SEARCH) for search in searches)
        while ("pays", row) not in shortest and (script := next(scripts, None)):
            play(script)
    for row, forbid in enumerate(rules.forbid):
        meeting = islice(scripts_meeting(rules, forbid), _SCRIPTS_PER_SEARCH)
        while ("forbid", row) not in shortest and (script := next(meeting, None)):
            play(script)
    for _ in track(range(_GENERATIONS), "Rare cases"):
        rarest = sorted(attention, key=attention.__getitem__)[:_RAREST]
        attention.update(rarest)
        for case in rarest:
            play(shortest[case].varied())
    return shortest


def _fewest_covering(shortest: dict[EdgeCase, OddRound]) -> list[OddRound]:
    """Keep taking the round that meets the most edge cases not yet covered."""
    candidates, uncovered, kept = list(dict.fromkeys(shortest.values())), set(shortest), []
    while uncovered:
        best = max(candidates, key=lambda played: len(played.edge_cases.keys() & uncovered))
        kept.append(best)
        uncovered -= best.edge_cases.keys()
    return kept


def _short_and_low_first(played: OddRound) -> tuple[int, list[tuple[int, bool]]]:
    return len(played.cards), [(card.rank, to_dealer) for card, to_dealer in played.cards]


def as_deal(played: OddRound, manner: Manner, spare: int = 0) -> Deal:
    """The round with its shoe, which has so many `spare` cards after the round's own."""
    rules, outcome = played.rules, played.outcome
    tens = cycle(rules.deck.faces_of(TEN))  # so that a pair of tens is of unlike faces

    def written(card: Card) -> str:
        face = next(tens) if card.rank == TEN and not rules.sees_cards else card.face
        suit = card.suit if rules.paytable.sees_suits else ""
        return str(Card(face.replace("10", "T"), suit))

    texts = [(written(card), to_dealer) for card, to_dealer in played.cards]
    player = [text for text, to_dealer in texts if not to_dealer]
    dealer = [text for text, to_dealer in texts if to_dealer]
    player_cards = tuple(card for card, to_dealer in played.cards if not to_dealer)
    actions = tuple(action for action, _ in played.steps)
    draws = replay(rules, player_cards, parse_cards(dealer), actions).draws
    shoe = in_shoe_order(manner, player, dealer, draws, peeks=rules.dealer.peeks(outcome.shown))
    insured = played.insured and manner.insurance
    insurance = insurance_net(rules, outcome) if insured else 0.0
    return Deal(
        shoe=" ".join([*shoe, *map(written, played.spare_cards(spare))]),
        player=" ".join(player),
        dealer=" ".join(dealer),
        actions=" ".join(actions),
        legal=tuple(legal for _, legal in played.steps),
        insurance=insured,
        net=round(outcome.net + insurance, 12),
    )
