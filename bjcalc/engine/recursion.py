"""The recursion that defines every value. It is slow, and shares no arithmetic with the engine.

`left` is the shoe without the cards that the player sees. The dealer's hidden cards are drawn
last, which changes no chance. Values leave out a natural that takes the whole box as one (after a
peek, or under OBO); `before_the_peek` puts that back. docs/method.md works a toy shoe this way.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any

from bjcalc.engine.hand_values import (
    HandValues,
    before_the_peek,
    best_action,
    hand_values,
    with_switch,
)
from bjcalc.game.cards import RANKS
from bjcalc.game.charts.chart import Chart
from bjcalc.game.dealer import Ending, Shown, as_up
from bjcalc.game.draws import Shares, deals, draws, pairs_again, two_cards
from bjcalc.game.hand import Hand, orders
from bjcalc.game.moves import (
    Action,
    Draw,
    Effect,
    Split,
    ends_hand,
    hand_limit,
    moves,
    net,
    split_of,
)
from bjcalc.game.rules.rules import Rules, Splits
from bjcalc.game.seen import with_seen
from bjcalc.game.shoe import Shoe, chance_of_cards, left_after, natural_chance
from bjcalc.game.situation import Situation
from bjcalc.numeric import Number
from bjcalc.progress import track

Left = tuple[int, ...]
Value = Callable[[Left, int], Number]
"""A split hand's value, given the cards left and the extra pair cards that are out."""

_MEMOIZED = ("dealer_gets", "settlement", "move", "choice", "natural", "opening")


