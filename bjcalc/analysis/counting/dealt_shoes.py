"""Shoes dealt to the cut card by a counter who plays a chart with index plays.

Cards are dealt only to find where rounds start and which decisions arise. A round then counts at
the chart's EV on the cards left, plus what each departure from the chart gains over it. So none of
the luck of the cards enters the mean.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bjcalc.analysis.counting.counter import CardCounter
from bjcalc.analysis.counting.solved_shoes import AtMix
from bjcalc.analysis.side_bets.insurance import insurance_ev
from bjcalc.engine.dealing.array_dealer import Turns, shuffled
from bjcalc.engine.dealing.charted_game import ChartedGame
from bjcalc.game.cards import ACE, TEN
from bjcalc.game.charts.indices import INSURANCE, IndexPlay, chart_at
from bjcalc.game.round import INSURANCE_STAKE
from bjcalc.numeric import Array

_UP, _HOLE, _DEALT_FIRST = 1, 3, 4
"""Positions among a round's cards."""
BY_CHART, BY_BEST_PLAY = 0, 1
"""How a hand is played on after the action that is valued."""


class Decisions(NamedTuple):
    """One entry for each time that a hand had a choice."""

    round: Array
    state: Array
    """The state whose EVs serve for it."""
    column: Array
    counts: Array
    """The count as the player had it."""
    action: Array
    charted: Array
    """The action that the chart alone would take."""
    like_mix: Array
    """The true count of the mix that has the same cards left, once this hand's are out."""

    def some(self, entries: Array) -> "Decisions":
        return Decisions(*(field[entries] for field in self))


class Insurances(NamedTuple):
    """One entry for each time that it was offered."""

    round: Array
    counts: Array
    gain: Array
    """Its EV, taken or not."""
    net: Array
    """What it would have netted."""


class DealtShoes(NamedTuple):
    shoes: Array
    """[shoe, position]: rank - 1."""
    counts: Array
    """[shoe, cards dealt]: the count, were a round to start there."""
    shoe: Array
    depth: Array
    net: Array
    gain: Array
    """By round: the net as it fell, and what the index plays were expected to add to the chart."""
    decisions: Decisions
    insurances: Insurances

    @property
    def count_at_start(self) -> Array:
        """By round."""
        counts: Array = self.counts[self.shoe, self.depth]
        return counts


class Departing(NamedTuple):
    """A chart with its index plays, as tables to look up."""

    from_counts: list[float]
    actions: Array
    """[whether it may split, how many of `from_counts` the count has reached, state, what shows]"""
    insures_from: float


