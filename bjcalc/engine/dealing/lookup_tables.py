"""A compiled game as tables to look up, for dealing real cards through it."""

from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.compiled_game import CompiledGame, StartStates
from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.payoffs import NATURAL, REMAINDER
from bjcalc.engine.compile.split_terms import LONE
from bjcalc.game.cards import RANKS
from bjcalc.game.dealer import Ending
from bjcalc.game.draws import pairs_again
from bjcalc.game.hand import DEALS, Hand
from bjcalc.game.moves import ACTIONS
from bjcalc.game.rules.rules import Rules
from bjcalc.numeric import Array


class Lottery(NamedTuple):
    """Draws a state for each group of start states, by their shares of suits and faces.

    Both arrays are [group, ticket], and the shares are cumulative.
    """

    states: Array
    shares: Array

    @staticmethod
    def of(starts: StartStates) -> "Lottery":
        sizes = np.bincount(starts.group, minlength=1)
        ticket = np.arange(len(starts.group)) - (sizes.cumsum() - sizes)[starts.group]
        states = np.zeros((len(sizes), max(sizes.max(), 1)), int)
        ways = np.zeros((len(sizes), max(sizes.max(), 1)))
        states[starts.group, ticket], ways[starts.group, ticket] = starts.state, starts.ways
        ways[ways.sum(1) == 0, 0] = 1
        return Lottery(states, ways.cumsum(1) / ways.sum(1, keepdims=True))

    def draw(self, group: Array, random: np.random.Generator) -> Array:
        ticket = 0
        if self.states.shape[1] > 1:
            ticket = (self.shares[group, :-1] < random.random((len(group), 1))).sum(1)
        states: Array = self.states[group, ticket]
        return states


class LookupTables:
    def __init__(self, rules: Rules, game: CompiledGame) -> None:
        self.game, graph, kinds = game, game.graph, game.kinds
        self.deal = np.array([[DEALS.index((min(a, b), max(a, b))) for b in RANKS] for a in RANKS])
        shown = [[rules.dealer.shown((a, b)) for b in RANKS] for a in RANKS]
        self.column = np.array([list(map(game.showings.index, row)) for row in shown])
        """Both by the two cards' rank - 1."""
        self.deals, self._splits = Lottery.of(game.deals), Lottery.of(game.splits)
        self._lay_out_dealer(rules)
        self.net = game.payoffs.net.astype(float)
        self.waits = (self.net[..., :NATURAL] != self.net[..., [REMAINDER]]).any(2)
        """[settlement, column]: whether the dealer must draw to settle it."""

        legal = kinds.offered.copy()
        self._splittable, legal[SPLIT] = kinds.legal[SPLIT], False
        self.only_action, self.chooses = legal.argmax(0)[graph.kind], legal.sum(0)[graph.kind] > 1
        """By state, splitting apart: its first legal action, and whether it has another."""
        self._limit = np.pad(game.hand_limits, ((0, 1), (0, 0)))
        self._alike = np.array(
            [
                [float(pairs_again(rules, pair, held)) for held in range(rules.max_hands + 1)]
                for pair in (*game.pairs, 0)
            ]
        )
        """[pair, hands so far]: the chance that one more card of the rank has the pair's face."""
        self._children = np.full(
            (len(ACTIONS), graph.count, kinds.children.shape[-1]), graph.count, np.int32
        )
        """[action, state, slot]: the state that a card leads to; one past the last for a bust."""
        for action in kinds.drawing:
            self._children[action] = graph.edges(action).children.T
        self._suited = kinds.shares.astype(float)[kinds.share[..., len(RANKS) :]]
        """[action, kind, rank - 1]: the chance that the card keeps a suit that counts."""

    def _lay_out_dealer(self, rules: Rules) -> None:
        finals, longest = self.game.payoffs.finals, rules.paytable.dealer_longest
        hands, rows = [Hand()], []
        for hand in hands:  # the list grows
            draws = hand.size < 2 or rules.dealer.draws_to(hand)
            grown = [hand.add(rank)._replace(ranks=(), pair=0) if draws else hand for rank in RANKS]
            hands += [new for new in dict.fromkeys(grown) if new not in hands]
            rows.append(list(map(hands.index, grown)))
        self.dealer = np.array(rows)
        """[dealer's hand, rank - 1]: the hand that it makes. The first has no card."""
        self.draws = (self.dealer != np.arange(len(hands))[:, None]).any(1)
        """By dealer's hand: whether it draws on. One that stands leads only to itself."""
        outcome = dict(zip(finals.endings, self.game.payoffs.outcome_of, strict=True))
        self.outcome = np.array(
            [
                outcome.get(Ending(h.total, min(h.size, longest)), NATURAL if h.natural else 0)
                for h in hands
            ]
        )

    def grown(self, action: Array, state: Array, rank: Array, random: np.random.Generator) -> Array:
        """The states that these cards make; one past the last for a bust."""
        grown: Array = self._children[action, state, rank]
        if not self._suited.size:
            return grown
        suited = self._children[action, state, rank + len(RANKS)]
        share = self._suited[action, self.game.graph.kind[state], rank]
        return np.where(
            (suited < self.game.graph.count) & (random.random(len(rank)) < share), suited, grown
        )

    def lone_card(self, pair: Array, later: Array, random: np.random.Generator) -> Array:
        """Where a split hand starts: the first of its box, or a `later` one."""
        start = np.where(later, self.game.later_start, LONE)
        return self._splits.draw(pair * len(self.game.starts) + start, random)

    def may_split(
        self, state: Array, column: Array, hands: Array, pair: Array, random: np.random.Generator
    ) -> Array:
        """`hands` is how many its box has. Where tens pair by face, that is drawn by lot."""
        alike = (hands == 1) | (random.random(len(state)) < self._alike[pair, hands])
        splittable = self._splittable[self.game.graph.kind[state], column]
        may: Array = splittable & (hands < self._limit[pair, column]) & alike
        return may