class Recursion:
    """One game against what the dealer shows."""

    def __init__(
        self,
        rules: Rules,
        shoe: Shoe,
        shown: Shown,
        splits: Splits,
        *,
        exact: bool,
        chart: Chart | None = None,
    ) -> None:
        self.rules, self.shoe, self.shown = rules, shoe, shown
        self.splits, self.chart = splits, chart
        self.number: Callable[[Fraction | int], Number] = Fraction if exact else float
        self.endings = rules.dealer.endings(shown, rules.paytable.dealer_longest)
        self.endings.append(Ending.natural_under(shown))
        self.payoffs: dict[tuple[Number, ...], Any] = {}
        for method in _MEMOIZED:
            setattr(self, method, cache(getattr(self, method)))

    def forget(self) -> None:
        """Free the memory at once. The memos refer to each other, so it would linger."""
        for method in _MEMOIZED:
            getattr(self, method).cache_clear()
        for memo in self.payoffs.values():
            memo.cache_clear()

    def take(self, left: Left, card: int, copies: int = 1) -> Left:
        if self.shoe.infinite or not copies:
            return left
        return (*left[: card - 1], left[card - 1] - copies, *left[card:])

    def cards(self, left: Left) -> Iterator[tuple[int, Number]]:
        """Each rank that can come next, with its chance."""
        size = self.number(sum(left))
        return ((card, count / size) for card, count in enumerate(left, 1) if count)

    def over(self, hands: Shares, value: Callable[[Hand], Number]) -> Number:
        """The mean over the suits or faces that a hand may have."""
        return sum(self.number(share) * value(hand) for hand, share in hands.items())

    # The dealer

    def dealer_gets(self, dealer: Hand, card: int) -> tuple[Hand, Ending | None]:
        """The dealer's hand with one more card, and its ending if it stops there."""
        longest = self.rules.paytable.dealer_longest
        grown = dealer.add(card)
        if not self.rules.dealer.draws_to(grown):
            return grown, Ending.of(grown.total, min(grown.size, longest), self.shown)
        size = min(grown.size, self.rules.dealer_max_cards or longest)
        return Hand(grown.total, grown.soft, size), None

    def settlement(self, hand: Hand, effect: Effect) -> Callable[[Left], Number]:
        """The value of ending a hand with this move. Hands that are paid alike share the work."""
        by_box = self.rules.dealer.settles_natural_by_box(self.shown)
        nets = {
            ending: self.number(
                0 if ending.natural and by_box else net(self.rules, hand, effect, ending)
            )
            for ending in self.endings
        }

        @cache
        def dealer_draws(left: Left, dealer: Hand) -> Number:
            value = 0
            for card, chance in self.cards(left):
                grown, ending = self.dealer_gets(dealer, card)
                gain = nets[ending] if ending else dealer_draws(self.take(left, card), grown)
                value += chance * gain
            return value

        shared = self.payoffs.setdefault(tuple(nets.values()), dealer_draws)
        dealer = Hand.of(self.shown)
        if not self.rules.dealer.draws_to(dealer):
            return lambda _: nets[Ending.of(dealer.total, dealer.size, self.shown)]
        return lambda left: shared(left, dealer)

    # One hand

    def move(self, left: Left, hand: Hand, effect: Effect, extra: int) -> Number:
        """Any move but a split, with `extra` pair cards out that no choice depends on."""
        if ends_hand(effect):
            return self.settlement(hand, effect)(left)
        assert isinstance(effect, Draw)
        return sum(
            chance * self.number(share) * self.play(self.take(left, card), grown, extra)
            for card, chance in self.cards(left)
            for grown, share in draws(self.rules, effect.staked(hand), card).items()
        )

    def play(self, left: Left, hand: Hand, extra: int) -> Number:
        """The hand played on, without splitting."""
        if hand.busted:
            by_box = self.rules.dealer.settles_natural_by_box(self.shown)
            return -hand.stake * (1 - self.natural(left) if by_box else 1)
        action = self.choice(self.take(left, hand.split_from, -extra), hand)
        return self.move(left, hand, moves(self.rules, hand, self.shown)[action], extra)

    def choice(self, left: Left, hand: Hand) -> Action:
        legal = {a: e for a, e in moves(self.rules, hand, self.shown).items() if a != "split"}
        if len(legal) == 1:
            return next(iter(legal))
        if self.chart:
            return self.chart.action(hand, as_up(self.shown), tuple(legal))
        if hand.split_from and self.splits == "cdz":
            left, hand = self.take(left, hand.split_from, -1), hand._replace(split_from=0)
        return best_action({a: self.move(left, hand, effect, 0) for a, effect in legal.items()})

    def natural(self, left: Left) -> Number:
        return self.number(natural_chance(self.shoe, left, self.shown))

    # Splits

    def split(self, left: Left, hand: Hand, limit: int, extra: int) -> Number:
        """The hand's two cards played apart, with every new pair resplit up to `limit` hands."""
        rules, pair = self.rules, hand.pair
        first = Hand(split_from=pair, stake=hand.stake, free=hand.free)
        later = split_of(rules, pair).new_hand(pair)

        def pair_card(then: Value, left: Left, extra: int) -> Number:
            """`then`, in the deals where the next card is another pair card."""
            alike = self.number(pairs_again(rules, pair, held=2 + extra))
            chance = alike * left[pair - 1] / sum(left)
            return chance * then(self.take(left, pair), extra + 1) if chance else 0

        @cache
        def one_hand(
            empty: Hand, passed: bool, others_passed: int, left: Left, extra: int
        ) -> Number:
            """A hand has *passed* if it drew anything but the pair card."""
            if others_passed:
                fewer = partial(one_hand, empty, passed, others_passed - 1)
                return fewer(left, extra) - pair_card(fewer, left, extra)
            lone, paired = draws(rules, empty, pair), two_cards(rules, empty, pair, pair)
            any_card = self.over(lone, lambda hand: self.move(left, hand, Draw(), extra))
            if not passed:
                return any_card
            return any_card - pair_card(
                lambda rest, _: self.over(paired, lambda hand: self.play(rest, hand, extra)),
                left,
                extra,
            )

        @cache
        def deal(hands: int, passed: int, left: Left, extra: int) -> Number:
            """The first `passed` of the hands have a second card that is no pair card."""
            if hands not in (passed, limit):
                resplit = pair_card(partial(deal, hands + 1, passed), left, extra)
                return resplit + deal(hands, passed + 1, left, extra)
            value = 0
            for hand_number in range(hands):
                others = passed - 1 if hand_number < passed else passed
                value += one_hand(
                    later if hand_number else first, hand_number < passed, others, left, extra
                )
            return value

        return deal(2, 0, left, extra)

    # A situation, and a round

    def values(self, situation: Situation) -> dict[Action, Number]:
        hand, left = situation.hand, left_after(self.shoe, situation.out)

        def value(effect: Effect) -> Number:
            if not isinstance(effect, Split):
                return self.move(left, hand, effect, 0)
            others = 1 if situation.after_split else 0
            limits = range(2, hand_limit(self.rules, hand.pair, self.shown) - others + 1)
            limits = limits[-1:] if self.chart else limits
            return max(self.split(left, hand, limit, others) for limit in limits)

        legal = track(list(situation.moves(self.rules).items()), "Recursion on a hand")
        return {action: self.number(0) + value(effect) for action, effect in legal}

    def opening(self, deal: Situation) -> tuple[Action, Number]:
        """The action taken on the round's first two cards, and its value after any peek."""
        played, chart = self.values(deal), self.chart
        if chart:
            action = chart.action(deal.hand, deal.up, tuple(played))
        else:
            action = best_action(self.before_the_peek(deal, played))
        return action, played[action]

    def before_the_peek(
        self, deal: Situation, played: dict[Action, Number]
    ) -> dict[Action, Number]:
        natural = self.natural(left_after(self.shoe, deal.out))
        return before_the_peek(self.rules, deal, played, natural)

    def pairings(self, deal: Situation) -> dict[str, Number]:
        """In Switch, the mean value of the two hands: as they are, and switched."""
        choices = deal.pairings(self.rules).items()
        return {choice: sum(self.opening(hand)[1] for hand in both) / 2 for choice, both in choices}

    def dealt(self, deal: Situation) -> Number:
        """The value of two cards as dealt. In Switch they stand for either hand, by symmetry."""
        action, value = self.opening(deal)
        value = max(self.pairings(deal).values(), default=value)
        return self.before_the_peek(deal, {action: value})[action]

    def round(self) -> Number:
        total, left = self.number(0), left_after(self.shoe, self.shown)
        for cards in product(RANKS, repeat=2 * self.rules.hands_dealt):
            if chance := chance_of_cards(self.shoe, cards, left):
                for hand, share in deals(self.rules, *cards[:2]).items():
                    deal = replace(Situation.of(hand, self.shown, cards[2:]), cards=cards[:2])
                    total += self.number(chance * share) * self.dealt(deal)
        return total


def define_hand(
    rules: Rules, shoe: Shoe, situation: Situation, splits: Splits, *, exact: bool
) -> HandValues:
    game = Recursion(
        with_seen(rules, shoe.seen + situation.up_cards), shoe, situation.shown, splits, exact=exact
    )

    def values(hand: Situation) -> HandValues:
        natural = game.natural(left_after(shoe, hand.out))
        return hand_values(rules, shoe, splits, hand, game.values(hand), natural)

    return with_switch(rules, situation, values)


def define_ev(
    rules: Rules, shoe: Shoe, splits: Splits, chart: Chart | None, *, exact: bool
) -> Number:
    rules = with_seen(rules, shoe.seen)
    total: Number = 0
    for shown in track([s for s in rules.dealer.showings if chance_of_cards(shoe, s)], "Recursion"):
        game = Recursion(rules, shoe, shown, splits, exact=exact, chart=chart)
        total += game.number(orders(shown) * chance_of_cards(shoe, shown)) * game.round()
        game.forget()
    return total
