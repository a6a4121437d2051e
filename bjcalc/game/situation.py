"""One hand against what the dealer shows, and whether it can arise."""

from collections.abc import Sequence
from dataclasses import dataclass

from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.game.cards import Card, Cards, card_name, hand_name, parse_card, parse_hand
from bjcalc.game.dealer import Shown, Up, as_shown, as_up
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import Action, Draw, Effect, moves, split_of
from bjcalc.game.rules import Rules
from bjcalc.game.shoe import Shoe

UpLike = int | Cards | None
"""What the dealer shows, as users give it: `9`, `"A"`, `"T5"`, or None."""


@dataclass(frozen=True, kw_only=True)
class Situation:
    cards: tuple[int, ...]
    up: Up
    """The upcard's rank; two ranks or None where the dealer shows two cards or none."""
    after_split: bool = False
    """Whether it is one of two split hands. Its first card is then the pair card."""
    suit: str = ""
    """The suit of all its cards, where the game may pay for that."""
    unlike: bool = False
    """Whether it is two unlike tens, where those are no pair."""
    stake: int = 1
    free: int = 0
    """The real and the free bets on it."""
    doubles: int = 0

    @staticmethod
    def read(
        rules: Rules,
        shoe: Shoe,
        cards: Cards,
        up: UpLike,
        *,
        after_split: bool,
        doubled: bool = False,
        free: bool = False,
    ) -> "Situation":
        """Parse a situation, and refuse one that these rules and this shoe cannot produce."""
        written, shown = parse_hand(cards), read_shown(rules, up)
        hand = _hand(rules, written, shown, after_split=after_split, doubled=doubled, free=free)
        situation = Situation(
            cards=tuple(card.rank for card in written),
            up=as_up(shown),
            after_split=after_split,
            suit=rules.paytable.suit_that_counts(hand) and hand.suit,
            unlike=hand.unlike and rules.pairs == "rank",
            stake=hand.stake,
            free=hand.free,
            doubles=hand.doubles,
        )
        situation._require_shoe(rules, shoe)
        situation._require_suit(rules)
        return situation

    @property
    def shown(self) -> Shown:
        return as_shown(self.up)

    @property
    def hand(self) -> Hand:
        hand = Hand.of(self.cards, split_from=self.cards[0] if self.after_split else 0)
        return hand._replace(
            suit=self.suit,
            unlike=self.unlike,
            stake=self.stake,
            free=self.free,
            doubles=self.doubles,
        )

    @property
    def out(self) -> tuple[int, ...]:
        """Every card that the player sees."""
        other_pair_card = self.cards[:1] if self.after_split else ()
        return (*self.cards, *other_pair_card, *self.shown)

    def moves(self, rules: Rules) -> dict[Action, Effect]:
        return dict(moves(rules, self.hand, self.shown, hands=2 if self.after_split else 1))

    def legal_actions(self, rules: Rules) -> tuple[Action, ...]:
        return tuple(self.moves(rules))

    def _require_suit(self, rules: Rules) -> None:
        for rank in set(self.cards) if self.suit else ():
            held = self.cards.count(rank)
            if not rules.deck.same_suit(rank, held - 1):
                raise ImpossibleError(
                    f"the rules' decks do not hold {held} of rank {card_name(rank)} in {self.suit}"
                )

    def _require_shoe(self, rules: Rules, shoe: Shoe) -> None:
        left, pair = shoe.left_after(self.out), self.hand.pair
        splits = min(rules.hand_limit(pair), shoe.count(pair)) if pair else 1
        shoe.require_round(max(splits, 2 if self.after_split else 1), play_21=rules.play_21)
        if rules.dealer.peeks(self.shown) and shoe.natural_chance(left, self.shown) == 1:
            cause = f"every card left gives the dealer's {hand_name(self.shown)} a natural"
            if len(self.shown) == 2:
                raise ImpossibleError("the dealer shows a natural, which ends the round at once")
            raise ImpossibleError(f"the peek rules this out: {cause}")


def read_shown(rules: Rules, up: UpLike) -> Shown:
    text = up if isinstance(up, str | int | None) else " ".join(map(str, up))
    if text is None or not str(text).strip():
        if rules.dealer_shows:
            example = "--up 9" if rules.dealer_shows == 1 else "--up T5"
            raise InputError(f"say what the dealer shows, as in {example}")
        return ()
    if rules.dealer_shows == 0:
        raise InputError("the dealer shows no card in this game; leave out --up")
    if rules.dealer_shows == 1:
        return (parse_card(text),)
    try:
        first, second = parse_hand(str(text))
    except ValueError:
        raise InputError(
            f"the dealer shows two cards in this game, as in --up T5, not {quote(text)}"
        ) from None
    return as_shown((first.rank, second.rank))


def _hand(
    rules: Rules,
    cards: Sequence[Card],
    shown: Shown,
    *,
    after_split: bool,
    doubled: bool,
    free: bool,
) -> Hand:
    pair, name = cards[0].rank, hand_name(card.rank for card in cards[: BLACKJACK + 1])
    if (whole := Hand.of(card.rank for card in cards)).busted:
        raise ImpossibleError(f"{name} is a busted hand ({whole.total}); give 21 or less")
    if rules.charlie and len(cards) > rules.charlie:
        raise ImpossibleError(f"{name} cannot arise: {rules.charlie} cards end the hand")
    if after_split and rules.max_hands == 1:
        raise ImpossibleError("no hand comes after a split under SPL0")
    may_hit = "hit" in moves(rules, Hand.of([pair, 2], split_from=pair), shown)
    if after_split and len(cards) > 2 and not (may_hit or doubled):
        raise ImpossibleError(f"{name} cannot arise: split aces get one card under NHSA")
    if free and not after_split:
        raise ImpossibleError("only a split hand is on a free bet; add --after-split")
    if free and not split_of(rules, pair).free:
        raise ImpossibleError(f"{name} is on no free bet: its first card is not in free_split")

    empty = Hand(split_from=pair if after_split else 0)
    hand = (split_of(rules, pair).new_hand(pair) if free else empty).dealt(cards[0], cards[1])
    if doubled:
        return _doubled(rules, hand, cards[2:], shown, name)
    for card in cards[2:]:
        hand = hand.add(card.rank, card.suit)
    return hand


def _doubled(rules: Rules, dealt: Hand, draws: Sequence[Card], shown: Shown, name: str) -> Hand:
    """Of the legal ways to draw these cards in order, the one that doubles for the least."""
    hands = {dealt}
    for card in draws:
        hands = {
            effect.staked(hand).add(card.rank, card.suit)
            for hand in hands
            for effect in moves(rules, hand, shown).values()
            if isinstance(effect, Draw)
        }
    doubled = [hand for hand in hands if hand.doubles]
    if not doubled:
        raise ImpossibleError(
            f"{name} cannot have doubled under these rules; give its cards in the order drawn, "
            "with the double's card"
        )
    return min(doubled, key=lambda hand: (hand.doubles, hand.stake))
