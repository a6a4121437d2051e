"""The recursion that defines every value. It is slow, and shares no arithmetic with the engine.

`left` is the shoe without the cards that the player sees. The hole card is drawn last, which
changes no chance. Values are taken before the peek, and leave out the one bet that a natural
takes from a whole box (after a peek, or under OBO); `action_values` puts that back.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache

from bjcalc.engine.situation import HandValues, Situation, best_action, hand_values
from bjcalc.engine.weights import Number
from bjcalc.game.cards import RANKS
from bjcalc.game.chart import Chart
from bjcalc.game.hand import DRAWING, Action, Hand, natural_hole
from bjcalc.game.rules import Rules, Splits
from bjcalc.game.shoe import Shoe
from bjcalc.progress import track

Left = tuple[int, ...]


class Definition:
    """One game against one upcard."""

    def __init__(
        self,
        rules: Rules,
        shoe: Shoe,
        up: int,
        splits: Splits,
        *,
        exact: bool,
        chart: Chart | None = None,
    ) -> None:
        self.rules, self.shoe, self.up, self.splits, self.chart = rules, shoe, up, splits, chart
        self.number: Callable[[Fraction | int], Number] = Fraction if exact else float
        self.start = self.take(shoe.counts, up)
        self._memos = []
        for method in ("dealer_draws", "stand", "action", "choice"):
            self._memos.append(cache(getattr(self, method)))
            setattr(self, method, self._memos[-1])

    def forget(self) -> None:
        for memo in self._memos:
            memo.cache_clear()

    def take(self, left: Left, card: int, copies: int = 1) -> Left:
        if self.shoe.infinite or not copies:
            return left
        return (*left[: card - 1], left[card - 1] - copies, *left[card:])

    def chance(self, left: Left, card: int) -> Number:
        return self.number(left[card - 1] if card else 0) / sum(left)

    def draws(self, left: Left) -> Iterator[tuple[int, Number]]:
        size = self.number(sum(left))
        return ((card, count / size) for card, count in enumerate(left, 1) if count)

    def natural(self, left: Left) -> Number:
        return self.chance(left, natural_hole(self.up))

    def at_risk(self, left: Left) -> Number:
        """The chance that a hand's own bet is settled, not the box as a whole."""
        return 1 - (0 if self.rules.natural_takes_all(self.up) else self.natural(left))

    def dealer_draws(self, left: Left, total: int, soft: bool, against: int) -> Number:
        """What the player's total wins when the dealer draws to this one."""
        dealer = Hand(total, soft, size=2)
        return sum(
            chance * self.dealer_holds(left, card, dealer.add(card), against)
            for card, chance in self.draws(left)
        )

    def dealer_holds(self, left: Left, drawn: int, dealer: Hand, against: int) -> Number:
        total, soft = dealer.total, dealer.soft
        if self.rules.dealer_draws(total, soft):
            return self.dealer_draws(self.take(left, drawn), total, soft, against)
        return 1 if total > 21 or against > total else -(against < total)

    def stand(self, left: Left, hand: Hand) -> Number:
        if hand.busted:
            return -self.at_risk(left)
        live = 1 - self.natural(left)
        lost_to_natural = self.at_risk(left) - live
        if self.rules.is_charlie(hand):
            return live - lost_to_natural
        return -lost_to_natural + sum(
            chance * self.dealer_holds(left, hole, Hand.of([self.up, hole]), max(hand.total, 16))
            for hole, chance in self.draws(left)
            if hole != natural_hole(self.up)
        )

    def action(self, action: Action, left: Left, hand: Hand, unseen: int) -> Number:
        """Stand, hit or double, with `unseen` pair cards out that no choice depends on."""
        if action == "stand":
            return self.stand(left, hand)
        drawn = [(p, self.take(left, card), hand.add(card)) for card, p in self.draws(left)]
        if action == "double":
            return 2 * sum(p * self.stand(rest, grown) for p, rest, grown in drawn)
        return sum(p * self.play(rest, grown, unseen) for p, rest, grown in drawn)

    def play(self, left: Left, hand: Hand, unseen: int) -> Number:
        """The hand played on, without splitting or surrendering."""
        choice = self.choice(self.take(left, hand.split_from, -unseen), hand)
        return self.action(choice, left, hand, unseen)

    def choice(self, left: Left, hand: Hand) -> Action:
        legal = self.rules.legal_actions(hand, self.up)
        legal = tuple(action for action in legal if action in DRAWING)
        if self.chart:
            return self.chart.action(hand, self.up, legal)
        if hand.split_from and self.splits == "cdz":
            left, hand = self.take(left, hand.split_from, -1), hand._replace(split_from=0)
        return best_action({action: self.action(action, left, hand, 0) for action in legal})

    def split(self, left: Left, pair: int, limit: int, unseen: int) -> Number:
        """Two hands of one pair card each, with every new pair resplit up to `limit` hands."""
        lone = Hand.of([pair], split_from=pair)

        def any_card(left: Left, unseen: int) -> Number:
            return self.action("hit", left, lone, unseen)

        def pair_card(then: Callable[[Left, int], Number], left: Left, unseen: int) -> Number:
            chance = self.chance(left, pair)
            return chance and chance * then(self.take(left, pair), unseen + 1)

        def other_card(left: Left, unseen: int) -> Number:
            paired = pair_card(lambda rest, _: self.play(rest, lone.add(pair), unseen), left, 0)
            return any_card(left, unseen) - paired

        def beside(others: int, hand: Callable[[Left, int], Number]) -> Callable[..., Number]:
            """`hand`, in the deals where `others` more hands drew anything but the pair card."""
            if not others:
                return hand
            fewer = beside(others - 1, hand)
            return lambda left, unseen: fewer(left, unseen) - pair_card(fewer, left, unseen)

        def deal(hands: int, passed: int, left: Left, unseen: int) -> Number:
            """`passed` of the hands have a second card that is no pair card."""
            if hands not in (passed, limit):
                resplit = pair_card(lambda *rest: deal(hands + 1, passed, *rest), left, unseen)
                return resplit + deal(hands, passed + 1, left, unseen)
            dealt = passed and passed * beside(passed - 1, other_card)(left, unseen)
            waiting = hands - passed
            return dealt + (waiting and waiting * beside(passed, any_card)(left, unseen))

        return deal(2, 0, left, unseen)

    def action_values(self, situation: Situation) -> dict[Action, Number]:
        """Each legal action's value before the peek."""
        hand, left = situation.hand, self.left(situation)
        natural, half = self.natural(left), self.number(Fraction(1, 2))
        if hand.natural:
            return {"stand": self.number(self.rules.natural_pays) * (1 - natural)}
        box_lost = 1 - self.at_risk(left)

        def value(action: Action) -> Number:
            if action == "surrender":
                return -half if self.rules.early_surrender else -half * (1 + natural)
            if action == "split":
                others = int(situation.after_split)
                limits = range(2, self.rules.hand_limit(hand.pair) - others + 1)
                limits = limits[-1:] if self.chart else limits
                return max(self.split(left, hand.pair, n, others) for n in limits) - box_lost
            return self.action(action, left, hand, 0) - box_lost

        legal = track(situation.legal_actions(self.rules), "Recursion on a hand")
        return {action: self.number(0) + value(action) for action in legal}

    def left(self, situation: Situation) -> Left:
        return self.shoe.left_after(situation.out)

    def round(self) -> Number:
        """The value of a round with this upcard."""
        total = self.number(0)
        for first, p in self.draws(self.start):
            for second, q in self.draws(self.take(self.start, first)):
                deal = Situation(cards=(first, second), up=self.up)
                values = self.action_values(deal)
                chosen = self.chart and self.chart.action(deal.hand, self.up, tuple(values))
                total += p * q * values[chosen or best_action(values)]
        return total


def define_hand(
    rules: Rules, shoe: Shoe, situation: Situation, splits: Splits, *, exact: bool
) -> HandValues:
    game = Definition(rules, shoe, situation.up, splits, exact=exact)
    natural = game.natural(game.left(situation))
    return hand_values(rules, situation, game.action_values(situation), natural)


def define_ev(
    rules: Rules, shoe: Shoe, splits: Splits, chart: Chart | None, *, exact: bool
) -> Number:
    total: Number = 0
    for up in track([rank for rank in RANKS if shoe.count(rank)], "Recursion"):
        game = Definition(rules, shoe, up, splits, exact=exact, chart=chart)
        total += game.chance(shoe.counts, up) * game.round()
        game.forget()
    return total
