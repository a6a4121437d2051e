"""The course of one round at one box, from the deal to the settlement."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol

from bjcalc.game.cards import Card
from bjcalc.game.dealer import Ending, Shown
from bjcalc.game.draws import as_switched, with_cards
from bjcalc.game.hand import Hand
from bjcalc.game.moves import STAND, Action, Draw, Effect, GiveUp, Split, moves, net, sure_net
from bjcalc.game.rules.rules import Rules

INSURANCE_STAKE, INSURANCE_PAYS = 0.5, 2
"""Against an ace: half the bet, paid 2 to 1 on the dealer's natural."""

TwoCards = tuple[Card, Card]
Step = Action | Literal["keep", "switch"]
"""Any choice that a log records."""
SWITCH_STEPS: tuple[Step, ...] = ("keep", "switch")


class Turn(NamedTuple):
    """A hand that is to act."""

    cards: tuple[Card, ...]
    hand: Hand
    shown: Shown
    legal: tuple[Action, ...]


class CardTable(Protocol):
    """Where a round's cards and choices come from: a shoe, a stacked deck or a log."""

    def player_card(self) -> Card: ...

    def dealer_card(self) -> int: ...

    def decide(self, turn: Turn) -> Action:
        """Pick a legal action. Also called when standing is all that is left, even on a bust."""

    def surrenders_early(self, turn: Turn) -> bool:
        """Asked in place of `decide` when the peek is about to end the round."""

    def switches(self, first: TwoCards, second: TwoCards, shown: Shown) -> bool:
        """In Switch: whether the two hands exchange their second cards."""


class Bet(NamedTuple):
    """A finished hand, and the move that ended it."""

    hand: Hand
    action: Action = "stand"
    effect: Effect = STAND


class PlayedRound(NamedTuple):
    bets: tuple[Bet, ...]
    shown: Shown
    dealer: Hand
    dealer_played: bool
    """Whether a hand was left for the dealer to draw against."""
    net: float
    """The gain in one hand's initial bets, without insurance."""

    @property
    def ending(self) -> Ending:
        return Ending.of(self.dealer.total, self.dealer.size, self.shown)


def play_round(rules: Rules, table: CardTable) -> PlayedRound:
    """Deal player, dealer, player, dealer; play the box; let the dealer draw; settle.

    In Switch, the other hand's two cards come next.
    """
    first, up = table.player_card(), table.dealer_card()
    second, hole = table.player_card(), table.dealer_card()
    dealer, shown = Hand().add(up).add(hole), rules.dealer.shown((up, hole))
    boxes = [(first, second)]
    if rules.switch:
        boxes.append((table.player_card(), table.player_card()))
    dealt = [Bet(_with_cards(rules, Hand(), *cards)) for cards in boxes]

    if dealer.natural and rules.dealer.peeks(shown):
        bets = _before_the_peek(rules, table, boxes[0], shown) or dealt
    else:
        hands = [bet.hand for bet in dealt]
        if rules.switch and table.switches(boxes[0], boxes[1], shown):
            boxes = [(first, boxes[1][1]), (boxes[1][0], second)]
            hands = [as_switched(rules, _with_cards(rules, Hand(), *cards)) for cards in boxes]
        bets = []
        for cards, hand in zip(boxes, hands, strict=True):
            bets += _play_box(rules, table, cards, hand, shown)
    sure = [sure_net(rules, bet.hand, bet.effect, shown) for bet in bets]
    if not dealer.natural and None not in sure:
        gain = float(sum(filter(None, sure)))
        return PlayedRound(tuple(bets), shown, dealer, dealer_played=False, net=gain)
    played = not dealer.natural
    while played and rules.dealer.draws_to(dealer):
        dealer = dealer.add(table.dealer_card())

    settled = bets
    if dealer.natural and rules.dealer.settles_natural_by_box(shown):
        settled = bets if _gives_up_safely(bets[0].effect) else dealt
    ending = Ending.of(dealer.total, dealer.size, shown)
    gain = sum(_net(rules, bet, ending) for bet in settled)
    return PlayedRound(tuple(bets), shown, dealer, played, gain)


def insurance_net(rules: Rules, outcome: PlayedRound) -> float:
    """What insuring every hand dealt adds to the round's net."""
    return rules.hands_dealt * INSURANCE_STAKE * (INSURANCE_PAYS if outcome.dealer.natural else -1)


def _before_the_peek(rules: Rules, table: CardTable, cards: TwoCards, shown: Shown) -> list[Bet]:
    hand = _with_cards(rules, Hand(), *cards)
    legal = _moves(rules, hand, shown, 1)
    early = _gives_up_safely(legal.get("surrender", STAND))
    if early and table.surrenders_early(Turn(cards, hand, shown, tuple(legal))):
        return [Bet(hand, "surrender", legal["surrender"])]
    return []


def _play_box(
    rules: Rules, table: CardTable, dealt: TwoCards, hand: Hand, shown: Shown
) -> list[Bet]:
    """Play hand after hand. A split hand gets its second card when its turn comes."""
    bets: list[Bet] = []
    waiting: list[tuple[Hand, Card]] = []
    cards: tuple[Card, ...] = dealt
    hands = 1
    while True:
        legal = _moves(rules, hand, shown, hands)
        action = table.decide(Turn(cards, hand, shown, tuple(legal)))
        effect = legal[action]
        if isinstance(effect, Draw):
            card = table.player_card()
            cards, hand = (*cards, card), _with_cards(rules, effect.staked(hand), card)
            continue
        if isinstance(effect, Split):
            first_hand = Hand(split_from=hand.pair, stake=hand.stake, free=hand.free)
            waiting += [(effect.new_hand(hand.pair), cards[1]), (first_hand, cards[0])]
            hands += 1
        else:
            bets.append(Bet(hand, action, effect))
        if not waiting:
            return bets
        empty, pair_card = waiting.pop()
        cards = (pair_card, table.player_card())
        hand = _with_cards(rules, empty, *cards)


def _gives_up_safely(effect: Effect) -> bool:
    return isinstance(effect, GiveUp) and effect.safe


# Logs and simulations meet the same few thousand hands again and again.
_with_cards = lru_cache(maxsize=50_000)(with_cards)


@lru_cache(maxsize=50_000)
def _moves(rules: Rules, hand: Hand, shown: Shown, hands: int) -> Mapping[Action, Effect]:
    return moves(rules, hand, shown, hands)


@lru_cache(maxsize=50_000)
def _net(rules: Rules, bet: Bet, ending: Ending) -> float:
    return float(net(rules, bet.hand, bet.effect, ending))
