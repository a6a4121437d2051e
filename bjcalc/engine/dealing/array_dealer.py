"""Many shoes dealt down side by side, on a compiled game's tables. This is a sample.

Arrays have one entry for each round that is being played. Suits and faces, where they count, are
drawn by their shares.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.compile.payoffs import NATURAL, PLAYS_ON, REMAINDER
from bjcalc.engine.dealing.lookup_tables import LookupTables
from bjcalc.engine.solve.switch import KEPT, SWITCHED
from bjcalc.game.cards import RANKS
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array


class Turns(NamedTuple):
    """Hands that have a choice to make, as far as a counter sees them."""

    round: Array
    state: Array
    column: Array
    may_split: Array
    dealt: Array
    """The cards that have left the shoe, the dealer's hidden ones included."""


class Dealt(NamedTuple):
    """One entry for each round."""

    shoe: Array
    depth: Array
    """The cards that had left the shoe before it."""
    end: Array
    """The same after it."""
    net: Array
    """Per initial bet, without insurance."""


Choose = Callable[[Array, Array, Turns], Array]
"""Given each turn's shoe and its round's depth, and the turns: their actions."""


def shuffled(shoe: Shoe, count: int, random: np.random.Generator) -> Array:
    """[shoe, position]: rank - 1, for so many shuffles."""
    cards = np.repeat(np.arange(len(RANKS), dtype=np.int8), shoe.counts)
    return random.permuted(np.tile(cards, (count, 1)), axis=1)


def counts_left(shoes: Array, shoe: Array, dealt: Array) -> Array:
    """[entry, rank - 1]: what is left of each `shoe` among `shoes`, once so many cards are out."""
    left = np.empty((len(shoe), len(RANKS)), np.int16)
    from_the_back = shoes[:, ::-1].astype(np.int64)
    cards_left = shoes.shape[1] - dealt
    # One running sum counts four ranks at once, each in 16 bits of its own.
    for first in range(0, len(RANKS), 4):
        ranks = range(first, min(first + 4, len(RANKS)))
        unit = np.zeros(len(RANKS), np.int64)
        unit[ranks] = 1 << 16 * np.arange(len(ranks))
        packed = unit.take(from_the_back).cumsum(1)[shoe, cards_left - 1] * (cards_left > 0)
        left[:, ranks] = packed[:, None] >> 16 * np.arange(len(ranks)) & 0xFFFF
    return left


def deal_shoes(
    tables: LookupTables,
    switches: Array | None,
    shoes: Array,
    cut: int,
    choose: Choose,
    random: np.random.Generator,
) -> Dealt:
    """`shoes` is as `shuffled` gives them. Turns number their rounds as the result lists them."""
    shoe, depth = np.arange(len(shoes)), np.zeros(len(shoes), int)
    finished: list[Dealt] = []
    while len(shoe):
        first_round = sum(len(rounds.shoe) for rounds in finished)
        in_play = _RoundsInPlay(tables, shoes, shoe, depth, random, first_round)
        net = in_play.play(switches, choose)
        finished.append(Dealt(shoe, depth, in_play.dealt, net))
        before_cut_card = in_play.dealt < cut
        shoe, depth = shoe[before_cut_card], in_play.dealt[before_cut_card]
    return Dealt(*map(np.concatenate, zip(*finished, strict=True)))


