"""Which rounds were stacked, and which were dealt by chance. Either kind may list its shoe.

`deals` draws each round from two or three favoured ranks, so its rounds differ widely while the
cards within a round are alike. A shuffled shoe shows no such thing, even a short or a rigged one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import fmean

from bjcalc.errors import InputError
from bjcalc.readers.logs.logged_round import LoggedRound, NumberedRound

_BATCH = 50
_FEW_ROUNDS = 100
"""A log no longer than this may well have been stacked by hand."""
_CLUMPED = 1.5
"""How much more often two cards are alike within a round than across a batch. It is about 1 for
rounds dealt by chance, and 2 for stacked deals."""
_FEWEST_DEALS = 20
"""A batch of stacked deals has at least this many different rounds."""
_MOST_DEALS = 1000
"""A log has at most this many different stacked deals."""


def with_stacking(rounds: Iterable[NumberedRound]) -> Iterator[tuple[NumberedRound, bool]]:
    """Each round, and whether to take it as stacked if it lists its shoe.

    A run of deals may begin or end within a batch, so the batches on either side go with it.
    """
    rounds = iter(rounds)
    head = list(islice(rounds, _FEW_ROUNDS + 1))
    if len(head) <= _FEW_ROUNDS:
        yield from ((numbered, True) for numbered in head)
        return
    rounds = chain(head, rounds)
    deals_seen: set[tuple[int, ...]] = set()
    waiting: list[NumberedRound] = []
    verdicts: list[bool] = []  # of the batch that is waiting, and of those on either side
    while batch := list(islice(rounds, _BATCH)):
        verdicts = [*verdicts[-2:], _looks_stacked(batch, deals_seen)]
        stacked = any(verdicts)
        yield from ((numbered, stacked) for numbered in waiting)
        waiting = batch
    yield from ((numbered, any(verdicts[-2:])) for numbered in waiting)


def _looks_stacked(batch: list[NumberedRound], deals_seen: set[tuple[int, ...]]) -> bool:
    """Whether the batch looks like stacked deals. If so, its rounds join `deals_seen`."""
    readable: list[LoggedRound] = [
        logged for _, logged in batch if not isinstance(logged, InputError)
    ]
    with_a_shoe = [logged.player + logged.dealer for logged in readable if logged.marks.stack]
    if 2 * len(with_a_shoe) < len(readable):
        return True  # the log lists a shoe only where it is stacked
    different = set(with_a_shoe)
    if len(different) < _FEWEST_DEALS or len(deals_seen) > _MOST_DEALS:
        return False
    within_rounds = fmean(map(_chance_alike, different))
    across_rounds = _chance_alike(list(chain.from_iterable(different)))
    if clumped := within_rounds > _CLUMPED * across_rounds:
        deals_seen |= different
    return clumped


def _chance_alike(cards: Sequence[int]) -> float:
    """The chance that two of these cards, picked at random, are of one rank."""
    alike = sum(count * (count - 1) for count in Counter(cards).values())
    return alike / (len(cards) * (len(cards) - 1))
