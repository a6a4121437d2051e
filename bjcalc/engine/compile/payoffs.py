"""What each way to end a hand nets against each outcome of the dealer.

A *settlement* is a row of that table, and an *outcome* a column. Hands that are paid alike share a
settlement, and the dealer's endings that pay alike share an outcome.
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.dealer_finals import DealerFinals, dealer_finals
from bjcalc.engine.compile.kinds import Kinds, exact_array
from bjcalc.engine.kernel.dealer_masses import LIVE, MADE
from bjcalc.game.dealer import Ending, Shown
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import STAND, Effect, GiveUp, ends_hand, meets_peeked_natural, net
from bjcalc.game.pays import Ratio
from bjcalc.game.rules.rules import Rules
from bjcalc.numeric import Array

REMAINDER, NATURAL = -2, -1
"""The last two outcomes."""
PLAYS_ON = -1
"""In place of a settlement: the move does not end the hand."""


class PayoutTerms(NamedTuple):
    """A payout, as the sum of some of the kernel's planes times their factors."""

    planes: slice
    factors: Array
    """[plane, 1, column]; with just one column if all are the same."""


class _SettlementNets(NamedTuple):
    stake: int
    nets: tuple[Ratio, ...]
    """For each upcard that is paid apart: against each ending, and then against a natural."""


class Payoffs:
    def __init__(self, rules: Rules, kinds: Kinds, showings: tuple[Shown, ...]) -> None:
        self._rules, self._settlements = rules, dict[_SettlementNets, int]()
        self.finals = finals = dealer_finals(rules.dealer, showings, rules.paytable.dealer_longest)
        paid_apart = showings if rules.paytable.sees_upcard else [()]
        self._endings = tuple(
            Ending.of(total, cards, shown)
            for shown in paid_apart
            for total, cards, _ in (*finals.endings, Ending.natural_under(shown))
        )
        self._settle_all(kinds)

        nets = exact_array(gain for settlement in self._settlements for gain in settlement.nets)
        nets = nets.reshape(len(self._settlements), len(paid_apart), -1)
        self.outcome_of, examples = _outcomes(nets[..., :NATURAL], finals)
        self.dealer = finals.sorted_into(self.outcome_of)
        nets = nets[..., [*examples, NATURAL]]
        self.net = np.broadcast_to(nets, (len(nets), len(showings), nets.shape[-1]))
        """[settlement, column, outcome], in initial bets."""

        has_natural = np.array([bool(column.natural_holes) for column in finals.columns])
        self.peeked = np.array([rules.dealer.peeks(shown) for shown in showings])
        """By column: whether a natural ends the round before any more is staked."""
        self.by_box = has_natural & [rules.dealer.settles_natural_by_box(s) for s in showings]
        """By column: whether a natural settles the box as one, and not each hand as played."""
        self.by_hand = has_natural & ~self.by_box
        self.any_by_hand = self.by_hand.any()
        self.factors = self._factors()
        """[settlement, plane, column]"""
        self.terms = list(map(_terms, self.factors))
        """By settlement."""
        self.needs = np.array([max(planes.stop - MADE, 0) for planes, _ in self.terms])
        """By settlement: how many of the dealer's first outcomes it has terms for."""

    def _settle_all(self, kinds: Kinds) -> None:
        self.ends = np.full(kinds.added.shape, PLAYS_ON)
        """[action, kind]: the settlement with which that move ends the hand."""
        self.box = np.zeros(kinds.added.shape, int)
        """[action, kind]: the settlement that stands for the box, if a natural takes it as one."""
        known: dict[tuple[Hashable, Effect], int] = {}

        def settle(hand: Hand, effect: Effect) -> int:
            paid = (self._rules.paytable.sees_of(hand), effect)
            if paid not in known:
                nets = _nets(self._rules, hand, effect, self._endings)
                known[paid] = self._settlements.setdefault(
                    _SettlementNets(hand.stake, nets), len(self._settlements)
                )
            return known[paid]

        for kind, (hand, effects) in enumerate(zip(kinds.hands, kinds.effects, strict=True)):
            self.box[:, kind] = settle(*meets_peeked_natural(hand, STAND))
            for action, effect in effects.items():
                if ends_hand(effect):
                    self.ends[action, kind] = settle(hand, effect)
                if isinstance(effect, GiveUp):
                    self.box[action, kind] = settle(*meets_peeked_natural(hand, effect))
        stakes = kinds.stake + kinds.added
        self.bust = np.zeros(stakes.max() + 1, int)
        """By real stake: the settlement of a busted hand."""
        for stake in set(stakes.ravel().tolist()):
            self.bust[stake] = settle(Hand(total=BLACKJACK + 1, stake=stake), STAND)

    def _factors(self) -> Array:
        """Each settlement's payout, the stake included, as a sum over the kernel's planes.

        Every hand without a natural is paid as if the dealer made the commonest outcome. Each other
        outcome's plane then adds what it pays more, and a natural is DEALT less LIVE.
        """
        stakes = np.array([settlement.stake for settlement in self._settlements])
        *made, remainder, natural = np.moveaxis(self.net + stakes[:, None, None], -1, 0)
        on_dealt = np.where(self.by_hand, natural, 0)
        planes = [on_dealt, remainder - on_dealt, *(paid - remainder for paid in made)]
        return np.stack(planes, axis=1)


@lru_cache(maxsize=5000)
def _nets(
    rules: Rules, hand: Hand, effect: Effect, endings: tuple[Ending, ...]
) -> tuple[Ratio, ...]:
    return tuple(net(rules, hand, effect, ending) for ending in endings)


def _terms(factors: Array) -> PayoutTerms:
    """`factors` is [plane, column]. The planes at either end that add nothing are left out."""
    used = np.flatnonzero((factors != 0).any(1)).tolist() or [LIVE]
    planes = slice(used[0], used[-1] + 1)
    kept = factors[planes, :1] if (factors == factors[:, :1]).all() else factors[planes]
    return PayoutTerms(planes, exact_array(kept.ravel().tolist()).reshape(len(kept), 1, -1))


def _outcomes(nets: Array, finals: DealerFinals) -> tuple[tuple[int, ...], list[int]]:
    """Each ending's outcome, and an ending of each outcome. `nets` is [settlement, upcard, ending].

    The commonest outcome is the remainder. Those that most settlements pay otherwise come first.
    """
    if not finals.endings:  # the dealer shows a natural
        return (), [NATURAL]
    columns = [tuple(nets[..., ending].flat) for ending in range(nets.shape[-1])]
    alike = [columns.index(column) for column in columns]
    remainder = finals.commonest(alike)
    differs = (nets != nets[..., [remainder]]).any(1).sum(0)
    examples = sorted(set(alike), key=lambda ending: (-differs[ending], ending))
    return tuple(examples.index(ending) for ending in alike), examples
