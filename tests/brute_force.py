"""Whole rounds dealt card by card in every order: no weights, and no split identity.

Where the rules look at suits or faces, the player's cards are real cards of the rules' decks.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from bjcalc.engine.recursion import Recursion
from bjcalc.game.cards import PLAIN_CARDS, SUITS, Card
from bjcalc.game.dealer import as_up
from bjcalc.game.hand import Hand
from bjcalc.game.moves import hand_limit
from bjcalc.game.round import play_round
from bjcalc.game.seen import with_seen
from bjcalc.game.shoe import left_after
from bjcalc.game.situation import Situation


class OutOfCards(Exception):
    """Says whether the card that is wanted must have a suit, and whether a face."""


class Box(NamedTuple):
    hands: int
    other: tuple
    """In Switch, the other hand's first two cards."""


class StackedTable:
    """Deals the given cards. A second box meets the dealer's cards of the first."""

    def __init__(self, cards, player, rules=None):
        self.cards, self.player, self.rules = iter(cards), player, rules
        self.dealer = []
        self.new_box()

    def new_box(self):
        self.shown, self.others, self.drawing = 0, [], None

    def next_card(self, suited=False, faced=False):
        card = next(self.cards, None)
        if card is None:
            raise OutOfCards(suited, faced)
        return PLAIN_CARDS.get(card, card)

    def player_card(self):
        rules, hand = self.rules, self.drawing
        suits = rules and rules.paytable.sees_suits
        suited = suits and (hand is None or rules.paytable.suit_counts(hand))
        return self.next_card(suited, rules and rules.pairs == "rank" and hand is None)

    def dealer_card(self):
        if self.shown == len(self.dealer):
            self.dealer.append(self.next_card().rank)
        self.shown += 1
        return self.dealer[self.shown - 1]

    def decide(self, turn):
        if turn.hand.as_dealt:
            self.box = Box(1, self.others.pop(0) if self.others else ())
        action = self.player(turn, self.box)
        self.box = self.box._replace(hands=self.box.hands + (action == "split"))
        ends = action in ("stand", "split", "surrender", "rescue")
        self.drawing = None if ends else turn.hand
        return action

    def switches(self, first, second, shown):
        ranks = [tuple(card.rank for card in cards) for cards in (first, second)]
        switched = self.player.switches(*ranks, shown)
        (a, b), (c, d) = ranks
        self.others = [(c, b), (a, d)] if switched else [(c, d), (a, b)]
        return switched

    def surrenders_early(self, turn):
        return self.decide(turn) == "surrender"


def every_deal(rules, shoe, player, first=(), boxes=1):
    """Each way to deal on from the ranks `first`: its chance, its ranks, each box's outcome."""
    pending = [(tuple(PLAIN_CARDS[rank] for rank in first), shoe.seen, Fraction(1))]
    while pending:
        cards, real, chance = pending.pop()
        table, outcomes = StackedTable(cards, player, rules), []
        ranks = [card.rank for card in cards]
        try:
            for _ in range(boxes):
                table.new_box()
                outcomes.append(play_round(rules, table))
        except OutOfCards as wanted:
            left = Counter(dict(enumerate(shoe.counts, 1))) - Counter(ranks)
            assert left, "the shoe ran out"
            for rank, count in left.items():
                for card, seen, share in identities(rules, rank, real, *wanted.args):
                    odds = chance * share * count / left.total()
                    pending.append(((*cards, card), real + seen, odds))
        else:
            yield chance, ranks, *outcomes


def identities(rules, rank, real, suited, faced):
    """Which card of this rank comes, among those of the decks that are not yet known to be out."""
    if not (suited or (faced and rank == 10)):
        return [(PLAIN_CARDS[rank], (), 1)]
    faces = rules.deck.faces_of(rank)
    faces = faces if rules.pairs == "rank" else faces[:1] * len(faces)
    suits = SUITS if rules.paytable.sees_suits else [""] * len(SUITS)
    left = Counter([Card(face, suit) for face in faces for suit in suits] * rules.decks)
    left -= Counter(
        Card(card.face if card.face in faces else faces[0], card.suit if suits[0] else "")
        for card in real
        if card.rank == rank
    )
    return [(card, (card,), Fraction(count, left.total())) for card, count in left.items()]


def every_round(*game, **how):
    return ((chance, *outcomes) for chance, _, *outcomes in every_deal(*game, **how))


def net(outcome):
    return Fraction(outcome.net).limit_denominator(1000)


def mean(rounds):
    return sum(chance * net(outcome) for chance, outcome in rounds)


def wager(rounds):
    return sum(chance * sum(bet.hand.stake for bet in out.bets) for chance, out in rounds)


def best_player(rules, shoe, splits="cdp1", always_split=False):
    """Chooses as the recursion does."""
    games = cache(
        lambda shown: Recursion(with_seen(rules, shoe.seen), shoe, shown, splits, exact=True)
    )

    @cache
    def limit(pair, out, shown):
        left, limits = left_after(shoe, (pair, pair, *out)), range(2, hand_limit(rules, pair) + 1)
        hand = Hand.of([pair, pair])
        return max(limits, key=lambda hands: games(shown).split(left, hand, hands, 0))

    @cache
    def player(turn, box):
        hand, shown, legal = turn.hand, turn.shown, turn.legal
        out = (*shown, *box.other)
        if len(legal) == 1:
            return legal[0]
        if "split" in legal and (
            always_split or (hand.split_from and box.hands < limit(hand.pair, out, shown))
        ):
            return "split"
        if hand.as_dealt:
            return games(shown).opening(Situation.of(hand, shown, box.other))[0]
        other_pair_card = [hand.split_from] if hand.split_from else []
        return games(shown).choice(left_after(shoe, (*hand.ranks, *other_pair_card, *out)), hand)

    @cache
    def switches(first, second, shown):
        values = games(shown).pairings(Situation(cards=first, up=as_up(shown), other=second))
        return values["switch"] > values["keep"]

    player.switches = switches
    return player


def chart_player(chart):
    return lambda turn, _: chart.action(turn.hand, as_up(turn.shown), turn.legal)