class CountingPlayer:
    """Plays a chart with index plays, and knows each action's EV at any count."""

    def __init__(self, game: ChartedGame, counter: CardCounter, mixes: Sequence[AtMix]) -> None:
        self.game, self.counter, self.rules, self.shoe = game, counter, game.rules, game.shoe
        known = [mix for mix in mixes if mix.action_evs is not None]
        self._true_counts = np.array([mix.true_count for mix in known])
        self._evs = np.array([mix.action_evs for mix in known])
        """[true count, state, what shows, playing on by the chart or by best play, action]"""
        balanced = np.array(counter.system.balanced(self.shoe))
        shown = [sum(balanced[rank - 1] for rank in cards) for cards in self.rules.dealer.showings]
        self._tags_out = np.add.outer(game.cards_out @ balanced, shown)
        self._cards_out = game.cards_out.sum(1) + self.rules.dealer_shows

    def evs(self, decisions: Decisions) -> Array:
        """[decision, playing on by the chart or by best play, action], by interpolation."""
        known, last = self._true_counts, len(self._true_counts) - 1
        low = np.clip(np.searchsorted(known, decisions.like_mix) - 1, 0, max(last - 1, 0))
        high = np.minimum(low + 1, last)
        share = (decisions.like_mix - known[low]) / np.where(
            high > low, known[high] - known[low], np.inf
        )
        below, above = (self._evs[end, decisions.state, decisions.column] for end in (low, high))
        evs: Array = below + share.astype(np.float32)[:, None, None] * (above - below)
        return evs

    def departing(self, plays: Sequence[IndexPlay]) -> Departing:
        in_cells = [play for play in plays if play.row != INSURANCE]
        from_counts = sorted({play.count for play in in_cells})
        charts = [chart_at(self.game.chart, in_cells, count) for count in (-np.inf, *from_counts)]
        insures_from = min((play.count for play in plays if play.row == INSURANCE), default=np.inf)
        return Departing(from_counts, self.game.choices(charts), insures_from)

    def deal(
        self, departing: Departing, count: int, cut: int, random: np.random.Generator
    ) -> DealtShoes:
        shoes = shuffled(self.shoe, count, random)
        sight, made = _Sight(self, shoes), []

        def choose(shoe: Array, depth: Array, turns: Turns) -> Array:
            running, unseen = sight.at(shoe, depth, turns.dealt)
            counts, state = self.counter.at(running, unseen), self.game.valued_as(turns)
            reached = np.searchsorted(departing.from_counts, counts, side="right")
            action: Array = departing.actions[
                turns.may_split.astype(int), reached, turns.state, turns.column
            ]
            like_mix = self._like_mix(state, turns.column, running, unseen)
            charted = self.game.charted(turns)
            made.append(
                Decisions(turns.round, state, turns.column, counts, action, charted, like_mix)
            )
            return action

        shoe, depth, _, net = self.game.deal(shoes, cut, random, choose)
        decisions = Decisions(*map(np.concatenate, zip(*made, strict=True)))
        gain, offers = self._gain_by_round(decisions, len(net)), sight.insurances(shoe, depth)
        taken = offers.counts >= departing.insures_from
        gain[offers.round[taken]] += offers.gain[taken]
        net[offers.round[taken]] += offers.net[taken]
        counts = self.counter.at(sight.running[:, :cut], self.shoe.size - np.arange(cut))
        return DealtShoes(shoes, counts, shoe, depth, net, gain, decisions, offers)

    def _like_mix(self, state: Array, column: Array, running: Array, unseen: Array) -> Array:
        """Scale the balanced running count to a full shoe less the hand, and put the hand back."""
        size = self.shoe.size
        balanced = running - (size - unseen) * self.counter.system.mean_tag(self.shoe)
        after_deal = balanced / unseen * (size - self._cards_out[state])
        true_count: Array = (
            (after_deal - self._tags_out[state, column]) * self.rules.deck.size / size
        )
        return true_count

    def _gain_by_round(self, decisions: Decisions, rounds: int) -> Array:
        """What the departures were expected to gain over the chart, per initial bet."""
        departures = decisions.some(np.flatnonzero(decisions.action != decisions.charted))
        evs, each = self.evs(departures)[:, BY_CHART], np.arange(len(departures.round))
        gain = (
            evs[each, departures.action] - evs[each, departures.charted]
        ) / self.rules.hands_dealt
        return np.bincount(departures.round, gain, rounds).astype(float)


class _Sight:
    """What a counter has seen of each shoe."""

    def __init__(self, player: CountingPlayer, shoes: Array) -> None:
        self.rules, self.counter = player.rules, player.counter
        self.shoes, self.size = shoes, shoes.shape[1]
        self.tags = np.array(player.counter.system.tags)
        self.running = running_sums(self.tags.take(shoes))
        self.hidden = (_UP, _HOLE)[self.rules.dealer_shows :]

    def at(self, shoe: Array, depth: Array, dealt: Array) -> tuple[Array, Array]:
        """The sum of the tags seen, and the cards unseen, within a round that began at `depth`."""
        dealt = np.minimum(dealt, self.size - 1)
        hidden = sum(self.tags[self.shoes[shoe, (depth + n) % self.size]] for n in self.hidden)
        return self.running[shoe, dealt] - hidden, self.size - dealt + len(self.hidden)

    def insurances(self, shoe: Array, depth: Array) -> Insurances:
        ace_up = self.shoes[shoe, depth + _UP] == ACE - 1
        offered = np.flatnonzero(ace_up & (self.rules.dealer_shows == 1))
        shoe, depth = shoe[offered], depth[offered]
        dealt = np.minimum(depth + _DEALT_FIRST + 2 * (self.rules.hands_dealt - 1), self.size)
        running, unseen = self.at(shoe, depth, dealt)
        tens_dealt = running_sums((self.shoes == TEN - 1).astype(np.int16))
        ten_in_hole = (self.shoes[shoe, depth + _HOLE] == TEN - 1).astype(int)
        tens_unseen = tens_dealt[shoe, -1] - tens_dealt[shoe, dealt] + ten_in_hole
        gain, net = INSURANCE_STAKE * insurance_ev(np.array([tens_unseen / unseen, ten_in_hole]))
        return Insurances(offered, self.counter.at(running, unseen), gain, net)


def running_sums(values: Array) -> Array:
    """[shoe, cards dealt]: the sum of the values, by [shoe, position], that came before."""
    sums = np.zeros((len(values), values.shape[1] + 1), values.dtype)
    np.cumsum(values, axis=1, out=sums[:, 1:])
    return sums
