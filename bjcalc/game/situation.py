"""One hand against what the dealer shows, and whether it can arise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.game.cards import (
    ACE,
    TEN,
    Card,
    Cards,
    hand_name,
    parse_card,
    parse_faces,
    parse_hand,
)
from bjcalc.game.dealer import Shown, Up, as_shown, as_up, shown_name
from bjcalc.game.draws import as_switched, with_cards
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import (
    Action,
    Draw,
    Effect,
    hand_limit,
    moves,
    moves_before_forbid,
    offered,
    split_of,
)
from bjcalc.game.rules.rules import Rules
from bjcalc.game.running_out import require_round
from bjcalc.game.seen import telling_cards
from bjcalc.game.shoe import Shoe, left_after, natural_chance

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
    other: tuple[int, ...] = ()
    """In Switch, the other hand's two cards, in the order dealt."""
    switched: bool = False
    """Whether it is an ace and ten made by a switch, where that is no natural."""
    suits_given: bool = field(default=False, compare=False)
    """Whether any of its cards was given with a suit, in a game that looks at suits."""
    up_cards: tuple[Card, ...] = ()
    """The dealer's cards, where they were given with a suit or a face that the game looks at."""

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
        other: Cards | None = None,
    ) -> "Situation":
        """Parse a situation, and refuse one that these rules and this shoe cannot produce."""
        written, shown = tuple(parse_hand(cards)), read_shown(rules, up)
        beside = _other_hand(rules, other)
        situation = _situation(rules, written, shown, beside, after_split, doubled, free)
        situation._require_shoe(rules, shoe)
        if not rules.sees_cards:
            return situation
        up_cards = parse_faces(_as_text(up)) if shown else []
        out = telling_cards(rules, (*shoe.seen, *up_cards, *written))
        rules.deck._replace(seen=out).require_seen()
        return replace(
            situation,
            suits_given=any(card.suit for card in telling_cards(rules, written)),
            up_cards=tuple(up_cards) if telling_cards(rules, up_cards) else (),
        )

    @staticmethod
    def of(hand: Hand, shown: Shown, other: tuple[int, ...] = ()) -> "Situation":
        """A hand that is known to have arisen."""
        return Situation(
            cards=tuple(sorted(hand.ranks, key=lambda rank: rank != hand.split_from)),
            up=as_up(shown),
            after_split=hand.split_from > 0,
            suit=hand.suit,
            unlike=hand.unlike,
            stake=hand.stake,
            free=hand.free,
            doubles=hand.doubles,
            other=other,
            switched=hand.switched,
        )

    @property
    def shown(self) -> Shown:
        return as_shown(self.up)

    @cached_property
    def hand(self) -> Hand:
        hand = Hand.of(self.cards, split_from=self.cards[0] if self.after_split else 0)
        return hand._replace(
            suit=self.suit,
            unlike=self.unlike,
            stake=self.stake,
            free=self.free,
            doubles=self.doubles,
            switched=self.switched,
        )

    @property
    def out(self) -> tuple[int, ...]:
        """Every card that the player sees."""
        other_pair_card = self.cards[:1] if self.after_split else ()
        return (*self.cards, *other_pair_card, *self.other, *self.shown)

    def pairings(self, rules: Rules) -> dict[str, tuple["Situation", "Situation"]]:
        """Both hands if they are kept, and if they are switched; nothing, if that is no choice."""
        if not (self.other and self.hand.as_dealt):
            return {}

        (a, b), (c, d) = self.cards, self.other

        def made(cards: tuple[int, ...], other: tuple[int, ...]) -> Situation:
            switched = as_switched(rules, Hand.of(cards)).switched
            return replace(self, cards=cards, other=other, switched=switched)

        return {
            "keep": (self, replace(self, cards=self.other, other=self.cards)),
            "switch": (made((a, d), (c, b)), made((c, b), (a, d))),
        }

    def moves(self, rules: Rules) -> dict[Action, Effect]:
        return dict(_moves(rules, self.hand, self.shown))

    def _require_shoe(self, rules: Rules, shoe: Shoe) -> None:
        left, pair = left_after(shoe, self.out), self.hand.pair
        splits = min(hand_limit(rules, pair), shoe.count(pair)) if pair else 1
        hands = max(splits, 2 if self.after_split else 1) + (1 if self.other else 0)
        require_round(shoe, hands, play_21=rules.play_21)
        if rules.dealer.peeks(self.shown) and _is_sure_natural(shoe, left, self.shown):
            cause = f"every card left gives the dealer's {hand_name(self.shown)} a blackjack"
            if len(self.shown) == 2:
                raise ImpossibleError("the dealer shows a blackjack, which ends the round at once")
            raise ImpossibleError(f"the peek rules this out: {cause}")


