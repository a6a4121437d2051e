"""Shoes dealt to the cut card, with each round valued by what it was expected to win.

Cards are dealt only to find where rounds start and which choices arise. A round's value is then the
chart's exact value on the cards left, plus what each departure from the chart gains over it. So
none of the luck of the cards enters the mean.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.counter import Counter
from bjcalc.analysis.side_bets.insurance import insurance_ev
from bjcalc.engine.dealing.array_dealer import Turns, shuffled
from bjcalc.engine.dealing.charted_game import ChartedGame
from bjcalc.engine.solution import Solution
from bjcalc.game.cards import ACE, TEN
from bjcalc.game.charts.chart import Chart
from bjcalc.game.charts.indices import INSURANCE, IndexPlay, chart_at
from bjcalc.game.round import INSURANCE_STAKE
from bjcalc.numeric import Array

_UP, _HOLE, _DEALT_FIRST = 1, 3, 4
"""Places in a round's cards."""
BY_CHART, BY_BEST_PLAY = 0, 1
"""How a hand is played on after the action that is valued."""


class Decisions(NamedTuple):
    """One entry for each time that a hand had a choice."""

    turns: Turns
    counts: Array
    action: Array
    like: Array
    """The true count at which a full shoe has the same mix left, once these cards are out."""


class Insurances(NamedTuple):
    """One entry for each time that it was offered."""

    round: Array
    counts: Array
    gain: Array
    """What it was worth, taken or not."""


class DealtShoes(NamedTuple):
    shoes: Array
    """[shoe, place]: rank - 1."""
    counts: Array
    """[shoe, cards dealt]: the count, were a round to start there."""
    shoe: Array
    depth: Array
    net: Array
    gain: Array
    """By round: the net as it fell, and what the index plays were expected to add to the chart."""
    choices: Decisions
    insurances: Insurances


class Player:
    """Plays a chart with index plays, and knows each action's value at any count."""

    def __init__(self, played: Solution, chart: Chart, counter: Counter) -> None:
        self.rules, self.shoe, self.chart, self.counter = played.rules, played.shoe, chart, counter
        self.table = ChartedGame(played, chart)
        self._grid = np.zeros(0)
        self._values = np.zeros((0, 2, *self.table.values(played).shape), np.float32)
        """[true count of `_grid`, playing on by the chart or best, action, state, what shows]"""
        self._balanced = np.array(counter.system.balanced(self.shoe))
        shown = [sum(self._balanced[rank - 1] for rank in s) for s in self.rules.dealer.showings]
        self._seen_tags = np.add.outer(self.table.cards_out @ self._balanced, shown)
        self._seen_cards = self.table.cards_out.sum(1) + self.rules.dealer_shows

    def learn(self, true_count: float, played: Solution, best: Solution) -> None:
        """Take in the EVs at one more true count, in rising order."""
        self._grid = np.append(self._grid, true_count)
        values = [self.table.values(played), self.table.values(best)]
        self._values = np.concatenate([self._values, [values]])

    def evs(self, choices: Decisions, actions: Iterable[Array | int]) -> Iterator[Array]:
        """For each action, its EV by [decision, playing on by the chart or by best play].

        It is near linear in the count.
        """
        state, column = self.table.valued_as(choices.turns), choices.turns.column
        last = len(self._grid) - 1
        low = np.clip(np.searchsorted(self._grid, choices.like) - 1, 0, max(last - 1, 0))
        high = np.minimum(low + 1, last)
        width = np.where(high > low, self._grid[high] - self._grid[low], np.inf)
        share = ((choices.like - self._grid[low]) / width)[:, None]
        for action in actions:
            below, above = (self._values[end, :, action, state, column] for end in (low, high))
            yield below + share * (above - below)

    def deal(
        self, plays: Sequence[IndexPlay], shoes: int, cut: int, random: np.random.Generator
    ) -> DealtShoes:
        order = shuffled(self.shoe, shoes, random)
        sight = _Sight(self, order)
        in_cells = [play for play in plays if play.row != INSURANCE]
        steps = sorted({play.count for play in in_cells})
        actions = self.table.choices([chart_at(self.chart, in_cells, n) for n in (-np.inf, *steps)])
        made: list[Decisions] = []

        def choose(shoe: Array, depth: Array, turns: Turns) -> Array:
            running, unseen = sight.at(shoe, depth, turns.dealt)
            count = self.counter.at(running, unseen)
            step = np.searchsorted(steps, count, side="right")
            action: Array = actions[turns.may_split.astype(int), step, turns.state, turns.column]
            made.append(Decisions(turns, count, action, self._like(turns, running, unseen)))
            return action

        shoe, depth, _, net = self.table.deal(order, cut, random, choose)
        turns = Turns(*map(np.concatenate, zip(*(own.turns for own in made), strict=True)))
        choices = Decisions(turns, *map(np.concatenate, list(zip(*made, strict=True))[1:]))
        gain = self._departures(choices, len(net))
        offers, won = sight.insurances(shoe, depth)
        taken = offers.counts >= min((p.count for p in plays if p.row == INSURANCE), default=np.inf)
        gain[offers.round[taken]] += offers.gain[taken]
        net[offers.round[taken]] += won[taken]
        counts = self.counter.at(sight.running[:, :cut], self.shoe.size - np.arange(cut))
        return DealtShoes(order, counts, shoe, depth, net, gain, choices, offers)

    def _like(self, turns: Turns, running: Array, unseen: Array) -> Array:
        size, state = self.shoe.size, self.table.valued_as(turns)
        balanced = running - (size - unseen) * self.counter.system.mean_tag(self.shoe)
        after = balanced / unseen * (size - self._seen_cards[state])
        before = after - self._seen_tags[state, turns.column]
        return before * self.rules.deck.size / size  # type: ignore[no-any-return]

    def _departures(self, choices: Decisions, rounds: int) -> Array:
        charted = self.table.charted(choices.turns)
        departs = np.flatnonzero(charted != choices.action)
        turns = Turns(*(part[departs] for part in choices.turns))
        own = Decisions(turns, *(part[departs] for part in choices[1:]))
        taken, usual = self.evs(own, [own.action, charted[departs]])
        gain = (taken - usual)[:, BY_CHART]
        return np.bincount(turns.round, gain / self.rules.hands_dealt, rounds).astype(float)


