"""The course of one round at one box, from the deal to the settlement."""

from typing import NamedTuple, Protocol

from bjcalc.game.hand import Action, Hand
from bjcalc.game.rules import Rules

INSURANCE_STAKE, INSURANCE_PAYS = 0.5, 2
"""Against an ace: half the bet, paid 2 to 1 on the dealer's natural."""


class Table(Protocol):
    """Where a round's cards and choices come from: a shoe, a stacked deck or a log."""

    def player_card(self) -> int: ...

    def dealer_card(self) -> int: ...

    def decide(self, cards: list[int], hand: Hand, up: int, legal: tuple[Action, ...]) -> Action:
        """Pick a legal action. Also called when standing is all that is left."""

    def surrenders_early(self, cards: list[int], hand: Hand, up: int) -> bool:
        """Asked in place of `decide` when the peek is about to end the round."""


class Bet(NamedTuple):
    """A finished hand and what rides on it, in initial bets."""

    hand: Hand
    stake: int = 1
    surrendered: bool = False


class Outcome(NamedTuple):
    bets: tuple[Bet, ...]
    up: int
    dealer: Hand
    dealer_played: bool
    """Whether a hand was left for the dealer to draw against."""
    net: float
    """The box's gain in initial bets, without insurance."""


def play_round(rules: Rules, table: Table) -> Outcome:
    """Deal player, upcard, player, hole card; play the box; let the dealer draw; settle."""
    first, up, second = table.player_card(), table.dealer_card(), table.player_card()
    dealer = Hand().add(up).add(table.dealer_card())
    cards, hand = [first, second], Hand().add(first).add(second)
    if dealer.natural and rules.peeks(up):
        offered = rules.early_surrender and "surrender" in rules.legal_actions(hand, up)
        bets = [Bet(hand, surrendered=offered and table.surrenders_early(cards, hand, up))]
    else:
        bets = _play_box(rules, table, cards, hand, up)
    played = not dealer.natural and any(_contests(rules, bet) for bet in bets)
    while played and rules.dealer_draws(dealer.total, dealer.soft):
        dealer = dealer.add(table.dealer_card())
    return Outcome(tuple(bets), up, dealer, played, _settle_box(rules, bets, up, dealer))


def insurance_net(outcome: Outcome) -> float:
    """What insurance adds to the round's net, in initial bets."""
    return INSURANCE_STAKE * (INSURANCE_PAYS if outcome.dealer.natural else -1)


def _play_box(rules: Rules, table: Table, cards: list[int], hand: Hand, up: int) -> list[Bet]:
    """Play hand after hand. A split hand gets its second card when its turn comes."""
    bets: list[Bet] = []
    hands = 1
    while len(bets) < hands:
        action: Action = "stand"
        if not hand.busted:
            action = table.decide(cards, hand, up, rules.legal_actions(hand, up, hands))
        if action in ("hit", "double"):
            cards = [*cards, table.player_card()]
            hand = hand.add(cards[-1])
        if action == "hit":
            continue
        if action == "split":
            hands += 1
        else:
            bets.append(Bet(hand, 1 + (action == "double"), action == "surrender"))
        if len(bets) < hands:
            cards = [cards[0], table.player_card()]
            hand = Hand.of(cards, split_from=cards[0])
    return bets


def _contests(rules: Rules, bet: Bet) -> bool:
    """Whether the dealer's draws can still decide this bet."""
    hand = bet.hand
    return not (bet.surrendered or hand.busted or hand.natural or rules.is_charlie(hand))


def _settle_box(rules: Rules, bets: list[Bet], up: int, dealer: Hand) -> float:
    first = bets[0]
    if first.surrendered:
        return -1 if dealer.natural and not rules.early_surrender else -0.5
    if first.hand.natural:
        return 0 if dealer.natural else float(rules.natural_pays)
    if dealer.natural:
        return -sum(bet.stake for bet in bets) if rules.natural_takes_all(up) else -1
    return sum(bet.stake * _showdown(rules, bet.hand, dealer) for bet in bets)


def _showdown(rules: Rules, hand: Hand, dealer: Hand) -> int:
    if hand.busted:
        return -1
    if dealer.busted or rules.is_charlie(hand):
        return 1
    return (hand.total > dealer.total) - (hand.total < dealer.total)
