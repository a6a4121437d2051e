"""What each action is worth to the hands that reach a chart's cells."""

from typing import NamedTuple

import numpy as np

from bjcalc.engine.lattice import DOUBLE, HIT, STAND
from bjcalc.engine.multisets import Array
from bjcalc.engine.play import DEAL_ORDERS, Play
from bjcalc.engine.player import draw, follow
from bjcalc.engine.wager import extra_cards, starts
from bjcalc.game.chart import Row, total_row
from bjcalc.game.hand import ACTIONS, Hand

LIVE, DEALT = len(ACTIONS), len(ACTIONS) + 1
"""Where `Tally` keeps the weights, after the actions' masses."""


class Tally(NamedTuple):
    """Sums over the states of each hand, by [action or weight, hand, upcard].

    No hand meets a cell twice, so a round's EV is linear in each cell: playing another action there
    changes it by exactly the difference of two `reached` masses.
    """

    hands: list[Hand]
    legal: Array
    reached: Array
    """Each state counts as often as the strategy gets there."""
    possible: Array
    """Each state counts once. This speaks for the hands that the strategy never reaches."""


def tally(play: Play) -> Tally:
    masses, lattice = play.masses, play.masses.lattice
    hands, index = lattice.hands()
    order = np.argsort(index.astype(np.int16), kind="stable")
    firsts = np.searchsorted(index[order], range(len(hands)))
    terms = np.array([*play.options(order), masses.live[order], masses.dealt[order]])
    possible = np.add.reduceat(terms, firsts, axis=1)
    reached = np.add.reduceat(terms * decisions(play)[order], firsts, axis=1)
    for extra in extra_cards(play)[1:]:
        deep, choice = masses.with_extra(extra), play.drawing.choice
        count = follow(lattice, choice, starts(play, extra)).decides
        payouts = {STAND: deep.stand, HIT: draw(deep, choice=choice).hit, DOUBLE: deep.double}
        sums = {action: payout - deep.dealt for action, payout in payouts.items()}
        for slot, term in {**sums, LIVE: deep.live, DEALT: deep.dealt}.items():
            reached[slot] += np.add.reduceat((term * count)[order], firsts)
    return Tally(hands, masses.legal[:, order[firsts]], reached, possible)


def decisions(play: Play) -> Array:
    """[state, upcard]: the card orders that reach it, with no extra pair cards out."""
    lattice = play.masses.lattice
    count = follow(lattice, play.drawing.choice, starts(play, 0)).decides
    count[lattice.deals] = DEAL_ORDERS
    return count


def own_row(hand: Hand) -> Row:
    """The row that decides a hand, if each length has its own and a split pair plays its total."""
    return Row("pair", hand.pair) if hand.pair and not hand.split_from else total_row(hand)
