"""Rounds from a stacked shoe: their cards, and the deals that they should follow."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bjcalc.check.logs.dealing_orders import ORDERS
from bjcalc.check.logs.replay import FaultKind, Replay
from bjcalc.game.cards import hand_name
from bjcalc.readers.logs.logged import LoggedRound

_MOST_ODD = 10_000


def off_its_shoe(logged: LoggedRound, replayed: Replay) -> str:
    """Why a sound round cannot have come from its stack, in any known order; or nothing."""
    stack, dealer = logged.marks.stack, (*logged.dealer, 0)[: max(len(logged.dealer), 2)]
    for order in ORDERS:
        cards = order.shoe(logged.player, dealer, replayed.draws)
        if all(card in (0, stacked) for card, stacked in zip(cards, stack, strict=False)):
            return ""
    start = hand_name(stack[: len(logged.player + logged.dealer)])
    held = f"the player {hand_name(logged.player)} and the dealer {hand_name(logged.dealer)}"
    return f"no order of dealing gives {held} from a shoe that starts {start}"


class _Played(NamedTuple):
    line: int
    logged: LoggedRound
    steps: tuple[str, ...]

    @staticmethod
    def of(line: int, logged: LoggedRound, replayed: Replay) -> "_Played":
        chosen = tuple(decision.action for decision in replayed.decisions)
        return _Played(line, logged, logged.actions or () if replayed.fault else chosen)

    def is_like(self, deal: "_Played") -> bool:
        """A dealer may play out a hand that decides nothing, or not show its hole card."""
        own, theirs = self.logged, deal.logged
        dealers = own.dealer[: len(theirs.dealer)] == theirs.dealer[: len(own.dealer)]
        same = (own.player, own.insurance, self.steps) == (
            theirs.player,
            theirs.insurance,
            deal.steps,
        )
        return dealers and same

    def __str__(self) -> str:
        insured = ["insure"] if self.logged.insurance else []
        steps = " ".join([*insured, *self.steps]) or "no action"
        return f"{hand_name(self.logged.player)} against {hand_name(self.logged.dealer)} ({steps})"


class ExpectedDeals:
    """Deals that a log should hold, in any order."""

    def __init__(self, deals: Iterable[tuple[int, LoggedRound, Replay]]) -> None:
        self.waiting: dict[tuple[int, ...], list[_Played]] = defaultdict(list)
        for deal in deals:
            self.waiting[_opening(deal[1])].append(_Played.of(*deal))
        self.odd: list[_Played] = []

    def add(self, line: int, logged: LoggedRound, replayed: Replay) -> None:
        played, deals = _Played.of(line, logged, replayed), self.waiting[_opening(logged)]
        if deal := next(filter(played.is_like, deals), None):
            deals.remove(deal)
        elif len(self.odd) < _MOST_ODD:
            self.odd.append(played)

    def faults(self) -> Iterator[tuple[int, FaultKind, str]]:
        """A round that fits no deal goes with one of the same shoe, or else of the same start."""
        left = sorted(deal for deals in self.waiting.values() for deal in deals)
        for played in self.odd:
            own = played.logged
            alike = (
                deal
                for deal in left
                if own.marks.stack == deal.logged.marks.stack != ()
                or (not own.marks.stack and _opening(own) == _opening(deal.logged))
            )
            if deal := next(alike, None):
                left.remove(deal)
                yield played.line, "played_otherwise", f"deal {deal.line} is {deal}, not {played}"
        for deal in left:
            yield deal.line, "missing_deal", f"no round plays this line of the deals: {deal}"


def _opening(logged: LoggedRound) -> tuple[int, ...]:
    return (*logged.player[:2], logged.dealer[0])