_moves = lru_cache(maxsize=4096)(offered)


@lru_cache(maxsize=4096)
def _situation(
    rules: Rules,
    cards: tuple[Card, ...],
    shown: Shown,
    other: tuple[int, ...],
    after_split: bool,
    doubled: bool,
    free: bool,
) -> Situation:
    hand = _hand(rules, cards, shown, after_split=after_split, doubled=doubled, free=free)
    return replace(Situation.of(hand, shown, other), cards=tuple(card.rank for card in cards))


def read_shown(rules: Rules, up: UpLike) -> Shown:
    text = _as_text(up)
    if text.strip() in ("", shown_name(())):
        if rules.dealer_shows:
            example = "--up 9" if rules.dealer_shows == 1 else "--up T5"
            raise InputError(f"say what the dealer shows, as in {example}")
        return ()
    if rules.dealer_shows == 0:
        raise InputError("the dealer shows no card in this game; leave out --up")
    if rules.dealer_shows == 1:
        return (parse_card(text),)
    try:
        first, second = parse_hand(text)
    except ValueError:
        raise InputError(
            f"the dealer shows two cards in this game, as in --up T5, not {quote(text)}"
        ) from None
    return as_shown((first.rank, second.rank))


def _as_text(up: UpLike) -> str:
    if isinstance(up, Iterable) and not isinstance(up, str):
        return " ".join(map(str, up))
    return "" if up is None else str(up)


def _is_sure_natural(shoe: Shoe, left: Sequence[int], shown: Shown) -> bool:
    may_hide_another_card = len(shown) < 2 and any(left[ACE : TEN - 1])
    return not may_hide_another_card and natural_chance(shoe, left, shown) == 1


def _other_hand(rules: Rules, cards: Cards | None) -> tuple[int, ...]:
    if cards is None:
        return ()
    if not rules.switch:
        raise ImpossibleError("there is an other hand only under switch=true, as in --rules switch")
    if len(other := tuple(card.rank for card in parse_hand(cards))) != 2:
        raise InputError(f"the other hand is its first two cards, such as 5T, not {quote(cards)}")
    return other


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
    if after_split and "split" not in moves(rules, Hand.of([pair, pair]), shown):
        raise ImpossibleError(f"{name} cannot arise: this game forbids splitting its first card")
    may_hit = "hit" in moves_before_forbid(rules, Hand.of([pair, 2], split_from=pair), shown)
    if after_split and len(cards) > 2 and not (may_hit or doubled):
        raise ImpossibleError(f"{name} cannot arise: split aces get one card under NHSA")
    if free and not after_split:
        raise ImpossibleError("only a split hand is on a free bet; add --after-split")
    if free and not split_of(rules, pair).free:
        raise ImpossibleError(f"{name} is on no free bet: its first card is not in free_split")

    empty = Hand(split_from=pair if after_split else 0)
    empty = split_of(rules, pair).new_hand(pair) if free else empty
    if doubled:
        return _doubled(rules, with_cards(rules, empty, *cards[:2]), cards[2:], shown, name)
    return with_cards(rules, empty, *cards)


def _doubled(rules: Rules, dealt: Hand, draws: Sequence[Card], shown: Shown, name: str) -> Hand:
    """Of the legal ways to draw these cards in order, the one that doubles for the least."""
    hands = {dealt}
    for card in draws:
        hands = {
            with_cards(rules, effect.staked(hand), card)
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
