"""Rounds from a stacked shoe: their cards, and the deals that they should follow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from bjcalc.check.logs.logged_player import FaultKind
from bjcalc.check.logs.manners import SWITCH_ORDERS, Manner, in_shoe_order, manners
from bjcalc.check.logs.replay import Replay
from bjcalc.game.cards import hand_name
from bjcalc.readers.logs.logged_round import LoggedRound
from bjcalc.readers.logs.split_hands import orders_of_play

T = TypeVar("T")

_MANNERS = manners(SWITCH_ORDERS)
_MOST_UNMATCHED = 10_000
_NOT_LOGGED = 0
"""Stands for a hole card that the log leaves out."""


def fits_shoe(
    manner: Manner,
    stack: Sequence[T],
    player: Sequence[T],
    dealer: Sequence[T],
    replayed: Replay,
    *,
    peeks: bool,
) -> bool:
    """Whether dealing from the stack in that manner gives these cards. The hole may be left out."""
    with_hole = dealer if len(dealer) > 1 else (*dealer, _NOT_LOGGED)
    cards = in_shoe_order(manner, player, with_hole, replayed.draws, peeks=peeks)
    return all(card in (_NOT_LOGGED, stacked) for card, stacked in zip(cards, stack, strict=False))


def off_its_shoe(logged: LoggedRound, replayed: Replay) -> str:
    """Why no known manner of dealing gives the round from its listed shoe; empty if one does."""
    stack = logged.marks.stack
    for manner in _MANNERS:
        if fits_shoe(manner, stack, logged.player, logged.dealer, replayed, peeks=False):
            return ""
    start = hand_name(stack[: len(logged.player + logged.dealer)])
    dealt = f"the player {hand_name(logged.player)} and the dealer {hand_name(logged.dealer)}"
    return f"no order of dealing gives {dealt} from a shoe that starts {start}"


class PlayedDeal(NamedTuple):
    line: int
    logged: LoggedRound
    steps: tuple[str, ...]

    @staticmethod
    def of(line: int, logged: LoggedRound, replayed: Replay) -> "PlayedDeal":
        if replayed.fault:
            return PlayedDeal(line, logged, logged.actions or ())
        return PlayedDeal(line, logged, tuple(decision.action for decision in replayed.decisions))

    def is_like(self, deal: "PlayedDeal") -> bool:
        """A dealer may play out a hand that decides nothing, or not show its hole card.

        Resplit hands that are listed apart may fit more than one order of play.
        """
        mine, theirs = self.logged, deal.logged
        orders = orders_of_play(mine.hands) if mine.hands else ()
        other_orders = (tuple(card.rank for card in cards) for cards in orders)
        return (
            (mine.player == theirs.player or theirs.player in other_orders)
            and mine.insurance == theirs.insurance
            and self.steps == deal.steps
            and mine.dealer[: len(theirs.dealer)] == theirs.dealer[: len(mine.dealer)]
        )

    def starts_like(self, deal: "PlayedDeal") -> bool:
        """Whether it lists the deal's shoe or, if it lists none, has the deal's first cards."""
        if self.logged.marks.stack:
            return self.logged.marks.stack == deal.logged.marks.stack
        return _opening(self.logged) == _opening(deal.logged)

    def __str__(self) -> str:
        insured = ["insure"] if self.logged.insurance else []
        steps = " ".join([*insured, *self.steps]) or "no action"
        return f"{hand_name(self.logged.player)} against {hand_name(self.logged.dealer)} ({steps})"


class ExpectedDeals:
    """Deals that a log should hold, in any order."""

    def __init__(self, deals: Iterable[tuple[int, LoggedRound, Replay]]) -> None:
        self.waiting: dict[tuple[int, ...], list[PlayedDeal]] = defaultdict(list)
        for line, logged, replayed in deals:
            self.waiting[_opening(logged)].append(PlayedDeal.of(line, logged, replayed))
        self.unmatched: list[PlayedDeal] = []

    def add(self, line: int, logged: LoggedRound, replayed: Replay) -> None:
        played, deals = PlayedDeal.of(line, logged, replayed), self.waiting[_opening(logged)]
        if deal := next(filter(played.is_like, deals), None):
            deals.remove(deal)
        elif len(self.unmatched) < _MOST_UNMATCHED:
            self.unmatched.append(played)

    def faults(self) -> Iterator[tuple[int, FaultKind, str]]:
        """Each deal that no round matched was either played otherwise, or left out."""
        unplayed = sorted(deal for deals in self.waiting.values() for deal in deals)
        for played in self.unmatched:
            if deal := next(filter(played.starts_like, unplayed), None):
                unplayed.remove(deal)
                yield played.line, "played_otherwise", f"deal {deal.line} is {deal}, not {played}"
        for deal in unplayed:
            yield deal.line, "missing_deal", f"no round plays this line of the deals: {deal}"


def _opening(logged: LoggedRound) -> tuple[int, ...]:
    return (*logged.player[:2], logged.dealer[0])
