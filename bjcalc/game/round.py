"""The course of one round at one box, from the deal to the settlement.

Logs meet the same few thousand hands again and again. So each state of a hand is an object that is
worked out once. These objects hash by identity, which makes them quick keys for any other cache.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Literal, NamedTuple, Protocol

from bjcalc.game.cards import Card
from bjcalc.game.dealer import Ending, Shown
from bjcalc.game.draws import as_switched, kind_of, with_cards
from bjcalc.game.hand import Hand
from bjcalc.game.moves import (
    STAND,
    Action,
    Draw,
    Effect,
    GiveUp,
    Split,
    moves,
    net,
    seen_by_moves,
    sure_net,
)
from bjcalc.game.rules.rules import Rules

INSURANCE_STAKE, INSURANCE_PAYS = 0.5, 2
"""Against an ace: half the bet, paid 2 to 1 on the dealer's natural."""

TwoCards = tuple[Card, Card]
Step = Action | Literal["keep", "switch"]
"""Any choice that a log records."""
SWITCH_STEPS: tuple[Step, ...] = ("keep", "switch")
_UNSPLIT = Hand()


class Turn:
    """A hand that is to act, in a box of so many `hands`."""

    def __init__(self, rules: Rules, hand: Hand, shown: Shown, hands: int) -> None:
        self.rules, self.hand, self.shown, self.hands = rules, hand, shown, hands
        self.as_dealt = hand.as_dealt
        self.moves = moves(rules, hand, shown, hands)
        self.legal = tuple(self.moves)


class Player(Protocol):
    """Where the player's cards and choices come from: a shoe, a stacked deck or a log."""

    def player_card(self) -> Card: ...

    def decide(self, turn: Turn) -> Action:
        """Pick a legal action. Also called when standing is all that is left, even on a bust."""

    def surrenders_early(self, turn: Turn) -> bool:
        """Asked in place of `decide` when the peek is about to end the round."""

    def switches(self, first: TwoCards, second: TwoCards, shown: Shown) -> bool:
        """In Switch: whether the two hands exchange their second cards."""


class CardTable(Player, Protocol):
    def dealer_card(self) -> int: ...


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


class _FinishedHand:
    """A `Bet`, and what it nets. A hand that the peek ends stands, even where it may not."""

    def __init__(self, turn: Turn, action: Action) -> None:
        rules, hand, effect = turn.rules, turn.hand, turn.moves.get(action, STAND)
        self.bet, kind = Bet(hand, action, effect), kind_of(rules, hand)
        self.sure_net = sure_net(rules, kind, effect, turn.shown)
        self.net_against = _net_by_ending(rules, kind, effect)


class PlayedHands:
    """The player's half of a round: the hands as they were `dealt`, and as they `finished`."""

    def __init__(self, dealt: list[Turn], finished: list[_FinishedHand]) -> None:
        self.dealt, self.finished = dealt, finished
        self.bets = tuple([hand.bet for hand in finished])
        sure = [hand.sure_net for hand in finished]
        self.sure_net = None if None in sure else float(sum(filter(None, sure)))


class DealerHand:
    def __init__(self, rules: Rules, cards: tuple[int, ...]) -> None:
        self.rules, self.cards, self.hand = rules, cards, Hand.of(cards)
        self.shown, self.natural = rules.dealer.shown(cards), self.hand.natural
        self.ends_at_peek = self.natural and rules.dealer.peeks(self.shown)
        self.draws = rules.dealer.draws_to(self.hand)
        pays = rules.paytable
        size, seen = min(len(cards), pays.dealer_longest), self.shown if pays.sees_upcard else ()
        self.ending = Ending.of(self.hand.total, size, seen)
        """With only what the payouts go by, so that many hands share it."""
        self.seen_by_rules = seen or seen_by_moves(rules, self.shown)
        """As much of `shown` as the player's moves and payouts go by. Mostly, that is nothing."""


_remembered = lru_cache(maxsize=50_000)
_with_cards = _remembered(with_cards)
_turn = _remembered(Turn)
_finished = _remembered(_FinishedHand)
dealer_hand = _remembered(DealerHand)


def play_round(rules: Rules, table: CardTable) -> PlayedRound:
    """Deal player, dealer, player, dealer; play the box; let the dealer draw; settle."""
    first, up = table.player_card(), table.dealer_card()
    second, hole = table.player_card(), table.dealer_card()
    dealer = dealer_hand(rules, (up, hole))
    hands = play_hands(rules, table, (first, second), dealer.shown, peeked=dealer.ends_at_peek)
    return settle_hands(hands, dealer, table.dealer_card)


