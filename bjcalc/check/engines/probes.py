"""Finding out how an engine deals, from a few first rounds."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from random import Random
from typing import NamedTuple

from bjcalc.check.deals.deals import as_deal
from bjcalc.check.deals.odd_rounds import OddRound
from bjcalc.check.deals.scripted_rounds import Script, scripted
from bjcalc.check.engines.exchanges import Engine, Exchange, exchange, with_first_cards_as_in
from bjcalc.check.logs.judge import Judge
from bjcalc.check.logs.manners import ONE_HAND_ORDERS, SWITCH_ORDERS, Manner, manners
from bjcalc.check.logs.stacked import fits_shoe
from bjcalc.errors import InputError, quote
from bjcalc.game.cards import hand_name, parse_faces
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.readers.logs.logged_round import LoggedRound

SPARE_CARDS = 16


class Findings(NamedTuple):
    manner: Manner
    immaterial: tuple[str, ...]
    """The fields of the manner that make no difference to this engine in this game."""
    lists_legal: bool
    """Whether its answers give the actions on offer."""


def probe(play: Engine, rules: Rules) -> Findings:
    """Each probe rules out the manners that would have dealt its answer from another shoe."""
    judge = Judge(rules, Shoe.of(rules))
    possible = manners(SWITCH_ORDERS if rules.switch else ONE_HAND_ORDERS)
    answers: list[Exchange] = []
    for script in _probes(rules):
        answers.append(exchange(play, as_deal(_played(rules, script), possible[0], SPARE_CARDS)))
        fitting = _fitting(possible, answers[-1], judge)
        if not fitting and len(answers) == 1:
            raise _not_dealt_as_sent(answers[0])
        possible = fitting or possible
    immaterial = [
        field
        for field in ("splits_together", "resplits_last")
        if len(set(map(attrgetter(field), possible))) > 1
    ]
    if rules.dealer_shows == 1:
        manner = replace(possible[0], insurance=_insures(play, rules, possible[0]))
    else:
        manner, immaterial = possible[0], [*immaterial, "insurance"]
    return Findings(manner, tuple(immaterial), bool(answers[0].answer.get("legal")))


def _probes(rules: Rules) -> Iterator[Script]:
    """Their actions are legal in any manner that those before them leave possible.

    Every hand that stands has 15 or more, as Pontoon asks.
    """
    yield scripted(rules, "4 5 8", "hit stand", "6 7 T")
    yield scripted(rules, "4 5 8", "hit stand", "T 7")
    if rules.max_hands > 1:
        yield scripted(rules, "8 8 7 9", "split stand stand", "6 5 T")
        yield scripted(rules, "8 8 2 7 T", "split hit stand stand", "6 5 T")
    if rules.max_hands > 2:
        yield scripted(rules, "8s 8h 8d 7s Js As", "split split stand stand stand", "6 5 T")


def _played(rules: Rules, script: Script, *, insured: bool = False) -> OddRound:
    played = OddRound(rules, Shoe.of(rules), Random(0), script)
    played.insured = insured
    return played


def _fitting(possible: Sequence[Manner], answered: Exchange, judge: Judge) -> list[Manner]:
    """The manners that give the answer's ranks; of those, any that give its suits too."""
    if not isinstance(answered.logged, LoggedRound):
        return []
    logged, stack = judge.in_order_of_play(answered.logged), parse_faces(answered.deal.shoe)
    logged = with_first_cards_as_in(stack, logged)
    replayed = judge.replays(logged)[0]
    if replayed.play.fault:
        return []
    peeks, ranks = judge.rules.dealer.peeks(replayed.shown), [card.rank for card in stack]
    player, dealer = logged.written[: len(logged.player)], logged.written[len(logged.player) :]
    by_rank = [
        manner
        for manner in possible
        if fits_shoe(manner, ranks, logged.player, logged.dealer[:2], replayed, peeks=peeks)
    ]
    by_suit = [
        manner
        for manner in by_rank
        if fits_shoe(manner, stack, player, dealer[:2], replayed, peeks=peeks)
    ]
    return by_suit or by_rank


def _insures(play: Engine, rules: Rules, manner: Manner) -> bool:
    """It has none if it refuses, says so, or says nothing and pays as if it had not been asked."""
    played = _played(rules, scripted(rules, "T T", "stand", "A 7"), insured=True)
    answered = exchange(play, as_deal(played, manner, SPARE_CARDS))
    if not isinstance(answered.logged, LoggedRound):
        return False
    if answered.answer.get("insurance") is None:
        return answered.logged.net != played.outcome.net
    return answered.logged.insurance


def _not_dealt_as_sent(answered: Exchange) -> InputError:
    if isinstance(logged := answered.logged, LoggedRound):
        did = (
            f"gave the player {hand_name(logged.player)} and the dealer "
            f"{hand_name(logged.dealer)}, which fits no order of dealing (it must stack its shoe "
            "top first, and play the actions)"
        )
    elif logged:
        did = f"gave an answer that cannot be read ({logged})"
    else:
        did = f"refused with {quote(answered.answer['error'])}"
    return InputError(f"the engine {did} on its first round: {json.dumps(answered.request)}")
