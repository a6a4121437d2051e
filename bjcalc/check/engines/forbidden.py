"""Rounds with an action that the rules forbid, which an engine must not play."""

from collections.abc import Iterator
from dataclasses import replace

from bjcalc.check.deals.deals import Deal
from bjcalc.check.deals.scripted_rounds import Script, scripted
from bjcalc.check.logs.manners import Manner, deals_hole_last
from bjcalc.game.cards import parse_cards
from bjcalc.game.moves import actions_of
from bjcalc.game.round import SWITCH_STEPS, dealer_hand
from bjcalc.game.rules.registry import MOST_HANDS
from bjcalc.game.rules.rules import Rules

_LAST_ACTIONS = ("stand", "surrender", "rescue")


def tempting_rounds(rules: Rules) -> Iterator[Script]:
    """Legal rounds in which a common fault would offer one action more, or draw one card more."""
    yield scripted(rules, "A T", "", "6 5 T")
    yield scripted(rules, "6 6 4", "hit stand", "T 8")
    yield scripted(rules, "6 5", "", "T A")
    yield scripted(rules, "6 5", "", "A T")
    yield scripted(rules, "8 8 3 9 T", "split hit stand stand", "T 7")
    yield scripted(rules, "A A A 8", "split", "T 7")


def forbidden_versions(
    rules: Rules, manner: Manner, deal: Deal, *, at_choices: bool
) -> Iterator[Deal]:
    """The deal with one action too many and, if wanted, with each forbidden one at each choice."""
    for version in _versions(rules, manner, deal, at_choices=at_choices):
        if version.actions.count("split") < MOST_HANDS:  # the most hands stand for no limit
            yield version


def _versions(rules: Rules, manner: Manner, deal: Deal, *, at_choices: bool) -> Iterator[Deal]:
    steps = deal.actions.split()
    for step, legal in enumerate(deal.legal if at_choices else ()):
        if legal != SWITCH_STEPS:
            for action in (action for action in actions_of(rules) if action not in legal):
                yield replace(deal, actions=" ".join([*steps[:step], action]))
    if steps and steps[-1] in _LAST_ACTIONS:
        return
    peeked = dealer_hand(rules, parse_cards(deal.dealer)[:2]).ends_at_peek
    for action in (action for action in actions_of(rules) if action != "stand"):
        version = replace(deal, actions=" ".join([*steps, action]))
        if peeked and deals_hole_last(manner) and action != "surrender":
            version = _with_a_card_before_the_hole(version)
        yield version


def _with_a_card_before_the_hole(deal: Deal) -> Deal:
    """So that the dealer still has the natural after the player has drawn."""
    *cards, spare = deal.shoe.split()
    cards.insert(len(deal.player.split()) + 1, spare)
    return replace(deal, shoe=" ".join(cards))
