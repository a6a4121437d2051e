"""The rules of a table, and everything that they decide."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from bjcalc.errors import InputError, unknown
from bjcalc.game.cards import ACE
from bjcalc.game.hand import Action, Hand, natural_hole
from bjcalc.game.words import RULE_NAMES, Word, word_for

Splits = Literal["cdp1", "cdz", "full"]
"""What a player takes into account when playing a split hand."""

SPLITS: dict[Splits, str] = {
    "cdp1": "split hands are played best for their own cards and the other pair card",
    "cdz": "split hands are played as the same cards would be unsplit",
    "full": "split hands are played best for every card on the table",
}

_HARD_DOUBLES = {"D9": (9, 10, 11), "D10": (10, 11), "ND": ()}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A table's rules. The defaults are the default game. A field also takes its shorthand word."""

    decks: float = 8
    """A whole number from 1 to 100, or `math.inf` to draw with replacement."""
    soft17: Literal["S17", "H17"] = "S17"
    """Whether the dealer stands on soft 17 or hits it."""
    double: Literal["DOA", "D9", "D10", "ND"] = "DOA"
    """The totals that may double: any, hard 9 to 11, hard 10 and 11, or none."""
    double_any_cards: bool = False
    """Whether a hand may double after a hit."""
    das: bool = True
    """Whether a split hand may double."""
    max_hands: int = 2
    """The hands that one box may split into, from 1 (no splitting) to 4."""
    resplit_aces: bool = False
    hit_split_aces: bool = False
    """Whether split aces play on like any split hand, or get one card each."""
    surrender: Literal["NS", "LS", "ES", "ES10"] = "LS"
    """None, late, early, or early but not against an ace."""
    peek: Literal["PEEK", "ENHC", "PEEKA", "OBO"] = "PEEK"
    """When the dealer looks for a natural, and what an unseen one takes."""
    natural_pays: Fraction = Fraction(3, 2)
    charlie: int | None = None
    """The number of cards, 5 to 10, with which an unbusted hand wins."""

    def __post_init__(self) -> None:
        for word in self.words:
            object.__setattr__(self, word.rule, word.value)

    @staticmethod
    def parse(shorthand: str) -> "Rules":
        """Read shorthand such as `"6D H17 DAS"` or a preset's name."""
        from bjcalc.game.game import Game

        return Game.parse(shorthand).rules

    def amend(self, **changes: Any) -> "Rules":
        return replace(self, **changes)

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word_for(name, getattr(self, name)) for name in RULE_NAMES)

    def __str__(self) -> str:
        """The full shorthand, which `parse` reads back."""
        return " ".join(word.text for word in self.words if not word.unsaid)

    def dealer_draws(self, total: int, soft: bool) -> bool:
        return total < 17 or (total == 17 and soft and self.soft17 == "H17")

    def peeks(self, up: int) -> bool:
        """Whether a natural under this upcard ends the round before the player acts."""
        return bool(natural_hole(up)) and (
            self.peek == "PEEK" or (self.peek == "PEEKA" and up == ACE)
        )

    def natural_takes_all(self, up: int) -> bool:
        """Whether a natural under this upcard takes every stake, or one bet a box."""
        return not self.peeks(up) and self.peek != "OBO"

    @property
    def early_surrender(self) -> bool:
        return self.surrender in ("ES", "ES10")

    def hand_limit(self, pair: int) -> int:
        """The most hands that a pair of this rank may become."""
        return min(self.max_hands, 2) if pair == ACE and not self.resplit_aces else self.max_hands

    def is_charlie(self, hand: Hand) -> bool:
        return self.charlie is not None and hand.size >= self.charlie and not hand.busted

    def legal_actions(self, hand: Hand, up: int, hands: int = 1) -> tuple[Action, ...]:
        """What a hand of two cards or more may do, when its box has `hands` hands."""
        if hand.total >= 21 or self.is_charlie(hand):
            return ("stand",)
        draws = hand.split_from != ACE or self.hit_split_aces
        legal: tuple[Action, ...] = ("stand",)
        if draws:
            legal += ("hit", "double") if self._may_double(hand) else ("hit",)
        if hand.pair and hands < self.hand_limit(hand.pair):
            legal += ("split",)
        if hand.size == 2 and not hand.split_from and self._offers_surrender(up):
            legal += ("surrender",)
        return legal

    def _may_double(self, hand: Hand) -> bool:
        return (
            (hand.size == 2 or self.double_any_cards)
            and (self.das or not hand.split_from)
            and (self.double == "DOA" or hand.total in _HARD_DOUBLES[self.double])
        )

    def _offers_surrender(self, up: int) -> bool:
        return self.surrender != "NS" and (self.surrender != "ES10" or up != ACE)


DEFAULT_RULES = Rules()


def parse_splits(text: str, *, not_full: str = "") -> Splits:
    """`not_full` says why `full` will not do, where it will not."""
    for splits in SPLITS:
        if splits == str(text).lower():
            if splits == "full" and not_full:
                raise InputError(f"full splits {not_full}; use cdp1 or cdz")
            return splits
    raise unknown("split convention", text, SPLITS)
