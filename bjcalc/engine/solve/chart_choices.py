"""A chart's choices, state by state."""

from functools import lru_cache

import numpy as np

from bjcalc.engine.compile.compiled_game import CompiledGame
from bjcalc.game.charts.chart import Chart
from bjcalc.game.dealer import as_up
from bjcalc.game.hand import Hand
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.numeric import Array


def sized_kinds(game: CompiledGame, longest: int) -> tuple[list[tuple[int, Hand]], Array]:
    """The kinds, told apart by size up to `longest` cards, and which of those each state is."""
    graph, hands = game.graph, game.kinds.hands
    size = np.maximum(
        np.minimum(graph.size, longest), np.array([h.size for h in hands])[graph.kind]
    )
    present = np.zeros((len(hands), size.max() + 1), bool)
    present[graph.kind, size] = True
    number = present.cumsum().reshape(present.shape) - 1
    sized = [(kind, hands[kind]._replace(size=n)) for kind, n in np.argwhere(present).tolist()]
    return sized, number[graph.kind, size]


@lru_cache(maxsize=2)
def chart_choices(game: CompiledGame, chart: Chart) -> tuple[Array, Array]:
    """[state, column]: the chart's action, and its action where it cannot split."""
    sized, index = sized_kinds(game, max(row.cards for row in chart.rows))
    ups, choices = list(map(as_up, game.showings)), []
    for kind, hand in sized:
        for up, legal in zip(ups, game.kinds.legal_names[kind], strict=True):
            first = playing = chart.action(hand, up, legal)
            if first == "split":
                playing = chart.action(hand, up, _without_split(legal))
            choices.append((ACTIONS.index(first), ACTIONS.index(playing)))
    firsts, playings = np.array(choices, np.int8).T.reshape(2, len(sized), -1).take(index, 1)
    return firsts, playings


def _without_split(legal: tuple[Action, ...]) -> tuple[Action, ...]:
    return tuple(action for action in legal if action != "split")