class _Sight:
    """What a counter has seen of each shoe."""

    def __init__(self, player: Player, order: Array) -> None:
        self.rules, self.counter = player.rules, player.counter
        self.order, self.size = order, order.shape[1]
        self.tags = np.array(player.counter.system.tags)
        self.running = self._sums(self.tags[order])
        self.hidden = (_UP, _HOLE)[self.rules.dealer_shows :]

    @staticmethod
    def _sums(values: Array) -> Array:
        return np.pad(values.cumsum(1), ((0, 0), (1, 0)))

    def at(self, shoe: Array, depth: Array, dealt: Array) -> tuple[Array, Array]:
        """The sum of the tags seen, and the cards unseen, within a round that began at `depth`."""
        dealt = np.minimum(dealt, self.size - 1)
        hidden = sum(self.tags[self.order[shoe, (depth + n) % self.size]] for n in self.hidden)
        return self.running[shoe, dealt] - hidden, self.size - dealt + len(self.hidden)

    def insurances(self, shoe: Array, depth: Array) -> tuple[Insurances, Array]:
        """The offers, and what each would have netted."""
        ace_up = self.order[shoe, depth + _UP] == ACE - 1
        offered = np.flatnonzero(ace_up & (self.rules.dealer_shows == 1))
        shoe, depth = shoe[offered], depth[offered]
        dealt = np.minimum(depth + _DEALT_FIRST + 2 * (self.rules.hands_dealt - 1), self.size)
        running, unseen = self.at(shoe, depth, dealt)
        tens = self._sums((self.order == TEN - 1).astype(np.int16))
        under = self.order[shoe, depth + _HOLE] == TEN - 1
        left = tens[shoe, -1] - tens[shoe, dealt] + under
        gain, won = INSURANCE_STAKE * insurance_ev(np.array([left / unseen, under]))
        return Insurances(offered, self.counter.at(running, unseen), gain), won
