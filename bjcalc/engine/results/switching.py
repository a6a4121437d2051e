"""What only Switch has: the product of its two hands, and a table for when to switch."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.payoffs import NATURAL
from bjcalc.engine.results.final_hands import FinalHands, ProductSum, played_hands, settling
from bjcalc.engine.results.joint import Product, mean_product
from bjcalc.engine.solution import Solution
from bjcalc.engine.solve.plan import Plan
from bjcalc.engine.solve.switch import CARDS_OF, KEPT, SWITCHED, Pairing, SwitchPlay
from bjcalc.game.dealer import Shown
from bjcalc.game.hand import DEALS, Hand
from bjcalc.numeric import Array, ratio_or_zero
from bjcalc.progress import track

POINTS_A_BET = 100


def product_of_both_hands(play: SwitchPlay) -> float:
    """The mean of the first hand's net times the second's."""
    total = _peeked_product(play)
    for column in track(range(len(play.game.showings)), "Both hands"):
        if products := _products(play, column):
            total += mean_product(play.masses, column, products)
    return float(total)


def _peeked_product(play: SwitchPlay) -> float:
    """A natural that the peek finds settles both hands as they were dealt."""
    game, states = play.game, play.game.deals.state[: len(DEALS)]
    net = game.payoffs.net[game.payoffs.box[0, game.graph.kind[states]], :, NATURAL].astype(float)
    total = 0.0
    for other, cards in enumerate(DEALS):
        masses = play.masses.beside(cards)
        natural = masses.dealt(masses.rows(states)) - masses.contested(masses.rows(states))
        total += (play.dealt[other, : len(DEALS)] * natural * net * net[other]).sum()
    return total


def _products(play: SwitchPlay, column: int) -> list[Product]:
    """Each two hands that are played together, with nets by outcome in place of settlements."""
    counts, net = play.pairs(play.switches)[..., column], settling(play.game, column).net
    # With one column of each plan side by side, a single pass follows a deal beside all others.
    choice = np.stack([plan.choice[:, column] for plan in play.plans], axis=1)
    limit = np.stack([plan.limit[:, column] for plan in play.plans], axis=1)
    finals: dict[tuple[int, int], FinalHands] = {}
    distinct: dict[bytes, FinalHands] = {}  # a deal is played alike beside most other hands
    for deal in np.flatnonzero(counts.any(1)).tolist():
        others = np.unique(CARDS_OF[counts[deal] > 0])
        played = np.zeros((len(CARDS_OF), len(others)))
        played[deal] = 1
        by_other = played_hands(
            Plan(play.masses, choice.take(others, 1), limit[:, others], played, played)
        )
        for other, hands in zip(others, by_other, strict=True):
            paid = hands.paid(net)
            finals[deal, other] = distinct.setdefault(paid.digest, paid)
    pairs = ProductSum()
    for first, second in np.argwhere(np.triu(counts)):
        times = counts[first, second] * (1 if first == second else 2)
        pairs.add(finals[first, CARDS_OF[second]], [finals[second, CARDS_OF[first]].times(times)])
    return pairs.products()


def switch_rate(play: SwitchPlay) -> float:
    return float((play.switches * play.weight[KEPT.second, KEPT.first]).sum())


class SwitchTable(NamedTuple):
    """Add up the points of the two hands as dealt, and as switched; switch if that gives more."""

    points: Mapping[Hand, Mapping[Shown, int]]
    """A hand's mean value in hundredths of a bet. Hands go by total, pair and natural alone."""
    ev: float
    """The round's value when the table is followed."""


def switch_table(solved: Solution) -> SwitchTable | None:
    play, game = solved._play, solved._play.game
    if not isinstance(play, SwitchPlay):
        return None
    kinds = [game.kinds.hands[kind] for kind in game.graph.kind[game.deals.state]]
    hands = [kind._replace(ranks=()) for kind in kinds]
    # Deals that the table cannot tell apart share one mean, over every way that they can be played.
    member = np.array([[one == other for one in hands] for other in hands])
    either = (play.pairs(play.switches) + play.pairs(~play.switches)).transpose(1, 0, 2)
    mass, weight = (member @ (either * by[CARDS_OF]).sum(0) for by in (play.played, play.weight))
    points = np.rint(POINTS_A_BET * ratio_or_zero(mass, weight)).astype(int)

    def total(pairing: Pairing) -> Array:
        both: Array = points[pairing.first] + points[pairing.second]
        return both

    by_hand = {
        hand: {
            shown: int(points[deal, c]) for c, shown in enumerate(game.showings) if weight[deal, c]
        }
        for deal, hand in enumerate(hands)
    }
    return SwitchTable(by_hand, float(play.column_masses(total(SWITCHED) > total(KEPT)).sum()))
