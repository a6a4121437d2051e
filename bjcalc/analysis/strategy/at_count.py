"""Each hand's EVs at one true count, where the count includes the cards on the table.

A hand and its upcard move the count, so each is valued on its own shoe: the one whose count before
the deal becomes the count asked for once those cards are seen. A few shoes are solved, and each
hand is interpolated between them.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from bjcalc.engine.results.tally import Sums, Tally, Unsplit, tallied, unsplit_hands
from bjcalc.engine.solution import Solution, solve_mix, under_strategy, without_switch
from bjcalc.errors import ImpossibleError
from bjcalc.game.charts.chart import Chart
from bjcalc.game.count_systems import System
from bjcalc.game.hand import Hand
from bjcalc.numeric import Array

_RARELY = 1e-8
"""The weight of hands that best play never reaches."""
_CARDS_SEEN = 5
"""The shoes solved cover what this many of the highest tags do to the count, either way."""


class AtDecision:
    def __init__(self, best: Solution, system: System, true_count: float) -> None:
        """`best` is best play on the mix of cards expected at `true_count`."""
        best = without_switch(best)
        self._rules, self._shoe, self._true_count = best.rules, best.shoe, true_count
        self._tags = np.array(system.balanced(best.shoe))
        self._unsplit = unsplit_hands(best)
        reach = _CARDS_SEEN * abs(self._tags).max() * best.rules.deck.size / best.shoe.size
        steps = min(math.ceil(reach / system.step(best.shoe)), _CARDS_SEEN)
        solved = {true_count: best}
        for count in true_count + reach / steps * np.delete(np.arange(-steps, steps + 1), steps):
            with suppress(ImpossibleError):
                mix = system.counts_at(count, best.shoe, best.rules.deck)
                solved[count] = solve_mix(best.rules, best.shoe, mix)
        self._counts = sorted(solved)
        self._solved = [solved[count] for count in self._counts]

    def tallied(self, chart: Chart | None = None, longest: int = 3) -> Tally:
        """By kind of hand, playing on by `chart` or else by best play."""
        played = [under_strategy(best, chart) if chart else best for best in self._solved]
        tallies = [tallied(solution, longest) for solution in played]
        before = self._before_deal(self._usual_cards(tallies[0].hands))
        return tallies[0]._replace(
            reached=self._interpolated([tally.reached for tally in tallies], before),
            possible=self._interpolated([tally.possible for tally in tallies], before),
        )

    def unsplit_hands(self) -> Unsplit:
        """Card by card, under best play."""
        before = self._before_deal(self._exact_cards())
        masses = self._interpolated([unsplit_hands(best).masses for best in self._solved], before)
        choice = np.where(self._unsplit.legal, masses.actions, -np.inf).argmax(0)
        return self._unsplit._replace(masses=masses, choice=choice)

    def _by_rank(self, groups: Sequence[Sequence[int]]) -> Array:
        """[group of cards, rank - 1]: how many it holds."""
        return np.array([np.bincount(cards, minlength=len(self._tags) + 1)[1:] for cards in groups])

    def _exact_cards(self) -> Array:
        """[unsplit hand, what shows, rank - 1]: the hand's cards."""
        cards = self._by_rank([hand.ranks for hand in self._unsplit.hands])
        return cards[:, None].repeat(len(self._rules.dealer.showings), axis=1)

    def _usual_cards(self, kinds: list[Hand]) -> Array:
        """[kind of hand, what shows, rank - 1]: the cards that it holds on average."""
        members: dict[object, list[int]] = defaultdict(list)
        for index, hand in enumerate(self._unsplit.hands):
            members[hand.ranks].append(index)
            members[_alike(hand)].append(index)
        exact = self._exact_cards()
        weight = abs(self._unsplit.masses.dealt) * (self._unsplit.orders + _RARELY) + 1e-300
        cards = np.zeros((len(kinds), *exact.shape[1:]))
        for row, kind in enumerate(kinds):
            if hands := members[kind.ranks] or members[_alike(kind)]:
                shares = weight[hands] / weight[hands].sum(0)
                cards[row] = (shares[..., None] * exact[hands]).sum(0)
            if kind.split_from:
                cards[row, :, kind.split_from - 1] += 1
        return cards

    def _before_deal(self, cards: Array) -> Array:
        """[hand, what shows]: the true count that these cards turn into the one asked for."""
        seen = cards + self._by_rank(self._rules.dealer.showings)
        size, deck_size = self._shoe.size, self._rules.deck.size
        running = self._true_count * (size - seen.sum(-1)) / deck_size
        before: Array = (running - seen @ self._tags) * deck_size / size
        return before

    def _interpolated(self, by_shoe: list[Sums], before: Array) -> Sums:
        shares = [np.interp(before, self._counts, one) for one in np.eye(len(self._counts))]
        return Sums._make(
            np.sum([share * mass for share, mass in zip(shares, masses, strict=True)], axis=0)
            for masses in zip(*by_shoe, strict=True)
        )


def _alike(hand: Hand) -> tuple[str, int, int, int]:
    """What hands share if their cards move the count in much the same way."""
    return "soft" if hand.soft else "hard", hand.total, hand.pair, min(hand.size, 3)
