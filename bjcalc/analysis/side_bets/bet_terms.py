"""A side bet's lines as polynomials in the cards of the shoe.

A term is a run of draws, each from some *group* of the 52 cards, of which some are already taken.
Its chance is the product of the cards left in each group, over the same for the whole shoe.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import perm
from typing import Any, NamedTuple

import numpy as np

from bjcalc.analysis.side_bets.cases import (
    COLOUR_OF_SUIT,
    FACES,
    MIXED,
    NO_ROW,
    VALUES,
    Cases,
    by_value,
    function_rows,
)
from bjcalc.errors import InputError
from bjcalc.game.cards import ACE, PLAIN_CARDS, RANKS, SUITS, TEN, Card
from bjcalc.game.dealer import Dealer
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.rules.conditions import COLOURS
from bjcalc.game.side_bets.definition import SideBetDefinition, SideRow
from bjcalc.numeric import Array

CARDS = tuple(Card(face, suit) for face in FACES for suit in SUITS)
FACE_OF, SUIT_OF = np.divmod(np.arange(len(CARDS)), len(SUITS))
VALUE_OF = VALUES[FACE_OF]
NO_DRAW = -1
"""Pads a term that is shorter than the longest. As an index, it picks an appended factor of 1."""
_PRODUCTS_AT_ONCE = 200_000


class BetTerms(NamedTuple):
    rows: Sequence[SideRow]
    groups: Array
    """[group, card]: whether it belongs."""
    drawn: Array
    """[draw, term]: the group."""
    taken: Array
    """[draw, term]: the group's cards that earlier draws have taken."""
    ways: Array
    """[term]: its number of orderings. A negative one subtracts cases from another term."""
    row: Array
    """[term]: the row that pays it."""

    @property
    def sizes(self) -> Array:
        """[term]: its number of draws."""
        return (self.drawn != NO_DRAW).sum(0)  # type: ignore[no-any-return]

    def chances(self, shoe: Array, *, infinite: bool) -> list[Fraction]:
        """Each row's exact chance, given the shoe's 52 counts."""
        left = np.append(self.groups @ shoe, 1)[self.drawn] - (0 if infinite else self.taken)
        size, sizes = int(shoe.sum()), self.sizes
        wide = len(self.drawn) > 4  # too many draws for 64 bits
        weights = self.ways * left.astype(object if wide else np.int64).prod(0)
        sums = np.zeros((len(self.rows), len(self.drawn) + 1), weights.dtype)
        np.add.at(sums, (self.row, sizes), weights)
        orders = [size**n if infinite else perm(size, n) for n in range(sums.shape[1])]
        return [
            sum((Fraction(int(w), n) for w, n in zip(row, orders, strict=True) if w), Fraction(0))
            for row in sums
        ]

    def values(self, shoes: Array, nets: Sequence[Fraction]) -> Array:
        """The bet's value in floats, for each of many finite shoes of 52 counts."""
        gains, sizes = (np.array(nets, float) + 1)[self.row] * self.ways, self.sizes
        by_size = (sizes == np.arange(len(self.drawn) + 1)[:, None]) * gains  # [size, term]
        step, values = max(_PRODUCTS_AT_ONCE // max(len(gains), 1), 1), []
        for start in range(0, len(shoes), step):
            batch = shoes[start : start + step].T.astype(float)
            counts = np.concatenate([self.groups @ batch, np.ones_like(batch[:1])])
            weights = np.ones((len(gains), batch.shape[1]))
            for drawn, taken in zip(self.drawn, self.taken, strict=True):
                weights *= counts[drawn] - taken[:, None]
            left = np.maximum(batch.sum(0) - np.arange(len(self.drawn))[:, None], 1)
            orders = np.cumprod([np.ones_like(left[0]), *left], axis=0)
            values.append((by_size @ weights / orders).sum(0) - 1)
        return np.concatenate(values)

    def formulas(self, deck: Array, decks: Any) -> list[Any]:
        """Each row's chance as a formula in the symbol `decks`. Like terms are added first."""
        per_deck = np.append(self.groups @ deck, 0)[self.drawn]
        shapes = np.concatenate([self.row[None], self.sizes[None], per_deck, self.taken]).T
        distinct_shapes, shape_of = np.unique(shapes, axis=0, return_inverse=True)
        chances = [0 * decks] * len(self.rows)
        for (row, size, *draws), ways in zip(
            distinct_shapes.tolist(), np.bincount(shape_of.ravel(), self.ways), strict=True
        ):
            chance = int(ways) + 0 * decks
            for n in range(size):
                chance *= (draws[n] * decks - draws[len(per_deck) + n]) / (
                    int(deck.sum()) * decks - n
                )
            chances[row] += chance
        return chances


_CARDS_SEEN = {
    "hand": "the player's first two cards",
    "three": "the player's first two cards and the upcard",
    "dealer": "the dealer's final hand",
}


@lru_cache(maxsize=32)
def terms_of(bet: SideBetDefinition, dealer: Dealer) -> BetTerms:
    """A row that no cards can reach is refused, whatever the shoe and the soft-17 rule."""
    terms = _dealer_terms(bet, dealer) if bet.on == "dealer" else _first_card_terms(bet)
    unreached = set(range(len(terms.rows))) - set(terms.row.tolist())
    if unreached and bet.on == "dealer":
        for soft_17 in (False, True):
            other = dealer._replace(hits_soft_17=soft_17, max_cards=None)
            unreached -= set(_dealer_terms(bet, other).row.tolist())
    if unreached:
        raise InputError(
            f"{bet.name}: pays, row {min(unreached) + 1}: it can never apply, as no cards meet it "
            f"that earlier rows leave; a bet on {bet.on!r} sees only {_CARDS_SEEN[bet.on]}"
        )
    return terms


def _first_card_terms(bet: SideBetDefinition) -> BetTerms:
    """The player's two cards and any upcard, among the kinds of card that the bet tells apart."""
    face_or_value = FACE_OF if bet.sees_faces else VALUE_OF
    kind = face_or_value * len(SUITS) + (SUIT_OF if bet.sees_suits else 0)  # [card]
    _, examples = np.unique(kind, return_index=True)  # [group]: one of its cards
    groups = kind[examples, None] == kind
    drawn = np.indices((len(examples),) * (3 if bet.sees_upcard else 2), np.int8)
    drawn = drawn[:, drawn[0] <= drawn[1]].astype(int)  # one order of the player's two cards
    ways = np.where(drawn[0] == drawn[1], 1, 2)
    taken = np.array([(drawn[:draw] == drawn[draw]).sum(0) for draw in range(len(drawn))])
    cards = examples[drawn]
    if callable(bet.pays):
        # A function may tell the first card from the second, so it sees both orders.
        swapped = [1, 0, *range(2, len(drawn))]
        hands = [
            tuple(CARDS[card] for card in hand)
            for hand in np.hstack([cards, cards[swapped]]).T.tolist()
        ]
        rows, row = function_rows(bet.pays, hands)
        ways = np.concatenate([np.ones_like(ways), ways - 1])
        return _paid(BetTerms(rows, groups, np.tile(drawn, 2), np.tile(taken, 2), ways, row))
    cases = _first_cards(cards, 3 if bet.on == "three" else 2)
    terms = BetTerms(bet.rows, groups, drawn, taken, ways, cases.first_rows(bet.rows))
    if not any("dealer_natural" in dict(row.conditions) for row in bet.rows):
        return _paid(terms)
    cases.dealer_natural = np.isin(cases.up, (ACE, TEN))
    return _paid(_with_hole_card(terms, VALUE_OF[cards], cases.first_rows(bet.rows)))


def _first_cards(cards: Array, count: int) -> Cases:
    """`cards` is [draw, case]. The bet is on the first `count` draws, and the upcard comes last."""
    face, suit = FACE_OF[cards], SUIT_OF[cards]
    faces = np.zeros((len(FACES), cards.shape[1]), np.int8)
    for drawn_face in face[:count]:
        faces[drawn_face, np.arange(len(drawn_face))] += 1
    suits, colours = suit[:count], COLOUR_OF_SUIT[suit[:count]]
    cases = Cases(faces, _shared(suits), _shared(colours), up=VALUE_OF[cards[-1]])
    cases.matches = (face[:2] == face[-1]).sum(0)
    cases.suited_matches = (cards[:2] == cards[-1]).sum(0)
    return cases


def _shared(by_draw: Array) -> Array:
    """From [draw, case] to [case]: the value that all draws have, or `MIXED`."""
    return np.where((by_draw == by_draw[0]).all(0), by_draw[0], MIXED)


def _with_hole_card(terms: BetTerms, values: Array, row_on_natural: Array) -> BetTerms:
    """Add the hole card to the terms that another row pays if the dealer has a natural.

    Each gets two copies with that fourth draw. One is added to the other row, and one is
    subtracted from its own. `values` is [draw, term], with the upcard last.
    """
    changes = np.flatnonzero(row_on_natural != terms.row)
    hole = np.where(values[-1, changes] == ACE, TEN, ACE)
    groups = np.concatenate([terms.groups, [VALUE_OF == ACE, VALUE_OF == TEN]])
    aces, tens = len(terms.groups), len(terms.groups) + 1
    hole_group = np.where(hole == ACE, aces, tens)
    drawn = np.vstack([terms.drawn[:, changes], hole_group])
    taken = np.vstack([terms.taken[:, changes], (values[:, changes] == hole).sum(0)])
    one_more_draw = ((0, 1), (0, 0))
    return BetTerms(
        terms.rows,
        groups,
        np.hstack([np.pad(terms.drawn, one_more_draw, constant_values=NO_DRAW), drawn, drawn]),
        np.hstack([np.pad(terms.taken, one_more_draw), taken, taken]),
        np.concatenate([terms.ways, terms.ways[changes], -terms.ways[changes]]),
        np.concatenate([terms.row, row_on_natural[changes], terms.row[changes]]),
    )


def _paid(terms: BetTerms) -> BetTerms:
    """Drop the terms that no row pays: their chance is whatever the rows leave."""
    kept = (terms.row != NO_ROW) & (terms.ways != 0)
    return BetTerms(*terms[:2], *(np.ascontiguousarray(part[..., kept]) for part in terms[2:]))


_POOLS = (SUITS, *COLOURS.values(), *((suit,) for suit in SUITS))
"""The suits that a hand may be drawn from: any, one colour's, or just one."""


def _dealer_terms(bet: SideBetDefinition, dealer: Dealer) -> BetTerms:
    """A term for each of the dealer's hands, each pool of suits, and each row that pays them.

    The pools are nested, as a hand of one suit is also of one colour. So each pool adds its hands
    to the row that pays them, and subtracts them from the row that the next wider pool gave them.
    """
    from bjcalc.engine.results.dealer_chances import dealer_hands

    counts, orderings = dealer_hands(dealer)  # [hand, rank - 1] and [hand, upcard - 1]
    hand, up = np.nonzero(orderings)
    pools = _POOLS if bet.sees_suits else _POOLS[:1]
    if callable(bet.pays):
        rows, row = function_rows(
            bet.pays, list(map(_plain_cards, counts[hand].tolist(), (up + 1).tolist()))
        )
        row_by_pool = [row]
    else:
        rows = list(bet.rows)
        row_by_pool = [
            _pool_cases(counts[hand], up + 1, pool).first_rows(tuple(map(by_value, rows)))
            for pool in pools
        ]

    # [pool, hand, row], where the last row is `NO_ROW`
    ways = np.zeros((len(pools), len(counts), len(rows) + 1), int)
    for index, pool in enumerate(pools):
        np.add.at(ways[index], (hand, row_by_pool[index]), orderings[hand, up])
        if wider := [earlier for earlier in range(index) if set(pool) < set(pools[earlier])]:
            np.add.at(ways[index], (hand, row_by_pool[wider[-1]]), -orderings[hand, up])
    pool_of, hand_of, row = np.nonzero(ways[..., :NO_ROW])

    rank, taken, is_drawn = (by_hand[:, hand_of] for by_hand in _draws_by_rank(counts))
    in_pool = np.array([[card.suit in pool for card in CARDS] for pool in pools])  # [pool, card]
    of_rank = np.equal.outer(RANKS, VALUE_OF)  # [rank - 1, card]
    groups = (in_pool[:, None] & of_rank).reshape(-1, len(CARDS))
    drawn = np.where(is_drawn, pool_of * len(RANKS) + rank, NO_DRAW)
    taken = np.where(is_drawn, taken, 0)
    return BetTerms(rows, groups, drawn, taken, ways[pool_of, hand_of, row], row)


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


def _pool_cases(counts: Array, up: Array, pool: tuple[str, ...]) -> Cases:
    """The hands as they are when drawn from this pool, and from no narrower one."""
    faces = np.zeros((len(FACES), len(up)), np.int8)
    faces[: len(RANKS)] = counts.T
    suit = SUITS.index(pool[0]) if len(pool) == 1 else MIXED
    colour = COLOUR_OF_SUIT[SUITS.index(pool[0])] if len(pool) < len(SUITS) else MIXED
    cases = Cases(faces, np.array(suit), np.array(colour), up)
    cases.dealer_natural = (cases.total == BLACKJACK) & (cases.cards == 2)
    return cases


def _plain_cards(counts: list[int], up: int) -> tuple[Card, ...]:
    """A dealer's hand as a pay function gets it: without suits, and with the upcard first."""
    ranks = [rank for rank, count in zip(RANKS, counts, strict=True) for _ in range(count)]
    return tuple(PLAIN_CARDS[rank] for rank in sorted(ranks, key=lambda rank: rank != up))
