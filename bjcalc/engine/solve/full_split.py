"""The full optimum of one split, where the second hand is played with sight of the first.

How the second hand is played cannot change the first one's expected result. So the second is solved
for each set of cards that the first can use up, and then the first with that value added at its
ends. States merge on all the cards that are out and on the kind of the hand in play.

Values are [channel, state, column]: the payout, and the mass of the stakes that are placed. Most
states lead to no further stake, and they go without the second channel.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.kinds import BUST, SPLIT
from bjcalc.engine.compile.payoffs import PLAYS_ON
from bjcalc.engine.compile.split_terms import LONE
from bjcalc.engine.kernel.multisets import UNIT, count_of, distinct, key_of
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.solve.choices import first_best, pick
from bjcalc.engine.solve.masses import Masses, RowMasses
from bjcalc.game.cards import RANKS
from bjcalc.game.hand import BLACKJACK
from bjcalc.game.shoe import chance_of_cards
from bjcalc.numeric import Array
from bjcalc.progress import track

Layers = dict[int, Array]
"""For each kind of hand in play, the sets of cards that can be out, in order."""
After = Callable[[Array], Array]
"""What is still to come once a hand ends with these cards out."""

PAYOUT, STAKED = CHANNELS = range(2)
_VALUES_AT_ONCE = 20_000_000
"""States times columns in one pass, which bounds the memory."""


def full_splits(masses: Masses) -> tuple[Array, Array]:
    """By [pair, column]: the mass of splitting, and that of all the stakes placed."""
    game, shoe, hands = masses.game, masses.weights.shoe, _SplitStates(masses)
    result = np.zeros((len(CHANNELS), len(game.pairs), len(game.showings)))
    firsts: dict[int, Layers] = {}
    waiting: dict[int, list[Array]] = defaultdict(list)
    for pair_index, pair in enumerate(game.pairs):
        if chance_of_cards(shoe, [pair, pair]):
            both = np.array([key_of([pair, pair])])
            firsts[pair_index] = hands.grow({kind: [both] for kind in hands.lone(pair_index, LONE)})
            for kind in hands.lone(pair_index, hands.game.later_start):
                waiting[kind] += [both, hands.ends(firsts[pair_index])]
    second = hands.grow(waiting)
    if not second:
        return result[PAYOUT], result[STAKED]

    keys = distinct(np.concatenate(list(second.values())))
    removals = Removals(keys, needs=len(game.payoffs.dealer.by_outcome))
    values = sum(map(len, second.values())) * len(game.showings)
    passes = min(-(-values // _VALUES_AT_ONCE), len(game.showings))
    for columns in np.array_split(range(len(game.showings)), passes):
        _ColumnPass(hands, keys, removals, columns).fill(result, firsts, second)
    return result[PAYOUT], result[STAKED]


def _mixed(shares: Mapping[int, float], layers: Layers, values: Mapping[int, Array]) -> After:
    """The value of a hand that starts as any of these kinds, given the cards that are out."""

    def value(out: Array) -> Array:
        by_kind = (
            share * values[kind].take(np.searchsorted(layers[kind], out), 1)
            for kind, share in shares.items()
        )
        return sum(by_kind, np.zeros(()))

    return value


class _DrawnCard(NamedTuple):
    """A card that some of a layer's states draw."""

    grown: int
    """The kind that it makes, or `BUST`."""
    share: float
    states: Array | slice
    keys: Array


