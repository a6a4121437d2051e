"""Judging a log of rounds: the rules, the payouts, the cards and the player."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from bjcalc.arguments import public
from bjcalc.check.fairness.fairness import Fairness, Frequency, Worth
from bjcalc.check.fairness.shuffles import Shuffles, follower_for
from bjcalc.check.logs.better_fit import BetterFit, better_fit
from bjcalc.check.logs.judge import Fault, Judge
from bjcalc.check.logs.logged_player import FaultKind
from bjcalc.check.logs.misplays import Misplay
from bjcalc.check.logs.replay import Replay
from bjcalc.check.logs.seating import Seating
from bjcalc.check.logs.stacked import ExpectedDeals
from bjcalc.errors import AmbiguousError, ImpossibleError, InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.penetration import cards_to_cut
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.progress import track
from bjcalc.readers.files import name_of, naming
from bjcalc.readers.logs.log_columns import LogColumns
from bjcalc.readers.logs.log_records import Log
from bjcalc.readers.logs.logged_round import LoggedRound
from bjcalc.readers.logs.read_rounds import LogReader, read_rounds
from bjcalc.readers.tables.headings import ColumnNames, column_option

T = TypeVar("T")

_HEAD = 2000
"""The seating and the shuffles are worked out from this many rounds at the start of a log."""
_BATCH = 2000


@dataclass(frozen=True, kw_only=True)
class RoundsCheck:
    """A log of rounds, replayed under the rules.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        rounds: The number of rounds checked.
        faults: The first 1,000 faults of each kind, in order of line.
        fault_counts: The number of faults of each kind.
        frequencies: How often each card and each dealer's result came, against how often it should
            have.
        false_alarms: The largest share of honest logs that raises an alarm.
        misplays: The player's departures from best play, the costliest first. Stacked rounds have
            none.
        wagered: The sum of the initial bets of the rounds whose choices were valued, in the log's
            money.
        assumptions: What was assumed in reading the log.
        worths: How lucky each group of cards was for the player.
        mean_net: The mean net of a round, in initial bets.
        left_out: By reason, the number of rounds whose cards were not tested.
        shuffles: When the test of the cards took the shoe to be shuffled.
        untested: What the log gave no way to test, in words. `agrees` says nothing of these.
        better_fit: A game that explains at least a quarter of the faulty rounds, or None.
        fault_cost: What the faults cost the player a round, in initial bets; None if none has a
            price.
        unpriced_rounds: The number of faulty rounds that `fault_cost` leaves out, as they lack a
            net.
    """

    rules: Rules
    shoe: Shoe
    rounds: int
    faults: tuple[Fault, ...]
    fault_counts: Mapping[FaultKind, int]
    frequencies: tuple[Frequency, ...]
    false_alarms: float
    misplays: tuple[Misplay, ...]
    wagered: float
    assumptions: tuple[str, ...]
    worths: tuple[Worth, ...]
    mean_net: float
    left_out: Mapping[str, int]
    shuffles: Shuffles
    untested: tuple[str, ...]
    better_fit: BetterFit | None
    fault_cost: float | None
    unpriced_rounds: int

    @property
    def fits_better(self) -> str | None:
        """The rules of `better_fit`, as a string."""
        return str(self.better_fit.rules) if self.better_fit else None

    @property
    def fair(self) -> bool:
        """Whether the cards raise no alarm."""
        return not any(test.alarm for tests in (self.frequencies, self.worths) for test in tests)

    @property
    def misplay_cost(self) -> float:
        """What all the misplays cost, in the log's money."""
        return sum(misplay.cost for misplay in self.misplays)

    @property
    def agrees(self) -> bool:
        """Whether there is no fault, and the cards look fair."""
        return self.fair and not self.faults


