"""Dealing unusual rounds, and listing the edge cases that each one meets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import TypeVar

from bjcalc.check.deals.scripted_rounds import Script
from bjcalc.game.cards import ACE, PLAIN_CARDS, RANK_OF, RANKS, TEN, Card
from bjcalc.game.charts.rows import column_of
from bjcalc.game.dealer import STANDS_ON, Shown
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action, is_charlie, moves_before_forbid
from bjcalc.game.round import (
    SWITCH_STEPS,
    PlayedRound,
    Step,
    Turn,
    TwoCards,
    play_round,
)
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe

T = TypeVar("T")

EdgeCase = tuple[object, ...]
"""A label, and the features that make one such case differ from another."""
_SHARES_VARIED = (0.1, 0.2, 0.4)


class OddRound:
    """Plays one round with a few favoured ranks and random choices, noting its edge cases.

    It follows its script for as long as it can.
    """

    def __init__(self, rules: Rules, shoe: Shoe, random: Random, script: Script) -> None:
        self.rules, self.shoe, self.random, self.fair = rules, shoe, random, script.fair
        self.switch, self.scripted_actions = script.switch, iter(script.actions)
        self.scripted_player, self.scripted_dealer = iter(script.player), iter(script.dealer)
        self.favoured = script.favoured or tuple(
            self.any_of((*RANKS, ACE, ACE, 2, TEN, TEN)) for _ in range(self.any_of((1, 2, 3)))
        )
        self.favourite_action = self.any_of(("hit", "split", ""))
        self.cards: list[tuple[Card, bool]] = []
        """Each card, and whether it is the dealer's."""
        self.dealt: dict[int | Card, int] = defaultdict(int)
        self.steps: list[tuple[Step, tuple[Step, ...]]] = []
        self.edge_cases: dict[EdgeCase, None] = {}
        """A set that keeps its order."""
        self.outcome = play_round(rules, self)
        self.insured = self.outcome.shown == (ACE,) and random.random() < 0.3
        if script.fair:  # such a round is wanted for itself, not for its edge cases
            return
        self.edge_cases |= dict.fromkeys(self.ending_cases(self.outcome))
        if _is_variant(rules):
            self.edge_cases |= dict.fromkeys(self.variant_cases(self.outcome))

    def varied(self) -> Script:
        """A script for much the same round, with a few cards and choices left to chance."""
        share = self.any_of(_SHARES_VARIED)

        def mostly(items: Iterable[T]) -> tuple[T | None, ...]:
            return tuple([None if self.random.random() < share else item for item in items])

        return Script(
            player=mostly(card for card, to_dealer in self.cards if not to_dealer),
            actions=mostly(step for step, legal in self.steps if legal != SWITCH_STEPS),
            dealer=mostly(card.rank for card, to_dealer in self.cards if to_dealer),
            switch=mostly([self.switch])[0],
            favoured=self.any_of((self.favoured, ())),
        )

    def any_of(self, options: Sequence[T]) -> T:
        """A random choice by `random()`, whose sequence is the same in every version of Python."""
        return options[int(self.random.random() * len(options))]

    def holds(self, rank: int) -> bool:
        return self.shoe.count(rank) > (0 if self.shoe.infinite else self.dealt[rank])

    def take(self, rank: int | None, wanted: Card | None = None, *, fair: bool) -> Card:
        """The wanted card if the shoe still holds it, and otherwise a random one."""
        while not (rank and self.holds(rank)):
            if fair:
                rank = RANK_OF[self.any_of(self.rules.deck.faces)]
            else:
                rank = self.any_of(self.favoured if self.random.random() < 0.7 else RANKS)
        card = PLAIN_CARDS[rank]
        if self.rules.sees_cards:
            left = [
                copy
                for copy in self.rules.deck.cards_of(rank)
                if self.dealt[copy] < self.rules.decks
            ]
            card = wanted if wanted and wanted in left else self.any_of(left)
            self.dealt[card] += 1
        self.dealt[rank] += 1
        return card

    def spare_cards(self, count: int) -> list[Card]:
        """Cards to follow the round's own, as far as the shoe has them.

        First come any that the script gives the dealer, and that the dealer did not draw.
        """
        left = count if self.shoe.infinite else self.shoe.size - len(self.cards)
        ranks = (next(self.scripted_dealer, None) for _ in range(min(count, left)))
        return [self.take(rank, fair=True) for rank in ranks]

    def player_card(self) -> Card:
        wanted = next(self.scripted_player, None)
        card = self.take(wanted and wanted.rank, wanted, fair=self.fair)
        self.cards.append((card, False))
        return card

    def dealer_card(self) -> int:
        card = self.take(next(self.scripted_dealer, None), fair=self.fair)
        self.cards.append((card, True))
        return card.rank

    def switches(self, first: TwoCards, second: TwoCards, shown: Shown) -> bool:
        step = self.switch = self.switch or self.any_of(SWITCH_STEPS)
        self.steps.append((step, SWITCH_STEPS))
        return step == "switch"

    def decide(self, turn: Turn) -> Action:
        cards, hand, legal = turn.hand.ranks, turn.hand, turn.legal
        for row, forbid in enumerate(self.rules.forbid):
            allowed = moves_before_forbid(self.rules, hand, turn.shown, turn.hands)
            if forbid.action in allowed and forbid.fits(hand, turn.shown):
                self.edge_cases["forbid", row] = None
        if hand.busted or (hand.doubles and legal == ("stand",)):
            return legal[0]
        split, size = hand.split_from, min(hand.size, 3)
        origin = "aces" if split == ACE else bool(split)
        splits = sum(action == "split" for action, _ in self.steps)
        if legal == ("stand",):
            splits_before_pair = splits if hand.pair else 0
            forced = (
                "forced",
                hand.total == 21,
                hand.soft,
                size,
                origin,
                hand.pair,
                splits_before_pair,
            )
            self.edge_cases[forced] = None
            return legal[0]
        favoured = [
            action
            for action in legal
            if action == self.favourite_action and self.random.random() < 0.85
        ]
        scripted = next(self.scripted_actions, None)
        action = scripted if scripted and scripted in legal else self.any_of(favoured or legal)
        self.steps.append((action, legal))
        edge_cases = [
            ("total", hand.total, hand.soft, size),
            ("offer", legal, origin, size),
            ("action", action, origin, size, hand.soft),
            ("aces", min(cards.count(ACE), 3), hand.soft, action == "stand"),
            ("two aces", cards.count(ACE) > 1 and (hand.total, hand.soft, hand.size == 3)),
            ("length", hand.size),
            ("upcard", column_of(turn.shown), "surrender" in legal and action == "surrender"),
            ("pair", hand.pair, splits if hand.pair in (ACE, 8, TEN) else 0, action == "split"),
        ]
        self.edge_cases |= dict.fromkeys(edge_cases)
        return action

    def surrenders_early(self, turn: Turn) -> bool:
        if surrenders := self.random.random() < 0.5:
            self.steps.append(("surrender", turn.legal))
        return surrenders

    def ending_cases(self, outcome: PlayedRound) -> Iterator[EdgeCase]:
        """How the hands were settled, and what the dealer drew to. Low totals count as one."""
        bets, shown, dealer, played, net = outcome
        up = column_of(shown)
        dealer_total = _clamp(dealer.total, 20, 22) if played else 0
        ending = f"natural {up}" if dealer.natural else dealer_total
        for hand, action, _ in bets:
            stake, surrendered = hand.stake, action == "surrender"
            kind = "charlie" if is_charlie(self.rules, hand) else _clamp(hand.total, 20, 22)
            two_card_21 = (
                (hand.natural, hand.split_from) if (hand.total, hand.size) == (21, 2) else None
            )
            lead = _clamp(hand.total - dealer.total, -1, 1) if played else 0
            yield "result", kind, two_card_21, stake, surrendered, len(bets) > 1, ending, lead
        yield "hands", len(bets), ending, len({bet.hand.busted for bet in bets})
        yield (
            "insured",
            self.insured,
            up == ACE,
            dealer.natural,
            bets[0].hand.natural,
            bets[0].action == "surrender",
            net > 0,
        )
        if played:
            cards = [card.rank for card, to_dealer in self.cards if to_dealer]
            for count in range(2, len(cards) + 1):
                hand = Hand.of(cards[:count])
                ahead = hand.total < STANDS_ON and hand.total > bets[0].hand.total
                yield (
                    "dealer",
                    _clamp(hand.total, 11, 22),
                    hand.soft,
                    count > 2,
                    ACE in cards[:count],
                )
                yield "ahead", ahead, hand.soft

    def variant_cases(self, outcome: PlayedRound) -> Iterator[EdgeCase]:
        table, ending = self.rules.paytable, outcome.ending
        first_step = self.steps[0][0] if self.rules.switch and self.steps else ""
        for hand, action, _ in outcome.bets:
            standing = action == "stand" and not hand.busted
            gain = table.multiple(hand, ending) if standing else action
            yield "stakes", hand.stake, hand.free, hand.doubles, gain, ending.natural
            yield "cards", first_step, hand.switched, hand.natural, hand.unlike, gain
            if standing and (matching := table.matching(hand, ending)):
                yield "pays", min(matching)
        if outcome.dealer_played and self.rules.dealer_max_cards:
            yield "dealer stops", ending.total < STANDS_ON


@lru_cache
def _is_variant(rules: Rules) -> bool:
    return bool(rules.variant_rules)


def _clamp(number: int, low: int, high: int) -> int:
    return min(max(number, low), high)
