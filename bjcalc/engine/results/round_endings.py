"""Every way in which a round ends, with its chance. In Switch, every way for one of its hands."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.payoffs import PLAYS_ON
from bjcalc.engine.kernel.dealer_masses import dealer_masses, outcome_masses
from bjcalc.engine.kernel.multisets import key_of
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.results.split_rounds import STEPS_A_BET, split_rounds
from bjcalc.engine.solve.plan import Plan
from bjcalc.engine.solve.starts import all_starts, deal_starts, extras_in_use, times_split
from bjcalc.game.dealer import Ending
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import ACTIONS, STAND, Action, Draw, Effect, meets_peeked_natural
from bjcalc.numeric import Array

ROUNDING = 1e-14
"""Chances are signed sums, so an impossible result comes out near zero, not at it."""


DealerCase = tuple[int, int]
"""What the dealer shows and how the dealer ends, as a column and an outcome. Boxes share it."""


class OneHand(NamedTuple):
    """A round without a split."""

    hand: Hand
    effect: Effect
    ending: Ending
    chance: float
    dealer: DealerCase


class SeveralHands(NamedTuple):
    net: float
    dealer_natural: bool
    chance: float
    dealer: DealerCase


class Rounds(NamedTuple):
    unsplit: list[OneHand]
    split: list[SeveralHands]
    approximated: float
    """The chance of the split rounds whose nets are not exact."""


def rounds(plans: Sequence[Plan]) -> Rounds:
    by_dealer, approximated = split_rounds(plans)
    natural = plans[0].masses.game.payoffs.net.shape[-1] - 1
    split = [
        SeveralHands(net / STEPS_A_BET, outcome == natural, chance, (column, outcome))
        for (column, outcome), chances in by_dealer.items()
        for net, chance in chances.items()
    ]
    return Rounds(_unsplit(plans), split, max(approximated, 0))


class _Entries(NamedTuple):
    """Card orders that end as a place among some final hands."""

    final: Array
    keys: Array
    column: Array
    ways: Array


class _Finals:
    """Numbers the ways in which a hand can be over, for tables by [action, kind]."""

    def __init__(self, plan: Plan) -> None:
        kinds = plan.masses.game.kinds
        self.found: dict[tuple[Hand, Effect, bool], int] = {}
        """A hand, its last move, and whether it stands for a box that a natural takes as one."""
        self.after, self.box = np.zeros((2, *kinds.added.shape), int)
        self.bust = np.array([self._place(_busted(hand)) for hand in kinds.hands])
        for kind, (hand, effects) in enumerate(zip(kinds.hands, kinds.effects, strict=True)):
            for action, effect in effects.items():
                drawn = isinstance(effect, Draw) and _busted(effect.staked(hand))
                self.after[action, kind] = (
                    self._place(drawn) if drawn else self._place(hand, effect)
                )
                self.box[action, kind] = self._place(
                    *meets_peeked_natural(hand, effect), as_box=True
                )

    def _place(self, hand: Hand, effect: Effect = STAND, *, as_box: bool = False) -> int:
        return self.found.setdefault((hand, effect, as_box), len(self.found))


def _busted(hand: Hand) -> Hand:
    return Hand(BLACKJACK + 1, stake=hand.stake, free=hand.free, doubles=min(hand.doubles, 1))


def _entries(plan: Plan, finals: _Finals) -> Iterator[_Entries]:
    """As in `final_hands`, a hand that draws is bust until a card takes that back."""
    game, begun = plan.masses.game, deal_starts(plan)
    keys, reached = game.graph.keys + key_of(plan.masses.other), plan.follow(begun)
    state, column = np.nonzero(reached * (plan.choice != SPLIT))
    action, kind, ways = plan.choice[state, column], game.graph.kind[state], reached[state, column]
    yield _Entries(finals.after[action, kind], keys[state], column, ways)
    yield _Entries(finals.bust[kind], keys[state], column, begun[state, column] - ways)
    deal, column = np.nonzero(plan.dealt)
    state = game.deals.state[deal]
    box = finals.box[plan.choice[state, column], game.graph.kind[state]]
    yield _Entries(box, keys[state], column, plan.dealt[deal, column])


def _unsplit(plans: Sequence[Plan]) -> list[OneHand]:
    masses, finals = plans[0].masses, _Finals(plans[0])
    payoffs = masses.game.payoffs
    parts = (part for plan in plans for part in _entries(plan, finals))
    final, keys, column, ways = map(np.concatenate, zip(*parts, strict=True))
    endings = payoffs.finals.endings
    dealer = payoffs.finals.sorted_into(tuple(range(len(endings))))
    removals = Removals(keys, needs=len(dealer.by_outcome))
    by_ending = outcome_masses(dealer_masses(masses.weights, dealer, removals))[
        removals.row, column
    ]
    sums = np.zeros((len(finals.found), len(masses.game.showings), len(endings) + 1))
    np.add.at(sums, (final, column), by_ending * ways[:, None])

    as_box = np.zeros(sums.shape[1:], bool)
    as_box[:, -1] = payoffs.by_box
    outcomes = (*payoffs.outcome_of, payoffs.net.shape[-1] - 1)
    rounds = []
    for (hand, effect, is_box), own in zip(finals.found, sums, strict=True):
        for place, end in np.argwhere((own != 0) & (as_box == is_box)).tolist():
            total, cards, _ = endings[end] if end < len(endings) else Ending.natural_under(())
            ending = Ending.of(total, cards, masses.game.showings[place])
            chance = float(own[place, end])
            rounds.append(OneHand(hand, effect, ending, chance, (place, outcomes[end])))
    return rounds


def action_rates(plans: Sequence[Plan]) -> dict[Action, float]:
    """How often a round takes each action. A stand counts only where it is chosen."""
    game, rates = plans[0].masses.game, np.zeros(len(ACTIONS))
    graph, legal = game.graph, game.kinds.legal.copy()
    legal[SPLIT, [hand.split_from > 0 for hand in game.kinds.hands]] = False
    forced_stand = ~legal[1:].any((0, 2))
    states = np.flatnonzero((graph.size > 1) & ~forced_stand[graph.kind])
    for plan in plans:
        played, rows = plan.masses.played, plan.masses.rows
        for extra in extras_in_use(plan):
            begun = all_starts(plan, extra)
            times = plan.follow(begun)[states] * played(rows(states, extra))
            rates += np.bincount(plan.choice[states].ravel(), times.ravel(), len(ACTIONS))
            # Every split hand beyond a split's first two took a resplit.
            starts = np.flatnonzero(begun.any(1) & (graph.split_from > 0))
            rates[SPLIT] += (begun[starts] * played(rows(starts, extra))).sum()
        if game.pairs:
            rates[SPLIT] -= 2 * (times_split(plan) * played(rows(game.lone_cards))).sum()
    return dict(zip(ACTIONS, rates.tolist(), strict=True))


class Extremes(NamedTuple):
    """What one box's round can come to under the rules, by any play, in initial bets."""

    stake: int
    """Also the most that it can lose."""
    win: float


def extremes(plan: Plan) -> Extremes:
    game, kinds, payoffs = plan.masses.game, plan.masses.game.kinds, plan.masses.game.payoffs

    def most(states: Array) -> Array:
        """[stake or win, column, outcome], for a hand that begins in any of these."""
        reach, size = np.unique(game.graph.kind[states]), 0
        while len(reach) > size:
            children, size = kinds.children[:, reach][kinds.legal[:, reach].any(2)], len(reach)
            reach = np.union1d(reach, children[children >= 0])
        stake = (kinds.stake + kinds.added)[:, reach].max()
        ends = payoffs.ends[:, reach]
        nets = payoffs.net[np.unique(ends[ends != PLAYS_ON])].astype(float)
        return np.array([np.full(nets.shape[1:], stake), nets.max(0)])

    boxes, (states, _, groups) = [most(game.deals.state)], game.splits
    for place, hands in enumerate(game.hand_limits):
        own = place * len(game.starts)
        first, later = (most(states[groups == own + start]) for start in (0, game.starts[-2]))
        boxes.append(first + (hands - 1) * later)
    stake, win = np.max(boxes, axis=(0, 2, 3)).tolist()
    return Extremes(int(stake), win)
