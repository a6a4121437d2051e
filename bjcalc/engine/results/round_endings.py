"""Every way in which a round ends, with its chance. In Switch, every way for one of its hands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bjcalc.blas import one_thread
from bjcalc.engine.compile.kinds import Kinds
from bjcalc.engine.compile.payoffs import NATURAL
from bjcalc.engine.kernel.dealer_masses import dealer_masses, outcome_masses
from bjcalc.engine.kernel.multisets import key_of
from bjcalc.engine.kernel.removals import Removals
from bjcalc.engine.results.final_hands import FollowedHands, Labels, labelled_boxes
from bjcalc.engine.results.split_rounds import STEPS_A_BET, split_rounds
from bjcalc.engine.solution import Solution
from bjcalc.engine.solve.plan import Plan
from bjcalc.game.dealer import Ending
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.moves import STAND, Draw, Effect, ends_hand, meets_peeked_natural

ROUNDING = 1e-14
"""Chances are signed sums, so an impossible result comes out near zero, not at it."""


DealerCase = tuple[int, int]
"""What the dealer shows and how the dealer ends, as a column and an outcome. Boxes share it."""


class OneHand(NamedTuple):
    """A round without a split."""

    hand: Hand
    effect: Effect
    ending: Ending
    chance: float
    dealer: DealerCase


class SeveralHands(NamedTuple):
    net: float
    dealer_natural: bool
    chance: float
    dealer: DealerCase


class RoundEndings(NamedTuple):
    unsplit: list[OneHand]
    split: list[SeveralHands]
    approximated: float
    """The chance of the split rounds whose nets are not exact."""


@one_thread()
def round_endings(solved: Solution) -> RoundEndings:
    plans = solved._play.plans
    by_dealer, approximated = split_rounds(plans)
    natural = plans[0].masses.game.payoffs.net.shape[-1] - 1
    split = [
        SeveralHands(net / STEPS_A_BET, outcome == natural, chance, (column, outcome))
        for (column, outcome), chances in by_dealer.items()
        for net, chance in chances.items()
    ]
    return RoundEndings(_unsplit_rounds(plans), split, max(approximated, 0))


class _LastMove(NamedTuple):
    hand: Hand
    effect: Effect = STAND
    stands_for_box: bool = False
    """Whether it stands for a box that the dealer's natural takes as one."""


def _labels_by_last_move(kinds: Kinds) -> tuple[Labels, list[_LastMove]]:
    """Unlike settlements, these labels keep apart hands that are paid alike."""
    numbers: dict[_LastMove, int] = {}

    def label(last: _LastMove) -> int:
        return numbers.setdefault(last, len(numbers))

    ended, box = np.zeros((2, *kinds.added.shape), int)
    for kind, (hand, effects) in enumerate(zip(kinds.hands, kinds.effects, strict=True)):
        for action, effect in effects.items():
            if isinstance(effect, Draw):
                ended[action, kind] = label(_busted(effect.staked(hand)))
            elif ends_hand(effect):
                ended[action, kind] = label(_LastMove(hand, effect))
            box[action, kind] = label(_LastMove(*meets_peeked_natural(hand, effect), True))
    busted = np.array([label(_busted(hand)) for hand in kinds.hands])
    return Labels(ended, busted, box), list(numbers)


def _busted(hand: Hand) -> _LastMove:
    doubles = min(hand.doubles, 1)
    return _LastMove(Hand(BLACKJACK + 1, stake=hand.stake, free=hand.free, doubles=doubles))


def _unsplit_rounds(plans: Sequence[Plan]) -> list[OneHand]:
    masses, game = plans[0].masses, plans[0].masses.game
    payoffs, (labels, last_moves) = game.payoffs, _labels_by_last_move(game.kinds)
    entries = []
    for plan in plans:
        followed = FollowedHands(plan, plan.deals_begun())
        cards_out = game.graph.keys + key_of(plan.masses.other)
        for column in range(len(game.showings)):
            for hands in (followed.labelled(labels, column), labelled_boxes(plan, labels, column)):
                in_column = np.full(len(hands.state), column)
                entries.append((cards_out[hands.state], hands.label, in_column, hands.ways))
    keys, label, columns, ways = map(np.concatenate, zip(*entries, strict=True))

    # The kernel is asked for each of the dealer's endings apart, and the natural comes last.
    endings = [*payoffs.finals.endings, Ending.natural_under(())]
    outcome_of = (*payoffs.outcome_of, payoffs.net.shape[-1] - 1)
    dealer = payoffs.finals.sorted_into(tuple(range(len(endings) - 1)))
    removals = Removals(keys, needs=len(dealer.by_outcome))
    by_ending = outcome_masses(dealer_masses(masses.weights, dealer, removals))
    chances = np.zeros((len(last_moves), len(game.showings), len(endings)))
    np.add.at(chances, (label, columns), by_ending[removals.row, columns] * ways[:, None])

    settled_as_box = np.zeros(chances.shape[1:], bool)
    settled_as_box[:, NATURAL] = payoffs.by_box
    rounds = []
    for last, chance in zip(last_moves, chances, strict=True):
        arises = (chance != 0) & (settled_as_box == last.stands_for_box)
        for shows, end in np.argwhere(arises).tolist():
            ending = Ending.of(endings[end].total, endings[end].cards, game.showings[shows])
            dealer_case = (shows, outcome_of[end])
            rounds.append(
                OneHand(last.hand, last.effect, ending, chance[shows, end].item(), dealer_case)
            )
    return rounds
