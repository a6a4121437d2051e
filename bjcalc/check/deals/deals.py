"""Stacked rounds that together reach every rule and corner, for testing an engine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, cycle, islice
from random import Random
from typing import TypeVar

from bjcalc.arguments import public
from bjcalc.check.deals.pay_row_scripts import Script, scripts_for
from bjcalc.check.logs.dealing_orders import Order
from bjcalc.check.logs.replay import replay
from bjcalc.game.cards import ACE, PLAIN_CARDS, RANKS, TEN, Card, parse_cards
from bjcalc.game.charts.rows import column_of
from bjcalc.game.dealer import STANDS_ON, Shown
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action, is_charlie
from bjcalc.game.round import (
    SWITCH_STEPS,
    PlayedRound,
    Step,
    Turn,
    TwoCards,
    insurance_net,
    play_round,
)
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe
from bjcalc.progress import track

T = TypeVar("T")

_TRIES = 40_000
_SHUFFLES, _SCRIPTS = 5, 50
Corner = tuple[object, ...]


@dataclass(frozen=True, kw_only=True)
class Deal:
    """One round, with the fields of a log and two more."""

    shoe: str
    """The cards in dealing order."""
    player: str
    dealer: str
    actions: str
    legal: tuple[tuple[Step, ...], ...]
    """The choices at each of the actions."""
    insurance: bool
    bet: int = 1
    net: float


@public
def deals(
    rules: Rules = DEFAULT_RULES, *, order: str = "PDPD", splits_together: bool = False
) -> tuple[Deal, ...]:
    """The same rules always give the same rounds. `order` is who gets the first cards, the player
    or the dealer; `splits_together` gives both split hands their second card at once.

    Many odd rounds are dealt from a fixed seed, and few are kept: each time, the one that reaches
    the most corners that are still open. A row of `pays` that chance misses gets a script.
    """
    dealing = Order.read(order, splits_together=splits_together)
    random, shoe = Random(21), Shoe.of(rules)
    shortest: dict[Corner, _OddTable] = {}

    def keep(table: _OddTable) -> None:
        for corner in table.corners:
            if corner not in shortest or len(table.cards) < len(shortest[corner].cards):
                shortest[corner] = table

    for _ in track(range(_TRIES), "Dealing"):
        keep(_OddTable(rules, shoe, random, Script()))
    for row in track(range(len(rules.pays)), "Rows of pays"):
        shuffles = (scripts_for(rules, row, random) for _ in range(_SHUFFLES))
        scripts = chain.from_iterable(islice(found, _SCRIPTS) for found in shuffles)
        while ("pays", row) not in shortest and (script := next(scripts, None)):
            keep(_OddTable(rules, shoe, random, script))
    candidates, left, kept = list(dict.fromkeys(shortest.values())), set(shortest), []
    while left:
        kept.append(max(candidates, key=lambda table: len(table.corners.keys() & left)))
        left -= kept[-1].corners.keys()
    kept.sort(key=lambda table: (len(table.cards), [(c.rank, side) for c, side in table.cards]))
    return tuple(table.deal(dealing) for table in kept)


class _OddTable:
    """Plays one round with a few favoured ranks and random choices, noting the corners it meets.

    It follows its script for as long as it can.
    """

    def __init__(self, rules: Rules, shoe: Shoe, random: Random, script: Script) -> None:
        self.rules, self.shoe, self.random = rules, shoe, random
        self.scripted, self.actions = bool(script.player), iter(script.actions)
        self.player, self.dealer = iter(script.player), iter(script.dealer)
        self.favoured = [
            self.any_of((*RANKS, ACE, ACE, 2, TEN, TEN)) for _ in range(self.any_of((1, 2, 3)))
        ]
        self.eager = self.any_of(("hit", "split", ""))
        self.cards: list[tuple[Card, bool]] = []
        """Each card, and whether it is the dealer's."""
        self.out: Counter[int | Card] = Counter()
        self.steps: list[tuple[Step, tuple[Step, ...]]] = []
        self.corners: dict[Corner, None] = {}
        self.outcome = play_round(rules, self)
        self.insured = self.outcome.shown == (ACE,) and random.random() < 0.3
        self.corners |= dict.fromkeys(self.ending_corners(self.outcome))
        if rules.variant_rules:
            self.corners |= dict.fromkeys(self.variant_corners(self.outcome))

    def any_of(self, options: Sequence[T]) -> T:
        """By `random()` alone, whose sequence is the same in every version of Python."""
        return options[int(self.random.random() * len(options))]

    def holds(self, rank: int) -> bool:
        return self.shoe.count(rank) > (0 if self.shoe.infinite else self.out[rank])

    def card(self, rank: int | None, wanted: Card | None = None, *, dealers: bool) -> Card:
        """Where faces or suits count, it is a card that the decks still hold."""
        while not (rank and self.holds(rank)):
            rank = self.any_of(self.favoured if self.random.random() < 0.7 else RANKS)
        card = PLAIN_CARDS[rank]
        if self.rules.sees_cards:
            left = [c for c in self.rules.deck.cards_of(rank) if self.out[c] < self.rules.decks]
            card = wanted if wanted and wanted in left else self.any_of(left)
        self.out.update((rank, card))
        self.cards.append((card, dealers))
        return card

    def player_card(self) -> Card:
        wanted = next(self.player, None)
        return self.card(wanted and wanted.rank, wanted, dealers=False)

    def dealer_card(self) -> int:
        return self.card(next(self.dealer, None), dealers=True).rank

    def switches(self, first: TwoCards, second: TwoCards, shown: Shown) -> bool:
        step = "keep" if self.scripted else self.any_of(SWITCH_STEPS)
        self.steps.append((step, SWITCH_STEPS))
        return step == "switch"

    def decide(self, turn: Turn) -> Action:
        cards, hand, legal = [card.rank for card in turn.cards], turn.hand, turn.legal
        if hand.busted or (hand.doubles and legal == ("stand",)):
            return legal[0]
        split, size = hand.split_from, min(hand.size, 3)
        origin = "aces" if split == ACE else bool(split)
        splits = sum(action == "split" for action, _ in self.steps)
        if legal == ("stand",):
            self.corners[
                "forced", hand.total == 21, hand.soft, size, origin, hand.pair, hand.pair and splits
            ] = None
            return legal[0]
        eager = [action for action in legal if action == self.eager and self.random.random() < 0.85]
        scripted = next(self.actions, None)
        action = scripted if scripted and scripted in legal else self.any_of(eager or legal)
        self.steps.append((action, legal))
        corners = [
            ("total", hand.total, hand.soft, size),
            ("offer", legal, origin, size),
            ("action", action, origin, size, hand.soft),
            ("aces", min(cards.count(ACE), 3), hand.soft, action == "stand"),
            ("two aces", cards.count(ACE) > 1 and (hand.total, hand.soft, hand.size == 3)),
            ("length", hand.size),
            ("upcard", column_of(turn.shown), "surrender" in legal and action == "surrender"),
            ("pair", hand.pair, splits if hand.pair in (ACE, 8, TEN) else 0, action == "split"),
        ]
        self.corners |= dict.fromkeys(corners)
        return action

    def surrenders_early(self, turn: Turn) -> bool:
        if surrenders := self.random.random() < 0.5:
            self.steps.append(("surrender", turn.legal))
        return surrenders

    def ending_corners(self, outcome: PlayedRound) -> Iterator[Corner]:
        bets, shown, dealer, played, net = outcome
        up = column_of(shown)
        ending = f"natural {up}" if dealer.natural else played and min(max(dealer.total, 20), 22)
        for hand, action, _ in bets:
            stake, surrendered = hand.stake, action == "surrender"
            kind = "charlie" if is_charlie(self.rules, hand) else min(max(hand.total, 20), 22)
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
            cards = [card.rank for card, dealers in self.cards if dealers]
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

    def variant_corners(self, outcome: PlayedRound) -> Iterator[Corner]:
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

    def deal(self, order: Order) -> Deal:
        tens = cycle(self.rules.deck.faces_of(TEN))  # so that a pair of tens is of unlike faces

        def written(card: Card) -> str:
            face = next(tens) if card.rank == TEN and not self.rules.sees_cards else card.face
            suit = card.suit if self.rules.paytable.sees_suits else ""
            return str(Card(face.replace("10", "T"), suit))

        cards = [(written(card), dealers) for card, dealers in self.cards]
        player, dealer = ([card for card, own in cards if own == side] for side in (False, True))
        held = tuple(card for card, dealers in self.cards if not dealers)
        draws = replay(self.rules, held, parse_cards(dealer), tuple(s for s, _ in self.steps)).draws
        return Deal(
            shoe=" ".join(order.shoe(player, dealer, draws)),
            player=" ".join(player),
            dealer=" ".join(dealer),
            actions=" ".join(action for action, _ in self.steps),
            legal=tuple(legal for _, legal in self.steps),
            insurance=self.insured,
            net=round(
                self.outcome.net + self.insured * insurance_net(self.rules, self.outcome), 12
            ),
        )
