"""How often each action is taken, and the most that any actions can stake and win."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bjcalc.engine.compile.compiled_game import CompiledGame
from bjcalc.engine.compile.kinds import BUST, SPLIT
from bjcalc.engine.compile.payoffs import PLAYS_ON
from bjcalc.engine.compile.split_terms import LONE
from bjcalc.engine.results.switching import switch_rate
from bjcalc.engine.solution import Solution
from bjcalc.engine.solve.switch import SwitchPlay
from bjcalc.game.dealer import Shown
from bjcalc.game.hand import Hand
from bjcalc.game.moves import ACTIONS, moves
from bjcalc.numeric import Array


def action_rates(solved: Solution) -> dict[str, float]:
    """How often a round takes each action. A stand counts only where it is chosen."""
    play, rates = solved._play, np.zeros(len(ACTIONS))
    graph, has_choice = play.game.graph, _has_a_choice(play.game)
    choosing = np.flatnonzero(has_choice.any(1))
    for plan in play.plans:
        played, rows = plan.masses.played, plan.masses.rows
        for extra in plan.extras_in_use():
            begun = plan.all_begun(extra)
            chance = plan.follow(begun)[choosing] * played(rows(choosing, extra))
            chance *= has_choice[choosing]
            rates += np.bincount(plan.choice[choosing].ravel(), chance.ravel(), len(ACTIONS))
            # No state chooses a resplit. There is one for each hand beyond a split's first two.
            split_hands = np.flatnonzero(begun.any(1) & (graph.split_from > 0))
            rates[SPLIT] += (begun[split_hands] * played(rows(split_hands, extra))).sum()
        if play.game.pairs:
            rates[SPLIT] -= 2 * (plan.times_split() * played(rows(play.game.lone_cards))).sum()
    by_name: dict[str, float] = dict(zip(ACTIONS, rates.tolist(), strict=True))
    return by_name | {"switch": switch_rate(play)} if isinstance(play, SwitchPlay) else by_name


def _has_a_choice(game: CompiledGame) -> Array:
    """[state, column]"""
    legal = game.kinds.legal.copy()
    legal[SPLIT, [hand.split_from > 0 for hand in game.kinds.hands]] = False
    may_do_more_than_stand: Array = legal[1:].any(0)[game.graph.kind]
    return may_do_more_than_stand & (game.graph.size > 1)[:, None]


class Extremes(NamedTuple):
    """What one box's round can come to under the rules, by any play, in initial bets."""

    stake: int
    """Also the most that it can lose."""
    win: float


def extremes(solved: Solution) -> Extremes:
    game = solved._play.game
    boxes = [box for sight in set(game.sights) for box in _largest_boxes(game, sight)]
    stake, win = np.max([box.max((1, 2)) for box in boxes], axis=0).tolist()
    return Extremes(int(stake), win)


def _largest_boxes(game: CompiledGame, sight: Shown) -> Iterator[Array]:
    """Unsplit, and with each pair split, in the columns where the moves see this."""
    columns = [column for column, its_own in enumerate(game.sights) if its_own == sight]
    states, _, groups = game.splits
    yield _most_of_a_hand(game, game.deals.state, columns)
    for pair_index, pair in enumerate(game.pairs):
        if "split" in moves(game.rules, Hand.of([pair, pair]), sight):
            first, later = (
                _most_of_a_hand(game, states[groups == pair_index * len(game.starts) + s], columns)
                for s in (LONE, game.later_start)
            )
            yield first + (game.hand_limits[pair_index, columns[0]] - 1) * later


def _most_of_a_hand(game: CompiledGame, states: Array, columns: list[int]) -> Array:
    """[stake or win, column, outcome], for a hand that begins in any of these states."""
    kinds, payoffs, legal = game.kinds, game.payoffs, game.kinds.legal[..., columns[0]]
    reachable, known = np.unique(game.graph.kind[states]), 0
    while len(reachable) > known:
        known = len(reachable)
        children = kinds.children[:, reachable][legal[:, reachable]]
        reachable = np.union1d(reachable, children[children != BUST])
    stake = (kinds.stake + kinds.added)[:, reachable][legal[:, reachable]].max()
    settlements = payoffs.ends[:, reachable][legal[:, reachable]]
    nets = payoffs.net[np.unique(settlements[settlements != PLAYS_ON])][:, columns].astype(float)
    return np.array([np.full(nets.shape[1:], stake), nets.max(0)])