def play_hands(
    rules: Rules, player: Player, cards: TwoCards, shown: Shown, *, peeked: bool
) -> PlayedHands:
    """`peeked` is whether a peek finds a natural. In Switch, the other hand's cards come next."""
    boxes = [cards]
    if rules.switch:
        boxes.append((player.player_card(), player.player_card()))
    turns = dealt = [_first_turn(rules, box, shown) for box in boxes]
    if peeked:
        early = _gives_up_safely(dealt[0].moves.get("surrender", STAND))
        action = "surrender" if early and player.surrenders_early(dealt[0]) else "stand"
        return PlayedHands(dealt, [_finished(turn, action) for turn in dealt])
    if rules.switch and player.switches(boxes[0], boxes[1], shown):
        boxes = [(cards[0], boxes[1][1]), (boxes[1][0], cards[1])]
        hands = (_first_turn(rules, box, shown).hand for box in boxes)
        turns = [_turn(rules, as_switched(rules, hand), shown, 1) for hand in hands]
    finished = []
    for box, turn in zip(boxes, turns, strict=True):
        finished += _play_box(player, box, turn)
    return PlayedHands(dealt, finished)


def settle_hands(hands: PlayedHands, dealer: DealerHand, draw: Callable[[], int]) -> PlayedRound:
    """The dealer, who has two cards, draws if any hand depends on it; then all are paid."""
    shown, finished = dealer.shown, hands.finished
    if dealer.natural:
        by_box = dealer.rules.dealer.settles_natural_by_box(shown)
        if by_box and not _gives_up_safely(hands.bets[0].effect):
            finished = [_finished(turn, "stand") for turn in hands.dealt]
    elif hands.sure_net is not None:
        return PlayedRound(hands.bets, shown, dealer.hand, dealer_played=False, net=hands.sure_net)
    while dealer.draws:
        dealer = _dealer_after(dealer, draw())
    gain = 0.0
    for hand in finished:
        gain += hand.net_against(dealer.ending)
    return PlayedRound(hands.bets, shown, dealer.hand, not dealer.natural, gain)


def insurance_net(rules: Rules, outcome: PlayedRound) -> float:
    """What insuring every hand dealt adds to the round's net."""
    return rules.hands_dealt * INSURANCE_STAKE * (INSURANCE_PAYS if outcome.dealer.natural else -1)


def _play_box(player: Player, cards: TwoCards, turn: Turn) -> list[_FinishedHand]:
    """Play hand after hand. A split hand gets its second card when its turn comes."""
    finished = []
    waiting: list[tuple[Hand, Card]] = []
    hands = 1
    while True:
        action = player.decide(turn)
        effect = turn.moves[action]
        if isinstance(effect, Draw):
            turn = _turn_after(turn, action, player.player_card())
            continue
        if isinstance(effect, Split):
            pair = turn.hand
            first_hand = Hand(split_from=pair.pair, stake=pair.stake, free=pair.free)
            waiting += [(effect.new_hand(pair.pair), cards[1]), (first_hand, cards[0])]
            hands += 1
        else:
            finished.append(_finished(turn, action))
        if not waiting:
            return finished
        empty, pair_card = waiting.pop()
        cards = (pair_card, player.player_card())
        turn = _first_turn(turn.rules, cards, turn.shown, empty, hands)


def _gives_up_safely(effect: Effect) -> bool:
    return isinstance(effect, GiveUp) and effect.safe


@_remembered
def _first_turn(
    rules: Rules, cards: TwoCards, shown: Shown, empty: Hand = _UNSPLIT, hands: int = 1
) -> Turn:
    return _turn(rules, with_cards(rules, empty, *cards), shown, hands)


@_remembered
def _turn_after(turn: Turn, action: Action, card: Card) -> Turn:
    draw = turn.moves[action]
    assert isinstance(draw, Draw)
    hand = _with_cards(turn.rules, draw.staked(turn.hand), card)
    return _turn(turn.rules, hand, turn.shown, turn.hands)


@_remembered
def _dealer_after(dealer: DealerHand, rank: int) -> DealerHand:
    return DealerHand(dealer.rules, (*dealer.cards, rank))


@_remembered
def _net_by_ending(rules: Rules, kind: Hand, effect: Effect) -> Callable[[Ending], float]:
    return cache(lambda ending: float(net(rules, kind, effect, ending)))
