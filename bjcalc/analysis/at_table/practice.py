"""Dealing to a player who practises."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from random import Random
from typing import NamedTuple

from bjcalc.analysis.at_table.judging import practice_chart, topic_of
from bjcalc.analysis.at_table.seat import DEALER, FACE_DOWN, PLAYER, Seat
from bjcalc.errors import unknown
from bjcalc.game.cards import RANKS, Card
from bjcalc.game.charts.chart import rows_consulted
from bjcalc.game.charts.rows import column_of
from bjcalc.game.dealer import Shown
from bjcalc.game.hand import DEALS, Hand, orders
from bjcalc.game.moves import Action
from bjcalc.game.penetration import PENETRATION
from bjcalc.game.rules.rules import Rules
from bjcalc.game.running_out import lasts, most_hands
from bjcalc.game.shoe import chance_of_cards

OFFERS = ("any", "close", "hard", "soft", "pair")
"""Hands as they come; the close and the costly ones; or one part of the chart."""

_RETURN_SHARE = 1 / 3
"""The share of deals that go to missed hands, while there are any."""
_CLOSE = 0.05
"""A hand is close if its best play leads the next by less, in bets. It is costly if hitting to 17,
as the dealer does, loses more."""


class _Opening(NamedTuple):
    """The player's first two cards, and what the dealer shows."""

    cards: tuple[int, int]
    shown: Shown
    topic: str


def start_round(seat: Seat, offer: str, missed: Collection[str], random: Random) -> float:
    """Deal an opening of those offered, with the `missed` topics more often.

    Returns the round's weight: its chance as cards come, over its chance here. So a mean of
    weighted costs is what the mistakes on the offered hands add to the house edge.
    """
    openings = _openings(seat.rules, offer)
    if seat.steps:
        seat.take("next")
    chances = _chances(seat, openings)
    if _is_spent(seat) or not any(chances):
        seat.take("shuffle")
        chances = _chances(seat, openings)
    of_missed = [p if o.topic in missed else 0 for o, p in zip(openings, chances, strict=True)]
    offered, returning = sum(chances), sum(of_missed)
    share = _RETURN_SHARE if returning else 0
    shares = [
        (1 - share) * chance / offered + (share * again / returning if again else 0)
        for chance, again in zip(chances, of_missed, strict=True)
    ]
    (pick,) = random.choices(range(len(openings)), shares)
    opening = openings[pick]
    for place, ranks in ((PLAYER, opening.cards), (DEALER, opening.shown)):
        for rank in random.sample(ranks, len(ranks)):
            seat.take(f"{place}{_draw(seat, random, rank)}")
    for _ in range(2 - len(opening.shown)):
        seat.take(f"{FACE_DOWN}{_draw(seat, random)}")
    deal_on(seat, random)
    return chances[pick] / shares[pick]


def choose(seat: Seat, choice: str, random: Random) -> None:
    """Take the player's choice, unless it declined early surrender and the peek ends the round."""
    if choice in ("surrender", "insure", "decline") or not _peek_finds_natural(seat):
        seat.take(choice)
    else:
        _turn_over(seat)
    deal_on(seat, random)


def deal_on(seat: Seat, random: Random) -> None:
    """Until the player has a choice, or the round is settled."""
    while not seat.round.may_insure and (state := seat.round).wanted != "nothing":
        if _peek_finds_natural(seat) and not (
            seat.rules.early_surrender and "surrender" in state.choices
        ):
            _turn_over(seat)
        elif state.wanted == "player's card":
            seat.take(f"{PLAYER}{_draw(seat, random)}")
        elif state.wanted == "dealer's card":
            seat.take(f"{DEALER}{seat.face_down[0] if seat.face_down else _draw(seat, random)}")
        else:
            return


def _peek_finds_natural(seat: Seat) -> bool:
    ranks = [card.rank for card in (*seat.given.dealer, *seat.face_down)]
    return seat.round.awaits_peek and Hand.of(ranks).natural


def _turn_over(seat: Seat) -> None:
    for card in list(seat.face_down):
        seat.take(f"{DEALER}{card}")


def _draw(seat: Seat, random: Random, rank: int | None = None) -> Card:
    deck, shoe = seat.rules.deck, seat.full_shoe
    cards = [card for each in ([rank] if rank else RANKS) for card in deck.cards_of(each)]
    if shoe.infinite:
        return random.choice(cards)
    gone = Counter([*seat.cards_out, *seat.face_down])
    return random.choices(cards, [deck.copies - gone[card] for card in cards])[0]


def _is_spent(seat: Seat) -> bool:
    full, rules = seat.full_shoe, seat.rules
    left = full.without(map(str, seat.cards_out))
    has_enough = lasts(left, most_hands(full, rules), play_21=rules.play_21)
    return len(seat.cards_out) >= PENETRATION * full.size or (not has_enough and left != full)


def _chances(seat: Seat, openings: list[_Opening]) -> list[float]:
    shoe = seat.full_shoe.without(map(str, seat.cards_out))
    return [
        orders(cards) * orders(shown) * float(chance_of_cards(shoe, (*cards, *shown)))
        for cards, shown, _ in openings
    ]


@lru_cache(maxsize=16)
def _openings(rules: Rules, offer: str) -> list[_Opening]:
    if offer not in OFFERS:
        raise unknown("kind of hand", offer, OFFERS)
    hands = {cards: Hand.of(cards) for cards in DEALS}
    return [
        _Opening(cards, shown, topic_of(hand, shown))
        for cards, hand in hands.items()
        for shown in rules.dealer.showings
        if offer == "any" or (not hand.natural and _is_offered(rules, offer, hand, shown))
    ]


def _is_offered(rules: Rules, offer: str, hand: Hand, shown: Shown) -> bool:
    if offer != "close":
        return topic_of(hand, shown).startswith(offer)
    valued = practice_chart(rules)
    cell = valued.values.get((rows_consulted(valued.chart, hand)[0], column_of(shown)))
    if not cell or len(ev := cell[0].ev) < 2:
        return False
    best, second, *_ = sorted(ev.values(), reverse=True)
    as_dealer: Action = "hit" if rules.dealer.draws(hand.total, hand.soft) else "stand"
    return best - second < _CLOSE or best - ev.get(as_dealer, best) > _CLOSE
