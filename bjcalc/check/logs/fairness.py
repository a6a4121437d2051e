"""Whether the cards of a log look fair, whatever strategy the player used.

Each event, such as "the dealer busts" or "this card is a five", has an exact chance given the cards
that came before it in its round. The count less the sum of those chances is then a martingale,
however the player chose. A bet against it (a mixture of Bennett's exponential supermartingales)
reaches odds of 1/a with chance at most a, by Ville's inequality. No approximation enters that rate.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from bjcalc.engine.questions import dealer_weights
from bjcalc.game.cards import RANKS, card_name
from bjcalc.game.dealer import natural_holes, outcome_name
from bjcalc.game.hand import Hand
from bjcalc.game.round import Outcome
from bjcalc.game.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array

_CARD_EVENTS = [f"{side} card {card_name(rank)}" for side in ("player", "dealer") for rank in RANKS]
_STAKES = np.outer([-1, 1], 2 ** np.arange(2, -13, -0.5)).ravel()
_BATCH = 10_000
_LONGEST = 40
"""Rounds with more of the player's cards than this lie beyond the engine's tables."""


@dataclass(frozen=True, kw_only=True)
class Frequency:
    event: str
    observed: int
    expected: float
    z: float
    alarm: bool


class Fairness:
    """Takes rounds one by one, and sums them up in batches."""

    def __init__(self, rules: Rules, shoe: Shoe) -> None:
        self.rules, self.shoe = rules, shoe
        self.outcomes = rules.dealer.outcomes
        self.natural = self.outcomes.index("blackjack")
        self.events = [*(f"dealer {outcome}" for outcome in self.outcomes), *_CARD_EVENTS]
        self.batch: Counter[tuple[tuple[int, ...], tuple[int, ...], int, int]] = Counter()
        self.observed, self.expected, self.variance = np.zeros((3, len(self.events)))

    def add(
        self, player: tuple[int, ...], dealer: tuple[int, ...], outcome: Outcome | None
    ) -> None:
        """A faulty round's cards count too, as leaving them out would itself skew the rest.

        Of the dealer's cards, only those count that the rules had to show.
        """
        shown, ending = max(self.rules.dealer_shows, 1), -1
        if outcome and outcome.dealer_played:
            shown = outcome.dealer.size
            ending = self.outcomes.index(outcome_name(outcome.ending))
        elif Hand.of(dealer[:2]).natural:
            player, ending = player[:2] if self.rules.peeks(dealer[0]) else player, self.natural
        if len(player) <= _LONGEST and len(dealer) >= self.rules.dealer_shows:
            self.batch[player, dealer[:shown], ending, len(dealer) > 1] += 1
        if len(self.batch) >= _BATCH:
            self._flush()

    def frequencies(self, false_alarms: float, *, with_dealer: bool) -> tuple[Frequency, ...]:
        self._flush()
        excess = self.observed - self.expected
        growth = np.exp(abs(_STAKES)) - 1 - abs(_STAKES)
        bets = np.outer(excess, _STAKES) - np.outer(self.variance, growth)
        odds = np.logaddexp.reduce(bets, axis=1) - np.log(len(_STAKES))
        return tuple(
            Frequency(
                event=event,
                observed=round(self.observed[n]),
                expected=float(self.expected[n]),
                z=float(excess[n] / np.sqrt(self.variance[n])),
                alarm=bool(odds[n] > np.log(len(self.events) / false_alarms)),
            )
            for n, event in enumerate(self.events)
            if self.variance[n] > 0 and (with_dealer or event.startswith("player"))
        )

    def _flush(self) -> None:
        if self.batch:
            players, dealers, *rest = zip(*self.batch, strict=True)
            endings, hole_shown = np.array(rest)
            self._count(players, dealers, endings, hole_shown, np.array([*self.batch.values()]))
            self.batch.clear()

    def _count(
        self,
        players: tuple[tuple[int, ...], ...],
        dealers: tuple[tuple[int, ...], ...],
        endings: Array,
        hole_shown: Array,
        times: Array,
    ) -> None:
        """Go through the rounds in the order in which things become known."""
        player, dealer = _padded(players), _padded(dealers)
        ups, open_hole = dealer[:, 0], self.rules.dealer_shows == 2
        player_cards, dealer_cards = len(self.outcomes), len(self.outcomes) + len(RANKS)
        makes_natural = np.array(
            [[(r,) in natural_holes((up,)) for r in RANKS] for up in range(11)]
        )[ups]
        peeked = np.array([self.rules.peeks(up) for up in range(11)])[ups]
        left = np.tile(np.array(self.shoe.counts, float), (len(times), 1))

        def draw(first: int, cards: Array, chances: Array) -> None:
            drawn = cards[:, None] == RANKS
            self._record(first, drawn, chances, times * (cards > 0))
            left[:] -= drawn * (not self.shoe.infinite)

        def natural(counts: Array) -> None:
            chance = (_shares(left) * makes_natural).sum(1, keepdims=True)
            self._record(self.natural, endings[:, None] == self.natural, chance, times * counts)

        def hole() -> Array:
            return _shares(left * ~makes_natural)

        draw(player_cards, player[:, 0], _shares(left))
        draw(dealer_cards, ups, _shares(left))
        draw(player_cards, player[:, 1], _shares(left))
        natural(peeked)
        if open_hole:
            draw(dealer_cards, dealer[:, 1] * (endings != self.natural), hole())
        for cards in player.T[2:]:  # after a peek, the hole card is known to make no natural
            unseen = 0 if open_hole else np.where(peeked[:, None], hole(), _shares(left))
            draw(player_cards, cards, _shares(left - unseen * (not self.shoe.infinite)))
        natural(~peeked * hole_shown)
        for place in range(2 if open_hole else 1, dealer.shape[1]):
            draw(dealer_cards, dealer[:, place], hole() if place == 1 else _shares(left))

        showings, shows = self.rules.dealer.showings, self.rules.dealer_shows
        columns = [showings.index(tuple(sorted(cards[:shows]))) for cards in dealers]
        weights = dealer_weights(self.rules, self.shoe, outcome_name, players)
        chances = np.stack(
            [weights[name][range(len(ups)), columns] for name in self.outcomes], axis=1
        )
        chances[:, self.natural] = 0
        played = (endings >= 0) & (endings != self.natural)
        happened = (endings[:, None] == range(len(self.outcomes))) & played[:, None]
        self._record(0, happened, _shares(chances), times * played)

    def _record(self, first: int, happened: Array, chances: Array, times: Array) -> None:
        events = slice(first, first + chances.shape[1])
        self.observed[events] += times @ happened
        self.expected[events] += times @ chances
        self.variance[events] += times @ (chances * (1 - chances))


def _shares(amounts: Array) -> Array:
    totals = amounts.sum(1, keepdims=True)
    return amounts / np.where(totals > 0, totals, 1)


def _padded(hands: tuple[tuple[int, ...], ...]) -> Array:
    longest = max(map(len, hands))
    return np.array([hand + (0,) * (longest - len(hand)) for hand in hands], np.int8)
