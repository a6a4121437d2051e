"""The kinds of hand that a game's rules can tell apart, and the moves that lead between them."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np

from bjcalc.game.cards import RANKS
from bjcalc.game.dealer import Shown
from bjcalc.game.draws import draws, kind_of
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import ACTIONS, STAND, Action, Draw, Effect, moves_before_forbid, offered
from bjcalc.game.pays import Ratio
from bjcalc.game.rules.rules import Rules
from bjcalc.numeric import Array

SPLIT = ACTIONS.index("split")
BUST = -1
"""In place of a kind: the hand has bust, or there is no such edge."""

Edge = tuple[int, Hand, Ratio]
"""A slot, the kind that it leads to, and its share of the rank's chance."""


def exact_array(fractions: Iterable[Ratio]) -> Array:
    """Whole numbers go in as integers, with which exact work is far quicker."""
    return np.array([int(x) if x.denominator == 1 else x for x in fractions], object)


class Kinds:
    """Every kind that grows from `roots`.

    A drawn card takes one of ten slots by its rank, or of ten more if it keeps a suit that counts.
    """

    def __init__(self, rules: Rules, roots: Iterable[Hand], sights: tuple[Shown, ...]) -> None:
        self.rules = rules
        self.hands: list[Hand] = []
        self._index: dict[Hand, int] = {}
        for root in roots:
            self._meet(kind_of(rules, root))
        self.effects: list[dict[int, Effect]] = []
        """By kind: each action that is valued, with its effect."""
        legal, edges = [], []
        for kind, hand in enumerate(self.hands):  # the list grows as kinds are met
            offers = {sight: _offered(rules, hand, sight) for sight in set(sights)}
            self.effects.append(_valued(rules, hand, offers.values()))
            legal.append([sum(1 << action for action in offers[sight]) for sight in sights])
            for action, draw in _draws_from(rules, hand, self.effects[kind]).items():
                for slot, grown, share in _edges(rules, draw.staked(hand)):
                    edges.append((action, kind, slot, self._meet(grown), share))

        bits = 1 << np.arange(len(ACTIONS))[:, None, None]
        self.legal = (np.array(legal) & bits) > 0
        """[action, kind, column]"""
        self.offered = self.legal.any(2)
        """[action, kind]: whether it is legal in some column."""
        self.stake = np.array([hand.stake for hand in self.hands])
        self.added = np.zeros(self.legal.shape[:2], int)
        """[action, kind]: the real stake that a draw adds."""
        self.valued = np.zeros(self.legal.shape[:2], bool)
        """[action, kind]: whether it is among the `effects`."""
        for kind, effects in enumerate(self.effects):
            for action, effect in effects.items():
                self.valued[action, kind] = True
                self.added[action, kind] = effect.stake if isinstance(effect, Draw) else 0
        self.drawing = sorted(
            {a for effects in self.effects for a, e in effects.items() if isinstance(e, Draw)}
            | {action for action, *_ in edges}
        )
        """The actions that draw a card."""
        self._lay_out(edges)

    @cached_property
    def legal_names(self) -> list[list[tuple[Action, ...]]]:
        """[kind][column]"""
        by_kind = self.legal.transpose(1, 2, 0).tolist()
        return [[tuple(compress(ACTIONS, legal)) for legal in columns] for columns in by_kind]

    def index(self, hand: Hand) -> int:
        return self._index[kind_of(self.rules, hand)]

    def _meet(self, kind: Hand) -> int:
        if kind not in self._index:
            self._index[kind] = len(self.hands)
            self.hands.append(kind)
        return self._index[kind]

    def _lay_out(self, edges: list[tuple[int, int, int, int, Ratio]]) -> None:
        slots = len(RANKS) * (2 if self.rules.paytable.sees_suits else 1)
        self.children = np.full((len(ACTIONS), len(self.hands), slots), BUST)
        """[action, kind, slot]"""
        self.share = np.zeros(self.children.shape, np.int16)
        """[action, kind, slot]: a place in `shares`, whose first is 1."""
        share_numbers: dict[Ratio, int] = {1: 0}
        for action, kind, slot, child, share in edges:
            self.children[action, kind, slot] = child
            if share != 1:
                self.share[action, kind, slot] = share_numbers.setdefault(share, len(share_numbers))
        self.shares = exact_array(share_numbers)


@lru_cache(maxsize=20_000)
def _offered(rules: Rules, hand: Hand, shown: Shown) -> dict[int, Effect]:
    return {ACTIONS.index(name): effect for name, effect in offered(rules, hand, shown).items()}


def _valued(rules: Rules, hand: Hand, offers: Iterable[dict[int, Effect]]) -> dict[int, Effect]:
    """The moves of any column, and those that `forbid` takes away or may add.

    So any hand can be looked up, and under `cdz` a split hand's moves all have an unsplit model.
    """
    valued = {action: effect for offer in offers for action, effect in offer.items()}
    if rules.forbid and hand.size > 1:
        allowed = {"stand": STAND, **moves_before_forbid(rules, hand, ())}
        valued |= {ACTIONS.index(name): move for name, move in allowed.items() if name != "split"}
    return valued


def _draws_from(rules: Rules, hand: Hand, effects: dict[int, Effect]) -> dict[int, Draw]:
    """The legal draws. A soft 21 also gets the hit that it may not take, as users ask of A,T,5."""
    legal = {action: effect for action, effect in effects.items() if isinstance(effect, Draw)}
    if hand.soft and hand.total == BLACKJACK:
        as_hard = hand._replace(total=hand.hard, soft=False)
        if "hit" in moves_before_forbid(rules, as_hard, ()):
            legal[ACTIONS.index("hit")] = Draw()
    return legal


@lru_cache(maxsize=20_000)
def _edges(rules: Rules, hand: Hand) -> list[Edge]:
    return [
        (rank - 1 + len(RANKS) * bool(grown.suit), kind_of(rules, grown), share)
        for rank in RANKS[: BLACKJACK - hand.hard]
        for grown, share in draws(rules, hand, rank).items()
    ]
