"""The cards that a round is dealt from."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from bjcalc.arguments import public
from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.game.cards import RANKS, Card, Cards, card_name, parse_faces
from bjcalc.game.dealer import Shown, natural_holes
from bjcalc.game.deck import Deck
from bjcalc.game.rules.rule_values import MAX_DECKS
from bjcalc.game.rules.rules import Rules

MAX_CARDS = MAX_DECKS * Deck().size


@dataclass(frozen=True)
class Shoe:
    """The cards that are still to be dealt.

    Attributes:
        counts: The cards of each rank, ace to ten.
        infinite: Whether cards are drawn with replacement; the counts are then proportions.
        seen: The cards that `without` took out, with any suits.
    """

    counts: tuple[int, ...]
    infinite: bool = False
    seen: tuple[Card, ...] = field(default=(), compare=False, repr=False)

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
        """The rules' full shoe, or else the shoe or the ten counts that are given."""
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
        """The number of cards."""
        return sum(self.counts)

    def count(self, rank: int) -> int:
        """The number of cards of one rank, with the ace as 1."""
        return self.counts[rank - 1]

    @public
    def without(self, cards: Cards) -> "Shoe":
        """The shoe with these cards taken out."""
        seen = tuple(parse_faces(cards))
        if self.infinite and seen:
            raise ImpossibleError("an infinite shoe (INF) is not changed by cards seen")
        counts = left_after(self, [card.rank for card in seen])
        return replace(self, counts=counts, seen=self.seen + seen)

    def __str__(self) -> str:
        return " ".join(map(str, self.counts))


ShoeLike = Shoe | str | Iterable[int] | None
"""A shoe, its ten counts (ace to ten), or None for the rules' full shoe."""


def before_seen(shoe: Shoe) -> Shoe:
    """The shoe that the seen cards came out of."""
    ranks = [card.rank for card in shoe.seen]
    return Shoe(tuple(shoe.count(rank) + ranks.count(rank) for rank in RANKS), shoe.infinite)


def left_after(shoe: Shoe, dealt: Sequence[int]) -> tuple[int, ...]:
    """The counts once these cards are dealt, which leaves an infinite shoe as it is."""
    require_cards(shoe, dealt)
    if shoe.infinite:
        return shoe.counts
    return tuple(count - dealt.count(rank) for rank, count in enumerate(shoe.counts, 1))


def chance_of_cards(
    shoe: Shoe, cards: Sequence[int], left: Sequence[int] | None = None
) -> Fraction:
    """The chance that these cards come next, in order, from the shoe or the counts `left`."""
    counts, chance = list(left or shoe.counts), Fraction(1)
    for rank in cards:
        if not counts[rank - 1]:
            return Fraction(0)
        chance *= Fraction(counts[rank - 1], sum(counts))
        if not shoe.infinite:
            counts[rank - 1] -= 1
    return chance


def natural_chance(shoe: Shoe, left: Sequence[int], shown: Shown) -> Fraction:
    """The chance that the dealer has a natural, with the hidden cards among those `left`."""
    return sum((chance_of_cards(shoe, hole, left) for hole in natural_holes(shown)), Fraction(0))


def require_cards(shoe: Shoe, cards: Iterable[int]) -> None:
    """Refuse cards that this shoe cannot deal."""
    for rank in dict.fromkeys(cards := list(cards)):
        wanted, held = cards.count(rank), shoe.count(rank)
        if wanted > held and not (shoe.infinite and held):
            raise ImpossibleError(
                f"that takes {wanted} of rank {card_name(rank)}, and the shoe holds {held}"
            )
