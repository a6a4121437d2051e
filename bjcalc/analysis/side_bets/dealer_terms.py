"""The terms of a bet on the dealer's final hand."""

from typing import Any

import numpy as np

from bjcalc.analysis.side_bets.bet_terms import NO_DRAW, BetTerms
from bjcalc.analysis.side_bets.cases import (
    CARDS,
    COLOUR_OF_SUIT,
    FACES,
    MIXED,
    NO_ROW,
    VALUE_OF,
    Cases,
    by_value,
    first_rows,
    function_rows,
)
from bjcalc.engine.results.dealer_chances import dealer_hands
from bjcalc.game.cards import ACE, PLAIN_CARDS, RANKS, SUITS, TEN, Card
from bjcalc.game.dealer import Dealer
from bjcalc.game.rules.conditions import COLOURS
from bjcalc.game.side_bets.definition import SideBetDefinition, SideRow
from bjcalc.numeric import Array

_POOLS = (SUITS, *COLOURS.values(), *((suit,) for suit in SUITS))
"""The suits that a hand may be drawn from: any, one colour's, or just one."""


def dealer_terms(bet: SideBetDefinition, dealer: Dealer) -> BetTerms:
    """A term for each of the dealer's hands, each pool of suits, and each row that pays them.

    The pools are nested, as a hand of one suit is also of one colour. So each pool adds its hands
    to the row that pays them, and subtracts them from the row that the next wider pool gave them.
    The player's natural is two more draws, which move a hand between rows in the same way.
    """
    counts, orderings = dealer_hands(dealer)  # [hand, rank - 1] and [hand, upcard - 1]
    hand, up = np.nonzero(orderings)
    pools, rows = _POOLS if bet.sees_suits else _POOLS[:1], list(bet.rows)
    if callable(bet.pays):
        cards = map(_plain_cards, counts[hand].tolist(), (up + 1).tolist())
        rows, row = function_rows(bet.pays, list(cards))
        paid = [[row], [row]]
    else:
        paid = [
            [_first_rows(rows, counts[hand], up + 1, pool, natural=natural) for pool in pools]
            for natural in (False, True)
        ]

    # [whether the player has a natural, pool, hand, row], where the last row is `NO_ROW`
    ways = np.zeros((2, len(pools), len(counts), len(rows) + 1), int)
    for its_ways, row_by_pool in zip(ways, paid, strict=True):
        for index, pool in enumerate(pools):
            np.add.at(its_ways[index], (hand, row_by_pool[index]), orderings[hand, up])
            if wider := [earlier for earlier in range(index) if set(pool) < set(pools[earlier])]:
                np.add.at(its_ways[index], (hand, row_by_pool[wider[-1]]), -orderings[hand, up])
    ways[1] = 2 * (ways[1] - ways[0])  # the ace and the ten come in either order
    natural, pool_of, hand_of, row = np.nonzero(ways[..., :NO_ROW])

    rank, taken, is_drawn = (by_hand[:, hand_of] for by_hand in _draws_by_rank(counts))
    in_pool = np.array([[card.suit in pool for card in CARDS] for pool in pools])  # [pool, card]
    of_rank = np.equal.outer(RANKS, VALUE_OF)  # [rank - 1, card]
    groups = (in_pool[:, None] & of_rank).reshape(-1, len(CARDS))
    drawn = np.where(is_drawn, pool_of * len(RANKS) + rank, NO_DRAW)
    taken = np.where(is_drawn, taken, 0)
    if natural.any():  # the first pool's groups are the ranks in any suit
        ace_and_ten = np.array([[ACE - 1], [TEN - 1]])
        drawn = np.vstack([drawn, np.where(natural, ace_and_ten, NO_DRAW)])
        taken = np.vstack([taken, natural * counts[hand_of, ace_and_ten]])
    return BetTerms(rows, groups, drawn, taken, ways[natural, pool_of, hand_of, row], row)


def _draws_by_rank(counts: Array) -> tuple[Array, Array, Array]:
    """Lay out each hand's cards from the lowest rank up, as three arrays of [draw, hand].

    They are the card's rank less 1, the cards of that rank before it, and whether the hand is long
    enough to have that draw.
    """
    ends = counts.cumsum(1)  # [hand, rank - 1]: the draw after the last of that rank
    starts, sizes = ends - counts, ends[:, -1]
    draw = np.arange(sizes.max())[:, None]
    rank = np.minimum((draw[..., None] >= ends).sum(2), len(RANKS) - 1)
    taken = draw - starts[np.arange(len(counts)), rank]
    return rank, taken, draw < sizes


def _first_rows(
    rows: list[SideRow], counts: Array, up: Array, pool: tuple[str, ...], *, natural: bool
) -> Array:
    """For the hands as they are when drawn from this pool, and from no narrower one."""
    faces = np.zeros((len(FACES), len(up)), np.int8)
    faces[: len(RANKS)] = counts.T
    suit = SUITS.index(pool[0]) if len(pool) == 1 else MIXED
    colour = COLOUR_OF_SUIT[SUITS.index(pool[0])] if len(pool) < len(SUITS) else MIXED
    cases = Cases(faces, np.array(suit), np.array(colour))
    beside = {"natural": natural, "dealer_natural": cases.natural, "dealer_up": up}

    def meet(_row: SideRow, name: str, wanted: Any) -> Any:
        return beside[name] == wanted if name in beside else cases.meet(name, wanted)

    return first_rows(list(map(by_value, rows)), meet, len(up))


def _plain_cards(counts: list[int], up: int) -> tuple[Card, ...]:
    """A dealer's hand as a pay function gets it: without suits, and with the upcard first."""
    ranks = [rank for rank, count in zip(RANKS, counts, strict=True) for _ in range(count)]
    return tuple(PLAIN_CARDS[rank] for rank in sorted(ranks, key=lambda rank: rank != up))