class _RoundsInPlay:
    def __init__(
        self,
        tables: LookupTables,
        shoes: Array,
        shoe: Array,
        depth: Array,
        random: np.random.Generator,
        first: int,
    ) -> None:
        self.tables, self.game, self.random, self.first = tables, tables.game, random, first
        self.shoes, self.shoe, self.depth, self.dealt = shoes, shoe, depth, depth.copy()
        self.all = np.arange(len(shoe))
        self.ended: list[tuple[Array, Array]] = []
        """Rounds, and the settlement of one of their hands."""

    def card(self, rounds: Array) -> Array:
        """A round that outlasts its shoe, which is very rare, goes on from the shoe's top."""
        size = self.shoes.shape[1]
        cards: Array = self.shoes.take(self.shoe[rounds] * size + self.dealt[rounds] % size)
        self.dealt[rounds] += 1
        return cards.astype(int)

    def play(self, switches: Array | None, choose: Choose) -> Array:
        """Deal the first cards, play the boxes, and give each round's net."""
        tables, payoffs = self.tables, self.game.payoffs
        first, up, second, hole = (self.card(self.all) for _ in range(4))
        self.column, dealer = tables.column[up, hole], tables.dealer[tables.dealer[0, up], hole]
        natural = tables.outcome[dealer] == NATURAL
        self.peeked = natural & payoffs.peeked[self.column]
        deals = [tables.deal[first, second]]
        if switches is not None:
            cards = (first, second, self.card(self.all), self.card(self.all))
            order = np.ravel_multi_index(cards, (len(RANKS),) * 4)
            switched = switches[order, self.column] & ~self.peeked
            deals = [
                np.where(switched, made[order], kept[order])
                for kept, made in zip(KEPT, SWITCHED, strict=True)
            ]
        boxes = [self.play_box(tables.deals.draw(deal, self.random), choose) for deal in deals]

        return self.settle(dealer, boxes) / len(deals)

    def settle(self, dealer: Array, boxes: list[Array]) -> Array:
        """The dealer draws wherever a hand waits for that, and then every hand is paid."""
        tables, natural = self.tables, self.tables.outcome[dealer] == NATURAL
        rounds, settlements = map(np.concatenate, zip(*self.ended, strict=True))
        column = self.column[rounds]
        waits = np.bincount(rounds, tables.waits[settlements, column], len(self.all)) > 0
        drawing = np.flatnonzero(waits & tables.draws[dealer])
        while len(drawing):
            dealer[drawing] = tables.dealer[dealer[drawing], self.card(drawing)]
            drawing = drawing[tables.draws[dealer[drawing]]]
        outcome = np.where(tables.draws[dealer], REMAINDER, tables.outcome[dealer])
        nets = tables.net[settlements, column, outcome[rounds]]
        by_hand = np.bincount(rounds, nets, len(self.all))
        by_box = sum(tables.net[box, self.column, NATURAL] for box in boxes)
        net: Array = np.where(natural & self.game.payoffs.by_box[self.column], by_box, by_hand)
        return net

    def play_box(self, state: Array, choose: Choose) -> Array:
        """Take one action in every unfinished round, again and again, and record each ended hand.

        Gives the settlement that stands for the box, should a natural take it as one.
        """
        tables, graph, payoffs = self.tables, self.game.graph, self.game.payoffs
        rounds, pair, box = self.all, self.game.pair_index[state], None
        hands, waiting = np.ones(len(rounds), int), np.zeros(len(rounds), int)
        while len(rounds):
            action = self.actions(rounds, state, hands[rounds], pair[rounds], choose)
            if box is None:
                box = payoffs.box[action, graph.kind[state]]
                rounds, state, action = (part[~self.peeked] for part in (rounds, state, action))
            kind = graph.kind[state]
            settlement, splits = payoffs.ends[action, kind], action == SPLIT
            draws = np.flatnonzero((settlement == PLAYS_ON) & ~splits)
            grown = tables.grown(action[draws], state[draws], self.card(rounds[draws]), self.random)
            busts = draws[grown == graph.count]
            added = self.game.kinds.added[action[busts], kind[busts]]
            settlement[busts] = payoffs.bust[graph.stake[state[busts]] + added]
            over = settlement != PLAYS_ON
            self.ended.append((rounds[over], settlement[over]))

            # A split restarts the hand from its lone card, and leaves another waiting its turn.
            hands[rounds[splits]] += 1
            waiting[rounds[splits]] += 1
            goes_on = over & (waiting[rounds] > 0)
            waiting[rounds[goes_on]] -= 1
            starts = np.flatnonzero(splits | goes_on)
            # Resplitting a hand that is on a free bet leaves it on a free bet.
            later = goes_on[starts] | (graph.stake[state[starts]] == 0)
            state[draws] = grown
            state[starts] = tables.lone_card(pair[rounds[starts]], later, self.random)
            rounds, state = rounds[~over | goes_on], state[~over | goes_on]
        assert box is not None
        return box

    def actions(
        self, rounds: Array, state: Array, hands: Array, pair: Array, choose: Choose
    ) -> Array:
        tables = self.tables
        action: Array = tables.only_action[state]
        may_split = tables.may_split(state, self.column[rounds], hands, pair, self.random)
        asks = np.flatnonzero(tables.chooses[state] | may_split)
        asked = rounds[asks]
        turns = Turns(
            self.first + asked, state[asks], self.column[asked], may_split[asks], self.dealt[asked]
        )
        action[asks] = choose(self.shoe[asked], self.depth[asked], turns)
        return action
