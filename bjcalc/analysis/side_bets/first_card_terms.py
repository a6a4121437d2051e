"""The terms of a bet on the first cards of a round.

The player's cards are listed first. The dealer's are added only where the row that pays can depend
on them. Each draw tells apart only the kinds of card that it must, and no more than an earlier one.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement, pairwise
from math import factorial, prod
from typing import Any

import numpy as np

from bjcalc.analysis.side_bets.bet_terms import NO_DRAW, BetTerms, paid_terms
from bjcalc.analysis.side_bets.cases import (
    CARDS,
    FACE_OF,
    SUIT_OF,
    VALUE_OF,
    Cases,
    first_rows,
    function_rows,
    within,
)
from bjcalc.errors import InputError
from bjcalc.game.cards import ACE, SUITS, TEN
from bjcalc.game.side_bets.definition import On, SideBetDefinition, SideRow, see_faces, see_suits
from bjcalc.numeric import Array

_PLAYERS_CARDS = {"first": 1, "hand": 2, "three": 2, "hit": 3, "four": 4}
_MATCHES = ("matches", "suited_matches")
_ON_THE_HOLE = ("dealer_natural", "dealer")
_ON_THE_DEALER = (*_MATCHES, "dealer_up", *_ON_THE_HOLE)
_MOST_CASES = 8_000_000


def first_card_terms(bet: SideBetDefinition) -> BetTerms:
    finest = _kinds(faces=bet.sees_faces, suits=bet.sees_suits)
    if callable(bet.pays):
        count = 3 if bet.on == "three" else _PLAYERS_CARDS[bet.on]
        cards, ways = _hands(finest, [count] if bet.on == "four" else list(range(1, count + 1)))
        hands = [tuple(CARDS[card] for card in hand) for hand in cards.T.tolist()]
        rows, row = function_rows(bet.pays, hands)
        return _terms(rows, [finest] * count, [(cards, ways, row)])

    player, ways = _hands(finest, _cuts(bet))
    row = _Deals(bet.on, player, None).first_rows(bet.rows)
    waits = np.append([_needs_the_dealer(bet.on, each) for each in bet.rows], False)[row]
    parts = [(player[:, ~waits], ways[~waits], row[~waits])]
    dealers_kinds = _dealers_kinds(bet, finest)
    if waits.any():
        dealer = np.reshape(np.meshgrid(*map(np.unique, dealers_kinds)), (len(dealers_kinds), -1))
        if waits.sum() * dealer.shape[1] > _MOST_CASES:
            raise InputError(
                f"{bet.name}: it tells apart over {_MOST_CASES:,} deals, which is the limit; "
                "look at the dealer's cards in fewer cases, or at no suits"
            )
        waiting = player[:, waits].repeat(dealer.shape[1], axis=1)
        dealer = np.tile(dealer, int(waits.sum()))
        row = _Deals(bet.on, waiting, dealer).first_rows(bet.rows)
        parts.append(
            (np.vstack([waiting, dealer]), ways[waits].repeat(len(row) // waits.sum()), row)
        )
    return _terms(bet.rows, [finest] * len(player) + (dealers_kinds if waits.any() else []), parts)


def _kinds(*, faces: bool, suits: bool) -> Array:
    """For each of the 52 cards, the first of its kind."""
    kind = (FACE_OF if faces else VALUE_OF) * len(SUITS) + (SUIT_OF if suits else 0)
    return np.equal.outer(kind, kind).argmax(1).astype(np.int8)  # type: ignore[no-any-return]


def _names(bet: SideBetDefinition) -> set[str]:
    return {name for row in bet.rows for name, _ in row.conditions}


def _cuts(bet: SideBetDefinition) -> list[int]:
    """The numbers of the player's first cards that are looked at."""
    cuts = {_PLAYERS_CARDS[row.on or bet.on] for row in bet.rows}
    return sorted(cuts | {2} if _names(bet) & {"natural", *_MATCHES} else cuts)


