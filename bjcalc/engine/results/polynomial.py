"""A fixed strategy's EV as one polynomial in the shoe's counts: the sum of c[w] x weight(w)."""

import numpy as np

from bjcalc.blas import one_thread
from bjcalc.engine.compile.compiled_game import CompiledGame
from bjcalc.engine.compile.payoffs import NATURAL, REMAINDER
from bjcalc.engine.kernel.multisets import LOW_RANKS, Factored, Unions, distinct, key_of
from bjcalc.engine.results.final_hands import FinalHands, box_hands
from bjcalc.engine.solution import solve
from bjcalc.game.charts.chart import Chart
from bjcalc.game.rules.rules import Rules
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Array, ordered_draws
from bjcalc.progress import track

_SHOES_AT_ONCE = 128
_PRODUCTS_AT_ONCE = 2_000_000


class Polynomial:
    """The terms form a matrix of low parts by high parts, in blocks by the high part's size."""

    def __init__(self, rules: Rules, chart: Chart, shoe: Shoe) -> None:
        """The EV, on any shoe, of the choices that the chart makes on this one."""
        game, boxes = _boxes(rules, chart, shoe)
        by_column = enumerate(track(boxes, "Compiling"))
        keys, factors = _collected([_terms(game, column, box) for column, box in by_column])
        self.infinite = shoe.infinite
        parts = Factored(keys)
        self._lows, self._highs, self._longest = parts.lows, parts.highs, int(parts.size.max())
        high_size = parts.highs.sum(1)[parts.high]
        self._blocks = []
        for size in distinct(high_size):
            terms = high_size == size
            lows, low = np.unique(parts.low[terms], return_inverse=True)
            highs, high = np.unique(parts.high[terms], return_inverse=True)
            matrix = np.zeros((len(lows), len(highs)))
            matrix[low, high] = factors[terms]
            self._blocks.append((lows, highs, matrix, parts.lows[lows].sum(1) + size))

    @one_thread()
    def __call__(self, shoes: Array) -> Array:
        """The EV of each row of ten counts."""
        evs = np.empty(len(shoes))
        for start in range(0, len(shoes), _SHOES_AT_ONCE):
            batch = slice(start, start + _SHOES_AT_ONCE)
            evs[batch] = self._evaluate(shoes[batch].T.astype(float))
        return evs

    def _evaluate(self, counts: Array) -> Array:
        """Every array's last axis is the shoe.

        A term's weight is its low part's ordered draws, times its high part's, over those of as
        many cards from the whole shoe. So a block's sum is low x (matrix @ high) x scale.
        """
        draws = [ordered_draws(count, self._longest, infinite=self.infinite) for count in counts]
        orders = ordered_draws(counts.sum(0), self._longest, infinite=self.infinite)
        scale = np.divide(1, orders, out=np.zeros_like(orders), where=orders > 0)
        low = _product(draws, self._lows, range(LOW_RANKS))
        high = _product(draws, self._highs, range(LOW_RANKS, 10))
        ev = np.zeros(counts.shape[1])
        for lows, highs, matrix, sizes in self._blocks:
            ev += np.einsum("ls,ls,ls->s", matrix @ high[highs], low[lows], scale[sizes])
        return ev


def _product(draws: list[Array], parts: Array, ranks: range) -> Array:
    product = draws[ranks[0]].take(parts[:, ranks[0]], 0)
    for rank in ranks[1:]:
        product *= draws[rank].take(parts[:, rank], 0)
    return product


def _boxes(rules: Rules, chart: Chart, shoe: Shoe) -> tuple[CompiledGame, list[FinalHands]]:
    """The solution goes no further than here, as Switch's takes 300 MB."""
    play = solve(rules, shoe=shoe, chart=chart)._play
    return play.masses.game, box_hands(play.plans)


def _terms(game: CompiledGame, column: int, box: FinalHands) -> tuple[Array, Array]:
    """Settle all as the dealer's commonest outcome, then correct that for each other hand."""
    dealer = game.payoffs.dealer.in_columns((column,))
    ((shown, orders, natural_holes),) = dealer.columns
    net = box.ways  # [set, outcome]
    otherwise = net - net[:, REMAINDER, None]
    terms = [(box.keys + key_of(shown), orders * net[:, REMAINDER])]
    for hole in natural_holes:
        terms.append((box.keys + key_of(shown + hole), orders * otherwise[:, NATURAL]))
    # Each of the dealer's hands beside each of the player's whose net it changes.
    unions = Unions(dealer.parts, Factored(box.keys))
    grid = np.zeros(unions.size)
    for outcome, entries in enumerate(outcome.entries for outcome in dealer.by_outcome):
        rows = np.flatnonzero(otherwise[:, outcome])
        hands = np.arange(len(dealer.orderings))[entries]
        for batch in np.array_split(hands, 1 + len(hands) * len(rows) // _PRODUCTS_AT_ONCE):
            factors = np.outer(dealer.orderings[batch], otherwise[rows, outcome])
            np.add.at(grid, unions.cells(batch, rows).ravel(), factors.ravel())
    cells = np.flatnonzero(grid)
    return _collected([*terms, (unions.keys(cells), grid[cells])])


def _collected(terms: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Like terms added together, and those that cancel left out."""
    all_keys, all_factors = map(np.concatenate, zip(*terms, strict=True))
    keys = distinct(all_keys)
    factors = np.bincount(np.searchsorted(keys, all_keys), all_factors)
    return keys[factors != 0], factors[factors != 0]
