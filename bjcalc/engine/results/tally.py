"""What each action is worth to the hands that a strategy meets, in plain arrays.

In Switch, these are for one hand on its own, as it is dealt.
"""

from typing import NamedTuple

import numpy as np

from bjcalc.blas import one_thread
from bjcalc.engine.compile.kinds import SPLIT
from bjcalc.engine.kernel.multisets import cards_of
from bjcalc.engine.solution import Solution
from bjcalc.engine.solve.chart_choices import sized_kinds
from bjcalc.engine.solve.play import Play
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.numeric import Array


class Sums(NamedTuple):
    """Masses by [hand, column]."""

    actions: Array
    """[action, hand, column]: the net of each, before any peek."""
    peeked: Array
    """The part of each that is settled by the peek, unless the hand is given up before it."""
    dealt: Array
    """The weight of the hand and the column."""
    played: Array
    """The part of `dealt` in which the hand gets to act."""


class Tally(NamedTuple):
    """Sums over the states of each kind of hand. Resplitting is no action here.

    No hand meets a chart's cell twice, so a round's EV is linear in each cell: playing another
    action there changes it by exactly the difference of two `reached` masses.
    """

    hands: list[Hand]
    legal: Array
    """[action, hand, column]"""
    reached: Sums
    """Each state counts as often as the strategy gets there."""
    possible: Sums
    """Each state counts once. This speaks for the hands that the strategy never reaches."""


class Unsplit(NamedTuple):
    """Each hand on the round's first bet, card by card. Arrays end in [hand, column]."""

    hands: list[Hand]
    legal: Array
    """[action, hand, column]"""
    masses: Sums
    choice: Array
    orders: Array
    """The card orders in which the strategy gets there."""


@one_thread()
def tallied(solved: Solution, longest: int = 3) -> Tally:
    """Kinds are told apart by their number of cards as far as the rules do, or up to `longest`."""
    play = solved._play.beside(())
    game, (plan,) = play.game, play.plans
    sized, index = sized_kinds(game, longest)
    legal = game.kinds.legal[:, [kind for kind, _ in sized]]
    legal[SPLIT, [hand.split_from > 0 for _, hand in sized]] = False
    deciding = (legal.sum(0) > 1).any(1) & [_can_arise(hand) for _, hand in sized]
    states = np.flatnonzero(deciding[index])
    states = states[np.argsort(index[states], kind="stable")]
    hand_of = (deciding.cumsum() - 1)[index[states]]

    def summed(masses: Sums, which_hand: Array, counts: Array | int) -> list[Array]:
        """Over each hand's run of states."""
        firsts = np.flatnonzero(np.diff(which_hand, prepend=-1))
        sums = [np.zeros((*mass.shape[:-2], deciding.sum(), mass.shape[-1])) for mass in masses]
        for total, mass in zip(sums, masses, strict=True):
            total[..., which_hand[firsts], :] = np.add.reduceat(mass * counts, firsts, axis=-2)
        return sums

    masses = _masses(play, states)
    possible, parts = summed(masses, hand_of, 1), []
    for extra in plan.extras_in_use():
        counts = plan.follow(plan.all_begun(extra))[states]
        met = np.flatnonzero(counts.any(1))
        its_masses = (
            _masses(play, states[met], extra)
            if extra
            else Sums(*(mass.take(met, -2) for mass in masses))
        )
        parts.append(summed(its_masses, hand_of[met], counts[met]))
    reached = [np.sum(part, axis=0) for part in zip(*parts, strict=True)]
    hands = [hand for (_, hand), decides in zip(sized, deciding, strict=True) if decides]
    return Tally(hands, legal[:, deciding], Sums(*reached), Sums(*possible))


def unsplit_hands(solved: Solution, longest: int = BLACKJACK) -> Unsplit:
    play = solved._play.beside(())
    graph, kinds, (plan,) = play.game.graph, play.game.kinds, play.plans
    arises = np.array(list(map(_can_arise, kinds.hands)))[graph.kind]
    states = np.flatnonzero(
        arises & (graph.split_from == 0) & (graph.size >= 2) & (graph.size <= longest)
    )
    hands = [
        kinds.hands[kind]._replace(ranks=cards, size=len(cards))
        for kind, cards in zip(graph.kind[states], cards_of(graph.keys[states]), strict=True)
    ]
    orders = plan.follow(plan.deals_begun())[states]
    legal = kinds.legal[:, graph.kind[states]]
    return Unsplit(hands, legal, _masses(play, states), plan.choice[states], orders)


def _can_arise(hand: Hand) -> bool:
    """An unsplit hand on a free bet is only a model for split ones."""
    return bool(hand.stake or hand.split_from)


def _masses(play: Play, states: Array, extra: int = 0) -> Sums:
    rows, box = play.masses.rows(states, extra), play.box_masses(states, extra)
    peeked = box[SPLIT] * play.game.payoffs.peeked
    actions = play.hand_masses(states, extra) + box
    return Sums(actions, peeked, play.masses.dealt(rows), play.masses.played(rows))