def _hands(kinds: Array, cuts: list[int]) -> tuple[Array, Array]:
    """[draw, case] and each case's orderings. Between two cuts, the order makes no difference."""
    cards, ways = np.zeros((0, 1), np.int8), np.ones(1, int)
    for start, stop in pairwise([0, *cuts]):
        sets = list(combinations_with_replacement(np.unique(kinds).tolist(), stop - start))
        repeats = (prod(factorial(held.count(card)) for card in set(held)) for held in sets)
        orderings = [factorial(stop - start) // repeat for repeat in repeats]
        later = np.tile(np.array(sets, np.int8).T, len(ways))
        cards = np.vstack([cards.repeat(len(sets), axis=1), later])
        ways = np.outer(ways, orderings).ravel()
    return cards, ways


def _needs_the_dealer(on: On, row: SideRow) -> bool:
    return (row.on or on) == "three" or any(name in _ON_THE_DEALER for name, _ in row.conditions)


def _dealers_kinds(bet: SideBetDefinition, finest: Array) -> list[Array]:
    """For the upcard and, if it matters, for the hole card."""
    names, ons = _names(bet), {row.on or bet.on for row in bet.rows}
    inner = tuple(c for row in bet.rows for c in dict(row.conditions).get("dealer", ()))
    both = _kinds(faces=see_faces(inner), suits=see_suits(inner))
    up = finest if "three" in ons or names & {*_MATCHES} else both
    if "dealer" in names:
        return [up, both]
    aces_tens_and_others = np.where(np.isin(VALUE_OF, (ACE, TEN)), both, np.argmax(VALUE_OF == 2))
    return [up, aces_tens_and_others.astype(np.int8)] if "dealer_natural" in names else [up]


class _Deals:
    """The player's cards and the dealer's, both [draw, case].

    Without the dealer's, every condition that needs them is taken to hold.
    """

    def __init__(self, on: On, player: Array, dealer: Array | None) -> None:
        self.on, self.player, self.dealer = on, player, dealer
        self.cases = cache(self._cases)

    def first_rows(self, rows: tuple[SideRow, ...]) -> Array:
        return first_rows(rows, self._meet, self.player.shape[1])

    def _cases(self, on: On) -> Cases:
        """`dealer` is the dealer's first two cards."""
        dealer = self.player[:0] if self.dealer is None else self.dealer
        if on == "dealer":
            return Cases.of(dealer)
        upcard = dealer[: 1 if on == "three" else 0]
        return Cases.of(np.vstack([self.player[: _PLAYERS_CARDS[on]], upcard]))

    def _meet(self, row: SideRow, name: str, wanted: Any) -> Any:
        on = "hand" if name == "natural" else row.on or self.on
        if self.dealer is None:
            return name in _ON_THE_DEALER or on == "three" or self.cases(on).meet(name, wanted)
        two, up = self.player[:2], self.dealer[0]
        match name:
            case "matches":
                return within((FACE_OF[two] == FACE_OF[up]).sum(0), wanted)
            case "suited_matches":
                return within((two == up).sum(0), wanted)
            case "dealer_up":
                return VALUE_OF[up] == wanted
            case "dealer_natural":
                return self.cases("dealer").natural == wanted
            case "dealer":
                return np.all([self.cases("dealer").meet(*inner) for inner in wanted], axis=0)
        return self.cases(on).meet(name, wanted)


def _terms(
    rows: Sequence[SideRow], kinds: list[Array], parts: list[tuple[Array, Array, Array]]
) -> BetTerms:
    """`kinds` are by draw. Each part has cards by [draw, case], orderings and rows."""
    every_group = np.concatenate([np.equal.outer(kind, kind) for kind in kinds])
    groups, group_of = np.unique(every_group, axis=0, return_inverse=True)
    group_of = group_of.reshape(len(kinds), len(CARDS))  # [draw, card]
    laid_out = []
    for cards, ways, row in parts:
        drawn = np.full((len(kinds), cards.shape[1]), NO_DRAW, np.int16)
        taken = np.zeros_like(drawn)
        for draw, card in enumerate(cards):
            drawn[draw] = group_of[draw, card]
            taken[draw] = (kinds[draw][cards[:draw]] == card).sum(0)
        laid_out.append(paid_terms(BetTerms(rows, groups, drawn, taken, ways, row))[2:])
    joined = (np.concatenate(part, axis=-1).astype(int) for part in zip(*laid_out, strict=True))
    return BetTerms(rows, groups, *joined)