@public
def check_rounds(
    path: Log,
    rules: Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    false_alarms: float = 0.001,
    penetration: str | float | None = None,
    columns: ColumnNames | None = None,
    sheet: str | None = None,
    against: Log | None = None,
) -> RoundsCheck:
    """Replay a log of rounds, and test its rules, its payouts and its cards.

    `path` and `against` are files, or rounds as mappings or `Deal`s.

    `penetration` is for a shoe that is dealt down, in a log that does not mark its shuffles.
    """
    if not 0 < false_alarms < 1:
        raise InputError(f"a false-alarm rate lies between 0 and 1, unlike {false_alarms:g}")
    shoe, notes = Shoe.of(rules, shoe), list[str]()
    cut = None if penetration is None else cards_to_cut(penetration, shoe)
    if cut and cut > shoe.size:
        raise InputError(f"a penetration of {cut} is more than the shoe's {shoe.size} cards")
    judge, fairness = Judge(rules, shoe), Fairness(rules, shoe)
    judge.expected = None if against is None else ExpectedDeals(_replayed_deals(against, judge))

    reader = LogReader(path, notes, columns, sheet)
    seats = _in_batches(judge.seats(_in_batches(track(reader, "Rounds"))))
    head = list(islice(seats, _HEAD))
    seating = Seating.of(head)
    follower = follower_for(list(seating.tables(head)), shoe, cut, notes)
    for table in seating.tables(chain(head, seats)):
        try:
            start = follower.start_of(table)
        except ImpossibleError as error:
            judge.fault(table[0].line, "impossible_card", str(error))
            start = None
        if start:
            fairness.add(table, start)
        else:
            judge.left_out["from an unknown shoe"] += len(table)

    with naming(path):
        _refuse_misread_columns(judge, reader.columns)
    if judge.fault_counts["malformed"] == judge.rounds:
        cause = "".join(f"; line {first.line}: {first.message}" for first in judge.faults[:1])
        raise InputError(f"{name_of(path)}: it holds no readable round{cause}")
    for fault in judge.expected.faults() if judge.expected else ():
        judge.fault(*fault)
    stops_short = judge.fault_counts["dealer_stop"] > 0
    with_dealer = seating.certain and not stops_short
    frequencies, worths = fairness.verdicts(
        false_alarms,
        with_dealer=with_dealer,
        drifts=follower.shuffles == "unplaced",
    )
    notes += [
        *judge.assumptions(),
        *_notes_on_the_dealer(seating, stops_short=stops_short and bool(head)),
    ]
    return RoundsCheck(
        rules=rules,
        shoe=shoe,
        rounds=judge.rounds,
        faults=tuple(sorted(judge.faults, key=lambda fault: fault.line)),
        fault_counts=FrozenDict(judge.fault_counts),
        frequencies=frequencies,
        worths=worths,
        false_alarms=false_alarms,
        left_out=FrozenDict(judge.left_out),
        shuffles=follower.shuffles,
        untested=tuple(_untested(judge, with_cards=bool(frequencies), with_dealer=with_dealer)),
        mean_net=judge.net / (judge.bets or 1),
        misplays=judge.misplays.costliest_first(),
        wagered=judge.wagered,
        assumptions=tuple(dict.fromkeys(notes)),
        better_fit=better_fit(rules, shoe, judge.kept, _fault_finder),
        fault_cost=judge.costs.total / judge.bets if judge.costs.priced else None,
        unpriced_rounds=judge.faulty_rounds - judge.costs.priced,
    )


def _fault_finder(rules: Rules, shoe: Shoe) -> Callable[[LoggedRound], object]:
    return Judge(rules, shoe).faults_of


def _in_batches(items: Iterator[T]) -> Iterator[T]:
    """The same items, fetched in batches, which keeps each stage's code in the CPU's cache."""
    return chain.from_iterable(iter(lambda: list(islice(items, _BATCH)), []))


def _replayed_deals(deals: Log, judge: Judge) -> Iterator[tuple[int, LoggedRound, Replay]]:
    for line, logged in read_rounds(deals, []):
        if isinstance(logged, InputError):
            raise InputError(f"{name_of(deals)}: line {line}: {logged}")
        deal = judge.in_order_of_play(logged)
        yield line, deal, judge.replays(deal)[0]


def _refuse_misread_columns(judge: Judge, columns: LogColumns) -> None:
    """If most rounds fail under columns that bjcalc chose, the choice is the likelier fault.

    The same goes if doubles and splits fail just as they would if the bet were the total staked.
    """
    of_payouts = 2 * judge.fault_counts["wrong_payout"] > judge.faulty_rounds
    guesses = columns.guessed(of_payouts=of_payouts)
    most_fail = 2 * judge.faulty_rounds > judge.rounds
    if (guesses and most_fail) or ("bet" in guesses and judge.bets_seem_totals()):
        first = judge.faults[0]
        options = " ".join(column_option(field, titles) for field, titles in guesses.items())
        raise AmbiguousError(
            f"{judge.faulty_rounds:,} of {judge.rounds:,} rounds fail as bjcalc reads it (line "
            f"{first.line}: {first.message}), so a heading may be misread. It has "
            f"{columns.headings()}. For a verdict, name the columns, changing any that is wrong: "
            f"{options}. The initial bet may be named too (bet=NAME, or just bet= for 1)"
        )


def _untested(judge: Judge, *, with_cards: bool, with_dealer: bool) -> Iterator[str]:
    reasons = ", ".join(judge.left_out)
    if not with_cards:
        yield f"the fairness of the cards ({reasons})" if reasons else "the fairness of the cards"
    elif reasons:
        yield f"the cards of {judge.left_out.total():,} of the rounds ({reasons})"
    if with_cards and not with_dealer:
        yield "the dealer's cards"
    if judge.guessed_actions:
        yield "the actions (none are logged)"
    if judge.saw_results_in_words:
        yield "the amounts paid (results are in words)"
    if judge.lacks_results:
        yield "the payouts (the log has no results)"
    if judge.lacks_suits:
        yield "payouts for suits (none are logged)"


def _notes_on_the_dealer(seating: Seating, *, stops_short: bool) -> Iterator[str]:
    if seating.seats > 1:
        yield "seats share the dealer's hand, which counts once"
    if not seating.certain:
        yield "the dealer's cards are not tested: the seats vary, with no round or seat field"
    if stops_short:
        yield "the dealer's cards are not tested: the dealer stops short"
