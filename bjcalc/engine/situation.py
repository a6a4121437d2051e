"""One hand against one upcard: whether it can arise, and what its actions are worth."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from bjcalc.engine.weights import TIE, Number
from bjcalc.errors import ImpossibleError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import ACE, Cards, card_name, hand_name, parse_card, parse_hand
from bjcalc.game.hand import Action, Hand, natural_hole
from bjcalc.game.rules import Rules
from bjcalc.game.shoe import Shoe


@dataclass(frozen=True, kw_only=True)
class Situation:
    cards: tuple[int, ...]
    up: int
    after_split: bool = False
    """Whether it is one of two split hands. Its first card is then the pair card."""

    @staticmethod
    def read(
        rules: Rules, shoe: Shoe, cards: Cards, up: int | str, *, after_split: bool
    ) -> "Situation":
        """Parse a situation, and refuse one that these rules and this shoe cannot produce."""
        situation = Situation(cards=parse_hand(cards), up=parse_card(up), after_split=after_split)
        situation._require_rules(rules)
        shoe.require(situation.out)
        hand = situation.hand
        splits = min(rules.hand_limit(hand.pair), shoe.count(hand.pair)) if hand.pair else 1
        shoe.require_round(max(splits, 1 + after_split))
        situation._require_peek(rules, shoe)
        return situation

    @property
    def hand(self) -> Hand:
        return Hand.of(self.cards, split_from=self.cards[0] if self.after_split else 0)

    @property
    def out(self) -> tuple[int, ...]:
        """Every card that the player sees."""
        return (*self.cards, *self.cards[: self.after_split], self.up)

    def legal_actions(self, rules: Rules) -> tuple[Action, ...]:
        return rules.legal_actions(self.hand, self.up, hands=1 + self.after_split)

    def _require_rules(self, rules: Rules) -> None:
        hand, name = self.hand, hand_name(self.cards[:22])
        if hand.busted:
            raise ImpossibleError(f"{name} is a busted hand ({hand.total}); give 21 or less")
        if rules.charlie and hand.size > rules.charlie:
            raise ImpossibleError(f"{name} cannot arise: {rules.charlie} cards end the hand")
        if self.after_split and rules.max_hands == 1:
            raise ImpossibleError("no hand comes after a split under SPL0")
        if hand.split_from == ACE and hand.size > 2 and not rules.hit_split_aces:
            raise ImpossibleError(f"{name} cannot arise: split aces get one card under NHSA")

    def _require_peek(self, rules: Rules, shoe: Shoe) -> None:
        left = shoe.left_after(self.out)
        if rules.peeks(self.up) and left[natural_hole(self.up) - 1] == sum(left):
            raise ImpossibleError(
                f"the peek rules this out: every card left gives the dealer's "
                f"{card_name(self.up)} a natural"
            )


@dataclass(frozen=True, kw_only=True)
class HandValues:
    """Values per initial bet, given no natural wherever the dealer peeks under this upcard."""

    situation: Situation
    ev: Mapping[Action, Number]
    """Each legal action's value, with the strategy followed from there."""
    best: Action
    margin: Number | None
    """How far the best action leads the next one; None if there is no choice."""
    after_peek: bool
    before_peek: Mapping[str, Number] | None
    """With early surrender: the values of `surrender` and of `play`, before any peek."""


def hand_values(
    rules: Rules, situation: Situation, before: Mapping[Action, Number], natural: Number
) -> HandValues:
    """Condition on the peek, from values before it and the chance of the dealer's natural."""
    number = type(natural)
    peeked = rules.peeks(situation.up)
    early = rules.early_surrender and "surrender" in before
    ev = dict(before)
    if peeked:
        ev = {action: (value + natural) / (1 - natural) for action, value in before.items()}
    if "surrender" in ev and (peeked or early):
        ev["surrender"] = number(Fraction(-1, 2))
    if peeked and situation.hand.natural:
        ev["stand"] = number(rules.natural_pays)

    best = best_action(before)
    deciding = before if early and best == "surrender" else ev
    rivals = [value for action, value in deciding.items() if action != best]
    played = [value for action, value in before.items() if action != "surrender"]
    return HandValues(
        situation=situation,
        ev=FrozenDict(ev),
        best=best,
        margin=max(deciding[best] - max(rivals), number(0)) if rivals else None,
        after_peek=peeked,
        before_peek=FrozenDict(surrender=ev["surrender"], play=max(played)) if early else None,
    )


def best_action(values: Mapping[Action, Number]) -> Action:
    """The first action, unless a later one is ahead by more than rounding."""
    best = next(iter(values))
    for action, value in values.items():
        if value - values[best] > (TIE if isinstance(value, float) else 0):
            best = action
    return best
