"""The cards that a round is dealt from."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import mul
from typing import Any

from bjcalc.arguments import public
from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.game.cards import RANKS, TEN, Card, Cards, card_name, parse_faces
from bjcalc.game.dealer import STANDS_ON, Shown, natural_holes
from bjcalc.game.deck import Deck
from bjcalc.game.hand import highest_choice
from bjcalc.game.moves import hand_limit
from bjcalc.game.rules.rule_values import MAX_DECKS
from bjcalc.game.rules.rules import Rules

MAX_CARDS = MAX_DECKS * Deck().size


@dataclass(frozen=True)
class Shoe:
    counts: tuple[int, ...]
    """The cards of each rank, ace to ten."""
    infinite: bool = False
    """Whether cards are drawn with replacement; the counts are then proportions."""
    seen: tuple[Card, ...] = field(default=(), compare=False, repr=False)
    """The cards that `without` took out, for the games and bets that look at suits or faces."""

    def __post_init__(self) -> None:
        given = self.counts if isinstance(self.counts, Iterable) else [self.counts]
        texts = [str(count).removesuffix(".0") for count in given]
        if not re.fullmatch(r"(?:[0-9]{1,18},){10}", ",".join(texts) + ","):
            raise InputError(
                f"a shoe is ten counts, ace to ten, such as 4 4 4 4 4 4 4 4 4 16, "
                f"not {quote(' '.join(texts))}"
            )
        object.__setattr__(self, "counts", tuple(map(int, texts)))
        if not 0 < self.size <= MAX_CARDS:
            raise InputError(f"a shoe holds 1 to {MAX_CARDS:,} cards, not {self.size:,}")

    @staticmethod
    @public
    def of(rules: Rules, shoe: "ShoeLike" = None) -> "Shoe":
        """The given shoe or counts, or else the rules' full shoe."""
        if not isinstance(rules, Rules):
            raise InputError(
                f"expected Rules, from Rules.parse(...) or a Game's .rules, not {quote(rules)}"
            )
        infinite = rules.decks == math.inf
        if isinstance(shoe, Shoe):
            return shoe
        if shoe is None:
            shoe = (count * (1 if infinite else int(rules.decks)) for count in rules.deck.counts)
        counts = re.findall(r"[^\s,;]+", shoe) if isinstance(shoe, str) else shoe
        return Shoe(tuple(counts), infinite)

    @property
    def size(self) -> int:
        return sum(self.counts)

    def count(self, rank: int) -> int:
        return self.counts[rank - 1]

    @public
    def without(self, cards: Cards) -> "Shoe":
        """The shoe with these cards taken out."""
        seen = tuple(parse_faces(cards))
        if self.infinite and seen:
            raise ImpossibleError("an infinite shoe (INF) is not changed by cards seen")
        counts = self.left_after([card.rank for card in seen])
        return replace(self, counts=counts, seen=self.seen + seen)

    @property
    def before_seen(self) -> "Shoe":
        """The shoe that the seen cards came out of."""
        ranks = [card.rank for card in self.seen]
        return Shoe(tuple(self.count(rank) + ranks.count(rank) for rank in RANKS), self.infinite)

    def left_after(self, dealt: Sequence[int]) -> tuple[int, ...]:
        """The counts once these cards are dealt, which leaves an infinite shoe as it is."""
        self.require(dealt)
        if self.infinite:
            return self.counts
        return tuple(count - dealt.count(rank) for rank, count in enumerate(self.counts, 1))

    def chance(self, cards: Sequence[int], left: Sequence[int] | None = None) -> Fraction:
        """That these cards come next, in this order, from the shoe or from the counts `left`."""
        counts, chance = list(left or self.counts), Fraction(1)
        for rank in cards:
            if not counts[rank - 1]:
                return Fraction(0)
            chance *= Fraction(counts[rank - 1], sum(counts))
            if not self.infinite:
                counts[rank - 1] -= 1
        return chance

    def natural_chance(self, left: Sequence[int], shown: Shown) -> Fraction:
        """That the dealer has a natural, with the hidden cards among those `left`."""
        return sum((self.chance(hole, left) for hole in natural_holes(shown)), Fraction(0))

    def require(self, cards: Iterable[int]) -> None:
        """Refuse cards that this shoe cannot deal."""
        for rank in dict.fromkeys(cards := list(cards)):
            wanted, held = cards.count(rank), self.count(rank)
            if wanted > held and not (self.infinite and held):
                raise ImpossibleError(
                    f"that takes {wanted} of rank {card_name(rank)}, and the shoe holds {held}"
                )

    def most_hands(self, rules: Rules) -> int:
        """The most hands that one player can hold with these cards."""
        splits = max(min(hand_limit(rules, rank), self.count(rank)) for rank in RANKS)
        return rules.hands_dealt * splits

    def lasts(self, hands: int, *, play_21: bool = False) -> bool:
        """Whether this many hands and the dealer's can always be finished.

        A hand draws on at most 20 pips (ace 1), or on 21 under `play_21`, and then takes at worst
        one of the highest cards. The dealer draws on at most 16.
        """
        pips = sum(map(mul, RANKS, self.counts))
        if self.infinite or surely_lasts(pips, hands, play_21=play_21):
            return True
        highest = [rank for rank in RANKS[::-1] for _ in range(min(self.count(rank), hands))]
        return pips - sum(highest[:hands]) > _pips_needed(hands, play_21)

    def require_round(self, hands: int, *, play_21: bool = False) -> None:
        """Refuse a shoe that could run out, which would pass for a dealer's bust."""
        if not self.lasts(hands, play_21=play_21):
            players = f"{hands} hand{'' if hands == 1 else 's'}"
            raise ImpossibleError(
                f"the shoe {self} could run out during a round of {players}: without its {hands} "
                f"highest cards it must hold over {_pips_needed(hands, play_21)} pips (ace 1)"
            )

    def require_game(self, rules: Rules, boxes: int = 1) -> None:
        """The same for any round that these rules allow."""
        self.require_round(boxes * self.most_hands(rules), play_21=rules.play_21)

    def __str__(self) -> str:
        return " ".join(map(str, self.counts))


def _pips_needed(hands: int, play_21: bool) -> int:
    return highest_choice(play_21) * hands + STANDS_ON - 1


def surely_lasts(pips: Any, hands: int, *, play_21: bool) -> Any:
    """Whether a shoe of this many pips lasts even if its highest cards are tens. Takes arrays."""
    return pips - TEN * hands > _pips_needed(hands, play_21)


ShoeLike = Shoe | str | Iterable[int] | None
"""A shoe, its ten counts (ace to ten), or None for the rules' full shoe."""