class _SplitStates:
    """Which states there are, and how they follow each other."""

    def __init__(self, masses: Masses) -> None:
        self.masses, self.game, self.kinds = masses, masses.game, masses.game.kinds
        self._may_stake: dict[int, bool] = {}

    def lone(self, pair_index: int, start: int) -> dict[int, float]:
        """The kinds in which a split hand starts, with their shares."""
        states, shares, groups = self.game.splits
        in_group = groups == pair_index * len(self.game.starts) + start
        kinds = self.game.graph.kind[states[in_group]].tolist()
        return dict(zip(kinds, map(float, shares[in_group]), strict=True))

    def actions(self, kind: int) -> list[int]:
        return [a for a in np.flatnonzero(self.kinds.offered[:, kind]).tolist() if a != SPLIT]

    def may_stake(self, kind: int) -> bool:
        """Whether a stake is still to be placed, on this hand or on one that it can become."""
        if kind not in self._may_stake:
            stakes_now = self.kinds.hands[kind].size == 1 or bool(self.kinds.added[:, kind].any())
            children = set(self.kinds.children[:, kind].flat) - {BUST}
            self._may_stake[kind] = stakes_now or any(map(self.may_stake, children))
        return self._may_stake[kind]

    def cards(self, kind: int, action: int, keys: Array) -> Iterator[_DrawnCard]:
        shoe, hard = self.masses.weights.shoe, self.kinds.hands[kind].hard
        for rank in RANKS:
            can = count_of(keys, rank) < (np.inf if shoe.infinite else shoe.count(rank))
            states = slice(None) if can.all() else np.flatnonzero(can)
            drawn = keys[states] + UNIT[rank - 1]
            if hard + rank > BLACKJACK:
                yield _DrawnCard(BUST, 1, states, drawn)
            for slot in range(rank - 1, self.kinds.children.shape[-1], len(RANKS)):
                if (grown := int(self.kinds.children[action, kind, slot])) != BUST and len(drawn):
                    share = self.masses.shares[self.kinds.share[action, kind, slot]]
                    yield _DrawnCard(grown, share, states, drawn)

    def all_cards(self, kind: int, keys: Array) -> Iterator[_DrawnCard]:
        for action in self.actions(kind):
            if self.game.payoffs.ends[action, kind] == PLAYS_ON:
                yield from self.cards(kind, action, keys)

    def grow(self, starts: Mapping[int, list[Array]]) -> Layers:
        """Every unbusted state that these lead to, in order of hard total."""
        reached, layers = defaultdict(list, starts), {}
        for hard in track(range(BLACKJACK + 1), "Listing hands"):
            for kind in [kind for kind in reached if self.kinds.hands[kind].hard == hard]:
                layers[kind] = distinct(np.concatenate(reached.pop(kind)))
                for card in self.all_cards(kind, layers[kind]):
                    if card.grown != BUST:
                        reached[card.grown].append(card.keys)
        return layers

    def ends(self, layers: Layers) -> Array:
        """Every set of cards with which the hand can be over, busts included."""
        drawn = (card.keys for layer in layers.items() for card in self.all_cards(*layer))
        return distinct(np.concatenate(list(drawn)))


class _ColumnPass:
    """The masses of every set of cards, in some columns."""

    def __init__(
        self, hands: _SplitStates, keys: Array, removals: Removals, columns: Array
    ) -> None:
        self.hands, self.keys, self.row, self.columns = hands, keys, removals.row, columns
        payoffs = hands.game.payoffs_in(columns)
        self.masses, self.ends = RowMasses(payoffs, hands.masses.weights, removals), payoffs.ends

    def fill(self, result: Array, firsts: Mapping[int, Layers], second: Layers) -> None:
        hands, later = self.hands, self.play(second, None, "Second hands")
        for pair_index, layers in track(firsts.items(), "First hands"):
            after = _mixed(hands.lone(pair_index, hands.game.later_start), second, later)
            first, starts = self.play(layers, after, "First hand"), hands.lone(pair_index, LONE)
            result[:, pair_index, self.columns] = sum(
                share * first[kind][:, 0] for kind, share in starts.items()
            )

    def play(self, layers: Layers, after: After | None, task: str) -> dict[int, Array]:
        """Work back from 21. Gives the net masses of the lone cards that the hand starts from."""
        kinds, values = self.hands.kinds, dict[int, Array]()
        for kind in track(list(reversed(layers)), task):
            keys = layers[kind]
            rows = self.row[np.searchsorted(self.keys, keys)]
            channels = len(CHANNELS) if after or self.hands.may_stake(kind) else 1
            options = {}
            for action in self.hands.actions(kind):
                value = options[action] = np.zeros((channels, len(keys), len(self.columns)))
                if (settlement := self.ends[action, kind]) != PLAYS_ON:
                    value[PAYOUT] = self.masses.payout(rows, settlement)
                    if after:
                        value += after(keys)
                    continue
                for grown, share, states, drawn in self.hands.cards(kind, action, keys):
                    if grown != BUST:
                        child = values[grown].take(np.searchsorted(layers[grown], drawn), 1)
                        value[: len(child), states] += child if share == 1 else share * child
                    elif after:
                        value[:, states] += after(drawn)
                self._place(value, rows, kinds.added[action, kind])
            values[kind] = self._best(kind, options, rows)
            if kinds.hands[kind].size == 1:
                self._place(values[kind], rows, kinds.stake[kind])
        return {kind: value for kind, value in values.items() if kinds.hands[kind].size == 1}

    def _place(self, value: Array, rows: Array, stake: int) -> None:
        if stake:
            value[PAYOUT] -= stake * self.masses.contested(rows)
            value[STAKED] += stake * self.masses.played(rows)

    def _best(self, kind: int, options: dict[int, Array], rows: Array) -> Array:
        if len(options) == 1:
            return next(iter(options.values()))
        payouts = {action: value[PAYOUT] for action, value in options.items()}
        slack = self.hands.masses.weights.slack(self.masses.dealt(rows))
        legal = self.hands.kinds.legal[:, kind][:, None, self.columns]  # [action, 1, column]
        choice = first_best(payouts, dict(enumerate(legal)), slack)
        return pick(options, choice)
