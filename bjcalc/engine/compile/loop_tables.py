"""What the backward pass needs, as flat tables of plain numbers for the compiled loops."""

from functools import partial
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.graph import Graph
from bjcalc.engine.compile.kinds import BUST, SPLIT
from bjcalc.engine.compile.payoffs import Payoffs
from bjcalc.engine.kernel.dealer_masses import DEALT, LIVE, MADE
from bjcalc.game.moves import ACTIONS
from bjcalc.numeric import Array

_unsigned = partial(np.ascontiguousarray, dtype=np.uint32)
"""An index without a sign spares the loops a test for counting from the end."""


class LoopTables(NamedTuple):
    levels: Array
    """The first state of each, and the end."""
    split: Array
    """The states of split hands."""
    kind: Array
    children: Array
    """[place of an action among those that draw, state, slot]"""
    draw: Array
    """By action: that place."""
    offered: Array
    actions: Array
    """By kind: how many actions are valued, but for splitting; and those."""
    legal: Array
    ends: Array
    added: Array
    slots: Array
    shares: Array
    """By [action, kind], `legal` by column too and `shares` by slot. Later slots all bust."""
    planes: Array
    factors: Array
    """By settlement: how many planes its payout takes, and their factors by [plane, column]."""
    contested: tuple[int, ...]
    """By column: the plane in which a stake is settled. The compiler knows a tuple's length."""

    @staticmethod
    def of(graph: Graph, payoffs: Payoffs) -> "LoopTables":
        kinds, actions = graph.kinds, np.arange(len(ACTIONS))
        offers = kinds.valued.T & (actions != SPLIT)
        slots = np.arange(1, kinds.children.shape[-1] + 1) * (kinds.children != BUST)
        return LoopTables(
            levels=_unsigned([*(level.states.start for level in graph.levels), graph.count]),
            split=_unsigned(np.flatnonzero(graph.split_from)),
            kind=_unsigned(graph.kind),
            children=graph.children,
            draw=_unsigned(np.searchsorted(kinds.drawing, actions)),
            offered=_unsigned(offers.sum(1)),
            actions=_unsigned(np.argsort(~offers, axis=1, kind="stable")),
            legal=_unsigned(kinds.legal),
            ends=payoffs.ends,
            added=_unsigned(kinds.added),
            slots=_unsigned(slots.max(-1)),
            shares=kinds.shares.astype(float)[kinds.share],
            planes=_unsigned(payoffs.needs + MADE),
            factors=np.ascontiguousarray(payoffs.factors, float),
            contested=tuple(np.where(payoffs.by_hand, DEALT, LIVE).tolist()),
        )
