"""Settling one round, and listing its legal actions, for an engine's tests or a learning agent."""

from collections.abc import Iterable
from dataclasses import dataclass

from bjcalc.arguments import public
from bjcalc.check.logs.replay import Replay, replay, replays_of_hands
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.game.cards import ACE, Cards
from bjcalc.game.round import Step, insurance_net
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe, require_cards
from bjcalc.readers.logs.read_rounds import read_actions, read_cards, read_player


@dataclass(frozen=True, kw_only=True)
class Settlement:
    """How one round is settled.

    Attributes:
        net: The round's gain in initial bets, with any insurance.
        totals: The final total of each of the player's hands.
        dealer_total: The dealer's final total.
    """

    net: float
    totals: tuple[int, ...]
    dealer_total: int


@public
def settle(
    rules: Rules,
    player: Cards,
    dealer: Cards,
    actions: str | Iterable[str] = "",
    *,
    insurance: bool = False,
) -> Settlement:
    """What one round pays under the rules.

    A whole round, given as in a log. One that the rules forbid raises `ImpossibleError`.
    """
    replayed = _replayed(rules, player, dealer, actions)
    if replayed.fault:
        raise ImpossibleError(replayed.fault[1])
    outcome = replayed.outcome
    assert outcome
    if insurance and outcome.shown != (ACE,):
        raise ImpossibleError("insurance is offered only against an ace")
    return Settlement(
        net=outcome.net + (insurance_net(rules, outcome) if insurance else 0.0),
        totals=tuple(bet.hand.total for bet in outcome.bets),
        dealer_total=outcome.dealer.total,
    )


@public
def legal_actions(
    rules: Rules, player: Cards, dealer: Cards, actions: str | Iterable[str] = ""
) -> tuple[Step, ...]:
    """What the player may do after these actions; nothing, once the player has no choice left.

    The dealer's upcard is enough. Cards that no action has drawn yet are ignored.
    """
    replayed = _replayed(rules, player, dealer, actions)
    if replayed.play.offer is None:
        assert replayed.fault
        raise ImpossibleError(replayed.fault[1])
    return replayed.play.offer


def _replayed(rules: Rules, player: Cards, dealer: Cards, actions: str | Iterable[str]) -> Replay:
    def as_logged(cards_or_steps: object) -> object:
        return (
            list(cards_or_steps)
            if isinstance(cards_or_steps, Iterable) and not isinstance(cards_or_steps, str)
            else cards_or_steps
        )

    steps = read_actions(as_logged(actions))
    cards, hands = read_player(as_logged(player), steps)
    ranks = tuple(card.rank for card in read_cards(as_logged(dealer)))
    if len(cards) < 2 or not ranks:
        raise InputError("a round needs the player's two cards and the dealer's upcard")
    require_cards(Shoe.of(rules), [*ranks, *(card.rank for card in cards)])
    if hands:
        return replays_of_hands(rules, hands, ranks, steps)[0][1]
    return replay(rules, cards, ranks, steps)
