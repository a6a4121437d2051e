"""Scripts for the rounds that chance misses: extreme ones, and those of a row of `pays`."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from bjcalc.game.cards import ACE, PLAIN_CARDS, RANKS, SUITS, TEN, Card, parse_cards, parse_faces
from bjcalc.game.dealer import Ending
from bjcalc.game.draws import kind_of, with_cards
from bjcalc.game.forbid import Forbid
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import Draw, offered
from bjcalc.game.round import Step
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.readers.logs.read_rounds import read_actions

_MOST_HITS_AFTER_SPLIT = 7
_HIT: tuple[Step, ...] = ("hit",)
_SPLIT: tuple[Step, ...] = ("split",)


class Script(NamedTuple):
    """Each side's first cards, and the first choices. None leaves one to chance."""

    player: tuple[Card | None, ...] = ()
    actions: tuple[Step | None, ...] = ()
    dealer: tuple[int | None, ...] = ()
    switch: Step | None = "keep"
    favoured: tuple[int, ...] = ()
    """The ranks that chance favours; a few random ones, if none are given."""
    fair: bool = False
    """Whether chance favours no card."""


def scripted(rules: Rules, player: str, actions: str, dealer: str) -> Script:
    """A round as a log writes it. In Switch, the other hand is a 19 that stands."""
    cards, steps = parse_faces(player), read_actions(actions)
    if rules.switch:
        cards[2:2], steps = parse_faces("9 T"), (*steps, "stand")
    return Script(tuple(cards), steps, parse_cards(dealer), fair=True)


def rare_rounds(rules: Rules) -> Iterator[Script]:
    """Long hands, the most hands bust, split hands that make 21, and suited naturals that tie."""
    shoe = Shoe.of(rules)
    ace, three, ten = (PLAIN_CARDS[rank] for rank in (ACE, 3, TEN))
    aces, twos, threes = ([PLAIN_CARDS[rank]] * shoe.count(rank) for rank in (ACE, 2, 3))
    # An eleventh ace would make 21 and end the hand, so a two comes first.
    low = (*aces[:10], *twos[:1], *aces[10:], *twos[1:], *threes)[:BLACKJACK]
    other_hand = (ten, ten) if rules.switch else ()
    yield Script((*low[:2], *other_hand, *low[2:]), _HIT * len(low), (TEN, TEN))
    yield Script((ace, ace, *other_hand, ten, ten), _SPLIT, (TEN, 5, 6))
    for hits in range(_MOST_HITS_AFTER_SPLIT):
        actions: tuple[Step, ...] = ("split", *_HIT * hits, "stand", "hit", "hit")
        yield Script((three, three, *other_hand, *low[: hits + 1], ten, ten), actions, (TEN, TEN))
    box = _SPLIT * (rules.max_hands - 1) + _HIT * rules.max_hands
    tens = (ten,) * (3 * rules.max_hands * rules.hands_dealt)
    yield Script(tens, box * rules.hands_dealt)
    if rules.hit_split_aces:
        soft_21_and_20 = (ace, ace, *other_hand, ten, PLAIN_CARDS[9])
        yield Script(soft_21_and_20, (*_SPLIT, "stand"), (TEN, 5, 6))
        yield Script((three, three, *other_hand, ace, PLAIN_CARDS[7]), _SPLIT + _HIT)
    for suit in SUITS if rules.paytable.sees_suits else ():
        yield Script((Card("A", suit), Card("K", suit)), dealer=(ACE, TEN))
    if rules.charlie and (last := PLAIN_CARDS.get(BLACKJACK - 3 * (rules.charlie - 1))):
        cards = (three, three, *other_hand, *[three] * (rules.charlie - 2), last, ten)
        yield Script(cards, (*_SPLIT, *_HIT * (rules.charlie - 2), "stand"), (TEN, 5, 6))


def scripts_for(rules: Rules, row: int, random: Random) -> Iterator[Script]:
    """Scripts that this row settles. The shoe may turn out to lack the cards for one."""
    table, shoe = rules.paytable, Shoe.of(rules)
    ranks = sorted((rank for rank in RANKS if shoe.count(rank)), key=lambda _: random.random())
    endings = _endings(rules, shoe, ranks)
    for hand, script in _hands(rules, ranks):
        if not table.rows[row].fits_hand(hand):
            continue
        for ending, cards in endings.items():
            if min(table.matching(hand, ending), default=None) == row:
                yield script._replace(dealer=cards)


def scripts_meeting(rules: Rules, row: Forbid) -> Iterator[Script]:
    """Scripts that reach a hand which a row of `forbid` names."""
    up = row.when.dealer_up or 6
    for hand, script in _hands(rules, [rank for rank in RANKS if rules.deck.faces_of(rank)]):
        if row.fits_hand(hand):
            yield script._replace(dealer=(up, 7))


def _hands(rules: Rules, ranks: list[int]) -> Iterator[tuple[Hand, Script]]:
    """One way to stand with each kind of hand, the shortest first."""
    shown = rules.dealer.showings[-1]
    suits = SUITS if rules.paytable.sees_suits else SUITS[:1]
    queue = []
    for first in (Card(rules.deck.faces_of(rank)[0], suit) for rank in ranks for suit in suits):
        queue.append((with_cards(rules, Hand(), first), Script((first,))))
        if rules.max_hands > 1:
            twin = first._replace(suit=SUITS[SUITS.index(first.suit) - 1])
            lone = with_cards(rules, Hand(split_from=first.rank), first)
            queue.append((lone, Script((first, twin), ("split",))))
    seen_kinds = set()
    for hand, script in queue:  # the list grows
        if hand.busted or (kind := kind_of(rules, hand)) in seen_kinds:
            continue
        seen_kinds.add(kind)
        legal = offered(rules, hand, shown)
        if "stand" in legal:
            is_forced = len(legal) == 1
            yield hand, script if is_forced else script._replace(actions=(*script.actions, "stand"))
        for action, effect in legal.items():
            if not isinstance(effect, Draw):
                continue
            # A hand's second card is dealt, not chosen.
            chosen = (*script.actions, action) if hand.size > 1 else script.actions
            for card in _next_cards(rules, hand, script, ranks):
                grown = with_cards(rules, effect.staked(hand), card)
                queue.append((grown, Script((*script.player, card), chosen)))


def _next_cards(rules: Rules, hand: Hand, script: Script, ranks: list[int]) -> Iterator[Card]:
    """Of each rank, one that the decks still hold in the hand's suit, and one in another."""
    for rank in ranks:
        left = [
            card for card in rules.deck.cards_of(rank) if script.player.count(card) < rules.decks
        ]
        yield from {card.suit == hand.suit: card for card in left}.values()


def _endings(rules: Rules, shoe: Shoe, ranks: list[int]) -> dict[Ending, tuple[int, ...]]:
    """One way for the dealer to reach each ending."""
    longest, seen = rules.paytable.dealer_longest, set()
    endings: dict[Ending, tuple[int, ...]] = {}
    queue: list[tuple[int, ...]] = [(rank,) for rank in ranks]
    for cards in queue:  # the list grows
        hand = Hand.of(cards)
        shown = rules.dealer.shown(cards)
        if (state := (cards[0], hand.total, hand.soft, hand.size)) in seen:
            continue
        seen.add(state)
        if rules.dealer.draws_to(hand):
            queue += [
                (*cards, rank)
                for rank in ranks
                if shoe.infinite or cards.count(rank) < shoe.count(rank)
            ]
        else:
            endings.setdefault(Ending.of(hand.total, min(hand.size, longest), shown), cards)
    return endings
