"""What a hand's actions are worth, as users are told it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bjcalc.frozen import FrozenDict
from bjcalc.game.dealer import Ending
from bjcalc.game.draws import split_depends_on_cards
from bjcalc.game.moves import Action, ends_hand, meets_peeked_natural, net, sure_net
from bjcalc.game.pays import Ratio
from bjcalc.game.rules.rules import Rules, Splits
from bjcalc.game.seen import with_seen
from bjcalc.game.shoe import Shoe
from bjcalc.game.situation import Situation
from bjcalc.numeric import TIE, Number


@dataclass(frozen=True, kw_only=True)
class HandValues:
    """The EV of each play of one hand. Where the dealer peeks, it assumes no dealer blackjack.

    Attributes:
        rules: The game's rules.
        shoe: The shoe before the round's cards came out.
        splits: How split hands are played: `cdp1`, `cdz` or `full`.
        situation: The hand, what the dealer shows, and whether it was split or doubled.
        ev: Each legal action's EV in initial bets, with best play after it.
        best: The action with the highest EV, or early surrender if that is best before the peek.
        margin: How far the best action leads the next, in initial bets; None if there is no choice.
        after_peek: Whether the EVs are given that the dealer has no blackjack.
        before_peek: With early surrender, the EVs of `surrender` and of `play` before the peek;
            else None.
        switch: In Switch, the mean EV of both hands by `keep` and `switch`, in initial bets; else
            None.
        switch_plays: In Switch, the best play of each of the two hands, by `keep` and `switch`.
        approximate: The actions whose EVs are not exact: a split, where the pair's suits can pay.
    """

    rules: Rules = field(repr=False)
    shoe: Shoe = field(repr=False)
    splits: Splits
    situation: Situation
    ev: Mapping[Action, Number]
    best: Action
    margin: Number | None
    after_peek: bool
    before_peek: Mapping[str, Number] | None
    switch: Mapping[str, Number] | None = None
    switch_plays: Mapping[str, tuple[Action, ...]] | None = None
    approximate: tuple[Action, ...] = ()


def with_switch(
    rules: Rules, situation: Situation, values: Callable[[Situation], HandValues]
) -> HandValues:
    """A situation's values and, if its cards may be switched, what either choice is worth."""
    as_dealt = values(situation)
    choices = {name: list(map(values, both)) for name, both in situation.pairings(rules).items()}
    if not choices:
        return as_dealt
    means = {name: sum(hand.ev[hand.best] for hand in both) / 2 for name, both in choices.items()}
    plays = {name: tuple(hand.best for hand in both) for name, both in choices.items()}
    return replace(as_dealt, switch=FrozenDict(means), switch_plays=FrozenDict(plays))


def before_the_peek(
    rules: Rules, situation: Situation, played: Mapping[Action, Number], natural: Number
) -> dict[Action, Number]:
    """Add to a hand's values the `natural` chance that the dealer's takes its box as one."""
    if not rules.dealer.settles_natural_by_box(situation.shown):
        return dict(played)
    nets = _against_a_natural(rules, situation)
    return {action: value + natural * nets[action] for action, value in played.items()}


def after_the_peek(
    rules: Rules, situation: Situation, played: Mapping[Action, Number], natural: Number
) -> dict[Action, Number]:
    """A hand's values given no natural, if the dealer peeks under this upcard."""
    if not rules.dealer.peeks(situation.shown):
        return before_the_peek(rules, situation, played, natural)
    return {action: value / (1 - natural) for action, value in played.items()}


@lru_cache(maxsize=4096)
def _against_a_natural(rules: Rules, situation: Situation) -> dict[Action, Ratio]:
    ending = Ending.natural_under(situation.shown)
    return {
        action: net(rules, *meets_peeked_natural(situation.hand, effect), ending)
        for action, effect in situation.moves(rules).items()
    }


def hand_values(
    rules: Rules,
    shoe: Shoe,
    splits: Splits,
    situation: Situation,
    played: Mapping[Action, Number],
    natural: Number,
) -> HandValues:
    """Condition on the peek. `played` leaves out a natural that takes the box as one."""
    before = before_the_peek(rules, situation, played, natural)
    ev = after_the_peek(rules, situation, played, natural)
    if isinstance(natural, float):
        ev = ev | _sure_values(rules, situation)

    best = best_action(before)
    early = rules.early_surrender and "surrender" in before
    deciding = before if early and best == "surrender" else ev
    rivals = [value for action, value in deciding.items() if action != best]
    playing = [value for action, value in before.items() if action != "surrender"]
    rough_split = "split" in ev and split_depends_on_cards(
        with_seen(rules, shoe.seen + situation.up_cards),
        situation.hand.pair,
        suits_given=situation.suits_given,
    )
    return HandValues(
        rules=rules,
        shoe=shoe,
        splits=splits,
        situation=situation,
        ev=FrozenDict(ev),
        best=best,
        margin=max(deciding[best] - max(rivals), 0 * natural) if rivals else None,
        after_peek=rules.dealer.peeks(situation.shown),
        before_peek=FrozenDict(surrender=ev["surrender"], play=max(playing)) if early else None,
        approximate=("split",) if rough_split else (),
    )


@lru_cache(maxsize=4096)
def _sure_values(rules: Rules, situation: Situation) -> dict[Action, float]:
    """The values that nothing can change, such as a surrender's, free of rounding."""
    hand, shown, sure = situation.hand, situation.shown, {}
    for action, effect in situation.moves(rules).items():
        gain = sure_net(rules, hand, effect, shown) if ends_hand(effect) else None
        if gain is not None and (
            not rules.dealer.may_show_natural(shown)
            or gain == net(rules, hand, effect, Ending.natural_under(shown))
        ):
            sure[action] = float(gain)
    return sure


def best_action(values: Mapping[Action, Number]) -> Action:
    """The first action, unless a later one is ahead by more than rounding."""
    best = next(iter(values))
    for action, value in values.items():
        if value - values[best] > (TIE if isinstance(value, float) else 0):
            best = action
    return best
