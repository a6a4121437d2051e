"""Whole rounds dealt card by card in every order: no weights, and no split identity."""

from collections import Counter
from fractions import Fraction
from functools import cache

from bjcalc.engine.definition import Definition
from bjcalc.engine.situation import Situation, best_action
from bjcalc.game.round import play_round


class OutOfCards(Exception):
    pass


class StackedTable:
    """Deals the given cards. A second box meets the dealer's cards of the first."""

    def __init__(self, cards, player):
        self.cards, self.player = iter(cards), player
        self.dealer, self.shown = [], 0

    def player_card(self):
        card = next(self.cards, None)
        if card is None:
            raise OutOfCards
        return card

    def dealer_card(self):
        if self.shown == len(self.dealer):
            self.dealer.append(self.player_card())
        self.shown += 1
        return self.dealer[self.shown - 1]

    def decide(self, cards, hand, up, legal):
        return self.player(tuple(cards), hand, up, legal)

    def surrenders_early(self, cards, hand, up):
        return self.decide(cards, hand, up, None) == "surrender"


def every_deal(rules, shoe, player, first=(), boxes=1):
    """Each way to deal on from the cards `first`: its chance, its cards, each box's outcome."""
    pending = [(tuple(first), Fraction(1))]
    while pending:
        cards, chance = pending.pop()
        table, outcomes = StackedTable(cards, player), []
        try:
            for _ in range(boxes):
                table.shown = 0
                outcomes.append(play_round(rules, table))
        except OutOfCards:
            left = Counter(dict(enumerate(shoe.counts, 1))) - Counter(cards)
            assert left, "the shoe ran out"
            pending += [((*cards, c), chance * n / left.total()) for c, n in left.items()]
        else:
            yield chance, cards, *outcomes


def every_round(*game, **how):
    return ((chance, *outcomes) for chance, _, *outcomes in every_deal(*game, **how))


def net(outcome):
    return Fraction(outcome.net).limit_denominator(1000)


def mean(rounds):
    return sum(chance * net(outcome) for chance, outcome in rounds)


def best_player(rules, shoe, splits="cdp1", always_split=False):
    """Chooses as the recursion does, and resplits whenever the rules allow."""
    games = cache(lambda up: Definition(rules, shoe, up, splits, exact=True))

    @cache
    def player(cards, hand, up, legal):
        if legal and "split" in legal and (always_split or hand.split_from):
            return "split"
        situation = Situation(cards=cards, up=up, after_split=bool(hand.split_from))
        if hand.split_from:
            return games(up).choice(games(up).left(situation), hand)
        return best_action(games(up).action_values(situation))

    return player


def chart_player(rules, chart):
    return lambda _, hand, up, legal: chart.action(hand, up, legal or rules.legal_actions(hand, up))
