"""The full optimum of one split, where the second hand is played with sight of the first.

How the second hand is played cannot change the first one's expected result. So the second is solved
for each set of cards that the first can use up, and then the first with that value added at its
ends. States merge on all the cards that are out and on what the rules see of the hand in play.

Values are [state, upcard, channel]: the payout, and the stakes that doubling adds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from bjcalc.engine.dealer import dealer_masses
from bjcalc.engine.lattice import allowed, score_of
from bjcalc.engine.multisets import UNIT, Array, count_of, distinct, key_of
from bjcalc.engine.player import Masses, Standing, first_best, pick, standing
from bjcalc.engine.removals import Removals
from bjcalc.game.cards import ACE, RANKS
from bjcalc.game.hand import Hand
from bjcalc.progress import track

Layers = dict[Hand, Array]
"""For each hand in play, the sets of cards that can be out, in order."""
After = Callable[[Array], Array]
"""What is still to come once a hand ends with these cards out."""

PAYOUT, RAISED = 0, 1
_VALUES_AT_ONCE = 36_000_000
"""States times upcards in one pass, which bounds the memory."""


def full_splits(masses: Masses) -> tuple[Array, Array]:
    """By [pair card, upcard]: the mass of splitting, and of the stakes that doubling then adds."""
    walk, result = _Walk(masses), np.zeros((11, len(masses.ups), 2))
    shoe = masses.weights.shoe
    pairs = [int(pair) for pair in distinct(masses.lattice.split_from) if pair]
    if not (pairs := [pair for pair in pairs if shoe.infinite or shoe.count(pair) > 1]):
        return result[..., PAYOUT], result[..., RAISED]
    firsts = {pair: walk.grow({_lone(pair): np.array([key_of([pair] * 2)])}) for pair in pairs}
    second = walk.grow({_lone(pair): walk.ends(layers) for pair, layers in firsts.items()})
    keys = distinct(np.concatenate([*second.values(), *(firsts[p][_lone(p)] for p in pairs)]))
    removals, states = Removals(keys), sum(map(len, second.values()))
    passes = min(-(-states * len(masses.ups) // _VALUES_AT_ONCE), len(masses.ups))
    for columns in np.array_split(range(len(masses.ups)), passes):
        table = _Table(walk, keys, removals, tuple(masses.ups[column] for column in columns))
        later = table.play(second, None, "Second hands")
        for pair, layers in track(firsts.items(), "First hands"):
            lone = _lone(pair)

            def after(out: Array, ends: Array = second[lone], values: Array = later[lone]) -> Array:
                return values.take(np.searchsorted(ends, out), 0)

            result[pair, columns] = table.play(layers, after, "First hand")[lone][0]
    return result[..., PAYOUT], result[..., RAISED]


def _lone(pair: int) -> Hand:
    return Hand.of([pair], split_from=pair)


class _Walk:
    """Which states there are, and how they follow each other."""

    def __init__(self, masses: Masses) -> None:
        self.rules, self.weights = masses.rules, masses.weights

    def draws(self, hand: Hand, keys: Array) -> Iterator[tuple[Hand, Array | slice, Array]]:
        """For each rank: the hand that it makes, the states that can draw it, and their keys."""
        shoe = self.weights.shoe
        for rank in RANKS if "hit" in allowed(self.rules, hand, ACE) else ():
            total, soft, size, _, pair = hand.add(rank)
            held = pair == ACE and not self.rules.hit_split_aces
            grown = Hand(total, soft, min(size, self.rules.charlie or 3), 0, ACE if held else 2)
            can = shoe.infinite | (count_of(keys, rank) < shoe.count(rank))
            rows = slice(None) if can.all() else np.flatnonzero(can)
            if can.any():
                yield grown, rows, keys[rows] + UNIT[rank - 1]

    def grow(self, starts: Mapping[Hand, Array]) -> Layers:
        """Every unbusted state that these lead to, in order of hard total."""
        found, layers = defaultdict(list, {hand: [keys] for hand, keys in starts.items()}), {}
        for hard in track(range(22), "Listing hands"):
            for hand in [hand for hand in found if hand.hard == hard]:
                layers[hand] = distinct(np.concatenate(found.pop(hand)))
                for grown, _, keys in self.draws(hand, layers[hand]):
                    if not grown.busted:
                        found[grown].append(keys)
        return layers

    def ends(self, layers: Layers) -> Array:
        """Every set of cards with which the hand can be over, busts included."""
        drawn = (keys for layer in layers.items() for _, _, keys in self.draws(*layer))
        return distinct(np.concatenate(list(drawn)))


class _Table:
    """The dealer's masses for every set of cards, against some upcards."""

    def __init__(self, walk: _Walk, keys: Array, removals: Removals, ups: tuple[int, ...]) -> None:
        self.walk, self.rules, self.ups = walk, walk.rules, ups
        self.keys, self.rows = keys, removals.row
        self.dealer = dealer_masses(walk.weights, walk.rules, removals, ups)

    def standing(self, hand: Hand, keys: Array) -> Standing:
        rows = self.rows[np.searchsorted(self.keys, keys)]
        score = score_of(np.array([hand.total]), np.array([hand.size]), self.rules.charlie)
        return standing(self.dealer, self.rules, self.ups, rows, score)

    def ending(self, hand: Hand, keys: Array, bets: int, after: After | None) -> Array:
        values = after(keys) if after else np.zeros((len(keys), len(self.ups), 2))
        if not hand.busted:
            values[..., PAYOUT] += bets * self.standing(hand, keys).payout
        return values

    def play(self, layers: Layers, after: After | None, task: str) -> dict[Hand, Array]:
        """Work back from 21. Gives the net masses of the lone cards that the hand starts from."""
        values: dict[Hand, Array] = {}
        peeked = [self.rules.peeks(up) for up in self.ups]

        def drawing(hand: Hand, *, plays_on: bool) -> Array:
            total = np.zeros((len(layers[hand]), len(self.ups), 2))
            for grown, rows, keys in self.walk.draws(hand, layers[hand]):
                if plays_on and not grown.busted:
                    total[rows] += values[grown].take(np.searchsorted(layers[grown], keys), 0)
                elif after or not grown.busted:
                    total[rows] += self.ending(grown, keys, 2, after)
            return total

        for hand in track(list(reversed(layers)), task):
            legal, options = allowed(self.rules, hand, ACE), []
            own = self.standing(hand, layers[hand])
            if "stand" in legal:
                options.append(self.ending(hand, layers[hand], 1, after))
            if "hit" in legal:
                options.append(drawing(hand, plays_on=True))
            if "double" in legal:
                bet = np.stack([-own.stake, np.where(peeked, own.live, own.dealt)], axis=-1)
                options.append(drawing(hand, plays_on=False) + bet)
            payouts = [option[..., PAYOUT] for option in options]
            slack = self.walk.weights.slack(own.dealt)
            choice = first_best(payouts, np.ones((len(options), 1, 1), bool), slack)
            values[hand] = pick(options, choice[..., None])
            if hand.size == 1:
                values[hand][..., PAYOUT] -= own.stake
        return {hand: value for hand, value in values.items() if hand.size == 1}
