"""Stacked rounds that together reach every rule and corner, for testing an engine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random
from typing import TypeVar

from bjcalc.game.cards import ACE, PLAIN_CARDS, RANKS, TEN, Card, card_letter
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action
from bjcalc.game.round import Outcome, Turn, insurance_net, play_round
from bjcalc.game.rules import DEFAULT_RULES, Rules, refuse_variant
from bjcalc.game.shoe import Shoe
from bjcalc.progress import track

T = TypeVar("T")

_TRIES = 40_000
Corner = tuple[object, ...]


@dataclass(frozen=True, kw_only=True)
class Deal:
    """One round, with the fields of a log and two more."""

    shoe: str
    """The cards in dealing order: player, upcard, player, hole card, and then the draws."""
    player: str
    dealer: str
    actions: str
    legal: tuple[tuple[Action, ...], ...]
    """The choices at each of the actions."""
    insurance: bool
    bet: int = 1
    net: float


def deals(rules: Rules = DEFAULT_RULES) -> tuple[Deal, ...]:
    """The same rules always give the same rounds.

    Many odd rounds are dealt from a fixed seed, and few are kept: each time, the one that reaches
    the most corners that are still open.
    """
    refuse_variant(rules, "deals")
    random, shoe = Random(21), Shoe.of(rules)
    shortest: dict[Corner, _OddTable] = {}
    for _ in track(range(_TRIES), "Dealing"):
        table = _OddTable(rules, shoe, random)
        for corner in table.corners:
            if corner not in shortest or len(table.cards) < len(shortest[corner].cards):
                shortest[corner] = table
    candidates, left, kept = list(dict.fromkeys(shortest.values())), set(shortest), []
    while left:
        kept.append(max(candidates, key=lambda table: len(table.corners.keys() & left)))
        left -= kept[-1].corners.keys()
    return tuple(table.deal() for table in sorted(kept, key=lambda t: (len(t.cards), t.cards)))


class _OddTable:
    """Plays one round with a few favoured ranks and random choices, noting the corners it meets."""

    def __init__(self, rules: Rules, shoe: Shoe, random: Random) -> None:
        self.rules, self.shoe, self.random = rules, shoe, random
        self.favoured = [
            self.any_of((*RANKS, ACE, ACE, 2, TEN, TEN)) for _ in range(self.any_of((1, 2, 3)))
        ]
        self.eager = self.any_of(("hit", "split", ""))
        self.cards: list[tuple[int, bool]] = []
        """Each card, and whether it is the dealer's."""
        self.out: Counter[int] = Counter()
        self.steps: list[tuple[Action, tuple[Action, ...]]] = []
        self.corners: dict[Corner, None] = {}
        self.outcome = play_round(rules, self)
        self.insured = self.outcome.shown == (ACE,) and random.random() < 0.3
        self.corners |= dict.fromkeys(self.ending_corners(self.outcome))

    def any_of(self, options: Sequence[T]) -> T:
        """By `random()` alone, whose sequence is the same in every version of Python."""
        return options[int(self.random.random() * len(options))]

    def card(self, *, dealers: bool) -> int:
        while True:
            card = self.any_of(self.favoured if self.random.random() < 0.7 else RANKS)
            if self.shoe.infinite or self.out[card] < self.shoe.count(card):
                self.out[card] += 1
                self.cards.append((card, dealers))
                return card

    def player_card(self) -> Card:
        return PLAIN_CARDS[self.card(dealers=False)]

    def dealer_card(self) -> int:
        return self.card(dealers=True)

    def decide(self, turn: Turn) -> Action:
        cards, hand, (up,), legal = [card.rank for card in turn.cards], *turn[1:]
        if hand.busted or (hand.doubles and len(legal) == 1):
            return legal[0]
        split, size = hand.split_from, min(hand.size, 3)
        origin = "aces" if split == ACE else bool(split)
        splits = sum(action == "split" for action, _ in self.steps)
        if len(legal) == 1:
            self.corners[
                "forced", hand.total == 21, hand.soft, size, origin, hand.pair, hand.pair and splits
            ] = None
            return legal[0]
        eager = [action for action in legal if action == self.eager and self.random.random() < 0.85]
        action = self.any_of(eager or legal)
        self.steps.append((action, legal))
        corners = [
            ("total", hand.total, hand.soft, size),
            ("offer", legal, origin, size),
            ("action", action, origin, size, hand.soft),
            ("aces", min(cards.count(ACE), 3), hand.soft, action == "stand"),
            ("two aces", cards.count(ACE) > 1 and (hand.total, hand.soft, hand.size == 3)),
            ("length", hand.size),
            ("upcard", up, "surrender" in legal and action == "surrender"),
            ("pair", hand.pair, splits if hand.pair in (ACE, 8, TEN) else 0, action == "split"),
        ]
        self.corners |= dict.fromkeys(corners)
        return action

    def surrenders_early(self, turn: Turn) -> bool:
        if surrenders := self.random.random() < 0.5:
            self.steps.append(("surrender", turn.legal))
        return surrenders

    def ending_corners(self, outcome: Outcome) -> Iterator[Corner]:
        bets, (up,), dealer, played, net = outcome
        ending = f"natural {up}" if dealer.natural else played and min(max(dealer.total, 20), 22)
        for hand, action, _ in bets:
            stake, surrendered = hand.stake, action == "surrender"
            kind = "charlie" if self.rules.is_charlie(hand) else min(max(hand.total, 20), 22)
            two_card_21 = (
                (hand.natural, hand.split_from) if (hand.total, hand.size) == (21, 2) else None
            )
            lead = played and max(min(hand.total - dealer.total, 1), -1)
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
            cards = [card for card, dealers in self.cards if dealers]
            for count in range(2, len(cards) + 1):
                hand = Hand.of(cards[:count])
                ahead = hand.total < 17 and hand.total > bets[0].hand.total
                yield (
                    "dealer",
                    min(max(hand.total, 11), 22),
                    hand.soft,
                    count > 2,
                    ACE in cards[:count],
                )
                yield "ahead", ahead, hand.soft

    def deal(self) -> Deal:
        faces = cycle("TJQK")  # so that a pair of tens is of unlike faces
        cards = [(next(faces) if card == TEN else card_letter(card), d) for card, d in self.cards]
        return Deal(
            shoe=" ".join(card for card, _ in cards),
            player=" ".join(card for card, dealers in cards if not dealers),
            dealer=" ".join(card for card, dealers in cards if dealers),
            actions=" ".join(action for action, _ in self.steps),
            legal=tuple(legal for _, legal in self.steps),
            insurance=self.insured,
            net=round(self.outcome.net + self.insured * insurance_net(self.outcome), 12),
        )
